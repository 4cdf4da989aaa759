"""What had become of every earlier turn when a strategy built one context."""

from memlab.lab.record import RunRecord, StrategyResult
from memlab.sent import Sent

KEPT, SUMMARISED, RETRIEVED, DROPPED = "kept", "summarised", "retrieved", "dropped"
MEANINGS = {
    KEPT: "sent word for word, as history",
    SUMMARISED: "stands behind a summary, a fact or a lesson",
    RETRIEVED: "fetched for this message",
    DROPPED: "not sent",
}


def turn_statuses(record: RunRecord, result: StrategyResult, sent: Sent, turns_before: int) -> list[str]:
    context = record.context(result, sent)
    found = [DROPPED] * len(record.exchanges)
    for status, notes in ((SUMMARISED, context.stable), (RETRIEVED, context.retrieved)):
        for note in notes:
            for position in note.turns:
                found[position] = status
    for exchange in context.history:
        found[exchange.position] = KEPT
    return found[:turns_before]
