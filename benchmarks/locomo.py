"""Print the tables of docs/benchmarks.md: the strategies on public conversations, and `fused` in detail.

Stop it at any time; it carries on where it stopped, as long as memlab's code is the same.
"""

import argparse
import os
import platform
import re
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

import real_speed
from fused_runs import PRICED_AS, Runs, answerable, sampled
from real_logs import Beam, LongMemEval, Support
from table_text import average, bound, label, markdown, mean, share, size

from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic
from memlab.base.formatting import NOT_MEASURED, counted
from memlab.base.settings import ASSETS, THREADS
from memlab.importers import read_file
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.memory.strategies.parts.fused_ranking import Signal

TUNED_ON = ("(conv-26)", "(conv-30)")
BUDGET, CHAT_BUDGET = 1000, 300
BY_TURN = ("window", "vector", "vector:unit=message")
BY_STEP = ("window:steps=true", "vector:steps=true", "clear")
"""With `BY_TURN`, the strategies that keep text word for word within a budget. The overview names the best."""
AT_WORK = "fused:steps=true"
COMPARED = ("vector", "fused")
ANSWERING = ("window", "vector", "semantic", "fused")
TABLES = {
    "overview": ("beam", "support"),
    "longmemeval": ("longmemeval",),
    "beam": ("beam",),
    "recall": (),
    "answers": (),
    "cost": ("beam",),
    "ablation": ("beam", "support"),
    "speed": ("beam",),
    "growth": (),
    "latency": (),
}
"""Each with the data that it needs besides LoCoMo."""


