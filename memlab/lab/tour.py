"""The guided tour: what each step plays, and what happened, read from the records that its picture is drawn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import BaseModel

from memlab.base import safe_yaml
from memlab.base.formatting import counted, listed
from memlab.base.settings import ASSETS
from memlab.base.statistics import Share
from memlab.base.text import mentions
from memlab.conversation.scenario import Probe, Scenario, Session, Turn, split_evidence
from memlab.lab import library
from memlab.lab.inspection.learned import versions_of
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.generated import with_probes
from memlab.lab.results.names import plain_name

KnobValue = bool | int | str
RunInputs = tuple[Scenario, list[str], Settings]
"""A scenario, the strategies to play it through, and how."""
_SHARES = ("None", "Some", "All of them")
_GROWTHS = {"About the same": 1, "About twice as many": 2, "About four times as many": 4}
_EDITS = ("The old preference", "The new one", "Neither")
_CALLS = ("It fails again", "It gets it right at once", "It calls no tool")


class Knob(BaseModel):
    label: str
    value: KnobValue
    least: int = 0
    most: int = 0
    step: int = 1
    moves_turn: bool = False


class TourStep(BaseModel):
    title: str
    idea: str
    question: str
    measure: Literal["share", "needs", "growth", "weakest-kind", "edit", "calls"]
    scenario: str = library.DEFAULT
    strategies: list[str]
    kinds: list[str] = []
    next_day: bool = False
    """It is about the questions that are asked after the restart, of what was said before it."""
    replace: str = ""
    """The words of the mental model that the knob replaces."""
    says: str = ""
    """The only message of the first day. The knob holds that of the second."""
    knob: Knob
    lesson: str

    def play(self, value: KnobValue) -> RunInputs:
        """Say what to play with the knob at `value`. A step that shows a price plays all that Compare does."""
        scenario = _probed(self.scenario)
        if self.measure == "growth":  # one day, and one request a turn, so that only the length differs
            turns = tuple(Turn(user=turn.user, assistant=turn.assistant) for turn in scenario.sessions[0].turns)
            scenario = scenario.changed(sessions=[Session(turns=turns)], probes=[])
        elif self.says:
            days = zip(scenario.sessions, (self.says, str(value)), strict=False)
            sessions = [Session(date=day.date, turns=(Turn(user=message),)) for day, message in days]
            scenario = scenario.changed(sessions=sessions, probes=[])
        names = [name.replace("KNOB", str(value).lower()) for name in self.strategies]
        return scenario, names, Settings(answers=False, live=bool(self.says))

    def probes(self, record: RunRecord) -> list[int]:
        """Give the numbers of the probes that this step is about."""
        return [
            number
            for number, probe in enumerate(record.scenario.probes)
            if probe.answers and (not self.kinds or probe.kind in self.kinds)
            if (_spans_restart(record, probe) if self.next_day else not record.follows_restart(probe))
            if bool(probe.need) == (self.measure == "needs")
        ]

    def mind(self, learnt: RunRecord, value: KnobValue) -> str:
        """Give the mental model that was learnt, with `replace` changed to the words of `value`."""
        words = " ".join("".join(letter if letter.isalnum() else " " for letter in str(value)).split())
        return versions_of(learnt, learnt.results[0])[-1].text.replace(self.replace, words)

    def asking(self, mind: str) -> RunInputs:
        """Play the last session alone from this mental model, and ask what `replace` answered. No reply is marked."""
        scenario = _probed(self.scenario)
        asked = [
            Probe(question=probe.question, answers=()) for probe in scenario.probes if self.replace in probe.answers
        ]
        last_day = scenario.changed(sessions=scenario.sessions[-1:], probes=asked)
        return last_day, self.strategies, Settings(mental_model=mind, mental_model_name="the tour's")


def _spans_restart(record: RunRecord, probe: Probe) -> bool:
    said = [record.positions[split_evidence(reference)[0]] for reference in probe.evidence]
    return record.follows_restart(probe) and bool(said) and max(said) < record.restarts[0]


@cache
def _probed(name: str) -> Scenario:
    return with_probes(library.listed()[name].load())


@cache
def steps() -> list[TourStep]:
    listing = safe_yaml.load((ASSETS / "tour.yaml").read_text(encoding="utf-8"), "tour.yaml")
    return [TourStep.model_validate(step) for step in listing]


@dataclass(frozen=True)
class StepOutcome:
    right: list[str]
    """The choices that came true; more than one in a tie."""
    sentence: str


def choices(step: TourStep) -> list[str]:
    known = {"share": _SHARES, "needs": _SHARES, "growth": _GROWTHS, "edit": _EDITS, "calls": _CALLS}
    return list(known.get(step.measure, step.kinds))


def outcome(step: TourStep, records: Sequence[RunRecord]) -> StepOutcome:
    """Say what happened at a step. An edit has two records, as learnt and as edited; every other step has one."""
    if step.measure == "edit":
        return _edit(step, *records)
    readers = {"share": _share, "needs": _share, "growth": _growth, "weakest-kind": _weakest_kind, "calls": _calls}
    return readers[step.measure](step, records[0])


def reply_in(record: RunRecord) -> str:
    return record.results[0].probes[0].answer or ""


def _delivered(result: StrategyResult, numbers: Iterable[int]) -> Share:
    return Share.of(result.probes[number].delivered for number in numbers)


def _share(step: TourStep, record: RunRecord) -> StepOutcome:
    shares = {result.name: _delivered(result, step.probes(record)) for result in record.results}
    first = shares[record.results[0].name]
    what = "the value that was needed" if step.measure == "needs" else "the answer"
    counts = listed(f"{share} times with “{plain_name(name)}”" for name, share in shares.items())
    return StepOutcome([_SHARES[(first.hits > 0) + (first.hits == first.total)]], f"The prompt held {what} {counts}.")


def _weakest_kind(step: TourStep, record: RunRecord) -> StepOutcome:
    result, probes = record.results[0], record.scenario.probes
    shares = {
        kind: _delivered(result, (n for n in step.probes(record) if probes[n].kind == kind)) for kind in step.kinds
    }
    least = min(share.value or 0 for share in shares.values())
    counts = listed(f"{share} {kind}s" for kind, share in shares.items())
    return StepOutcome(
        [kind for kind in shares if shares[kind].value == least],
        f"With “{plain_name(result.name)}”, the prompt held the answer to {counts}.",
    )


def _growth(_: TourStep, record: RunRecord) -> StepOutcome:
    half = len(record.exchanges) // 2

    def tokens(result: StrategyResult, turns: int) -> int:
        return sum(request.input for turn in result.turns[:turns] for request in turn.requests)

    totals = {result.name: (tokens(result, half), tokens(result, 2 * half)) for result in record.results}
    first, both = totals[record.results[0].name]
    growths = listed(f"“{plain_name(name)}” from {a:,} to {b:,} ({b / a:.1f} times)" for name, (a, b) in totals.items())
    return StepOutcome(
        [min(_GROWTHS, key=lambda choice: abs(_GROWTHS[choice] - both / first))],
        f"Between turn {half} and turn {2 * half}, the tokens so far grew for {growths}.",
    )


def _edit(step: TourStep, learnt: RunRecord, edited: RunRecord) -> StepOutcome:
    before, after = (reply_in(record).rstrip(".") for record in (learnt, edited))
    said = 1 if mentions(after, str(step.knob.value)) else 0 if mentions(after, step.replace) else 2
    if before == after:
        return StepOutcome([_EDITS[said]], f"It answered “{after}” from both files.")
    return StepOutcome(
        [_EDITS[said]], f"It answered “{before}” from the file as learnt, and “{after}” from the edited one."
    )


def _calls(_: TourStep, record: RunRecord) -> StepOutcome:
    made = {result.name: record.exchange(result, len(record.exchanges) - 1).tools for result in record.results}
    failed = {name: sum(call.failed for call in calls) for name, calls in made.items()}
    told = {
        name: f"{counted(len(calls), 'call')} ({failed[name]} failed)" if calls else "0 calls"
        for name, calls in made.items()
    }
    counts = listed(f"{calls} with “{plain_name(name)}”" for name, calls in told.items())
    first = record.results[0].name
    return StepOutcome([_CALLS[0 if failed[first] else 1 if made[first] else 2]], f"The next day it made {counts}.")
