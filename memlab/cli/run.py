"""Play a conversation through memory strategies, and report tokens, cost and fidelity.

Exit status: 0 when it ran, 1 when a strategy or every answer failed, it stopped part-way or a gate is not met,
2 for a refusal.
"""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from memlab.base.errors import MemlabError, RunStopped
from memlab.base.files import write_atomic
from memlab.base.formatting import counted, headed_table, table
from memlab.cli import _judge, _resend
from memlab.cli._gate import RunGate, add_run_gates
from memlab.cli._plugins import add_plugin_argument, chosen_strategies
from memlab.cli._pricing import add_pricing_arguments, chosen_pricing
from memlab.cli._reading import add_reading_arguments, layout_of, warn
from memlab.cli._secrets import add_mask_argument, screened
from memlab.cli._shared import (
    add_embedder_argument,
    add_model_arguments,
    confirm_spending,
    open_engine,
    positive,
    say,
    showing_progress,
)

if TYPE_CHECKING:
    from memlab.conversation.scenario import Scenario
    from memlab.engine.engine import Engine
    from memlab.lab.play.record import Settings
    from memlab.lab.results.totals import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="FILE|NAME", help="a saved conversation, or the name of a scenario such as sales-analyst")
    add("-s", "--strategy", action="append", metavar="ID[:key=value,...]", help="repeat it to compare several")
    add("--conversation", type=positive, metavar="N", help="which of the file's conversations, from 1")
    add("--budget", type=positive, metavar="N", help="the most tokens of memory and history in a prompt")
    add("--context-limit", type=positive, metavar="N", help="count a longer prompt as an overflow")
    add("--live", action="store_true", help="have the model write the replies and call the tools")
    add("--no-answers", action="store_true", help="skip the reader: measure only what each memory delivers")
    add("--no-restarts", action="store_true", help="do not restart the agent between sessions")
    add_pricing_arguments(parser)
    add("--log-misses", action="store_true", help="the default: the cache is lost where the log shows that it was")
    add("--json", action="store_true", help="print the figures as JSON")
    add("--probes-out", type=Path, metavar="FILE.jsonl", help="write each probe's context, answer and verdict")
    add("--requests-out", type=Path, metavar="FILE.jsonl", help="write each request's context, and the calls in reply")
    add("--out", type=Path, metavar="FILE", help="write the run as a .json record, a .csv table or an .html report")
    add_run_gates(parser)
    add_plugin_argument(parser)
    add_model_arguments(parser)
    add_embedder_argument(parser)
    add_mask_argument(parser)
    add_reading_arguments(parser)
    _judge.add_judge_arguments(parser)
    _resend.add_resend_argument(parser)


def execute(args: argparse.Namespace) -> int:
    from memlab.lab import archive, library
    from memlab.lab.play.kinds_of_log import suitable_names
    from memlab.lab.play.run import Run
    from memlab.lab.probes.generated import COUNT, generate
    from memlab.lab.reports import json_data
    from memlab.lab.results.totals import Results
    from memlab.memory.strategies.parts.catalogue import default_names

    (scenario,) = screened(args, [library.find(args.source, args.conversation, layout_of(args))])
    warn(scenario.warnings)
    names = chosen_strategies(args) or (default_names() if args.live else suitable_names([scenario]))
    _check_outputs(args)
    settings, pricing = _settings(args), chosen_pricing(args, [scenario])
    gate, engine = RunGate(args), open_engine(args)
    _resend.check_engine(args, engine)
    confirm_spending(args, engine, lambda: _expected(args, scenario, names, engine), [scenario])
    judging = _judge.agreed_judge(args, engine, len(names) * (len(scenario.probes) or COUNT))

    with showing_progress(lambda: "Writing probes"):
        generated = generate(scenario, engine, live=args.live)
    run = Run(generated.scenario, names, settings, engine)
    with showing_progress(lambda: str(run.progress)):
        record = run.execute()
    record.book_probes(generated)
    if engine.account.refused:
        raise MemlabError(record.stopped)
    try:
        archive.save(record)
    except MemlabError as error:
        say(str(error))

    results, resent = Results.of(record, pricing), _resend.resent(args.resend, record, engine)
    judgement = _judge.judged(record, judging, engine) if judging else None
    if args.json:
        print(json.dumps(json_data.summary(results) | _resend.as_data(resent) | _judge.as_data(judgement)))
    else:
        print(_report(results) + _resend.as_text(resent) + _judge.as_text(judgement))
    _write_outputs(args, results)
    return max(_status(results), int(bool(resent and resent.problems)), _judge.status(judgement), gate.status(results))


