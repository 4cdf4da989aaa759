"""Name the cheapest strategy and options that meet your needs on a conversation, and project what they would cost.

It tries each strategy at several budgets on the built-in engine, so it is free.
Exit status: 0 when something meets the needs, 1 when nothing does or a strategy failed, 2 for a refusal.
"""

import argparse
import json
from typing import TYPE_CHECKING, Any

from memlab.cli._gate import share
from memlab.cli._plugins import add_plugin_argument, chosen_strategies
from memlab.cli._shared import positive, say, showing_progress
from memlab.errors import MemlabError
from memlab.formatting import headed_table

if TYPE_CHECKING:
    from memlab.recommend.sweep import Point


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="FILE|NAME", help="a saved conversation, or the name of a scenario such as sales-analyst")
    add("-s", "--strategy", action="append", metavar="ID[:key=value,...]", help="repeat it to try several")
    add("--conversation", type=positive, metavar="N", help="which of the file's conversations, from 1")
    add("--fidelity", type=share, default=0.8, metavar="SHARE", help="the least share of probes (default: 80%%)")
    add("--context-limit", type=positive, metavar="N", help="the longest prompt (default: the priced model's)")
    add("--survive-restart", action="store_true", help="memory must survive a restart")
    add("--budget", type=positive, action="append", metavar="N", help="a budget to try (default: up to five)")
    add("--turns", type=positive, default=200, metavar="N", help="the length to project to (default: 200)")
    add("--monthly", type=positive, default=1000, metavar="N", help="conversations a month (default: 1,000)")
    add("--price", metavar="MODEL", help="the model to price on, or IN/OUT dollars per million tokens")
    add("--caching", action="store_true", help="price with prompt caching")
    add("--json", action="store_true", help="print the recommendation and every setup tried as JSON")
    add_plugin_argument(parser)


def execute(args: argparse.Namespace) -> int:
    from memlab.models.prices import DEFAULT_PRICE_MODEL, find_price
    from memlab.probes.generated import with_probes
    from memlab.recommend import advice as recommend
    from memlab.recommend.projection import MOST_TURNS
    from memlab.recommend.projection_table import Outlook
    from memlab.recommend.sweep import Sweep, budgets_for, plan
    from memlab.scenarios import library

    if args.turns > MOST_TURNS:
        raise MemlabError(f"--turns can be at most {MOST_TURNS:,}.")
    names, scenario = chosen_strategies(args), with_probes(library.find(args.source, args.conversation))
    price = find_price(price_model := args.price or DEFAULT_PRICE_MODEL)
    limit = args.context_limit or (price.context_window if price else None)
    trials = plan(names, sorted(set(args.budget or budgets_for(scenario))), args.survive_restart)
    sweep = Sweep(scenario, trials, args.survive_restart)
    with showing_progress(lambda: str(sweep.progress)):
        points = sweep.execute().points(price, args.caching)
    advice = recommend.recommend(points, recommend.Needs(args.fidelity, limit, args.survive_restart))
    shown = [verdict.point for verdict in advice.verdicts]
    outlook = Outlook(shown, price, args.turns, limit) if price else None
    projected = outlook.rows(args.monthly, args.caching) if outlook else []
    if args.json:
        data = {
            "recommended": advice.winner and _setup(advice.winner),
            "reasons": advice.reasons,
            "undecided": [_setup(point) for point in advice.undecided],
            "price_model": price_model,
            "setups": [_setup(point) for point in points],
            "projections": outlook.as_data(args.monthly, args.caching) if outlook else None,
        }
        print(json.dumps(data))
    else:
        parts = [f"{scenario.title}, priced on {price_model}", "\n".join([advice.headline, *advice.reasons])]
        parts.append(headed_table(recommend.verdict_rows(advice)))
        if outlook:
            parts += [
                f"Projected, not measured:\n{headed_table(projected)}",
                "\n".join(outlook.sentences(advice.winner)),
            ]
        if advice.undecided:
            parts.append(f"{recommend.rerun_estimate(advice.retrials, price_model)} One command for each setup:")
            parts.append("\n".join(_rerun(args, point) for point in advice.retrials))
        print("\n\n".join(filter(None, parts)))
    for problem in sweep.problems():
        say(problem)
    return int(advice.winner is None or any(result.error for record in sweep.records for result in record.results))


def _setup(point: "Point") -> dict[str, Any]:
    return {
        "name": point.result.name,
        "budget": point.budget,
        "delivered": point.standing.delivered.value,
        "count": point.standing.delivered.total,
        "interval": point.standing.delivered.interval,
        "lower_bound": point.lower_bound,
        "context_tokens": point.probe_tokens,
        "longest_prompt": point.longest_prompt,
        "cost_usd": point.cost,
    }


def _rerun(args: argparse.Namespace, point: "Point") -> str:
    words = ["memlab", "run", args.source, "-s", point.result.name]
    words += ["--conversation", str(args.conversation)] * bool(args.conversation)
    words += ["--budget", str(point.budget)] * bool(point.budget) + ["--no-restarts"] * (not args.survive_restart)
    words += [word for path in args.plugin for word in ("--plugin", str(path))]
    return " ".join(f'"{word}"' if " " in word else word for word in [*words, "--model", "NAME"])
