"""Running summaries and the episodes of sessions, made of the conversation's own sentences."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from memlab.base.text import STOP_WORDS
from memlab.builtin.english.cues import cue, is_question, normal, speaks_of_self
from memlab.builtin.english.directions import directions
from memlab.builtin.english.sentences import pieces
from memlab.builtin.english.times import dated, tells_when
from memlab.builtin.english.vocabulary import SMALL_TALK, content_of, stems_of
from memlab.builtin.english.voice import in_role_play, own_words, two_people
from memlab.builtin.extraction.statements import Statement, read, statement_of
from memlab.builtin.reading import lifetime_of, memories_in, text_of
from memlab.conversation.context import Count, Exchange, cut, line
from memlab.conversation.lifetimes import most_lasting
from memlab.models.embeddings import Embedder, unit

TOPICS, ACTIONS = 4, 3
"""The most that an episode has of each."""
_DECIDED_FROM = 0.4
_LONGEST_REQUEST = 160  # characters
_LINES_PER_REPLY = 4
_AGE_PENALTY = 0.2  # what the oldest line loses to the newest, so that a summary moves on
_REPLY_WORTH = 0.4
_MOST_NEW_WORDS = 4
_PARTICULAR = re.compile(r"\d|(?<=[\w,] )[A-Z][a-z]")
_LINE = re.compile(r"(?P<speaker>.*?): (?:\[[^]]*\] )?(?P<said>.*)")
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


def summary_of(summary: str, exchanges: Sequence[Exchange], room: int, embedder: Embedder, count: Count) -> str:
    """Keep those of the old summary's lines and of the new sentences that say most, in their order."""
    lines = [text for text in summary.split("\n") if text]
    people = {turn.speakers.user for turn in exchanges}
    people |= {turn.speakers.assistant for turn in exchanges if two_people(turn.speakers)}
    for turn in exchanges:
        told = [statement.said for statement in read(turn.user, embedder) if not is_question(statement.said)]
        replied = [text for text in pieces(turn.assistant) if not is_question(text)]
        best = sorted(replied, key=lambda text: not _PARTICULAR.search(text))[:_LINES_PER_REPLY]
        lines += [f"{turn.speakers.user}: {dated(text, turn.when)}" for text in told]
        lines += [f"{turn.speakers.assistant}: {dated(text, turn.when)}" for text in replied if text in best]
    weights, said = {}, {}
    for place, text in enumerate(lines):
        parts = _LINE.fullmatch(text)
        said[text] = parts["said"] if parts else text
        if parts and parts["speaker"] in people:
            weight = _worth(statement_of(said[text], embedder))
        else:
            weight = _REPLY_WORTH * (1 + bool(_PARTICULAR.search(said[text])))
        if len(content_of(said[text])) + speaks_of_self(said[text]) > 1:
            weights[text] = weight * (1 - _AGE_PENALTY * (1 - place / len(lines)))
    return "\n".join(_most_telling(weights, room, count, said))


def episode_of(exchanges: Sequence[Exchange], tokens: int, embedder: Embedder, count: Count) -> dict[str, Any]:
    """Give a session's summary, topics, mood, action items and lifetime."""
    user, assistant = exchanges[0].speakers.user, exchanges[0].speakers.assistant
    said = _said_in(exchanges, embedder)
    actions = [new for new in said if _TO_DO.search(normal(new.said)) and new.chances["decision"] < _DECIDED_FROM]
    actions = sorted(actions, key=lambda new: new.speaker == assistant)[:ACTIONS]
    rest = {text_of(new): new for new in said if new not in actions}
    weights = {text: _worth(new) for text, new in rest.items()}
    chosen = _most_telling(weights, tokens - 2, count, {text: text for text in rest})
    runs = groupby(chosen, lambda text: rest[text].speaker or user)
    lifetimes = [lifetime_of(new) for new in [*map(rest.__getitem__, chosen), *actions]]
    return {
        "summary": " ".join(f"{speaker}: {' '.join(map(_closed, run))}" for speaker, run in runs),
        "topics": _topics(exchanges, list(map(text_of, said)), embedder),
        "sentiment": _sentiment(" ".join(turn.user for turn in exchanges)),
        "action_items": [_closed(new.said) for new in actions],
        "type": most_lasting("other", *lifetimes),
    }


def _worth(statement: Statement) -> float:
    """Score a statement for a summary: highly if it lasts, rules out or decides, or has a date or figure."""
    chances, text = statement.chances, statement.text
    idle = max(chances["chatter"] + chances["passing"] + chances["material"] + chances["request"], statement.asks)
    binding = max(statement.certainty, chances["decision"], bool(directions(statement.said)))
    return 1 - 0.7 * idle + 1.5 * binding + 0.5 * bool(_PARTICULAR.search(text)) + 0.5 * tells_when(text)


def _most_telling(weights: Mapping[str, float], room: int, count: Count, said: Mapping[str, str]) -> list[str]:
    """Pick the lines that say most that is new for their length. `said` has each one without its label."""
    left = {text: content_of(said[text]) for text in weights}
    size = {text: count(line(text)) for text in weights}
    covered: set[str] = set()
    chosen = set()

    def gain(text: str) -> float:
        return weights[text] * min(len(left[text] - covered), _MOST_NEW_WORDS) / (size[text] + 20)

    while left := {text: stems for text, stems in left.items() if size[text] <= room and stems - covered}:
        best = max(left, key=gain)
        covered |= left.pop(best)
        room -= size[best]
        chosen.add(best)
    return [text for text in weights if text in chosen]


def _said_in(exchanges: Sequence[Exchange], embedder: Embedder) -> list[Statement]:
    """Give what the people told, and what the assistant put as decided or left to do. Failing those, what was asked."""
    found: list[Statement] = []
    asked = []
    for place, turn in enumerate(exchanges):
        found += memories_in(turn, exchanges[:place], embedder)
        if own := own_words(turn.user, in_role_play(turn, exchanges[:place])):
            asked.append(statement_of(cut(" ".join(own), _LONGEST_REQUEST), embedder))
            if not two_people(turn.speakers):
                found += _from_reply(turn, statement_of(own[-1], embedder), embedder)
    return found or asked


def _from_reply(turn: Exchange, last_said: Statement, embedder: Embedder) -> list[Statement]:
    """Give what a reply decides or leaves to do. Where the user only chose "the last one", it says what that is."""
    found = []
    for place, text in enumerate(pieces(turn.assistant)[:_LINES_PER_REPLY]):
        if not is_question(text) and len(content_of(text)) > 2:
            readings = [statement_of(text, embedder), *([last_said] if place < 2 else [])]
            likeliest = max(readings, key=lambda reading: reading.chances["decision"])
            if likeliest.chances["decision"] >= _DECIDED_FROM or _TO_DO.search(normal(text)):
                found.append(replace(likeliest, said=text, speaker=turn.speakers.assistant))
    return found


def _topics(exchanges: Sequence[Exchange], told: list[str], embedder: Embedder) -> list[str]:
    """Pick the nouns that recur, and that are nearest in meaning to the whole."""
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
