"""Folding turns into a running summary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_ai import ModelRetry

from memlab.builtin.masking import masked_turns
from memlab.builtin.summaries import summary_of
from memlab.conversation.context import Exchange
from memlab.engine.engine import Engine
from memlab.engine.jobs import OWN_WORDS_ONLY, Job, quoted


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
            "preferences and what failed. Where a value plainly changed, keep only the new one. "
            f"{OWN_WORDS_ONLY} Reply with the summary alone, in at most {self.tokens * 2 // 3} words."
        )

    def mask_secrets(self) -> None:
        self.exchanges = masked_turns(self.exchanges)

    def prompt(self) -> str:
        return quoted("summary", self.summary) + quoted("new_turns", "".join(turn.text for turn in self.exchanges))

    def check(self, result: str) -> str:
        """Refuse an empty summary, or one in which a small model has copied the prompt's tags and made up turns."""
        summary = re.sub(r"</?summary>", "", result).strip()
        if not summary or re.search(r"</?new_turns>", summary):
            raise ModelRetry("That is no summary. In plain sentences with no tags, say what the user told you.")
        return summary

    def extract(self, engine: Engine) -> str:
        return summary_of(self.summary, self.exchanges, self.tokens, engine.embedder, engine.count)
