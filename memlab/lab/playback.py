"""A run as it stood at one turn."""

from dataclasses import dataclass

from memlab.base.statistics import Share
from memlab.conversation.sent import Ranges, as_ranges
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.result import ProbeResult
from memlab.lab.results.statuses import KEPT, NOT_SENT, statuses
from memlab.lab.results.totals import Results, totals


@dataclass(frozen=True)
class Moment:
    """What one strategy sent with one request, and what it has cost and delivered up to then."""

    result: StrategyResult
    probe: ProbeResult | None
    """What became of the question that the request asked, if it is not the turn's own."""
    whole: Ranges
    """The earlier turns that the request holds word for word."""
    in_part: Ranges
    """Those that it holds shortened, or in summaries, facts and retrieved passages."""
    tokens: int
    """Of memory and history."""
    cost: float | None
    delivered: Share


def moments(results: Results, position: int, question: int | None = None) -> list[Moment]:
    """Describe each strategy's request for the probe with the number `question`, or else for the turn itself."""
    (record,) = results.records
    found = []
    for total in totals(results, lambda probe: record.asked_after(probe) <= position):
        result = total.result
        turn, probe = result.turns[position], None if question is None else result.probes[question]
        held: dict[int, set[str]] = {}
        for given, status in zip(record.given(result), statuses(record, result, (probe or turn).sent), strict=True):
            if status != NOT_SENT:
                held.setdefault(given.position, set()).add(status)
        costs = total.plays[0].turn_costs()[: position + 1]
        found.append(
            Moment(
                result,
                probe,
                whole=as_ranges(sorted(place for place, kinds in held.items() if kinds == {KEPT})),
                in_part=as_ranges(sorted(place for place, kinds in held.items() if kinds != {KEPT})),
                tokens=probe.context_tokens if probe else turn.memory + turn.history,
                cost=sum(cost.total for cost in costs) if costs else None,
                delivered=total.delivered,
            )
        )
    return found


def text_sent(record: RunRecord, result: StrategyResult, position: int, question: int | None) -> str:
    """Give the context of the request that `moments` describes."""
    if question is None:
        return record.context(result, result.turns[position].sent).text
    return record.probe_text(result, question)


def asked_at(record: RunRecord, position: int) -> list[int]:
    """Give the numbers of the probes that are asked in this turn or right after it."""
    return [number for number, probe in enumerate(record.scenario.probes) if record.asked_after(probe) == position]


def next_asked(record: RunRecord, position: int) -> int | None:
    return min((turn for turn in map(record.asked_after, record.scenario.probes) if turn > position), default=None)
