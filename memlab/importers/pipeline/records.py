"""From the text of a JSON, JSON Lines or CSV file to its records.

JSON is given a record at a time, so that a large export is never in memory as objects all at once. The standard
decoder parses it: unlike the streaming parsers, it names the place of a fault and accepts NaN and lone surrogates.
"""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from memlab.base.errors import MemlabError
from memlab.importers.pipeline.files import MAX_PLAIN_BYTES, OverLimit
from memlab.importers.pipeline.values import DECODER, Record

_MAX_BROKEN_LINES = 100
# Between records: space, commas, byte-order marks of joined files, comment lines and Markdown fences.
_FILLER = re.compile(r"(?:[\s,\ufeff\x00]++|(?://|```)[^\n]*+)*+")
_START = re.compile(r"\"?\{|\"\[|\[\s*(?:[\[\]{\"']|//|\d+(?:\.\d+)?\s*,|$)")  # `[14.03.26, 09:00]` opens a transcript
_SECOND_LIST = re.compile(r"\] *\n\s*?^\[", re.MULTILINE)
_LONGEST_TOKEN = 12  # a fault this near the end of the text may be a literal or an escape cut in two

_DELIMITERS = ",;\t|"
_HEADING = re.compile(r"[^\W\d][^.?!。？！]{0,39}|\w+(?:\.\w+)+|N[or]\.|#|")
_RULE = re.compile(r":?-{3,}:?|")  # under the header of a Markdown table
_MOST_TITLE_ROWS = 20
_SAMPLE = 50_000


class BrokenLine(NamedTuple):
    problem: str


def is_json(text: str, suffix: str) -> bool:
    if suffix in ("yaml", "yml") and not re.match(r'[\s\[{]*"', text):
        return False
    return bool(_START.match(text, _next_record(text, 0))) or (suffix in ("jsonl", "ndjson") and "\n{" in text)


def of_json(text: str, name: str) -> Iterator[Any]:
    """Give the items of a file's one array, or else its documents. In JSON Lines, a bad line gives a `BrokenLine`."""
    position, broken = _next_record(text, 0), 0
    if text.startswith("[", position) and not _SECOND_LIST.search(text):
        position = _next_record(text, position + 1)
        while not text.startswith("]", position):
            item, position = _decoded(text, position, name)
            yield item
        position = _next_record(text, position + 1)
    while position < len(text):
        try:
            record, position = _decoded(text, position, name)
        except MemlabError as error:
            broken += 1
            if isinstance(error, OverLimit) or broken > _MAX_BROKEN_LINES:
                raise
            record, position = _broken_line(text, position, name, error)
        yield record


def all_of_json(text: str, name: str) -> list[Any]:
    """Give all the records at once. Here a bad line refuses the whole file."""
    records = list(of_json(text, name))
    if broken := next((record for record in records if isinstance(record, BrokenLine)), None):
        raise MemlabError(broken.problem)
    return records


def of_csv(text: str, name: str) -> list[Record]:
    """Give each row under its columns' headings, or under 1, 2, … with no header. A title may stand above them."""
    csv.field_size_limit(MAX_PLAIN_BYTES)
    text = re.sub(r"\A\s*\"?sep=.\"?\n", "\n", text)
    delimiter = max(_DELIMITERS, key=lambda each: _usual_width(list(_reader(text[:_SAMPLE], each)))[::-1])
    reader = _reader(text, delimiter, strict=True)
    try:
        lines = [(reader.line_num, cells) for row in reader if not all(map(_RULE.fullmatch, cells := _filled(row)))]
    except csv.Error:
        raise MemlabError(
            f"{name}, line {reader.line_num}: a quotation mark is not closed, or stands inside a cell. "
            'Put the whole cell in quotes, and write a mark inside it twice ("").'
        ) from None
    width, _ = _usual_width([cells for _, cells in lines])
    start = next((at for at in range(min(len(lines), _MOST_TITLE_ROWS)) if _is_header(lines, at, width)), None)
    header = [] if start is None else lines[start][1]
    names = [f"{cell} {n}" if cell in header[: n - 1] else cell or str(n) for n, cell in enumerate(header, 1)]
    body = lines[start + 1 :] if start is not None else lines
    names = names or [str(n) for n in range(1, width + 1)]
    if header and not body:
        raise MemlabError(
            f"{name} has the headings of a table, but no rows. Save or export it again with its messages."
        )
    for number, cells in body:
        if len(cells) > len(names) > 1:
            raise MemlabError(
                f"{name}, line {number}: it has {len(cells)} cells for {len(names)} columns. "
                f"Put quotes round a text that holds {delimiter!r}."
            )
    return [dict(zip(names, cells, strict=False)) for _, cells in body if cells != header]


