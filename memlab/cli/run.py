"""`memlab run` plays one conversation, and reports tokens, cost and fidelity."""

import argparse
import json
from dataclasses import replace

from memlab.base.errors import MemlabError, RunStopped
from memlab.base.files import write_atomic
from memlab.base.formatting import counted, headed_table, table
from memlab.cli.gates import RunGate
from memlab.cli.inputs import (
    check_output,
    chosen_pricing,
    chosen_strategies,
    confirm_spending,
    layout_of,
    open_engine,
    screened,
    settings_of,
)
from memlab.cli.terminal import say, showing_progress, warn
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab import archive, library
from memlab.lab.bills.spending import where_the_money_goes
from memlab.lab.play.estimate import from_rehearsal, rehearse
from memlab.lab.play.kinds_of_log import suitable_names
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run
from memlab.lab.probes.generated import COUNT, generate, writing_estimate
from memlab.lab.reports import json_data
from memlab.lab.reports.csv_tables import strategies_csv
from memlab.lab.results.caveats import about_the_rates, caveats, priced_as
from memlab.lab.results.live_scores import live_table
from memlab.lab.results.problems import problems, warnings
from memlab.lab.results.tables import bill_table, figures_table
from memlab.lab.results.totals import Results, totals
from memlab.lab.results.verdict import choice, verdict
from memlab.lab.second_opinions.judge import Judge, judging_estimate
from memlab.lab.second_opinions.resend import Resending, resending_estimate
from memlab.memory.strategies.parts.catalogue import default_names
from memlab.models.connection import Connection, names_provider, same_provider
from memlab.models.prices import DEFAULT_PRICE_MODEL, find_price


def execute(args: argparse.Namespace) -> int:
    (scenario,) = screened(args, [library.find(args.source, args.conversation, layout_of(args))])
    warn(scenario.warnings)
    names = chosen_strategies(args) or (default_names() if args.live else suitable_names([scenario]))
    _check_outputs(args)
    settings, pricing = settings_of(args, not args.no_answers, args.live), chosen_pricing(args, [scenario])
    gate, engine = RunGate(args), open_engine(args)
    if args.resend and engine.builtin:
        raise MemlabError("--resend needs a real model, as in --model anthropic:claude-haiku-4-5.")
    if args.resend and args.live:
        raise MemlabError("--resend sends a log's own requests again, so it cannot go with --live.")
    confirm_spending(args, engine, lambda: _expected(scenario, names, settings, engine, args.resend), [scenario])
    judging = agreed_judge(args, engine, len(names) * (len(scenario.probes) or COUNT))

    record = _play(scenario, names, settings, engine)
    results, opinions = Results.of(record, pricing), _second_opinions(record, engine, args.resend, judging)
    if args.json:
        print(json.dumps(json_data.summary(results) | {found.key: found.as_data() for found in opinions}))
    else:
        print("\n\n".join([_report(results), *(found.as_text() for found in opinions)]))
    _write_outputs(args, results)
    for problem in [*problems(results), *(problem for found in opinions for problem in found.problems)]:
        say(problem)
    return int(gate.status(results) or _failed(results) or any(found.failed for found in opinions))


def _play(scenario: Scenario, names: list[str], settings: Settings, engine: Engine) -> RunRecord:
    """Write the probes that the scenario lacks, play it, and save the run."""
    with showing_progress(lambda: "Writing probes"):
        generated = generate(scenario, engine, live=settings.live)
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
    return record


def _second_opinions(
    record: RunRecord, engine: Engine, resend: int | None, judging: Engine | None
) -> list[Resending | Judge]:
    found: list[Resending | Judge] = []
    if resend and not record.stopped:
        resending = Resending(record, engine, resend)
        with showing_progress(lambda: str(resending.progress)):
            found.append(resending.execute())
    if judging:
        judging.account.purse.spent = engine.account.spent  # one cap covers both
        judge = Judge(record, judging)
        with showing_progress(lambda: str(judge.progress)):
            found.append(judge.execute())
    return found


def agreed_judge(args: argparse.Namespace, engine: Engine, most_answers: int) -> Engine | None:
    """Give the judge's engine. Consent is asked before the run so that a refusal wastes nothing."""
    if args.judge is None:
        return None
    if args.no_answers:
        raise MemlabError("--judge grades answers, so it cannot go with --no-answers.")
    own = engine.connection
    model = args.judge or own.model
    elsewhere = names_provider(model) and not same_provider(model, own.model)
    address = args.judge_base_url or (None if elsewhere else own.base_url)
    if engine.builtin:
        connection = Connection.configured(model, address)
    elif address == own.base_url and (address or same_provider(model, own.model)):
        connection = replace(own, model=model)
    else:
        connection = Connection(model, address)  # the run's key is not for another server
    if connection.builtin:
        raise MemlabError("The built-in reader cannot judge. Name a model, as in --judge anthropic:claude-haiku-4-5.")
    judging = Engine(connection)
    if args.max_spend is not None:
        judging.cap_spending(args.max_spend, find_price(args.price or DEFAULT_PRICE_MODEL))
    expected = str(judging_estimate(most_answers, model)).replace("This run makes about", "The judge makes at most")
    confirm_spending(args, judging, lambda: expected)
    return judging


def _check_outputs(args: argparse.Namespace) -> None:
    outputs = {"--probes-out": args.probes_out, "--requests-out": args.requests_out, "--out": args.out}
    for flag, path in {**outputs, "--save-baseline": args.save_baseline}.items():
        check_output(flag, path, [args.source])
    if args.out and args.out.suffix.lower() not in (".json", ".csv", ".html"):
        raise MemlabError(f"{args.out.name} must end in .json (the record), .csv (the figures) or .html (the report).")


def _write_outputs(args: argparse.Namespace, results: Results) -> None:
    (record,) = results.records
    for path, rows in ((args.probes_out, json_data.probe_rows), (args.requests_out, json_data.request_rows)):
        if path:
            write_atomic(path, "".join(f"{json.dumps(row)}\n" for row in rows(record)))
    suffix = args.out.suffix.lower() if args.out else ""
    if suffix == ".html":
        from memlab.lab.reports.html import html_report  # it loads Plotly, which no other output needs

        write_atomic(args.out, html_report(results))
    elif suffix:
        write_atomic(args.out, archive.to_json(record) if suffix == ".json" else strategies_csv(results))


def _expected(scenario: Scenario, names: list[str], settings: Settings, engine: Engine, resend: int | None) -> str:
    """Say what the run will cost, less what an unfinished attempt has paid for."""
    model = engine.connection.model
    replaying = Engine(engine.connection, engine.bare_model)
    replaying.account.stop(RunStopped())  # it calls nothing, and gives only the probes that were paid for before
    written = generate(scenario, replaying, live=settings.live)
    draft = Run(written.scenario, names, settings, engine)
    rehearsed = rehearse(written.scenario, names, settings)
    rest = from_rehearsal(rehearsed, settings, model, draft.paid_calls())
    if not written.calls:
        rest += writing_estimate(scenario, model, live=settings.live)
    if resend:
        rest += resending_estimate(rehearsed, model, resend)
    saved = archive.finished_before(draft.record.key)
    return f"{saved.offer} {rest}" if saved else str(rest)


def _failed(results: Results) -> bool:
    (record,) = results.records
    marks = [mark for result in record.played for mark in result.probes if mark.scorable]
    all_failed = bool(marks) and all(mark.verdict == "error" for mark in marks)
    return all_failed or bool(record.stopped) or len(results.plays) < len(results.tried)


def _report(results: Results) -> str:
    (record,) = results.records
    found, price = totals(results), results.price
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
