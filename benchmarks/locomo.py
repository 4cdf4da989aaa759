"""Print the tables of docs/benchmarks.md: every strategy on LoCoMo, the ablation of `fused`, and its speed.

Stop it at any time; it carries on where it stopped, as long as memlab's code is the same.
"""

import argparse
import os
import platform
import re
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import get_args

import fused_speed
from fused_runs import Mark, Runs, answerable, sampled

from memlab.errors import MemlabError
from memlab.files import write_atomic
from memlab.formatting import NOT_MEASURED, counted
from memlab.importers import read_file
from memlab.scenario import Scenario
from memlab.settings import ASSETS, THREADS
from memlab.statistics import Share
from memlab.strategies.parts.catalogue import parse_spec, strategies
from memlab.strategies.parts.fused_ranking import Signal

TUNED_ON = ("(conv-26)", "(conv-30)")
BUDGETS, MAIN_BUDGET = (500, 1000, 2000), 1000
CHAT_BUDGETS, MAIN_CHAT_BUDGET = (150, 300, 600), 300
RIVALS = ("window", "vector", "vector:unit=message", "fused")
TABLES = ("recall", "kinds", "chats", "ablation", "latency", "answers")


class Tables:
    """A method for each of `TABLES`, which returns its Markdown."""

    def __init__(self, file: Path, names: Sequence[str], sample: int, jobs: int) -> None:
        self.runs, self.names = Runs(jobs), names
        self.conversations = answerable(read_file(file).scenarios)
        if not self.conversations:
            raise MemlabError(f"{file} has no questions with evidence. Give LoCoMo's locomo10.json, or a part of it.")
        self.tuned = [scenario for scenario in self.conversations if scenario.title.endswith(TUNED_ON)]
        self.held_out = [scenario for scenario in self.conversations if scenario not in self.tuned]
        self.asked = sampled(self.held_out, sample)
        files = [*(ASSETS / "scenarios").glob("*.yaml"), *(Path(__file__).parent / "fused_scenarios").glob("*.yaml")]
        self.chatted = answerable([read_file(path).pick() for path in sorted(files)])

    def recall(self) -> str:
        groups = (("Held out", self.held_out), ("Tuned on", self.tuned))
        columns = [(label, group, budget) for label, group in groups for budget in BUDGETS]
        rows = [["Strategy", *(f"{label}, {budget:,}" for label, _, budget in columns)]]
        rows += [[_label(n), *(self._recall(n, group, budget) for _, group, budget in columns)] for n in self.names]
        return _markdown(rows, f"Held out: {_size(self.held_out)}. Tuned on: {_size(self.tuned)}.")

    def kinds(self) -> str:
        kinds = sorted({probe.kind for scenario in self.held_out for probe in scenario.probes})
        marks = [self.runs.marks(name, self.held_out, MAIN_BUDGET) for name in RIVALS[1:]]
        rows = [["Kind", "Questions", *map(_label, RIVALS[1:])]]
        for kind in [*kinds, "all"]:
            count = sum(kind in (probe.kind, "all") for scenario in self.held_out for probe in scenario.probes)
            chosen = [found and [mark for mark in found if kind in (mark.kind, "all")] for found in marks]
            rows.append([kind, f"{count:,}", *(_mean(found, lambda m: m.recall, interval=True) for found in chosen)])
        return _markdown(rows, f"Held out, at {MAIN_BUDGET:,} tokens, with 95% intervals.")

    def answers(self) -> str:
        rows = [["Strategy", "Answer F1", "Mean tokens sent"]]
        for name in self.names:
            marks = self.runs.marks(name, self.asked, MAIN_BUDGET, answers=True)
            tokens = f"{statistics.mean(mark.tokens for mark in marks):,.0f}" if marks else NOT_MEASURED
            rows.append([_label(name), _mean(marks, lambda mark: mark.f1, interval=True), tokens])
        return _markdown(rows, f"Held out, at {MAIN_BUDGET:,} tokens, with 95% intervals: {_size(self.asked)}.")

    def chats(self) -> str:
        rows = [["Strategy", *(f"{measure}, {n}" for measure in ("Recall", "Delivered") for n in CHAT_BUDGETS)]]
        for name in RIVALS:
            marks = [self.runs.marks(name, self.chatted, budget) for budget in CHAT_BUDGETS]
            recall, delivered = ([_mean(m, of) for m in marks] for of in (lambda m: m.recall, lambda m: m.delivered))
            rows.append([_label(name), *recall, *delivered])
        return _markdown(rows, f"{_size(self.chatted)}.")

    def ablation(self) -> str:
        columns = (
            ("Held out", self.held_out, MAIN_BUDGET),
            ("Tuned on", self.tuned, MAIN_BUDGET),
            ("Chats", self.chatted, MAIN_CHAT_BUDGET),
        )
        rows = [["Strategy", *(f"{label}, {budget:,}" for label, _, budget in columns)]]
        for name in ["fused", *(f"fused:without={signal}" for signal in get_args(Signal))]:
            rows.append([_label(name), *(self._recall(name, group, budget, 3) for _, group, budget in columns)])
        return _markdown(rows, "Evidence recall, on the same questions as above.")

    def latency(self) -> str:
        rows = [["Strategy", "Median, ms", "95th percentile, ms"]]
        for name in RIVALS[2:]:
            print(f"{name}: timing", file=sys.stderr)
            times = fused_speed.milliseconds(name, self.conversations, MAIN_BUDGET, self.runs.engine)
            high = statistics.quantiles(times, n=20)[-1]
            rows.append([_label(name), f"{statistics.median(times):.1f}", f"{high:.1f}"])
        return _markdown(
            rows,
            f"{fused_speed.CONTEXTS} contexts of {MAIN_BUDGET:,} tokens from {fused_speed.MESSAGES:,} messages, on "
            f"{counted(os.cpu_count() or 1, 'core')} ({platform.machine()}, {platform.system()}).",
        )

    def _recall(self, name: str, scenarios: Sequence[Scenario], budget: int, digits: int = 2) -> str:
        marks = self.runs.marks(name, scenarios, budget)
        bound = "≥ " if marks and parse_spec(name).strategy.rewrites_text else ""
        return bound + _mean(marks, lambda mark: mark.recall, digits)


