"""`--resend`: whether a real model still makes the logged calls with each strategy's context."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import table
from memlab.cli._shared import positive, say, showing_progress

if TYPE_CHECKING:
    from memlab.conversation.scenario import Scenario
    from memlab.engine.engine import Engine
    from memlab.lab.play.record import RunRecord, Settings
    from memlab.lab.second_opinions.resend import Resent
    from memlab.models.estimate import Estimate


def add_resend_argument(parser: argparse.ArgumentParser) -> None:
    about = "send N logged requests again with each context, and count how often the model makes the logged call"
    parser.add_argument("--resend", type=positive, metavar="N", help=about)


def check_engine(args: argparse.Namespace, engine: "Engine") -> None:
    if args.resend and engine.builtin:
        raise MemlabError("--resend needs a real model, as in --model anthropic:claude-haiku-4-5.")


def estimate(
    sample: int | None, scenario: "Scenario", names: Sequence[str], settings: "Settings", model: str
) -> "Estimate":
    from memlab.lab.play.run import Run
    from memlab.lab.second_opinions.resend import resending_estimate
    from memlab.models.estimate import Estimate

    if not sample:
        return Estimate(model, 0, 0, 0, [])
    rehearsal = Run(scenario, names, settings.model_copy(update={"answers": False}), keep_stores=False)
    if settings.live:
        raise MemlabError("--resend sends a log's own requests again, so it cannot go with --live.")
    return resending_estimate(rehearsal.execute(), model, sample)


def resent(sample: int | None, record: "RunRecord", engine: "Engine") -> "Resent | None":
    from memlab.lab.second_opinions.resend import Resending

    if not sample or record.stopped:
        return None
    resending = Resending(record, engine, sample)
    with showing_progress(lambda: str(resending.progress)):
        found = resending.execute()
    for problem in found.problems:
        say(problem)
    return found


def as_data(found: "Resent | None") -> dict[str, Any]:
    if found is None:
        return {}
    shares = {
        name: {"same_call": share.value, "same_tool": found.same_tool[name].value, "requests": share.total}
        for name, share in found.same_call.items()
    }
    return {"resent": {"contexts": shares, "calls": found.calls, "spent_usd": found.usd, "problems": found.problems}}


def as_text(found: "Resent | None") -> str:
    return f"\n\n{found.summary()}\n\n{table(found.rows())}" if found else ""
