"""What a longer conversation would cost. These are projections, not measurements.

Later turns repeat the measured ones in order. The full history goes on growing, and so does a memory that is still
filling a budget, until it is full; any other stays at the size that it reached. Upkeep goes on at its measured mean.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, cycle, islice
from typing import Any

from memlab.base.formatting import NOT_MEASURED, clipped, counted, money
from memlab.conversation.steps import without_message
from memlab.lab.bills.costs import Play
from memlab.lab.bills.log_bill import Scale
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import RequestResult, StrategyResult, TurnResult
from memlab.lab.recommend.advice import Advice, Finalist
from memlab.lab.recommend.setups import FULL
from memlab.lab.results.totals import Total
from memlab.memory.strategies.clear import ENOUGH, FREED_TO, ClearResults
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.models.tokens import TokenCounter

MOST_TURNS = 10_000
LEAST_TURNS = 4
"""Fewer turns do not show how much a memory carries from one to the next, so nothing is projected from them."""
LEAST_HORIZON = 1000
"""How far a break-even turn is looked for, at least."""
_STILL_FILLING = 0.5  # a memory that grew by less than this share of what was said has found its size
_LEFT_BY_CLEARING = (FREED_TO + ENOUGH) / 2


@dataclass(frozen=True)
class Projection:
    measured: int
    """The turns that were played; the rest is projected."""
    plain: list[float]
    cached: list[float]
    """The cost of the conversation up to each turn, without and with prompt caching. Both end before an overflow."""
    overflow: int | None
    """The first turn, from 1, with a request over the limit."""

    def costs(self, caching: bool) -> list[float]:
        return self.cached if caching else self.plain

    def cost_at(self, turns: int, caching: bool) -> float | None:
        """Project the cost of this many turns, or give None if the conversation overflows before then."""
        costs = self.costs(caching)
        return costs[turns - 1] if turns <= len(costs) else None


def project(play: Play, turns: int, limit: int | None, count: TokenCounter | None = None) -> Projection:
    """Project the cost up to this many turns. The play must have a known price."""
    assert play.cost
    result, played = play.result, len(play.result.turns)
    future = _Future(play.record, result, count or TokenCounter()) if played >= LEAST_TURNS else None
    overflow = (_first_over(result.turns, limit) or (future.overflow(limit) if future else None)) if limit else None
    horizon = max(turns, played, LEAST_HORIZON)
    horizon = min(horizon, overflow - 1) if overflow else horizon
    upkeep = play.cost.upkeep / played
    measured, later = result.turns[:horizon], list(islice(future or (), max(horizon - played, 0)))

    def costs(priced: Play) -> list[float]:
        each = [priced.turn_cost(turn).total for turn in measured]
        return list(accumulate(each + [priced.turn_cost(turn).total + upkeep for turn in later]))

    plain, cached = play.repriced(caching=False, cache_minutes=None), play.repriced(caching=True)
    return Projection(played, costs(plain), costs(cached), overflow)


def break_even(own: Projection, full: Projection, caching: bool) -> int | None:
    """Give the turn from which the conversation so far has cost less than with the full history, and stays so."""
    pairs = list(zip(own.costs(caching), full.costs(caching), strict=False))
    behind = max((turn for turn, (cost, other) in enumerate(pairs, 1) if cost >= other * (1 - 1e-9)), default=0)
    return behind + 1 if behind < len(pairs) else None


def break_even_text(own: Projection, full: Projection, caching: bool, since: str = "", never: str = "not by") -> str:
    if turn := break_even(own, full, caching):
        return f"{since}turn {turn:,}" + (" (projected)" if turn > own.measured else "")
    return f"{never} turn {min(len(own.plain), len(full.plain)):,}" if own.plain and full.plain else NOT_MEASURED


@dataclass(frozen=True)
class _Stretch:
    """The requests that share one context: a turn's, or a single one where the strategy governs steps."""

    turn: TurnResult
    requests: list[RequestResult]
    memory: int
    """All that the strategy put in its first request."""
    added: int
    """The tokens that the strategy is given after it."""
    opens_session: bool


def _stretches(record: RunRecord, result: StrategyResult, count: TokenCounter) -> Iterator[_Stretch]:
    for exchange, steps, turn in zip(record.exchanges, record.steps, result.turns, strict=True):
        memory, opens = turn.memory + turn.history, exchange.opens_session
        if not result.by_step:
            yield _Stretch(turn, turn.requests, memory, count(exchange.text), opens)
            continue
        sizes = [count(without_message(step).text) for step in steps]
        last = turn.requests[-1].step
        for step in range(1, last + 1):
            requests = [request for request in turn.requests if max(request.step, 1) == step]
            newest = sizes[step - 2] if step > 1 else 0
            memory = max(requests[0].unscaled_input - turn.instructions - turn.message - newest, 0)
            added = newest if step < last else turn.message + sum(sizes[max(step - 2, 0) :])
            yield _Stretch(turn, requests, memory, added, opens and step == 1)