def _mean(marks: list[Mark] | None, of: Callable[[Mark], float | None], digits: int = 2, interval: bool = False) -> str:
    if marks is None:
        return "error"
    share = Share.of(map(of, marks))
    if not share.interval:
        return NOT_MEASURED
    low, high = share.interval
    return f"{share.value:.{digits}f}" + f" ({low:.2f}–{high:.2f})" * interval


def _label(name: str) -> str:
    return f"`{name}`" + " (no budget)" * parse_spec(name).strategy.ignores_budget


def _size(scenarios: Sequence[Scenario]) -> str:
    questions = sum(len(scenario.probes) for scenario in scenarios)
    return f"{counted(questions, 'question')} on {counted(len(scenarios), 'conversation')}"


def _markdown(rows: list[list[str]], caption: str) -> str:
    rule = ["---", *["---:"] * (len(rows[0]) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], rule, *rows[1:]]) + f"\n{caption}\n"


def _every_strategy() -> Iterator[str]:
    for name in strategies():
        yield from [name, "vector:unit=message"] if name == "vector" else [name]


def put_table(page: Path, name: str, table: str) -> None:
    place = re.compile(rf"(<!-- table: {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    text, found = place.subn(lambda match: match[1] + table + match[2], page.read_text(encoding="utf-8"))
    if not found:
        raise MemlabError(f"{page} has no place for this table. Add the lines <!-- table: {name} --> and <!-- end -->.")
    write_atomic(page, text)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="LoCoMo's locomo10.json, or a part of it")
    parser.add_argument("-s", "--strategy", action="append", help="for recall and answers; default: every strategy")
    parser.add_argument("--table", action="append", choices=TABLES, help="default: every table")
    parser.add_argument("--sample", type=int, default=50, help="how many held-out questions the reader answers")
    parser.add_argument("--jobs", type=int, default=THREADS, help="how many conversations to replay at once")
    parser.add_argument("--write", type=Path, metavar="PAGE", help="also replace the tables in this Markdown page")
    given = parser.parse_args(arguments)
    if given.sample < 0:
        parser.error("--sample must be 0 or more")
    try:
        tables = Tables(given.file, given.strategy or list(_every_strategy()), given.sample, given.jobs)
        for name in given.table or TABLES:
            table = getattr(tables, name)()
            print(f"## {name}\n\n{table}", flush=True)
            if given.write:
                put_table(given.write, name, table)
    except (MemlabError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped. The same command carries on from here.", file=sys.stderr)
        return 130
    for name, reason in tables.runs.failures.items():
        print(f"{name} failed: {reason}", file=sys.stderr)
    return 1 if tables.runs.failures else 0


if __name__ == "__main__":
    sys.exit(main())
