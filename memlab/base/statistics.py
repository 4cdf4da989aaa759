"""How sure a share is, and whether two strategies really differ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import comb, sqrt
from statistics import NormalDist

import numpy as np

from memlab.base.formatting import NOT_MEASURED, enough_decimals

Z_95 = 1.96
SIGNIFICANT = 0.05
MANY_CONVERSATIONS = 10
"""From this many, two strategies are compared by conversation. Fewer could hardly ever show a lead that way."""
_RESAMPLES = 2000


@dataclass(frozen=True)
class Share:
    """The mean of `total` scores between 0 and 1."""

    hits: float = 0
    total: int = 0
    parts: tuple[tuple[float, int], ...] = field(default=(), compare=False, repr=False)
    """The hits and the total of each conversation, where it pools several."""

    @classmethod
    def pooled(cls, conversations: Iterable[Iterable[float | None]]) -> "Share":
        parts = tuple((share.hits, share.total) for share in map(cls.of, conversations) if share.total)
        return cls(sum(hits for hits, _ in parts), sum(total for _, total in parts), parts)

    @classmethod
    def of(cls, scores: Iterable[float | None]) -> "Share":
        measured = [score for score in scores if score is not None]
        return cls(sum(measured), len(measured))

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Give Wilson's 95% interval, widened to that of resampled conversations, since their probes go together.

        For scores between 0 and 1, which vary less than hits and misses, Wilson's errs wide.
        """
        if not self.total:
            return None
        n, z2 = self.total, Z_95**2
        centre = (self.hits + z2 / 2) / (n + z2)
        half = Z_95 * sqrt(self.hits * (n - self.hits) / n + z2 / 4) / (n + z2)
        low, high = _resampled(self.parts) if len(self.parts) > 1 else (1, 0)
        return min(max(centre - half, 0), low), max(min(centre + half, 1), high)

    def __str__(self) -> str:
        return f"{self.hits:,.0f} of {self.total:,}" if self.total else NOT_MEASURED

    def in_full(self, counted: bool = True) -> str:
        """Write it as `12 of 14 (60–96%)`, or for a mean score `0.81 (0.60–0.93, n=14)`."""
        if not self.interval:
            return NOT_MEASURED
        low, high = self.interval
        if counted:
            return f"{self} ({100 * low:.0f}–{high:.0%})"
        return f"{self.value:.{enough_decimals(self.hits / self.total, 2)}f} ({low:.2f}–{high:.2f}, n={self.total:,})"


@dataclass(frozen=True)
class Paired:
    """Two strategies on the same probes. Only those on which they disagree say anything."""

    only_first: int
    only_second: int
    leads: tuple[int, ...] = field(default=(), compare=False)
    """The first one's lead in each conversation, where there are many."""

    @classmethod
    def pooled(cls, first: Sequence[Sequence[bool]], second: Sequence[Sequence[bool]]) -> "Paired":
        each = [cls.of(*pair) for pair in zip(first, second, strict=True) if pair[0]]
        leads = tuple(p.only_first - p.only_second for p in each) if len(each) >= MANY_CONVERSATIONS else ()
        return cls(sum(p.only_first for p in each), sum(p.only_second for p in each), leads)

    @classmethod
    def of(cls, first: Sequence[bool], second: Sequence[bool]) -> "Paired":
        pairs = list(zip(first, second, strict=True))
        return cls(pairs.count((True, False)), pairs.count((False, True)))

    @property
    def p_value(self) -> float:
        """Give McNemar's exact two-sided test or, over many conversations, a test that flips each one's whole lead."""
        if self.leads:
            chances = np.ones(1)
            for lead in filter(None, map(abs, self.leads)):
                chances = (np.pad(chances, (0, lead)) + np.pad(chances, (lead, 0))) / 2
            behind = min(sum(max(side * lead, 0) for lead in self.leads) for side in (1, -1))
            return min(1.0, 2 * float(chances[: behind + 1].sum()))
        n, fewer = self.only_first + self.only_second, min(self.only_first, self.only_second)
        return min(1.0, float(2 * sum(comb(n, k) for k in range(fewer + 1)) / 2**n))

    @property
    def clear(self) -> bool:
        return self.p_value < SIGNIFICANT


@lru_cache(maxsize=1024)
def _resampled(parts: tuple[tuple[float, int], ...]) -> tuple[float, float]:
    """Give a seeded bootstrap interval. For few parts it would be too narrow, so it is widened by Student's t."""
    n, spare = len(parts), len(parts) - 1
    sums = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), _RESAMPLES) @ np.array(parts)
    tail = NormalDist().cdf(-sqrt(n / spare) * (Z_95 + 2.4 / spare + 3 / spare**2))
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [tail, 1 - tail])
    return float(low), float(high)
