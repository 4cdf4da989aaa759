"""The forgetting curve: how often a fact is delivered, by how many turns ago it was said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memlab.base.statistics import Share
from memlab.conversation.scenario import Probe, split_evidence
from memlab.lab.play.record import RunRecord
from memlab.lab.results.totals import Total

MOST_BANDS, LEAST_PROBES = 6, 4


@dataclass(frozen=True)
class Band:
    youngest: int
    oldest: int
    shares: dict[str, Share]
    """By strategy."""

    @property
    def title(self) -> str:
        return f"{self.youngest:,}" if self.youngest == self.oldest else f"{self.youngest:,}–{self.oldest:,}"


def age_of(probe: Probe, record: RunRecord) -> int | None:
    """Count the turns between a probe's oldest evidence and its question."""
    said = [record.positions[split_evidence(reference)[0]] for reference in probe.evidence]
    return record.asked_after(probe) - min(said) if said and probe.answers else None


def bands_of(found: Sequence[Total]) -> list[Band]:
    """Give the curves of totals from the same results, on the probes that decide."""
    scored = [row.scored for row in found[0].deciding]
    ages = [age_of(each.probe, found[0].plays[each.conversation].record) for each in scored]
    delivered = {total.name: [row.mark.delivered for row in total.deciding] for total in found}
    return bands(ages, delivered, [each.conversation for each in scored])


def bands(
    ages: Sequence[int | None], delivered: Mapping[str, Sequence[bool | None]], conversations: Sequence[int] = ()
) -> list[Band]:
    """Make bands of about equal size. A probe counts only where every strategy has an outcome for it."""
    known = sorted(
        (age, n) for n, age in enumerate(ages) if age is not None and all(o[n] is not None for o in delivered.values())
    )
    wanted = max(min(MOST_BANDS, len(known) // LEAST_PROBES), 2)
    groups: dict[int, list[tuple[int, int]]] = {}
    band_of: dict[int, int] = {}
    for rank, (age, number) in enumerate(known):
        groups.setdefault(band_of.setdefault(age, rank * wanted // len(known)), []).append((age, number))

    def band(group: list[tuple[int, int]]) -> Band:
        parts: dict[int, list[int]] = {}
        for _, number in group:
            parts.setdefault(conversations[number] if conversations else 0, []).append(number)
        shares = {name: Share.pooled([o[n] for n in part] for part in parts.values()) for name, o in delivered.items()}
        return Band(group[0][0], group[-1][0], shares)

    return [band(group) for group in groups.values()]
