"""What a benchmark keeps of each conversation and strategy, and its totals over all of them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from memlab import formats
from memlab.files import write_atomic
from memlab.lab.record import Settings, StrategyResult
from memlab.models.prices import Price
from memlab.models.reader import READERS
from memlab.probes.result import Cause, Verdict
from memlab.recommend.forgetting_curve import Band, bands
from memlab.scenario import Probe, Scenario
from memlab.settings import home
from memlab.statistics import Paired, Share

# Prices step up only at multiples of this, so requests can be added up within a step and still be priced exactly.
_STEP_TOKENS = 1000


class Mark(BaseModel):
    verdict: Verdict
    counts: bool
    """False where it failed or cannot be scored."""
    delivered: bool | None
    cause: Cause | None
    evidence_recall: float | None
    f1: float | None
    answer: str | None
    context_tokens: int
    note: str = ""


class Cell(BaseModel):
    """One strategy on one conversation: small enough that hundreds of conversations fit in memory."""

    memlab_bench: int = formats.BENCH_RESULT.version
    marks: list[Mark] = []
    requests: list[tuple[int, int, int]] = []
    """How many, and their input and output tokens; upkeep included."""
    extractive: bool = False
    error: str = ""
    failures: list[str] = []

    @classmethod
    def of(cls, result: StrategyResult) -> "Cell":
        if result.error:
            return cls(error=result.error)
        sizes = [(request.input, request.output) for request in result.requests]
        steps: dict[int, tuple[int, int, int]] = {}
        for sent, written in sizes + [(call.input_tokens, call.output_tokens) for call in result.upkeep_calls]:
            number, total_sent, total_written = steps.get(step := (sent - 1) // _STEP_TOKENS, (0, 0, 0))
            steps[step] = number + 1, total_sent + sent, total_written + written
        kept = set(Mark.model_fields)
        return cls(
            marks=[
                Mark(counts=p.scorable and p.verdict != "error", **p.model_dump(include=kept)) for p in result.probes
            ],
            requests=list(steps.values()),
            extractive=any(call.stand_in for call in result.upkeep_calls),
            failures=[event.text for event in result.failures]
            + [p.note for p in result.probes if p.verdict == "error"],
        )

    @classmethod
    def saved(cls, key: str) -> "Cell | None":
        """Load a saved cell. A missing or damaged file gives None, and the work is then done again."""
        with suppress(OSError, ValueError):
            cell = cls.model_validate(formats.BENCH_RESULT.upgraded(json.loads(_path(key).read_bytes()), _path(key)))
            return cell if cell.marks else None
        return None

    def save(self, key: str) -> None:
        write_atomic(_path(key), self.model_dump_json())

    def cost(self, price: Price) -> float:
        total = 0.0
        for number, sent, written in self.requests:
            size, longer = divmod(sent, number)  # as many requests of nearly equal size, which cost the same in all
            total += price.cost(size, written) + (number - longer - 1) * price.cost(size, 0)
            total += longer * price.cost(size + 1, 0)
        return total


def bench_folder() -> Path:
    return home() / "bench"


def _path(key: str) -> Path:
    return bench_folder() / f"{key}.json"


@dataclass
class Entrant:
    name: str
    colour: str
    marker: str
    rewrites_text: bool
    ignores_budget: bool


@dataclass(frozen=True)
class Conversation:
    number: int
    """In the file, from 1."""
    scenario: Scenario
    ages: list[int | None]
    cells: dict[str, Cell]


@dataclass(frozen=True)
class Row:
    """One probe, with every strategy's mark."""

    conversation: Conversation
    probe: Probe
    age: int | None
    marks: dict[str, Mark]


@dataclass(frozen=True)
class Total:
    entrant: Entrant
    headline: Share
    delivered: Share
    answered: Share
    abstained: Share
    evidence_recall: Share
    f1: Share
    context_tokens: float | None
    """The mean for a probe."""
    cost: float | None
    """The mean for a conversation, without prompt caching."""

    @property
    def name(self) -> str:
        return self.entrant.name


