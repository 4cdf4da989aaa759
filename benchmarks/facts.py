"""How many of the facts that a user stated earlier does each long-term strategy deliver?

Plays every scenario file in FOLDER with the built-in engine, and pools the probes that have an answer.
"""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, os.fspath(Path(__file__).resolve().parents[1]))

from memlab.base.errors import MemlabError
from memlab.base.formatting import counted, table
from memlab.base.statistics import Share
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run
from memlab.memory.store import folders

STRATEGIES = ["semantic", "facts", "hybrid", "episodic"]


def play(path: Path, names: list[str], budget: int) -> RunRecord:
    record = Run(read_file(path).pick(None), names, Settings(budget=budget, answers=False), Engine()).execute()
    for result in record.results:
        if result.store:
            folders.remove(folders.stores_folder() / result.store)
    if not record.clean:
        errors = [
            result.error or result.failures[0].text for result in record.results if result.error or result.failures
        ]
        raise MemlabError(f"{path.name} did not run to its end. {record.stopped or errors[0]}")
    return record


def report(records: list[RunRecord], budget: int) -> str:
    rows = [["strategy", "delivered (95%)", "share", "not stored", "not retrieved", "most tokens"]]
    for results in zip(*(record.results for record in records), strict=True):
        probes = [probe for result in results for probe in result.probes if probe.delivered is not None]
        if not probes:
            raise MemlabError("None of these scenarios has a probe with an answer. Add some.")
        causes, share = Counter(probe.cause for probe in probes), Share.of(probe.delivered for probe in probes)
        missed = [causes["not-stored"] + causes["lost-at-restart"], causes["not-retrieved"]]
        largest = max(probe.context_tokens for probe in probes)
        rows.append(
            [results[0].name, share.in_full(), f"{share.hits / share.total:.1%}", *map(str, [*missed, largest])]
        )
    turns = sum(len(record.exchanges) for record in records)
    size = f"{counted(len(records), 'conversation')}, {counted(turns, 'turn')}"
    return f"{size}; at most {budget:,} tokens of memory and history\n\n{table(rows)}"


def misses(records: list[RunRecord]) -> list[str]:
    return [
        f"{result.name}, {record.scenario.title}, {found.cause}: {probe.question} ({probe.answers[0]})"
        for record in records
        for result in record.results
        for probe, found in zip(record.scenario.probes, result.probes, strict=True)
        if found.delivered is False
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--budget", type=int, default=500)
    parser.add_argument("-s", "--strategy", action="append", help="instead of the four long-term strategies")
    parser.add_argument("--misses", action="store_true", help="also list what was not delivered")
    args = parser.parse_args()
    paths = sorted(path for path in args.folder.glob("*") if path.suffix in (".yaml", ".yml", ".json"))
    if not paths:
        parser.error(f"{args.folder} holds no .yaml or .json scenario. Name a folder that does.")
    if args.budget < 1:
        parser.error("--budget must be 1 or more.")
    try:
        records = [play(path, args.strategy or STRATEGIES, args.budget) for path in paths]
        print(report(records, args.budget), *(misses(records) if args.misses else []), sep="\n")
    except MemlabError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
