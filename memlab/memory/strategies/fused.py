from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from memlab.base.text import words
from memlab.builtin.search import told_in
from memlab.conversation.context import (
    Context,
    Exchange,
    History,
    Note,
    cut_middle,
    history_tokens,
    notes_text,
)
from memlab.conversation.steps import Situation
from memlab.memory.store.message_index import MessageIndex, texts_to_embed
from memlab.memory.store.messages import Messages
from memlab.memory.store.shelf import Shelf
from memlab.memory.strategies.clear import USUAL_THRESHOLD
from memlab.memory.strategies.parts.base import Guide, Options, Strategy
from memlab.memory.strategies.parts.checkpoints import Checkpoint, checkpoint, due_from, size_after_checkpoint
from memlab.memory.strategies.parts.fused_focus import STEPS_IN_VIEW
from memlab.memory.strategies.parts.fused_packing import pack
from memlab.memory.strategies.parts.fused_ranking import Query, Scores, Signal, relevance
from memlab.memory.strategies.parts.fused_working import Known, WorkingSet
from memlab.memory.strategies.parts.packing import less
from memlab.models.embeddings import STEP_LENGTH

LAST_TURN_SHARE, FOLLOW_UP_SHARE = 1 / 8, 1 / 2
"""The most of the budget that is set aside for the last turn: within a session, and for a follow-up."""
BRIEF_WORDS = 8
"""At work, so short a message ("Shorter, please.") comes with the reply before it."""
AT_WORK_FOR = 12
"""An agent is at work while one of the session's last so many turns or steps called a tool."""
ANSWER_TOKENS = 1000
"""At work, a question gets so many tokens of search before the working set gets any."""
STANDS_OUT, ASIDE_SHARE, ASIDE_TOKENS = 12, 0.3, 150
"""Any other message gets the user's older ones only from this score, and within both of these limits."""
CACHED_FROM = 4000
"""From this budget an agent at work gets checkpoints. Providers cache no prompt that is much shorter."""
ROUND_BUDGET = 1000
"""A budget is rounded down to this, so that one which varies a little keeps its checkpoint."""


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
        "the best for their size are sent with their dates, long replies as excerpts. While an agent calls tools, it "
        "is sent what it is working on; from a budget of 4,000 tokens the prompt only grows between rare checkpoints, "
        "so that it stays cached. No model is called.",
        choose="Long histories and tool loops on a fixed budget, where exact details matter.",
        fails="The answer is scattered over many messages that share no words with the question, as in a summary or a "
        "count. Prompt caching helps it only in tool loops, from a budget of 4,000 tokens.",
        flow=("A turn ends", "Store each message", "Score by words and meaning", "Prompt: the best that fit, dated"),
    )

    texts_to_embed = staticmethod(texts_to_embed)

    def open(self) -> None:
        self.store = Messages(self.kit.store, "messages", self.kit.embedder)
        self._checkpoints: dict[int, Checkpoint] = {}
        self._checkpoints_of: MessageIndex | None = None

    def remember(self, exchange: Exchange) -> None:
        self.store.append(self.kit.secrets.masked(exchange, self.history))

    def end_session(self) -> None:
        self.store.end_session()

    @property
    def _mid_session(self) -> bool:
        return bool(self.history) and not self.store.session_ended()

    def context(self, message: str, budget: int | None) -> Context:
        kit, without = self.kit, self.options.without
        situation = kit.situation(message)
        index = self.store.index(kit.count, kit.secrets.unmasked(self.history), kit.conversation)
        if not index:
            return Context()
        said, calls = situation.said, situation.calls
        query = Query.of(cut_middle(said, STEP_LENGTH) if calls else said, index, by_speaker=without != "speaker")
        if without != "work" and (calls or self._has_called_tools(index)):
            asks, room = not calls and told_in(said).only_asks, self._room_at_work(budget)
            if room > ANSWER_TOKENS or not asks:
                return self._at_work(index, situation, query, asks, room)
        history = () if without == "recency" else self._last_turn(query, budget)
        room = self._room(less(budget, history_tokens(history, self.kit.count)))
        scores = self._scores(index, query, len(history) if self._history_is_stored(index) else 0, room)
        return Context(history=history, retrieved=pack(index, scores, query, room, self.kit.count))

    def _room(self, left: int | None) -> int:
        return min(cap for cap in (left, self.limit("tokens", left)) if cap is not None)

    def _room_at_work(self, budget: int | None) -> int:
        """Give the room for a context. A tool loop with no size set gets that of `clear`, as `tokens` suits chats."""
        if self.options.steps and budget is None and "tokens" not in self.options.model_fields_set:
            return USUAL_THRESHOLD
        return self._room(budget)

    def _has_called_tools(self, index: MessageIndex) -> bool:
        return any(turn.tools for turn in index.exchanges[-AT_WORK_FOR:]) and self._mid_session

    def _history_is_stored(self, index: MessageIndex) -> bool:
        """Another opening may have added to the store, or a turn may have failed to be saved."""
        held, stored = self.history, index.exchanges
        return 0 < len(held) <= len(stored) and all(held[n].text == stored[n].text for n in (-1, -len(held)))

    def _scores(self, index: MessageIndex, query: Query, passed_over: int, room: int) -> Scores:
        """Score every message, except that those of the last `passed_over` exchanges cannot be chosen."""
        kit = self.kit
        scores = relevance(query, index, kit.embedder, kit.now, self._mid_session, self.options.without, room)
        scores[index.first_rows[-1 - passed_over] :] = -np.inf
        return scores

    def _at_work(self, index: MessageIndex, situation: Situation, query: Query, asks: bool, room: int) -> Context:
        count = self.kit.count
        held = self.history if self._history_is_stored(index) else History(count)
        if room >= CACHED_FROM and self.options.without != "checkpoints":
            context = self._since_checkpoint(index, held, situation, room)
            if context.stable and not situation.step:
                context.retrieved = self._searched(index, query, asks, context, room)
            return context
        if len(held) == len(index.exchanges) and held.tokens <= room:
            return Context(history=held[:])
        context, work = Context(), index.work()
        if held and not held[-1].tools and len(words(situation.text)) <= BRIEF_WORDS:
            context.history = self.history.last(1, int(FOLLOW_UP_SHARE * room))
        context.retrieved = self._searched(index, query, asks, context, room)
        known = Known().with_text(f"{situation.text}\n{notes_text(context.retrieved)}")
        latest = work.steps[work.steps_before[-1 - len(context.history)] :]
        known.add(part for step in latest for source in step for part in source.parts)
        context.retrieved += WorkingSet(work, situation, known, room - context.tokens(count), count).notes()
        return context

    def _since_checkpoint(self, index: MessageIndex, held: History, situation: Situation, room: int) -> Context:
        """Give the last checkpoint and the steps since, or a new checkpoint if one is due."""
        count, steps = self.kit.count, index.exchanges
        if self._checkpoints_of is not index:  # something was forgotten, or another conversation is open
            self._checkpoints_of, self._checkpoints = index, {}
        limit = room - room % ROUND_BUDGET
        mid_turn = situation.step is not None
        context = self._checkpoints.get(limit, Checkpoint()).context(len(steps), held)
        if context is None or context.tokens(count) > due_from(limit, self.kit.cache_is_cold, mid_turn):
            self._checkpoints[limit] = made = checkpoint(steps, mid_turn, size_after_checkpoint(limit), count)
            return Context(list(made.notes))
        return context

    def _searched(self, index: MessageIndex, query: Query, asks: bool, context: Context, room: int) -> list[Note]:
        """Search for a question's answer. Any other message gets only the user's older ones that stand out."""
        sent, room = len(context.history), room - context.tokens(self.kit.count)
        if not asks:
            return self._aside(index, query, sent, min(int(room * ASIDE_SHARE), ASIDE_TOKENS))
        room = min(room, ANSWER_TOKENS)
        return pack(index, self._scores(index, query, sent, room), query, room, self.kit.count)

    def _aside(self, index: MessageIndex, query: Query, sent: int, room: int) -> list[Note]:
        """Give the user's messages that stand out among those of earlier sessions, or too old for the working set."""
        work = index.work()
        out_of_view = bisect_left(work.steps_before, len(work.steps) - STEPS_IN_VIEW)
        older = max(index.first_rows[out_of_view], index.sitting_starts[-1])
        if not older:
            return []
        scores = self._scores(index, query, sent, room)
        by_others = index["speaker"] != index.names.get(index.exchanges[-1].speakers.user)
        scores[(scores < STANDS_OUT) | by_others | (np.arange(len(index)) >= older)] = -np.inf
        return pack(index, scores, query, room, self.kit.count)

    def _last_turn(self, query: Query, budget: int | None) -> Sequence[Exchange]:
        """Give the last turn whole, if it is wanted and fits. Otherwise its messages compete with the rest."""
        last = self.history.last(int(query.follow_up or self._mid_session))
        share = FOLLOW_UP_SHARE if query.follow_up else LAST_TURN_SHARE
        return last if budget is None or history_tokens(last, self.kit.count) <= share * budget else ()

    def stored(self) -> list[Note]:
        return [message.note() for message in self.store.index(self.kit.count).messages]

    def held_stores(self) -> list[Shelf]:
        return [self.store]
