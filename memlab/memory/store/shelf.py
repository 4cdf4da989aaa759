"""A shelf is one named part of a memory, such as its facts. All shelves are listed, edited and forgotten alike."""

import json
import sqlite3
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Generic, TypeVar

import numpy as np

from memlab.builtin.redact import Unwanted, going
from memlab.conversation.context import Note
from memlab.conversation.lifetimes import DAYS, FOREVER, Lifetimes
from memlab.conversation.review import SETTLED, Conflict, Doubt, Held, Keep, Removal
from memlab.memory.store.database import AMONG, Database, new_token
from memlab.memory.store.keyword_index import rarity
from memlab.models.embeddings import Vector

T = TypeVar("T")

_COMMON = 60
"""A word in this many items tells too little to count."""
_MOST_TERMS = 16


@dataclass(frozen=True)
class Item:
    """Anything that a memory holds: a turn, a fact, an extracted memory, an episode or a summary."""

    text: str
    kind: str = ""
    """One of the kinds in `lifetimes.DAYS` for what ages, and otherwise a word such as "turn"."""
    turns: tuple[int, ...] = ()
    """The positions of the turns that it came from, oldest first."""
    when: datetime | None = None
    """When it was last said, which may be long before it was stored."""
    vector: Vector = field(compare=False, repr=False, default_factory=lambda: np.zeros(0, np.float32))
    details: dict[str, Any] = field(default_factory=dict)
    id: int = 0
    certainty: float = 1.0
    key: str = ""
    retired: str = ""
    """Why it is no longer sent, if it is not. It stays on its shelf so that it can be put back."""

    @property
    def age(self) -> tuple[datetime, tuple[int, ...], int]:
        """Sorts items by when they were said, and only then by when they arrived."""
        return self.when or datetime.min, self.turns[-1:], self.id


@dataclass(frozen=True)
class Ranked(Generic[T]):
    item: T
    match: float
    """How well it fits the query, from 0 to 1."""
    score: float
    """The match, scaled by the item's relevance."""


class Shelf(ABC):
    """What the Memory page and forgetting need of any part of a memory, wherever it is kept."""

    title: str
    lifetimes: Lifetimes = FOREVER
    shared = True
    """All of the user's conversations use it."""
    editable = True
    replaces = False
    """A later item can replace an earlier one, so it has conflicts and removals."""

    @abstractmethod
    def items(self) -> list[Item]:
        """List all that it holds, the retired items too."""

    @abstractmethod
    def edit(self, item: Item, text: str) -> None:
        """Put `text` in place of the item's own, or of a fact's value. With no text, delete the item."""

    @abstractmethod
    def redact(self, unwanted: Unwanted, only: Item | None = None) -> None:
        """Take what is unwanted out of all items, or out of one."""

    def going(self, unwanted: Unwanted) -> list[str]:
        """List the clauses that `redact` would take."""
        return [clause for item in self.items() for clause in going(self.note(item).text, unwanted)]

    def note(self, item: Item) -> Note:
        """Give an item as it is shown and sent."""
        return Note(item.text, item.turns)

    def hits(self, query: str, k: int, now: datetime | None) -> list[Ranked[Item]] | None:
        """Rank its items for a message, best first. A shelf that scores nothing gives None."""
        return None


