"""Print how often a result must be fetched again in the 15 requests after a context shrank, on logs with usage."""

import sys
from collections import Counter
from collections.abc import Sequence

from memlab.importers import read_file
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.play.strategy_result import StrategyResult

COMPARED = ("compact:at=100000", "clear:at=50000", "clear:at=30000")
REQUESTS_AFTER, SHRUNK_TO = 15, 0.8


def counts(result: StrategyResult) -> Counter[str]:
    requests = [((position, made.step), made) for position, turn in enumerate(result.turns) for made in turn.requests]
    sizes = [made.unscaled_input for _, made in requests]
    shrank = [n for n in range(1, len(sizes)) if sizes[n] < SHRUNK_TO * sizes[n - 1]]
    after = {place for n in shrank for place, _ in requests[n : n + REQUESTS_AFTER]}
    fetched = [(found.turn, found.step) in after for found in result.risk.refetches] if result.risk else []
    return Counter(shrank=len(shrank), requests=len(after), fetched=sum(fetched), in_all=len(fetched))


def main(files: Sequence[str]) -> None:
    totals: dict[str, Counter[str]] = {}
    for file in files:
        for result in (
            Run(read_file(file).pick(), COMPARED, Settings(answers=False), keep_stores=False).execute().played
        ):
            totals.setdefault(result.name, Counter()).update(counts(result))
    print("| Context | Times it shrank | Fetched again in the next 15 requests | A request | Fetched again in all |")
    print("|---|---|---|---|---|")
    for name, found in totals.items():
        rate = found["fetched"] / max(found["requests"], 1)
        print(f"| `{name}` | {found['shrank']} | {found['fetched']} | {rate:.2f} | {found['in_all']} |")


if __name__ == "__main__":
    main(sys.argv[1:])
