"""The tools of a live run: scored against the script, and totalled per strategy."""

from dataclasses import dataclass
from typing import Any

from memlab.base.formatting import counted, percent
from memlab.base.statistics import Share
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import LiveTurn, StrategyResult

ERROR, OVERFLOW = "error", "overflow"


def score_tools(expected: list[str], called: list[str]) -> tuple[bool, float]:
    """Say whether exactly the expected tools were called, and give the F1 of their order."""
    in_order = [0] * (len(called) + 1)  # the longest common subsequence, a row at a time
    for name in expected:
        above = [*in_order]
        for n, made in enumerate(called):
            in_order[n + 1] = above[n] + 1 if made == name else max(in_order[n], above[n + 1])
    calls = len(expected) + len(called)
    return sorted(expected) == sorted(called), 2 * in_order[-1] / calls if calls else 1.0


@dataclass(frozen=True)
class LiveTotals:
    name: str
    turns: int
    choice: Share
    order: Share
    steps: int
    retries: int
    memory_searches: int
    stopped: int
    """Replies that a limit ended."""
    overflows: int
    errors: int

    def as_data(self) -> dict[str, Any]:
        counts = {name: value for name, value in vars(self).items() if isinstance(value, int)}
        return {"tool_choice": self.choice.value, "tool_order": self.order.value, "scored": self.choice.total, **counts}


def live_totals(record: RunRecord) -> list[LiveTotals]:
    """Scores are over the turns that every strategy has played without a failed call, so that they compare."""
    played = {result.name: _live_turns(result) for result in record.results}
    played = {name: turns for name, turns in played.items() if turns}
    scored = [{position for position, turn in turns.items() if turn.choice is not None} for turns in played.values()]
    shared = sorted(set.intersection(*scored)) if scored else []
    found = []
    for name, turns in played.items():
        endings = [turn.ending for turn in turns.values()]
        found.append(
            LiveTotals(
                name,
                turns=len(turns),
                choice=Share.of(turns[position].choice for position in shared),
                order=Share.of(turns[position].order for position in shared),
                steps=sum(turn.steps for turn in turns.values()),
                retries=sum(turn.retries for turn in turns.values()),
                memory_searches=sum(turn.memory_searches for turn in turns.values()),
                stopped=sum(ending not in ("answered", OVERFLOW, ERROR) for ending in endings),
                overflows=endings.count(OVERFLOW),
                errors=endings.count(ERROR),
            )
        )
    return found


def live_table(record: RunRecord) -> list[list[str]]:
    """Give a heading, and a row for each strategy that has written a reply."""
    rows = [["strategy", "replies", "tool choice", "tool order", "steps", "retries", "unanswered"]]
    for totals in live_totals(record):
        troubles = {"limit": totals.stopped, "overflow": totals.overflows, "error": totals.errors}
        unanswered = ", ".join(counted(number, noun) for noun, number in troubles.items() if number) or "0"
        scores = [totals.choice.in_full(), percent(totals.order.value)]
        rows.append([totals.name, f"{totals.turns:,}", *scores, f"{totals.steps:,}", f"{totals.retries:,}", unanswered])
    return rows


def _live_turns(result: StrategyResult) -> dict[int, LiveTurn]:
    return {position: turn.live for position, turn in enumerate([*result.turns]) if turn.live}
