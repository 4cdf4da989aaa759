"""The reader for files of no known format: it finds the records, and rewrites them as ordinary messages."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple
from unicodedata import normalize

from memlab.errors import MemlabError
from memlab.importers import left_out, messages, speakers
from memlab.importers.dates import settled
from memlab.importers.draft import Draft
from memlab.importers.layout import Choices, Layout, fields_of, guess
from memlab.importers.values import Record, as_text, dicts, prose_size, squeezed

FORMAT = "a table of messages"

_THREAD = re.compile(r"(?:conversation|conv|thread|chat|dialog|dialogue|session)(?:id)?")
_PERSON = ("user", "username", "userid", "name", "speaker", "author")
_CARRIED = ("id", "tool_calls", "tool_call_id", "usage")
_LABELLED = re.compile(r"([^\W\d][\w .-]{0,19}):\s(.*)", re.DOTALL)
_NUMBERED = re.compile(r"(?:^|\.)\d+\.|\.\d+$")  # a field such as `3.text` belongs to an inner list
_TOP = "(the whole file)"
_MAX_DEPTH = 6


class Table(NamedTuple):
    key: str
    rows: list[Record]
    beside: Record


def drafts(document: Any, asked: Layout, choices: Choices) -> list[Draft]:
    """A draft for each conversation, or none. `choices` is filled either way, so that the user can be asked."""
    tables = sorted(_tables(document, _TOP, {}, _MAX_DEPTH), key=lambda table: -prose_size(table.rows))
    choices.lists = list(dict.fromkeys(table.key for table in tables))
    if asked.records and asked.records not in choices.lists:
        raise MemlabError(f"it has no list {asked.records!r}. Choose from {', '.join(map(repr, choices.lists))[:400]}.")
    if not (tables := [table for table in tables if asked.records in ("", table.key)]):
        return []
    main = tables[0]
    choices.fields, choices.taken = fields_of(main.rows), replace(asked, records=main.key)
    # Lists with the same fields are further conversations.
    alike = [t for t in _tables(document, _TOP, {}, _MAX_DEPTH) if _is_like(t, main, set(choices.fields), asked)]
    if (guessed := guess([row for table in alike for row in table.rows], asked)) is None:
        return []
    layout, sure = guessed
    choices.taken = replace(layout, records=main.key)
    dated = [row for table in alike for row in table.rows if layout.time in row]
    for row, date in zip(dated, settled([row[layout.time] for row in dated]), strict=True):
        row[layout.time] = date
    found = [_read(rows, table.beside, layout, choices) for table in alike for rows in _threads(table.rows, layout)]
    unread = prose_size([table.rows for table in tables]) - prose_size([table.rows for table in alike])
    for draft in found:
        if not sure:
            draft.warn(f"memlab is not sure how this file is laid out, and read {layout}. {left_out.CORRECT_IT}")
        elif unread * 2 > prose_size(main.rows) and not asked.records:
            draft.warn(f"The file has other lists of text, and only {main.key!r} was read. {left_out.CORRECT_IT}")
    return found


def _tables(value: Any, key: str, beside: Record, depth: int) -> Iterator[Table]:
    """The lists that hold more text themselves than the lists inside them do."""
    if not isinstance(value, dict | list) or not depth:
        return
    if isinstance(value, dict):
        items, inside = _records_in(value), [(item, str(name), value) for name, item in value.items()]
    else:
        items, inside = value, [(item, key, {}) for item in value if not _is_row(item)]
    rows = _rows(items)
    inner = [table for child in inside for table in _tables(*child, depth - 1)]
    own = [cell for row in rows for name, cell in row.items() if isinstance(cell, str) and not _NUMBERED.search(name)]
    if own and prose_size(own) >= prose_size([table.rows for table in inner]) and (prose_size(own) or not inner):
        yield Table(key, rows, beside)
    else:
        yield from inner


def _records_in(holder: Record) -> list[Any]:
    """The records of an object that keeps them under their numbers, or column by column as pandas does."""
    columns = {
        name: list(cells.values()) if isinstance(cells, dict) else cells
        for name, cells in holder.items()
        if isinstance(cells, list) or (isinstance(cells, dict) and all(str(key).isdecimal() for key in cells))
    }
    columns = {name: cells for name, cells in columns.items() if cells and _is_flat(cells)}
    if len(columns) > 1 and max(map(len, columns.values())) - min(map(len, columns.values())) <= 1:
        return [dict(zip(columns, cells, strict=True)) for cells in zip_longest(*columns.values())]
    are_alike = len(holder) > 1 and len(dicts(list(holder.values()))) == len(holder)
    return list(holder.values()) if are_alike and set.intersection(*map(set, holder.values())) else []


def _is_flat(cells: list[Any]) -> bool:
    return not any(isinstance(cell, dict | list) for cell in cells)


def _is_row(item: Any) -> bool:
    return isinstance(item, list) and len(item) <= 4 and _is_flat(item)


def _rows(items: list[Any]) -> list[Record]:
    if all(isinstance(item, str) for item in items):
        labelled = [found for item in items if (found := _LABELLED.fullmatch(item.strip()))]
        if len(labelled) == len(items):
            return [{"speaker": found[1], "text": found[2]} for found in labelled]
        return [{"place": ("odd", "even")[n % 2], "line": item} for n, item in enumerate(items)]
    return [
        _flat(dict(enumerate(item, 1)) if isinstance(item, list) else item)
        for item in items
        if isinstance(item, dict | list)
    ]


def _flat(record: dict[Any, Any], prefix: str = "") -> Record:
    row: Record = {}
    for key, value in record.items():
        is_nested = isinstance(value, dict) and prefix.count(".") < 2 and key != "usage"
        row |= _flat(value, f"{prefix}{key}.") if is_nested else {f"{prefix}{key}": value}
    day, hour = (next((key for key in row if squeezed(key) == name), "") for name in ("date", "time"))
    if day and hour and re.match(r"\d\d?:\d\d", as_text(row[hour])):
        row[day] = f"{row[day]} {row.pop(hour)}"
    return row


def _is_like(table: Table, main: Table, fields: set[str], asked: Layout) -> bool:
    own = set(fields_of(table.rows))
    return table.key == main.key or (not asked.records and len(own & fields) * 2 > len(own | fields))


def _threads(rows: list[Record], layout: Layout) -> list[list[Record]]:
    used = (layout.speaker, layout.text, *layout.sides)
    key = next((key for key in fields_of(rows) if key not in used and _THREAD.fullmatch(squeezed(key))), "")
    threads: dict[str, list[Record]] = {}
    name = ""
    for row in rows:
        name = as_text(row.get(key)).strip() or name  # a merged cell names only its first row
        threads.setdefault(name, []).append(row)
    return list(threads.values())


def _read(rows: list[Record], beside: Record, layout: Layout, choices: Choices) -> Draft:
    said = (
        _exchanges(rows, layout)
        if layout.sides
        else [(normalize("NFC", as_text(r.get(layout.speaker)).strip()), r.get(layout.text), r) for r in rows]
    )
    names = [name for name, text, _ in said if name and text]
    sides, is_guess = ({"user": "user", "assistant": "assistant"}, False) if layout.sides else _sides(names, layout)
    people = {side: [n for n in sides if sides[n] == side and _is_name(n, layout)] for side in ("user", "assistant")}
    person = next(
        (key for key in fields_of(rows) if squeezed(key) in _PERSON and key not in (layout.speaker, *layout.sides)), ""
    )
    listed = []
    for name, text, row in said:
        if name in people["assistant"] and len(people["assistant"]) > 1 and not speakers.likely_side(name):
            text = speakers.quoted(name, as_text(text).strip())
        message = {
            key: row[key] for key in _CARRIED if key in row and not (layout.sides and name == "user" and key != "id")
        }
        who = name if name in people["user"] else row.get(person)
        listed.append(
            message | {"role": sides.get(name), "content": text, "timestamp": row.get(layout.time), "name": who}
        )
    draft = messages.read_list(listed, beside, Layout() if layout.sides else layout)
    draft.format = FORMAT
    draft.fields["speakers"] = {side: found[0] for side, found in people.items() if len(found) == 1}
    if not layout.sides:
        choices.speakers += [name for name in sides if name not in choices.speakers and sides[name] in people]
        choices.taken = replace(choices.taken, user=next((name for name in sides if sides[name] == "user"), ""))
    if is_guess:
        draft.warn(
            f"The file does not say who the user is, so {next(iter(sides))!r}, who speaks first, was taken. "
            f"{left_out.CHOOSE_USER}"
        )
    return draft


def _exchanges(rows: list[Record], layout: Layout) -> list[tuple[str, Any, Record]]:
    pairs = list(zip(("user", "assistant"), layout.sides, strict=True))
    pairs += [("system", key) for key in fields_of(rows) if squeezed(key) in ("system", "systemprompt")]
    pairs.sort(key=lambda pair: pair[0] != "system")
    return [
        (side, row[key], row)
        for row in rows[:: -1 if layout.newest_first else 1]
        for side, key in pairs
        if row.get(key) is not None
    ]


def _sides(names: list[str], layout: Layout) -> tuple[dict[str, str], bool]:
    """Each speaker's side, and whether that is only a guess."""
    names = names[::-1] if layout.newest_first else names
    sides = {name: speakers.likely_side(name, layout.speaker) for name in dict.fromkeys(names)}
    if {name.casefold() for name in sides} >= {"a", "b"}:  # letters, not "answer"
        sides = dict.fromkeys(sides, "")
    wanted = next((name for name in sides if name.casefold() == layout.user.strip().casefold()), "")
    if layout.user and wanted and sides[wanted] == "assistant":
        sides = {name: "" if side in ("user", "assistant") else side for name, side in sides.items()}
    if "assistant" in sides.values():
        return {name: side or "user" for name, side in sides.items()}, False
    is_guess = not wanted and "user" not in sides.values()
    user = wanted or next((name for name in sides if not sides[name] and is_guess), "")
    return {name: "user" if name == user else side or "assistant" for name, side in sides.items()}, is_guess and bool(
        user
    )


def _is_name(name: str, layout: Layout) -> bool:
    return (
        any(letter.isalpha() for letter in name)
        and layout.speaker != "place"
        and not speakers.likely_side(name, layout.speaker)
    )