def _settings(args: argparse.Namespace) -> "Settings":
    from memlab.lab.play.record import Settings

    return Settings(
        embedder=args.embedder,
        live=args.live,
        budget=args.budget,
        answers=not args.no_answers,
        restarts=not args.no_restarts,
        context_limit=args.context_limit,
    )


def _check_outputs(args: argparse.Namespace) -> None:
    from memlab.lab import reports

    outputs = {"--probes-out": args.probes_out, "--requests-out": args.requests_out, "--out": args.out}
    for flag, path in {**outputs, "--save-baseline": args.save_baseline}.items():
        if path and (path.is_dir() or path.resolve() == Path(args.source).resolve()):
            raise MemlabError(f"{flag} would overwrite {path}. Name a new file.")
    if args.out:
        reports.check_suffix(args.out)


def _write_outputs(args: argparse.Namespace, results: "Results") -> None:
    from memlab.lab import reports
    from memlab.lab.reports import json_data

    for path, rows in ((args.probes_out, json_data.probe_rows), (args.requests_out, json_data.request_rows)):
        if path:
            write_atomic(path, "".join(f"{json.dumps(row)}\n" for row in rows(results.records[0])))
    if args.out:
        write_atomic(args.out, reports.content_for(args.out, results))


def _expected(args: argparse.Namespace, scenario: "Scenario", names: list[str], engine: "Engine") -> str:
    """Say what the run will cost, less what an unfinished attempt has paid for."""
    from memlab.engine.engine import Engine
    from memlab.lab import archive
    from memlab.lab.play.estimate import estimate
    from memlab.lab.play.run import Run
    from memlab.lab.probes.generated import generate, writing_estimate

    model, settings = engine.connection.model, _settings(args)
    replaying = Engine(engine.connection, engine.bare_model)
    replaying.account.stop(RunStopped())  # it calls nothing, and gives only the probes that were paid for before
    written = generate(scenario, replaying, live=args.live)
    draft = Run(written.scenario, names, settings, engine)
    rest = estimate(draft.record.scenario, names, settings, model, draft.paid_calls())
    if not written.calls:
        rest += writing_estimate(scenario, model, live=args.live)
    rest += _resend.estimate(args.resend, scenario, names, settings, model)
    saved = archive.finished_before(draft.record.key)
    return f"{saved.offer} {rest}" if saved else str(rest)


def _status(results: "Results") -> int:
    from memlab.lab.results.problems import problems

    for problem in problems(results):
        say(problem)
    (record,) = results.records
    marks = [mark for result in record.played for mark in result.probes if mark.scorable]
    all_failed = bool(marks) and all(mark.verdict == "error" for mark in marks)
    return int(all_failed or bool(record.stopped) or len(results.plays) < len(results.tried))


def _report(results: "Results") -> str:
    from memlab.lab.bills.spending import where_the_money_goes
    from memlab.lab.results.caveats import about_the_rates, caveats, priced_as
    from memlab.lab.results.live_scores import live_table
    from memlab.lab.results.problems import warnings
    from memlab.lab.results.tables import bill_table, figures_table
    from memlab.lab.results.totals import totals
    from memlab.lab.results.verdict import choice, verdict

    (record,) = results.records
    found, price = totals(results), results.pricing.price(record.bill)
    spending = where_the_money_goes([record], results.pricing)
    size = f"{counted(len(record.exchanges), 'turn')}, {counted(len(record.scenario.probes), 'probe')}"
    parts = [
        f"{record.scenario.title}: {size}, priced on {priced_as(results)}",
        "\n".join(spending.sentences()) if spending else "",
        headed_table(figures_table(found, brief=True)),
        table(live_table(record)) if record.settings.live else "",
        f"{about_the_rates(price)}\n{headed_table(bill_table(found))}" if price and found else "",
        "\n".join(filter(None, [*warnings(results), choice(results), *verdict(results)])),
        "\n".join(caveats(results)),
    ]
    return "\n\n".join(filter(None, parts))
