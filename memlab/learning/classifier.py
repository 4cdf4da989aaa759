"""Whether a sentence is a preference, a lesson, a fact or none: a linear model over its cues and its embedding.

The weights are fitted to the example sentences beside them, by `benchmarks/learning_fit.py`.
"""

import json
from functools import cache

import numpy as np

from memlab.learning.cues import CUES
from memlab.models.embeddings import Embedder, Vector
from memlab.settings import ASSETS

LABELS = ("preference", "lesson", "fact", "other")
EXAMPLES = ASSETS / "learning" / "examples.yaml"
WEIGHTS = ASSETS / "learning" / "weights.json"
_EMBEDDING_SCALE = 3.0  # a unit vector's parts are small beside a cue's 0 or 1


def features(sentence: str, embedder: Embedder) -> Vector:
    cues = [1.0, *(float(bool(cue.search(sentence))) for cue in CUES.values())]
    return np.concatenate([np.array(cues, np.float32), _EMBEDDING_SCALE * embedder(sentence)])


def chances(scores: Vector) -> Vector:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)


def classify(sentence: str, embedder: Embedder) -> dict[str, float]:
    return dict(zip(LABELS, map(float, chances(_weights() @ features(sentence, embedder))), strict=True))


@cache
def _weights() -> Vector:
    saved = json.loads(WEIGHTS.read_bytes())
    return np.array([saved["weights"][label] for label in LABELS], np.float32)
