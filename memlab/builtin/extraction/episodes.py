"""A session's summary, topics, mood and action items, picked from its own words."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from memlab.base.text import STOP_WORDS
from memlab.builtin.english.cues import cue, is_question, normal
from memlab.builtin.english.sentences import pieces
from memlab.builtin.english.vocabulary import SMALL_TALK, content_of, stems_of
from memlab.builtin.english.voice import PLAY_TURNS, in_role_play, own_words, two_people
from memlab.builtin.extraction.memories import Memory, memories_in
from memlab.builtin.extraction.statements import statement_of
from memlab.builtin.summaries import most_telling, worth
from memlab.conversation.context import Count, Exchange, cut
from memlab.conversation.lifetimes import most_lasting
from memlab.models.embeddings import Embedder, unit

TOPICS, ACTIONS = 4, 3
_DECIDED_FROM = 0.4
_REPLY_SENTENCES = 4
_LONGEST_REQUEST = 160  # characters
_TO_DO = cue(
    r"(?:ill|youll|(?:i|we|you) (?:will|need to|have to|must|still need to))(?! (?:remember|keep|note|bear|be|know)\b)"
    r"|remind me to|to-?do|next steps?|action items?"
)
_GLAD = cue(r"happy|glad|great|excited|thrilled|love[ds]?|wonderful|relieved|proud|delighted|pleased|amazing|good news")
_UPSET = cue(
    r"sad|upset|angry|annoy\w+|frustrat\w+|worried|anxious|stress\w*|disappoint\w+|terrible|awful|nervous|scared"
    r"|fed up|bad news|not (?:happy|great|pleased)"
)
_NOUN = re.compile(
    r"(?:\b(?i:the|a|an|my|our|your|about|for|of) |(?<=[a-z,] )(?=[A-Z]))"
    r"(?=([^\W\d_]{3,})\b(?!['’]t)(?: ([^\W\d_]{3,})[.,?!])?)"
)
"""What follows an article or is a name. Of two words that close a phrase, the second is the noun."""


def episode_of(exchanges: Sequence[Exchange], tokens: int, embedder: Embedder, count: Count) -> dict[str, Any]:
    """The fields of an episode."""
    said = _candidates(exchanges, embedder)
    actions = [new for new in said if _TO_DO.search(normal(new.said)) and not _decides(new)]
    actions = sorted(actions, key=lambda new: new.speaker != exchanges[0].speakers.user)[:ACTIONS]
    rest = {new.text: new for new in said if new not in actions}
    weights = {text: max(map(worth, new.statements)) for text, new in rest.items()}
    chosen = [rest[text] for text in most_telling(weights, tokens - 2, count, {text: text for text in rest})]
    runs = groupby(chosen, lambda new: new.speaker)
    return {
        "summary": " ".join(f"{speaker}: {' '.join(_closed(new.text) for new in run)}" for speaker, run in runs),
        "topics": _topics(exchanges, [new.text for new in said], embedder),
        "sentiment": _sentiment(" ".join(turn.user for turn in exchanges)),
        "action_items": [_closed(new.said) for new in actions],
        "type": most_lasting("other", *(new.lifetime for new in chosen + actions)),
    }


def _candidates(exchanges: Sequence[Exchange], embedder: Embedder) -> list[Memory]:
    """What the people said, and what the assistant put as decided or left to do. Failing those, what was asked."""
    found: list[Memory] = []
    asked = []
    for place, turn in enumerate(exchanges):
        playing = in_role_play(old.user for old in exchanges[:place][-PLAY_TURNS:])
        found += memories_in(turn, exchanges[place - 1] if place else None, embedder, playing)
        if own := own_words(turn.user, playing):
            request = statement_of(cut(" ".join(own), _LONGEST_REQUEST), embedder)
            asked.append(Memory(turn.speakers.user, request.said, "other", (request,)))
            found += [] if two_people(turn.speakers) else _from_reply(turn, own[-1], embedder)
    return found or asked


def _from_reply(turn: Exchange, last_said: str, embedder: Embedder) -> list[Memory]:
    """The reply to a choice says what was chosen, where the user said only "the last one"."""
    choice = statement_of(last_said, embedder)
    found = []
    for place, text in enumerate(pieces(turn.assistant)[:_REPLY_SENTENCES]):
        if not is_question(text) and len(content_of(text)) > 2:
            statements = (statement_of(text, embedder), *([choice] if place < 2 else []))
            found.append(Memory(turn.speakers.assistant, text, "goal", statements))
    return [new for new in found if _decides(new) or _TO_DO.search(normal(new.said))]


def _decides(memory: Memory) -> bool:
    return any(statement.chances["decision"] >= _DECIDED_FROM for statement in memory.statements)


def _topics(exchanges: Sequence[Exchange], told: list[str], embedder: Embedder) -> list[str]:
    """The nouns that recur, and that are nearest in meaning to the whole."""
    speakers = exchanges[0].speakers
    said = Counter(stem for turn in exchanges for stem in stems_of(f"{turn.user} {turn.assistant}"))
    nouns: dict[str, str] = {}
    for first, second in _NOUN.findall("\n".join(told)):
        word = second if content_of(second) and first.islower() else first
        if word.lower() not in STOP_WORDS and word not in (speakers.user, speakers.assistant):
            nouns |= {stem: word for stem in stems_of(word) if stem not in SMALL_TALK and stem not in nouns}
    often = sorted(nouns, key=lambda stem: -said[stem])[: 2 * TOPICS]
    vectors = embedder.english.many([nouns[stem] for stem in often])
    nearness = dict(zip(often, vectors @ unit(vectors.sum(axis=0)), strict=True))
    return [nouns[stem] for stem in sorted(often, key=lambda stem: -said[stem] * nearness[stem])[:TOPICS]]


def _sentiment(text: str) -> str:
    upset, glad = len(_UPSET.findall(text)), len(_GLAD.findall(_UPSET.sub("", text)))
    if glad >= 2 * upset and glad:
        return "positive"
    return "neutral" if not upset else "negative" if upset >= 2 * glad else "mixed"


def _closed(sentence: str) -> str:
    return f"{sentence}." if sentence[-1].isalnum() else sentence
