"""The results of any comparison, and each setup's totals. Every page, table, report and gate takes its figures here.

Compare has one conversation, a benchmark has many, and a recommendation has many at several budgets. The rules for
which setups and probes count are here, so they are the same for all three.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple, TypeVar

from memlab.base.formatting import money
from memlab.base.language import ENGLISH
from memlab.base.statistics import Paired, Share
from memlab.conversation.scenario import Probe
from memlab.lab.bills.costs import Cost, Play, Setup
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.record import AS_LOGGED, RunRecord
from memlab.lab.probes.generated import COUNT
from memlab.lab.probes.result import ProbeResult
from memlab.lab.probes.risk import Action

MOST_LOSS = 0.02
"""A setup loses next to nothing if none of its shares is more than this below the baseline's."""
LEAST_SAVING = 0.05
"""A replay may be this far from a log's bill, so a smaller saving is not told apart from none."""
DELIVERED, ANSWERED = "delivered", "answered"
_MOST_FOREIGN = 0.1

T = TypeVar("T")
Choice = Callable[[Probe], bool]


class Scored(NamedTuple):
    """A probe that can be scored for every setup."""

    conversation: int
    number: int
    """Its place among the probes of its conversation. Both count from 0."""
    probe: Probe
    deliverable: bool
    """It has an answer that the conversation gives, so a context can hold it."""
    answered: bool
    """Every setup's reply to it was graded."""


class Row(NamedTuple):
    scored: Scored
    mark: ProbeResult


class Results:
    def __init__(self, conversations: Sequence[Sequence[Play]]) -> None:
        """Take the plays of each conversation. A setup counts only if it was played to the end on all of them."""
        self.records = [plays[0].record for plays in conversations]
        """One record for each conversation."""
        self.settings, self.pricing = self.records[0].settings, conversations[0][0].pricing
        self.bills = [record.bill for record in self.records]
        self.price = self.pricing.price(self.bills[0])
        """The price of the first conversation's main model."""
        self.tried: dict[Setup, list[Play]] = defaultdict(list)
        for play in (play for plays in conversations for play in plays):
            self.tried[play.setup].append(play)
        self.failures = {setup: why for setup, plays in self.tried.items() if (why := _failure(plays))}
        """Why each setup that failed is left out."""
        self.plays = {
            setup: plays
            for setup, plays in self.tried.items()
            if setup not in self.failures and sum(play.result.played for play in plays) == len(self.records)
        }
        self.measure = self._measure()
        if self.measure == ANSWERED:
            self._leave_out_those_with_few_answers()
        self.scored = list(self._scored()) if self.plays else []

    @classmethod
    def of(cls, record: RunRecord, pricing: Pricing | None = None) -> "Results":
        return cls([[Play(record, result, pricing or Pricing()) for result in record.results]])

    @property
    def probes(self) -> list[Probe]:
        return [probe for record in self.records for probe in record.scenario.probes]

    @property
    def unscored(self) -> int:
        """Count the probes that failed or cannot be scored for some setup, and so count for none."""
        return len(self.probes) - len(self.scored) if self.plays else 0

    @property
    def failed_probes(self) -> int:
        """Count the probes for which a call failed, whether or not their delivery is still known."""
        marks = (
            (conversation, mark)
            for plays in self.tried.values()
            for conversation, play in enumerate(plays)
            for mark in play.result.probes
        )
        return len({(conversation, mark.probe) for conversation, mark in marks if mark.verdict == "error"})

    def is_ranked(self, setup: Setup) -> bool:
        """Say no where English rules wrote its memory of more than a few conversations in other languages."""
        foreign = sum(play.extractive and play.record.language != ENGLISH for play in self.plays[setup])
        return foreign <= _MOST_FOREIGN * len(self.records)

    def passed(self, mark: ProbeResult) -> bool:
        """Say whether a probe went well by the measure that decides."""
        return mark.verdict == "right" if self.measure == ANSWERED else bool(mark.delivered)

    def rows(self, setup: Setup) -> list[Row]:
        plays = self.plays[setup]
        return [Row(scored, plays[scored.conversation].result.probes[scored.number]) for scored in self.scored]

    def _measure(self) -> str:
        """Go by answers only with a real model and no needs: the built-in reader is weak, and a need is not asked."""
        if self.settings.builtin or not self.settings.answers or any(probe.need for probe in self.probes):
            return DELIVERED
        marks = (mark for plays in self.plays.values() for play in plays for mark in play.result.probes)
        return ANSWERED if any(mark.answer is not None for mark in marks) else DELIVERED

    def _leave_out_those_with_few_answers(self) -> None:
        """Leave out a setup if most of its answers failed, or the others would have few probes to be ranked on."""
        failed = [setup for setup, plays in self.plays.items() if _most_answers_failed(plays)]
        if len(failed) < len(self.plays):
            for setup in failed:
                self.failures[setup] = "Most of its answers failed."
                del self.plays[setup]

    def _scored(self) -> Iterator[Scored]:
        """Give the probes that count for every setup. A failed answer rules one out only where answers decide."""
        for conversation, record in enumerate(self.records):
            by_setup = [plays[conversation].result.probes for plays in self.plays.values()]
            for number, (probe, *marks) in enumerate(zip(record.scenario.probes, *by_setup, strict=True)):
                lost_answer = self.measure == ANSWERED and any(mark.verdict == "error" for mark in marks)
                if all(mark.scorable for mark in marks) and not lost_answer:
                    deliverable = bool(probe.answers) and all(mark.said for mark in marks)
                    yield Scored(conversation, number, probe, deliverable, _all_graded(probe, marks))


