from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from memlab.conversation.context import Context, Exchange, History, Note, capped, history_tokens, notes_tokens
from memlab.conversation.logged_history import CLEARED
from memlab.memory.strategies.parts.base import STEPS, Guide, Options, Strategy
from memlab.memory.strategies.parts.packing import cut_to_fit, less

USUAL_THRESHOLD = 30_000
ENOUGH, FREED_TO = 3 / 4, 1 / 2
"""Shares of the threshold. If clearing leaves more than the first, the oldest steps go until the second is left."""


class ClearOptions(Options):
    steps: bool = Field(True, description=STEPS)
    at: int = Field(USUAL_THRESHOLD, ge=1, le=100_000_000, description="The tokens from which it acts (the budget).")
    keep: int = Field(3, ge=0, le=1_000_000, description="How many of the newest tool results are never cleared.")
    cap: int = Field(0, ge=0, le=100_000_000, description="Cut each tool result to so many tokens at once (0: never).")
    cold: bool = Field(False, description="Also clear after a pause that has emptied the cache, when it costs nothing.")


class ClearResults(Strategy):
    """Every turn, with old tool results replaced by a marker; the oldest steps go if that is not enough."""

    id = "clear"
    Options = ClearOptions
    order, colour, marker = 44, "#3B9C8F", "diamond-open"
    guide = Guide(
        how="All is sent until the context reaches a threshold. Then every tool result but the newest few becomes a "
        "short marker, in one batch, so that the prompt stays unchanged and cached for many requests.",
        choose="An agent works in long tool loops, and can fetch a result again when it needs it.",
        fails="A value that stood only in an old result is needed. Without tool calls it is just a window.",
        flow=("A step ends", "Over the threshold?", "Clear old results at once", "Prompt: every step, some cleared"),
    )

    def open(self) -> None:
        self._first = 0
        """Where in the history the part that is sent begins."""
        self._cleared = (0, 0)
        """The exchange, and the call within it, from which results are whole."""
        self._rebuild()

    @property
    def threshold(self) -> int:
        caps = (self.limit("at", self.kit.budget), self.kit.budget)
        return min(cap for cap in caps if cap is not None)

    def remember(self, exchange: Exchange) -> None:
        self._catch_up()
        if self._tokens() > self.threshold:
            self._clear()
            if self._tokens() > ENOUGH * self.threshold and (oldest := self._oldest()):
                self.give_up(oldest)
                self._first += len(oldest)
                self._rebuild()

    def context(self, message: str, budget: int | None) -> Context:
        self._catch_up()
        if self.options.cold and self.kit.cache_is_cold:
            self._clear()
        count = self.kit.count
        stable = [part for note in self.stable() for part in cut_to_fit(note, budget and budget // 2, count)]
        room = less(min(budget or self.threshold, self.threshold), notes_tokens(stable, count))
        fits = room is None or self._sent.tokens <= room
        history = self._sent[:] if fits else self._sent.last(None, room)
        return Context(stable, history, trim=self._within_cap if self.options.cap else None)

    def stable(self) -> list[Note]:
        """Give the notes that stand for the steps that are no longer sent."""
        return []

    def give_up(self, oldest: Sequence[Exchange]) -> None:
        """Let a subclass act on steps just before they stop being sent."""

    def _tokens(self) -> int:
        return self._sent.tokens + notes_tokens(self.stable(), self.kit.count)

    def _within_cap(self, exchange: Exchange) -> Exchange:
        return capped(exchange, self.options.cap, self.kit.count) if self.options.cap else exchange

    def _clear(self) -> None:
        unsettled = range(max(self._cleared[0], self._first), len(self.history))
        calls = [(n, call) for n in unsettled for call in range(len(self.history[n].tools))]
        self._cleared = max(self._cleared, [*calls, (len(self.history), 0)][max(len(calls) - self.options.keep, 0)])
        self._rebuild()

    def _oldest(self) -> Sequence[Exchange]:
        """Give the oldest steps that must go. Results that are never cleared stay as long as they fit at all."""
        sent, count, beside = self._sent, self.kit.count, self._tokens() - self._sent.tokens
        whole_from, going = self._cleared[0] - self._first, 0
        while going < len(sent) - 1:
            guarded = going >= whole_from and any(exchange.tools for exchange in sent[going:])
            if history_tokens(sent[going:], count) + beside <= self.threshold * (ENOUGH if guarded else FREED_TO):
                break
            going += 1
        return sent[:going]

    def _rebuild(self) -> None:
        self._sent, self._source = History(self.kit.count), self.history
        self._catch_up()

    def _catch_up(self) -> None:
        if self._source is not self.history:  # something was forgotten
            self._rebuild()
            return
        for number in range(self._first + len(self._sent), len(self.history)):
            exchange = self._within_cap(self.history[number])
            tools = tuple(
                call.model_copy(update={"result": CLEARED})
                if (number, n) < self._cleared and len(call.result) > len(CLEARED)
                else call
                for n, call in enumerate(exchange.tools)
            )
            self._sent.append(exchange if tools == exchange.tools else replace(exchange, tools=tools))
