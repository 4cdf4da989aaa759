"""What strategies save and risk on real coding logs, against their bills: `python benchmarks/coding.py LOG...`."""

import sys
from pathlib import Path

from memlab.base.formatting import percent
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab.bills.costs import Play
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.record import AS_LOGGED, Settings
from memlab.lab.play.run import Run

NAMES = ("fused:steps=true", "clear", "clear:cold=true", "compact")
BUDGETS = (16_000, 32_000, 48_000, 64_000)


def row(records, name, budget):
    results = [(record, next(result for result in record.played if result.name == name)) for record in records]
    bill = sum(Play(record, record.as_logged, Pricing()).cost.total for record in records)
    cost = sum(Play(record, result, Pricing()).cost.total for record, result in results)
    refetch = sum(Play(record, result, Pricing()).refetch_usd or 0 for record, result in results)
    actions = [action for _, result in results if result.risk for action in result.risk.actions]
    whole = sum(action.whole for action in actions) / len(actions)
    kept = sum(action.instructions_kept for action in actions) / sum(action.instructions for action in actions)
    shares = map(percent, (1 - cost / bill, 1 - (cost + refetch) / bill, whole, kept))
    return f"| `{name}` | {budget} | {' | '.join(shares)} |"


def main() -> None:
    engine, logs = Engine(), [read_file(Path(path)).pick() for path in sys.argv[1:]]
    print("| Strategy | Budget | Saving | With fetching again | Actions whole | Instructions kept |")
    print("| --- |" + " ---: |" * 5)
    for budget in BUDGETS:
        settings = Settings(answers=False, budget=budget)
        records = [Run(log, NAMES, settings, engine, keep_stores=False).execute() for log in logs]
        for name in NAMES:
            print(row(records, name, f"{budget:,}"), flush=True)
    print(row(records, AS_LOGGED, "–"))


if __name__ == "__main__":
    main()
