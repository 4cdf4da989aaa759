"""Finding the records in JSON or YAML of any shape, and making each a flat row."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from string import digits
from typing import Any, NamedTuple

from memlab.importers import messages
from memlab.importers.layout import Layout, guess, is_field_name, side_of_field
from memlab.importers.values import Record, as_dict, as_text, dicts, parsed, prose_size, squeezed

_LABELLED = re.compile(r"([^\W\d][\w .-]{0,19}):\s(.*)", re.DOTALL)
_NUMBERED = re.compile(r"(?:^|\.)\d+\.|\.\d+$")  # a field such as `3.text` belongs to an inner list
_TOP, _KEY = "(the whole file)", "(key)"
_MAX_DEPTH = 6


class Table(NamedTuple):
    key: str
    rows: list[Record]
    beside: Record


def tables_in(document: Any) -> list[Table]:
    whole = as_dict(document[0] if isinstance(document, list) and len(document) == 1 else document)
    if _is_flat([*whole.values()]) and 2 * sum(map(bool, map(prose_size, whole))) > len(whole) > 2:
        return [Table(_TOP, [{_KEY: key, "(value)": value} for key, value in whole.items()], {})]  # answers by question
    return list(_tables(document, _TOP, {}, _MAX_DEPTH))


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
    size, inner_size = prose_size(own), prose_size([table.rows for table in inner])
    is_wrapper = len(rows) == 1 and size <= inner_size  # its cells are those of the lists in it, flattened
    if own and (not inner or (size and not is_wrapper and (size >= inner_size or _is_surely_talk(rows)))):
        yield Table(key, rows, beside)
    else:
        yield from inner


def _is_surely_talk(rows: list[Record]) -> bool:
    """A message may repeat its text in a list of its own, such as its formatted pieces."""
    found = guess(rows, Layout())
    if found and found[0].sides:  # or hold the documents that were retrieved for it
        return side_of_field(found[0].sides[0]) == "user" and all(
            isinstance(rows[0].get(key), str) for key in found[0].sides
        )
    return bool(found and found[1] and any(isinstance(row.get(found[0].text), str) for row in rows))


def _records_in(holder: Record) -> list[Any]:
    """The records of an object that keeps them under their keys, or column by column as pandas does."""
    columns = {
        name: list(cells.values()) if isinstance(cells, dict) else cells
        for name, cells in holder.items()
        if isinstance(cells, list) or (isinstance(cells, dict) and all(str(key).isdecimal() for key in cells))
    }
    columns = {name: cells for name, cells in columns.items() if cells and _is_flat(cells)}
    if len(columns) > 1 and max(map(len, columns.values())) - min(map(len, columns.values())) <= 1:
        return [dict(zip(columns, cells, strict=True)) for cells in zip_longest(*columns.values())]
    are_alike = len(holder) > 1 and len(dicts(list(holder.values()))) == len(holder)
    if not (are_alike and set.intersection(*map(set, holder.values()))):
        return []
    keys = list(holder)
    if len({str(key).rstrip(digits) for key in keys}) == 1:  # saved with sorted keys, turn_10 stands before turn_2
        keys.sort(key=lambda key: (len(str(key)), str(key)))
    return [holder[key] if str(key).isdecimal() else holder[key] | {_KEY: str(key)} for key in keys]


def _is_flat(cells: list[Any]) -> bool:
    return not any(isinstance(cell, dict | list) for cell in cells)


def _is_row(item: Any) -> bool:
    return isinstance(item, list) and len(item) <= 4 and _is_flat(item)


def _rows(items: list[Any]) -> list[Record]:
    if all(isinstance(item, str) and item.startswith("{") for item in items):  # as a Redis list holds them
        items = list(map(parsed, items))
    if items[1:] and all(map(_is_row, items)) and all(map(is_field_name, items[0])):
        return [_flat(dict(zip(items[0], item, strict=False))) for item in items[1:]]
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


def _as_cell(value: Any) -> Any:
    """Give the text of a model's whole response, or of a text that is cut into plain and formatted pieces."""
    if isinstance(value, dict) and (replies := messages.choice_in(value)):
        return replies[0].get("content") or replies[0].get("parts")
    if isinstance(value, list) and 0 < len(pieces := dicts(value)) < len(value) and all("text" in p for p in pieces):
        return "".join(as_text(piece["text"] if isinstance(piece, dict) else piece) for piece in value)
    return value


def _flat(record: dict[Any, Any], prefix: str = "") -> Record:
    row: Record = {}
    for key, value in record.items():
        value = _as_cell(value)
        is_nested = isinstance(value, dict) and prefix.count(".") < 2 and key != "usage"
        row |= _flat(value, f"{prefix}{key}.") if is_nested else {f"{prefix}{key}": value}
    day, hour = (next((key for key in row if squeezed(key) == name), "") for name in ("date", "time"))
    if day and hour and re.match(r"\d\d?:\d\d", as_text(row[hour])):
        row[day] = f"{row[day]} {row.pop(hour)}"
    return row
