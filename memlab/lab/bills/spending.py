"""Where the money of a log went, and how much of it a memory could save at most."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from memlab.base.formatting import clipped, counted, listed, money, percent
from memlab.conversation.context import Exchange, cut_middle
from memlab.conversation.scenario import Compaction
from memlab.lab.bills.costs import Play
from memlab.lab.bills.log_bill import Scale, logged_steps
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import RequestResult
from memlab.models.tokens import TokenCounter

PREFIX, HISTORY, NEW, MISSES, OUTPUT = "Fixed prefix", "History read again", "New input", "Cache misses", "Output"
GROUPS = (PREFIX, HISTORY, NEW, MISSES, OUTPUT)
_MESSAGES, _COMPACTION = "messages and calls", "own compaction"
_RESULTS_NAMED, _PARTS_OF_A_GROUP = 3, 4
_CALL_CHARACTERS = 70


@dataclass(frozen=True)
class CostPart:
    group: str
    name: str
    """The tool or the cause, in the groups that have several parts."""
    usd: float


@dataclass
class CostlyResult:
    """A tool's result, with what it cost from its arrival until it left the context."""

    conversation: str
    turn: int
    tool: str
    call: str
    tokens: int
    step: int
    number: int
    """The places in the conversation of its step, from 0, and of its call, from 1."""
    requests: int = 0
    usd: float = 0


@dataclass
class Spending:
    usd: defaultdict[tuple[str, str], float] = field(default_factory=lambda: defaultdict(float))
    """Dollars by group and name."""
    on_history: float = 0
    """What earlier steps cost, whether they were read from the cache or paid for again."""
    results: list[CostlyResult] = field(default_factory=list)
    conversations: int = 0

    @property
    def total(self) -> float:
        return sum(self.usd.values())

    @property
    def ceiling(self) -> float:
        """Give the share of the bill that sending no history at all would save."""
        return self.on_history / self.total if self.total else 0

    @property
    def groups(self) -> dict[str, float]:
        totals = {group: sum(usd for (of, _), usd in self.usd.items() if of == group) for group in GROUPS}
        return {group: usd for group, usd in totals.items() if usd > 0}

    @property
    def parts(self) -> list[CostPart]:
        """Give the parts group by group, the largest first. The smallest of a group are joined."""
        parts, largest_first = [], sorted(self.usd.items(), key=lambda item: -item[1])
        for group in GROUPS:
            found = [CostPart(group, name, usd) for (of, name), usd in largest_first if of == group and usd > 0]
            if rest := found[_PARTS_OF_A_GROUP:]:
                found[_PARTS_OF_A_GROUP:] = [CostPart(group, "others", sum(part.usd for part in rest))]
            parts += found
        return parts

    @property
    def costliest(self) -> list[CostlyResult]:
        return sorted(self.results, key=lambda result: -result.usd)[:_RESULTS_NAMED]

    def sentences(self) -> list[str]:
        """State the ceiling first, then the groups, then the results that cost most."""
        shares = [f"{group.lower()} {percent(usd / self.total)}" for group, usd in self.groups.items()]
        sentences = [
            f"No memory can save more than {percent(self.ceiling)} here: that is what the earlier steps cost.",
            f"The {money(self.total)} went to {listed(shares)}.",
        ]
        for result in self.costliest:
            where = f" of “{clipped(result.conversation, 40)}”" if self.conversations > 1 else ""
            sentences.append(
                f"The result of {result.call} in turn {result.turn + 1:,}{where} cost {money(result.usd)}: "
                f"about {result.tokens:,} tokens, sent in {counted(result.requests, 'request')}."
            )
        return sentences


def where_the_money_goes(records: Iterable[RunRecord], pricing: Pricing, or_full: bool = False) -> Spending | None:
    """Divide the cost of these runs as logged. With `or_full`, the full history stands in where there is no bill."""
    spending = Spending()
    for record in records:
        full = (result for result in record.played if or_full and result.id == "full")
        if (sent := record.as_logged or next(full, None)) and (play := Play(record, sent, pricing)).price:
            _Bookkeeper(spending, play).book()
    return spending if spending.total else None


