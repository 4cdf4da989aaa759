"""A SQLite database's real schema as a source of truth. It needs no model, and no row is ever read."""

import re
import sqlite3
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import listed
from memlab.base.text import stems
from memlab.builtin.assertions import SchemaAssertion, about_a_schema, asserted, items_in
from memlab.mental_model.changes import Change
from memlab.mental_model.document import Entry, one_line
from memlab.mental_model.library import NamedModel
from memlab.mental_model.memory_file import Snapshot
from memlab.mental_model.starting_points import FOLDER
from memlab.mental_model.verify.findings import CheckedEntry, Lookup, marked

SECTION = "schema"
_MOST_TABLES, _MOST_STEPS, _MOST_BLANKS = 2000, 1_000_000, 10

_LISTED = re.compile(r"(?P<table>[\w.]+)\s*(?:\(|:\s*)(?P<columns>.*?)(?:(?<!\d)\))?")
_TYPE = (
    r"(?i:(?:big|small)?int(?:eger)?|text|real|float|double|numeric|decimal|(?:var)?char|bool(?:ean)?|date|time|blob)"
)
_COLUMN = re.compile(rf"(?!etc$)(\w+)(?::| ?\(.*\)|:? {_TYPE}(?:time|stamp)?\b(?:[ A-Z]|\(.*\))*|(?: [A-Z]{{2,}})+)?")

_QUERY = r"(?:SELECT\s.*\bFROM|WITH\s.*\bSELECT|INSERT\s+INTO|UPDATE\s.*\bSET|DELETE\s+FROM)\b"
_BLANK = re.compile(r"""('[^']*')|"([^"`]*)"|<\w+>|\{+\w*\}+|%(?:\(\w+\))?s\b""")
_BEFORE_A_VALUE = r"[=<>]\s*|\b(?:like|limit|between|between \S+ and) |\bin ?\("
_MISSING = re.compile(r"no such (?P<kind>table|column): (?:main\.)?(?P<name>.+)|has no column named")
_NO_TABLE = re.compile(r"(?i)\.|^\w$|^(?:my_?|your_?|some_?)?table(?:_?name)?$")  # another schema's, or a blank


@dataclass(frozen=True)
class Schema:
    title: str
    tables: dict[str, list[str]]

    @cached_property
    def _names(self) -> dict[str, str]:
        """Give each table's name by its lower-case form, since SQL ignores letter case."""
        return {name.casefold(): name for name in self.tables}

    def check(self, file: Snapshot, model: NamedModel) -> list[CheckedEntry]:
        document, start = file.document, model.start
        described = {entry: found for entry in document.under(SECTION) if (found := _described(entry))}
        others = [entry for entry in document.entries if entry not in described]
        queries = {e: query for e in others if (query := _query_in(e, start.kind_of(e.section) == "query"))}
        # What a query reads from is surely meant as a table, wherever else it is named.
        queried = re.findall(r"\b(?:from|join|into|update)\W+(\w+)", " ".join(queries.values()).casefold())
        findings = [self._listing(entry, table, items, queried) for entry, (table, items) in described.items()]
        with closing(_empty_copy(self.tables)) as copy:
            findings += [marked(entry, [Lookup(*_compiled(query, copy), query)]) for entry, query in queries.items()]
        for entry in (entry for entry in others if entry not in queries):
            findings.append(
                marked(entry, [self._holds(said, queried) for said in about_a_schema(entry.text, self._names)])
            )
        named = {table.casefold() for table, _ in described.values()}
        room = model.settings.max_lines - 1 - len(document.lines) - (SECTION not in document.sections)
        for name in [name for name in self.tables if name.casefold() not in named][: max(room, 0)]:
            new, why = Entry.of(SECTION, ", ".join(self.tables[name]), name), "A table that the mental model lacks"
            findings.append(CheckedEntry(new, "new", why, Change(None, new, why=why)))
        return findings

    def _holds(self, said: SchemaAssertion, queried: list[str]) -> Lookup:
        table = self._names.get(said.table.casefold())
        if table is None:
            how = f"The database has no table {said.table}"
            if said.plain or said.table.casefold() in queried:
                return Lookup(said.denied, how, said.words)
            return Lookup(None, f"{how}, but this may be about something else", said.words)
        if not said.column:
            return Lookup(not said.denied, f"The database has the table {table}", said.words)
        column, columns = said.column.casefold(), [name.casefold() for name in self.tables[table]]
        if column in columns:
            return Lookup(not said.denied, f"{table} has the column {said.column}", said.words)
        # "A date column" may describe created_at, and name nothing.
        may_describe = re.fullmatch(_TYPE, column) or any(column in name for name in columns)
        holds = None if may_describe and not (said.plain or said.denied) else said.denied
        return Lookup(holds, f"{table} has no column {said.column}", said.words)

    def _listing(self, entry: Entry, table: str, items: list[str], queried: list[str]) -> CheckedEntry:
        """Check an entry that lists a table's columns. What is not a column's name is a note, and stays unchecked."""
        if not (name := self._names.get(table.casefold())):
            said = SchemaAssertion(table, "", entry.text, plain=self._lists_columns(table, items))
            return marked(entry, [self._holds(said, queried)])
        longest_first = sorted(self.tables[name], key=len, reverse=True)
        opening = {item: _column_that_opens(item, longest_first) for item in items}
        there = list(dict.fromkeys(filter(None, opening.values())))
        if items and not there:
            return CheckedEntry(entry, why=f"The table {name} is there, and its schema cannot show the rest")
        gone = [found[1] for item in items if not opening[item] and (found := _COLUMN.fullmatch(item))]
        new = [column for column in self.tables[name] if column not in there]
        checks = [Lookup(False, f"{name} has no column {column}", f"{name} {column}") for column in gone]
        if there:
            checks.append(Lookup(True, f"{name} has the columns {listed(there)}", " ".join([name, *there])))
        if new:
            checks.append(Lookup(True, f"{name} also has {listed(new)}", name))
        columns = ", ".join(self.tables[name])
        statement = Entry.of(SECTION, columns, name) if entry.key else Entry.of(SECTION, f"{name}({columns})")
        return marked(entry, checks, statement if gone or new else None)

    def _lists_columns(self, key: str, items: list[str]) -> bool:
        """Tell whether a list is plainly of a table's columns, and not of a column's values, of tables or of notes."""
        names = [found[1].casefold() for item in items if (found := _COLUMN.fullmatch(item))]
        real = {column.casefold() for columns in self.tables.values() for column in columns}
        if "." in key or stems([key.casefold()])[0] in stems(list(real)) or self._names.keys() & names:
            return any(name == "id" or name.endswith("_id") for name in names) and "." not in key
        parts = {"id", *real, *(part for column in real for part in column.split("_"))}
        return len(names) > 2 or any(name in parts or name.endswith("_id") for name in names)


