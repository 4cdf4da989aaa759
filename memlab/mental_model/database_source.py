"""A SQLite database's real schema as a source of truth. It needs no model, and no row is ever read."""

import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import listed
from memlab.builtin.reading import asserted
from memlab.mental_model.changes import Change
from memlab.mental_model.document import Document, Entry, one_line
from memlab.mental_model.library import NamedModel
from memlab.mental_model.sql_check import empty_copy, judged, query_in
from memlab.mental_model.starting_points import FOLDER
from memlab.mental_model.verifying import Claim, Finding

SECTION = "schema"
_MOST_TABLES = 2000
_MOST_STEPS = 1_000_000
_LISTED = re.compile(r"(?P<table>[\w.]+)\s*(?P<opening>\(|:\s*)(?P<columns>.*?)(?P<closing>(?<!\d)\))?")
_BETWEEN_ITEMS = re.compile(r"(?:[,;]|\sand\s|&)(?![^()]*\))")
_TYPE = (
    r"(?i:(?:big|small)?int(?:eger)?|text|real|float|double|numeric|decimal|(?:var)?char|bool(?:ean)?|date|time|blob)"
)
_COLUMN = re.compile(rf"(?!etc$)(\w+)(?::| ?\(.*\)|:? {_TYPE}(?:time|stamp)?\b(?:[ A-Z]|\(.*\))*|(?: [A-Z]{{2,}})+)?")
_QUALIFIED = re.compile(
    r"(?<![\w./@])(\w+)\.(?!(?:csv|json|sql|py|md|txt|db|xlsx?|ya?ml|com|org)\b)"
    r"(?![A-Z][a-z]+ [a-z])([a-zA-Z_]\w*)(?![(\w])"
)
_HAS_COLUMN = re.compile(
    r"\b(?:has|have|contains) (?:an?|the) (?:\W?(\w+)\W? column\b|column (?:named|called) \W?(\w+))"
)
_LACKS_COLUMN = re.compile(
    r"(?i)\bno (?:such column\W+|column (?:named|called) \W?)(?:\w+\.)?(\w+)|\bno \W?(\w+)\W? column"
)


