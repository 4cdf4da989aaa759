"""`memlab bench` plays many conversations, and reports fidelity by kind of probe."""

import argparse
import json

from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic
from memlab.base.formatting import counted, headed_table
from memlab.cli.gates import falls_short
from memlab.cli.inputs import (
    check_output,
    chosen_pricing,
    chosen_strategies,
    confirm_spending,
    open_engine,
    read_sources,
    settings_of,
)
from memlab.cli.terminal import say, showing_progress, warn
from memlab.importers import Imported
from memlab.lab import locomo
from memlab.lab.play.bench import Bench
from memlab.lab.play.kinds_of_log import suitable_names
from memlab.lab.reports.json_data import bench_probe_rows, bench_summary
from memlab.lab.results.caveats import caveats, priced_as
from memlab.lab.results.problems import warnings
from memlab.lab.results.tables import figures_table, kinds_of, kinds_table
from memlab.lab.results.totals import Results, best_first, totals
from memlab.lab.results.verdict import bench_size, bench_verdict


def execute(args: argparse.Namespace) -> int:
    names, out = chosen_strategies(args), args.probes_out
    check_output("--probes-out", out, args.source)
    imported, engine = _read(args), open_engine(args)
    scenarios = imported.scenarios[: args.first]
    settings = settings_of(args, answers=not engine.builtin if args.answers is None else args.answers)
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
        say(f"{counted(bench.resumed, 'result')} came from an earlier benchmark or run; --fresh does them again.")
    return int(falls_short(args.fail_under, results) or bool(bench.stopped or results.failures))


def _read(args: argparse.Namespace) -> Imported:
    if args.download_locomo == bool(args.source):
        raise MemlabError("Name files, folders or scenarios, or else give --download-locomo.")
    if args.download_locomo:
        say(f"{locomo.TERMS} See {locomo.HOME_PAGE}.")
        with showing_progress():
            return locomo.download()
    return read_sources(args)


def _report(results: Results, heading: str) -> str:
    parts = [f"{heading}, priced on {priced_as(results)}", headed_table(figures_table(best_first(totals(results))))]
    if len(kinds_of(results)) > 1:
        parts.append(f"Probes {results.measure} by kind, with 95% intervals:\n{headed_table(kinds_table(results))}")
    return "\n\n".join(filter(None, [*parts, "\n".join(bench_verdict(results)), "\n".join(caveats(results))]))
