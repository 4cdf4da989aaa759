"""Describing a finished session as an episode."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel
from pydantic_ai import ModelRetry

from memlab.context import Exchange, cut
from memlab.english.cues import cue
from memlab.english.vocabulary import SMALL_TALK, stems_of
from memlab.models.embeddings import unit
from memlab.models.engine import Engine
from memlab.scenario import clean_text
from memlab.stores.lifetimes import Kind, most_lasting
from memlab.text import STOP_WORDS
from memlab.upkeep.extract import at_most
from memlab.upkeep.extractive.statements import Statement, is_question, pieces, statements
from memlab.upkeep.protocol import Job, quoted

Sentiment = Literal["positive", "neutral", "negative", "mixed"]

TOPICS, ACTIONS = 4, 3
_LONGEST_MESSAGE = 2000
_DECIDES = cue(
    r"decid\w+|decision|agreed?|settled|let'?s|go(?:ing)? with|chose|plan(?: is|:)|it is then|booked|confirmed|final"
)
_TO_DO = cue(
    r"(?:i|we|you)(?:'ll| will| need to| have to| must| still need to)(?! (?:remember|keep|note|bear|be|know)\b)"
    r"|remind me to|to-?do|next steps?|action items?"
)
_GLAD = cue(
    r"happy|glad|great|excited|thrilled|love[ds]?|wonderful|relieved|proud|brilliant|perfect|delighted|fantastic"
    r"|lovely|pleased|amazing|awesome|good news|can'?t wait"
)
_UPSET = cue(
    r"sad|upset|angry|annoy\w+|frustrat\w+|worried|anxious|stress\w*|disappoint\w+|terrible|awful|exhausted|gutted"
    r"|nervous|scared|furious|fed up|miserable|overwhelmed|useless|bad news|ugh|not (?:happy|great|pleased)"
)
_NOUN = re.compile(
    r"(?:\b(?i:the|a|an|my|our|your|about|for|of) |(?<=[a-z,] )(?=[A-Z]))"
    r"(?=([^\W\d_]{3,})\b(?!['’]t)(?: ([^\W\d_]{3,})[.,?!])?)"
)
"""What follows an article or is a name. Of two words that close a phrase, the second is the noun."""
_PARTICULAR = re.compile(r"\d+|(?<=[a-z,] )[A-Z][a-z]+")


class Episode(BaseModel):
    summary: str
    topics: list[str] = at_most(maxItems=TOPICS)
    sentiment: Sentiment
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
            "transient for what matters only for days."
        )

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
        said = self._candidates()
        actions = [new for new in said if _TO_DO.search(new.said.replace("’", "'")) and not _DECIDES.search(new.said)]
        actions = sorted(actions, key=lambda new: new.speaker != self.exchanges[0].speakers.user)[:ACTIONS]
        chosen = self._best([new for new in said if new not in actions], engine)
        summary, speaker = [], ""
        for new in chosen:
            summary.append(("" if new.speaker == speaker else f"{new.speaker}: ") + _closed(new.text))
            speaker = new.speaker
        return Episode(
            summary=" ".join(summary),
            topics=self._topics(engine),
            sentiment=self._sentiment(),
            action_items=[_closed(new.said) for new in actions],
            type=most_lasting("other", *(new.kind for new in chosen + actions)),
        )

    def _candidates(self) -> list[Statement]:
        """What the people said, and what the assistant put as decided or left to do."""
        found: list[Statement] = []
        for previous, turn in zip([None, *self.exchanges], self.exchanges, strict=False):
            found += statements(turn, previous)
            if not any(new.speaker == turn.speakers.assistant for new in found[-4:]):
                sums_up = bool(_DECIDES.search(turn.user))
                found += [
                    Statement(turn.speakers.assistant, text, kind="goal")
                    for number, text in enumerate(pieces(turn.assistant)[:12])
                    if not is_question(text)
                    and len(set(stems_of(text)) - SMALL_TALK) > 2
                    and (_DECIDES.search(text) or _TO_DO.search(text) or (sums_up and number < 2))
                ]
        return found or [
            Statement(turn.speakers.user, cut(turn.user, 160), kind="other") for turn in self.exchanges if turn.user
        ]

    def _best(self, candidates: list[Statement], engine: Engine) -> list[Statement]:
        """Decisions first, then the most that is new for its length, in the order said."""
        left = {number: set(stems_of(new.text)) - SMALL_TALK for number, new in enumerate(candidates)}
        size = [engine.count(new.text) + 2 for new in candidates]
        weight = [_weight(new, self.exchanges[0].speakers.user) for new in candidates]
        covered: set[str] = set()
        room, chosen = self.tokens, []
        while left := {
            n: stems for n, stems in left.items() if size[n] <= room and 3 * len(stems - covered) > len(stems)
        }:
            best = max(left, key=lambda n: weight[n] * len(left[n] - covered) / (size[n] + 8))
            covered |= left.pop(best)
            room -= size[best]
            chosen.append(best)
        return [candidates[number] for number in sorted(chosen)]

    def _topics(self, engine: Engine) -> list[str]:
        """The nouns that recur, and that are nearest in meaning to the whole."""
        speakers = self.exchanges[0].speakers
        said = Counter(stem for turn in self.exchanges for stem in stems_of(f"{turn.user} {turn.assistant}"))
        nouns: dict[str, str] = {}
        for first, second in _NOUN.findall("\n".join(turn.user for turn in self.exchanges)):
            word = second if set(stems_of(second)) - SMALL_TALK and first.islower() else first
            if word.lower() not in STOP_WORDS and word not in (speakers.user, speakers.assistant):
                nouns |= {stem: word for stem in stems_of(word) if stem not in SMALL_TALK and stem not in nouns}
        often = sorted(nouns, key=lambda stem: -said[stem])[: 2 * TOPICS]
        vectors = engine.embedder.many([nouns[stem] for stem in often])
        nearness = dict(zip(often, vectors @ unit(vectors.sum(axis=0)), strict=True))
        return [nouns[stem] for stem in sorted(often, key=lambda stem: -said[stem] * nearness[stem])[:TOPICS]]

    def _sentiment(self) -> Sentiment:
        text = " ".join(turn.user for turn in self.exchanges)
        upset = len(_UPSET.findall(text))
        glad = len(_GLAD.findall(_UPSET.sub("", text)))
        if glad >= 2 * upset and glad:
            return "positive"
        return "neutral" if not upset else "negative" if upset >= 2 * glad else "mixed"


def _weight(statement: Statement, user: str) -> float:
    if statement.asked_for:
        return 100
    weight = 1 + min(len(_PARTICULAR.findall(statement.text)), 2) / 4 + 1.5 * bool(_DECIDES.search(statement.text))
    passing = statement.kind == "transient" or is_question(statement.said)
    return weight * (0.4 if passing else 1) * (1 if statement.speaker == user else 0.9)


def _closed(sentence: str) -> str:
    return f"{sentence}." if sentence[-1].isalnum() else sentence