def leading(probes: Iterable[Probe]) -> Choice:
    """Tell which probes decide. Generated questions flatter some memories, so they do only while needs are few."""
    enough_needs = sum(probe.need is not None for probe in probes) >= COUNT
    return lambda probe: bool(probe.answers) and not (enough_needs and probe.generated and not probe.need)


def _failure(plays: Sequence[Play]) -> str:
    return next((play.result.failure for play in plays if play.result.failure), "")


def _most_answers_failed(plays: Sequence[Play]) -> bool:
    marks = [mark for play in plays for mark in play.result.probes]
    return 2 * sum(mark.verdict == "error" for mark in marks) > sum(mark.scorable for mark in marks)


def _all_graded(probe: Probe, marks: Sequence[ProbeResult]) -> bool:
    if probe.need or probe.match == "rubric" or not all(mark.asked for mark in marks):
        return False
    return any(mark.said or mark.verdict == "right" for mark in marks)


class Total:
    """One setup's figures. Tokens and dollars are means for a conversation, over all, with or without probes."""

    def __init__(self, results: Results, setup: Setup, only: Choice, leads: Choice) -> None:
        self.setup, self.name, self.is_as_logged = setup, setup.name, setup.name == AS_LOGGED
        plays = self.plays = results.plays[setup]
        self.result = plays[0].result
        """Its first result, for what holds in every conversation: its options, colour and marker."""
        self.baseline = self
        """What it is measured against, on the same conversations: the as-logged row, or else the first setup."""
        self.ranked = results.is_ranked(setup)
        """False where English rules wrote its memory of another language: its figures are shown, and decide nothing."""

        self.input_tokens = round(fmean(play.input_tokens for play in plays))
        self.upkeep_tokens = round(fmean(play.upkeep_tokens for play in plays))
        self.longest_prompt = max(play.longest_prompt for play in plays)
        self.extractive = any(play.extractive for play in plays)
        self.upkeep_unknown = all(play.result.upkeep_unknown for play in plays)
        """It may have called a model unseen. Its cost is then a lower bound, and is not compared."""
        self.cost = _mean_cost(plays)
        self.cost_usd = self.cost.total if self.cost and not self.upkeep_unknown else None
        self.refetch_usd = _mean_refetch(plays)
        """An estimate of fetching again the results that it had dropped. It is no part of `cost`."""
        tokens = self.input_tokens + self.upkeep_tokens
        self.expense = self.cost.total + (self.refetch_usd or 0) if self.cost else tokens
        """What it is ranked by: its cost with fetching again, or its tokens where there is no price."""

        actions = [play.result.risk.actions for play in plays if play.result.risk]
        self.actions_whole = Share.pooled([action.whole for action in each] for each in actions)
        self.instructions_kept = _instructions_kept(actions)
        self._score(results, _whose_probe(results.rows(setup), only), leads)

    def _score(self, results: Results, rows: list[Row], leads: Choice) -> None:
        deliverable = [row for row in rows if row.scored.deliverable]
        self.delivered = _share(deliverable, _delivered)
        self.needs = _share(_whose_probe(deliverable, lambda probe: probe.need is not None), _delivered)
        self.questions = _share(_whose_probe(deliverable, lambda probe: probe.need is None), _delivered)
        self.evidence_recall = _share(deliverable, lambda mark: mark.evidence_recall)

        graded = [row for row in rows if row.scored.answered]
        answerable = _whose_probe(graded, lambda probe: bool(probe.answers))
        self.answered = _share(answerable, _right)
        self.abstained = _share(_whose_probe(graded, lambda probe: not probe.answers), _right)
        """On the probes that have no answer, which are kept apart because `none` would win them."""
        self.f1 = _share(graded, lambda mark: mark.f1)

        by_answers = results.measure == ANSWERED
        self.deciding = _whose_probe(answerable if by_answers else deliverable, leads)
        self.outcomes = _by_conversation(self.deciding, results.passed)
        """Whether each deciding probe was passed, conversation by conversation."""
        self.headline = Share.pooled(self.outcomes)
        """Delivered or answered, as the results' `measure` says."""
        self.fidelity = self.headline.value or 0
        self.lower_bound = self.result.rewrites_text and not by_answers and self.headline.hits < self.headline.total
        """The headline may be higher, since a rewritten fact is not always recognised as delivered."""

    @property
    def price_tag(self) -> str:
        """Write `expense` for a sentence."""
        if self.upkeep_unknown:
            return "an unknown cost"
        return money(self.expense) if self.cost else f"{self.expense:,.0f} tokens"

    @property
    def probe_noun(self) -> str:
        return "needs" if all(row.scored.probe.need for row in self.deciding) else "probes"

    @property
    def context_tokens(self) -> float | None:
        """Give the mean of the memory and history that a deciding probe was sent with."""
        return Share.of(row.mark.context_tokens for row in self.deciding).value

    def against(self, other: "Total") -> Paired:
        return Paired.pooled(self.outcomes, other.outcomes)

    def saving(self, other: "Total | None" = None) -> float:
        """Give the share that it saves of the baseline's expense, or of another's."""
        expense = (other or self.baseline).expense
        return 1 - self.expense / expense if expense else 0

    def losses(self) -> dict[str, float]:
        """Give how far each of its shares is below the baseline's, by what the share counts."""
        pairs = {
            "the whole actions": (self.actions_whole, self.baseline.actions_whole),
            "the user's instructions": (self.instructions_kept, self.baseline.instructions_kept),
            "the needed values": (self.headline, self.baseline.headline),
        }
        return {name: (base.value or 0) - (own.value or 0) for name, (own, base) in pairs.items() if base.total}

    def loses_at_most(self, share: float) -> bool:
        return all(loss <= share + 1e-9 for loss in self.losses().values())


