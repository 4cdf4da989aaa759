"""The built-in reader: flan-t5 answers a question from every window of a text, and the surest answer wins."""

import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from memlab.files import cannot_save, locked
from memlab.models.downloads import LOCK_SECONDS, from_hub, hub_path
from memlab.models.loading import load_once, load_tokenizer
from memlab.models.t5_conversion import convert
from memlab.settings import THREADS
from memlab.text import keywords, words

READERS = {"builtin": "google/flan-t5-small", "builtin-base": "google/flan-t5-base"}
DONT_KNOW = "I don't know."

WINDOW_TOKENS = 400  # with the question, under the 512 past which the model slows sharply
QUESTION_TOKENS = 90
ANSWER_TOKENS = 32
_ASK = 'Please answer a question about this conversation. If the question is unanswerable, say "unanswerable".'


@dataclass(frozen=True)
class Reading:
    answer: str
    confidence: float


def converted_folder(repository: str) -> Path:
    return hub_path(repository, "int8")


def load_reader(repository: str, check: Callable[[], None] = lambda: None) -> "Reader":
    return load_once(converted_folder(repository).parent, lambda: Reader(repository, check))


class Reader:
    def __init__(self, repository: str, check: Callable[[], None]) -> None:
        tokenizer = from_hub(repository, "tokenizer.json", check)
        folder = _converted(repository, tokenizer, check)
        import ctranslate2

        self._tokenizer = load_tokenizer(tokenizer)
        self._model = ctranslate2.Translator(str(folder), compute_type="int8", inter_threads=THREADS, intra_threads=1)
        self._pieces: list[str] = _vocabulary(folder)

    def answer(self, question: str, messages: list[str], check: Callable[[], None] = lambda: None) -> str:
        readings = []
        for window in self._windows(messages):
            check()
            if reading := _reading(self, question, window):
                readings.append(reading)
        return max(readings, key=lambda reading: reading.confidence).answer if readings else DONT_KNOW

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _windows(self, messages: list[str]) -> Iterator[tuple[int, ...]]:
        """Cut between messages; only a message longer than a window is cut within."""
        window: list[int] = []
        for ids in map(self._ids, messages):
            for start in range(0, len(ids), WINDOW_TOKENS):
                part = ids[start : start + WINDOW_TOKENS]
                if len(window) + len(part) > WINDOW_TOKENS:
                    yield tuple(window)
                    window = []
                window += part
        if window:
            yield tuple(window)

    def read_window(self, question: str, window: tuple[int, ...]) -> Reading | None:
        ids = [*window, *self._ids(_ASK), *self._ids(question)[-QUESTION_TOKENS:]]
        source = [self._pieces[n] for n in ids] + ["</s>"]
        found = self._model.translate_batch(
            [source], beam_size=1, max_decoding_length=ANSWER_TOKENS, return_scores=True, disable_unk=True
        )[0]
        answer = _joined(found.hypotheses[0])
        said = set(keywords(answer) or words(answer))
        read = _joined(source[: len(window)])
        # An answer in words that the window does not hold is a guess, and one made of the question's says nothing.
        grounded = said <= {*keywords(read), *words(read)} and not said <= set(keywords(question))
        return Reading(answer, found.scores[0]) if grounded else None


_reading = lru_cache(maxsize=5_000)(Reader.read_window)


def forget_readings() -> None:
    """Empty the cache of windows, which holds the text that was read."""
    _reading.cache_clear()


def _joined(pieces: list[str]) -> str:
    return "".join(pieces).replace("▁", " ").strip()


def _vocabulary(folder: Path) -> list[str]:
    return list(json.loads((folder / "shared_vocabulary.json").read_bytes()))


def _converted(repository: str, tokenizer: Path, check: Callable[[], None]) -> Path:
    folder = converted_folder(repository)
    if folder.is_dir():
        return folder
    with locked(folder, LOCK_SECONDS):
        if not folder.is_dir():
            config, weights = (from_hub(repository, name, check) for name in ("config.json", "model.safetensors"))
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            try:
                convert(weights, config, tokenizer, partial)
                partial.replace(folder)
            except OSError as error:
                raise cannot_save(folder, error) from error
            weights.unlink()
    return folder
