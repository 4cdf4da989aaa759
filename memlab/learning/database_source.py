"""A SQLite database's real schema as a source of truth. It needs no model, and no row is ever read."""

import re
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memlab.errors import MemlabError
from memlab.learning.changes import Change
from memlab.learning.document import Document, Entry, one_line
from memlab.learning.library import NamedModel
from memlab.learning.starting_points import FOLDER
from memlab.learning.tool_lessons import SQL

SECTION = "schema"
_MOST_TABLES = 2000
_MOST_STEPS = 1_000_000
_LISTED = re.compile(r"(?P<table>[\w.]+)\s*(?P<opening>\(|:\s*)(?P<columns>.*?)(?P<closing>(?<!\d)\))?")
_DENIES_COLUMN = re.compile(r"\bno (?:such )?column\W+(?:named |called )?(\w+)|\bno \W?(\w+)\W? column", re.IGNORECASE)


@dataclass(frozen=True)
class Database:
    title: str
    tables: dict[str, list[str]]

    def corrections(self, document: Document, model: NamedModel) -> list[Change]:
        tables = {name.casefold(): name for name in self.tables}
        described = {entry: found for entry in document.under(SECTION) if (found := _described(entry))}
        named = {table.casefold() for table, _ in described.values()}
        changes = []
        for entry, (table, columns) in described.items():
            if table.casefold() in tables:
                changes += _columns_mended(entry, columns, self.tables[tables[table.casefold()]])
            elif named & set(tables) and _is_column_list(columns):  # it describes this database, which lost the table
                changes.append(Change(entry, None, why="The database has no such table", told=True))
        room = model.settings.max_lines - 1 - document.line_count - (SECTION not in document.sections)
        missing = [name for name in self.tables if name.casefold() not in named][: max(room, 0)]
        changes += [
            Change(None, Entry.of(SECTION, ", ".join(self.tables[name]), name), why="A table that it lacked")
            for name in missing
        ]
        others = [entry for entry in document.entries if entry.section != SECTION]
        return changes + [Change(entry, None, why=why, told=True) for entry in others if (why := self._refutes(entry))]

    def _refutes(self, entry: Entry) -> str:
        mentioned = [name for name in self.tables if re.search(rf"\b{re.escape(name)}\b", entry.text, re.IGNORECASE)]
        query = one_line(entry.value) if entry.key else entry.text
        if mentioned and SQL.match(query):
            return self._unknown_column(query, mentioned)
        if len(mentioned) == 1 and (denial := _DENIES_COLUMN.search(entry.text)):
            column = denial[1] or denial[2]
            if column.casefold() in map(str.casefold, self.tables[mentioned[0]]):
                return f"{mentioned[0]} has the column {column} now"
        return ""

    def _unknown_column(self, query: str, tables: list[str]) -> str:
        """The query is compiled against empty copies of the tables, and never run."""
        with closing(sqlite3.connect(":memory:")) as copy:
            try:
                for name in tables:
                    copy.execute(f"CREATE TABLE {_quoted(name)} ({', '.join(map(_quoted, self.tables[name]))})")
                copy.execute(f"EXPLAIN {query}", [None] * query.count("?"))
            except (sqlite3.Error, ValueError) as error:  # any other error may be another dialect, or prose
                return f"The database says: {error}" if "no such column" in str(error) else ""
        return ""


def read_database(data: bytes, name: str) -> Database:
    """From a copy, opened read-only."""
    if not data.startswith(b"SQLite format 3\0"):
        raise MemlabError(f"{name} is not a SQLite database. Upload the database file itself, not a dump of it.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "source.db"
        path.write_bytes(data)
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
                connection.execute("PRAGMA trusted_schema = OFF")
                connection.set_progress_handler(lambda: 1, _MOST_STEPS)
                tables = _tables(connection)
        except sqlite3.Error as error:
            raise MemlabError(f"{name} cannot be read ({error}). Upload a whole, unencrypted copy.") from None
    if not tables:
        raise MemlabError(f"{name} has no tables. If it is in use, close it first, so that its changes reach the file.")
    return Database(name, tables)


def demo_database(migrated: bool) -> Database:
    first, _, later = (FOLDER / "shop.sql").read_text(encoding="utf-8").partition("-- Later:")
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(first + later * migrated)
        return Database("the demo shop's database", _tables(connection))


def demo_model_text() -> str:
    return (FOLDER / "shop.model.yml").read_text(encoding="utf-8")


def _tables(connection: sqlite3.Connection) -> dict[str, list[str]]:
    listing = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_'"
    tables = {}
    for (name,) in connection.execute(listing).fetchmany(_MOST_TABLES):
        try:
            rows = connection.execute("SELECT name FROM pragma_table_xinfo(?) WHERE hidden != 1", [name])
            tables[name] = [column for (column,) in rows]
        except sqlite3.OperationalError:
            continue  # a broken view, or a virtual table whose module is not here
    return tables


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _described(entry: Entry) -> tuple[str, Any] | None:
    """The table that an entry is about, and its columns in whatever form they were written."""
    if entry.key:
        return entry.key, entry.value
    if isinstance(entry.value, dict) and len(entry.value) == 1:
        return next((str(table), columns) for table, columns in entry.value.items())
    listed = _LISTED.fullmatch(entry.text) if isinstance(entry.value, str) else None
    return (listed["table"], listed["columns"]) if listed else None


def _items(columns: Any) -> list[Any]:
    if isinstance(columns, str):
        return [item.strip() for item in re.split(r",(?![^()]*\))", columns) if item.strip()]
    return list(columns) if isinstance(columns, list | dict) else []


def _is_column_list(columns: Any) -> bool:
    items = _items(columns)
    return len(items) > 1 and all(re.fullmatch(r"\w+(?: [A-Z ]+| ?\(.*\))?", one_line(item)) for item in items)


def _mended(columns: Any, real: list[str]) -> Any:
    """In the form in which they were written, and with the notes on the columns that stay."""
    if isinstance(columns, dict) and isinstance(columns.get("columns"), str | list | dict):
        return columns | {"columns": _mended(columns["columns"], real)}
    longest_first = sorted(real, key=len, reverse=True)
    kept = {}
    for item in _items(columns):
        matches = (name for name in longest_first if re.match(rf"{re.escape(name)}(?!\w)", one_line(item), re.I))
        if name := next(matches, None):
            kept[name] = item
    if len(kept) == len(real) == len(_items(columns)) or (columns and not kept and not _is_column_list(columns)):
        return columns  # right already, or a remark on the table and no list of its columns
    items = [*kept.values(), *(name for name in real if name not in kept)]
    if isinstance(columns, dict):
        return {item: columns.get(item) for item in items}
    return items if isinstance(columns, list) else ", ".join(items)


def _columns_mended(entry: Entry, columns: Any, real: list[str]) -> list[Change]:
    mended = _mended(columns, real)
    if mended == columns:
        return []
    if entry.key:
        value = mended
    elif isinstance(entry.value, dict):
        value = dict.fromkeys(entry.value, mended)
    else:
        value = entry.text.replace(columns, mended) if columns else f"{entry.text} {mended}"
    return [Change(entry, Entry.of(entry.section, value, entry.key), why="Its columns differ", told=True)]
