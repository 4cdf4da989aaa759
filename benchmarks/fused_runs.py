"""Runs for `locomo.py`. Each result is saved as it comes, under a key that covers its input and memlab's code."""

import json
import multiprocessing
import random
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from memlab.base.files import write_atomic
from memlab.base.settings import home
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab.bills.costs import Play
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.memory.strategies.parts.catalogue import parse_spec

FORMAT_VERSION = 2
PRICED_AS = "claude-sonnet-4-5"
SEED = 0


@dataclass(frozen=True)
class Mark:
    """One strategy on one probe."""

    kind: str
    recall: float | None
    delivered: bool | None
    f1: float | None
    tokens: int
    quotes_answer: bool
    """The context holds the first answer, letter for letter."""


class Runs:
    def __init__(self, jobs: int = 1) -> None:
        self.engine = Engine()
        self.failures: dict[str, str] = {}
        self._folder = home() / "benchmarks" / f"locomo-{FORMAT_VERSION}"
        self._workers = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) if jobs > 1 else None

    def marks(self, name: str, scenarios: Sequence[Scenario], budget: int, answers: bool = False) -> list[Mark] | None:
        """None if the strategy failed on any of them, so that a failure never reads as a low score."""
        results = self._results(name, scenarios, budget, answers)
        return None if results is None else [Mark(**saved) for result in results for saved in result["marks"]]

    def cost(self, name: str, scenarios: Sequence[Scenario], budget: int) -> float | None:
        """In dollars, with prompt caching."""
        results = self._results(name, scenarios, budget, answers=False)
        return None if results is None else sum(result["usd"] for result in results)

    def _results(self, name: str, scenarios: Sequence[Scenario], budget: int, answers: bool) -> list[Any] | None:
        settings = Settings(budget=None if parse_spec(name).strategy.ignores_budget else budget, answers=answers)
        keys = [Run(scenario, [name], settings, self.engine).record.results[0].key for scenario in scenarios]
        paths = [self._folder / f"{key}.json" for key in keys]
        if missing := {path: scenario for path, scenario in zip(paths, scenarios, strict=True) if not path.is_file()}:
            print(f"{name} at {budget:,}: {len(missing)} to {'answer' if answers else 'run'}", file=sys.stderr)
            if answers or not self._workers:  # the reader uses every core by itself
                failures = list(map(partial(_execute, name, settings, engine=self.engine), missing, missing.values()))
            else:
                failures = list(self._workers.map(partial(_execute, name, settings), missing, missing.values()))
            if any(failures):
                self.failures[name] = next(filter(None, failures))
                return None
        return [json.loads(path.read_bytes()) for path in paths]


_workers_engine = cache(Engine)


def _execute(name: str, settings: Settings, path: Path, scenario: Scenario, engine: Engine | None = None) -> str:
    """Saves the marks at `path`, or returns why there are none."""
    record = Run(scenario, [name], settings, engine or _workers_engine(), keep_stores=False).execute()
    result = record.results[0]
    if not record.clean:
        reasons = [record.stopped, result.error, *(e.text for e in result.failures), *(p.note for p in result.probes)]
        return next(filter(None, reasons), "No reason was given.")
    marks = [
        Mark(
            probe.kind,
            found.evidence_recall,
            found.delivered,
            found.f1,
            found.context_tokens,
            not probe.need and any(answer in record.context(result, found.sent).text for answer in probe.answers[:1]),
        )
        for probe, found in zip(scenario.probes, result.probes, strict=True)
    ]
    cost = Play(record, result, Pricing(PRICED_AS, caching=True)).cost
    assert cost
    write_atomic(path, json.dumps({"marks": list(map(asdict, marks)), "usd": cost.total}))
    return ""


def answerable(scenarios: Sequence[Scenario]) -> list[Scenario]:
    """Only the probes that have an answer and name their evidence. In LoCoMo, those are of categories 1 to 4."""
    kept = [(scenario, [p for p in scenario.probes if p.answers and p.evidence]) for scenario in scenarios]
    return [scenario.changed(probes=probes) for scenario, probes in kept if probes]


def sampled(scenarios: Sequence[Scenario], size: int) -> list[Scenario]:
    """The same `size` probes every time."""
    everything = [(number, probe.id) for number, scenario in enumerate(scenarios) for probe in scenario.probes]
    drawn = set(random.Random(SEED).sample(everything, min(size, len(everything))))
    return answerable(
        [
            scenario.changed(probes=[probe for probe in scenario.probes if (number, probe.id) in drawn])
            for number, scenario in enumerate(scenarios)
        ]
    )
