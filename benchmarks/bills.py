"""How near the replay comes to the bills of real logs: `python benchmarks/bills.py LOG...`."""

import sys
from pathlib import Path

from memlab.base.formatting import money
from memlab.importers import read_file
from memlab.lab.bills.bill_check import BillCheck
from memlab.lab.bills.log_bill import bill_of
from memlab.models.tokens import TokenCounter


def main() -> None:
    print("| Log | Requests | Compactions | Misses | Billed | Replayed | Gap |\n| --- |" + " ---: |" * 6)
    for path in map(Path, sys.argv[1:]):
        bill = bill_of(read_file(path).pick(), TokenCounter())
        found = bill and BillCheck(bill)
        if not (found and found.billed_usd and found.replayed_usd):
            sys.exit(f"{path} has no usage on a model with a known price. Give logs that record their bills.")
        cells = [path.stem, found.requests, found.compactions, found.misses, money(found.billed_usd)]
        cells += [money(found.replayed_usd), f"{found.replayed_usd / found.billed_usd - 1:+.1%}"]
        print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
