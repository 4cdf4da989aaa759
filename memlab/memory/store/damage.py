"""Telling whether a store's file is damaged, and reading what is left of one."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from memlab.base.formatting import counted
from memlab.memory.store.database import PAGE_BYTES, TABLES, Database

DAMAGED = "damaged"
"""Set in a store that has lost rows, until what can be rebuilt from its turns has been noted."""
_INVALID = "SELECT 1 FROM {} WHERE json_valid(data) IS NOT 1 {} LIMIT 1"
_SMALLEST_ROW = 32  # bytes
_MOST_MISSES = 20_000  # ids in a row that cannot be read, after which the rest of a table is taken to be gone

Row = dict[str, Any]


def is_damage(error: sqlite3.Error) -> bool:
    """Tell damage from a full disk or a busy file, which must not get a store replaced."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    broken = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return broken or any(sign in str(error) for sign in ("no such table", "unsupported file format", "not decode"))


def is_sound(connection: sqlite3.Connection) -> bool:
    """Check a store's structure and its JSON, since zeroed bytes inside a text show only in the JSON."""
    invalid = [_INVALID.format("about", ""), _INVALID.format("items", "OR NOT json_valid(ifnull(original, 0))")]
    whole = connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
    return whole and not any(connection.execute(sql).fetchone() for sql in invalid)


def notice(path: Path, copy: Path) -> str:
    return f"{path} was damaged. A copy is set aside as {copy.name}."


def image_of(path: Path) -> bytes:
    """Read a database with what its write-ahead log holds, or else just its file."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
        return connection.serialize()
    return path.read_bytes()


def salvage(image: bytes, new: Database) -> str:
    """Copy the rows that can be read into a new database, and say how many they are."""
    # The first page only describes the tables, and is the same in every store.
    image = new.image()[:PAGE_BYTES] + image[PAGE_BYTES:]
    with new.transaction():
        for table in TABLES:
            for row in readable_rows(image, table):
                if is_json(row.get("data", "0")):
                    row |= {"original": None} if not is_json(row.get("original") or "0") else {}
                    new.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", *row.values())
        new.execute("DELETE FROM tags WHERE item NOT IN (SELECT id FROM items)")
        new.execute("DELETE FROM conflicts WHERE max(one, other) > (SELECT ifnull(max(id), 0) FROM items)")
        new.execute("DELETE FROM about WHERE key LIKE 'embedder:%'")  # damage to a vector does not show
        new.set(DAMAGED, True)
    kept = new.query("SELECT count(*) FROM items")[0][0]
    return f"The {counted(kept, 'row')} that could be read are kept, and the rest is lost."


def readable_rows(image: bytes, table: str) -> list[Row]:
    """Read a table row by row, stepping over the rows that cannot be read."""
    rows: list[Row] = []
    with closing(in_memory(image)) as connection:
        last = misses = 0
        while misses < min(_MOST_MISSES, len(image) // _SMALLEST_ROW):
            try:
                found = connection.execute(f"SELECT *, rowid AS _id FROM {table} WHERE rowid > ? LIMIT 1", (last,))
                row = dict(found.fetchone() or {})
            except sqlite3.Error:
                last, misses = last + 1, misses + 1
                continue
            if not row:
                break
            number = row.pop("_id")
            rows += [row] if number > last else []
            last, misses = max(number, last + 1), 0 if number > last else misses + 1
    return rows


def in_memory(image: bytes) -> sqlite3.Connection:
    """Open a copy of a database, of which the end may be missing."""
    pages = bytearray(image + bytes(-len(image) % PAGE_BYTES) or bytes(PAGE_BYTES))
    pages[18:20], pages[28:32] = b"\1\1", bytes(4)  # no write-ahead log, and as many pages as there are
    connection = sqlite3.connect(":memory:")
    connection.deserialize(pages)
    connection.row_factory = sqlite3.Row
    return connection


def is_json(text: Any) -> bool:
    try:
        json.loads(text)
    except (ValueError, TypeError):
        return False
    return True
