"""What may become an entry of the mental model, and the one-time data that is kept out of it."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from memlab.builtin.english.cues import without_filler

EntryKind = Literal["preference", "fact", "query", "lesson", "feedback", "resolution", "schema"]

_FIGURE = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+|\d{3,})(?!\d|s\b)|(?<=[$£€])\d+|\d+(?=%)")
_REFERENCE = re.compile(r"#?\b(?=[\w-]*\d{3})[\w-]{4,}\b")


@dataclass(frozen=True)
class Candidate:
    """Something that the built-in learner found."""

    kind: EntryKind
    text: str
    turns: tuple[int, ...]
    certainty: float
    evidence: str = ""
    """The words or the tool calls that show it."""
    key: str = ""
    told: bool = False
    """The user said it, so it may correct an entry. What is worked out from tool calls never does."""
    why_not: str = ""
    """Why it is not to be an entry, unless it corrects one as "make that three" may."""
    when: datetime | None = None

    @property
    def worded(self) -> str:
        """The text after the words that opened it, since "also" and "actually" bear on what it replaces."""
        return self.evidence.removesuffix(without_filler(self.evidence)) + self.text


def figures_in(text: str) -> set[str]:
    """Find the amounts, shares and long numbers. Small whole numbers turn up by chance, so they are left out."""
    plain = (found.replace(",", "") for found in _FIGURE.findall(text))
    return {found.rstrip("0").rstrip(".") if "." in found else found for found in plain}


def without_references(text: str) -> str:
    """Blank the order numbers, ids and the like in a text."""
    return _REFERENCE.sub("…", text)
