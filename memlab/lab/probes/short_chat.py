"""What a run shows on a short chat, where bars say little: who missed a follow-up, and who never had to act."""

from bisect import bisect_right

from memlab.base.formatting import listed
from memlab.conversation.scenario import split_evidence
from memlab.conversation.sent import Sent
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.follow_ups import own_turn
from memlab.lab.results.names import plain_name

LEAST_PROBES_FOR_BARS = 5
_SHARE_THAT_FITS, _SMALLEST_BUDGET, _ROUNDED_TO = 1 / 2, 30, 10


def has_few_probes(record: RunRecord) -> bool:
    return sum(bool(probe.answers) for probe in record.scenario.probes) < LEAST_PROBES_FOR_BARS


def missed_follow_ups(record: RunRecord) -> list[str]:
    """Give a sentence for each of the user's own follow-ups that some strategy had no answer for."""
    found = []
    for number, probe in enumerate(record.scenario.probes):
        asked_in = own_turn(probe, record.scenario, record.positions)
        missed = [result for result in record.played if result.probes[number].delivered is False]
        if asked_in is not None and probe.evidence and missed:
            about = record.positions[split_evidence(probe.evidence[0])[0]]
            found.append(
                f"At turn {asked_in + 1:,} you asked about turn {about + 1:,}, "
                f"and {named(record, missed)} did not send it."
            )
    return found


def named(record: RunRecord, results: list[StrategyResult]) -> str:
    return listed(f"“{plain_name(result.name, record.settings.budget)}”" for result in results)


def never_acted(record: RunRecord) -> list[StrategyResult]:
    """Give the strategies that are meant to leave something out, and yet sent every turn they had, every time."""
    compared = [result for result in record.played if not result.ignores_budget and result is not record.as_logged]
    return [result for result in compared if _sent_everything(record, result)]


def budget_to_act(record: RunRecord, idle: list[StrategyResult]) -> int | None:
    """Give a budget that holds half of the most that they sent, or None if that would hold next to nothing."""
    most = min(max(turn.history for turn in result.turns) for result in idle)
    budget = int(most * _SHARE_THAT_FITS) // _ROUNDED_TO * _ROUNDED_TO
    return budget if budget >= _SMALLEST_BUDGET else None


def _sent_everything(record: RunRecord, result: StrategyResult) -> bool:
    if result.notes or result.shortened:
        return False
    given = record.given(result)

    def starts_at_the_beginning(sent: Sent, position: int) -> bool:
        last_restart = [0, *record.restarts][bisect_right(record.restarts, position)]
        if len(sent.history) != 1:
            return not sent.history and position == last_restart
        first = sent.history[0][0]
        opens_its_turn = not first or given[first - 1].position != given[first].position
        return opens_its_turn and given[first].position in (0, last_restart)

    requests = [
        (request.sent or turn.sent, position) for position, turn in enumerate(result.turns) for request in turn.requests
    ]
    asked = zip(record.scenario.probes, result.probes, strict=True)
    questions = [
        (found.sent, record.asked_after(probe))
        for probe, found in asked
        if not probe.need and own_turn(probe, record.scenario, record.positions) is None
    ]
    return all(starts_at_the_beginning(*sent) for sent in (*requests, *questions))
