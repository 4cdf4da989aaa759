"""How likely each stored message is to be needed. Scores add up like log odds, in units of BM25's points."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from memlab.base.language import keywords_in
from memlab.builtin.search import Asked, asked_in, periods
from memlab.conversation.scenario import Speakers
from memlab.memory.store.message_index import MessageIndex
from memlab.models.embeddings import Embedder

Signal = Literal[
    "words", "meaning", "neighbours", "session", "speaker", "dates", "amounts", "novelty", "opening", "recency", "own",
    "personal", "standing", "work", "checkpoints",
]  # fmt: skip
Scores = NDArray[Any]

NEIGHBOURS = {1: 0.9, 2: 0.75, -1: 0.75, -2: 0.5}
"""The share of a word's match that reaches the message so many places later. An answer follows its question."""
SHORT_TOKENS = 40
"""Tool calls and short messages are understood through their neighbours. One twice this long gets half the share."""
MEANING, NEXT_TO, SESSION = 8, 1.75, 3
"""The points for a cosine of 1 with the message, with each one next to it, and with the nearest of its session."""
SPEAKER, DATE, DAYS_UNTIL_TOLD = 3, 3, 7
"""The points for being said by someone whom the question names, and at a time that it names or soon after."""
WHEN, AMOUNT = 1.5, 2.5
"""The points for giving a time or an amount, when the question asks for one."""
NOVELTY = 0.75
"""The points for the logarithm of a message's new words: news brings some, and small talk none."""
OPENING = 0.2
"""The share by which a match counts more in the message that opens a session. Later ones mostly refer back to it."""
RECENT, FOLLOW_UP, RECENT_TURNS = 1, 6, 3
"""The last turn's points within a session, and for a follow-up. They fade by a factor of e in so many turns."""
ADVICE = 5
"""What a long reply loses unless it is asked for, since any model could give such advice again."""
PERSONAL = 1
"""The points for a message in which users tell something of themselves, rather than only ask."""
STANDING, ROOM_FOR_STANDING = 5, 200
"""The standing instructions that fit best get these points, one for so many tokens, since they seldom share a word."""

_MOST_KEYWORDS = 24
_FOLLOW_UP_KEYWORDS = 4
_NOT_NAMES = ("", Speakers().user, Speakers().assistant)


@dataclass(frozen=True)
class Query:
    """The new message, read for what it asks of the memory."""

    text: str
    """The message without the speakers' names, which would find those who greet them and not what they said."""
    speakers: list[int]
    keywords: list[str]
    asks: Asked
    follow_up: bool
    """It is short and leans on what came before, as "and that?" does."""

    @classmethod
    def of(cls, message: str, index: MessageIndex, by_speaker: bool = True) -> "Query":
        text, speakers = message, []
        for name, number in index.names.items():
            if by_speaker and name not in _NOT_NAMES and (pattern := _naming(name)).search(message):
                text = pattern.sub("", text).strip()
                speakers.append(number)
        wanted, asks = list(dict.fromkeys(keywords_in(index.language, text))), asked_in(text)
        follow_up = (asks.goes_on or not wanted) and len(wanted) <= _FOLLOW_UP_KEYWORDS and not speakers
        return cls(text if wanted else message, speakers, wanted, asks, follow_up)

    def rarest(self, index: MessageIndex) -> dict[str, float]:
        """Give the rarest of its keywords that some stored message has, each with its rarity."""
        stored = index.keywords()
        known = {word: stored.rarity(word) for word in self.keywords if word in stored}
        return {word: known[word] for word in sorted(known, key=known.__getitem__, reverse=True)[:_MOST_KEYWORDS]}


