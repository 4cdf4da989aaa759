"""Dates in any spelling."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import Any

from dateutil import parser

from memlab.importers.pipeline.values import Record, as_text, first, squeezed

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LATEST_EPOCH_SECONDS = 1e11  # the year 5138: a larger number counts milliseconds, or finer units
_EARLIEST_EPOCH_SECONDS = 1e8  # 1973: a smaller number is a duration or a count
_EPOCH_NUMBER = re.compile(r"\d{9,}(\.\d+)?")
_SHEET_EPOCH = datetime(1899, 12, 30)
_DAYS = re.compile(r"[3-5]\d{4}(?:[.,]\d+)?", re.ASCII)
_DAY_AND_MONTH = re.compile(r"^(\d\d?)[/.-](\d\d?)[/.-](?:(\d{4})|(\d\d)\b)")
_LONGEST_DATE, _TIMES_COMPARED = 80, 50
_TIME_KEYS = ["timestamp", "createdat", "createtime", "created", "datetime", "date", "time", "sentat", "ts"]
_TIME_KEYS += ["insertedat", "createdon", "datecreated", "createddate", "loggedat", "postedat", "timestampms"]


def time_in(record: Record) -> Any:
    """Give the time of a message or a conversation, under any of its usual names."""
    found = {name: record[key] for name, key in _time_keys(tuple(record)) if record[key]}
    if isinstance(found.get("date"), str) and re.match(r"\d\d?:\d\d", str(found.get("time"))[:5]):
        found["date"] += f" {found['time']}"
    return next(iter(found.values()), None)


@lru_cache(maxsize=1024)  # the records of a file have few shapes
def _time_keys(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    """Pair the usual names of a time, the best first, with the keys that spell them."""
    spelt = dict(zip(map(squeezed, keys), keys, strict=True))
    return [(name, spelt[name]) for name in _TIME_KEYS if name in spelt]


def settled(column: list[Any]) -> list[Any]:
    """Rewrite a column's dates, where 14/03 shows how to read 02/03, and a spreadsheet may count days."""
    texts = [as_text(value).strip() for value in column]
    parts = [found for text in texts if (found := _DAY_AND_MONTH.match(text))]
    day_first, month_first = (any(int(found[n]) > 12 for found in parts) for n in (1, 2))
    if day_first != month_first:
        order = r"\2/\1" if day_first else r"\1/\2"
        return [_DAY_AND_MONTH.sub(lambda at: f"{at[3] or '20' + at[4]}/{at.expand(order)}", text) for text in texts]
    return [
        str(_SHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400)))
        if _DAYS.fullmatch(text)
        else value
        for text, value in zip(texts, column, strict=True)
    ]


def falls(column: list[Any]) -> bool:
    """Tell whether times run backwards, even those that are no whole date: of the two ways to read them, none rises."""
    sample = column[:: len(column) // _TIMES_COMPARED + 1]
    readings = [list(filter(None, (_roughly(value, day_first) for value in sample))) for day_first in (True, False)]
    return all(times != sorted(times) for times in readings) and any(t == sorted(t, reverse=True) for t in readings)


def _roughly(value: Any, day_first: bool) -> datetime | None:
    try:
        text = as_text(value)[:_LONGEST_DATE]
        return parse_date(value) or parser.parse(text, default=_SHEET_EPOCH, dayfirst=day_first, ignoretz=True)
    except (ValueError, ArithmeticError):
        return None


def parse_date(value: Any) -> datetime | None:
    """Give the moment in UTC, for putting moments in order."""
    moment = parse_local(value)
    return moment and in_zone(moment, UTC)


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    """Give what the clock shows in a zone. A moment without a zone stays as it is."""
    local = moment.astimezone(zone or UTC) if moment.tzinfo else moment
    return datetime.combine(local.date(), local.time())  # several times quicker than `replace`


def parse_local(value: Any) -> datetime | None:
    """Give the moment with its own offset, or None if it is no whole date or reads two ways, as 01/02/2024 does."""
    while isinstance(value, dict):  # as MongoDB and Firestore export a time
        value = first(value, "$date", "$numberLong", "_seconds", "seconds")
    try:
        if isinstance(value, datetime):
            moment: datetime | None = value
        elif isinstance(value, str) and len(value) <= _LONGEST_DATE:
            moment = _from_text(value)
        elif isinstance(value, (int, float)) and not isinstance(value, bool):
            moment = _from_epoch(value)
        else:
            return None
        if moment:
            moment.utcoffset()  # raises for an offset of a day or more
        return moment if moment and 1 < moment.year < 9999 else None
    except (ValueError, ArithmeticError):
        return None


def _from_epoch(number: float) -> datetime | None:
    for per_second in (1, 1e3, 1e6, 1e9):
        if _EARLIEST_EPOCH_SECONDS < number / per_second < _LATEST_EPOCH_SECONDS:
            return _EPOCH + timedelta(0, number / per_second)
    return None


@lru_cache(maxsize=4096)  # a time is read for the order of the messages, and again for their sessions
def _from_text(text: str) -> datetime | None:
    text = unicodedata.normalize("NFKC", text).strip()
    if _EPOCH_NUMBER.fullmatch(text):
        return _from_epoch(float(text))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = re.sub(r"\([^()]*\)", " ", text)  # a weekday, or a zone's name
        text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)  # dateutil would turn this offset round
    day_first = not re.match(r"\d{4}\D", text)
    # Two readings with different defaults agree only if nothing is missing and nothing is ambiguous.
    one = parser.parse(text, default=datetime(2000, 1, 1), tzinfos=_offset)
    other = parser.parse(text, default=datetime(2004, 3, 2), dayfirst=day_first, tzinfos=_offset)
    return one if one == other else None


def _offset(name: str | None, seconds: int | None) -> Any:
    """A zone's abbreviation means different things in different places; only a written offset counts."""
    return seconds
