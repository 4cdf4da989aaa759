"""Print the tables of docs/measures.md: how well the built-in reader reads, and how generated questions compare."""

import argparse
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from memlab.base.errors import MemlabError
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run
from memlab.lab.probes.delivery import evidence_for, gives_answer
from memlab.lab.probes.generated import questions

TUNED_ON = ("(conv-26)", "(conv-30)")
CHATS = Path(__file__).parent / "held_out" / "facts"
BUDGET, SEEDS = 500, 3
READ_FROM = ("serialized", "fused")
COMPARED = ("window", "summary", "vector", "semantic", "facts", "hybrid", "episodic", "search-tool", "fused")


def played(scenario: Scenario, names: Sequence[str], engine: Engine, answers: bool) -> RunRecord:
    record = Run(scenario, names, Settings(budget=BUDGET, answers=answers), engine, keep_stores=False).execute()
    if not record.clean:
        raise MemlabError(f"The run of {scenario.title} failed. {record.stopped}")
    return record


def reader(groups: dict[str, list[Scenario]], engine: Engine) -> Iterator[list[str]]:
    yield ["Conversations", "Context", "Right, of delivered", "Where the evidence has the answer's words", "Invented"]
    for label, scenarios in groups.items():
        marks: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
        started, asked = time.process_time(), 0
        for scenario in scenarios:
            record = played(scenario, READ_FROM, engine, answers=True)
            for result in record.results:
                for probe, found in zip(scenario.probes, result.probes, strict=True):
                    asked += 1
                    evidence = evidence_for(probe, scenario.turns, record.positions)
                    if not probe.answers:
                        marks[result.name, "invented"].append(found.verdict == "invented")
                    elif found.delivered:
                        quoted = gives_answer("\n".join(text for item in evidence for text in item.texts), probe)
                        for column in ("right", "quoted")[: 1 + quoted]:
                            marks[result.name, column].append(found.verdict == "right")
        print(f"{label}: {(time.process_time() - started) / asked:.2f} s of CPU an answer, all told", file=sys.stderr)
        for name, context in zip(READ_FROM, ("the whole history", f"`fused`, {BUDGET} tokens"), strict=True):
            yield [label, context, *(_shown(marks[name, column]) for column in ("right", "quoted", "invented"))]


def calibration(scenarios: list[Scenario], names: Sequence[str], engine: Engine) -> Iterator[list[str]]:
    both = []
    for scenario in scenarios:
        made = [probe for seed in range(SEEDS) for probe in questions(scenario, seed=seed).scenario.probes]
        probes = [probe for probe in scenario.probes if probe.answers and probe.evidence]
        probes += [probe.model_copy(update={"id": f"g{n}", "after": "end"}) for n, probe in enumerate(made)]
        both.append(scenario.changed(probes=probes))
    origins = [probe.generated for scenario in both for probe in scenario.probes]
    yield ["Strategy", f"The authors' {origins.count(False)} questions", f"{sum(origins)} generated", "Difference"]
    for name in names:
        found = [mark for scenario in both for mark in played(scenario, [name], engine, False).results[0].probes]
        authors, generated = (
            mean(bool(mark.delivered) for mark, origin in zip(found, origins, strict=True) if origin == wanted)
            for wanted in (False, True)
        )
        yield [f"`{name}`", f"{authors:.2f}", f"{generated:.2f}", f"{generated - authors:+.2f}"]


def sampled(scenario: Scenario, size: int) -> Scenario:
    return scenario.changed(probes=random.Random(0).sample(scenario.probes, min(size, len(scenario.probes))))


def _shown(marks: list[bool]) -> str:
    return f"{sum(marks)} of {len(marks)} ({sum(marks) / len(marks):.0%})" if marks else "none asked"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=("reader", "questions"))
    parser.add_argument("file", type=Path, help="LoCoMo's locomo10.json, or a part of it")
    parser.add_argument("-s", "--strategy", action="append", help="for questions")
    parser.add_argument("--sample", type=int, default=60, help="how many questions of each conversation are read")
    given = parser.parse_args(arguments)
    try:
        held_out = [scenario for scenario in read_file(given.file).scenarios if not scenario.title.endswith(TUNED_ON)]
        engine = Engine()
        chats = [read_file(path).pick() for path in sorted(CHATS.glob("*.yaml"))]
        if given.table == "reader":
            rows = reader({"Chats": chats, "LoCoMo": [sampled(one, given.sample) for one in held_out]}, engine)
        else:
            rows = calibration(held_out, given.strategy or COMPARED, engine)
        for number, row in enumerate(rows):
            print(f"| {' | '.join(row)} |" + f"\n{'|---' * len(row)}|" * (not number), flush=True)
    except MemlabError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