def relevance(
    query: Query,
    index: MessageIndex,
    embedder: Embedder,
    now: datetime | None,
    mid_session: bool,
    without: str,
    room: int,
) -> Scores:
    """Give each message a score. `without` names a signal to leave out, and `room` is the tokens to be filled."""
    asks = query.asks
    matches = np.zeros((0, len(index))) if without == "words" else _word_matches(query, index)
    near = np.zeros(len(index)) if without == "meaning" else index.nearness(embedder(query.text))
    by_itself = matches.sum(axis=0) + MEANING * near
    recent = FOLLOW_UP if query.follow_up else RECENT * mid_session
    signals: dict[Signal, Scores] = {
        "neighbours": _from_neighbours(matches, near, index),
        "session": SESSION * np.maximum.reduceat(near, index.sitting_starts)[index["sitting"]],
        "speaker": SPEAKER * sum((index["speaker"] == number for number in query.speakers), np.zeros(len(index))),
        "dates": DATE * _told_around(query.text, index["day"], now) + WHEN * asks.a_time * index["tells_when"],
        "amounts": AMOUNT * asks.an_amount * index["tells_an_amount"],
        "novelty": NOVELTY * np.log1p(index["new_words"]),
        "opening": OPENING * by_itself * index["opens_sitting"],
        "recency": recent * np.exp((index["turn"] - index["turn"][-1]) / RECENT_TURNS),
        "own": -ADVICE * (not asks.a_reply) * index["is_long_reply"],
        "personal": PERSONAL * (not asks.a_reply) * index["personal"],
        "standing": STANDING * _best_instructions(by_itself, index, max(room // ROOM_FOR_STANDING, 1)),
    }
    return np.asarray(sum((points for signal, points in signals.items() if signal != without), by_itself))


def _word_matches(query: Query, index: MessageIndex) -> Scores:
    """Give a row for each keyword and a column for each message.

    A long message matches as well as its best passage does, and its words share that match between them. A question
    about a reply names its subject too, so then the whole reply counts, and equally the message that it answers.
    """
    matches = index.keywords().scores(list(query.rarest(index)))
    if matches.shape[1] == len(index):
        return matches
    anywhere: Scores = np.maximum.reduceat(matches, index["first_passage"], axis=1)
    if query.asks.a_reply:
        replies = np.flatnonzero(index["is_long_reply"])
        anywhere[:, replies] = (anywhere[:, replies] + anywhere[:, np.maximum(replies - 1, 0)]) / 2
        return anywhere
    best = np.maximum.reduceat(matches.sum(axis=0), index["first_passage"])
    return np.asarray(anywhere * (best / np.maximum(anywhere.sum(axis=0), 1e-9)))


def _from_neighbours(matches: Scores, near: Scores, index: MessageIndex) -> Scores:
    """Give the points for the meaning of the messages next to each, and for words that only its neighbours have."""
    best, sittings = matches.copy(), index["sitting"]
    for step, share in NEIGHBOURS.items():
        source, target = (slice(None, -step), slice(step, None)) if step > 0 else (slice(-step, None), slice(step))
        shares = np.float32(share) * (sittings[source] == sittings[target])
        np.maximum(best[:, target], matches[:, source] * shares, out=best[:, target])
    leaning = np.where(index["is_tools"], 1, np.minimum(SHORT_TOKENS / index["tokens"], 1))
    padded = np.concatenate([near[:1], near, near[-1:]])
    return np.asarray(leaning * (best - matches).sum(axis=0) + NEXT_TO * (padded[:-2] + padded[2:]))


def _best_instructions(scores: Scores, index: MessageIndex, most: int) -> Scores:
    """Give 1 to the standing instructions with the best scores."""
    rules, best = np.flatnonzero(index["instructs"]), np.zeros(len(index))
    best[rules[np.argsort(-scores[rules], kind="stable")[:most]]] = 1
    return best


def _told_around(text: str, days: Scores, now: datetime | None) -> Scores:
    """Give 1 to a message from a time that the text names, fading over the days after, when it may yet be told."""
    found = np.zeros(len(days))
    for start, stop in periods(text, now.date()) if now and days.any() else ():
        late = np.maximum(days - stop.toordinal() + 1, 0)
        found = np.maximum(found, (days >= start.toordinal()) * np.exp(-late / DAYS_UNTIL_TOLD))
    return found


def _naming(name: str) -> re.Pattern[str]:
    """Match the name or its first word, spelt as it is, so that Will and May are not found in every question."""
    return re.compile(rf"(?<!\w)(?:{re.escape(name)}|{re.escape(name.split()[0])})(?:['’]s)?(?!\w) ?")
