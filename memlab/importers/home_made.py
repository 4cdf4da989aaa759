"""Files of no known format. Their lists of records become flat rows, and the rows become ordinary messages."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from memlab.base.errors import MemlabError
from memlab.importers import transcript
from memlab.importers.pipeline import messages
from memlab.importers.pipeline.dates import falls, parse_date, settled
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.fields import fields_of, guess, is_field_name
from memlab.importers.pipeline.findings import Findings
from memlab.importers.pipeline.imported import NAME_FIELDS, TURN_ROUND, Layout
from memlab.importers.pipeline.values import Record, as_text, dicts, prose_size, squeezed, unwrapped

FORMAT = "a table of messages"

_MAX_DEPTH = 6
_PERSON = ("user", "username", "userid", "name", "speaker", "author")
_COUNTER = ("turn", "turnid", "turnno", "no", "nr", "n", "number", "step", "order", "idx", "index", "seq", "id", "")
_CARRIED = ("id", "tool_calls", "tool_call_id", "usage")
_FALLING = f"The times fall from row to row, so the list may be newest first. {TURN_ROUND}"


class _RecordList(NamedTuple):
    """A list of records, and the object that holds it."""

    rows: list[Record]
    beside: Record


def read(document: Any, found: Findings) -> None:
    """Add the conversations of a document. The choices are filled in either way, so that the user can be asked."""
    asked, lists = found.layout, _tables_in(document)
    found.choices.lists = wordiest = sorted(lists, key=lambda key: -prose_size(_texts_in(_rows(lists[key]))))
    _check(found.name, "list", [asked.records], wordiest)
    if not lists:
        return
    key = asked.records or next((key for key in wordiest if guess(_rows(lists[key]), asked)), wordiest[0])
    found.choices.fields = fields = fields_of(_rows(lists[key]))
    _check(found.name, "field", [asked.speaker, asked.text, asked.time, *asked.sides], fields)
    # Other lists with the same fields are further conversations.
    alike = [key] if asked.records else [name for name in lists if fields_of(_rows(lists[name])) == fields]
    tables = [table for name in alike for table in lists[name]]
    layout = guess(_rows(tables), asked)
    found.choices.taken = replace(layout or asked, records=key)
    if layout is None:
        _add_transcripts(_rows(tables), found)
        return
    _settle_dates(_rows(tables), layout.time)
    for table in tables:
        for rows in _threads(table.rows, layout):
            found.read(_read, rows, table.beside, layout, asked.names_fields)
    found.check(_rows(tables) if asked.records else document)


def _check(file: str, noun: str, wanted: list[str], known: list[str]) -> None:
    for name in wanted:
        if name and name not in known:
            raise MemlabError(f"{file}: it has no {noun} {name!r}. Choose from {', '.join(map(repr, known))[:400]}.")


def _rows(tables: list[_RecordList]) -> list[Record]:
    return [row for table in tables for row in table.rows]


def _add_transcripts(rows: list[Record], found: Findings) -> None:
    """A cell may hold a whole conversation, as lines that start with the speakers' names."""
    others = [cell for cell in _texts_in(rows) if not ("\n" in cell and transcript.add(cell, found))]
    found.check(others)


def _settle_dates(rows: list[Record], key: str) -> None:
    dated = [row for row in rows if key in row]
    for row, date in zip(dated, settled([row[key] for row in dated]), strict=True):
        row[key] = date


def _threads(rows: list[Record], layout: Layout) -> list[list[Record]]:
    used = (layout.speaker, layout.text, *layout.sides)
    key = next((key for key in fields_of(rows) if key not in used and messages.THREAD.fullmatch(squeezed(key))), "")
    threads: dict[str, list[Record]] = {}
    name = ""
    for row in rows:
        name = as_text(row.get(key)).strip() or name  # a merged cell names only its first row
        threads.setdefault(name, []).append(row)
    return list(threads.values())


def _read(rows: list[Record], beside: Record, layout: Layout, is_confirmed: bool) -> Draft:
    unused = [key for key in fields_of(rows) if key not in (layout.speaker, layout.text, layout.time, *layout.sides)]
    person, counter, system = (_named(unused, names) for names in (_PERSON, _COUNTER, ("system", "systemprompt")))
    shared = [{"timestamp": row.get(layout.time), "seq": row.get(counter), "name": row.get(person)} for row in rows]
    if layout.sides:
        pairs = list(zip(rows, shared, strict=True))[:: -1 if layout.newest_first else 1]
        said = [message | both for row, both in pairs for message in _exchange(row, layout, system)]
        draft = messages.read_list(said, beside, Layout())
        draft.format = FORMAT
    else:
        said = [
            _message(row, layout.text, row.get(layout.speaker)) | own for row, own in zip(rows, shared, strict=True)
        ]
        draft = messages.read_named(said, layout, FORMAT, beside)
    times = [row[layout.time] for row in rows if row.get(layout.time)]
    if falls(times) and not (layout.newest_first or all(map(parse_date, times))):
        draft.warn(_FALLING)
    unread = _put_aside(draft, rows, [key for key in unused if key not in (person, system, *_CARRIED)], is_confirmed)
    if not is_confirmed and unread * 9 > prose_size([message["content"] for message in said]):
        draft.warn(f"memlab is not sure how this file is laid out, and read {layout}. {NAME_FIELDS}")
    return draft