def _next_record(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


def _decoded(text: str, position: int, name: str) -> tuple[Any, int]:
    """Give the value at this position, and the position of the next."""
    try:
        value, end = DECODER.raw_decode(text, position)
    except json.JSONDecodeError as error:
        raise _fault(text, error.pos, name, error.msg) from None
    except RecursionError:
        cause = "the JSON is nested about a thousand levels deep or more, which no conversation is"
        raise OverLimit(f"{_place(text, position, name)}: {cause}. Check that this is the right file.") from None
    except ValueError:
        raise _fault(text, position, name, "a number has thousands of digits") from None
    return value, _next_record(text, end)


def _broken_line(text: str, start: int, name: str, error: MemlabError) -> tuple[BrokenLine, int]:
    """If the file has one record a line, say what is wrong with this one and go past it."""
    end = text.find("\n", start) if "\n" in text[start:] else len(text)
    following = _next_record(text, end)
    is_last = following == len(text) and start > _next_record(text, 0)
    if text[start:end].rstrip().endswith(("[", "{")) or not (is_last or text.startswith(("\n{", "\n["), following - 1)):
        raise error  # it is one document over many lines
    try:
        _decoded(text[:end], start, name)
    except MemlabError as alone:
        return BrokenLine(str(alone)), following
    raise error


def _fault(text: str, position: int, name: str, cause: str) -> MemlabError:
    rest = text[position : position + _LONGEST_TOKEN + 1].strip()
    if cause.startswith("Unterminated") or (len(text) - position <= _LONGEST_TOKEN and not rest.endswith(("]", "}"))):
        return MemlabError(f"{_place(text, len(text.rstrip()), name)}: the JSON is cut short. Save or export it again.")
    if rest.startswith("}") and text[max(0, position - 200) : position].rstrip().endswith(","):
        cause = "a comma follows the last item; remove it"
    elif rest.startswith(("'", "None", "True", "False")):
        cause = "this is how Python prints data; save it with json.dump instead"
    elif rest.startswith(("//", "/*", "#")):
        cause = "JSON has no comments; remove this one"
    return MemlabError(f"{_place(text, position, name)}: the JSON is not valid ({cause}). Mend it, or export it again.")


def _place(text: str, position: int, name: str) -> str:
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    return f"{name}, line {line}, column {column}"


def _reader(text: str, delimiter: str, strict: bool = False) -> Any:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _filled(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """Give the commonest number of cells above one, and how many rows have it."""
    widths = Counter(width for row in rows if (width := len(_filled(row))) > 1)
    return max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))


def _is_header(lines: list[tuple[int, list[str]]], at: int, width: int) -> bool:
    """A header is made of short names, none of which is a value of its column. Only a title stands above it."""
    number, cells = lines[at]
    rows = [row for _, row in lines[: at + 30] if row != cells]
    is_value = any(cell and row[n : n + 1] == [cell] for row in rows for n, cell in enumerate(cells))
    is_first = (
        all(len(row) < len(cells) or row[0].endswith(":") for _, row in lines[:at]) or lines[at - 1][0] < number - 1
    )
    below = [row[0][:1] for _, row in lines[at + 1 : at + 30]]
    heads_figures = cells[0][:1].isalpha() and len(below) > 1 and all(map(str.isdigit, below))  # a form asks questions
    are_names = all(map(_HEADING.fullmatch, cells)) or (heads_figures and len(cells) == width)
    return is_first and len(cells) >= max(2, width - 1) and are_names and not is_value
