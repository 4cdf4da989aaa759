"""Keyed facts. A key has one value, and the values before it are its history."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from memlab.base.text import canonical
from memlab.builtin.masking import holds_secret
from memlab.builtin.redact import Unwanted, going, text_without
from memlab.builtin.search import terms
from memlab.conversation.lifetimes import FOREVER, FactType, Kind, Lifetimes
from memlab.conversation.review import Removal
from memlab.memory.store.database import Database
from memlab.memory.store.shelf import Item, Ranked, StoredShelf

KINDS: dict[FactType, Kind] = {
    "profile": "profile",
    "preference": "preference",
    "relationship": "profile",
    "goal": "goal",
}
"""The lifetime that each type of fact has."""
CHANGED = "A later statement changed it"
_UNMATCHED = {"profile": 0.05, "preference": 0.035, "goal": 0.035, "relationship": 0.03}
"""What a fact is worth before any word matches. Who someone is bears on more replies than who they know."""


@dataclass(frozen=True)
class Fact:
    type: FactType
    key: str
    """Where several values can be true at once, each has its own key: `likes (tea)`, `likes (coffee)`."""
    value: str
    confidence: float = 1.0
    turn: int = 0
    when: datetime | None = None
    first_turn: int | None = None
    id: int = 0

    @property
    def text(self) -> str:
        label, _, qualifier = self.key.partition(" (")
        implied = set(re.findall(r"\w+", qualifier.lower())) <= set(re.findall(r"\w+", self.value.lower()))
        return f"{label if implied else self.key}: {self.value}"

    @property
    def turns(self) -> tuple[int, ...]:
        return (self.turn,) if self.first_turn in (None, self.turn) else (self.first_turn or 0, self.turn)

    def item(self, retired: str = "") -> Item:
        said = Item(self.text, KINDS[self.type], self.turns, self.when, id=self.id, certainty=self.confidence)
        return replace(said, key=self.key, details={"type": self.type, "value": self.value}, retired=retired)

    @classmethod
    def of(cls, item: Item) -> "Fact":
        fact_type, value, turns = item.details["type"], item.details["value"], item.turns
        return cls(fact_type, item.key, value, item.certainty, turns[-1], item.when, turns[0], item.id)


class FactShelf(StoredShelf):
    replaces = True

    def __init__(self, store: Database, lifetimes: Lifetimes = FOREVER, min_confidence: float = 0) -> None:
        super().__init__(store, "facts", lifetimes)
        self.min_confidence = min_confidence

    def set(self, fact: Fact, why: str = "") -> None:
        """Give the key a value, all or nothing. The later date wins, and the other value goes to the key's history.

        The same value again only renews the fact. One that holds a secret is not stored.
        """
        if holds_secret(fact.text) or holds_secret(f"{fact.key}: {fact.value}"):
            return
        with self.store.transaction():
            old = self.fact(fact.key)
            is_older = bool(old and old.when and fact.when and fact.when < old.when)
            if old and _spelling(old.value) == _spelling(fact.value):
                newest = old if is_older else replace(old, value=fact.value, turn=fact.turn, when=fact.when)
                self.update(replace(newest, confidence=max(old.confidence, fact.confidence)).item())
            elif is_older:
                self.add(fact.item(retired=why or CHANGED))
            else:
                self.end(fact.key, why)
                self.add(fact.item(), terms(fact.text))

    def end(self, key: str, why: str = "") -> None:
        """Move the key's value to its history, since it is true no longer."""
        if old := self.fact(key):
            self.retire(old.id, why or CHANGED)

    def retire(self, number: int, why: str) -> None:
        with self.store.transaction():
            super().retire(number, why)
            self.unlink([number])

    def put_back(self, removal: Removal) -> None:
        with self.store.transaction():
            for old in [Fact.of(item) for item in self.get([int(removal.item.id)]) if item.retired]:
                self.delete([old.id])
                self.set(replace(old, key=key_beside(old.key, old.value)) if self.fact(old.key) else old)

    def fact(self, key: str) -> Fact | None:
        return next((Fact.of(item) for item in self.select("AND key = ? AND +retired = 0", key)), None)

    def history(self, key: str) -> list[Fact]:
        """List the earlier values of a key, oldest first."""
        earlier = self.select("AND key = ? AND +retired = 1", key)
        return [Fact.of(item) for item in sorted(earlier, key=lambda item: item.age)]

    def search(self, words: Iterable[str], k: int, now: datetime | None) -> list[Ranked[Item]]:
        """Rank the facts that have some of these words, and then the newest."""
        by_words = self.word_matches(words)
        newest = {item.id: item for item in self.select("AND retired = 0 ORDER BY turn DESC, id DESC LIMIT ?", k)}
        matching = self.get(number for number, _ in by_words.most_common(k) if number not in newest)
        found = []
        for item in [*newest.values(), *matching]:
            if self.is_alive(item, now):
                worth = min(by_words[item.id] + _UNMATCHED[item.details["type"]], 1) * item.certainty
                found.append(Ranked(item, round(by_words[item.id], 5), self.lifetimes.score(worth, item.when, now)))
        return sorted(found, key=lambda hit: (-hit.score, -hit.item.id))[:k]

    def hits(self, query: str, k: int, now: datetime | None) -> list[Ranked[Item]]:
        found = self.search(terms(query, asking=True), k, now)
        return [hit for hit in found if hit.item.certainty >= self.min_confidence]

    def sendable(self, now: datetime | None) -> list[Item]:
        return [item for item in self.alive(now) if item.certainty >= self.min_confidence]

    def edit(self, item: Item, text: str) -> None:
        """Change a fact's value, or delete the fact with its history."""
        fact = Fact.of(item)
        with self.store.transaction():
            self.delete([item.id] if text else self._with_history([item]))
            if text:  # a key such as `likes (tea)` holds the old value too
                key = key_beside(fact.key, text) if " (" in fact.key else fact.key
                self.set(replace(fact, key=key, value=text, confidence=1.0))

    def redact(self, unwanted: Unwanted, only: Item | None = None) -> None:
        """Delete facts with their history. What one says of other things stays, under a key that holds no more."""
        concerned = [only] if only else self.concerned(unwanted)
        with self.store.transaction():
            self.delete(self._with_history(concerned))
            for item in concerned:
                if not item.retired and (rest := text_without(item.text, unwanted)) not in ("", item.text):
                    label = item.key.partition(" (")[0]
                    key = label if rest.startswith(f"{label}: ") else "note"
                    value = rest.removeprefix(f"{label}: ")
                    self.set(replace(Fact.of(item), key=key_beside(key, value), value=value))

    def going(self, unwanted: Unwanted) -> list[str]:
        items = self.get(self._with_history(self.concerned(unwanted)))
        return [part for item in items for part in going(item.text, unwanted) or [item.text]]

    def concerned(self, unwanted: Unwanted) -> list[Item]:
        return [item for item in self.items() if unwanted(item.text)]

    def _with_history(self, items: list[Item]) -> list[int]:
        earlier = [old.id for item in items if not item.retired for old in self.history(item.key)]
        return [*(item.id for item in items), *earlier]


def key_beside(key: str, value: str) -> str:
    """Make a key of its own for a value that stands beside another."""
    return f"{key.partition(' (')[0]} ({value.lower()})"


def _spelling(value: str) -> tuple[str, ...]:
    return canonical(value), *re.findall(r"[+#$£€]|(?<!\w)-", value)
