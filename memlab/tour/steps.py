"""The guided tour: its steps, and what really happened at each, to set beside the visitor's prediction."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import BaseModel

from memlab import safe_yaml
from memlab.formatting import listed
from memlab.lab.record import RunRecord, Settings
from memlab.probes.generated import with_probes
from memlab.scenario import Scenario
from memlab.scenarios import library
from memlab.settings import ASSETS
from memlab.statistics import Share
from memlab.strategies.parts.kit import MENTAL_MODEL
from memlab.text import mentions

KnobValue = bool | int | str

_SHARES = ("None", "Some", "All of them")
_GROWTHS = {"About the same": 1, "About twice as many": 2, "About four times as many": 4}
_EDITS = ("The old preference", "The new one", "Neither")


class Knob(BaseModel):
    label: str
    value: KnobValue
    least: int = 0
    most: int = 0
    step: int = 1
    moves_turn: bool = False


@dataclass(frozen=True)
class Outcome:
    right: list[str]
    """The choices that came true; more than one in a tie."""
    sentence: str


class Step(BaseModel):
    title: str
    idea: str
    question: str
    measure: Literal["share", "growth", "weakest-kind", "edit"]
    scenario: str = library.DEFAULT
    strategies: list[str]
    restarts: bool = False
    kinds: list[str] = []
    chart: Literal["grid", "cumulative"]
    replace: str = ""
    knob: Knob
    lesson: str

    @property
    def choices(self) -> list[str]:
        known = {"share": _SHARES, "growth": _GROWTHS, "edit": _EDITS}
        return list(known.get(self.measure, self.kinds))

    @property
    def settings(self) -> Settings:
        return Settings(answers=False, restarts=self.restarts)

    def load(self) -> Scenario:
        return _probed(self.scenario)

    def names(self, value: KnobValue) -> list[str]:
        return [name.replace("KNOB", str(value).lower()) for name in self.strategies]

    def probes(self, record: RunRecord) -> list[int]:
        """The probes that this step is about. Where it has restarts, only those asked after one."""
        return [
            number
            for number, probe in enumerate(record.scenario.probes)
            if probe.answers
            and (not self.kinds or probe.kind in self.kinds)
            and (not record.restarts or record.follows_restart(probe))
        ]

    def outcome(self, record: RunRecord) -> Outcome:
        result, probes = record.results[0], record.scenario.probes
        if self.measure == "growth":
            tokens = [turn.input_tokens for turn in result.turns]
            half = len(tokens) // 2
            first, both = sum(tokens[:half]), sum(tokens[: 2 * half])
            nearest = min(_GROWTHS, key=lambda choice: abs(_GROWTHS[choice] - both / first))
            return Outcome(
                [nearest], f"{half} turns took {first:,} tokens, and {2 * half} took {both / first:.1f} times that."
            )
        if self.measure == "edit":
            reply = next((found.answer for found in record.results[-1].probes if found.answer is not None), "")
            said = 1 if mentions(reply, str(self.knob.value)) else 0 if mentions(reply, self.replace) else 2
            return Outcome([_EDITS[said]], f"It answered “{reply}”.")

        def delivered(kind: str | None = None) -> Share:
            return Share.of(result.probes[n].delivered for n in self.probes(record) if kind in (None, probes[n].kind))

        if self.measure == "share":
            share = delivered()
            return Outcome([_SHARES[(share.hits > 0) + (share.hits == share.total)]], f"{result.id} delivered {share}.")
        shares = {kind: delivered(kind) for kind in self.kinds}
        weakest = [kind for kind in shares if shares[kind].value == min(share.value or 0 for share in shares.values())]
        return Outcome(weakest, f"{result.id} delivered {listed(f'{s} ({kind})' for kind, s in shares.items())}.")

    def next_day(self, learnt: RunRecord, value: str) -> tuple[Scenario, Settings]:
        """The last session alone, starting from what was learnt with `replace` changed to `value`."""
        versions = [event.text for event in learnt.results[0].events if event.kind == MENTAL_MODEL]
        words = " ".join("".join(letter if letter.isalnum() else " " for letter in value).split())
        scenario = learnt.scenario
        asked = [
            probe.model_copy(update={"evidence": (), "after": ""})
            for probe in scenario.probes
            if self.replace in probe.answers
        ]
        edited = "".join(versions[-1:]).replace(self.replace, words)
        settings = Settings(mental_model=edited, mental_model_name=f"the tour's, with {words}")
        return scenario.changed(sessions=scenario.sessions[-1:], probes=asked), settings


@cache
def _probed(name: str) -> Scenario:
    return with_probes(library.listed()[name].load())


@cache
def steps() -> list[Step]:
    listing = safe_yaml.load((ASSETS / "tour.yaml").read_text(encoding="utf-8"), "tour.yaml")
    return [Step.model_validate(step) for step in listing]


def side_by_side(before: RunRecord, after: RunRecord) -> RunRecord:
    results = [before.results[0].frozen_copy(name="as learnt"), after.results[0].frozen_copy(name="as edited")]
    return after.model_copy(update={"results": results})
