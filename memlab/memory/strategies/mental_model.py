"""The strategy that learns a mental model from its own turns, and sends it on top of another strategy."""

import re
from dataclasses import replace

from pydantic import Field, field_validator

from memlab.base.errors import MemlabError
from memlab.base.files import safe_name
from memlab.builtin.reading import EARLIER_TURNS
from memlab.conversation.context import Context, Exchange, Note, notes_tokens
from memlab.memory.open_memory import OpenMemory
from memlab.memory.store.shelf import Shelf
from memlab.memory.strategies.parts.base import Guide, Options, Strategy
from memlab.memory.strategies.parts.catalogue import Spec, parse_spec
from memlab.memory.strategies.parts.kit import MENTAL_MODEL, Event
from memlab.memory.strategies.parts.learned import Learned
from memlab.memory.strategies.parts.packing import less
from memlab.mental_model import library
from memlab.mental_model.document import DEFAULT_LINE_LIMIT, MAX_LINES
from memlab.mental_model.learner import Learning, learn
from memlab.mental_model.rendering import as_notes
from memlab.mental_model.starting_points import starting_point

LEARNED, PASSED_OVER = "learned", "passed-over"
"""Kinds of event, whose `turn` is the turn that they are about."""

_MOST_WAITING = 20


class MentalModelOptions(Options):
    over: str = Field("window", description="The strategy underneath, with its options as in summary:keep=2;every=3.")
    every: int = Field(3, ge=1, le=1000, description="The cooldown: how many exchanges gather before it learns.")
    max_lines: int = Field(DEFAULT_LINE_LIMIT, ge=10, le=MAX_LINES, description="The file stays under this length.")

    def governs_steps(self) -> bool:
        return self.steps or inner_spec(self.over).options.governs_steps()

    def offers_search(self) -> bool:
        return inner_spec(self.over).options.offers_search()

    @field_validator("over")
    @classmethod
    def _names_a_strategy(cls, over: str) -> str:
        try:
            inner = inner_spec(over)
        except MemlabError as error:
            raise ValueError(str(error).removesuffix(".")) from None
        if inner.strategy.wraps_another:
            raise ValueError(f"{inner.strategy.id} cannot go underneath; choose another, such as window")
        return over


def inner_spec(over: str) -> Spec:
    return parse_spec(re.sub(r"\s*;\s*", ",", over))


class MentalModel(Strategy):
    """The YAML mental model, on top of another strategy."""

    id = "mental-model"
    Options = MentalModelOptions
    survives_restart = rewrites_text = wraps_another = compared_by_default = True
    order, colour, marker = 110, "#9B6BDF", "hexagram"
    guide = Guide(
        how="A second agent reads each exchange, failed calls included, and keeps preferences, queries that worked "
        "and lessons in a short YAML file. The file goes into the instructions, as hints to check.",
        choose="The agent should improve with use. It goes on top of any other strategy.",
        fails="It goes stale, or hoards one-time data. It holds no figures or events, so it needs a memory under it.",
        flow=("A turn ends", "A second agent learns from it", "It updates the YAML", "Prompt: YAML, inner memory"),
    )

    def open(self) -> None:
        kit, options = self.kit, self.options
        inner = inner_spec(options.over)
        handed_on = {name: True for name in ("persist", "prune") if getattr(options, name)}
        self.inner = OpenMemory(replace(inner, options=inner.options.model_copy(update=handed_on)), kit)
        if inner.options.prune and not options.prune:  # its turns are not those that the runner saw it take
            self.inner.strategy.history.as_remembered = False
        # On disk, since an application may close the memory after every turn.
        self._waiting = kit.turn_log("unlearned", "turns to learn")
        self._earlier = kit.turn_log("last-learned", "turns just learned")
        self._start = starting_point(kit.starting_point)
        if kit.named_model:
            self._file = Learned(library.NamedModel(kit.named_model).folder)
        else:
            self._file = Learned(kit.folder / f"mental-model.{safe_name(kit.user_id)}", kept_versions=1)
            self._file.after_redacting = lambda: self._publish("Forgot, as asked")
            if not self._file.path.exists():
                self._file.start(kit.mental_model or "", "agent", "Started")
        self._published = self._file.peek().text

    def remember(self, exchange: Exchange) -> None:
        self.inner.remember(exchange)
        if self.kit.named_model:
            return
        exchange = replace(self.kit.secrets.masked(exchange, self.inner.strategy.history), original="")
        if exchange.tools:
            self._file.log.add(f"Session {exchange.session + 1}", replace(exchange, user="", assistant=""))
        self._waiting.append(exchange)
        self._learn(at_least=self.options.every)

    def context(self, message: str, budget: int | None) -> Context:
        notes = self._notes(budget)
        inner = self.inner.context(message, less(budget, notes_tokens(notes, self.kit.count)))
        return replace(inner, stable=[*notes, *inner.stable])

    def end_session(self) -> None:
        self.inner.end_session()
        self._learn()
        self._earlier.rewrite([])

    def stored(self) -> list[Note]:
        return [*self._notes(None), *self.inner.stored()]

    def held_stores(self) -> list[Shelf]:
        """List its shelves. A chat's named model is left to the chat's learner, whose forgetting can be undone."""
        own = [self._file, self._waiting, self._earlier]
        return [*([] if self.kit.named_model else own), *self.inner.held_stores()]

    def close(self) -> None:
        self.inner.strategy.close()

    def _notes(self, budget: int | None) -> list[Note]:
        found = self._file.peek()  # each time, since another worker or chat may have written it
        return as_notes(found.document, self.kit.count, budget, found.ledger, traced=not self.kit.named_model)

    def _learn(self, at_least: int = 1) -> None:
        """Learn from the waiting turns. A call that fails raises, and leaves the file and those turns as they were."""
        waiting = self._waiting.read()[-max(self.options.every, _MOST_WAITING) :]
        if len(waiting) < at_least:
            return
        if problem := self._file.peek().problem:  # an edit by hand must not cost the user the reply
            self.kit.warn(f"The mental model learns nothing until {self._file.path} is mended. {problem}")
            return
        earlier = self._earlier.read()
        learning = Learning(self._file, self._start, waiting, earlier, self.options.max_lines)
        done = learn(learning, self.kit.upkeep)
        self._earlier.rewrite([*learning.earlier, *learning.exchanges][-EARLIER_TURNS:])
        self._waiting.rewrite([])
        events, now = self.kit.events, self.kit.position
        for change in done.changes:
            turn, what = max(change.turns, default=now), f"{change.verb}: {change.entry.section}"
            events.append(Event(turn=turn, kind=LEARNED, text=change.described, detail=what))
        for passed in done.passed_over:
            turn = now if passed.turn is None else passed.turn
            events.append(Event(turn=turn, kind=PASSED_OVER, text=passed.text, detail=passed.why))
        self._publish(done.reason)

    def _publish(self, reason: str) -> None:
        """Enter the file in the run's record, if it has changed."""
        before, self._published = self._published, self._file.peek().text
        if self._published != before:
            self.kit.report(MENTAL_MODEL, self._published, reason)
