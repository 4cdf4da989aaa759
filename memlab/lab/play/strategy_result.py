"""One strategy's part of a run record: its turns, the requests of each turn, and its probes."""

from typing import Any

from pydantic import BaseModel

from memlab.base.formatting import counted
from memlab.conversation.scenario import Turn
from memlab.conversation.sent import Ranges, Sent
from memlab.engine.jobs import UNKNOWN
from memlab.lab.bills.log_bill import Terms
from memlab.lab.probes.result import ProbeResult
from memlab.lab.probes.risk import Risk
from memlab.memory.strategies.parts.kit import CAVEAT, FAILURE, Event
from memlab.models.calls import Call
from memlab.models.prices import Tokens

ERROR, OVERFLOW = "error", "overflow"
_UNKNOWN_UPKEEP = (
    "Its upkeep is unknown, since it may call a model unseen, so its cost is a floor. "
    "Have it use kit.model or kit.report_usage, or set metered = True if it calls none."
)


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


class RequestResult(BaseModel):
    step: int = 1
    """Its place in the turn, from 1. The search that a replay stands in for is 0."""
    input: int = 0
    output: int = 0
    unchanged: int = 0
    """How many tokens it begins with that the request before also began with, which a provider could have cached."""
    unmarked: int = 0
    """How many of those lie in a block of memory that goes on differently, where Claude has no cache mark."""
    pause: float | None = None
    """Seconds since the request before, where the log has times."""
    sent: Sent | None = None
    """Its own context, where that is not the turn's."""
    counted: int | None = None
    """The input in memlab's own tokens, where the other figures are scaled to a log's bill."""
    terms: Terms | None = None
    """How the logged request that it stands for was served."""
    billed: Tokens | None = None
    """What the provider billed, in the as-logged row."""

    @property
    def unscaled_input(self) -> int:
        return self.input if self.counted is None else self.counted


class TurnResult(BaseModel):
    instructions: int
    """Tokens of the instructions and tool schemas. With the next three, they make up the first request."""
    memory: int
    history: int
    message: int
    requests: list[RequestResult]
    """One for each round of tool calls, and one for the reply."""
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
    """`extractive` or the model that did it; for a plug-in also `reported` or `unknown`."""
    searches: bool = False
    """It fetches memory with a tool; a replay prices that as one search a turn."""
    by_step: bool = False
    """The strategy was given steps, so the positions in its notes and contexts name steps."""
    store: str = ""
    played: bool = False
    """Every turn was played. Until then its totals compare with no other's."""
    error: str = ""
    turns: list[TurnResult] = []
    probes: list[ProbeResult] = []
    """In the scenario's order, once it is played."""
    risk: Risk | None = None
    """None for a live run, a log without needs, and a record from before risks were counted."""
    events: list[Event] = []
    notes: list[StoredNote] = []
    held: dict[int, Turn] = {}
    """Turns that differ from the script throughout: pruned, or written by the model."""
    shortened: list[tuple[int, Turn]] = []
    """Copies of turns or steps as a context had them, each with its position."""
    replies: list[Call] = []
    """The calls that wrote the replies of a live run."""

    def frozen_copy(self, **changes: Any) -> "StrategyResult":
        """Make a copy that does not change while the run goes on."""
        lists = {"turns": [*self.turns], "events": [*self.events]}
        probes = [probe.model_copy(deep=True) for probe in self.probes]
        return self.model_copy(update={**lists, "probes": probes, **changes})

    def taken_over(self, name: str) -> "StrategyResult":
        """Make a copy for a later run, with its calls marked as already paid for."""
        copy = self.frozen_copy(name=name)
        if any(not call.stand_in for call in (*self.replies, *self.upkeep_calls)):
            copy = copy.model_copy(deep=True)
        for call in copy.calls:
            call.resumed = not call.stand_in
        return copy

    @property
    def requests(self) -> list[RequestResult]:
        return [request for turn in self.turns for request in turn.requests]

    @property
    def failures(self) -> list[Event]:
        return [event for event in self.events if event.kind == FAILURE]

    @property
    def failure(self) -> str:
        """Say why its figures cannot be used: it broke, or its upkeep or retrieval failed."""
        failures = self.failures
        if self.error or not failures:
            return self.error
        # A live reply that fails is the model's fault, and leaves the memory as it should be.
        of_memory = len(failures) - sum(turn.live.ending == ERROR for turn in self.turns if turn.live)
        return f"Its memory had {counted(of_memory, 'failure')}. The last: {failures[-1].text}" if of_memory else ""

    @property
    def upkeep_unknown(self) -> bool:
        """Say whether it may have called a model unseen. Its cost is then a lower bound, and is not compared."""
        return self.upkeep == UNKNOWN

    @property
    def caveats(self) -> list[str]:
        """List what one must know to read a plug-in's or a rival's figures."""
        said = [event.text for event in self.events if event.kind == CAVEAT]
        if self.upkeep_unknown:
            said.append(_UNKNOWN_UPKEEP)
        return [f"{self.name}: {text}" for text in dict.fromkeys(said)]

    @property
    def upkeep_calls(self) -> list[Call]:
        return [call for turn in self.turns for call in turn.upkeep]

    @property
    def calls(self) -> list[Call]:
        return [*self.replies, *self.upkeep_calls, *(call for probe in self.probes for call in probe.calls)]