@dataclass
class Results:
    """The conversations that every strategy has finished. One that failed on any is left out of all figures."""

    entrants: list[Entrant]
    conversations: list[Conversation]
    settings: Settings
    tokenizer: str
    planned: int
    without_probes: int = 0
    stopped: str = ""
    errors: dict[str, str] = field(init=False)
    rows: list[Row] = field(init=False)
    unranked: int = field(init=False)
    """Probes that failed or cannot be scored for some strategy, and so count for none."""

    def __post_init__(self) -> None:
        self.errors = {
            name: f"conversation {conversation.number}. {cell.error}"
            for conversation in reversed(self.conversations)
            for name, cell in conversation.cells.items()
            if cell.error
        }
        self.entrants = [entrant for entrant in self.entrants if entrant.name not in self.errors]
        rows = list(self._rows()) if self.entrants else []
        self.rows = [row for row in rows if all(mark.counts for mark in row.marks.values())]
        self.unranked = len(rows) - len(self.rows)

    @property
    def measure(self) -> str:
        return "answered" if self.settings.answers and self.settings.model not in READERS else "delivered"

    @property
    def kinds(self) -> list[str]:
        """Those that have a score, the commonest first."""
        found = [row.probe.kind for row in self.rows if row.probe.answers]
        return sorted(dict.fromkeys(found), key=found.count, reverse=True)

    def hit(self, mark: Mark) -> bool:
        return mark.verdict == "right" if self.measure == "answered" else bool(mark.delivered)

    def answerable(self, kind: str | None = None) -> list[Row]:
        return [row for row in self.rows if row.probe.answers and kind in (None, row.probe.kind)]

    def totals(self, price: Price | None = None, kind: str | None = None) -> list[Total]:
        """Rank the strategies by the headline measure; evidence recall would be unfair to one that rewrites text."""
        return sorted((self._total(entrant, price, kind) for entrant in self.entrants), key=lambda t: -t.headline.hits)

    def paired(self, first: str, second: str, kind: str | None = None) -> Paired:
        rows = self.answerable(kind)
        return Paired.of(*([self.hit(row.marks[name]) for row in rows] for name in (first, second)))

    def disagreements(self, first: str, second: str, kind: str | None = None) -> list[Row]:
        return [row for row in self.answerable(kind) if self.hit(row.marks[first]) != self.hit(row.marks[second])]

    def forgetting(self) -> list[Band]:
        rows = self.answerable()
        delivered = {entrant.name: [row.marks[entrant.name].delivered for row in rows] for entrant in self.entrants}
        return bands([row.age for row in rows], delivered)

    def _rows(self) -> Iterator[Row]:
        for conversation in self.conversations:
            for number, probe in enumerate(conversation.scenario.probes):
                marks = {entrant.name: conversation.cells[entrant.name].marks[number] for entrant in self.entrants}
                yield Row(conversation, probe, conversation.ages[number], marks)

    def _total(self, entrant: Entrant, price: Price | None, kind: str | None) -> Total:
        marks = [row.marks[entrant.name] for row in self.answerable(kind)]
        asked = marks if self.settings.answers else []
        unanswerable = [row for row in self.rows if self.settings.answers and not row.probe.answers and kind is None]
        cells = [conversation.cells[entrant.name] for conversation in self.conversations]
        return Total(
            entrant,
            headline=Share.of(map(self.hit, marks)),
            delivered=Share.of(bool(mark.delivered) for mark in marks),
            answered=Share.of(mark.verdict == "right" for mark in asked),
            abstained=Share.of(row.marks[entrant.name].verdict == "right" for row in unanswerable),
            evidence_recall=Share.of(mark.evidence_recall for mark in marks),
            f1=Share.of(mark.f1 for mark in asked),
            context_tokens=sum(mark.context_tokens for mark in marks) / len(marks) if marks else None,
            cost=sum(cell.cost(price) for cell in cells) / len(cells) if price and cells else None,
        )
