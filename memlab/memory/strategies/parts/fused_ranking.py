"""How likely each stored message is to be needed. Scores add up like log odds, in units of BM25's points."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from memlab.base.language import keywords_in
from memlab.builtin.search import asked_in, periods
from memlab.conversation.scenario import Speakers
from memlab.memory.store.message_index import MessageIndex
from memlab.models.embeddings import Embedder

Signal = Literal[
    "words", "meaning", "neighbours", "session", "speaker", "dates", "novelty", "recency", "own", "personal",
    "standing", "work", "checkpoints",
]  # fmt: skip
Scores = NDArray[Any]

NEIGHBOURS = {1: 0.9, 2: 0.75, -1: 0.75, -2: 0.5}
"""The share of a word's match that reaches the message so many places later. An answer follows its question."""
MESSAGE, TURN, SESSION = 3.6, 8.4, 3
"""The points for a cosine of 1 with the message, with its turn, and with the nearest message of its session."""
SPEAKER, DATE = 3, 3
"""The points for being said by someone whom the question names, and at a time that it names."""
DAYS_UNTIL_TOLD = 7
WHEN = 1.5
"""The points for giving a time, when the question asks for one."""
NOVELTY = 0.75
"""The points for the logarithm of a message's new words: news brings some, and small talk none."""
RECENT, FOLLOW_UP = 1, 6
"""The last turn's points within a session, and for a follow-up. They fade by a factor of e every `RECENT_TURNS`."""
RECENT_TURNS = 3
ADVICE, ADVICE_WORDS = 4, 0.6
"""What a long reply loses, in points and as a share of its matches: any model could give such advice again."""
PERSONAL = 1
"""The points for a message in which users tell something of themselves, rather than only ask."""
STANDING, ROOM_FOR_STANDING = 8, 200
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
    follow_up: bool
    """It is short and leans on what came before, as "and that?" does."""
    of_reply: bool
    """It asks what the assistant said."""

    @classmethod
    def of(cls, message: str, index: MessageIndex, by_speaker: bool = True) -> "Query":
        text, speakers = message, []
        for name, number in index.names.items():
            if by_speaker and name not in _NOT_NAMES and (pattern := _naming(name)).search(message):
                text = pattern.sub("", text).strip()
                speakers.append(number)
        wanted = list(dict.fromkeys(keywords_in(index.language, text)))
        asked = asked_in(text)
        leans = asked.goes_on or not wanted
        follow_up = leans and len(wanted) <= _FOLLOW_UP_KEYWORDS and not speakers
        return cls(text if wanted else message, speakers, wanted, follow_up, asked.a_reply)

    def rarest(self, index: MessageIndex) -> dict[str, float]:
        """Give the rarest of its keywords that some stored message has, each with its rarity."""
        stored = index.wording().keywords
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
    advice = index.long_replies() & (not query.of_reply and without != "own")
    matches = _word_matches(query, index, without) * (1 - ADVICE_WORDS * advice)
    score = (matches if without == "neighbours" else _spread(matches, index.sittings())).sum(axis=0)
    by_itself = matches.sum(axis=0)
    if without != "meaning":
        near = index.meanings.nearness(embedder(query.text))
        score += _by_meaning(near, index, without)
        by_itself += (MESSAGE + TURN) * near
    score += _by_setting(query, index, now, without) - ADVICE * advice
    if without != "standing":
        rules = np.flatnonzero(index.wording().instructs())
        score[rules[np.argsort(-by_itself[rules], kind="stable")[: max(room // ROOM_FOR_STANDING, 1)]]] += STANDING
    if without != "recency" and (query.follow_up or mid_session):
        turns_ago = index.turns()[-1] - index.turns()
        score += (FOLLOW_UP if query.follow_up else RECENT) * np.exp(-turns_ago / RECENT_TURNS)
    return np.asarray(score)


def _word_matches(query: Query, index: MessageIndex, without: str) -> Scores:
    """Give a row for each keyword and a column for each message.

    A long message matches as well as its best passage does, and its words share that match between them.
    """
    wording = index.wording()
    matches = wording.keywords.scores([] if without == "words" else list(query.rarest(index)))
    if matches.shape[1] == len(index):
        return matches
    anywhere = np.maximum.reduceat(matches, wording.first_passages(), axis=1)
    best = np.maximum.reduceat(matches.sum(axis=0), wording.first_passages())
    return np.asarray(anywhere * (best / np.maximum(anywhere.sum(axis=0), 1e-9)))


def _by_meaning(near: Scores, index: MessageIndex, without: str) -> Scores:
    """Give the points for the cosines of each message, of its turn and of the nearest message of its session."""
    turn = np.bincount(index.turns(), near)[index.turns()] / index.meanings.turn_lengths()
    score = MESSAGE * near + TURN * (near if without == "neighbours" else turn)
    return score if without == "session" else score + SESSION * _best_in_sitting(near, index.sittings())


def _by_setting(query: Query, index: MessageIndex, now: datetime | None, without: str) -> Scores:
    """Give the points for who said a message and when, and for what sort of message it is."""
    wording, score = index.wording(), np.zeros(len(index))
    if query.speakers:
        score += SPEAKER * np.isin(index.speakers(), query.speakers)
    if without != "dates":
        score += DATE * _told_around(query.text, index.days(), now)
        if asked_in(query.text).a_time:
            score += WHEN * wording.tells_when()
    if without != "novelty":
        score += NOVELTY * np.log1p(wording.new_words())
    if without != "personal" and not query.of_reply:
        score += PERSONAL * wording.personal()
    return score


def _naming(name: str) -> re.Pattern[str]:
    """Match the name or its first word, spelt as it is, so that Will and May are not found in every question."""
    return re.compile(rf"(?<!\w)(?:{re.escape(name)}|{re.escape(name.split()[0])})(?:['’]s)?(?!\w) ?")


def _spread(matches: Scores, sittings: Scores) -> Scores:
    """Give each word's best match at or near each message, so that a word said all around counts once."""
    best = matches.copy()
    for step, share in NEIGHBOURS.items():
        source, target = (slice(None, -step), slice(step, None)) if step > 0 else (slice(-step, None), slice(step))
        shares = np.float32(share) * (sittings[source] == sittings[target])
        np.maximum(best[:, target], matches[:, source] * shares, out=best[:, target])
    return best


def _best_in_sitting(values: Scores, sittings: Scores) -> Scores:
    return np.maximum.reduceat(values, np.searchsorted(sittings, np.arange(sittings[-1] + 1)))[sittings]


def _told_around(text: str, days: Scores, now: datetime | None) -> Scores:
    """Give 1 to a message from a time that the text names, fading over the days after, when it may yet be told."""
    found = np.zeros(len(days))
    for start, stop in periods(text, now.date()) if now else ():
        late = np.maximum(days - stop.toordinal() + 1, 0)
        found = np.maximum(found, (days >= start.toordinal()) * np.exp(-late / DAYS_UNTIL_TOLD))
    return found
