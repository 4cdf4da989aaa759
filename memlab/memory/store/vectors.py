"""Shelves whose items are found by meaning. SQLite holds the vectors, and Chroma only indexes them.

Chroma is never given the text, so erasing it does not depend on what Chroma leaves in its files.
"""

import json
from contextlib import suppress
from dataclasses import replace

import numpy as np

from memlab.base.errors import StoreDown
from memlab.conversation.lifetimes import FOREVER, Lifetimes
from memlab.memory.store import chroma
from memlab.memory.store.database import Database, new_token
from memlab.memory.store.shelf import Item, Ranked, StoredShelf
from memlab.models.embeddings import Embedder, Vector

# An add costs Chroma far more than a search, so new items wait for a batch and are compared directly until then.
_WAITING_SHARE, _MOST_WAITING = 1 / 4, 64


class EmbeddedShelf(StoredShelf):
    """A shelf whose items have vectors. Opening it with another embedder makes them all anew, or else none."""

    def __init__(self, store: Database, name: str, embedder: Embedder, lifetimes: Lifetimes = FOREVER) -> None:
        super().__init__(store, name, lifetimes)
        self.embedder = embedder
        if store.get(f"embedder:{name}") != embedder.name:
            with store.transaction():
                self._embed_anew()

    def vector_of(self, item: Item) -> Vector:
        return self.embedder(item.text)

    def embedded(self, item: Item) -> Item:
        return replace(item, vector=self.vector_of(item))

    def _embed_anew(self) -> None:
        for item in self.select(""):
            self.update(self.embedded(item))
        self.store.set(f"embedder:{self.name}", self.embedder.name)
        self.store.set(f"version:{self.name}", new_token())


class VectorShelf(EmbeddedShelf):
    """A shelf that Chroma indexes. An item's vector never changes: to edit one, delete it and add another."""

    def __init__(self, store: Database, name: str, embedder: Embedder, lifetimes: Lifetimes = FOREVER) -> None:
        super().__init__(store, name, embedder, lifetimes)
        self.index = chroma.acquire(store.get(f"collection:{name}") or self._new_collection())
        self._closed = False

    def nearest(self, vector: Vector, k: int) -> list[Ranked[Item]]:
        """Find the `k` items with the highest cosine similarity; of two equally near, the newer comes first."""
        if k <= 0:
            return []
        self.index.notice_loss()
        with self.index.collection():
            waiting = self._unindexed(least=min(self.index.size * _WAITING_SHARE, _MOST_WAITING))
            items = waiting + self.get(self.index.nearest(vector, k))
        vectors = np.array([item.vector for item in items], np.float32).reshape(len(items), len(vector))
        # Summed row by row: a matrix product rounds differently with the number of rows.
        scores = np.einsum("ij,j->i", vectors, vector).astype(float).round(5).tolist()
        hits = [Ranked(item, score, score) for item, score in zip(items, scores, strict=True)]
        return sorted(hits, key=lambda hit: (-hit.score, -hit.item.id))[:k]

    def rewritten(self) -> None:
        super().rewritten()
        self.store.after_commit(self._drop_deleted)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self.index.url:
            with suppress(StoreDown), self.index.collection():  # what is left over is indexed on the next search
                self._unindexed(least=0)
        chroma.release(self.index)

    def _unindexed(self, least: float) -> list[Item]:
        """Give the items that Chroma lacks, unless they are more than `least` and have been handed to it now."""
        waiting = self.select("AND id > ? ORDER BY id", self.index.newest)
        if self.store.in_transaction:  # the index could not take a change back
            return waiting
        self._drop_deleted()
        if len(waiting) <= least:
            return waiting
        places = [{"time": item.when.isoformat() if item.when else "", "turn": item.turns[-1]} for item in waiting]
        self.index.add([item.id for item in waiting], [item.vector for item in waiting], places)
        return []

    def _drop_deleted(self) -> None:
        """Take out of the index what any process has deleted, also while the Chroma server was down."""
        if (self.index.url or self.index.size) and self.index.version != (version := self.version):
            rows = self.store.query("SELECT id FROM items WHERE shelf = ?", self.name)
            self.index.keep_only({number for (number,) in rows})
            self.index.version = version

    def _embed_anew(self) -> None:
        super()._embed_anew()
        if old := self.store.get(f"collection:{self.name}"):
            chroma.drop(old)
        self._new_collection()

    def _new_collection(self) -> str:
        self.store.set(f"collection:{self.name}", name := f"memlab-{new_token()}")
        return name


def embedding_models(store: Database) -> set[str]:
    """Name the models that made a store's vectors."""
    return {json.loads(row[0]) for row in store.query("SELECT data FROM about WHERE key LIKE 'embedder:%'")}
