"""Keyed facts, as `facts` and `hybrid` keep them: what a turn adds, replaces or puts in doubt, and what is sent."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import get_args

from memlab.base.text import mentions
from memlab.builtin.reading import Statement, as_a_note, read_turn, to_remember
from memlab.builtin.reconciler import NEW_VALUE, PROPOSED, Said, Verdict, as_sentence, compare_values, reconcile
from memlab.builtin.redact import Unwanted, going, spared
from memlab.builtin.search import asked_in, dated, stems_of, terms, told_in
from memlab.conversation.context import Count, Exchange, Note, line
from memlab.conversation.lifetimes import FactType, Lifetimes
from memlab.memory.store.facts import Fact, FactShelf, key_beside
from memlab.memory.store.shelf import Item, Ranked, Shelf
from memlab.memory.strategies.parts.kit import Kit
from memlab.memory.upkeep.extract import Extract, Facts, label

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
        """Store what was found. Whatever the extractor proposed, only the reconciler replaces a known fact."""
        turn = job.exchange
        said = [statement for statement in read_turn(turn, job.earlier, self.kit.embedder) if statement.may_correct]
        verdicts = {old: (one, verdict) for one in said for old, verdict in self._verdicts(one, job.known)}
        for old in job.known:
            if old.key.lower() in map(str.lower, found.ended) and (source := _source_of(old.text, said)):
                verdicts.setdefault(old, (source, Verdict("doubt", PROPOSED)))
        with self.store.transaction():
            for old, (_, verdict) in verdicts.items():
                if verdict.removes and not verdict.held_is_later:
                    self.end(old.key, verdict.why)
            for new in found.facts:
                fact = Fact(new.type, new.key, new.value, new.confidence, turn.position, self.kit.now)
                self._add(fact, _source_of(new.value, said))
            for old, (statement, verdict) in verdicts.items():
                self._finish(old, statement, verdict, turn.position)

    def keep_asked_for(self, exchange: Exchange, found: Facts) -> None:
        """Store what the user asked to have remembered, even if it has no key of its own, or the extractor failed."""
        if wanted := to_remember(exchange.user):
            sure = [fact for fact in found.facts if fact.confidence >= self.min_confidence]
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

    def concerned(self, unwanted: Unwanted) -> list[Item]:
        """List the facts to forget, including those read from a clause that goes, whatever their own words are."""
        memories = self._memories.items() if self._memories else []
        said = [(memory.turns, clause) for memory in memories for clause in going(memory.text, unwanted)]

        def was_said(fact: Item) -> bool:
            own = (clause for turns, clause in said if fact.turns[-1] in turns)
            return any(mentions(clause, fact.details["value"]) for clause in own) and not spared(fact.text, unwanted)

        return [fact for fact in self.items() if unwanted(fact.text) or was_said(fact)]

    def _verdicts(self, statement: Statement, known: Sequence[Fact]) -> list[tuple[Fact, Verdict]]:
        """List the speaker's own facts that a statement replaces or puts in doubt."""
        whose = label(statement)
        own = [old for old in known if old.confidence >= self.min_confidence and old.key.startswith(whose)]
        held = [Said(as_sentence(old.key.removeprefix(whose), old.value, statement.said), old.when) for old in own]
        found = reconcile(held, Said(statement.said, self.kit.now), self.kit.embedder)
        return [(own[place], verdict) for place, verdict in found.items() if verdict.relation != "repeats"]

    def _add(self, fact: Fact, source: Statement | None) -> None:
        """Store a fact. If its key is taken by a value that may still be true, it gets a key of its own."""
        old, doubt = self.fact(fact.key), ""
        if old and old.confidence >= self.min_confidence:
            key, said = (fact.key.removeprefix(label(source)), source.said) if source else (fact.key, "")
            verdict = compare_values(key, old.value, fact.value, said, self.kit.embedder)
            if verdict.relation != "repeats" and fact.confidence < self.min_confidence:
                return  # a guess neither replaces a fact nor disputes it
            if verdict.relation in ("doubt", "unrelated"):
                fact = replace(fact, key=key_beside(fact.key, fact.value))
                doubt = "" if self.fact(fact.key) else verdict.why
        self.set(fact, NEW_VALUE)
        if old and doubt and (stored := self.fact(fact.key)):
            self.doubt(old.id, stored.id, doubt)

    def _finish(self, old: Fact, statement: Statement, verdict: Verdict, turn: int) -> None:
        """Carry out what is left of a verdict, now that the statement's own facts are stored."""
        is_plain = verdict.removes or told_in(statement.said).about_self
        if ((verdict.corrects and is_plain) or verdict.why == PROPOSED) and not self._read_from(statement, turn):
            note = as_a_note(statement.text)  # so that the correction itself is remembered
            self.set(Fact(note.type, label(statement) + note.key, note.value, self.min_confidence, turn, self.kit.now))
        new = self._read_from(statement, turn)
        if not new or new.confidence < self.min_confidence or self.fact(old.key) != old:
            return
        if verdict.removes:  # the old one is still there, so it has the later date
            self.end(new.key, verdict.why)
        else:
            self.doubt(old.id, new.id, verdict.why)

    def _read_from(self, statement: Statement, turn: int) -> Fact | None:
        """Find a fact that was stored from this statement."""
        for fact in map(Fact.of, self.select("AND retired = 0 AND turn = ? ORDER BY id", turn)):
            says_it = mentions(statement.said, fact.value) or mentions(fact.value, statement.text)
            if says_it and fact.when == self.kit.now and fact.key.startswith(label(statement)):
                return fact
        return None


def _source_of(text: str, said: list[Statement]) -> Statement | None:
    """Find the statement that shares most words with a fact's text."""
    wanted = set(stems_of(text))
    return max(said, key=lambda statement: len(wanted & set(stems_of(statement.said))), default=None)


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
