"""The account of an import: what it left out on purpose, each part under a named reason, and what it lost."""

from collections import Counter
from typing import Any, NamedTuple

from memlab.base.formatting import clipped, counted, listed

LONG_TEXT = 500
"""Losing a text of this many characters is always worth a warning."""
_ENOUGH_READ = 0.9
_BROKEN_SHOWN = 20


class Reason(NamedTuple):
    what: str
    why: str


MEDIA = Reason("Images, audio and attached files", "memlab compares text only")
REASONING = Reason("Reasoning blocks", "they are not part of the reply")
BRANCHES = Reason("Messages on other branches", "only the active branch of an edited chat is read")
LATER_PROMPTS = Reason("Later system prompts", "a scenario keeps the instructions that it starts with")
LONE_RESULTS = Reason("Tool results without a call", "the file does not hold the call that they answer")
MISSING_RESULTS = Reason("Results of tool calls", "they are not in the file, so those calls are kept with empty ones")
DATES = Reason("Dates", "they are incomplete, unreadable or can be read two ways; write them as 2026-03-02 14:30")
OWN_RECORDS = Reason("The agent's own records", "neither the user nor the model said them")
SUBAGENTS = Reason("Messages of subagents", "they have a context of their own; only their results are read")
SUBAGENT_SESSIONS = Reason("Sessions of subagents", "they are no user's conversations; only their results are read")
SUMMARIES = Reason("Summaries of the history", "strategies get the messages that they stand for instead")
REPEATS = Reason("Repeated records", "a record that was written again counts once")
EVIDENCE = Reason("Evidence ids", "they name no message; their questions are kept")
QUESTIONS = Reason("Questions", "they lack their text or their answer")
EMPTY = Reason("Empty conversations", "they hold no message")
STRAY = Reason("Other entries", "they are neither a message nor a conversation")


class LeftOut:
    """Readers fill in what they leave out on purpose. The audit then fills in what was kept and what was lost."""

    def __init__(self) -> None:
        self.counts: Counter[Reason] = Counter()
        self.broken: list[str] = []
        self.remarks: list[str] = []
        self.other_files: list[str] = []
        self.accounted_for: list[Any] = []
        """The parts of the file that are not lost: those that were read, those put aside, and copies of either."""
        self.note_fields: set[str] = set()
        """The fields in which this format keeps what is no part of the conversation."""
        self.notes_in: set[str] = set()
        self.kept: Counter[str] = Counter()
        self.lost: Counter[str] = Counter()
        """Both count `messages` and characters of `text`. This one adds `long` texts, `calls`, `results`, `usage`."""
        self.lost_in: set[str] = set()

    def count(self, reason: Reason, number: int = 1) -> None:
        """List something without accounting for it, so any text in it still counts as lost."""
        if number > 0:
            self.counts[reason] += number

    def put_aside(self, reason: Reason, *values: Any) -> None:
        """List these parts of the file as left out on purpose. Empty ones are not counted."""
        self.accounted_for += values
        self.count(reason, sum(map(bool, values)))

    def excuse(self, *values: Any) -> None:
        """Account for parts of the file without listing them, since what they say is read in another form."""
        self.accounted_for += values

    def merge(self, other: "LeftOut") -> None:
        for name, value in vars(other).items():
            own = getattr(self, name)
            if value:
                (own.extend if isinstance(own, list) else own.update)(value)

    @property
    def used(self) -> dict[str, float]:
        """The share of the `messages` and of the `text` that was understood."""
        return {key: 1 - self.lost[key] / (self.kept[key] + self.lost[key] or 1) for key in ("messages", "text")}

    def warning(self, subject: str) -> str:
        """Say what was lost, unless that is only a few short texts."""
        if not (min(self.used.values()) < _ENOUGH_READ or self.lost["long"] or self._lost_records()):
            return ""
        messages, text = (int(share * 100) for share in self.used.values())
        share = f"Only {messages}% of the messages and {text}% of the text" if self.lost["text"] else "Not all"
        return f"{share} of {subject} could be read, so the figures are for that part. {self._what_was_lost()}"

    def lines(self) -> list[str]:
        lines = [f"Could not be read: {problem}" for problem in self.broken[:_BROKEN_SHOWN]]
        if len(self.broken) > _BROKEN_SHOWN:
            lines.append(f"Could not be read: {len(self.broken) - _BROKEN_SHOWN:,} more.")
        lines += dict.fromkeys(self.remarks)
        lines += [f"{what} ({count:,}): {why}." for (what, why), count in sorted(self.counts.items())]
        if self.lost.total():
            lines.append(self._what_was_lost())
        if self.notes_in:
            lines.append(f"Notes beside the messages, in {_named(self.notes_in)}: nobody says them.")
        if others := self.other_files:
            names = clipped(", ".join(others), 200)
            lines.append(f"Other files ({len(others):,}), which hold no conversation: {names}")
        return lines

    def _lost_records(self) -> list[str]:
        nouns = {"calls": "tool call", "results": "tool result", "usage": "usage figure"}
        return [counted(self.lost[key], noun) for key, noun in nouns.items() if self.lost[key]]

    def _what_was_lost(self) -> str:
        texts = counted(self.lost["messages"] - self.lost["results"], "text")
        parts = [f"{texts} in {_named(self.lost_in)}"] if self.lost_in else []
        return f"Not understood: {listed(parts + self._lost_records())}."


def _named(fields: set[str]) -> str:
    return clipped(", ".join(map(repr, sorted(fields))), 160)
