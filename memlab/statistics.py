"""How sure a share is, and whether two strategies really differ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb, sqrt

from memlab.formatting import NOT_MEASURED

Z_95 = 1.96
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Share:
    """The mean of `total` scores between 0 and 1."""

    hits: float = 0
    total: int = 0

    @classmethod
    def of(cls, scores: Iterable[float | None]) -> "Share":
        measured = [score for score in scores if score is not None]
        return cls(sum(measured), len(measured))

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval. For scores between 0 and 1, which vary less than hits and misses, it errs wide."""
        if not self.total:
            return None
        n, z2 = self.total, Z_95**2
        centre = (self.hits + z2 / 2) / (n + z2)
        half = Z_95 * sqrt(self.hits * (n - self.hits) / n + z2 / 4) / (n + z2)
        return max(centre - half, 0), min(centre + half, 1)

    def __str__(self) -> str:
        return f"{self.hits:,.0f} of {self.total:,}" if self.total else NOT_MEASURED

    def in_full(self, counted: bool = True) -> str:
        """`12 of 14 (60–96%)`, or for a mean score `0.81 (0.60–0.93, n=14)`."""
        if not self.interval:
            return NOT_MEASURED
        low, high = self.interval
        if counted:
            return f"{self} ({100 * low:.0f}–{high:.0%})"
        return f"{self.value:.2f} ({low:.2f}–{high:.2f}, n={self.total:,})"


@dataclass(frozen=True)
class Paired:
    """Two strategies on the same probes. Only those on which they disagree say anything."""

    only_first: int
    only_second: int

    @classmethod
    def of(cls, first: Sequence[bool], second: Sequence[bool]) -> "Paired":
        pairs = list(zip(first, second, strict=True))
        return cls(pairs.count((True, False)), pairs.count((False, True)))

    @property
    def p_value(self) -> float:
        """McNemar's exact test, two-sided."""
        n, fewer = self.only_first + self.only_second, min(self.only_first, self.only_second)
        return min(1.0, float(2 * sum(comb(n, k) for k in range(fewer + 1)) / 2**n))

    @property
    def clear(self) -> bool:
        return self.p_value < SIGNIFICANT
