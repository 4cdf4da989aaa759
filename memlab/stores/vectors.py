"""Texts found by meaning. SQLite holds them, so changes are all or nothing; Chroma indexes their vectors.

Chroma is never given the text, so erasing it does not depend on what Chroma leaves in its files.
"""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from memlab.errors import StoreDown
from memlab.files import digest
from memlab.models.embeddings import Embedder, Vector
from memlab.stores import chroma
from memlab.stores.database import Database

SUFFIX = ".vectors.sqlite"
_MIGRATIONS = [
    """CREATE TABLE items (id INTEGER PRIMARY KEY AUTOINCREMENT, user TEXT NOT NULL, text TEXT NOT NULL,
           turn INTEGER NOT NULL, time TEXT, details TEXT NOT NULL, vector BLOB NOT NULL);
       CREATE INDEX items_by_user ON items (user, id)"""
]
# An add costs Chroma far more than a search, so new items wait for a batch and are compared directly until then.
_WAITING_SHARE, _MOST_WAITING = 1 / 4, 64
_BATCH = 2000


@dataclass(frozen=True)
class Item:
    id: int
    text: str
    turn: int
    when: datetime | None
    details: dict[str, Any]


@dataclass(frozen=True)
class Hit:
    item: Item
    score: float
    """Cosine similarity."""


class VectorStore:
    """One user's items. An item never changes: to edit one, delete it and add another."""

    def __init__(self, folder: Path, name: str, user_id: str) -> None:
        self.database = Database(folder / f"{name}{SUFFIX}", _MIGRATIONS, Embedder.name)
        self.user_id = user_id
        self._index = chroma.acquire(f"memlab-{digest(self.database.id, user_id)}")
        self._closed = False

    def add(self, text: str, vector: Vector, turn: int, when: datetime | None = None, **details: Any) -> int:
        row = (self.user_id, text, turn, when and when.isoformat(), json.dumps(details, ensure_ascii=False))
        return int(
            self.database.execute(
                "INSERT INTO items (user, text, turn, time, details, vector) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
                *row,
                vector.tobytes(),
            )[0][0]
        )

    def items(self) -> list[Item]:
        return [_item(row) for row in self._rows_after(0)]

    def nearest(self, vector: Vector, k: int) -> list[Hit]:
        """Best first; of two equally near, the newer."""
        if k <= 0:
            return []
        index = self._index
        with index.collection() as collection:
            waiting = self._rows_after(index.newest)
            due = len(waiting) > min(index.size * _WAITING_SHARE, _MOST_WAITING)
            if due and not self.database.in_transaction:
                self._index_rows(waiting)
                waiting = []
            ids: list[int] = []
            if index.size:
                found = collection.query(query_embeddings=vector[None], n_results=min(k, index.size), include=[])
                ids = [int(text) for text in found["ids"][0]]
        rows = waiting + self.database.execute(
            "SELECT * FROM items WHERE id IN (SELECT value FROM json_each(?)) AND +user = ?",
            json.dumps(ids),
            self.user_id,
        )
        scored = [(round(float(_vector(row) @ vector), 5), row["id"], row) for row in rows]
        return [Hit(_item(row), score) for score, _, row in sorted(scored, reverse=True)[:k]]

    def delete(self, ids: Iterable[int]) -> None:
        """Inside a transaction, call `tidy` once it has ended."""
        self.database.execute(
            "DELETE FROM items WHERE id IN (SELECT value FROM json_each(?)) AND +user = ?",
            json.dumps(list(ids)),
            self.user_id,
        )
        if not self.database.in_transaction:
            self.tidy()

    def tidy(self) -> None:
        """Clear deleted items out of the files and the index."""
        self.database.scrub()
        kept = {str(row[0]) for row in self.database.execute("SELECT id FROM items WHERE user = ?", self.user_id)}
        with self._index.collection() as collection:
            if gone := [text for text in collection.get(include=[])["ids"] if text not in kept]:
                for start in range(0, len(gone), _BATCH):
                    collection.delete(ids=gone[start : start + _BATCH])
                self._index.size -= len(gone)

    def erase(self) -> None:
        """Everything of this user's, the collection included."""
        self.database.execute("DELETE FROM items WHERE user = ?", self.user_id)
        self.database.scrub()
        self._index.drop()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._index.url:
            with suppress(StoreDown), self._index.collection():  # what is left over is indexed on the next search
                self._index_rows(self._rows_after(self._index.newest))
        self.database.close()
        chroma.release(self._index)

    def _rows_after(self, newest: int) -> list[sqlite3.Row]:
        return self.database.execute("SELECT * FROM items WHERE user = ? AND id > ? ORDER BY id", self.user_id, newest)

    def _index_rows(self, rows: list[sqlite3.Row]) -> None:
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            with self._index.collection() as collection:
                collection.add(
                    ids=[str(row["id"]) for row in batch],
                    embeddings=np.array([_vector(row) for row in batch]),
                    metadatas=[{"user": row["user"], "time": row["time"] or "", "turn": row["turn"]} for row in batch],
                )
                self._index.newest, self._index.size = batch[-1]["id"], self._index.size + len(batch)


def users_of(path: Path) -> list[str]:
    """Who has items in the store file at `path`."""
    database = Database(path, _MIGRATIONS, Embedder.name)
    try:
        return [row[0] for row in database.execute("SELECT DISTINCT user FROM items ORDER BY user")]
    finally:
        database.close()


def _vector(row: sqlite3.Row) -> Vector:
    return np.frombuffer(row["vector"], np.float32)


def _item(row: sqlite3.Row) -> Item:
    when = datetime.fromisoformat(row["time"]) if row["time"] else None
    return Item(row["id"], row["text"], row["turn"], when, json.loads(row["details"]))
