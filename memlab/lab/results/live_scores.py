"""The replies and tool calls of a live run, totalled per strategy."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from memlab.base.formatting import counted, percent
from memlab.base.statistics import Share
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import ERROR, OVERFLOW, LiveTurn


class LiveTotals:
    def __init__(self, name: str, turns: Collection[LiveTurn], scored: Collection[LiveTurn]) -> None:
        endings = Counter(turn.ending for turn in turns)
        self.name, self.turns = name, len(turns)
        self.choice, self.order = Share.of(turn.choice for turn in scored), Share.of(turn.order for turn in scored)
        self.steps, self.retries = sum(turn.steps for turn in turns), sum(turn.retries for turn in turns)
        self.memory_searches = sum(turn.memory_searches for turn in turns)
        self.overflows, self.errors = endings[OVERFLOW], endings[ERROR]
        self.stopped = self.turns - endings["answered"] - self.overflows - self.errors
        """The replies that a limit ended."""

    def as_data(self) -> dict[str, Any]:
        counts = {name: value for name, value in vars(self).items() if isinstance(value, int)}
        return {"tool_choice": self.choice.value, "tool_order": self.order.value, "scored": self.choice.total, **counts}


def live_totals(record: RunRecord) -> list[LiveTotals]:
    """Score the turns that every strategy has played without a failed call, so that the scores compare."""
    played = {
        result.name: turns
        for result in record.results
        if (turns := {position: turn.live for position, turn in enumerate([*result.turns]) if turn.live})
    }
    scored = [{position for position, turn in turns.items() if turn.choice is not None} for turns in played.values()]
    shared = sorted(set.intersection(*scored)) if scored else []
    return [LiveTotals(name, turns.values(), [turns[n] for n in shared]) for name, turns in played.items()]


def live_table(record: RunRecord) -> list[list[str]]:
    """Give a heading, and a row for each strategy that has written a reply."""
    rows = [["strategy", "replies", "tool choice", "tool order", "steps", "retries", "unanswered"]]
    for totals in live_totals(record):
        troubles = {"limit": totals.stopped, "overflow": totals.overflows, "error": totals.errors}
        unanswered = ", ".join(counted(number, noun) for noun, number in troubles.items() if number) or "0"
        scores = [totals.choice.in_full(), percent(totals.order.value)]
        rows.append([totals.name, f"{totals.turns:,}", *scores, f"{totals.steps:,}", f"{totals.retries:,}", unanswered])
    return rows
