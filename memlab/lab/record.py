"""The run record: all that a run found. Pages, charts, reports and the command line only read it.

A context is ranges of turns plus references to notes stored once, so a record grows with the conversation and
not with its square. It holds tokens and no prices, so another price needs no new run.
"""

from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from memlab import formats
from memlab.context import Context, Exchange, Note, exchanges_of
from memlab.models.calls import Call
from memlab.probes.generated import Generated
from memlab.probes.result import ProbeResult
from memlab.scenario import END, Probe, Scenario, Turn
from memlab.sent import Ranges, Sent
from memlab.strategies.parts.kit import FAILURE, Event


class Settings(BaseModel):
    """All that shapes a run besides its scenario and strategies. It never holds a key."""

    model_config = ConfigDict(frozen=True)

    model: str = "builtin"
    base_url: str | None = None
    live: bool = False
    budget: int | None = Field(None, ge=1)
    answers: bool = True
    restarts: bool = True
    """False switches off the restarts of a scenario that has them."""
    context_limit: int | None = Field(None, ge=1)
    """A prompt above this overflows, as it would on a smaller model."""
    mental_model: str = ""
    mental_model_name: str = ""
    """The named mental model that the run started from, and its YAML then."""


class StoredNote(BaseModel):
    text: str
    turns: Ranges = []


class LiveTurn(BaseModel):
    """How the agent's own reply went."""

    ending: str
    """`answered`, a limit that ended it, `overflow`, or `error` for a call that failed."""
    note: str = ""
    steps: int = 0
    retries: int = 0
    tools: list[str] = []
    """The calls that worked, in order."""
    memory_searches: int = 0
    choice: bool | None = None
    order: float | None = None
    """Both against the script's tools; None where it expects nothing, or a call failed."""


class TurnResult(BaseModel):
    instructions: int
    """Tokens of the instructions and tool schemas. With the next three, they make up the first request."""
    memory: int
    history: int
    message: int
    requests: list[tuple[int, int]]
    """Input and output tokens: one request, and one more for each round of tool calls."""
    unchanged_prefix: int
    """How much of the first request a provider could have cached from the turn before."""
    sent: Sent
    upkeep: list[Call] = []
    live: LiveTurn | None = None

    @property
    def input_tokens(self) -> int:
        return self.instructions + self.memory + self.history + self.message


class StrategyResult(BaseModel):
    name: str
    id: str
    key: str
    """A digest of all that decides this result, so that an equal one can be reused."""
    options: dict[str, Any] = {}
    colour: str = ""
    marker: str = ""
    rewrites_text: bool = False
    survives_restart: bool = False
    ignores_budget: bool = False
    upkeep: str = ""
    """`extractive`, or the model that did it."""
    searches: bool = False
    """It fetches memory with a tool; a replay prices that as one search a turn."""
    store: str = ""
    played: bool = False
    """Every turn was played. Until then its totals compare with no other's."""
    error: str = ""
    turns: list[TurnResult] = []
    probes: list[ProbeResult] = []
    """In the scenario's order, once it is played."""
    events: list[Event] = []
    notes: list[StoredNote] = []
    held: dict[int, Turn] = {}
    """Turns that differ from the script throughout: pruned, or written by the model."""
    shortened: list[tuple[int, Turn]] = []
    replies: list[Call] = []
    """The calls that wrote the replies of a live run."""

    def frozen_copy(self, **changes: Any) -> "StrategyResult":
        """A copy that a run still going will not change."""
        lists = {"turns": [*self.turns], "events": [*self.events]}
        probes = [probe.model_copy(deep=True) for probe in self.probes]
        return self.model_copy(update={**lists, "probes": probes, **changes})

    def taken_over(self, name: str) -> "StrategyResult":
        """A copy for a later run, which does not pay for its calls."""
        copy = self.frozen_copy(name=name)
        if any(not call.stand_in for call in (*self.replies, *self.upkeep_calls)):
            copy = copy.model_copy(deep=True)
        for call in copy.calls:
            call.resumed = not call.stand_in
        return copy

    @property
    def failures(self) -> list[Event]:
        return [event for event in self.events if event.kind == FAILURE]

    @property
    def upkeep_calls(self) -> list[Call]:
        return [call for turn in self.turns for call in turn.upkeep]

    @property
    def calls(self) -> list[Call]:
        return [*self.replies, *self.upkeep_calls, *(call for probe in self.probes for call in probe.calls)]


class RunRecord(BaseModel):
    memlab_run: int = formats.RUN_RECORD.version
    key: str
    started: datetime
    scenario: Scenario
    settings: Settings
    tokenizer: str
    versions: dict[str, str]
    results: list[StrategyResult]
    finished: bool = False
    stopped: str = ""
    """Why it ended early."""
    probe_note: str = ""
    """Who wrote the generated probes, or what failed."""
    probe_calls: list[Call] = []

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return exchanges_of(self.scenario)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {turn.id: position for position, turn in enumerate(self.scenario.turns)}

    @cached_property
    def restarts(self) -> list[int]:
        """The positions of the turns that follow a restart."""
        if not (self.settings.restarts and self.scenario.restart_between_sessions):
            return []
        return [exchange.position for exchange in self.exchanges[1:] if exchange.opens_session]

    @property
    def played(self) -> list[StrategyResult]:
        return [result for result in self.results if result.played]

    @property
    def clean(self) -> bool:
        """It ran to its end, and nothing failed."""
        failed = any(not r.played or r.failures or any(p.verdict == "error" for p in r.probes) for r in self.results)
        return self.finished and not self.stopped and not failed

    def book_probes(self, generated: Generated) -> None:
        """Put the writing of the probes on the bill of this finished run."""
        self.probe_note, self.probe_calls = generated.note, generated.calls
        if generated.journal and self.clean:
            generated.journal.discard()

    def asked_after(self, probe: Probe) -> int:
        return len(self.exchanges) - 1 if probe.after in ("", END) else self.positions[probe.after]

    def follows_restart(self, probe: Probe) -> bool:
        return bool(self.restarts) and self.asked_after(probe) >= self.restarts[0]

    def exchange(self, result: StrategyResult, position: int) -> Exchange:
        """A turn as this strategy had it."""
        if position >= len(self.exchanges):
            source, turn = result.shortened[position - len(self.exchanges)]
            return self.exchanges[source].saying(turn)
        scripted = self.exchanges[position]
        return scripted.saying(result.held[position]) if position in result.held else scripted

    def context(self, result: StrategyResult, sent: Sent) -> Context:
        def notes(references: list[int]) -> list[Note]:
            return [Note(result.notes[n].text, _positions(result.notes[n].turns)) for n in references]

        history = [self.exchange(result, position) for position in _positions(sent.history)]
        return Context(notes(sent.stable), history, notes(sent.retrieved))


def _positions(ranges: Ranges) -> tuple[int, ...] | range:
    return range(*ranges[0]) if len(ranges) == 1 else tuple(n for pair in ranges for n in range(*pair))
