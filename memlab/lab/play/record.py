"""The run record: all that a run found. Pages, charts, reports and the command line only read it.

A context is ranges of turns plus references to notes stored once, so a record grows with the conversation and
not with its square. It holds tokens and no prices, so another price needs no new run.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property

from pydantic import BaseModel, ConfigDict, Field

from memlab.base import formats
from memlab.base.language import language_of
from memlab.conversation.context import Context, Exchange, Note, capped, exchanges_of
from memlab.conversation.scenario import END, Probe, Scenario, split_evidence
from memlab.conversation.sent import Ranges, Sent
from memlab.conversation.steps import Request, steps_of
from memlab.lab.bills.log_bill import Bill, Scale
from memlab.lab.play.strategy_result import RequestResult, StrategyResult
from memlab.lab.probes.generated import Generated
from memlab.models.calls import Call
from memlab.models.connection import BUILTIN
from memlab.models.embeddings import ENGLISH
from memlab.models.tokens import TokenCounter

AS_LOGGED = "as-logged"
_LIVE_COPIES = 10**9
_BUILT_IN_MODELS = (BUILTIN, "builtin-base")  # the second is in the runs of earlier releases


class Settings(BaseModel):
    """All that shapes a run besides its scenario and strategies. It never holds a key."""

    model_config = ConfigDict(frozen=True)

    model: str = BUILTIN
    base_url: str | None = None
    embedder: str = ENGLISH
    """A run takes these three from its engine. One that makes its own engine never makes a paid one."""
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

    @property
    def builtin(self) -> bool:
        """Say whether the run is on the built-in engine, and so calls no model that is paid for."""
        return self.model in _BUILT_IN_MODELS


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
    bill: Bill | None = None
    probe_note: str = ""
    """Who wrote the generated probes, or what failed."""
    probe_calls: list[Call] = []
    probe_journal: str = ""
    """The name of the journal that keeps those calls until the run is finished."""
    other_calls: list[Call] = []
    """Paid for, and no part of any result."""
    embedding_calls: list[Call] = []
    spent_earlier: float = 0
    """The dollars of the unfinished attempts that this run took the place of."""
    repeats: str = ""
    """The key of the finished paid run that this one did again."""

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return exchanges_of(self.scenario)

    @cached_property
    def language(self) -> str:
        return language_of(self.scenario.messages)

    @cached_property
    def steps(self) -> list[list[Exchange]]:
        """Give each turn as its steps and its reply."""
        return [steps_of(*pair) for pair in zip(self.exchanges, (t.requests for t in self.scenario.turns), strict=True)]

    @cached_property
    def _all_steps(self) -> list[Exchange]:
        return [step for steps in self.steps for step in steps]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {turn.id: position for position, turn in enumerate(self.scenario.turns)}

    @cached_property
    def restarts(self) -> list[int]:
        """List the positions of the turns that follow a restart."""
        if not (self.settings.restarts and self.scenario.restart_between_sessions):
            return []
        return [exchange.position for exchange in self.exchanges[1:] if exchange.opens_session]

    @property
    def scale(self) -> Scale | None:
        return self.bill.scale if self.bill else None

    @property
    def played(self) -> list[StrategyResult]:
        """List the strategies that were played to the end with no failure of memory. Only these are compared."""
        return [result for result in self.results if result.played and not result.failure]

    @property
    def as_logged(self) -> StrategyResult | None:
        """Give the baseline of a log that has usage, once it is played."""
        return next((result for result in self.played if result.id == AS_LOGGED), None)

    @property
    def clean(self) -> bool:
        """Say whether it ran to its end with no failure."""
        failed = any(not r.played or r.failures or any(p.verdict == "error" for p in r.probes) for r in self.results)
        return self.finished and not self.stopped and not failed

    def book_probes(self, generated: Generated) -> None:
        """Put the writing of the probes on the bill of this finished run."""
        self.probe_note, self.probe_calls = generated.note, generated.calls
        if generated.journal and self.clean:
            generated.journal.discard()
        elif generated.journal:
            self.probe_journal = generated.journal.name

    def asked_after(self, probe: Probe) -> int:
        """Give the position of the turn after which a probe is asked, or within which a need arises."""
        if probe.need:
            return self.positions[probe.need.turn]
        return len(self.positions) - 1 if probe.after in ("", END) else self.positions[probe.after]

    def follows_restart(self, probe: Probe) -> bool:
        return bool(self.restarts) and self.asked_after(probe) >= self.restarts[0]

    def exchange(self, result: StrategyResult, position: int) -> Exchange:
        """Give a turn as this strategy had it."""
        scripted = self.exchanges[position]
        return scripted.saying(result.held[position]) if position in result.held else scripted

    def steps_at(self, result: StrategyResult, position: int) -> list[Exchange]:
        """Give a turn's steps as they happened."""
        return steps_of(self.exchange(result, position)) if self.settings.live else self.steps[position]

    def given(self, result: StrategyResult) -> Sequence[Exchange]:
        """List the turns or steps that the strategy was given. Each has the position of its turn."""
        if not result.by_step:
            return self.exchanges
        if not self.settings.live:
            return self._all_steps
        return [step for position in range(len(result.turns)) for step in self.steps_at(result, position)]

    def first_copy(self, result: StrategyResult) -> int:
        """Give the number by which a context names the first of `shortened`. A live run's steps need ample room."""
        return _LIVE_COPIES if result.by_step and self.settings.live else len(self.given(result))

    def context(self, result: StrategyResult, sent: Sent) -> Context:
        """Rebuild a context. Its positions name turns, also for a strategy that was given steps."""
        given, first_copy = self.given(result), self.first_copy(result)

        def exchange(address: int) -> Exchange:
            if address < first_copy:
                return given[address] if result.by_step else self.exchange(result, address)
            source, turn = result.shortened[address - first_copy]
            return given[source].saying(turn)

        def notes(references: list[int]) -> list[Note]:
            found = [Note(result.notes[n].text, _positions(result.notes[n].turns)) for n in references]
            return [Note(note.text, turns_of(given, note.turns)) for note in found] if result.by_step else found

        return Context(notes(sent.stable), [*map(exchange, _positions(sent.history))], notes(sent.retrieved))

    def request(self, result: StrategyResult, position: int, found: RequestResult) -> Request:
        """Rebuild all that one request of a turn sent."""
        context = self.context(result, found.sent or result.turns[position].sent)
        done = [step for step in self.steps_at(result, position) if step.mid_turn][: max(found.step - 1, 0)]
        if cap := result.options.get("cap") if result.id in ("clear", "compact") else 0:
            count = TokenCounter()
            done = [capped(step, cap, count) for step in (done[-1:] if result.by_step else done)]
        if not found.step:
            context.retrieved = []
        if not (result.by_step and done):
            return Request(context, self.exchanges[position], done)
        running = sum(step.position == position for step in context.history)
        return Request(context, self.exchanges[position], done[-1:], running, retrieved_last=not result.searches)

    def probe_text(self, result: StrategyResult, number: int) -> str:
        """Give the context of a question, or the whole request in which a need arose."""
        probe, found = self.scenario.probes[number], result.probes[number]
        position = self.asked_after(probe)
        for request in result.turns[position].requests if probe.need and found.scorable else []:
            if probe.need and request.step == probe.need.step:
                return self.request(result, position, request).text
        return self.context(result, found.sent).text

    def story(self, probe: Probe, delivered: bool | None) -> str:
        """Tell where a needed value was last seen, and whether this context held it."""
        turns = [self.positions[split_evidence(reference)[0]] for reference in probe.evidence]
        seen = f" It was last seen in turn {max(turns) + 1:,}, and" if turns else " It"
        outcome = {True: "was in this context", False: "was not in this context", None: "was not scored"}[delivered]
        return f"{probe.question}{seen} {outcome}."


def turns_of(steps: Sequence[Exchange], numbers: Iterable[int]) -> tuple[int, ...]:
    """Give the positions of the turns that these of the steps belong to."""
    return tuple(dict.fromkeys(steps[number].position for number in numbers))


def _positions(ranges: Ranges) -> tuple[int, ...] | range:
    return range(*ranges[0]) if len(ranges) == 1 else tuple(n for pair in ranges for n in range(*pair))
