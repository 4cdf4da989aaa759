"""What an agent has read, written and said, step by step, in parts that know their values and lines."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from memlab.base.text import STOP_WORDS, keywords
from memlab.conversation.context import Count, Exchange, line
from memlab.conversation.scenario import ToolCall
from memlab.conversation.steps import steps_of
from memlab.memory.store.call_parts import CallPiece, argument_pieces, heading, result_pieces
from memlab.memory.store.passages import passages

Kind = Literal["user", "reply", "argument", "result"]

_SENTENCE_LENGTH = 120
_WORD = re.compile(r"\w+(?:(?:[-./@:]|,(?=\d{3}\b))\w+)*", re.ASCII)
_EXACT = re.compile(r"[\d/@]|\w\w\.\w\w")
_NAME = re.compile(r"(?<=[\w,:*] )[A-Z][a-z]{2,}\b|\b[A-Z]{3,}\b")


def values_in(text: str, names: bool = True) -> frozenset[str]:
    """Find what a model could not make up again: codes, figures, paths, addresses and names."""
    found = {word for word in _WORD.findall(text) if len(word) >= 3 and _EXACT.search(word)}
    return frozenset(found.union(name for name in _NAME.findall(text) if names and name.lower() not in STOP_WORDS))


def words_in(text: str) -> frozenset[str]:
    return frozenset(keywords(text.replace("_", " ")))


def lines_in(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, text.split("\n"))))


@dataclass(eq=False)
class LogEntry:
    """A message or a call."""

    step: int
    position: int
    heading: str
    subjects: frozenset[str] = frozenset()
    """The values in a call's short arguments: the file, order or booking that it is about."""
    parts: list["Part"] = field(default_factory=list)
    values: dict[Kind, set[str]] = field(default_factory=dict)
    tokens: int = 0
    superseded: bool = False
    """The same call was made again later."""


@dataclass(eq=False)
class Part:
    """A sentence, a field or a block of lines, which is sent or left out as one."""

    entry: LogEntry
    number: int
    kind: Kind
    piece: CallPiece
    tokens: int
    values: frozenset[str]
    lines: frozenset[str]
    words: frozenset[str]
    record: list["Part"]
    """The fields of its JSON record, or only itself."""
    head: "Part | None"


class WorkLog:
    """The steps of a conversation, each as its messages and calls."""

    def __init__(self, count: Count) -> None:
        self._count = count
        self._latest: dict[str, LogEntry] = {}
        self._read: set[str] = set()
        self.steps: list[list[LogEntry]] = []
        self.steps_before = [0]
        """For each exchange, and for the next."""
        self.about: defaultdict[str, list[LogEntry]] = defaultdict(list)
        """The calls that have a value among their subjects."""
        self.things: set[str] = set()
        """The values that were a whole argument, as a file is and a word of a command is not."""

    def add(self, exchange: Exchange) -> None:
        for step in [exchange] if exchange.mid_turn else steps_of(exchange):
            self.steps.append([])
            self._message(step, "user", step.speakers.user, step.user)
            self._message(step, "reply", step.speakers.assistant, step.assistant)
            for call in step.tools:
                self._call(step, call)
        self.steps_before.append(len(self.steps))

    def _message(self, step: Exchange, kind: Kind, speaker: str, text: str) -> None:
        if text:
            entry = LogEntry(len(self.steps) - 1, step.position, speaker)
            self.steps[-1].append(entry)
            pieces = [piece for row in text.splitlines(keepends=True) for piece in passages(row, _SENTENCE_LENGTH)]
            self._take(entry, kind, [CallPiece(piece) for piece in pieces if piece.strip()])

    def _call(self, step: Exchange, call: ToolCall) -> None:
        title = heading(call)
        entry = LogEntry(len(self.steps) - 1, step.position, title, values_in(title))
        self.steps[-1].append(entry)
        for subject in entry.subjects:
            self.about[subject].append(entry)
            if subject in call.args.values():
                self.things.add(subject)
        if not call.failed:
            if earlier := self._latest.get(same := f"{call.name} {call.args}"):
                earlier.superseded = True
            self._latest[same] = entry
        arguments = argument_pieces(call)
        unread = [pieces for pieces in arguments if not self._was_read(pieces)]
        # Beside a new text, one that was read before is what it replaces.
        for pieces in unread or arguments[-1:]:
            self._take(entry, "argument", pieces)
        self._take(entry, "result", result_pieces(call))
        self._read.update(text for part in entry.parts for text in part.lines)

    def _was_read(self, pieces: list[CallPiece]) -> bool:
        lines = lines_in("".join(piece.text for piece in pieces))
        return bool(lines) and lines <= self._read

    def _take(self, entry: LogEntry, kind: Kind, pieces: list[CallPiece]) -> None:
        record: list[Part] = []
        made: dict[CallPiece | None, Part] = {}
        for piece in pieces:
            text, is_field = piece.text, piece.value is not None
            is_code = kind in ("argument", "result") and "\n" in text
            part = made[piece] = Part(
                entry,
                len(entry.parts),
                kind,
                piece,
                tokens=self._count(line(text.rstrip())),
                values=values_in(f": {piece.value}" if is_field else text, names=not is_code),
                lines=frozenset() if is_field else lines_in(text),
                words=words_in(text),
                record=(record := [] if piece.opens_record else record),
                head=made.get(piece.head),
            )
            record.append(part)
            entry.parts.append(part)
            entry.values.setdefault(kind, set()).update(part.values)
            entry.tokens += part.tokens
