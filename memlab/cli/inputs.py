"""From flags to what a command works with: conversations, strategies, settings, prices and the engine."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.builtin.masking import masked_scenario, secrets_notice
from memlab.cli.terminal import printable, say
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.importers import Imported, Layout, read_paths
from memlab.lab import library
from memlab.lab.bills.log_bill import bill_of
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.record import Settings
from memlab.memory.strategies.parts import plugins
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.models.connection import Connection
from memlab.models.embeddings import ENGLISH
from memlab.models.hosted_embeddings import embedding_estimate
from memlab.models.prices import DEFAULT_PRICE_MODEL, find_price
from memlab.models.tokens import TokenCounter


def layout_of(args: argparse.Namespace) -> Layout:
    return Layout(args.records, args.speaker, args.text, tuple(args.sides), args.time, args.user, args.newest_first)


def read_sources(args: argparse.Namespace) -> Imported:
    paths = [Path(source) if Path(source).exists() else library.path_of(source) for source in args.source]
    imported = read_paths(paths, layout_of(args))
    for line in imported.skipped:
        say(f"Left out: {printable(line)}")
    return replace(imported, scenarios=screened(args, imported.scenarios))


def screened(args: argparse.Namespace, scenarios: list[Scenario]) -> list[Scenario]:
    """Say what secrets the conversations hold, and mask them unless the user said not to."""
    notice = secrets_notice(scenarios)
    if not notice:
        return scenarios
    if not args.mask_secrets:
        say(f"{notice} Add --mask-secrets to keep them from a real model and out of what is saved.")
        return scenarios
    say(f"{notice} They were masked; --no-mask-secrets keeps them.")
    return [masked_scenario(scenario) for scenario in scenarios]


def check_output(flag: str, path: Path | None, sources: Sequence[str]) -> None:
    """Refuse, before anything is played, a file that cannot be written or that may be one of the conversations."""
    if path is None:
        return
    among_sources = any(path.resolve().is_relative_to(Path(source).resolve()) for source in sources)
    if path.is_dir() or (among_sources and path.exists()):
        raise MemlabError(f"{flag} would overwrite {path}. Name a new file.")


def chosen_strategies(args: argparse.Namespace) -> list[str]:
    """Load the plug-ins, and give the checked `-s` names, if there are any."""
    plugins.add_files(args.plugin)
    specs = [parse_spec(name) for name in args.strategy or []]
    fails_anyway = any(issubclass(spec.strategy, plugins.Unloadable) for spec in specs)  # and says why itself
    if specs and not fails_anyway:
        for problem in plugins.problems():
            say(problem)
    return [spec.name for spec in specs]


def settings_of(args: argparse.Namespace, answers: bool, live: bool = False) -> Settings:
    return Settings(
        embedder=args.embedder,
        live=live,
        budget=args.budget,
        answers=answers,
        restarts=not args.no_restarts,
        context_limit=args.context_limit,
    )


def chosen_pricing(args: argparse.Namespace, scenarios: Sequence[Scenario]) -> Pricing:
    """Refuse, before anything is played, a lifetime that the vendor does not offer."""
    if args.cache_minutes and args.caching is False:
        raise MemlabError("--cache-minutes turns caching on, so it cannot go with --no-caching.")
    pricing = Pricing(args.price or "", args.caching, args.cache_minutes)
    for scenario in scenarios if args.cache_minutes else []:
        pricing.check(bill_of(scenario, TokenCounter()))
    return pricing


def open_engine(args: argparse.Namespace) -> Engine:
    connection = Connection.configured(args.model, args.base_url) if "model" in args else Connection()
    engine = Engine(connection, embedder=getattr(args, "embedder", ENGLISH))
    if not engine.free and args.max_spend is not None:
        stand_in = getattr(args, "price", None) or DEFAULT_PRICE_MODEL
        paid_models = [] if engine.builtin else [connection.model]
        if engine.embedder.hosted:
            paid_models.append(engine.embedder.choice)
        for name in paid_models:
            if find_price(name) is None:
                counted_at = connection.model if engine.account.price else stand_in
                say(f"{name} has no known price, so the cap is counted at that of {counted_at}.")
        engine.cap_spending(args.max_spend, find_price(stand_in))
    return engine


def confirm_spending(
    args: argparse.Namespace, engine: Engine, estimate: Callable[[], object], scenarios: Sequence[Scenario] = ()
) -> None:
    """Show what a real model, and a hosted embedder on these conversations, will cost. Go on only with consent."""
    if engine.free:
        return
    costs = [] if engine.builtin else [str(estimate())]
    costs += [embedding_estimate(engine.embedder.choice, scenarios, engine.count)] if engine.embedder.hosted else []
    agreed = args.yes or args.max_spend is not None
    if not agreed and not (sys.stdin and sys.stdin.isatty()):
        raise MemlabError(f"{' '.join(costs)} Add --yes or --max-spend USD to go ahead.")
    say(" ".join(costs))
    if not agreed:
        print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise MemlabError("Nothing was run.")
