"""The SQLite database of one memory: its tables, its transactions, and deletions that leave nothing behind."""

import json
import sqlite3
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from memlab.base import formats
from memlab.base.errors import StoreDown

PAGE_BYTES = 4096
# An item's `data` is the whole of it as JSON, which zeroed bytes make invalid. The columns before it are for searching.
_SCHEMA = f"""
    PRAGMA page_size = {PAGE_BYTES};
    PRAGMA secure_delete = ON;
    PRAGMA user_version = {formats.STORE.version};
    CREATE TABLE about (key TEXT PRIMARY KEY, data TEXT NOT NULL);
    CREATE TABLE items (id INTEGER PRIMARY KEY AUTOINCREMENT, shelf TEXT NOT NULL, kind TEXT, key TEXT COLLATE NOCASE,
        turn INTEGER, time TEXT, retired INTEGER, data TEXT NOT NULL, vector BLOB, original TEXT);
    CREATE INDEX items_by_shelf ON items (shelf);
    CREATE INDEX items_by_key ON items (shelf, key);
    CREATE INDEX items_by_turn ON items (shelf, retired, turn);
    CREATE INDEX items_by_age ON items (shelf, kind, time);
    CREATE TABLE tags (shelf TEXT NOT NULL, tag TEXT NOT NULL, item INTEGER NOT NULL, UNIQUE (shelf, tag, item));
    CREATE INDEX tags_by_item ON tags (item);
    CREATE TABLE conflicts (one INTEGER NOT NULL, other INTEGER NOT NULL, why TEXT NOT NULL, UNIQUE (one, other));
    CREATE INDEX conflicts_by_other ON conflicts (other);
"""
AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL for being one of the values of a JSON list."""


class Database:
    """A new database in RAM. `Store` is one in a file, which is always first built as one of these."""

    def __init__(self) -> None:
        self.cache: dict[Any, Any] = {}
        """What was built from its rows, kept so that opening a strategy again is cheap. The rows still decide."""
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._depth = 0
        self._afterwards: dict[Callable[[], None], None] = {}
        self._revision = ""
        self._others_wrote = False

    def query(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock:
            return self._connected().execute(sql, values).fetchall()

    def execute(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        """Make a change, in the running transaction or in one of its own."""
        with self.transaction():
            return self.query(sql, *values)

    def get(self, key: str, default: Any = None) -> Any:
        """Read one of the values that the database keeps beside its items."""
        rows = self.query("SELECT data FROM about WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else default

    def set(self, key: str, value: Any) -> None:
        self.execute(
            "INSERT INTO about VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data", key, json.dumps(value)
        )

    def shelves(self) -> list[str]:
        return [row[0] for row in self.query("SELECT DISTINCT shelf FROM items")]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make the changes within all or nothing. A transaction inside another joins it."""
        with self._lock:
            if self._depth:
                yield
                return
            self.query("BEGIN IMMEDIATE")
            self._depth, revision = 1, new_token()
            try:
                self._others_wrote |= self.get("revision", "") != self._revision
                yield
                self.set("revision", revision)
                self.query("COMMIT")
            except BaseException:
                self.cache.clear()
                if self._connection and self._connection.in_transaction:
                    self._connection.rollback()
                raise
            finally:
                self._depth, afterwards, self._afterwards = 0, self._afterwards, {}
            self._revision = revision
        for work in afterwards:
            work()

    @property
    def in_transaction(self) -> bool:
        return self._depth > 0

    def after_commit(self, work: Callable[[], None]) -> None:
        """Do `work` once, when the running transaction has succeeded."""
        self._afterwards[work] = None

    def changed_elsewhere(self) -> bool:
        """Say whether another process, or another opening in this one, has written since the last call."""
        with self._lock:
            revision = self.get("revision", "")
            changed = self._others_wrote or revision != self._revision
            self._revision, self._others_wrote = revision, False
            return changed

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted. In RAM there is none."""

    def image(self) -> bytes:
        """Give the bytes that it has as a file."""
        return self._connected().serialize()

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if not self._connection:
            self._connection = self._connect()
            self._connection.row_factory = sqlite3.Row
        return self._connection

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        connection.executescript(_SCHEMA)
        return connection


def new_token() -> str:
    """Make a value that no other change has, by which a reader can tell that it is out of date."""
    return uuid.uuid4().hex


def unusable(path: object, error: Exception) -> StoreDown:
    return StoreDown(f"The store {path} cannot be used: {error}. Check the disk.")
