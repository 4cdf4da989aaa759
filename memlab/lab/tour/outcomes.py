"""What happened at a step of the tour, read from the very records that its picture is drawn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memlab.base.formatting import counted, listed
from memlab.base.statistics import Share
from memlab.base.text import mentions
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.results.names import plain_name
from memlab.lab.tour.steps import Step

_SHARES = ("None", "Some", "All of them")
_GROWTHS = {"About the same": 1, "About twice as many": 2, "About four times as many": 4}
_EDITS = ("The old preference", "The new one", "Neither")
_CALLS = ("It fails again", "It gets it right at once", "It calls no tool")


@dataclass(frozen=True)
class Outcome:
    right: list[str]
    """The choices that came true; more than one in a tie."""
    sentence: str


def choices(step: Step) -> list[str]:
    known = {"share": _SHARES, "needs": _SHARES, "growth": _GROWTHS, "edit": _EDITS, "calls": _CALLS}
    return list(known.get(step.measure, step.kinds))


def outcome(step: Step, records: Sequence[RunRecord]) -> Outcome:
    """Say what happened at a step. An edit has two records, as learnt and as edited; every other step has one."""
    if step.measure == "edit":
        return _edit(step, *records)
    readers = {"share": _share, "needs": _share, "growth": _growth, "weakest-kind": _weakest_kind, "calls": _calls}
    return readers[step.measure](step, records[0])


def reply_in(record: RunRecord) -> str:
    return record.results[0].probes[0].answer or ""


def _delivered(result: StrategyResult, numbers: Iterable[int]) -> Share:
    return Share.of(result.probes[number].delivered for number in numbers)


def _share(step: Step, record: RunRecord) -> Outcome:
    shares = {result.name: _delivered(result, step.probes(record)) for result in record.results}
    first = shares[record.results[0].name]
    what = "the value that was needed" if step.measure == "needs" else "the answer"
    counts = listed(f"{share} times with “{plain_name(name)}”" for name, share in shares.items())
    return Outcome([_SHARES[(first.hits > 0) + (first.hits == first.total)]], f"The prompt held {what} {counts}.")


def _weakest_kind(step: Step, record: RunRecord) -> Outcome:
    result, probes = record.results[0], record.scenario.probes
    shares = {
        kind: _delivered(result, (n for n in step.probes(record) if probes[n].kind == kind)) for kind in step.kinds
    }
    least = min(share.value or 0 for share in shares.values())
    counts = listed(f"{share} {kind}s" for kind, share in shares.items())
    return Outcome(
        [kind for kind in shares if shares[kind].value == least],
        f"With “{plain_name(result.name)}”, the prompt held the answer to {counts}.",
    )


def _growth(_: Step, record: RunRecord) -> Outcome:
    half = len(record.exchanges) // 2

    def tokens(result: StrategyResult, turns: int) -> int:
        return sum(request.input for turn in result.turns[:turns] for request in turn.requests)

    totals = {result.name: (tokens(result, half), tokens(result, 2 * half)) for result in record.results}
    first, both = totals[record.results[0].name]
    growths = listed(f"“{plain_name(name)}” from {a:,} to {b:,} ({b / a:.1f} times)" for name, (a, b) in totals.items())
    return Outcome(
        [min(_GROWTHS, key=lambda choice: abs(_GROWTHS[choice] - both / first))],
        f"Between turn {half} and turn {2 * half}, the tokens so far grew for {growths}.",
    )


def _edit(step: Step, learnt: RunRecord, edited: RunRecord) -> Outcome:
    before, after = (reply_in(record).rstrip(".") for record in (learnt, edited))
    said = 1 if mentions(after, str(step.knob.value)) else 0 if mentions(after, step.replace) else 2
    if before == after:
        return Outcome([_EDITS[said]], f"It answered “{after}” from both files.")
    return Outcome(
        [_EDITS[said]], f"It answered “{before}” from the file as learnt, and “{after}” from the edited one."
    )


def _calls(_: Step, record: RunRecord) -> Outcome:
    made = {result.name: record.exchange(result, len(record.exchanges) - 1).tools for result in record.results}
    failed = {name: sum(call.failed for call in calls) for name, calls in made.items()}
    told = {
        name: f"{counted(len(calls), 'call')} ({failed[name]} failed)" if calls else "0 calls"
        for name, calls in made.items()
    }
    counts = listed(f"{calls} with “{plain_name(name)}”" for name, calls in told.items())
    first = record.results[0].name
    return Outcome([_CALLS[0 if failed[first] else 1 if made[first] else 2]], f"The next day it made {counts}.")
