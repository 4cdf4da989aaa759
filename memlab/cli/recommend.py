"""`memlab recommend` says what to change in an agent's memory."""

import argparse
import json
import shlex

from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic
from memlab.base.formatting import headed_table
from memlab.cli.arguments import USUAL_TURNS
from memlab.cli.inputs import (
    check_output,
    chosen_pricing,
    chosen_strategies,
    confirm_spending,
    open_engine,
    read_sources,
)
from memlab.cli.terminal import say, showing_progress, warn
from memlab.lab.bills.costs import Setup
from memlab.lab.play.record import AS_LOGGED
from memlab.lab.recommend import summary
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.projection import MOST_TURNS, Outlook
from memlab.lab.recommend.setups import Requirements, plan, usual_fidelity
from memlab.lab.recommend.sweep import Goal, Sweep
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.recommend.wording import Recommendation, verdict_of
from memlab.lab.results.caveats import caveats
from memlab.lab.results.totals import MOST_LOSS


def execute(args: argparse.Namespace) -> int:
    _check(args)
    sweep = _sweep(args)
    with showing_progress(lambda: str(sweep.progress)):
        sweep.play_baseline()
    if sweep.has_baseline and len(sweep.traffic.scenarios) > 1:
        say(summary.first_result(sweep, args.monthly))
    with showing_progress(lambda: str(sweep.progress)):
        sweep.execute()
    warn(summary.warnings(sweep))
    if not sweep.has_baseline or sweep.stopped:
        return 1
    advice = Advice(sweep)
    verdict = verdict_of(advice, args.monthly)
    # An agent's log, or many conversations, show their own lengths, so another is projected only on request.
    projects = args.turns or (not sweep.traffic.acts and (args.json or sweep.traffic.offered == 1))
    outlook = Outlook.of(advice, args.turns or USUAL_TURNS) if projects else None
    if args.json:
        data = summary.as_data(advice, verdict, args.monthly)
        print(json.dumps(data | {"projections": outlook.as_data(args.monthly) if outlook else None}))
    else:
        print("\n\n".join(filter(None, _paragraphs(args, advice, verdict, outlook))))
    if args.out:
        from memlab.lab.reports.html import verdict_report

        write_atomic(args.out, verdict_report(advice, args.monthly))
    return int(sweep.failed or not (advice.winner or advice.today_will_do))


def _check(args: argparse.Namespace) -> None:
    if (args.turns or 0) > MOST_TURNS:
        raise MemlabError(f"--turns can be at most {MOST_TURNS:,}.")
    if args.fidelity is not None and args.max_loss is not None:
        raise MemlabError("--fidelity and --max-loss are two ways to say what is good enough. Give one of them.")
    if args.out and args.out.suffix.lower() != ".html":
        raise MemlabError(f"{args.out.name} must end in .html. For the figures as data, use --json.")
    check_output("--out", args.out, args.source)


def _sweep(args: argparse.Namespace) -> Sweep:
    names = chosen_strategies(args)
    with showing_progress(lambda: "Reading the conversations"):
        imported = read_sources(args)
    scenarios = [imported.pick(args.conversation)] if args.conversation else imported.scenarios
    pricing = chosen_pricing(args, scenarios)
    with showing_progress(lambda: "Finding what to score"):
        traffic = Traffic(scenarios, imported.name if len(scenarios) > 1 else "", imported.format)
    fidelity = usual_fidelity(traffic) if args.fidelity is None and args.max_loss is None else args.fidelity
    limit = args.context_limit or traffic.usual_limit(pricing)
    loss = MOST_LOSS if args.max_loss is None else args.max_loss
    goal = Goal(Requirements(fidelity, limit, args.survive_restart, loss), pricing)
    budgets = sorted(set(args.budget or traffic.budgets))
    setups = plan(traffic, names, budgets, args.survive_restart)
    engine = open_engine(args)
    confirm_spending(args, engine, str, traffic.scenarios)
    return Sweep(traffic, setups, goal, engine, prune=False if args.every_setup else None, fresh=args.fresh)


def _paragraphs(
    args: argparse.Namespace, advice: Advice, verdict: Recommendation, outlook: Outlook | None
) -> list[str]:
    spending = summary.spending(advice.sweep)
    parts = [
        f"{summary.heading(advice.traffic)}. {advice.required}",
        verdict.headline,
        _verdict_text(verdict),
        "\n".join(verdict.notes),
        "\n".join(spending.sentences()) if spending else "",
        headed_table(summary.verdict_rows(advice)),
        "\n".join([*summary.scope(advice), *caveats(advice.results)]),
    ]
    if outlook and not outlook.too_short:
        parts.append(f"Projected, not measured:\n{headed_table(outlook.rows(args.monthly, outlook.caching))}")
    parts.append("\n".join(outlook.sentences(advice.winner)) if outlook else "")
    if advice.undecided:
        model = advice.results.pricing.model_for(advice.traffic.bills[0])
        estimate = str(advice.retrial_estimate(model)).replace("This run", "A rerun with a real model")
        parts.append(f"{estimate} It takes one command for each setup:")
        retrials = [setup for setup in advice.retrials if setup.name != AS_LOGGED]
        parts.append("\n".join(_rerun(args, setup, advice.traffic.offered > 1) for setup in retrials))
    return parts


def _verdict_text(verdict: Recommendation) -> str:
    lines = []
    for line in verdict.lines:
        details = [*line.code.splitlines(), *(f"- {case}" for case in line.cases)]
        lines += [f"{line.title}: {line.text}", *(f"    {detail}".rstrip() for detail in details)]
    return "\n".join(lines)


def _rerun(args: argparse.Namespace, setup: Setup, many: bool) -> str:
    """Write the command that plays one setup with a real model."""
    words = ["memlab", "bench" if many else "run", *args.source, "-s", setup.name]
    options = {"--conversation": args.conversation, "--budget": setup.budget}
    options["--embedder"] = None if args.embedder == "english" else args.embedder
    for flag, value in [*options.items(), *(("--plugin", path) for path in args.plugin)]:
        words += [flag, str(value)] if value else []
    words += [] if args.survive_restart else ["--no-restarts"]
    return shlex.join([*words, "--model", "NAME"])