def totals(results: Results, only: Choice | None = None) -> list[Total]:
    """Total each setup that counts, on the probes that all can be judged by. `only` narrows the probes."""
    only = only or (lambda probe: True)
    leads = leading(filter(only, results.probes))
    found = [Total(results, setup, only, leads) for setup in results.plays]
    for total in found:
        total.baseline = next((other for other in found if other.is_as_logged), found[0])
    return found


def best_first(found: Iterable[Total]) -> list[Total]:
    """Rank by the headline, since evidence recall would be unfair to a memory that rewrites text."""
    return sorted(found, key=lambda total: (not total.ranked, -total.headline.hits))


def frontier(found: Iterable[Total]) -> list[Total]:
    """List those that no other beats on both cost and fidelity, cheapest first."""
    priced = [total for total in found if total.cost_usd is not None and total.headline.total and total.ranked]
    best: list[Total] = []
    for total in sorted(priced, key=lambda total: (total.cost_usd, -total.headline.hits)):
        if not best or total.headline.hits > best[-1].headline.hits:
            best.append(total)
    return best


def _whose_probe(rows: Iterable[Row], is_wanted: Choice) -> list[Row]:
    return [row for row in rows if is_wanted(row.scored.probe)]


def _mean_refetch(plays: Sequence[Play]) -> float | None:
    each = [play.refetch_usd for play in plays]
    return fmean(usd or 0 for usd in each) if any(usd is not None for usd in each) else None


def _mean_cost(plays: Sequence[Play]) -> Cost | None:
    costs = [play.cost for play in plays if play.cost]
    if len(costs) < len(plays):
        return None
    return Cost(fmean(cost.conversation for cost in costs), fmean(cost.upkeep for cost in costs))


def _instructions_kept(each: Sequence[list[Action]]) -> Share:
    """Count each of the user's instructions once at every later action."""
    counts = [(sum(a.instructions_kept for a in actions), sum(a.instructions for a in actions)) for actions in each]
    parts = tuple((kept, given) for kept, given in counts if given)
    return Share(sum(kept for kept, _ in parts), sum(given for _, given in parts), parts)


def _by_conversation(rows: Iterable[Row], score: Callable[[ProbeResult], T]) -> list[list[T]]:
    return [[score(row.mark) for row in own] for _, own in groupby(rows, lambda row: row.scored.conversation)]


def _share(rows: Iterable[Row], score: Callable[[ProbeResult], float | None]) -> Share:
    return Share.pooled(_by_conversation(rows, score))


def _delivered(mark: ProbeResult) -> bool:
    return bool(mark.delivered)


def _right(mark: ProbeResult) -> bool:
    return mark.verdict == "right"
