"""`--fail-under`, which turns fidelity into an exit status."""

import argparse
from collections.abc import Mapping
from typing import TYPE_CHECKING

from memlab.cli._shared import say

if TYPE_CHECKING:
    from memlab.lab.record import RunRecord
    from memlab.statistics import Share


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


def falls_short(least: float | None, shares: Mapping[str, "Share"], measure: str, failed_probes: int) -> bool:
    """Says why. What could not be measured does not pass."""
    if least is None:
        return False
    misses = [
        f"{name} {measure} {found} probes ({found.value:.1%})"
        for name, found in shares.items()
        if found.value is not None and found.value < least - 1e-9
    ]
    if not any(found.total for found in shares.values()):
        misses.append("no probe could be scored")
    elif failed_probes:
        misses.append(f"{failed_probes:,} of the probes failed, and so were not measured")
    for miss in misses:
        say(f"--fail-under {100 * least:g}% is not met: {miss}.")
    return bool(misses)


def run_falls_short(least: float | None, record: "RunRecord") -> int:
    from memlab.lab.standings import headline_measure, standings

    shares = {standing.name: standing.headline for standing in standings(record)} if least is not None else {}
    failed = {probe.probe for result in record.played for probe in result.probes if probe.verdict == "error"}
    return int(falls_short(least, shares, headline_measure(record), len(failed)))
