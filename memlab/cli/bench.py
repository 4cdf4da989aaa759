"""Play many conversations through memory strategies, and report fidelity by kind of probe.

Each finished conversation and strategy is saved, so the same command goes on where it stopped.
Exit status: 0 when it ran, 1 when a strategy failed, it stopped part-way or --fail-under is not met, 2 for a refusal.
"""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic
from memlab.base.formatting import counted, headed_table
from memlab.cli._gate import add_fail_under, falls_short
from memlab.cli._plugins import add_plugin_argument, chosen_strategies
from memlab.cli._pricing import add_pricing_arguments, chosen_pricing
from memlab.cli._reading import add_reading_arguments, warn
from memlab.cli._secrets import add_mask_argument
from memlab.cli._shared import (
    add_embedder_argument,
    add_model_arguments,
    confirm_spending,
    open_engine,
    positive,
    say,
    showing_progress,
)
from memlab.cli._sources import check_output, read_sources

if TYPE_CHECKING:
    from memlab.importers import Imported
    from memlab.lab.results.totals import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", nargs="*", metavar="FILE|NAME", help="files or folders of conversations, or scenarios' names")
    add("--download-locomo", action="store_true", help="fetch LoCoMo (CC BY-NC 4.0) from its authors")
    add("-s", "--strategy", action="append", metavar="ID[:key=value,...]", help="repeat it to compare several")
    add("--budget", type=positive, metavar="N", help="the most tokens of memory and history in a prompt")
    add("--context-limit", type=positive, metavar="N", help="count a longer prompt as an overflow")
    add("--first", type=positive, metavar="N", help="only the first N conversations")
    add("--answers", action=argparse.BooleanOptionalAction, help="ask the probes (default: only of a real model)")
    add("--no-restarts", action="store_true", help="do not restart the agent between sessions")
    add("--fresh", action="store_true", help="do again what an earlier benchmark saved")
    add_pricing_arguments(parser)
    add("--json", action="store_true", help="print the figures as JSON")
    add("--probes-out", type=Path, metavar="FILE.jsonl", help="write each probe's verdict for each strategy")
    add_fail_under(parser)
    add_plugin_argument(parser)
    add_model_arguments(parser)
    add_embedder_argument(parser)
    add_mask_argument(parser)
    add_reading_arguments(parser)


def execute(args: argparse.Namespace) -> int:
    from memlab.lab.play.bench import Bench
    from memlab.lab.play.kinds_of_log import suitable_names
    from memlab.lab.play.record import Settings
    from memlab.lab.reports.json_data import bench_probe_rows, bench_summary
    from memlab.lab.results.problems import warnings
    from memlab.lab.results.verdict import bench_size

    names, out = chosen_strategies(args), args.probes_out
    check_output("--probes-out", out, args)
    imported, engine = _read(args), open_engine(args)
    scenarios, answers = imported.scenarios[: args.first], not engine.builtin if args.answers is None else args.answers
    settings = Settings(
        budget=args.budget, answers=answers, restarts=not args.no_restarts, context_limit=args.context_limit
    )
    pricing = chosen_pricing(args, scenarios)
    bench = Bench(scenarios, names or suitable_names(scenarios), settings, engine, args.fresh, pricing)
    confirm_spending(args, engine, bench.estimate, scenarios)
    with showing_progress(lambda: str(bench.progress)):
        results = bench.execute()
    if engine.account.refused:
        raise MemlabError(bench.stopped)
    for problem in bench.problems():
        say(problem)
    if results is None:
        return 1
    if not (results.probes or bench.stopped):
        raise MemlabError(f"No probe could be made from {imported.name}. Write some: a scenario file can hold them.")

    if args.json:
        spent = {"resumed": bench.resumed, "spent_usd": engine.account.spent}
        print(json.dumps(bench_summary(bench, results) | spent))
    else:
        print(_report(results, f"{imported.name}: {bench_size(results, len(scenarios))}"))
    if out:
        write_atomic(out, "".join(f"{json.dumps(row)}\n" for row in bench_probe_rows(results)))
    warn(warnings(results))
    if bench.resumed:
        say(f"{counted(bench.resumed, 'result')} came from an earlier benchmark; --fresh does them again.")
    return int(falls_short(args.fail_under, results) or bool(bench.stopped or results.failures))


def _read(args: argparse.Namespace) -> "Imported":
    from memlab.lab import locomo as bench_locomo

    if args.download_locomo == bool(args.source):
        raise MemlabError("Name files, folders or scenarios, or else give --download-locomo.")
    if args.download_locomo:
        say(f"{bench_locomo.TERMS} See {bench_locomo.HOME_PAGE}.")
        with showing_progress():
            return bench_locomo.download()
    return read_sources(args)


def _report(results: "Results", heading: str) -> str:
    from memlab.lab.results.caveats import caveats, priced_as
    from memlab.lab.results.tables import figures_table, kinds_of, kinds_table
    from memlab.lab.results.totals import best_first, totals
    from memlab.lab.results.verdict import bench_verdict

    parts = [f"{heading}, priced on {priced_as(results)}", headed_table(figures_table(best_first(totals(results))))]
    if len(kinds_of(results)) > 1:
        parts.append(f"Probes {results.measure} by kind, with 95% intervals:\n{headed_table(kinds_table(results))}")
    return "\n\n".join(filter(None, [*parts, "\n".join(bench_verdict(results)), "\n".join(caveats(results))]))
