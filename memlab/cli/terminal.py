"""What the commands write beside their results: notes, warnings and progress, free of control codes."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from memlab.base.text import without_controls


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        say(f"Warning: {with_flags(printable(warning))}")


def with_flags(message: str) -> str:
    """Name the flags for what an import asks the user to choose. Pages show the same messages, beside pickers."""
    from memlab.importers.pipeline import imported

    flags = {
        imported.NAME_FIELDS: "--speaker and --text, --sides or --records",
        imported.CHOOSE_USER: "--user NAME",
        imported.TURN_ROUND: "--newest-first",
    }
    for sentence, names in flags.items():
        message = message.replace(sentence, f"{sentence.removesuffix('.')}, with {names}.")
    return message


def printable(line: str) -> str:
    """Keep a file's words from acting as a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in line)


@contextmanager
def showing_progress(status: Callable[[], str] = lambda: "") -> Iterator[None]:
    """Keep standard error told of downloads and of `status`: one live line on a terminal, a line now and then else."""
    from memlab.models.downloads import in_progress

    live, done = sys.stderr.isatty(), threading.Event()

    def report() -> None:
        shown = ""
        while not done.wait(0.2 if live else 3):
            text = "; ".join(map(str, in_progress())) or status()
            if text != shown:
                print(
                    f"\r{text:<{len(shown)}}" if live else text, end="" if live else "\n", file=sys.stderr, flush=True
                )
                shown = text
        if live:
            print(f"\r{'':<{len(shown)}}\r", end="", file=sys.stderr, flush=True)

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        done.set()
        reporter.join()


class _Inert:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        # A line of progress begins and ends by going back to its start.
        start = "\r" if text.startswith("\r") else ""
        end = "\r" if start and text[1:].endswith("\r") else ""
        self._stream.write(start + without_controls(text.removeprefix(start).removesuffix(end)) + end)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def inert_output() -> Iterator[None]:
    """Keep the control codes of a conversation, a file name or a server's reply away from the terminal."""
    with redirect_stdout(_Inert(sys.stdout)), redirect_stderr(_Inert(sys.stderr)):
        yield
