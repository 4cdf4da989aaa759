"""`memlab import` shows the conversations in a file, or saves one as a scenario."""

import argparse
import json
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic
from memlab.base.formatting import clipped, counted
from memlab.cli.inputs import (
    layout_of,
    screened,
)
from memlab.cli.terminal import printable, warn
from memlab.conversation.scenario import Scenario
from memlab.importers import Imported, join, read_file
from memlab.lab.probes.generated import with_probes


def execute(args: argparse.Namespace) -> int:
    if args.probes and not args.to:
        raise MemlabError("--probes adds probes to the scenario that is saved. Name its file with --to.")
    imported = read_file(args.file, layout_of(args))
    chosen = None
    if args.conversation or args.to:
        chosen = join([imported.pick(number) for number in dict.fromkeys(args.conversation or [None])])
    warn(imported.warnings)
    shown = [chosen] if chosen else imported.scenarios
    if args.to or args.json:
        shown = screened(args, shown)
    if args.to:
        if args.to.exists() and args.to.samefile(args.file):
            raise MemlabError(f"{args.to} is the file being imported. Give --to another name.")
        write_atomic(args.to, (with_probes(shown[0]) if args.probes else shown[0]).to_yaml())
    if args.json:
        account = {"skipped": imported.skipped, "warnings": imported.warnings, "used": imported.used}
        print(json.dumps({"conversations": [_as_json(scenario) for scenario in shown], **account}, indent=1))
    else:
        lines = _summary(imported, chosen) + ([f"Saved {args.to}."] if args.to else [])
        print("\n".join(map(printable, lines)))
    return 0


def _as_json(scenario: Scenario) -> dict[str, Any]:
    turns = [
        {"user": turn.user, "assistant": turn.assistant or None, "tools": [call.name for call in turn.tools]}
        for turn in scenario.turns
    ]
    return {"title": scenario.title, "turns": turns}


def _summary(imported: Imported, chosen: Scenario | None) -> list[str]:
    lines = [f"{imported.name}: {imported.format}, {counted(len(imported.scenarios), 'conversation')}", ""]
    if chosen or len(imported.scenarios) == 1:
        scenario = chosen or imported.pick()
        calls = sum(len(turn.tools) for turn in scenario.turns)
        sizes = (len(scenario.sessions), "session"), (len(scenario.turns), "turn"), (calls, "tool call")
        lines += [scenario.title, ", ".join(counted(*size) for size in (*sizes, (len(scenario.probes), "probe")))]
        if scenario.warnings or imported.choices.fields:
            lines += ["", f"It begins, with {imported.choices.taken}:" if imported.choices.fields else "It begins:"]
            for turn in scenario.turns[:2]:
                lines += [f"  {name}: {clipped(getattr(turn, side), 90)}" for side, name in scenario.speakers]
    else:
        lines.append(f"{'N':>5}  {'Date':<10}  {'Turns':>5}  Title")
        for entry in imported.listing():
            date = entry.date.date().isoformat() if entry.date else ""
            lines.append(f"{entry.number:>5}  {date:<10}  {entry.turns:>5}  {entry.title}")
    if imported.skipped:
        lines += ["", "Left out of the file:", *(f"  {line}" for line in imported.skipped)]
    if min(imported.used.values()) < 1:
        lines.append("Read: " + ", ".join(f"{int(share * 100)}% of the {of}" for of, share in imported.used.items()))
    return lines
