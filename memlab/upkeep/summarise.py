"""Folding turns into a running summary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memlab.context import Exchange, cut, line
from memlab.models.engine import Engine
from memlab.text import keywords, sentences
from memlab.upkeep.protocol import Job, quoted

_SPECIFIC = re.compile(r"\d[\d.,:]*|(?<=[a-z,] )[A-Z][a-z]+")
_FIRST_PERSON = re.compile(r"\b(I|my|we|our|me)\b", re.IGNORECASE)
_LONGEST_SENTENCE = 300
_CANDIDATES_PER_MESSAGE = 8
_AGE_PENALTY = 0.2  # what the oldest line loses to the newest, so that a summary moves on


@dataclass
class Summarise(Job[str]):
    summary: str
    exchanges: Sequence[Exchange]
    tokens: int

    role = "summarise"
    output = str

    def __post_init__(self) -> None:
        self.max_output_tokens = 2 * self.tokens + 100
        self.instructions = (
            "Update the running summary of a conversation with its new turns. Keep names, figures, dates, decisions, "
            "preferences and what failed. Where a value changed, keep only the new one. Reply with the summary "
            f"alone, in at most {self.tokens * 2 // 3} words."
        )

    def prompt(self) -> str:
        return quoted("summary", self.summary) + quoted("new_turns", "".join(turn.text for turn in self.exchanges))

    def extract(self, engine: Engine) -> str:
        """The most informative sentences that do not repeat one another, in their order."""
        lines = [text for text in self.summary.split("\n") if text]
        for turn in self.exchanges:
            for speaker, said in ((turn.speakers.user, turn.user), (turn.speakers.assistant, turn.assistant)):
                found = [f"{speaker}: {cut(text, _LONGEST_SENTENCE)}" for text in sentences(said)]
                best = set(sorted(found, key=_information, reverse=True)[:_CANDIDATES_PER_MESSAGE])
                lines += [text for text in found if text in best and _information(text)]
        if not lines:
            return ""
        vectors = engine.embedder.many([_said(text) for text in lines])
        worth = np.array([_information(text) for text in lines]) * np.linspace(1 - _AGE_PENALTY, 1, len(lines))
        overlap = np.zeros(len(lines))
        room, chosen = self.tokens, []
        for _ in lines:
            best_line = int(np.argmax(worth * (1 - overlap**2)))
            size = engine.count(line(lines[best_line]))
            if size <= room and worth[best_line] > 0 and overlap[best_line] < 0.95:
                room -= size
                chosen.append(best_line)
                overlap = np.maximum(overlap, (vectors @ vectors[best_line]).clip(0, 1))
            worth[best_line] = -1e9
            overlap[best_line] = 0
        return "\n".join(lines[n] for n in sorted(chosen))


def _said(labelled: str) -> str:
    return labelled.partition(": ")[2]


def _information(labelled: str) -> float:
    """Names, figures and statements about oneself count; questions and small talk do not."""
    text = _said(labelled)
    content = len(set(keywords(text)))
    if content < 3 or text.endswith("?"):
        return 0
    return min(content, 8) / 8 + min(len(_SPECIFIC.findall(text)), 2) / 4 + bool(_FIRST_PERSON.search(text)) / 2
