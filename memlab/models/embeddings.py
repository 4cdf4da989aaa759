"""Sentence embeddings from one of two small models on this machine, each text embedded once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memlab.base.errors import MemlabError
from memlab.base.settings import THREADS
from memlab.conversation.context import Exchange, cut_middle
from memlab.conversation.steps import Situation
from memlab.models.downloads import from_hub, load_once
from memlab.models.encoders import ConvertedEncoder, OnnxEncoder
from memlab.models.kept_vectors import KeptVectors

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
ENGLISH, MULTILINGUAL = "english", "multilingual"
BUILT_IN = {ENGLISH: REPOSITORY, MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}
MULTILINGUAL_MB = 480
DIMENSIONS = 384
"""Of both built-in models. A hosted one has its own."""
PIECE_TOKENS = 126  # with its two markers, the length that the models were trained on
MAX_PIECES = 16
TURN_CALLS_LENGTH, STEP_LENGTH = 1200, 300
"""The characters that are embedded of a turn's tool calls, and of one step's. The two ends tell the subject."""

Vector = NDArray[np.float32]

_workers = ThreadPoolExecutor(THREADS, thread_name_prefix="embed")


def unit(vector: Any) -> Vector:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9), dtype=np.float32)


def free_choice(choice: str) -> str:
    """Give the embedder for work that must cost nothing: the chosen one, unless that is hosted."""
    return choice if choice in BUILT_IN else ENGLISH


class SentenceModel:
    """One of the built-in models. A text's vector is the mean of its tokens' states."""

    def __init__(self, choice: str, check: Callable[[], None]) -> None:
        self._encoder = (
            OnnxEncoder(*(from_hub(REPOSITORY, name, check) for name in FILES))
            if choice == ENGLISH
            else ConvertedEncoder(BUILT_IN[choice], BUILT_IN[choice], check)
        )

    def embed(self, text: str) -> Vector:
        # One text at a time: quantization is scaled per batch, so a vector would depend on its neighbours.
        first, *ids, last = self._encoder.tokenizer.encode(text[: 400 * PIECE_TOKENS]).ids
        starts = range(0, max(len(ids), 1), PIECE_TOKENS)
        total = np.zeros(DIMENSIONS, np.float32)
        for start in starts[:: ceil(len(starts) / MAX_PIECES)]:
            total += self._encoder.states([first, *ids[start : start + PIECE_TOKENS], last]).sum(axis=0)
        return unit(total)


class Embedder:
    """Unit vectors, shared by all the strategies of a run. The model is loaded, or downloaded, on first use."""

    name = REPOSITORY
    """The model's own name, which a store records."""
    hosted = False

    def __init__(self, check: Callable[[], None] = lambda: None, choice: str = ENGLISH) -> None:
        self.choice, self.name, self._check = choice, BUILT_IN.get(choice, choice), check
        self._english = None if choice == ENGLISH else Embedder(check)
        self._model: SentenceModel | None = None
        self._failure: MemlabError | None = None
        self._known: dict[str, Vector] = {}
        self._ahead: dict[str, Future[Vector]] = {}
        self._kept: KeptVectors | None = None

    @property
    def english(self) -> "Embedder":
        """Give the English embedder, which the built-in rules always use, since their thresholds are fitted to it."""
        return self._english or self

    def load(self) -> SentenceModel:
        if self._failure:  # asked once per run, so that no network means one wait and not one per strategy
            raise self._failure
        if not self._model:
            try:
                self._model = load_once(self.name, lambda: SentenceModel(self.choice, self._check))
            except MemlabError as error:
                self._failure = error
                raise
        return self._model

    def drop_known(self) -> None:
        """Drop every text and vector that is held in RAM."""
        self._known.clear()
        self.english._known.clear()

    def __call__(self, text: str) -> Vector:
        if not self._has(text):
            started = self._ahead.pop(text, None)
            self._keep(text, started.result() if started and not started.cancel() else self.load().embed(text))
        return self._known[text]

    def query(self, situation: Situation) -> Vector:
        """Give the vector to search with. Inside a tool loop, only the ends of the message and the step are read."""
        said, calls = situation.said, situation.calls
        if not calls:
            return self(said)
        return unit(self.many([cut_middle(text, STEP_LENGTH) for text in (said, calls) if text]).sum(axis=0))

    def many(self, texts: Sequence[str]) -> Vector:
        """Give a row for each text."""
        return np.array([self(text) for text in texts]) if texts else np.zeros((0, DIMENSIONS), np.float32)

    def exchange(self, exchange: Exchange) -> Vector:
        """Give a turn's vector as the mean of its messages', so that none is embedded twice."""
        return unit(self.many(messages_of(exchange) or [""]).sum(axis=0))

    def prefetch(self, texts: Iterable[str]) -> None:
        """Start on texts that will be wanted soon, on the other cores."""
        model = self.load()
        for text in texts:
            if not self._has(text) and text not in self._ahead:
                self._ahead[text] = _workers.submit(model.embed, text)

    def drop_prefetched(self) -> None:
        while self._ahead:
            self._ahead.popitem()[1].cancel()

    @contextmanager
    def keeping(self, conversation: Sequence[Exchange]) -> Iterator[None]:
        """Reuse the vectors of an earlier replay, and keep the new ones."""
        self._kept = KeptVectors(self.name, "".join(turn.text for turn in conversation))
        try:
            yield
        finally:
            kept, self._kept = self._kept, None
            if kept:
                kept.save()

    def _keep(self, text: str, vector: Vector) -> None:
        self._known[text] = vector
        if kept := self._kept:
            kept.put(text, vector)

    def _has(self, text: str) -> bool:
        if text not in self._known and (kept := self._kept) and (vector := kept.get(text)) is not None:
            self._known[text] = vector
        return text in self._known


def search_text(situation: Situation) -> str:
    """Give the text to search with. Inside a tool loop it is only the ends, since a whole step is slow to embed."""
    if not situation.step:
        return situation.message
    return "\n".join(cut_middle(text, STEP_LENGTH) for text in (situation.said, situation.calls))


def messages_of(exchange: Exchange) -> list[str]:
    """List what is embedded of the user's message, the tool calls and the reply."""
    if exchange.mid_turn:  # as `query` reads it, so that a step is embedded once
        tools = cut_middle(replace(exchange, user="", assistant="").body.strip(), STEP_LENGTH)
    else:
        calls = (f"{call.name} {' '.join(map(str, call.args.values()))}: {call.result}" for call in exchange.tools)
        tools = cut_middle(" ".join(calls), TURN_CALLS_LENGTH)
    return [text for text in (exchange.user, tools, exchange.assistant) if text]
