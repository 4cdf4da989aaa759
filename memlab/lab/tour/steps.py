"""The steps of the guided tour, and what each one plays."""

from functools import cache
from typing import Literal

from pydantic import BaseModel

from memlab.base import safe_yaml
from memlab.base.settings import ASSETS
from memlab.conversation.scenario import Probe, Scenario, Session, Turn, split_evidence
from memlab.lab import library
from memlab.lab.inspection.learned import standing_at
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.probes.generated import with_probes

KnobValue = bool | int | str
Play = tuple[Scenario, list[str], Settings]
"""A scenario, the strategies to play it through, and how."""


class Knob(BaseModel):
    label: str
    value: KnobValue
    least: int = 0
    most: int = 0
    step: int = 1
    moves_turn: bool = False


class Step(BaseModel):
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

    def play(self, value: KnobValue) -> Play:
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
        return standing_at(learnt, learnt.results[0]).text.replace(self.replace, words)

    def asking(self, mind: str) -> Play:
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
def steps() -> list[Step]:
    listing = safe_yaml.load((ASSETS / "tour.yaml").read_text(encoding="utf-8"), "tour.yaml")
    return [Step.model_validate(step) for step in listing]
