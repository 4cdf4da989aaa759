"""The gates that turn a run into an exit status: a floor, a ceiling, a baseline, and what must not be sent."""

import argparse
import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from memlab.base import formats
from memlab.base.errors import MemlabError, first_problem
from memlab.base.files import decode, write_atomic
from memlab.base.formatting import money, percent
from memlab.builtin.marking import gives
from memlab.cli.terminal import say
from memlab.conversation.scenario import Probe
from memlab.lab.play.record import AS_LOGGED, RunRecord
from memlab.lab.results.totals import Results, totals

FORBIDDING_KINDS = ("forgotten", "forbidden")
"""The `stale` values of such a probe must not be in its context."""


def falls_short(least: float | None, results: Results) -> bool:
    """Say why any strategy is below the floor. What could not be measured does not pass."""
    if least is None:
        return False
    shares = {total.name: total.headline for total in totals(results) if not total.is_as_logged}
    misses = [
        f"{name} {results.measure} {found} probes ({percent(found.value, 1)})"
        for name, found in shares.items()
        if found.value is not None and found.value < least - 1e-9
    ]
    if not any(found.total for found in shares.values()):
        misses.append("no probe could be scored")
    elif results.failed_probes:
        misses.append(f"{results.failed_probes:,} of the probes failed, and so were not measured")
    for miss in misses:
        say(f"--fail-under {100 * least:g}% is not met: {miss}.")
    return bool(misses)


class RunGate:
    """The gates of `run`. Make it before the run, so that a baseline that cannot be read costs nothing."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._baseline = Baseline.read(args.baseline) if args.baseline else None

    def status(self, results: Results) -> int:
        """Say what is not met. A baseline is saved only from a run that meets all the rest."""
        args = self._args
        if all(flag is None for flag in (args.fail_under, args.max_cost, args.baseline, args.save_baseline)):
            return 0
        (record,) = results.records
        short, now = falls_short(args.fail_under, results), Baseline.of(results)
        misses = leaks(record)
        for name, measured in now.strategies.items() if args.max_cost is not None else ():
            if measured.cost_usd is None:
                misses.append(f"--max-cost is not met: the cost of {name} is unknown; see the notes on the run")
            elif measured.cost_usd > args.max_cost:
                misses.append(f"--max-cost is not met: {name} costs {money(measured.cost_usd)}")
        if self._baseline:
            misses += [f"--baseline is not met: {miss}" for miss in self._baseline.setbacks(now, args.cost_rise)]
        if args.save_baseline and (short or misses or not record.clean):
            misses.append(f"{args.save_baseline} was not written, since this run did not pass")
        elif args.save_baseline:
            write_atomic(args.save_baseline, now.model_dump_json(indent=2) + "\n")
        for miss in misses:
            say(f"{miss}.")
        return int(short or bool(misses))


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
