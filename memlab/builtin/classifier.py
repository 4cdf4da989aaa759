"""Two linear classifiers: one for what a sentence does, and one for what sort of thing a name is.

`benchmarks/reader_fit.py` fits their weights. Both see only the normal form of a text.
"""

import json
import re
import zlib
from functools import cache
from itertools import pairwise
from typing import Literal, get_args

import numpy as np

from memlab.base.settings import ASSETS
from memlab.base.text import STOP_WORDS, stems, words
from memlab.builtin.english.cues import is_instruction, is_question, is_request, normal, speaks_of_self
from memlab.models.embeddings import Embedder, Vector, unit

Kind = Literal[
    "preference",  # a taste, a constraint, or how things are to be done
    "lesson",  # how something works, which will matter again
    "fact",  # who the speaker is, and who is in their life
    "goal",
    "passing",  # a mood or state of the day
    "detail",  # an event, a date or a figure, which is true once
    "decision",
    "worked",  # the last remedy helped
    "failed",
    "feedback",  # an opinion of the last reply
    "request",
    "chatter",
    "material",  # pasted text, code or an exercise
]
Sort = Literal["person", "town", "country", "thing"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SORTS: tuple[Sort, ...] = get_args(Sort)
WEIGHTS = ASSETS / "learning" / "weights.json"

_SLOTS = 1024
_MOST_WORDS = 40
_OPENING_WEIGHT = 0.7
_LITTLE_WORDS = STOP_WORDS | {"im", "ive", "id", "dont", "cant", "wont", "whats", "thats", "always", "never"}


def features(sentence: str, embedder: Embedder) -> Vector:
    """Describe a sentence by its grammar, its opening, its words and its meaning.

    The grammar tells "the order was" from "orders are". The meaning is given a second time if the sentence speaks of
    its speaker, since a subject that is lasting in "I have asthma" is mere material in an article.
    """
    said = words(normal(sentence))[:_MOST_WORDS]
    text = " ".join(said)
    shapes = ["^", *map(_shape, said), "$"]
    grammar = [*shapes, *map(" ".join, pairwise(shapes)), " ".join(shapes[:3])]
    opening = [" ".join(said[:length]) for length in (1, 2, 3)]
    signs = np.array([speaks_of_self(text), is_instruction(text), is_request(text), is_question(text)], np.float32)
    sense = meaning(sentence, embedder)
    hashed = [_hashed(grammar), _OPENING_WEIGHT * _hashed(opening), _hashed(stems(said))]
    return np.concatenate([*hashed, sense, sense * signs[0], signs / 2])


def meaning(text: str, embedder: Embedder) -> Vector:
    """Give a text's embedding, after a constant that gives each label its base rate."""
    return np.concatenate([np.ones(1, np.float32), embedder.english(normal(text).rstrip("?"))])


def chances(scores: Vector) -> Vector:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)


def classify(sentence: str, embedder: Embedder) -> dict[Kind, float]:
    return dict(zip(KINDS, map(float, chances(_weights("kinds") @ features(sentence, embedder))), strict=True))


def sort_of(name: str, embedder: Embedder) -> Sort:
    """Say what a word or two names. Capitals cannot tell, since many people type none."""
    return SORTS[int(np.argmax(_weights("sorts") @ meaning(name, embedder)))]


def _shape(word: str) -> str:
    if word in _LITTLE_WORDS:
        return word
    ending = re.search(r"(?:ing|ed|ly|er|(?<![su])s)$", word)
    return "0" if word[0].isdigit() else f"*{ending[0] if ending else ''}"


def _hashed(parts: list[str]) -> Vector:
    slots = np.zeros(_SLOTS, np.float32)
    slots[[zlib.crc32(part.encode()) % _SLOTS for part in parts]] = 1
    return unit(slots)


@cache
def _weights(name: str) -> Vector:
    return np.array(list(json.loads(WEIGHTS.read_bytes())[name].values()), np.float32)
