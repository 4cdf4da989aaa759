"""Runs for `locomo.py`. Each result is saved as it comes, under a key that covers its input and memlab's code."""

import json
import random
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from memlab.errors import MemlabError
from memlab.files import write_atomic
from memlab.lab.record import Settings
from memlab.lab.run import Run
from memlab.models.engine import Engine
from memlab.scenario import Scenario
from memlab.settings import home
from memlab.strategies.registry import parse_spec

FORMAT_VERSION = 1
SEED = 0


@dataclass(frozen=True)
class Mark:
    """One strategy on one probe."""

    kind: str
    recall: float | None
    delivered: bool | None
    f1: float | None
    tokens: int


class Runs:
    def __init__(self) -> None:
        self.engine = Engine()
        self.failures: dict[str, str] = {}
        self._folder = home() / "benchmarks" / f"locomo-{FORMAT_VERSION}"

    def marks(self, name: str, scenarios: Sequence[Scenario], budget: int, answers: bool = False) -> list[Mark] | None:
        """None if the strategy failed on any of them, so that a failure never reads as a low score."""
        settings = Settings(budget=None if parse_spec(name).strategy.ignores_budget else budget, answers=answers)
        found = []
        for scenario in scenarios:
            run = Run(scenario, [name], settings, self.engine)
            path = self._folder / f"{run.record.results[0].key}.json"
            if not path.is_file():
                print(f"{name} at {budget:,}{', answering' * answers}: {scenario.title}", file=sys.stderr)
                if (marks := self._execute(run)) is None:
                    return None
                write_atomic(path, json.dumps([asdict(mark) for mark in marks]))
            found += [Mark(**saved) for saved in json.loads(path.read_bytes())]
        return found

    def _execute(self, run: Run) -> list[Mark] | None:
        record = run.execute()
        result = record.results[0]
        if record.stopped:
            raise MemlabError(record.stopped)
        if not record.clean:
            reasons = [result.error, *(event.text for event in result.failures), *(p.note for p in result.probes)]
            self.failures[result.name] = next(filter(None, reasons), "It failed.")
            return None
        return [
            Mark(probe.kind, found.evidence_recall, found.delivered, found.f1, found.context_tokens)
            for probe, found in zip(record.scenario.probes, result.probes, strict=True)
        ]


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