class StoredShelf(Shelf):
    """A shelf in the memory's store."""

    def __init__(self, store: Database, name: str, lifetimes: Lifetimes = FOREVER) -> None:
        self.store, self.name, self.title, self.lifetimes = store, name, name, lifetimes

    def items(self) -> list[Item]:
        return self.select("ORDER BY id")

    def current(self) -> list[Item]:
        return [item for item in self.items() if not item.retired]

    def is_alive(self, item: Item, now: datetime | None) -> bool:
        return not (item.retired or self.lifetimes.expired(item.kind, item.when, now))

    def alive(self, now: datetime | None) -> list[Item]:
        return [item for item in self.items() if self.is_alive(item, now)]

    def get(self, ids: Iterable[int]) -> list[Item]:
        sql = f"SELECT * FROM items WHERE id {AMONG} AND +shelf = ?"
        return [item_of(row) for row in self.store.query(sql, json.dumps(list(ids)), self.name)]

    def select(self, rest: str, *values: object) -> list[Item]:
        """List the items that the rest of an SQL query picks."""
        rows = self.store.query(f"SELECT * FROM items WHERE shelf = ? {rest}", self.name, *values)
        return [item_of(row) for row in rows]

    def add(self, item: Item, tags: Iterable[str] = (), original: str = "") -> int:
        """Store an item under a new id, and return that."""
        with self.store.transaction():
            sql = "INSERT INTO items VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
            number: int = self.store.execute(sql, self.name, *_columns(item), original or None)[0][0]
            self.tag(number, tags)
        return number

    def update(self, item: Item) -> None:
        sql = "UPDATE items SET (kind, key, turn, time, retired, data, vector) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
        self.store.execute(f"{sql} AND +shelf = ?", *_columns(item), item.id, self.name)

    def delete(self, ids: Iterable[int]) -> None:
        """Delete items with their tags and conflicts, and leave nothing of them in the files."""
        if not (own := [item.id for item in self.get(ids)]):
            return
        with self.store.transaction():
            self.unlink(own)
            self.store.execute(f"DELETE FROM items WHERE id {AMONG}", json.dumps(own))
            self.rewritten()

    def unlink(self, ids: list[int]) -> None:
        """Drop the tags and conflicts of these items."""
        self.store.execute(f"DELETE FROM tags WHERE item {AMONG}", json.dumps(ids))
        self.store.execute(f"DELETE FROM conflicts WHERE one {AMONG} OR other {AMONG}", *[json.dumps(ids)] * 2)

    def rewritten(self) -> None:
        """Note, inside a transaction, that items have gone. Readers that only look for new rows then start anew."""
        self.store.set(f"version:{self.name}", new_token())
        self.store.after_commit(self.store.scrub)

    @property
    def version(self) -> tuple[str, str]:
        """A value that stays the same as long as items are only added."""
        return self.store.get("id", ""), self.store.get(f"version:{self.name}", "")

    def edit(self, item: Item, text: str) -> None:
        with self.store.transaction():
            self.delete([item.id])
            if text:
                self.add(replace(item, text=text))

    def redact(self, unwanted: Unwanted, only: Item | None = None) -> None:
        items = [only] if only else self.items()
        self.delete(item.id for item in items if unwanted(item.text) or unwanted(str(item.details)))

    def expire(self, now: datetime | None) -> int:
        """Delete what has outlived its kind, and say how many items that were."""
        ends = [(kind, cutoff.isoformat()) for kind in DAYS if (cutoff := self.lifetimes.cutoff(kind, now))]
        old = [item for end in ends for item in self.select("AND kind = ? AND time < ?", *end)]
        self.delete(item.id for item in old)
        return sum(not item.retired for item in old)

    def tag(self, number: int, tags: Iterable[str]) -> None:
        """File an item under words or labels, which go when it does."""
        if tags := sorted(tags):
            sql = "INSERT OR IGNORE INTO tags SELECT ?, value, ? FROM json_each(?)"
            self.store.execute(sql, self.name, number, json.dumps(tags))

    def untag(self, tag: str, ids: Iterable[int]) -> None:
        self.store.execute(f"DELETE FROM tags WHERE +tag = ? AND item {AMONG}", tag, json.dumps(list(ids)))

    def tagged(self, tag: str, most: int = -1) -> list[int]:
        """List the ids under a tag, newest first."""
        sql = "SELECT item FROM tags WHERE shelf = ? AND tag = ? ORDER BY item DESC LIMIT ?"
        return [row[0] for row in self.store.query(sql, self.name, tag, most)]

    def word_matches(self, terms: Iterable[str]) -> Counter[int]:
        """Give each item's id with the share of the terms that it is tagged with, the rare ones counting for more.

        This is BM25 for short texts that have each word once, where only a word's rarity matters.
        """
        items = sum(row[0] for row in self.store.query("SELECT count(*) FROM items WHERE shelf = ?", self.name))
        found: Counter[int] = Counter()
        total = 0.0
        for term in sorted(terms, key=lambda term: (-len(term), term))[:_MOST_TERMS]:
            holders = self.tagged(term, _COMMON)
            if len(holders) < _COMMON:
                weight = rarity(max(len(holders), 1), max(items, 1))
                total += weight
                found.update(dict.fromkeys(holders, weight))
        return Counter({number: weight / total for number, weight in found.items()})

    def doubt(self, one: int, other: int, why: str) -> None:
        """Note that two items may conflict. With no reason, they are known not to."""
        self.store.execute("INSERT OR REPLACE INTO conflicts VALUES (?, ?, ?)", *sorted([one, other]), why)

    def compared(self, ids: Collection[int]) -> dict[tuple[int, int], str]:
        """Give what `doubt` has noted of these items, by the pair of ids with the lower first."""
        sql = f"SELECT * FROM conflicts WHERE one {AMONG} OR other {AMONG}"
        return {(one, other): why for one, other, why in self.store.query(sql, *[json.dumps(list(ids))] * 2)}

    def conflicts(self, involving: Collection[int] | None = None) -> list[Conflict]:
        """List the pairs that may conflict, oldest first: all of them, or those of some items."""
        noted = self.compared([item.id for item in self.current()] if involving is None else involving)
        pairs = {pair: why for pair, why in noted.items() if why}
        sent = {item.id: item for item in self.get({n for pair in pairs for n in pair}) if not item.retired}
        found = []
        for pair, why in pairs.items():
            if all(number in sent for number in pair):
                earlier, later = sorted((sent[number] for number in pair), key=lambda item: item.age)
                found.append(Conflict(_held(earlier), _held(later), why))
        return sorted(found, key=lambda conflict: (conflict.later.id, conflict.earlier.id))

    def sides(self, ids: Collection[int]) -> dict[int | str, Doubt]:
        """Give the side of each of these items that is in a possible conflict."""
        # SQL compares them as `Item.age` does, since loading every item that is in a conflict slows each turn.
        sql = f"""
            SELECT one, other, (ifnull(a.time, ''), ifnull(a.turn, -1)) <= (ifnull(b.time, ''), ifnull(b.turn, -1))
            FROM conflicts JOIN items a ON a.id = one JOIN items b ON b.id = other
            WHERE (one {AMONG} OR other {AMONG}) AND why != '' AND NOT (a.retired OR b.retired)"""
        rows = self.store.query(sql, *[json.dumps(list(ids))] * 2)
        pairs = [(one, other) if in_order else (other, one) for one, other, in_order in rows]
        sides: dict[int | str, Doubt] = {later: "later" for _, later in pairs}
        return sides | {earlier: "earlier" for earlier, _ in pairs}

    def settle(self, conflict: Conflict, keep: Keep) -> None:
        ids = int(conflict.earlier.id), int(conflict.later.id)
        with self.store.transaction():
            if conflict in self.conflicts(ids):
                self.doubt(*ids, "")
                if loser := conflict.loser(keep):
                    self.retire(int(loser.id), SETTLED)

    def retire(self, number: int, why: str) -> None:
        """Stop sending an item, or with no reason send it again."""
        for item in self.get([number]):
            self.update(replace(item, retired=why))

    def removals(self) -> list[Removal]:
        return [Removal(_held(item), item.retired) for item in self.select("AND retired = 1 ORDER BY id")]

    def put_back(self, removal: Removal) -> None:
        self.retire(int(removal.item.id), "")


def item_of(row: sqlite3.Row) -> Item:
    data = json.loads(row["data"])
    data["turns"], data["when"] = tuple(data["turns"]), data["when"] and datetime.fromisoformat(data["when"])
    return Item(**data, id=row["id"], vector=np.frombuffer(row["vector"] or b"", np.float32))


def _columns(item: Item) -> tuple[Any, ...]:
    time, turn = item.when and item.when.isoformat(), item.turns[-1] if item.turns else None
    data = {name: value for name, value in vars(item).items() if name not in ("id", "vector")} | {"when": time}
    text = json.dumps(data, ensure_ascii=False).encode(errors="replace").decode()
    return item.kind, item.key, turn, time, bool(item.retired), text, item.vector.tobytes()


def _held(item: Item) -> Held:
    return Held(item.id, item.text, item.when)
