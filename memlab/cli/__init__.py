"""The command line. `arguments` declares the commands, and the module of each is imported only when it is run."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from memlab.base.errors import MemlabError, explain
from memlab.base.settings import load_env_file
from memlab.base.text import without_controls
from memlab.cli.arguments import build_parser
from memlab.cli.terminal import inert_output, with_flags

REFUSED, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or (given[0].startswith("-") and given[0] not in ("-h", "--help", "--version")):
        given.insert(0, "app")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal keeps its encoding; a file or pipe gets UTF-8
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        args = build_parser().parse_args(given)
        load_env_file()
        command = importlib.import_module(f"{__name__}.{args.module}")
        with nullcontext() if given[0] == "app" else inert_output():  # Streamlit prints its address in colour
            return int(command.execute(args))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (MemlabError, OSError) as error:
        print(f"memlab: {with_flags(without_controls(explain(error)))}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print("memlab: Interrupted.", file=sys.stderr)
        return INTERRUPTED
