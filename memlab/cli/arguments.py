"""Every command's description and flags. It imports nothing heavy, so that `--help` and a mistyped flag are quick."""

import argparse
import inspect
import math
from argparse import ArgumentParser, BooleanOptionalAction
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from memlab import __version__
from memlab.base.errors import MemlabError

USUAL_TURNS = 200
_SPEC = "ID[:key=value,...]"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise MemlabError(f"{message}. See `{self.prog} --help`.")


def build_parser() -> ArgumentParser:
    """Make a command of each function below. `module` names the file of this package that executes it."""
    parser = _Parser(prog="memlab", description="Which memory should my LLM agent have, and what will it cost me?")
    parser.add_argument("--version", action="version", version=f"memlab {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for declare in (app, bench, check, doctor, import_, improve, prepare, recommend, run):
        about = inspect.getdoc(declare) or ""
        command = commands.add_parser(declare.__name__.rstrip("_"), help=about.partition("\n")[0], description=about)
        command.set_defaults(module=declare.__name__)
        declare(command)
    return parser


def app(parser: ArgumentParser) -> None:
    """Open the web app (the default command)."""
    parser.add_argument("--port", type=_positive, help="default: 8501, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    _add_plugin(parser)


def bench(parser: ArgumentParser) -> None:
    """Play many conversations through memory strategies, and report fidelity by kind of probe.

    Each finished conversation and strategy is saved, so the same command goes on where it stopped.
    Exit status: 0 when it ran, 1 when a strategy failed, it stopped part-way or --fail-under is not met,
    2 for a refusal.
    """
    add = parser.add_argument
    add("source", nargs="*", metavar="FILE|NAME", help="files or folders of conversations, or scenarios' names")
    add("--download-locomo", action="store_true", help="fetch LoCoMo (CC BY-NC 4.0) from its authors")
    add("--first", type=_positive, metavar="N", help="only the first N conversations")
    add("--answers", action=BooleanOptionalAction, help="ask the probes (default: only of a real model)")
    add("--fresh", action="store_true", help="do again what an earlier benchmark saved")
    add("--probes-out", type=Path, metavar="FILE.jsonl", help="write each probe's verdict for each strategy")
    _add_comparing(parser)


def check(parser: ArgumentParser) -> None:
    """Check that a plug-in keeps the promises that every built-in strategy keeps.

    Exit status: 0 when all are kept, 1 when one is broken or the plug-in cannot be loaded, 2 for a refusal.
    """
    parser.add_argument("source", metavar="PLUGIN_FILE|ID", help=f"a plug-in file, or a strategy as {_SPEC}")
    parser.add_argument("--json", action="store_true", help="print the outcomes as JSON")


def doctor(parser: ArgumentParser) -> None:
    """Say what is missing, and test the model connection. Exit status 1 means that something needs mending."""
    _add_model(parser, "the model to test with one short question")


def import_(parser: ArgumentParser) -> None:
    """Show the conversations in a file, or save one as a scenario."""
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a saved conversation in any format, or a folder of them")
    add("--json", action="store_true", help="print every turn as JSON")
    about = "only conversation N, counted from 1; repeat it to join several in date order"
    add("--conversation", metavar="N", type=int, action="append", help=about)
    add("--to", metavar="FILE.yaml", type=Path, help="save the conversation as a scenario")
    add("--probes", action="store_true", help="with --to: if it has no probes, add generated ones")
    _add_reading(parser, masks=False)  # it only converts the file, and calls no model


def improve(parser: ArgumentParser) -> None:
    """Improve a named mental model from past sessions: saved conversations, a tool log, or its own chats.

    Exit status: 0 when it ran, 1 when a session or the weighing failed, 2 for a refusal.
    """
    add = parser.add_argument
    add("sources", nargs="*", metavar="FILE|NAME", help="oldest first; with none, the chats that the model logged")
    add("--dry-run", action="store_true", help="list the changes and write nothing")
    add("--into", metavar="NAME", help="the mental model, made if there is none (default: the sidebar's)")
    add("--confidence", type=_fraction, metavar="0..1", help="apply changes from this confidence up (default: 0.7)")
    add("--from-summaries", action="store_true", help="read summaries in place of raw traces, to see what is lost")
    add("--conversation", type=_positive, metavar="N", help="only this one of each file's conversations, from 1")
    add("--export", type=Path, metavar="MEMORY.md", help="also write the result as Markdown")
    add("--json", action="store_true", help="print the report as JSON")
    _add_model(parser)
    _add_spending(parser)


def prepare(parser: ArgumentParser) -> None:
    """Fetch the built-in models, so that everything works with no network; or carry them in one file."""
    parser.add_argument("--to", type=Path, metavar="FILE", help="also pack them, converted, for other machines")
    parser.add_argument("--from", type=Path, metavar="FILE", dest="source", help="take them from such a file")
    parser.add_argument("--embedder", choices=["multilingual"], help="also fetch this embedder (480 MB)")


def recommend(parser: ArgumentParser) -> None:
    """Say what to change in your agent's memory, what that saves, and what it risks.

    It tries strategies at several budgets on the built-in engine, so it is free. Of many conversations, it chooses on
    one half and checks on the other. A log with usage is priced as it ran.
    Exit status: 0 with a verdict, also "Change nothing"; 1 when nothing meets the requirements or a strategy failed;
    2 for a refusal.
    """
    add = parser.add_argument
    add("source", nargs="+", metavar="FILE|NAME", help="files or folders of conversations, or a scenario's name")
    add("-s", "--strategy", action="append", metavar=_SPEC, help="try only these (default: all that suit)")
    add("--conversation", type=_positive, metavar="N", help="only this one of the conversations, from 1")
    add("--fidelity", type=_share, metavar="SHARE", help="the least share of probes (default for chats: 80%%)")
    add("--max-loss", type=_share, metavar="SHARE", help="the most to lose against today (default for agents: 2%%)")
    add("--context-limit", type=_positive, metavar="N", help="the longest prompt (default: the priced model's)")
    add("--survive-restart", action="store_true", help="memory must survive a restart")
    add("--budget", type=_positive, action="append", metavar="N", help="a budget to try (default: to suit the log)")
    add("--every-setup", action="store_true", help="also play the setups that a large sweep would rule out")
    add("--turns", type=_positive, metavar="N", help=f"the length to project to (default for a chat: {USUAL_TURNS})")
    add("--monthly", type=_positive, default=1000, metavar="N", help="conversations a month (default: 1,000)")
    add("--fresh", action="store_true", help="play again what an earlier sweep saved")
    add("--json", action="store_true", help="print the recommendation and every setup tried as JSON")
    add("--out", type=Path, metavar="FILE.html", help="write the verdict as a report")
    _add_playing(parser)


def run(parser: ArgumentParser) -> None:
    """Play a conversation through memory strategies, and report tokens, cost and fidelity.

    Exit status: 0 when it ran, 1 when a strategy or every answer failed, it stopped part-way or a gate is not met,
    2 for a refusal.
    """
    add = parser.add_argument
    add("source", metavar="FILE|NAME", help="a saved conversation, or the name of a scenario such as sales-analyst")
    add("--conversation", type=_positive, metavar="N", help="which of the file's conversations, from 1")
    add("--live", action="store_true", help="have the model write the replies and call the tools")
    add("--no-answers", action="store_true", help="skip the reader: measure only what each memory delivers")
    add("--log-misses", action="store_true", help="the default: the cache is lost where the log shows that it was")
    add("--probes-out", type=Path, metavar="FILE.jsonl", help="write each probe's context, answer and verdict")
    add("--requests-out", type=Path, metavar="FILE.jsonl", help="write each request's context, and the calls in reply")
    add("--out", type=Path, metavar="FILE", help="write the run as a .json record, a .csv table or an .html report")
    add("--max-cost", type=_dollars, metavar="USD", help="exit with 1 if any strategy's cost is above this")
    add("--save-baseline", type=Path, metavar="FILE", help="write each strategy's cost and the probes that it passes")
    add("--baseline", type=Path, metavar="FILE", help="exit with 1 if a probe newly fails or a cost has risen")
    add("--cost-rise", type=_share, default=0.1, metavar="SHARE", help="the rise that --baseline allows (10%%)")
    about = "have a model (default: the run's) grade the answers too, and list where it disagrees with the scorer"
    add("--judge", nargs="?", const="", metavar="MODEL", help=about)
    add("--judge-base-url", metavar="URL", help="the judge's server, if it is not the run's")
    about = "send N logged requests again with each context, and count how often the model makes the logged call"
    add("--resend", type=_positive, metavar="N", help=about)
    _add_comparing(parser)


def _add_comparing(parser: ArgumentParser) -> None:
    """Add the flags that `run` and `bench` share."""
    add = parser.add_argument
    add("-s", "--strategy", action="append", metavar=_SPEC, help="repeat it to compare several")
    add("--budget", type=_positive, metavar="N", help="the most tokens of memory and history in a prompt")
    add("--context-limit", type=_positive, metavar="N", help="count a longer prompt as an overflow")
    add("--no-restarts", action="store_true", help="do not restart the agent between sessions")
    add("--json", action="store_true", help="print the figures as JSON")
    about = "exit with 1 if any strategy's fidelity is below this, such as 0.8 or 80%%"
    add("--fail-under", type=_share, metavar="SHARE", help=about)
    _add_model(parser)
    _add_playing(parser)


def _add_playing(parser: ArgumentParser) -> None:
    """Add the flags of every command that plays conversations and prices them."""
    add = parser.add_argument
    add("--price", metavar="MODEL", help="the model to price on, or IN/OUT dollars per million (default: the log's)")
    add("--caching", action=BooleanOptionalAction, help="price with prompt caching (default: as the log)")
    add("--cache-minutes", type=_positive, metavar="N", help="the cache's lifetime, where the vendor offers a choice")
    about = "what searches by meaning: english (default), multilingual, or a pydantic-ai embedding model"
    add("--embedder", default="english", metavar="NAME", help=about)
    _add_plugin(parser)
    _add_spending(parser)
    _add_reading(parser)


def _add_plugin(parser: ArgumentParser) -> None:
    about = "a Python file with a strategy of your own; repeat it for several"
    parser.add_argument("--plugin", type=Path, action="append", default=[], metavar="FILE", help=about)


def _add_model(parser: ArgumentParser, about: str = "builtin (default), or a pydantic-ai model name") -> None:
    parser.add_argument("--model", metavar="NAME", help=about)
    parser.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server that has the model")


def _add_spending(parser: ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="spend money without asking")
    parser.add_argument("--max-spend", type=_dollars, metavar="USD", help="stop at this much, and keep what is done")


def _add_reading(parser: ArgumentParser, masks: bool = True) -> None:
    about = "mask passwords, API keys and card numbers first (the default, except for `import`)"
    parser.add_argument("--mask-secrets", action=BooleanOptionalAction, default=masks, help=about)
    add = parser.add_argument_group("for a file that is not read rightly by itself").add_argument
    add("--records", default="", metavar="KEY", help="the key of the list that holds the messages")
    add("--speaker", default="", metavar="FIELD", help="the field or column that says who speaks")
    add("--text", default="", metavar="FIELD", help="the field with what is said")
    add("--sides", default=(), nargs=2, metavar="FIELD", help="two fields of each record: the user, then the assistant")
    add("--time", default="", metavar="FIELD", help="the field with the time")
    add("--user", default="", metavar="NAME", help="whose memory it is, of those who speak")
    add("--newest-first", action="store_true", help="the list runs backwards")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _dollars(text: str) -> float:
    return _number(text.removeprefix("$"), math.inf, f"{text!r} is not an amount of dollars, such as 0.50")


def _fraction(text: str) -> float:
    return _number(text, 1, f"{text!r} is not a number from 0 to 1")


def _share(text: str) -> float:
    """Read a share, which may be written as 0.8, 80 or 80%."""
    number = _number(text.removesuffix("%"), 100, f"{text!r} is not a share, such as 0.8 or 80%")
    return number / 100 if text.endswith("%") or number > 1 else number


def _number(text: str, most: float, refusal: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)) and 0 <= number <= most:
            return number
    raise argparse.ArgumentTypeError(refusal)
