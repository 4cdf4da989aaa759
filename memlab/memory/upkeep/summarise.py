"""Shortening turns: into a running summary, or into the episode of a finished session."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel
from pydantic_ai import ModelRetry

from memlab.builtin.masking import masked_turns
from memlab.builtin.summaries import ACTIONS, TOPICS, episode_of, summary_of
from memlab.conversation.context import Exchange, cut
from memlab.conversation.lifetimes import Kind
from memlab.conversation.scenario import clean_text
from memlab.engine.engine import Engine
from memlab.engine.jobs import OWN_WORDS_ONLY, Job, quoted
from memlab.memory.upkeep.extract import at_most

_LONGEST_MESSAGE = 2000  # characters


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


class Episode(BaseModel):
    summary: str
    topics: list[str] = at_most(maxItems=TOPICS)
    sentiment: Literal["positive", "neutral", "negative", "mixed"]
    action_items: list[str] = at_most(maxItems=2 * ACTIONS)
    type: Kind


@dataclass
class Describe(Job[Episode]):
    exchanges: Sequence[Exchange]
    tokens: int

    role = "describe"
    output = Episode

    def __post_init__(self) -> None:
        self.max_output_tokens = 2 * self.tokens + 400
        self.instructions = (
            f"Describe this session for later. summary: what was said and decided, with names and figures, in at most "
            f"{self.tokens * 2 // 3} words. topics: up to {TOPICS}, a word or two each. sentiment: the user's. "
            "action_items: what is left to do. type: that of the most lasting thing in it; profile for who someone is, "
            f"transient for what matters only for days. {OWN_WORDS_ONLY}"
        )

    def mask_secrets(self) -> None:
        self.exchanges = masked_turns(self.exchanges)

    def prompt(self) -> str:
        turns = (
            replace(
                turn, user=cut(turn.user, _LONGEST_MESSAGE), assistant=cut(turn.assistant, _LONGEST_MESSAGE), tools=()
            )
            for turn in self.exchanges
        )
        return quoted("session", "".join(turn.text for turn in turns))

    def check(self, result: Episode) -> Episode:
        result.summary = " ".join(clean_text(result.summary).split())
        if not result.summary:
            raise ModelRetry("The summary is empty.")
        result.topics = [text for text in map(clean_text, result.topics) if text][: 2 * TOPICS]
        result.action_items = [text for text in map(clean_text, result.action_items) if text][: 2 * ACTIONS]
        return result

    def extract(self, engine: Engine) -> Episode:
        return Episode.model_validate(episode_of(self.exchanges, self.tokens, engine.embedder, engine.count))
