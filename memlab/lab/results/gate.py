"""What a run must meet in CI besides a floor: nothing forbidden sent, and nothing worse than a saved baseline."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from memlab.base import formats
from memlab.base.errors import MemlabError, first_problem
from memlab.base.files import decode
from memlab.base.formatting import money
from memlab.builtin.marking import gives
from memlab.conversation.scenario import Probe
from memlab.lab.play.record import AS_LOGGED, RunRecord
from memlab.lab.results.totals import Results, totals

FORBIDDING_KINDS = ("forgotten", "forbidden")
"""The `stale` values of such a probe must not be in its context."""


class Measured(BaseModel):
    cost_usd: float | None
    passed: list[str]


class Baseline(BaseModel):
    memlab_baseline: int
    conditions: dict[str, str]
    """What must be the same in two runs for their figures to compare."""
    strategies: dict[str, Measured]

    @classmethod
    def of(cls, results: Results) -> "Baseline":
        (record,) = results.records
        strategies = {}
        for total in totals(results):
            marks = zip(record.scenario.probes, total.result.probes, strict=True)
            passed = [_name(record, probe) for probe, mark in marks if results.passed(mark)]
            if not total.is_as_logged:
                strategies[total.name] = Measured(cost_usd=total.cost_usd, passed=passed)
        conditions = {"measure": results.measure, "price": _price(results), "tokenizer": record.tokenizer}
        return cls(memlab_baseline=formats.BASELINE.version, conditions=conditions, strategies=strategies)

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        try:
            return cls.model_validate(formats.BASELINE.upgraded(json.loads(decode(path.read_bytes(), path.name)), path))
        except (ValueError, OSError) as error:
            cause = first_problem(error) if isinstance(error, ValidationError) else getattr(error, "strerror", error)
            raise MemlabError(f"{path} is not a baseline ({cause}). Write one with --save-baseline.") from None

    def setbacks(self, now: "Baseline", cost_rise: float) -> list[str]:
        """Say what is worse now. `cost_rise` is the share by which a cost may grow."""
        if changed := [name for name, value in now.conditions.items() if self.conditions.get(name) != value]:
            return [f"its {name} is {self.conditions.get(name)}, not {now.conditions[name]}" for name in changed]
        found = []
        for name, measured in now.strategies.items():
            if (before := self._counterpart(name, now)) is None:
                found.append(f"it has no strategy to compare {name} with")
                continue
            found += [f"{name} no longer passes {probe}" for probe in before.passed if probe not in measured.passed]
            old, new = before.cost_usd, measured.cost_usd
            if old and new is None:
                found.append(f"the cost of {name} is no longer known")
            elif old and new and new > old * (1 + cost_rise) + 1e-12:
                found.append(f"{name} costs {money(new)}, which is {new / old - 1:.0%} more than {money(old)}")
        return found

    def _counterpart(self, name: str, now: "Baseline") -> Measured | None:
        """Find the baseline's strategy of that name, or else the only one that this one can have replaced."""
        if name in self.strategies:
            return self.strategies[name]
        gone = [old for old in self.strategies if old not in now.strategies]
        gone = [old for old in gone if old.partition(":")[0] == name.partition(":")[0]] or gone
        return self.strategies[gone[0]] if len(gone) == 1 else None


def leaks(record: RunRecord) -> list[str]:
    """Name each probe whose context holds what must not be sent. The value itself stays out of a CI log."""
    found = []
    for number, probe in enumerate(record.scenario.probes):
        if probe.kind == "forbidden" and not probe.stale:
            found.append(f"{_name(record, probe)} is of the kind forbidden, but has no values under `stale`")
        for result in record.played if probe.kind in FORBIDDING_KINDS else []:
            if result.id != AS_LOGGED and any(gives(record.probe_text(result, number), value) for value in probe.stale):
                found.append(f"{result.name} sends a {probe.kind} value with {_name(record, probe)}")
    return found


def _price(results: Results) -> str:
    pricing, bill = results.pricing, results.records[0].bill
    price = pricing.price(bill)
    text = price.model if price else "unknown"
    text += " with caching" if pricing.caches(bill) else ""
    return f"{text} for {pricing.cache_minutes} minutes" if pricing.cache_minutes else text


def _name(record: RunRecord, probe: Probe) -> str:
    """Name a probe by what it asks and when, since ids shift when one is added."""
    step = f", step {probe.need.step}" if probe.need else ""
    turn = record.asked_after(probe) + 1
    when = "" if turn == len(record.exchanges) and not step else f" (turn {turn}{step})"
    return f'"{probe.question}"{when}'