def read_database(data: bytes, name: str) -> Schema:
    """Read a database's schema from a copy of it, which is opened read-only."""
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
    return Schema(name, tables)


def demo_database(migrated: bool) -> Schema:
    first, _, later = (FOLDER / "shop.sql").read_text(encoding="utf-8").partition("-- Later:")
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(first + later if migrated else first)
        return Schema("the demo shop's database", _tables(connection))


def demo_model_text() -> str:
    return (FOLDER / "shop.model.yml").read_text(encoding="utf-8")


def _tables(connection: sqlite3.Connection) -> dict[str, list[str]]:
    listing = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_'"
    tables = {}
    for (name,) in connection.execute(listing).fetchmany(_MOST_TABLES):
        with suppress(sqlite3.OperationalError):  # a broken view, or a virtual table whose module is not here
            rows = connection.execute("SELECT name FROM pragma_table_xinfo(?) WHERE hidden != 1", [name])
            tables[name] = [column for (column,) in rows]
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
    return [one_line(item) for item in columns] if isinstance(columns, list) else items_in(one_line(columns))


def _column_that_opens(item: str, columns: list[str]) -> str | None:
    return next((name for name in columns if re.match(rf"[`\"]?{re.escape(name)}(?!\w)", item, re.IGNORECASE)), None)


def _query_in(entry: Entry, expected: bool) -> str:
    """Find the query that an entry recommends.

    Where none is expected, lower case needs a sign of SQL, since "Select a dish from the menu" would compile.
    """
    text = one_line(entry.value)
    found = re.search(rf"(?i)(?<=`){_QUERY}[^`]*(?=`)", text) or re.search(rf"\b{_QUERY}.*", text)
    if not found and (expected or re.search(r"[*=]|\w\(", text)):
        found = re.match(rf"(?i){_QUERY}.*", text)
    return found[0] if found and (found.start() == 0 or asserted(text.replace(found[0], ""), found.start() - 1)) else ""


def _empty_copy(tables: dict[str, list[str]]) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:")
    for name, columns in tables.items():
        table, *quoted = ('"' + part.replace('"', '""') + '"' for part in [name, *columns])
        copy.execute(f"CREATE TABLE {table} ({', '.join(quoted)})")
    return copy


def _compiled(query: str, copy: sqlite3.Connection) -> tuple[bool | None, str]:
    """Let SQLite judge a query. It is compiled against empty copies of the tables, and never run."""
    # In double quotes, SQLite would take a missing column for a string.
    query = _BLANK.sub(lambda found: found[1] or (f"`{found[2]}`" if found[2] else "NULL"), query).rstrip(". ")
    blanks: list[str] = []
    while error := _error(query, copy):
        missing = _MISSING.search(error)
        is_a_pattern = missing and missing["kind"] == "table" and _NO_TABLE.search(missing["name"])
        if not missing or is_a_pattern or len(blanks) > _MOST_BLANKS:
            return None, f"SQLite cannot read it ({error}), so it may be a pattern or another dialect"
        # A bare word where a value belongs, as in `id = X`, is a blank to fill in.
        query, filled = re.subn(rf"(?i)({_BEFORE_A_VALUE})`?{re.escape(missing['name'] or '')}\b`?", r"\1NULL", query)
        if missing["kind"] != "column" or "." in missing["name"] or not filled:
            return False, f"SQLite says: {error}"
        blanks.append(missing["name"])
    if blanks:
        return None, f"SQLite accepts it only with a value in place of {', '.join(blanks)}"
    return True, "SQLite accepts it"


def _error(query: str, copy: sqlite3.Connection) -> str:
    try:
        copy.execute(f"EXPLAIN {query}")
    except (sqlite3.Error, ValueError) as error:
        return "" if "bindings" in str(error) else str(error)  # parameters are counted once it has compiled
    return ""
