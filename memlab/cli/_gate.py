"""The gates that turn a run into an exit status: a floor, a ceiling, a baseline, and what must not be sent."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from memlab.base.files import write_atomic
from memlab.base.formatting import money
from memlab.cli._shared import dollars, say

if TYPE_CHECKING:
    from memlab.lab.results.totals import Results


def share(text: str) -> float:
    """0.8, 80 and 80% are the same."""
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if not 0 <= number <= 100:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share, such as 0.8 or 80%")
    return number / 100 if text.endswith("%") or number > 1 else number


def add_fail_under(parser: argparse.ArgumentParser) -> None:
    about = "exit with 1 if any strategy's fidelity is below this, such as 0.8 or 80%%"
    parser.add_argument("--fail-under", type=share, metavar="SHARE", help=about)


def add_run_gates(parser: argparse.ArgumentParser) -> None:
    add_fail_under(parser)
    add = parser.add_argument
    add("--max-cost", type=dollars, metavar="USD", help="exit with 1 if any strategy's cost is above this")
    add("--save-baseline", type=Path, metavar="FILE", help="write each strategy's cost and the probes that it passes")
    add("--baseline", type=Path, metavar="FILE", help="exit with 1 if a probe newly fails or a cost has risen")
    add("--cost-rise", type=share, default=0.1, metavar="SHARE", help="the rise that --baseline allows (10%%)")


def falls_short(least: float | None, results: "Results") -> bool:
    """Say why any strategy is below the floor. What could not be measured does not pass."""
    from memlab.lab.results.totals import totals

    if least is None:
        return False
    shares = {total.name: total.headline for total in totals(results) if not total.is_as_logged}
    misses = [
        f"{name} {results.measure} {found} probes ({found.value:.1%})"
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
        from memlab.lab.results.gate import Baseline

        self._args = args
        self._baseline = Baseline.read(args.baseline) if args.baseline else None

    def status(self, results: "Results") -> int:
        """Say what is not met. A baseline is saved only from a run that meets all the rest."""
        from memlab.lab.results.gate import Baseline, leaks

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
