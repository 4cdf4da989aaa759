from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from memlab.context import Context, Exchange, Note, history_tokens
from memlab.stores.messages import MessageStore
from memlab.strategies.parts.base import Guide, Options, Strategy
from memlab.strategies.parts.fused_packing import pack
from memlab.strategies.parts.fused_ranking import Query, Signal, relevance
from memlab.strategies.parts.packing import less
from memlab.upkeep.redact import about, turns_without

LAST_TURN_SHARE, FOLLOW_UP_SHARE = 1 / 8, 1 / 2
"""The most of the budget that is set aside for the last turn: within a session, and for a follow-up."""


class FusedOptions(Options):
    tokens: int = Field(400, ge=0, le=1_000_000, description="How many tokens to send besides the last turn.")
    without: Literal["nothing", Signal] = Field("nothing", description="A signal to leave out, to see what it adds.")


class Fused(Strategy):
    """The past messages that matter most, ranked by words, meaning, speaker and date."""

    id = "fused"
    Options = FusedOptions
    survives_restart = embeds_messages = compared_by_default = True
    order, colour, marker = 130, "#E5384F", "star"
    guide = Guide(
        how="Every message is kept word for word. A new message scores them all by shared words and by meaning, and "
        "a match lifts its neighbours and its session. The best for their size are sent in order, with their dates. "
        "No model is called.",
        choose="Long histories on a fixed budget, where exact details matter.",
        fails="The answer is scattered over many messages that share no words with the question, as in a list or a "
        "count. Its memory changes with every message, so prompt caching does not help it.",
        flow=("A turn ends", "Store each message", "Score by words and meaning", "Prompt: the best that fit, dated"),
    )

    def open(self) -> None:
        kit = self.kit
        self.store = MessageStore(kit.folder, kit.user_id, kit.embedder, kit.count, kit.loaded)

    def remember(self, exchange: Exchange) -> None:
        self.store.add(exchange)

    def end_session(self) -> None:
        self.store.end_session()

    @property
    def _mid_session(self) -> bool:
        return bool(self.history) and not self.store.session_ended()

    def context(self, message: str, budget: int | None) -> Context:
        kit, without = self.kit, self.options.without
        index = self.store.index()
        if not index:
            return Context()
        query = Query.of(message, index, by_speaker=without != "speaker")
        history = () if without == "recency" else self._last_turn(query, budget)
        scores = relevance(query, index, kit.embedder, kit.now, self._mid_session, without)
        if history and index.messages[-1].turn == history[0].position:
            scores[index.turn_of(-1)] = -np.inf
        caps = (less(budget, history_tokens(history, kit.count)), self.limit("tokens", budget))
        room = min(cap for cap in caps if cap is not None)
        return Context(history=history, retrieved=pack(index, scores, query.keywords, room, kit.count))

    def _last_turn(self, query: Query, budget: int | None) -> Sequence[Exchange]:
        """A last turn that is left out here still competes for room, message by message."""
        last = self.history.last(int(query.follow_up or self._mid_session))
        share = FOLLOW_UP_SHARE if query.follow_up else LAST_TURN_SHARE
        return last if budget is None or history_tokens(last, self.kit.count) <= share * budget else ()

    def stored(self) -> list[Note]:
        return [message.note() for message in self.store.index().messages]

    def held_stores(self) -> list[object]:
        return [self.store]

    def forget(self, topic: str) -> None:
        saved = self.store.exchanges()
        kept = turns_without(list(saved.values()), about(topic, self.kit.embedder))
        self.store.rewrite((number, new) for number, new in zip(saved, kept, strict=True) if new != saved[number])

    def close(self) -> None:
        self.store.close()