class Tables:
    """A method for each of `TABLES`, which returns its Markdown."""

    def __init__(self, given: argparse.Namespace) -> None:
        self.given, self.runs = given, Runs(given.jobs)
        self.long_chats = given.beam and Beam(given.beam, self.runs)
        self.support = given.support and Support(given.support, self.runs)
        self.conversations = answerable(read_file(given.file).scenarios)
        self.held_out = [scenario for scenario in self.conversations if not scenario.title.endswith(TUNED_ON)]
        if not self.held_out:
            raise MemlabError(f"{given.file} has no held-out questions with evidence. Give LoCoMo's locomo10.json.")
        files = [*(ASSETS / "scenarios").glob("*.yaml"), *(Path(__file__).parent / "fused_scenarios").glob("*.yaml")]
        self.chats = answerable([read_file(path).pick() for path in sorted(files)])

    def overview(self) -> str:
        beam, support = self.long_chats, self.support
        kinds = [
            ("Two people (LoCoMo): evidence", self._locomo, BUDGET, BY_TURN),
            ("Long replies (BEAM): the user's evidence", beam.users, BUDGET, BY_TURN),
            ("Long replies (BEAM): passages of replies", beam.replies, BUDGET, BY_TURN),
            ("Support: needs", support.needs, 250, BY_TURN),
            ("Support: needs", support.needs, 500, BY_TURN),
            ("Support, by step: needs", support.needs, 250, BY_STEP),
            ("Support, by step: needs", support.needs, 500, BY_STEP),
            ("Short chats (tuned on): delivered", self._chats, CHAT_BUDGET, BY_TURN),
        ]
        rows = [["Conversation and measure", "Budget", "`fused`", "Best other"]]
        for title, measure, budget, others in kinds:
            found = measure(AT_WORK if others is BY_STEP else "fused", budget)
            theirs = {name.removesuffix(":steps=true"): measure(name, budget) for name in others}
            best = max(theirs, key=lambda name: theirs[name] or 0)
            other = "error" if None in theirs.values() else f"{share(theirs[best])} `{best}`"
            rows.append([title, f"{budget:,}", share(found), other])
        return markdown(rows, f"LoCoMo: {size(self.held_out)}. Support: {support.size}.")

    def longmemeval(self) -> str:
        histories = LongMemEval(self.given.longmemeval, self.runs)
        return histories.table(self.given.strategy or COMPARED, (BUDGET, BUDGET // 2))

    def beam(self) -> str:
        return self.long_chats.table(BUDGET)

    def cost(self) -> str:
        chats = self.long_chats
        rows = [["Strategy", "Budget", "The user's evidence", "Cost"]]
        for name, budget in (("full", 0), ("clear", 30_000), ("compact", 30_000), ("fused", BUDGET), ("none", 0)):
            usd = self.runs.cost(name, chats.scenarios, budget or BUDGET)
            cost = "error" if usd is None else f"${usd / len(chats.scenarios):.2f}"
            found = bound(name) + share(chats.users(name, budget or BUDGET))
            rows.append([f"`{name}`", f"{budget:,}" if budget else NOT_MEASURED, found, cost])
        return markdown(rows, f"One whole conversation on `{PRICED_AS}` with caching, output and upkeep included.")

    def ablation(self) -> str:
        rows = [["Without", "LoCoMo", "BEAM", "Support, 250", "Short chats"]]
        for signal in ("nothing", *(signal for signal in get_args(Signal) if signal != "checkpoints")):
            name = "fused" if signal == "nothing" else f"fused:without={signal}"
            found = [self._locomo(name, BUDGET), self.long_chats.users(name, BUDGET), self.support.needs(name, 250)]
            rows.append([f"`{signal}`", *map(share, [*found, self._chats(name, CHAT_BUDGET)])])
        return markdown(rows, "The measures and budgets are those of the first table.")

    def recall(self) -> str:
        kinds = sorted({probe.kind for scenario in self.held_out for probe in scenario.probes})
        rows = [["Strategy", "All", *kinds]]
        for name in self.given.strategy or _every_strategy():
            marks = self.runs.marks(name, self.held_out, BUDGET)
            by_kind = [marks, *(marks and [mark for mark in marks if mark.kind == kind] for kind in kinds)]
            overall, *cells = (mean(found, lambda mark: mark.recall) for found in by_kind)
            rows.append([label(name), bound(name) + overall if marks else overall, *cells])
        return markdown(rows, f"Evidence recall at {BUDGET:,} tokens.")

    def answers(self) -> str:
        asked, names = sampled(self.held_out, self.given.sample), self.given.strategy or ANSWERING
        marks = (self.runs.marks(name, asked, BUDGET, answers=True) for name in names)
        rows = [["Strategy", *map(label, names)], ["F1", *(mean(m, lambda mark: mark.f1, True) for m in marks)]]
        return markdown(rows, f"At {BUDGET:,} tokens, with 95% intervals: {size(asked)}.")

    def speed(self) -> str:
        names = self.given.strategy or COMPARED
        seconds = real_speed.alone(real_speed.against_embedding, self.long_chats.folders[0], names)
        embedding = seconds.pop(real_speed.EMBEDDING)
        rows = [["Job", "Time", "Ratio"], ["Embedding every message once", f"{embedding:.1f} s", "1.00"]]
        for name, taken in seconds.items():
            rows.append(
                [f"A replay through `{name}`, with its embedding", f"{taken:.1f} s", f"{taken / embedding:.2f}"]
            )
        return markdown(rows, f"CPU time for one of BEAM's conversations, without answers, on {_machine()}.")

    def growth(self) -> str:
        seconds = real_speed.alone(real_speed.growth, self.given.strategy or list(strategies()))
        rows = [["Job", f"{real_speed.SHORT} turns", f"{real_speed.LONG:,} turns", "Ratio"]]
        titles = {real_speed.EMBEDDING: "Embedding every message once", "all": "All of these"}
        seconds["all"] = tuple(map(sum, zip(*seconds.values(), strict=True)))
        for name, (short, long) in seconds.items():
            title = titles.get(name, f"`{name}`, besides that")
            rows.append([title, f"{short:.1f} s", f"{long:.1f} s", f"{long / short:.1f}"])
        return markdown(rows, "CPU time for a seeded conversation with a restart every 25 turns.")

    def latency(self) -> str:
        rows = [["Strategy", "Median, ms", "95th percentile, ms"]]
        for name in (BY_TURN[-1], "fused"):
            print(f"{name}: timing", file=sys.stderr)
            times = real_speed.latencies(name, self.conversations, BUDGET, self.runs.engine)
            high = statistics.quantiles(times, n=20)[-1]
            rows.append([label(name), f"{statistics.median(times):.1f}", f"{high:.1f}"])
        return markdown(rows, f"CPU time for a context of {BUDGET:,} tokens from {real_speed.MESSAGES:,} messages.")

    def _locomo(self, name: str, budget: int) -> float | None:
        return average(self.runs.marks(name, self.held_out, budget), lambda mark: mark.recall)

    def _chats(self, name: str, budget: int) -> float | None:
        return average(self.runs.marks(name, self.chats, budget), lambda mark: mark.delivered)


def _machine() -> str:
    return f"{counted(os.cpu_count() or 1, 'core')} ({platform.machine()}, {platform.system()})"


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
    parser.add_argument("--longmemeval", type=Path, metavar="FOLDER", help="items of LongMemEval-S, as JSON files")
    parser.add_argument("--beam", type=Path, metavar="FOLDER", help="BEAM's conversations, a folder for each")
    parser.add_argument("--support", type=Path, metavar="FILE", help="tau-bench's airline log")
    parser.add_argument("-s", "--strategy", action="append", help="for longmemeval, recall, answers, speed and growth")
    parser.add_argument("--table", action="append", choices=TABLES, help="default: every table whose data is given")
    parser.add_argument("--sample", type=int, default=50, help="how many held-out questions the reader answers")
    parser.add_argument("--jobs", type=int, default=THREADS, help="how many conversations to replay at once")
    parser.add_argument("--write", type=Path, metavar="PAGE", help="also replace the tables in this Markdown page")
    given = parser.parse_args(arguments)
    if given.sample < 0:
        parser.error("--sample must be 0 or more")
    lacking = {name: [f"--{data}" for data in TABLES[name] if not getattr(given, data)] for name in TABLES}
    for name in given.table or ():
        if lacking[name]:
            parser.error(f"the table {name} needs {' and '.join(lacking[name])}")
    try:
        tables = Tables(given)
        for name in given.table or [name for name in TABLES if not lacking[name]]:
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
