"""Telling whether a store's file is damaged, and reading what is left of one."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from memlab.base.formatting import counted
from memlab.memory.store.database import PAGE_BYTES, Database

DAMAGED = "damaged"
"""Set in a store that has lost rows, until what can be rebuilt from its turns has been noted."""
_INVALID = "SELECT 1 FROM {} WHERE json_valid(data) IS NOT 1 {} LIMIT 1"
_PAGE_OF_ROWS = 13
_LEAST_HERE, _MOST_HERE = (PAGE_BYTES - 12) * 32 // 255 - 23, PAGE_BYTES - 35  # bytes of a row on its own page
_SIZES, _CONSTANTS = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0), {0: None, 8: 0, 9: 1}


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


def has_damaged_log(path: Path) -> bool:
    """Say whether the write-ahead log that a killed process left holds changes which SQLite skips without a word."""
    log = Path(f"{path}-wal")
    with suppress(OSError, sqlite3.Error):
        data = log.read_bytes()
        frames = [data[start : start + 16] for start in range(32, len(data) - PAGE_BYTES, 24 + PAGE_BYTES)]
        commits = [n for n, frame in enumerate(frames, 1) if any(frame[4:8]) and frame[8:] == data[16:24]]
        with closing(sqlite3.connect(path)) as connection:
            busy, readable, _ = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if frames and not busy and log.read_bytes()[:32] == data[:32]:  # no other worker has begun it anew
                return readable < max(commits, default=0) or not any(data[:4])
    return False


def notice(path: Path, copy: Path) -> str:
    return f"{path} was damaged. A copy is set aside as {copy.name}."


def image_of(path: Path) -> bytes:
    """Read a database with what its write-ahead log holds, or else just its file."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
        return connection.serialize()
    return path.read_bytes()


def salvage(image: bytes, new: Database) -> str:
    """Copy the rows that can be read into a new database, and say how many they are."""
    with new.transaction():
        for number, values in sorted(_readable_rows(image), key=lambda row: row[0]):
            match values:
                case [str(), str(data)] if is_json(data):
                    table = "about"
                case [str(), str(), int()]:
                    table = "tags"
                case [int(), int(), str()]:
                    table = "conflicts"
                case [None, str(), _, _, _, _, _, str(data), _, original] if is_json(data):
                    table, values = "items", [number, *values[1:-1], original if is_json(original) else None]
                case _:
                    continue
            new.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(values))})", *values)
        new.execute("DELETE FROM tags WHERE item NOT IN (SELECT id FROM items)")
        new.execute("DELETE FROM conflicts WHERE max(one, other) > (SELECT ifnull(max(id), 0) FROM items)")
        new.execute("DELETE FROM about WHERE key LIKE 'embedder:%'")  # damage to a vector does not show
        new.set(DAMAGED, True)
    kept = new.query("SELECT count(*) FROM items")[0][0]
    return f"The {counted(kept, 'row')} that could be read are kept, and the rest is lost."


def _readable_rows(image: bytes) -> Iterator[tuple[int, list[Any]]]:
    """Give the id and values of each whole row of any table, by the format at sqlite.org/fileformat.html.

    SQLite reaches rows only through the pages that point to them. In a large file those come late, so it can read
    nothing of the first half alone. Deleted rows are overwritten, so none comes back.
    """
    pages = [image[start : start + PAGE_BYTES] for start in range(0, len(image), PAGE_BYTES)]
    for page in (page for page in pages if page[0] == _PAGE_OF_ROWS):
        for cell in range(min(int.from_bytes(page[3:5]), PAGE_BYTES // 2)):
            stream = BytesIO(page[int.from_bytes(page[8 + 2 * cell : 10 + 2 * cell]) :])
            with suppress(IndexError, ValueError):
                size, number = _varint(stream), _varint(stream)
                yield number, _values(_whole_row(stream, size, pages))


def _whole_row(stream: BytesIO, size: int, pages: list[bytes]) -> bytes:
    """Read a row's bytes. A long one goes on in a chain of pages, each after the number of the next."""
    here = size if size <= _MOST_HERE else _LEAST_HERE + (size - _LEAST_HERE) % (PAGE_BYTES - 4)
    row = bytearray(stream.read(here if here <= _MOST_HERE else _LEAST_HERE))
    following = int.from_bytes(stream.read(4))
    for _ in pages:  # damage may have made the chain a ring
        if len(row) >= size or not 0 < following <= len(pages):
            break
        row += pages[following - 1][4:]
        following = int.from_bytes(pages[following - 1][:4])
    return bytes(row)


def _values(row: bytes) -> list[Any]:
    """Read a row's values. Its header has a code for the type and size of each; a store holds no floats."""
    header = BytesIO(row)
    header_size, values = _varint(header), []
    body = BytesIO(row[header_size:])
    while header.tell() < header_size:
        code = _varint(header)
        size = _SIZES[code] if code < len(_SIZES) else (code - 12) // 2
        value: Any = body.read(min(size, len(row)))
        if code < len(_SIZES):
            value = _CONSTANTS.get(code, int.from_bytes(value, signed=True))
        elif len(value) < size:
            value = None  # the row is cut short, but its text may be whole
        elif code % 2:
            value = value.decode(errors="replace")
        values.append(value)
    return values


def _varint(stream: BytesIO) -> int:
    value = 0
    for _ in range(8):
        byte = stream.read(1)[0]
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            return value
    raise ValueError("no size or id of a store is that large")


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
