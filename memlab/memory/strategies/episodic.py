from dataclasses import replace
from itertools import groupby

from pydantic import Field

from memlab.conversation.context import Context, Exchange, Note, line, notes_tokens
from memlab.memory.store.shelf import Shelf
from memlab.memory.strategies.parts.base import Guide
from memlab.memory.strategies.parts.episode_log import EpisodeLog
from memlab.memory.strategies.parts.long_term import LongTerm, LongTermOptions, SentTurns
from memlab.memory.strategies.parts.packing import cut_to_fit, headed, in_order, less
from memlab.memory.upkeep.summarise import Describe
from memlab.models.embeddings import search_text

HEADING = "Earlier sessions:"
TURNS_PER_EPISODE = 30
"""A longer session becomes several episodes."""
_SMALLEST_EPISODE_TOKENS = 40


class EpisodicOptions(LongTermOptions):
    k: int = Field(3, ge=0, le=1000, description="How many past sessions to send.")
    tokens: int = Field(100, ge=20, le=5000, description="How long the summary of a session may be.")


class EpisodicMemory(LongTerm):
    """Summaries of related past sessions, and the last turns."""

    id = "episodic"
    Options = EpisodicOptions
    order, colour, marker = 100, "#7CB518", "triangle-left"
    guide = Guide(
        how="When a session ends, a model writes it up: date, summary, topics, the user's mood and action items. A "
        "new message fetches past sessions by topic and by meaning. It is one paid call a session, not one a turn.",
        choose='Work goes on from meeting to meeting, and people ask "what did we decide last time?"',
        fails="A detail was left out of the summary, or was said earlier in the session that is still going on.",
        flow=("A session ends", "Write it up as an episode", "Search by topic and meaning", "Prompt: related episodes"),
    )

    def open(self) -> None:
        self.episodes = EpisodeLog(self.kit, self.options.lifetimes)
        self.shelves = [self.episodes]
        # On disk, so that neither a crash nor a failed call costs a session its episode.
        self._waiting = self.kit.turn_log("undescribed", "turns to describe")

    def remember(self, exchange: Exchange) -> None:
        if exchange.body:
            self._waiting.append(replace(self.kit.secrets.masked(exchange, self.history), tools=(), original=""))

    def recall(self, message: str, budget: int | None, already_sent: SentTurns) -> Context:
        count = self.kit.count
        hits = self.episodes.hits(
            search_text(self.kit.situation(message)), self.most("k", budget, _SMALLEST_EPISODE_TOKENS), self.kit.now
        )
        room = less(budget, count(line(HEADING)))
        notes: list[Note] = []
        for hit in hits:
            left = less(room, notes_tokens(notes, count))
            repeats = all(already_sent.hold(turn, hit.item.text) for turn in hit.item.turns)
            if not repeats and (left is None or left >= _SMALLEST_EPISODE_TOKENS // 2):
                notes += cut_to_fit(self.episodes.note(hit.item), left, count)
        return Context(retrieved=in_order(headed(HEADING, notes, budget, count)))

    def end_session(self) -> None:
        waiting = [turn for turn in self._waiting.read() if turn.body]
        sessions = [list(turns) for _, turns in groupby(waiting, lambda turn: turn.session)]
        done = 0
        try:
            for turns in sessions:
                for start in range(0, len(turns), TURNS_PER_EPISODE):
                    part = turns[start : start + TURNS_PER_EPISODE]
                    self.episodes.keep(self.kit.upkeep.do(Describe(part, self.options.tokens)), part)
                    done += len(part)
        finally:
            self._waiting.rewrite(waiting[done:])
        super().end_session()

    def held_stores(self) -> list[Shelf]:
        return [self.episodes, self._waiting]
