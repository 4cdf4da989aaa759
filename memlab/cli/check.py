"""`memlab check` holds a strategy to the promises that the built-in ones keep."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from memlab.cli.terminal import say, showing_progress
from memlab.engine.engine import Engine
from memlab.lab.contract import checks_for, run_check
from memlab.memory.strategies.parts import plugins
from memlab.memory.strategies.parts.catalogue import parse_spec


def execute(args: argparse.Namespace) -> int:
    names = [args.source]
    if args.source.endswith(".py") or Path(args.source).is_file():
        names = [strategy.id for strategy in plugins.loaded_from(args.source).strategies]
    specs = [parse_spec(name) for name in names]
    if unloadable := [spec.strategy for spec in specs if issubclass(spec.strategy, plugins.Unloadable)]:
        say(unloadable[0].problem)
        return 1
    engine = Engine()
    with showing_progress():
        outcomes = {spec.name: [run_check(check, spec, engine) for check in checks_for(spec)] for spec in specs}
    if args.json:
        print(json.dumps({name: [asdict(outcome) for outcome in found] for name, found in outcomes.items()}))
    else:
        for name, found in outcomes.items():
            print(f"{name} keeps {sum(not outcome.problem for outcome in found)} of {len(found)} promises.")
            for outcome in found:
                print(f"  {'BROKEN' if outcome.problem else 'kept':<6}  {outcome.promise} {outcome.problem}".rstrip())
    return int(any(outcome.problem for found in outcomes.values() for outcome in found))
