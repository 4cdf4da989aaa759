"""Typed memories: found by words and meaning, fading with age, and gone when they expire."""

from collections.abc import Iterable
from datetime import datetime

from memlab.builtin.search import terms
from memlab.memory.store.shelf import Item, Ranked
from memlab.memory.store.vectors import VectorShelf

WORDS_WEIGHT = 0.2
_CANDIDATES = 24
_MOST_SOURCES = 12


class MemoryShelf(VectorShelf):
    def hits(self, query: str, k: int, now: datetime | None) -> list[Ranked[Item]]:
        """Rank the memories that are alive. Of two equally good, the newer comes first."""
        if not (query.strip() and k):
            return []
        vector, by_words = self.embedder(query), self.word_matches(terms(query, asking=True))
        near = {hit.item.id: hit.item for hit in self.nearest(vector, max(k, _CANDIDATES))}
        wanted = [number for number, _ in by_words.most_common(_CANDIDATES) if number not in near]
        found = []
        for memory in [*near.values(), *self.get(wanted)]:
            if self.is_alive(memory, now):
                meaning = max(float(memory.vector @ vector), 0)
                match = round((1 - WORDS_WEIGHT) * meaning + WORDS_WEIGHT * by_words[memory.id], 5)
                found.append(Ranked(memory, match, self.lifetimes.score(match, memory.when, now)))
        return sorted(found, key=lambda hit: (-hit.score, -hit.item.id))[:k]

    def sendable(self, now: datetime | None) -> list[Item]:
        return self.alive(now)

    def under(self, tag: str, most: int = -1) -> list[Item]:
        """List the memories under a tag that are not retired, newest first."""
        found = [memory for memory in self.get(self.tagged(tag, most)) if not memory.retired]
        return sorted(found, key=lambda memory: -memory.id)

    def neighbours(self, memory: Item, count: int, least: float) -> list[Item]:
        hits = self.nearest(memory.vector, 2 * count + 1)
        near = [hit.item for hit in hits if hit.score >= least and hit.item.id != memory.id]
        return [other for other in near if not other.retired][:count]


def sources(turns: Iterable[int]) -> tuple[int, ...]:
    """Keep the first of an item's turns and the latest, so that something said daily does not grow for ever."""
    first, *later = sorted(set(turns))
    return (first, *later[1 - _MOST_SOURCES :])
