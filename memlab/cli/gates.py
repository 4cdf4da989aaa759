"""The gates that turn a run into an exit status: a floor, a ceiling, a baseline, and what must not be sent."""

import argparse

from memlab.base.files import write_atomic
from memlab.base.formatting import money, percent
from memlab.cli.terminal import say
from memlab.lab.results.gate import Baseline, leaks
from memlab.lab.results.totals import Results, totals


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
    """Made before the run, so that a baseline that cannot be read costs nothing."""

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
