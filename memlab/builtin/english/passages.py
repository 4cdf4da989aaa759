"""Where the built-in reader looks: the passages of a prompt that are most likely to answer a question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memlab.base.text import keywords, sentences
from memlab.builtin.asking import CHANGES, FIRST_PERSON
from memlab.builtin.english.cues import cue
from memlab.builtin.english.dates import with_plain_dates
from memlab.builtin.english.times import periods
from memlab.builtin.english.vocabulary import terms
from memlab.builtin.marking import PromptLine, prompt_lines
from memlab.conversation.scenario import Speakers
from memlab.models.embeddings import Embedder, Vector

Scores = NDArray[Any]

WEIGHTS = {
    "words": 4.0,  # the share of the question's words that it has, the rare ones counting most
    "words before": 3.3,  # the share that only the passage before it has
    "words after": 1.9,
    "meaning": 9.0,  # its cosine with the question
    "meaning before": 3.0,  # how much nearer the passage before it is
    "replies": 1.5,  # the two "before" signals again, where that passage asks something
    "only asks": -1.0,
    "speaker": 1.5,  # said by the one whom the question is about
    "date": 2.0,  # said at a time that the question names
    "changes": 1.0,  # it announces a new value, and the question is about the present
    "late": 0.6,
    "just said": 5.0,  # and the question is a follow-up
}
"""They add up like log odds."""
PASSAGE_CHARACTERS, LEAD_CHARACTERS = 330, 200
MOST_EMBEDDED = 600
_ROLES = Speakers()
SECOND_PERSON = cue("you|your")
ASKS_THE_PAST = cue(r"before|previous\w*|original\w*|former\w*|used to|at first|old(?! (?:is|are|am|was))")
_POINTS_BACK = cue(r"that|it|this|those|these|them|again|just|^\W*(?:and|but|so|what about|how about)")
_FACT = re.compile(r"([a-z][\w '’-]{0,40}): (.+)")
_LIKING = re.compile("(?:dis)?likes|loves|hates|prefers|wants|avoids")
_TOLD_OF = (
    (cue("I['’]m|I am"), "{} is"),
    (cue("I['’]ve|I have"), "{} has"),
    (cue("I['’]ll"), "{} will"),
    (cue("I['’]d"), "{} would"),
    (cue("I|me"), "{}"),
    (cue("my"), "{}'s"),
)


@dataclass(frozen=True)
class Passage:
    line: PromptLine
    lead: str
    """What the reader is shown before the text: the speaker, and what they were replying to."""
    text: str
    relevance: float
    by_another: bool
    """The question names a speaker, and someone else said this."""
    updates: bool
    """It announces a new value, and the question is about the present."""


def best_passages(question: str, texts: Sequence[str], count: int) -> list[Passage]:
    """Give the best passages of the texts, whose newest comes last. Nothing tells which strategy sent them."""
    lines = [part for line in prompt_lines(texts) for part in _parts(line)]
    if not lines:
        return []
    speakers = {line.speaker for line in lines} - {"", _ROLES.user, _ROLES.assistant}
    named = {name for name in speakers if _without_name(name, question) != question}
    topic = question
    for name in named:  # a name would find those who greet its bearer, and not what they said
        topic = _without_name(name, topic)
    signals = _matches(topic, lines) | _circumstances(question, lines, named)
    scores = np.sum([WEIGHTS[name] * values for name, values in signals.items()], axis=0)
    found = []
    for n in np.argsort(-scores, kind="stable")[:count]:
        line, lead = lines[n], ""
        if n and (lines[n - 1].text.endswith("?") or signals["words before"][n]):
            lead = _label(lines[n - 1], " ") + sentences(lines[n - 1].text)[-1][-LEAD_CHARACTERS:] + "\n"
        other = bool(named and line.speaker) and line.speaker not in named
        text, updates = _as_asked(line, named), bool(signals["changes"][n])
        found.append(Passage(line, lead + _label(line), text, float(scores[n]), other, updates))
    return found


def forget_passages() -> None:
    for cache in (_parts, _terms, _vector, with_plain_dates):
        cache.cache_clear()


def _as_asked(line: PromptLine, named: set[str]) -> str:
    """Word a line as the question would, since the model learnt from prose.

    A speaker whom the question names stands for their "I" and "my", and `city: Leeds` becomes "My city is Leeds".
    """
    text = line.text
    if line.speaker in named:
        for pattern, wording in _TOLD_OF:
            text = pattern.sub(wording.format(line.speaker).replace("\\", "\\\\"), text)
    elif not line.speaker and (fact := _FACT.fullmatch(text)):
        label, value = fact.groups()
        return f"I {label[:-1]} {value}." if _LIKING.fullmatch(label) else f"My {label} is {value}."
    return text


def _without_name(name: str, question: str) -> str:
    return re.sub(rf"(?<!\w){re.escape(name)}(?:['’]s)?(?!\w) ?", "", question)


def _label(line: PromptLine, space: str = "") -> str:
    return f"{line.speaker}:{space}" if line.speaker else ""


@lru_cache(maxsize=50_000)
def _parts(line: PromptLine) -> list[PromptLine]:
    """Cut a long line between sentences, and a long sentence between words."""
    parts = [""]
    for piece in (piece for sentence in sentences(line.text) for piece in _short(sentence)):
        if parts[-1] and len(parts[-1]) + len(piece) > PASSAGE_CHARACTERS:
            parts.append("")
        parts[-1] = f"{parts[-1]} {piece}".strip()
    return [replace(line, text=part) for part in parts if part]


def _short(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > PASSAGE_CHARACTERS:
        least, most = start + PASSAGE_CHARACTERS // 2, start + PASSAGE_CHARACTERS
        end = next((at + 1 for mark in (", ", " ") if (at := sentence.rfind(mark, least, most)) > 0), most)
        yield sentence[start:end].strip()
        start = end
    yield sentence[start:].strip()


@lru_cache(maxsize=50_000)
def _terms(text: str) -> frozenset[str]:
    return terms(text)


@lru_cache(maxsize=20_000)
def _vector(text: str) -> Vector:
    return Embedder()(text)


def _before(values: Scores) -> Scores:
    return np.concatenate([np.zeros_like(values[..., :1]), values[..., :-1]], axis=-1)


def _matches(topic: str, lines: list[PromptLine]) -> dict[str, Scores]:
    wanted, said = sorted(terms(topic, asking=True)), [_terms(line.text) for line in lines]
    has = np.array([[term in own for own in said] for term in wanted], bool).reshape(len(wanted), len(lines))
    rarity = np.log((len(lines) + 20) / (has.sum(axis=1) + 1))
    rarity /= rarity.sum() or 1
    before, after = _before(has), _before(has[:, ::-1])[:, ::-1]
    own, earlier, later = rarity @ has, rarity @ (before & ~has), rarity @ (after & ~before & ~has)

    # In a very long prompt, only the best by words, and then the newest, are worth an embedding.
    meaning, asked = np.zeros(len(lines)), _vector(topic)
    for n in np.argsort(own + earlier / 2 + later / 2, kind="stable")[-MOST_EMBEDDED:]:
        meaning[n] = _vector(lines[n].text) @ asked
    nearer = np.maximum(_before(meaning) - meaning, 0)
    replies = _before(np.array([line.text.endswith("?") for line in lines])) * (earlier + nearer)
    by_words = {"words": own, "words before": earlier, "words after": later}
    return by_words | {"meaning": meaning, "meaning before": nearer, "replies": replies}


def _circumstances(question: str, lines: list[PromptLine], named: set[str]) -> dict[str, Scores]:
    def each(test: Any, applies: object = True) -> Scores:
        return np.array([bool(applies and test(line)) for line in lines], float)

    replied = each(lambda line: line.speaker == _ROLES.assistant)
    role = 1 if SECOND_PERSON.search(question) else -0.5 * bool(FIRST_PERSON.search(question))
    today = max((line.day for line in lines if line.day), default=None)
    times = periods(question, today) if today else []
    present = not ASKS_THE_PAST.search(question)
    follows_up = bool(_POINTS_BACK.search(question)) and len(keywords(question)) <= 3  # "and how much was that?"
    from_end = np.arange(len(lines))[::-1]
    return {
        "only asks": each(lambda line: line.text.endswith("?") and len(sentences(line.text)) == 1),
        "speaker": each(lambda line: line.speaker in named) + role * replied,
        "date": each(lambda line: line.day and any(start <= line.day < stop for start, stop in times), times),
        "changes": each(lambda line: CHANGES.search(line.text), present),
        "late": (1 if present else -1) * (1 - from_end / len(lines)),
        "just said": follows_up * np.exp(-from_end / 2),
    }
