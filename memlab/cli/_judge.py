"""`--judge`: a model's second opinion on a run's answers."""

import argparse
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped, table
from memlab.cli._shared import confirm_spending, say, showing_progress

if TYPE_CHECKING:
    from memlab.engine.engine import Engine
    from memlab.lab.play.record import RunRecord
    from memlab.lab.second_opinions.judge import Judgement


def add_judge_arguments(parser: argparse.ArgumentParser) -> None:
    about = "have a model (default: the run's) grade the answers too, and list where it disagrees with the scorer"
    parser.add_argument("--judge", nargs="?", const="", metavar="MODEL", help=about)
    parser.add_argument("--judge-base-url", metavar="URL", help="the judge's server, if it is not the run's")


def agreed_judge(args: argparse.Namespace, engine: "Engine", most_answers: int) -> "Engine | None":
    """The judge's engine, asked for before the run so that a refusal wastes nothing."""
    if args.judge is None:
        return None
    from memlab.engine.engine import Engine
    from memlab.lab.second_opinions.judge import judging_estimate
    from memlab.models.connection import Connection, names_provider, same_provider
    from memlab.models.prices import DEFAULT_PRICE_MODEL, find_price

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


def judged(record: "RunRecord", judging: "Engine", engine: "Engine") -> "Judgement":
    from memlab.lab.second_opinions.judge import Judge

    judging.account.purse.spent = engine.account.spent  # one cap covers both
    judge = Judge(record, judging)
    with showing_progress(lambda: str(judge.progress)):
        return judge.execute()


def status(judgement: "Judgement | None") -> int:
    for problem in judgement.problems() if judgement else []:
        say(problem)
    return int(bool(judgement and judgement.stopped))


def as_data(judgement: "Judgement | None") -> dict[str, Any]:
    if judgement is None:
        return {}
    found = {
        "model": judgement.model,
        "agreement": judgement.agreement.value,
        "judged": judgement.agreement.total,
        "accuracy": {name: by_judge.value for name, (_, by_judge) in judgement.shares().items()},
        "disagreements": [asdict(ruling) for ruling in judgement.disagreements],
        "calls": judgement.calls,
        "spent_usd": judgement.usd,
        "problems": judgement.problems(),
    }
    return {"judge": found}


def as_text(judgement: "Judgement | None") -> str:
    if judgement is None:
        return ""
    rows = [[name, *(share.in_full() for share in shares)] for name, shares in judgement.shares().items()]
    differences = [
        f"{ruling.strategy}, {ruling.probe}: only the {'judge' if ruling.judge else 'scorer'} accepts "
        f"“{clipped(ruling.answer, 120)}” for “{clipped(ruling.expected, 80)}”. {clipped(ruling.reason, 240)}"
        for ruling in judgement.disagreements
    ]
    parts = [judgement.summary(), table([["strategy", "right by the scorer", "right by the judge"], *rows])]
    return "".join(f"\n\n{part}" for part in [*parts, "\n".join(differences)] if part)
