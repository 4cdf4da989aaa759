"""How a store is doing, and what the clock will do to it. Measuring changes nothing, and is in no run record."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from statistics import median

from memlab.base.errors import StoreDown
from memlab.base.statistics import Share
from memlab.lab.inspection.inspector import Inspector, ListedItem
from memlab.memory.strategies.parts.kit import FAILURE

HIT = 0.3
"""The least match that counts as having found something."""
QUERIES = 30
GROWTH_FACTOR, GROWTH_FROM = 3, 10
AGES = {"to 7 days": 7, "to 30 days": 30, "to 90 days": 90, "to a year": 365, "older": timedelta.max.days}


@dataclass(frozen=True)
class Growth:
    day: date
    added: int
    usual: float


@dataclass(frozen=True)
class Health:
    by_type: Counter[str]
    by_age: dict[str, int]
    """Empty where there are no dates."""
    by_day: dict[date, int]
    tokens: int
    file_bytes: int
    hits: Share | None
    """None for a strategy that scores nothing."""
    milliseconds: list[float]
    failures: list[str]


@dataclass(frozen=True)
class Expiry:
    entry: ListedItem
    relevance: float
    expires: datetime | None
    expired: bool


def health(inspector: Inspector) -> Health:
    entries, saved, now = inspector.entries(), inspector.saved, inspector.kit.now
    failures = [f"Turn {event.turn + 1}: {event.text}" for event in saved.events if event.kind == FAILURE]
    try:
        hits, milliseconds = _retrieval(inspector)
    except StoreDown as error:
        hits, milliseconds, failures = None, [], [*failures, f"Now: {error}"]
    dates = sorted(entry.item.when for entry in entries if entry.item.when)
    ages = Counter(_age(now - when) for when in dates if now)
    return Health(
        by_type=Counter(entry.type for entry in entries),
        by_age={name: ages[name] for name in AGES} if ages else {},
        by_day=Counter(when.date() for when in dates),
        tokens=sum(inspector.kit.count(entry.text) for entry in entries),
        file_bytes=sum(path.stat().st_size for path in inspector.kit.folder.rglob("*") if _holds_data(path.name)),
        hits=hits,
        milliseconds=milliseconds,
        failures=failures,
    )


def sudden_growth(by_day: dict[date, int]) -> list[Growth]:
    """List the days that added several times as much as was usual before them."""
    counts = list(by_day.values())
    usual = [median(counts[:number]) if number else 0 for number in range(len(counts))]
    return [
        Growth(day, added, before)
        for (day, added), before in zip(by_day.items(), usual, strict=True)
        if before and added >= max(GROWTH_FROM, GROWTH_FACTOR * before)
    ]


def expiries(entries: Sequence[ListedItem], now: datetime) -> list[Expiry]:
    """Describe the items that age, as they stand at `now`, in the order in which they expire."""
    found = []
    for entry in entries:
        lifetimes, kind, when = entry.shelf.lifetimes, entry.item.kind, entry.item.when
        if when and kind in lifetimes.days:
            days = lifetimes.days[kind]
            expires = when + timedelta(days) if 0 < days < (datetime.max - when).days else None
            found.append(Expiry(entry, lifetimes.relevance(when, now), expires, lifetimes.expired(kind, when, now)))
    return sorted(found, key=lambda expiry: expiry.expires or datetime.max)


def _retrieval(inspector: Inspector) -> tuple[Share | None, list[float]]:
    """Measure retrieval with the probes' questions, or else with the last messages against the items before each."""
    saved = inspector.saved
    asked = [(question, len(saved.turns)) for question in dict.fromkeys(saved.questions)]
    asked = asked or [(turn.user, turn.position) for turn in saved.turns[1:] if turn.user]
    inspector.context("Load the models, which is not retrieval.", saved.budget)
    found, milliseconds = [], []
    for query, position in asked[-QUERIES:]:
        started = time.perf_counter()
        inspector.context(query, saved.budget)
        milliseconds.append(1000 * (time.perf_counter() - started))
        if (hits := inspector.hits(query)) is not None:
            found.append(any(hit.match >= HIT and min(hit.item.turns, default=0) < position for hit in hits))
    return Share.of(found) if found else None, milliseconds


def _age(elapsed: timedelta) -> str:
    return next(name for name, days in AGES.items() if elapsed.days <= days)


def _holds_data(name: str) -> bool:
    return not name.endswith("-shm") and not name.startswith(".")
