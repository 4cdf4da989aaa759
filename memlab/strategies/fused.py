from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from memlab.context import Context, Exchange, Note, history_tokens
from memlab.models.embeddings import messages_of
from memlab.scenario import PARTS
from memlab.stores.messages import Message, MessageStore
from memlab.strategies.base import Guide, Options, Strategy
from memlab.strategies.fused_packing import pack
from memlab.strategies.fused_ranking import Query, Signal, relevance
from memlab.upkeep.commands import concerns

LAST_TURN_SHARE = 1 / 4
"""The most of the budget that the last turn may take without being asked about."""


class FusedOptions(Options):
    tokens: int = Field(400, ge=0, le=1_000_000, description="How many tokens of memory to send.")
    without: Literal["nothing"] | Signal = Field("nothing", description="A signal to leave out, to see what it adds.")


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
        self.store = MessageStore(self.kit.folder, self.kit.user_id, self.kit.count, self.kit.loaded)
        self._mid_session = False

    def remember(self, exchange: Exchange) -> None:
        self._mid_session = True
        self.store.add(zip(_messages(exchange), self.kit.embedder.many(messages_of(exchange)), strict=True))

    def end_session(self) -> None:
        self._mid_session = False

    def context(self, message: str, budget: int | None) -> Context:
        kit, without = self.kit, self.options.without
        allowance = min(cap for cap in (budget, self.limit("tokens", budget)) if cap is not None)
        index = self.store.index()
        if not index:
            return Context()
        query = Query.of(message, index, by_speaker=without != "speaker")
        history = () if without == "recency" else self._last_turn(query, allowance)
        scores = relevance(query, index, kit.embedder, kit.now, self._mid_session, without)
        for exchange in history:
            scores[index.turns() == exchange.position] = -np.inf
        room = allowance - history_tokens(history, kit.count)
        return Context(history=history, retrieved=pack(index, scores, query.keywords, room, kit.count))

    def _last_turn(self, query: Query, allowance: int) -> Sequence[Exchange]:
        """A last turn that is left out here still competes for room, message by message."""
        last = self.history.last(1)
        most = allowance if query.follow_up else allowance * LAST_TURN_SHARE * self._mid_session
        return last if history_tokens(last, self.kit.count) <= most else ()

    def stored(self) -> list[Note]:
        return [Note(message.shown, (message.turn,)) for message in self.store.index().messages]

    def forget(self, topic: str) -> None:
        """Whole turns go, since a reply often repeats what it answers in other words."""
        messages = self.store.index().messages
        if turns := {message.turn for message in messages if concerns(topic, message.text, self.kit.embedder)}:
            self.store.delete_turns(turns)

    def close(self) -> None:
        self.store.close()


def _messages(exchange: Exchange) -> list[Message]:
    tools = replace(exchange, user="", assistant="").body.removesuffix("\n")
    speakers = (exchange.speakers.user, exchange.speakers.assistant, exchange.speakers.assistant)
    return [
        Message(exchange.position, exchange.session, exchange.when, part, speaker, text)
        for part, speaker, text in zip(PARTS, speakers, (exchange.user, tools, exchange.assistant), strict=True)
        if text
    ]