class _Bookkeeper:
    """Goes through the as-logged requests of one conversation, and books each token of them to a part."""

    def __init__(self, spending: Spending, play: Play) -> None:
        self._spending, self._play, self._title = spending, play, play.record.scenario.title
        self._scale, self._count = play.record.scale or Scale(), TokenCounter()
        self._carried: list[CostlyResult] = []
        self._arriving: list[CostlyResult] = []
        self._calls = self._size_before = 0

    def book(self) -> None:
        logged = {(at.turn.position, at.number): at for at in logged_steps(self._play.record.scenario)}
        for position, turn in enumerate(self._play.result.turns):
            prefix = max(self._scale.of_input(turn.instructions), self._scale.unlogged)
            for number, request in enumerate(turn.requests):
                at = logged.get((position, number))
                if at and at.compaction:
                    self._drop(at.compaction, at.steps_before)
                self._request(request, prefix, compacted=bool(at and at.compaction))
                if at and at.step:
                    self._step(at.step, at.steps_before)
        self._spending.conversations += 1

    def _step(self, step: Exchange, number: int) -> None:
        for call in step.tools:
            self._calls += 1
            tokens = round(self._scale.input * self._count(call.result))
            arguments = " ".join(", ".join(map(str, call.args.values())).split())
            shown = f"{call.name}({cut_middle(arguments, _CALL_CHARACTERS)})"
            result = CostlyResult(self._title, step.position, call.name, shown, tokens, number, self._calls)
            self._arriving.append(result)
            self._spending.results.append(result)

    def _request(self, request: RequestResult, prefix: int, compacted: bool) -> None:
        """Book a request as its prefix, its history and what is new. The cache holds some start of these three."""
        usd = self._spending.usd
        price, tokens = self._play.charge(request)
        _, rates = price.tier(tokens.input)
        read_rate, output = rates.read / 1e6, tokens.output * rates.output / 1e6
        full_rate = (price.paid(tokens) - output - tokens.read * read_rate) / (tokens.input - tokens.read or 1)
        prefix = min(prefix, tokens.input)
        sent_before = max(min(self._size_before, tokens.input), prefix, tokens.read)
        prefix_read = min(tokens.read, prefix)
        history_read, history_lost = tokens.read - prefix_read, sent_before - max(tokens.read, prefix)
        cause = self._cause_of_loss(request, compacted)

        usd[OUTPUT, ""] += output
        usd[PREFIX, ""] += prefix_read * read_rate
        usd[HISTORY, ""] += history_read * read_rate
        usd[(MISSES, cause) if cause else (PREFIX, "")] += (prefix - prefix_read) * full_rate
        usd[(MISSES, cause) if cause else (HISTORY, "")] += history_lost * full_rate
        on_history = history_read * read_rate + history_lost * full_rate
        self._spending.on_history += on_history
        for carried in self._carried:
            carried.requests += 1
            carried.usd += carried.tokens * on_history / (sent_before - prefix or 1)
        self._take_in(tokens.input - sent_before, full_rate)
        self._size_before = tokens.input

    def _cause_of_loss(self, request: RequestResult, compacted: bool) -> str:
        """Say why what was sent before is paid for in full here. Nothing means that the cache is not at fault."""
        terms, price = request.terms, self._play.price
        if not (price and self._size_before and self._play.caching):
            return ""
        if terms and terms.miss:
            return terms.miss
        if compacted:
            return _COMPACTION
        return "pause" if (request.pause or 0) > 60 * price.cache_minutes else ""

    def _drop(self, compaction: Compaction, steps_done: int) -> None:
        first_kept = 0 if compaction.kept_steps is None else steps_done - compaction.kept_steps
        for held in (self._carried, self._arriving):
            held[:] = [c for c in held if c.step >= first_kept and c.number not in compaction.cleared_calls]

    def _take_in(self, new_tokens: int, rate: float) -> None:
        for arrived in self._arriving:
            tokens = min(arrived.tokens, new_tokens)
            new_tokens -= tokens
            self._spending.usd[NEW, arrived.tool] += tokens * rate
            arrived.requests, arrived.usd = 1, tokens * rate
        self._spending.usd[NEW, _MESSAGES] += new_tokens * rate
        self._carried += self._arriving
        self._arriving = []
