"""Past sessions as `episodic` keeps them: found by topic, by meaning, or as "last time"."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from memlab.base.formatting import day
from memlab.base.text import sentences
from memlab.builtin.masking import masked
from memlab.builtin.reading import to_remember
from memlab.builtin.redact import Unwanted, text_without
from memlab.builtin.search import asked_in, stems_of, terms
from memlab.conversation.context import Exchange, Note
from memlab.conversation.lifetimes import Lifetimes
from memlab.memory.store.memories import MemoryShelf, sources
from memlab.memory.store.shelf import Item, Ranked
from memlab.memory.strategies.parts.kit import Kit
from memlab.memory.upkeep.summarise import Episode
from memlab.models.embeddings import Vector, unit

_RERANKED = 8


class EpisodeLog(MemoryShelf):
    """An episode is an item whose text is the summary, and whose turns are the first and last of its session."""

    def __init__(self, kit: Kit, lifetimes: Lifetimes) -> None:
        super().__init__(kit.store, "episodes", kit.embedder, lifetimes)

    def keep(self, episode: Episode, turns: Sequence[Exchange]) -> None:
        """Store an episode, with what the user asked to have remembered even if its summary left that out."""
        for wanted in filter(None, (to_remember(masked(turn.user)) for turn in turns)):
            said = set(stems_of(" ".join([episode.summary, *episode.action_items])))
            missing = "" if said.issuperset(stems_of(wanted)) else f" Asked to remember: {wanted}"
            episode = episode.model_copy(update={"summary": episode.summary + missing, "type": "profile"})
        details = episode.model_dump(include={"topics", "sentiment", "action_items"})
        ends = sources([turns[0].position, turns[-1].position])
        self._save(Item(episode.summary, episode.type, ends, turns[-1].when, details=details))

    def hits(self, query: str, k: int, now: datetime | None) -> list[Ranked[Item]]:
        hits = super().hits(query, k and max(k, _RERANKED), now)
        # A session is about many things, so its nearest sentence says more than its mean does.
        for number, hit in enumerate(hits[:_RERANKED]):
            nearest = float((self.embedder.many(_parts(hit.item)) @ self.embedder(query)).max())
            match = round((hit.match + max(nearest, hit.match)) / 2, 5)
            hits[number] = Ranked(hit.item, match, self.lifetimes.score(match, hit.item.when, now))
        hits.sort(key=lambda hit: -hit.score)
        if asked_in(query).last_time and (alive := self.alive(now)):
            latest = max(alive, key=lambda episode: episode.age)
            hits = [Ranked(latest, 1.0, 1.0), *(hit for hit in hits if hit.item.id != latest.id)]
        return hits[:k]

    def note(self, item: Item) -> Note:
        """Write an episode with its summary first, since a tight budget cuts from the end."""
        details = item.details
        parts = [
            f"[{day(item.when)}]" if item.when else "",
            item.text,
            f"To do: {' '.join(details['action_items'])}" if details["action_items"] else "",
            f"Topics: {', '.join(details['topics'])}." if details["topics"] else "",
            f"Mood: {details['sentiment']}.",
        ]
        return Note(" ".join(filter(None, parts)), range(item.turns[0], item.turns[-1] + 1))

    def edit(self, item: Item, text: str) -> None:
        if text:
            self._rewrite(item, replace(item, text=text))
        else:
            self.delete([item.id])

    def redact(self, unwanted: Unwanted, only: Item | None = None) -> None:
        """Take what is unwanted out of the episodes. Each keeps what it says about other things."""
        with self.store.transaction():
            for old in [only] if only else self.items():
                actions = [rest for text in old.details["action_items"] if (rest := text_without(text, unwanted))]
                lists = {"action_items": actions, "topics": [x for x in old.details["topics"] if not unwanted(x)]}
                new = replace(old, text=text_without(old.text, unwanted), details=old.details | lists)
                if new != old:
                    self._rewrite(old, new)

    def vector_of(self, item: Item) -> Vector:
        return unit(self.embedder.many(_parts(item)).sum(axis=0))

    def _rewrite(self, old: Item, new: Item) -> None:
        """Replace an episode. Topics that it no longer mentions go, since they may name what was taken out."""
        left = set(stems_of(" ".join(_parts(new))))
        topics = [text for text in new.details["topics"] if left.issuperset(stems_of(text))]
        with self.store.transaction():
            self.delete([old.id])
            self._save(replace(new, details=new.details | {"topics": topics}))

    def _save(self, episode: Item) -> None:
        if parts := _parts(episode):
            month = f"{episode.when:%B}" if episode.when else ""
            self.add(self.embedded(episode), terms(" ".join([*parts, *episode.details["topics"], month])))


def _parts(episode: Item) -> list[str]:
    return [*sentences(episode.text), *episode.details["action_items"]]