class _Future:
    """The turns after the last that was played. Memories are in memlab's tokens, and requests in the bill's."""

    def __init__(self, record: RunRecord, result: StrategyResult, count: TokenCounter) -> None:
        self._turns, self._one_session = result.turns, not record.exchanges[-1].session
        scale = self._scale = record.scale or Scale()
        played = self._played = list(_stretches(record, result, count))
        self._added = [stretch.added for stretch in played]
        self._budget = None if result.ignores_budget else record.settings.budget
        spec = parse_spec(result.name)
        self._clears = issubclass(spec.strategy, ClearResults)
        if self._clears and not (self._budget and "at" not in spec.chosen):
            self._budget = min(filter(None, (self._budget, result.options["at"])))
        history = result.turns[-1].sent.history
        self._unbounded = result.ignores_budget and len(history) == 1 and history[0][0] == 0
        middle = (len(played) - 1) // 2
        self._pace = (played[-1].memory - played[middle].memory) / (sum(self._added[middle:-1]) or 1)
        self._filling = self._budget is not None and self._pace >= _STILL_FILLING

        settled = played[-max(len(played) // 3, 1) :]
        self._level = sum(stretch.memory for stretch in settled) / len(settled)
        self._cached_share, self._cached_shares = _cached_shares(settled, scale)

    def __iter__(self) -> Iterator[TurnResult]:
        return self._after(0)

    def overflow(self, limit: int) -> int | None:
        length, growth = len(self._turns), round(self._scale.input * sum(self._added))
        if self._unbounded and growth:
            repeats = max((limit - max(map(_longest, self._turns))) // growth - 1, 0)
            found = _first_over(islice(self._after(repeats), 3 * length), limit)
            return found and found + (repeats + 1) * length
        most = (self._budget or 0) if self._filling or self._clears else self._level
        if all(s.requests[-1].input + self._scale.input * (most - s.memory) <= limit for s in self._played):
            return None
        found = _first_over(islice(self, MOST_TURNS), limit)
        return found and found + length

    def _after(self, repeats: int) -> Iterator[TurnResult]:
        """Yield the turns that follow this many repeats of the whole conversation."""
        before, made = self._turns[-1].requests[-1].input, []
        for like, (size, cached_share) in zip(cycle(self._played), self._memories(repeats)):
            memory = round(size)
            prefix = like.turn.instructions + round((cached_share or 0) * memory)
            unchanged = before if cached_share is None else self._scale.of_input(prefix)
            if like.opens_session and not self._one_session:
                unchanged = 0
            more = round(self._scale.input * (memory - like.memory))
            requests = [
                r.model_copy(update={"input": r.input + more, "unchanged": max(r.unchanged + more, 0)})
                for r in like.requests
            ]
            requests[0].unchanged = min(unchanged, requests[0].input)
            before = requests[-1].input
            made += requests
            if like.requests[-1] is like.turn.requests[-1]:
                yield like.turn.model_copy(update={"requests": made, "upkeep": []})
                made = []

    def _memories(self, repeats: int) -> Iterator[tuple[float, float | None]]:
        """Yield each stretch's size of memory, and the share of it that is cached: None where it only grew."""
        size: float = self._played[-1].memory + repeats * sum(self._added)
        held = deque(size * added / (sum(self._added[:-1]) or 1) for added in self._added[:-1])
        budget, shares = self._budget or 0, cycle(self._cached_shares)
        for added in chain(self._added[-1:], cycle(self._added)):
            if self._unbounded or (self._clears and size + added <= budget):
                size += added
                yield size, None
            elif self._clears:
                size = _LEFT_BY_CLEARING * budget
                yield size, 0
            elif self._filling:
                held.append(self._pace * added)
                size, whole = size + held[-1], len(held)
                while held and size > budget:  # the oldest part goes, and the cached prefix with it
                    size -= held.popleft()
                yield size, self._cached_share * (len(held) == whole)
            else:
                yield self._level, next(shares)


def _cached_shares(stretches: list[_Stretch], scale: Scale) -> tuple[float, list[float]]:
    """Give the share of the memory that stayed cached, in all and for each stretch.

    Hits and misses are repeated as they came, because their mean could be below the least prefix that is cached.
    """
    warm = [stretch for stretch in stretches if not stretch.opens_session]
    prefixes = ((s.requests[0].unchanged - scale.unlogged) / scale.input - s.turn.instructions for s in warm)
    kept = [min(max(prefix, 0), stretch.memory) for prefix, stretch in zip(prefixes, warm, strict=True)]
    each = [part / (stretch.memory or 1) for part, stretch in zip(kept, warm, strict=True)]
    return sum(kept) / (sum(stretch.memory for stretch in warm) or 1), each or [0]


def _longest(turn: TurnResult) -> int:
    return max(request.input for request in turn.requests)


def _first_over(turns: Iterable[TurnResult], limit: int) -> int | None:
    return next((number for number, turn in enumerate(turns, 1) if _longest(turn) > limit), None)


class Outlook:
    """The projections of several setups side by side, each against the full history."""

    def __init__(self, found: Sequence[Total], turns: int, limit: int | None) -> None:
        """Project each of these priced setups on the conversation of median size."""
        self.totals, self.limit, count = found, limit, TokenCounter()
        plays = {total.name: total.plays[len(total.plays) // 2] for total in found}
        typical = plays[found[0].name]
        self.scenario, self.caching = typical.record.scenario, typical.caching
        self.measured = len(self.scenario.turns)
        self.too_short = self.measured < LEAST_TURNS
        self.turns = min(turns, self.measured) if self.too_short else turns
        self.projections = {name: project(play, turns, limit, count) for name, play in plays.items()}
        self._full = next((self.projections[total.name] for total in found if total.result.id == FULL), None)

    @classmethod
    def of(cls, advice: Advice, turns: int) -> "Outlook | None":
        """Project each strategy at its best. What was logged cannot go on, and what has no price has no cost."""
        found = [finalist.overall for finalist in advice.finalists]
        priced = [total for total in found if total.cost and not total.is_as_logged]
        return cls(priced, turns, advice.required.context_limit) if priced else None

    def rows(self, monthly: int, caching: bool) -> list[dict[str, str]]:
        rows = []
        for total in self.totals:
            own = self.projections[total.name]
            cost = own.cost_at(self.turns, caching)
            rows.append(
                {
                    "strategy": total.name,
                    f"{self.turns:,} turns": f"overflows at {own.overflow or 0:,}" if cost is None else money(cost),
                    f"{monthly:,} a month": NOT_MEASURED if cost is None else dollars(cost * monthly),
                    "cheaper than full from": self._break_even(own, False),
                    "with prompt caching": self._break_even(own, True),
                }
            )
        return rows

    def sentences(self, winner: Finalist | None) -> list[str]:
        if self.too_short:
            return [
                f"Longer conversations are not projected: {counted(self.measured, 'turn')} cannot show how much a "
                "memory carries from turn to turn."
            ]
        found, full = [], self._full
        if len(self.totals[0].plays) > 1:
            found.append(f"This projects one conversation of median size, “{clipped(self.scenario.title, 60)}”.")
        own = self.projections.get(winner.setup.name) if winner else None
        if winner and own and full and own.plain != full.plain:
            plain, cached = (break_even_text(own, full, on, "from ", "at no point up to") for on in (False, True))
            when = f"{plain} without prompt caching, and {cached} with it"
            when = f"{plain}, with or without prompt caching" if plain == cached else when
            found.append(f"{winner.setup.name} is cheaper than the full history {when}.")
        if full and self.limit and full.overflow:
            when = "at" if full.overflow <= full.measured else "at about"
            found.append(f"The full history overflows {self.limit:,} tokens {when} turn {full.overflow:,}.")
        if winner and own and own.overflow and own is not full:
            found.append(f"{winner.setup.name} overflows at about turn {own.overflow:,}.")
        return found

    def as_data(self, monthly: int) -> list[dict[str, Any]]:
        return [
            {
                "name": total.result.name,
                "budget": total.setup.budget,
                "turns": self.turns,
                "cost_usd": (cost := own.cost_at(self.turns, self.caching)),
                "monthly_cost_usd": cost and cost * monthly,
                "break_even_turn": self._full and break_even(own, self._full, False),
                "break_even_turn_with_caching": self._full and break_even(own, self._full, True),
                "overflow_turn": own.overflow,
            }
            for total, own in zip(self.totals, self.projections.values(), strict=True)
        ]

    def _break_even(self, own: Projection, caching: bool) -> str:
        if self._full is None or own is self._full:
            return NOT_MEASURED
        return "costs the same" if own.plain == self._full.plain else break_even_text(own, self._full, caching)


def dollars(amount: float) -> str:
    """Leave out the cents of a large amount, since a projection is not that exact."""
    return f"${amount:,.0f}" if amount >= 100 else money(amount)
