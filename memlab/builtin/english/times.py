"""Times in plain English: the days that a message names, and whether it asks for or gives a time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from dateutil.relativedelta import MO, relativedelta

from memlab.base.text import canonical
from memlab.builtin.english.dates import MONTHS, RELATIVE_TIME, WEEKDAYS
from memlab.conversation.review import Doubt, short_day

Period = tuple[date, date]
"""Its first day, and the day after its last."""

CALENDAR_WORDS = [*WEEKDAYS, *(month for month in MONTHS if month != "may")]
_MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_WEEKDAY = "|".join(WEEKDAYS)
_YEAR = r"(?:19|20)\d\d"
_UNITS = {
    "day": (relativedelta(), relativedelta(days=1)),
    "week": (relativedelta(weekday=MO(-1)), relativedelta(weeks=1)),
    "month": (relativedelta(day=1), relativedelta(months=1)),
    "year": (relativedelta(month=1, day=1), relativedelta(years=1)),
}
"""For each, the step from any of its days to its first, and its length."""
_UNIT = "|".join(_UNITS)

# All are matched against canonical text: lower case, no punctuation, numbers in digits.
_CALENDAR = re.compile(
    rf"\b(?P<iso>{_YEAR} \d\d \d\d)\b"
    rf"|\b(?:(?P<before>\d\d?) (?:of )?|(?P<lead>in|of|during|last|this|since|early|mid|late) )?(?P<month>{_MONTH})"
    rf"(?: (?P<after>\d\d?))?(?: (?:of )?(?P<year>{_YEAR}))?\b"
    rf"|\b(?:in|of|during) (?P<whole_year>{_YEAR})\b(?! \d\d \d\d)"
)
_RELATIVE = re.compile(
    rf"\b(?:(?P<count>\d{{1,3}}|a) (?P<counted>{_UNIT})s? ago|(?P<which>last|this) (?P<unit>{_UNIT})(?! of)"
    rf"|(?P<yesterday>yesterday|last night)|(?:last|on) (?P<weekday>{_WEEKDAY}))\b"
)
_ASKS_WHEN = re.compile(
    rf"^when\b|\bwhen (?:did|do|does|is|was|are|were|will|has|have)\b|\bhow long\b"
    rf"|\b(?:what|which|how many) (?:date|time|{_UNIT})s?\b"
)
_TELLS_WHEN = re.compile(
    rf"\b(?:yesterday|today|tonight|tomorrow|ago|recently|{_WEEKDAY}|{_YEAR}|(?:{_UNIT}|weekend)s?"
    rf"|(?:last|next|this) (?:night|morning|evening|spring|summer|autumn|fall|winter)|\d\d?(?::\d\d| ?[ap]m)"
    rf"|{'|'.join(month for month in MONTHS if month != 'may')}|in may|\d may|may \d\d?)\b",
    re.IGNORECASE,
)
_FROM_TODAY = re.compile(rf"(?i)\b(?:ago|so far|currently|(?:last|next) quarter|(?:on|by|until) (?:{_WEEKDAY}))\b")


def asks_when(message: str) -> bool:
    return bool(_ASKS_WHEN.search(message.lower()))


def tells_when(message: str) -> bool:
    return bool(_TELLS_WHEN.search(message))


def needs_its_day(text: str) -> bool:
    """Tell whether it says "tomorrow" or the like, which means nothing without the day on which it was said."""
    return bool(RELATIVE_TIME.search(text) or _FROM_TODAY.search(text))


def dated(text: str, when: datetime | None, doubt: Doubt = "", always: bool = False) -> str:
    """Write a text as a model is sent it: with its day where it is in doubt, or says "tomorrow" or the like."""
    if when and (always or doubt or needs_its_day(text)):
        text = f"[{short_day(when)}] {text}"
    return f"{text} (may be outdated)" if doubt == "earlier" else text


def periods(message: str, today: date) -> list[Period]:
    """List the times that a message names. A date with no year is the latest such date that is not after `today`."""
    text = canonical(message)
    return list(dict.fromkeys([*_calendar_periods(text, today), *_relative_periods(text, today)]))


def _calendar_periods(text: str, today: date) -> Iterator[Period]:
    for found in _CALENDAR.finditer(text):
        day = found["before"] or found["after"]
        with suppress(ValueError, OverflowError):  # 31 February is no date
            if found["iso"]:
                yield _period("day", date(*map(int, found["iso"].split())))
            elif found["whole_year"]:
                yield _period("year", date(int(found["whole_year"]), 1, 1))
            elif day or found["year"] or found["lead"]:  # alone, "may" and "march" are more often verbs
                month = [name[:3] for name in MONTHS].index(found["month"][:3]) + 1
                year = int(found["year"] or today.year - ((month, int(day or 1)) > (today.month, today.day)))
                yield _period("day" if day else "month", date(year, month, int(day or 1)))


def _relative_periods(text: str, today: date) -> Iterator[Period]:
    for found in _RELATIVE.finditer(text):
        with suppress(ValueError, OverflowError):  # before the calendar began
            if found["yesterday"]:
                yield _period("day", today, back=1)
            elif found["weekday"]:
                yield _period("day", today, back=(today.weekday() - WEEKDAYS.index(found["weekday"])) % 7 or 7)
            elif found["unit"]:
                yield _period(found["unit"], today, back=int(found["which"] == "last"))
            else:
                yield _period(found["counted"], today, back=1 if found["count"] == "a" else int(found["count"]))


def _period(unit: str, day: date, back: int = 0) -> Period:
    """Give the calendar day, week, month or year that holds a day, or that lies so many before it."""
    to_its_start, length = _UNITS[unit]
    start = day + to_its_start - length * back
    return start, start + length
