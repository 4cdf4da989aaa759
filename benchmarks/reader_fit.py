"""Fit the built-in reader's weights to its example sentences, and to real prompts as things that do not last.

    python -m benchmarks.reader_fit DATA [--cache FILE.npz]

See reader_data.py for DATA. No text of it enters the weights' file.
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks import reader_data
from memlab.base import safe_yaml
from memlab.base.files import digest, write_atomic
from memlab.base.language import ENGLISH, language_of
from memlab.base.text import mentions
from memlab.builtin.classifier import KINDS, SORTS, WEIGHTS, chances, features, meaning
from memlab.builtin.english.cues import is_instruction, without_filler
from memlab.builtin.english.voice import own_words
from memlab.builtin.extraction.statements import LASTING, MOST_SENTENCES
from memlab.models.embeddings import Embedder, Vector

EXAMPLES = WEIGHTS.with_name("examples.yaml")
CREDIT = (
    "Fitted on examples.yaml, on LongMemEval (Wu and others, 2025; MIT), on Memora (geniesinc, 2026; Apache-2.0), "
    "and on the Claude Code sessions that entireio/cli publishes (MIT)."
)
NOT_LASTING = [kind for kind in KINDS if kind not in LASTING]
SUBJECT = re.compile(r"(?i)^(?:i(?:'?m| am)(?: an?)?|i'?ve|my) ")
"""Many people leave it out as they type, so each example is also fitted without it."""
PENALTY = 0.3
STEPS, BATCH, STEP_SIZE = 1500, 256, 0.05

Example = tuple[str, Sequence[str]]
"""A text, and the labels that it may have."""


class CachingEmbedder(Embedder):
    """Keeps its vectors in a file, so that fitting again embeds only what is new."""

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self.path, self.vectors = path, {}
        if path and path.exists():
            saved = np.load(path)
            self.vectors = dict(zip(saved["keys"], saved["vectors"], strict=True))

    def __call__(self, text: str) -> Vector:
        if digest(text) not in self.vectors:
            self.vectors[digest(text)] = super().__call__(text)
        return self.vectors[digest(text)]

    def save(self) -> None:
        if self.path:
            np.savez(self.path, keys=list(self.vectors), vectors=list(self.vectors.values()))


def public_examples(data: Path) -> list[Example]:
    messages = [text for text, _ in reader_data.real_prompts(data, "dev")] + reader_data.coding_prompts(data)
    preferences = []
    for session in (session for persona in reader_data.memora(data, "dev") for session in persona):
        if session["session_type"] == "preference":
            said = [text for message in reader_data.user_messages(session, shared=True) for text in own_words(message)]
            preferences += [text for text in said if mentions(text, session["operation_details"]["item"])][:1]
        elif session["session_type"] == "no_memory":
            messages += reader_data.user_messages(session)
    english = [message for message in messages if language_of([message]) == ENGLISH]
    others = {text for message in english for text in own_words(message)[:MOST_SENTENCES]}
    examples: list[Example] = [(text, ["preference"]) for text in preferences]
    return examples + [(text, NOT_LASTING) for text in sorted(others) if not is_instruction(text)]


def fit(rows: Vector, examples: Sequence[Example], labels: Sequence[str]) -> dict[str, list[float]]:
    """Fit a logistic regression with a ridge penalty, by Adam. Of an example's labels, any one is right."""
    allowed = np.array([[label in own for label in labels] for _, own in examples], np.float32)
    weights, mean, square = np.zeros((3, len(labels), rows.shape[1]), np.float32)
    random = np.random.default_rng(0)
    for step in range(1, STEPS + 1):
        batch = random.permutation(len(rows))[:BATCH]
        found = chances(rows[batch] @ weights.T)
        wanted = found * allowed[batch] / (found * allowed[batch]).sum(axis=1, keepdims=True)
        slope = (found - wanted).T @ rows[batch] / len(batch) + PENALTY * weights / len(rows)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= STEP_SIZE * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return {label: [round(float(weight), 2) for weight in row] for label, row in zip(labels, weights, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--cache", type=Path, metavar="FILE.npz", help="where to keep the embeddings between runs")
    args = parser.parse_args()
    listed, embedder = safe_yaml.load(EXAMPLES.read_text(encoding="utf-8"), EXAMPLES.name), CachingEmbedder(args.cache)
    sentences: list[Example] = [(text, [kind]) for kind in KINDS for text in listed[kind].splitlines()]
    sentences += [(text, NOT_LASTING) for text in listed["other"].splitlines()]
    sentences += [(terse, own) for text, own in sentences if (terse := SUBJECT.sub("", text)) != text]
    sentences += public_examples(args.data)
    names: list[Example] = [(name, [sort]) for sort in SORTS for name in listed["sorts"][sort].split(", ")]
    kinds = fit(np.array([features(without_filler(text), embedder) for text, _ in sentences]), sentences, KINDS)
    sorts = fit(np.array([meaning(name, embedder) for name, _ in names]), names, SORTS)
    embedder.save()
    saved = {"memlab": 2, "credit": CREDIT, "embeddings": Embedder.name, "kinds": kinds, "sorts": sorts}
    write_atomic(WEIGHTS, json.dumps(saved, separators=(",", ":")) + "\n")
    print(f"Fitted {len(sentences):,} sentences and {len(names):,} names.")


if __name__ == "__main__":
    main()
