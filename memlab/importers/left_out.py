"""The account of what an import did not keep."""

from collections import Counter
from typing import Any, NamedTuple

from memlab.importers.values import prose_size

_BROKEN_SHOWN = 20


class Kind(NamedTuple):
    what: str
    why: str


MEDIA = Kind("Images, audio and attached files", "memlab compares text only")
REASONING = Kind("Reasoning blocks", "they are not part of the reply")
BRANCHES = Kind("Messages on other branches", "only the active branch of an edited chat is read")
HIDDEN = Kind("Hidden messages", "they were not shown in the chat")
CITATIONS = Kind("Citation marks", "they are not part of the text")
LATER_PROMPTS = Kind("Later system prompts", "a scenario keeps the instructions that it starts with")
FEEDBACK = Kind("Requests to retry a reply", "they belong to no tool call")
LONE_RESULTS = Kind("Tool results without a call", "the file does not hold the call that they answer")
MISSING_RESULTS = Kind("Results of tool calls", "they are not in the file, so those calls are kept with empty ones")
DATES = Kind("Dates", "they are incomplete, unreadable or can be read two ways; write them as 2026-03-02 14:30")
OWN_RECORDS = Kind("The agent's own records", "neither the user nor the model said them")
SUMMARIES = Kind("Summaries of the history", "the messages that they stand for are read instead")
REPEATS = Kind("Repeated records", "a record that was written again counts once")
EVIDENCE = Kind("Evidence ids", "they name no message; their questions are kept")
QUESTIONS = Kind("Questions", "they lack their text or their answer")
EMPTY = Kind("Empty conversations", "they hold no message")
STRAY = Kind("Other entries", "they are neither a message nor a conversation")


def unknown(noun: str, name: str) -> Kind:
    return Kind(f"{noun} {name[:40]!r}", "memlab does not know it")


class LeftOut:
    def __init__(self) -> None:
        self.counts: Counter[Kind] = Counter()
        self.broken: list[str] = []
        self.remarks: list[str] = []
        self.lost_text = 0

    def add(self, kind: Kind, count: int = 1) -> None:
        if count > 0:
            self.counts[kind] += count

    def lose(self, kind: Kind, value: Any) -> None:
        """Count what was not understood, as against what is left out on purpose."""
        self.add(kind)
        self.lost_text += prose_size(value)

    def merge(self, other: "LeftOut") -> None:
        self.counts.update(other.counts)
        self.broken += other.broken
        self.remarks += other.remarks

    def lines(self) -> list[str]:
        lines = [f"Could not be read: {problem}" for problem in self.broken[:_BROKEN_SHOWN]]
        if len(self.broken) > _BROKEN_SHOWN:
            lines.append(f"Could not be read: {len(self.broken) - _BROKEN_SHOWN:,} more.")
        lines += dict.fromkeys(self.remarks)
        return lines + [f"{kind.what} ({count:,}): {kind.why}." for kind, count in sorted(self.counts.items())]
