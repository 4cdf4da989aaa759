"""The one file in which a user's memory keeps its turns, items and conflicts."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from memlab.base import formats
from memlab.base.errors import StoreDown
from memlab.base.files import locked, safe_name, set_aside, write_atomic
from memlab.memory.store import damage, migration
from memlab.memory.store.database import Database, new_token, unusable

BUSY_SECONDS, READER_SECONDS = 20, 3
"""How long to wait for another writer, and for a reader that keeps deleted text alive."""

log = logging.getLogger("memlab")


class Store(Database):
    """A database in a file, which is opened when it is first needed, and is only created by a change.

    A new, migrated or repaired file is built in RAM and put in place in one step, so a kill leaves the old state.
    """

    def __init__(self, folder: Path, user_id: str, warn: Callable[[str], None] = log.warning) -> None:
        """`warn` is told of damage, and of what was lost through it."""
        super().__init__()
        self.folder, self.user_id, self.warn = folder, user_id, warn
        self.path = folder / f"memory.{safe_name(user_id)}.sqlite"
        self._checked_file: int | None = None

    def query(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock:
            if not self._connection and sql.startswith("SELECT") and not self._exists():
                return []
            try:
                return self._tried_twice(sql, values)
            except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
                raise
            except sqlite3.Error as error:
                raise unusable(self.path, error) from error

    def changed_elsewhere(self) -> bool:
        with self._lock:
            if self._connection and self._file() != self._checked_file:  # it was erased, or repaired
                self.close()
            return super().changed_elsewhere()

    def scrub(self) -> None:
        """Empty the write-ahead log, or raise: SQLite only reports it when a reader is in the way."""
        if not self.path.exists():
            return
        try:
            with self._lock, closing(sqlite3.connect(self.path, READER_SECONDS)) as connection:
                blocked = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except sqlite3.Error as error:
            raise unusable(self.path, error) from error
        if blocked:
            raise StoreDown(f"Deleted text stays in {self.path}-wal while another program reads that store. Close it.")

    def _tried_twice(self, sql: str, values: tuple[Any, ...]) -> list[sqlite3.Row]:
        """Run a query. If the file has been damaged while it was open, open it anew, which repairs it."""
        try:
            return super().query(sql, *values)
        except sqlite3.Error as error:
            if not damage.is_damage(error):
                raise
            self.close()
            self._checked_file = None
            if self.in_transaction:
                raise
        return super().query(sql, *values)

    def _exists(self) -> bool:
        return self.path.exists() or bool(migration.old_files(self.folder, self.user_id))

    def _file(self) -> int | None:
        return self.path.stat().st_ino if self.path.exists() else None

    def _connect(self) -> sqlite3.Connection:
        if self._file() is None or self._file() != self._checked_file:
            with locked(self.path):
                self._make_ready()
            self._checked_file = self._file()
        connection = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        return connection

    def _make_ready(self) -> None:
        if self.path.exists() and damage.has_damaged_log(self.path):
            self.warn(f"{self.path}-wal was damaged, so the newest changes to that store are lost.")
        if not self.path.exists():
            self._build(lambda new: migration.migrate(self.folder, self.user_id, new, self.warn))
        elif not self._is_sound():
            image, copy = damage.image_of(self.path), set_aside(self.path)
            self._build(lambda new: self.warn(f"{damage.notice(self.path, copy)} {damage.salvage(image, new)}"))
        with closing(sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
            migration.remove_old_files(self.folder, connection)
            migration.upgrade(connection, self.path)

    def _is_sound(self) -> bool:
        try:
            with closing(sqlite3.connect(self.path, BUSY_SECONDS)) as connection:
                if version := connection.execute("PRAGMA user_version").fetchone()[0]:
                    formats.checked_version(version, formats.STORE.version, self.path, formats.STORE.noun)
                return bool(version) and damage.is_sound(connection)
        except sqlite3.Error as error:
            if damage.is_damage(error):
                return False
            raise

    def _build(self, fill: Callable[[Database], None]) -> None:
        with closing(Database()) as new:
            fill(new)
            new.set("id", new_token())
            new.query("DELETE FROM about WHERE key = 'revision'")  # building it is no change to what it holds
            for suffix in ("-wal", "-shm"):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)
            write_atomic(self.path, new.image())
