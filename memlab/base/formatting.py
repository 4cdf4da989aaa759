"""How figures are written, everywhere. What was not measured is a dash or a word, never a zero."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from math import floor, log10

NOT_MEASURED = "–"


def money(usd: float | None) -> str:
    if usd is None:
        return "unpriced"
    if usd == 0:
        return "$0"
    return f"${usd:,.{max(2, 2 - floor(log10(abs(usd))))}f}"


def percent(share: float | None, decimals: int = 0) -> str:
    return NOT_MEASURED if share is None else f"{share:.{enough_decimals(share, decimals + 2) - 2}%}"


def enough_decimals(share: float, decimals: int) -> int:
    """Add decimals for as long as a share would be rounded to all or nothing."""
    exact = round(share, 8)
    while round(exact, decimals) in (0, 1) and round(exact, decimals) != exact:
        decimals += 1
    return decimals


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str]) -> str:
    *first, last = list(names) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def clipped(text: str, characters: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= characters else f"{line[: characters - 1].rstrip()}…"


def table(rows: list[list[str]]) -> str:
    """Lay out columns for a terminal, with the first aligned left and the rest right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)


def headed_table(rows: list[dict[str, str]]) -> str:
    """Lay out a table with the keys as its heading."""
    return table([list(rows[0]), *(list(row.values()) for row in rows)]) if rows else ""


def told_apart(titles: Mapping[str, str]) -> dict[str, str]:
    """Add the end of its key to each title that another shares. A list knows its choices only by their titles."""
    uses = Counter(titles.values())
    return {key: f"{title} · {key[-6:]}" if uses[title] > 1 else title for key, title in titles.items()}
