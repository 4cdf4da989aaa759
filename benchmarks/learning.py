"""What the built-in learner keeps and leaves out, on a folder of scenarios.

    python benchmarks/learning.py FOLDER [--misses] [--files] [--json]

Each scenario is played through `mental-model:over=none`, so the file is the only memory. By a probe's kind:

- `preference` or `lesson`: its answer must be delivered by the mental model. Ask it in the next session.
- `one-time`: its answer must be nowhere in the file.

The size check plays the folder's turns, over and over, as one conversation of at least 200 turns.
"""

import argparse
import json
import sys
from dataclasses import asdict, dataclass
from itertools import cycle, islice
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.base.text import mentions
from memlab.conversation.scenario import Scenario, Session
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab.inspection.learned import events_of, versions_of
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run
from memlab.memory.strategies.parts.kit import MENTAL_MODEL
from memlab.mental_model.document import DEFAULT_LINE_LIMIT

STRATEGY = "mental-model:over=none"
LASTING, ONE_TIME = ("preference", "lesson"), "one-time"
SIZE_CHECK_TURNS = 200


@dataclass(frozen=True)
class Finding:
    scenario: str
    kind: str
    answer: str
    passed: bool
    outdated_kept: bool
    """The file still holds a value that the probe lists as stale, in an entry without the new one."""


def played(scenario: Scenario, engine: Engine) -> RunRecord:
    record = Run(scenario, [STRATEGY], Settings(answers=False), engine).execute()
    if not record.clean:
        result = record.results[0]
        raise MemlabError(f"{scenario.title}: {record.stopped or result.error or result.failures[0].text}")
    return record


def findings(record: RunRecord) -> list[Finding]:
    result, found = record.results[0], []
    for probe, outcome in zip(record.scenario.probes, result.probes, strict=True):
        if probe.answers and probe.kind in (*LASTING, ONE_TIME):
            lines = versions_of(record, result, record.asked_after(probe))[-1].text.splitlines()
            others = [text for text in lines if not any(mentions(text, answer) for answer in probe.answers)]
            passed = len(others) == len(lines) if probe.kind == ONE_TIME else bool(outcome.delivered)
            outdated = any(mentions(text, old) for text in others for old in probe.stale)
            found.append(Finding(record.scenario.title, probe.kind, probe.answers[0], passed, outdated))
    return found


def longest_file(scenarios: list[Scenario], engine: Engine) -> tuple[int, int]:
    """The number of turns, and the most lines that the file had at any time."""
    turns = [turn.model_copy(update={"id": ""}) for scenario in scenarios for turn in scenario.turns]
    long = Scenario(sessions=(Session(turns=tuple(islice(cycle(turns), max(len(turns), SIZE_CHECK_TURNS)))),))
    versions = events_of(played(long, engine).results[0], MENTAL_MODEL)
    return len(long.turns), max((event.text.count("\n") for event in versions), default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each probe that failed")
    parser.add_argument("--files", action="store_true", help="print each scenario's final mental model")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    paths = sorted(path for path in args.folder.rglob("*") if path.suffix in (".yaml", ".yml", ".json"))
    scenarios, engine = [scenario for path in paths for scenario in read_file(path).scenarios], Engine()
    if not scenarios:
        raise MemlabError(f"{args.folder} holds no scenario files.")
    records = [played(scenario, engine) for scenario in scenarios]
    found = [finding for record in records for finding in findings(record)]
    turns, lines = longest_file(scenarios, engine)
    if args.json:
        print(json.dumps({"probes": list(map(asdict, found)), "size_check": {"turns": turns, "most_lines": lines}}))
        return
    for record in records if args.files else []:
        print(f"# {record.scenario.title}\n{versions_of(record, record.results[0])[-1].text}")
    for finding in found if args.misses else []:
        if not finding.passed or finding.outdated_kept:
            fault = "outdated kept" if finding.passed else "missed"
            print(f"{fault}: {finding.scenario}, {finding.kind}: {finding.answer}")
    rows = {"preferences": LASTING[:1], "lessons": LASTING[1:], "both": LASTING}
    shares = {f"{name} that reach the next session": kinds for name, kinds in rows.items()}
    for title, kinds in (shares | {"one-time things kept out": (ONE_TIME,)}).items():
        passed = [finding.passed for finding in found if finding.kind in kinds]
        print(f"{title}: {sum(passed)} of {len(passed)}" + (f" ({sum(passed) / len(passed):.0%})" if passed else ""))
    print(f"outdated values still in the file: {sum(finding.outdated_kept for finding in found)}")
    within = "under" if lines < DEFAULT_LINE_LIMIT else "NOT under"
    print(f"{turns} turns: at most {lines} lines, {within} {DEFAULT_LINE_LIMIT}")


if __name__ == "__main__":
    try:
        main()
    except MemlabError as error:
        sys.exit(str(error))
