"""Counting tokens with the best vocabulary that can be had, and saying which it was."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.base.settings import env
from memlab.base.tasks import Task
from memlab.models.downloads import DownloadFailed, fetch, from_hub, load_once, models_folder, on_this_machine
from memlab.models.encoders import load_tokenizer

O200K, GPT2, LENGTH = "o200k_base", "gpt2", "length"
CAVEATS = {
    O200K: "Tokens are counted with OpenAI's o200k_base, so they are an estimate for other vendors' models.",
    GPT2: "o200k_base could not be downloaded, so tokens are counted with GPT-2's vocabulary (about 5% higher).",
    LENGTH: "No vocabulary could be downloaded, so tokens are estimated from the length (four bytes each).",
}

_URL = "https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
_CACHED_AS = hashlib.sha1(_URL.encode()).hexdigest()
_SHA256 = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
GPT2_FILE = ("openai-community/gpt2", "tokenizer.json")
_PATIENCE_SECONDS = 3
_LONGEST_RUN = 20_000  # characters; BPE is quadratic in an unbroken run, such as base64

_chosen: dict[Path, "Vocabulary"] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class Vocabulary:
    name: str
    count: Callable[[str], int]


class TokenCounter:
    """Counts each text once. One lives as long as a run or a chat."""

    def __init__(self) -> None:
        self._vocabulary = best_vocabulary()
        self._known: dict[str, int] = {}
        self.name = self._vocabulary.name

    def __call__(self, text: str) -> int:
        if text not in self._known:
            parts = (text[start : start + _LONGEST_RUN] for start in range(0, len(text), _LONGEST_RUN))
            self._known[text] = sum(map(self._vocabulary.count, parts))
        return self._known[text]


def best_vocabulary() -> Vocabulary:
    """Choose the vocabulary once per process, so that all its figures can be compared."""
    key = models_folder().resolve()
    with _lock:
        if key not in _chosen:
            found = _on_disk() or _downloaded(download_o200k) or _downloaded(download_gpt2)
            _chosen[key] = found or Vocabulary(LENGTH, lambda text: (len(text.encode("utf-8", "replace")) + 3) // 4)
        return _chosen[key]


def o200k_path() -> Path:
    return models_folder() / "tiktoken" / _CACHED_AS


def download_o200k() -> Path:
    path = fetch(_URL, o200k_path(), "the o200k_base vocabulary")
    if cached_o200k() != path:
        raise DownloadFailed("Could not download the o200k_base vocabulary: what arrived does not match its checksum.")
    return path


def download_gpt2() -> Path:
    return from_hub(*GPT2_FILE)


def cached_o200k() -> Path | None:
    """Find a whole copy, ours or tiktoken's own. tiktoken would replace a damaged one, with no time-out."""
    theirs = Path(env("TIKTOKEN_CACHE_DIR") or Path(tempfile.gettempdir()) / "data-gym-cache") / _CACHED_AS
    for path in (o200k_path(), theirs):
        with suppress(OSError):
            if hashlib.sha256(path.read_bytes()).hexdigest() == _SHA256:
                return path
            if path != theirs:
                path.unlink()
    return None


def _downloaded(download: Callable[[], Path]) -> Vocabulary | None:
    """Wait a little for a download. A slow one goes on, and serves the next start."""
    Task(download).wait(_PATIENCE_SECONDS)
    return _on_disk()


def _on_disk() -> Vocabulary | None:
    if path := cached_o200k():
        return _load_o200k(path.parent)
    if gpt2 := on_this_machine(*GPT2_FILE):
        with suppress(MemlabError):
            tokenizer = load_once(GPT2_FILE[0], lambda: load_tokenizer(gpt2))
            return Vocabulary(GPT2, lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids))
    return None


def _load_o200k(folder: Path) -> Vocabulary:
    import tiktoken

    before = os.environ.get("TIKTOKEN_CACHE_DIR")
    os.environ["TIKTOKEN_CACHE_DIR"] = str(folder)
    try:
        encoding = tiktoken.get_encoding(O200K)
    finally:
        if before is None:
            del os.environ["TIKTOKEN_CACHE_DIR"]
        else:
            os.environ["TIKTOKEN_CACHE_DIR"] = before
    return Vocabulary(O200K, lambda text: len(encoding.encode_ordinary(text)))