def _named(fields: list[str], names: tuple[str, ...]) -> str:
    return next((key for key in fields if squeezed(key) in names), "")


def _message(row: Record, text_key: str, role: Any) -> Record:
    return {key: row[key] for key in _CARRIED if key in row} | {"role": role, "content": row.get(text_key)}


def _exchange(row: Record, layout: Layout, system_key: str) -> list[Record]:
    asked = {"id": row.get("id"), "role": "user", "content": row.get(layout.sides[0])}
    said = [{"role": "system", "content": row.get(system_key)}, asked, _message(row, layout.sides[1], "assistant")]
    return [message for message in said if message["content"] is not None]


def _put_aside(draft: Draft, rows: list[Record], keys: list[str], is_confirmed: bool) -> int:
    """List the other fields, and give the size of their text. Until the user confirms, a list in one counts as lost."""
    cells = {key: [row.get(key) for row in rows if is_confirmed or isinstance(row.get(key), str)] for key in keys}
    if with_text := [key for key in keys if prose_size(cells[key])]:
        draft.left_out.remarks.append(f"Other fields with text: {', '.join(map(repr, with_text))[:200]}.")
    draft.left_out.excuse(*(cell for column in cells.values() for cell in column))
    return prose_size(list(cells.values()))


def _tables_in(document: Any) -> dict[str, list[_RecordList]]:
    """Give the lists that hold any text, by their key."""
    lists: dict[str, list[_RecordList]] = {}
    for key, table in _tables(document, "(the whole file)", {}, _MAX_DEPTH):
        if _texts_in(table.rows):
            lists.setdefault(key, []).append(table)
    return lists


def _texts_in(rows: list[Record]) -> list[str]:
    return [cell for row in rows for cell in row.values() if isinstance(cell, str)]


def _tables(value: Any, key: str, beside: Record, depth: int) -> Iterator[tuple[str, _RecordList]]:
    if isinstance(value, dict) and depth:
        yield key, _RecordList(_as_rows(_records_in(value)), beside)
        for name, item in value.items():
            yield from _tables(unwrapped(item), str(name), value, depth - 1)
    elif isinstance(value, list) and depth:
        items = list(map(unwrapped, value))
        inner = [found for item in items for found in _tables(item, key, {}, depth - 1) if found[1].rows]
        texts = list(filter(prose_size, _texts_in(dicts(items))))
        if len(items) > 1 or len(texts) > 1 or not inner:  # else it is only a wrapper round some lists
            yield key, _RecordList(_as_rows(items), beside)
        yield from inner


def _records_in(holder: Record) -> list[Any]:
    """Give the records of an object that keeps them column by column, as pandas does, or under their keys."""
    columns = {name: list(cells.values()) if _is_numbered(cells) else cells for name, cells in holder.items()}
    columns = {name: cells for name, cells in columns.items() if _is_flat(cells)}
    if len(columns) > 1 and max(map(len, columns.values())) - min(map(len, columns.values())) <= 1:
        return [dict(zip(columns, cells, strict=True)) for cells in zip_longest(*columns.values())]
    records = dicts(list(holder.values()))
    if len(records) < max(2, len(holder)) or not set.intersection(*map(set, records)):
        return []
    keys = list(holder)
    if len({str(key).rstrip("0123456789") for key in keys}) == 1:  # saved sorted, turn_10 stands before turn_2
        keys.sort(key=lambda key: (len(str(key)), str(key)))
    return [holder[key] | {"(key)": str(key)} for key in keys]


def _is_numbered(cells: Any) -> bool:
    return isinstance(cells, dict) and all(str(key).isdecimal() for key in cells)


def _is_flat(cells: Any) -> bool:
    return isinstance(cells, list) and bool(cells) and not any(isinstance(cell, dict | list) for cell in cells)


def _as_rows(items: list[Any]) -> list[Record]:
    if items[1:] and all(map(_is_flat, items)) and all(map(is_field_name, items[0])):
        items = [dict(zip(items[0], item, strict=False)) for item in items[1:]]
    return list(map(_flat, dicts([dict(enumerate(item, 1)) if _is_flat(item) else item for item in items])))


def _flat(record: dict[Any, Any], prefix: str = "") -> Record:
    row: Record = {}
    for key, value in record.items():
        value = _as_cell(value)
        if isinstance(value, dict) and prefix.count(".") < 2 and key != "usage":
            row |= _flat(value, f"{prefix}{key}.")
        else:
            row[f"{prefix}{key}"] = value
    day, hour = (next((key for key in row if squeezed(key) == name), "") for name in ("date", "time"))
    if day and hour and re.match(r"\d\d?:\d\d", as_text(row[hour])):
        row[day] = f"{row[day]} {row.pop(hour)}"
    return row


def _as_cell(value: Any) -> Any:
    """Give the text of a model's whole response, or of one that is cut into formatted pieces, as Telegram's are."""
    if isinstance(value, dict) and (replies := messages.choice_in(value)):
        return replies[0].get("content") or replies[0].get("parts")
    if isinstance(value, list) and 0 < len(pieces := dicts(value)) < len(value) and all("text" in p for p in pieces):
        return "".join(as_text(piece["text"] if isinstance(piece, dict) else piece) for piece in value)
    return value
