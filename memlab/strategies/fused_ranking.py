"""How likely each stored message is to be needed. Scores add up like log odds: one point is a factor of e."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import numpy as np

from memlab.models.embeddings import Embedder, Vector, unit
from memlab.stores.messages import MessageIndex
from memlab.stores.times import asks_when, periods
from memlab.text import keywords, words

Signal = Literal["words", "meaning", "neighbours", "session", "speaker", "dates", "novelty", "recency"]

WORDS = 0.75
MEANING = 0.75
NEIGHBOURS = {1: 0.8, 2: 0.6, -1: 0.6}
"""The share of a match that reaches the message so many places later. An answer follows its question."""
SPREAD = 0.25
SESSION_WORDS = 0.3
SESSION_MEANING = 0.5
SPEAKER = 2.0
DATE = 2.0
WHEN = 1.5
DAYS_UNTIL_TOLD = 7
NOVELTY = 0.5
RECENT = 2.0
FOLLOW_UP = 6.0
RECENT_TURNS = 3

_MOST_KEYWORDS = 24
_FOLLOW_UP_KEYWORDS = 4
_POINTING = frozenset("that it this those these them they there he she him her his its their one same".split())  # noqa: SIM905
_CONTINUING = re.compile(r"\W*(?:and|but|so|then|also|(?:what|how) about)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Query:
    """The new message, read for what it asks of the memory."""

    text: str
    """Without the speakers' names, which would find those who greet them and not what they said."""
    speakers: list[int]
    keywords: list[str]
    follow_up: bool

    @classmethod
    def of(cls, message: str, index: MessageIndex, by_speaker: bool = True) -> "Query":
        text, speakers = message, []
        for (_, name), number in index.speaker_numbers.items() if by_speaker else ():
            pattern = rf"\s*(?<!\w)(?:{re.escape(name)}|{re.escape(name.split()[0])})(?:['’]s)?(?!\w)"
            if name not in ("User", "Assistant") and re.search(pattern, message):
                text = re.sub(pattern, "", text).strip()
                speakers.append(number)
        wanted = list(dict.fromkeys(keywords(text)))
        leans = bool(_POINTING.intersection(words(text)) or _CONTINUING.match(text)) or not wanted
        follow_up = leans and len(wanted) <= _FOLLOW_UP_KEYWORDS and not speakers
        known = sorted((word for word in wanted if word in index.keywords), key=index.keywords.rarity, reverse=True)
        return cls(text if wanted else message, speakers, known[:_MOST_KEYWORDS], follow_up)


def relevance(
    query: Query, index: MessageIndex, embedder: Embedder, now: datetime | None, mid_session: bool, without: str
) -> Vector:
    """A score for each message. `without` names a signal to leave out."""
    sittings = index.sittings()
    starts = np.flatnonzero(np.diff(sittings, prepend=-1))
    reach = {} if without == "neighbours" else NEIGHBOURS
    shares = {step: share * (np.roll(sittings, step) == sittings) for step, share in reach.items()}
    score = np.zeros(len(index))

    if without != "words" and query.keywords:
        matches = index.keywords.scores(query.keywords)
        score += WORDS * _standard(_spread(matches, shares).sum(axis=0))
        if without != "session":
            score += SESSION_WORDS * _standard(np.maximum.reduceat(matches, starts, axis=1).sum(axis=0)[sittings])
    if without != "meaning":
        nearness = _standard(np.einsum("ij,j->i", index.vectors(), embedder(query.text)))
        score += MEANING * nearness + SPREAD * sum(_later(nearness, step) * share for step, share in shares.items())
        if without != "session":
            score += SESSION_MEANING * np.maximum.reduceat(nearness, starts)[sittings]
    if query.speakers:
        score += SPEAKER * np.isin(index.speakers(), query.speakers)
    if without != "dates":
        score += DATE * _told_around(query.text, index, now) + WHEN * asks_when(query.text) * index.tells_when()
    if without != "novelty":
        score += NOVELTY * np.log1p(index.new_words())
    if without != "recency" and (query.follow_up or mid_session):
        turns = index.turns()
        score += (FOLLOW_UP if query.follow_up else RECENT) * np.exp((turns - turns[-1]) / RECENT_TURNS)
    return score


def _standard(values: Vector) -> Vector:
    """z-scores, which put BM25 and cosines on one scale."""
    return (values - values.mean()) / max(float(values.std()), 1e-6)


def _later(values: Vector, step: int) -> Vector:
    """Each message's value, moved on by `step` places."""
    moved = np.zeros_like(values)
    if step > 0:
        moved[..., step:] = values[..., :-step]
    else:
        moved[..., :step] = values[..., -step:]
    return moved


def _spread(matches: Vector, shares: dict[int, Vector]) -> Vector:
    """For each word, the best match at or near each message, so that a word said all around counts once."""
    best = matches
    for step, share in shares.items():
        best = np.maximum(best, _later(matches, step) * share)
    return best


def _told_around(text: str, index: MessageIndex, now: datetime | None) -> Vector:
    """1 for a message from a time that the text names, fading over the days after, when it may yet be told."""
    days = index.days()
    found = np.zeros(len(days))
    for start, stop in periods(text, now.date()) if now else ():
        late = np.maximum(days - stop.toordinal() + 1, 0)
        found = np.maximum(found, (days >= start.toordinal()) * np.exp(-late / DAYS_UNTIL_TOLD))
    return found