@dataclass(frozen=True)
class Database:
    title: str
    tables: dict[str, list[str]]

    def findings(self, document: Document, model: NamedModel) -> list[Finding]:
        described = {entry: found for entry in document.under(SECTION) if (found := _described(entry))}
        findings = [self._table(entry, *found) for entry, found in described.items()]
        with closing(empty_copy(self.tables)) as copy:
            for entry in (entry for entry in document.entries if entry not in described):
                text = one_line(entry.value) if entry.key else entry.text
                query = query_in(text, model.start.kind_of(entry.section) == "query")
                if query and (query.start() == 0 or asserted(text.replace(query[0], ""), query.start() - 1)):
                    findings.append(Finding.of(entry, [judged(query[0], copy)]))
                else:
                    findings.append(Finding.of(entry, list(self._claims(entry.text))))
        named = {self._named(table) for table, _ in described.values()}
        room = model.settings.max_lines - 1 - document.line_count - (SECTION not in document.sections)
        for name in [name for name in self.tables if name not in named][: max(room, 0)]:
            new, why = Entry.of(SECTION, ", ".join(self.tables[name]), name), "A table that the mental model lacks"
            findings.append(Finding(new, "confirmed", why, Change(None, new, why=why)))
        return findings

    def _named(self, table: str) -> str | None:
        return next((name for name in self.tables if name.casefold() == table.casefold()), None)

    def _has(self, table: str, column: str, said: bool = True) -> Claim:
        """Check the claim that the table has this column or, with `said` false, that it has not."""
        has = column.casefold() in map(str.casefold, self.tables[table])
        covers = f"{table} {column}" if said else f"{table} no such {column}"
        return Claim(has == said, f"{table} has {'the' if has else 'no'} column {column}", covers)

    def _claims(self, text: str) -> Iterator[Claim]:
        """Check what a sentence says about columns."""
        for found in _QUALIFIED.finditer(text):
            if (table := self._named(found[1])) and asserted(text, found.start()):
                yield self._has(table, found[2])
        mentioned = {name for word in re.findall(r"\w+", text) if (name := self._named(word))}
        for table in mentioned if len(mentioned) == 1 else ():
            for found in _LACKS_COLUMN.finditer(text):
                if re.search(rf"(?i)\b{re.escape(table)}(?: table)? has no|such column|column (?:in|on) ", text):
                    yield self._has(table, found[1] or found[2], said=False)
            for found in _HAS_COLUMN.finditer(text):
                column, subject = found[1] or found[2], text[: found.start()].casefold().removesuffix("table ")
                if subject.strip(" `").endswith(table.casefold()) and asserted(text, found.start()):
                    claim = self._has(table, column)
                    # "A date column" may describe created_at, and name nothing.
                    described = re.fullmatch(_TYPE, column) or any(column in name for name in self.tables[table])
                    yield claim._replace(holds=None) if described and not claim.holds else claim

    def _table(self, entry: Entry, table: str, written: list[str]) -> Finding:
        """Check an entry that lists a table's columns. What is not a column's name is a note, and stays unchecked."""
        if not (name := self._named(table)):
            return _of_a_missing_table(entry, table, written)
        real = sorted(self.tables[name], key=len, reverse=True)
        opening = {item: _opening(item, real) for item in written}
        there = list(dict.fromkeys(filter(None, opening.values())))
        if written and not there:
            return Finding(entry, why=f"The table {name} is there, and its schema cannot show the rest")
        gone = [found[1] for item in written if not opening[item] and (found := _COLUMN.fullmatch(item))]
        new = [column for column in self.tables[name] if column not in there]
        claims = [self._has(name, column) for column in gone]
        if there:
            claims.append(Claim(True, f"{name} has the columns {listed(there)}", " ".join([name, *there])))
        if new:
            claims.append(Claim(True, f"{name} also has {listed(new)}", name))
        return Finding.of(entry, claims, self._statement(name, entry) if gone or new else None)

    def _statement(self, table: str, like: Entry) -> Entry:
        """Give the schema's own statement of a table, as a key or a list item like the entry that it replaces."""
        columns = ", ".join(self.tables[table])
        return Entry.of(SECTION, columns, table) if like.key else Entry.of(SECTION, f"{table}({columns})")


def _of_a_missing_table(entry: Entry, table: str, written: list[str]) -> Finding:
    names = [found[1].casefold() for item in written if (found := _COLUMN.fullmatch(item))]
    lists_columns = len(names) > 2 or any(name.endswith("id") for name in names)
    if lists_columns and "." not in table:
        return Finding.of(entry, [Claim(False, f"The database has no table {table}", entry.text)])
    return Finding(entry, why=f"The database has no table {table}, but this may be about something else")


def read_database(data: bytes, name: str) -> Database:
    """Read a database from a copy of it, which is opened read-only."""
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


def _described(entry: Entry) -> tuple[str, list[str]] | None:
    """Give the table that an entry is about, and the items that it lists for it."""
    if entry.key:
        return entry.key, _items(entry.value)
    if isinstance(entry.value, dict) and len(entry.value) == 1:
        return next((str(table), _items(columns)) for table, columns in entry.value.items())
    found = _LISTED.fullmatch(entry.text) if isinstance(entry.value, str) else None
    return (found["table"], _items(found["columns"])) if found else None


def _items(columns: Any) -> list[str]:
    if isinstance(columns, dict):
        return _items(columns["columns"]) if "columns" in columns else [one_line({k: v}) for k, v in columns.items()]
    if isinstance(columns, list):
        return [one_line(item) for item in columns]
    return [item.strip() for item in _BETWEEN_ITEMS.split(str(columns or "")) if item.strip()]


def _opening(text: str, columns: list[str]) -> str | None:
    return next((name for name in columns if re.match(rf"[`\"]?{re.escape(name)}(?!\w)", text, re.IGNORECASE)), None)
