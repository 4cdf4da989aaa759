from dataclasses import replace
from typing import Literal

from pydantic import Field

from memlab.conversation.context import Context, Count, Exchange, Note, history_tokens, line, shortened
from memlab.memory.store.shelf import Item, Shelf
from memlab.memory.store.turns import SearchedTurns, turn_of
from memlab.memory.strategies.parts.base import Guide, Options, Strategy
from memlab.memory.strategies.parts.packing import headed, in_order, less

HEADING = "From earlier conversation:"
_SMALLEST_ITEM_TOKENS = 12


class VectorOptions(Options):
    k: int = Field(3, ge=0, le=1000, description="How many of the nearest past exchanges to send.")
    keep: int = Field(0, ge=0, le=1_000_000, description="How many of the last turns to send as well.")
    unit: Literal["exchange", "message"] = Field("exchange", description="Store whole exchanges, or single messages.")


class VectorSearch(Strategy):
    """The nearest past exchanges, from Chroma."""

    id = "vector"
    Options = VectorOptions
    survives_restart = embeds_messages = compared_by_default = True
    order, colour, marker = 60, "#2D8FDD", "cross"
    guide = Guide(
        how="Each exchange is stored with a vector of its meaning. A new message fetches the few nearest to its own.",
        choose="Weeks of varied topics.",
        fails='The question shares no meaning with its answer ("and that?"), or an outdated value is nearer.',
        flow=("A turn ends", "Embed it into Chroma", "Search with the new message", "Prompt: the nearest exchanges"),
    )

    def open(self) -> None:
        self.store = SearchedTurns(self.kit.store, "exchanges", self.kit.embedder)

    def remember(self, exchange: Exchange) -> None:
        exchange = self.kit.secrets.masked(exchange, self.history)
        parts = [exchange]
        if self.options.unit == "message":
            parts = [replace(exchange, tools=(), assistant=""), replace(exchange, user="")]
        for part in parts:
            if part.body:
                self.store.append(part)

    def context(self, message: str, budget: int | None) -> Context:
        history = self.history.last(self.options.keep, budget)
        room = less(budget, history_tokens(history, self.kit.count))
        return Context(history=history, retrieved=self.search(message, room, {turn.position for turn in history}))

    def search(self, query: str, budget: int | None, already_sent: set[int]) -> list[Note]:
        count = self.kit.count
        k = self.limit("k", budget)
        if k is None:
            k = (budget or 0) // _SMALLEST_ITEM_TOKENS + 1
        situation = self.kit.situation(query)
        hits = self.store.nearest(self.kit.embedder.query(situation), k + 2 * len(already_sent)) if query and k else []
        turns = [self._recalled(hit.item) for hit in hits if hit.item.turns[0] not in already_sent][:k]
        notes = [turn.note() for turn in turns]
        room = less(budget, count(line(HEADING)))
        if room is not None and notes and count(line(notes[0].text)) > room:
            notes[:1] = _cut_to_fit(turns[0], room, count)
        return in_order(headed(HEADING, notes, budget, count))

    def _recalled(self, item: Item) -> Exchange:
        """Give a stored turn or message, with its secrets if it was said in this conversation's running session."""
        stored = turn_of(item)
        if not (own := self.kit.secrets.unmasked(self.history).get(stored.position)):
            return stored
        return replace(
            stored,
            user=stored.user and own.user,
            tools=stored.tools and own.tools,
            assistant=stored.assistant and own.assistant,
        )

    def stored(self) -> list[Note]:
        return [turn.note() for turn in self.store.read()]

    def held_stores(self) -> list[Shelf]:
        return [self.store]

    def close(self) -> None:
        self.store.close()


def _cut_to_fit(exchange: Exchange, budget: int, count: Count) -> list[Note]:
    """Write a past turn as a note, shortened if it does not fit."""
    undated = replace(exchange, opens_session=False)
    date = count(line(undated.note().text)) - count(undated.text)
    short = shortened(undated, max(budget - date, 0), count)
    return [short.note()] if short else []
