"""How long each type of memory lasts, and how it fades. The clock is the conversation's; without dates nothing ages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, TypeVar

Kind = Literal["profile", "preference", "goal", "other", "transient"]
FactType = Literal["profile", "preference", "relationship", "goal"]
DAYS: dict[str, int] = {"profile": 1826, "preference": 365, "goal": 180, "other": 90, "transient": 7}
"""The days that each type lasts, with the longest first."""
HALF_LIFE_DAYS = 90
DECAY_WEIGHT = 0.05

K = TypeVar("K", bound=str)


@dataclass(frozen=True)
class Lifetimes:
    """The days that each type of memory lasts, and its half-life. Zero days means that it never ends or fades."""

    days: Mapping[str, int] = field(default_factory=lambda: DAYS)
    half_life_days: int = HALF_LIFE_DAYS
    decay_weight: float = DECAY_WEIGHT

    def cutoff(self, kind: str, now: datetime | None) -> datetime | None:
        """Give the moment before which a memory of this type has expired, if there is one."""
        days = self.days.get(kind, 0)
        return now - timedelta(days) if now and 0 < days < now.toordinal() else None

    def expired(self, kind: str, when: datetime | None, now: datetime | None) -> bool:
        cutoff = self.cutoff(kind, now)
        return bool(when and cutoff and when < cutoff)

    def relevance(self, when: datetime | None, now: datetime | None) -> float:
        if not (when and now and self.half_life_days):
            return 1.0
        return float(0.5 ** (max(now - when, timedelta()) / timedelta(self.half_life_days)))

    def score(self, match: float, when: datetime | None, now: datetime | None) -> float:
        """Lower a match a little with age. Matches lie close together, so at full weight age alone would rank them."""
        return round(match * float(self.relevance(when, now) ** self.decay_weight), 5)


FOREVER = Lifetimes({}, 0)


def most_lasting(*kinds: K) -> K:
    return min(kinds, key=list(DAYS).index)
