"""Keyed facts, as `facts` and `hybrid` keep and send them."""

import json
from collections.abc import Iterable, Sequence
from typing import get_args

from memlab.base.text import mentions
from memlab.builtin.english.commands import to_remember
from memlab.builtin.redact import Unwanted, going, spared
from memlab.builtin.search import asked_in, dated, stems_of, terms
from memlab.conversation.context import Count, Exchange, Note, line
from memlab.conversation.lifetimes import FactType, Lifetimes
from memlab.memory.store.facts import Fact, FactShelf
from memlab.memory.store.shelf import Item, Ranked, Shelf
from memlab.memory.strategies.parts.fact_update import FactUpdate
from memlab.memory.strategies.parts.kit import Kit
from memlab.memory.upkeep.extract import Extract, Facts

HEADINGS = {"profile": "Profile:", "preference": "Preferences:", "relationship": "Relationships:", "goal": "Goals:"}
MIN_CONFIDENCE = 0.5
_SHOWN_TO_EXTRACTOR = 20


class FactSheet(FactShelf):
    def __init__(self, kit: Kit, lifetimes: Lifetimes, min_confidence: float, memories: Shelf | None = None) -> None:
        """`memories` is for a strategy that also keeps the sentences from which the facts were read."""
        super().__init__(kit.store, lifetimes, min_confidence)
        self.kit, self._memories = kit, memories

    def touched_by(self, exchange: Exchange) -> list[Fact]:
        """List the facts that an extractor needs to see, to reuse their keys."""
        return [Fact.of(hit.item) for hit in self.search(terms(exchange.user), _SHOWN_TO_EXTRACTOR, self.kit.now)]

    def keep(self, found: Facts, job: Extract) -> None:
        """Store what was found. Whatever the extractor proposed, only the rule replaces a known fact."""
        with self.store.transaction():
            FactUpdate(self, self.kit, job, self.min_confidence).make(found)

    def keep_asked_for(self, exchange: Exchange, found: Facts | None) -> None:
        """Store what the user asked to have remembered, even if it has no key of its own, or the extractor failed."""
        if wanted := to_remember(exchange.user):
            sure = [fact for fact in found.facts if fact.confidence >= self.min_confidence] if found else []
            held = set(stems_of(" ".join(f"{fact.key} {fact.value}" for fact in sure)))
            if not sure or len(set(stems_of(wanted)) - held) > 1:
                key = f"asked to remember ({' '.join(wanted.lower().split()).rstrip('.')})"
                self.set(Fact("profile", key, wanted, 1.0, exchange.position, self.kit.now))

    def notes(self, hits: Sequence[Ranked[Item]], query: str) -> list[tuple[Fact, Note]]:
        """Write each fact as it is sent. Its last value goes with it only when the message asks about the past."""
        found, looks_back = [], asked_in(query).the_past
        sides = self.sides([hit.item.id for hit in hits])
        for hit in hits:
            fact = Fact.of(hit.item)
            text = dated(hit.item.text, fact.when, sides.get(fact.id, ""))
            if looks_back and hit.match and (earlier := self.history(fact.key)):
                old = earlier[-1]
                found.append((fact, Note(f"{text} (before that: {old.value})", (*old.turns, *fact.turns))))
            else:
                found.append((fact, Note(text, fact.turns)))
        return found

    def replaced(self, turns: Iterable[int]) -> list[Fact]:
        """List the facts from these turns that are true no longer."""
        among = "AND retired = 1 AND turn IN (SELECT value FROM json_each(?))"
        return [Fact.of(item) for item in self.select(among, json.dumps(list(turns)))]

    def stored(self) -> list[Note]:
        return [self.note(item) for item in self.alive(self.kit.now) if item.certainty >= self.min_confidence]

    def concerned(self, unwanted: Unwanted) -> list[Item]:
        """List the facts to forget, including those read from a clause that goes, whatever their own words are."""
        memories = self._memories.items() if self._memories else []
        said = [(memory.turns, clause) for memory in memories for clause in going(memory.text, unwanted)]

        def was_said(fact: Item) -> bool:
            own = (clause for turns, clause in said if fact.turns[-1] in turns)
            return any(mentions(clause, fact.details["value"]) for clause in own) and not spared(fact.text, unwanted)

        return [fact for fact in self.items() if unwanted(fact.text) or was_said(fact)]


def fitting(ranked: Iterable[tuple[Fact, Note]], budget: int | None, count: Count) -> list[tuple[Fact, Note]]:
    """Take the best facts that fit, counting the headings that they need."""
    taken: list[tuple[Fact, Note]] = []
    headed: set[str] = set()
    for fact, note in ranked:
        size = count(line(note.text)) + (0 if fact.type in headed else count(line(HEADINGS[fact.type])))
        if budget is None or size <= budget:
            budget = budget and budget - size
            taken.append((fact, note))
            headed.add(fact.type)
    return taken


def grouped(facts: Sequence[tuple[Fact, Note]]) -> list[Note]:
    """Order facts by type and then by key, so that the same facts always give the same text."""
    notes = []
    for fact_type in get_args(FactType):
        if group := [note for fact, note in sorted(facts, key=lambda pair: pair[0].key) if fact.type == fact_type]:
            notes += [Note(HEADINGS[fact_type]), *group]
    return notes
