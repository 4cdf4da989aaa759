"""Loading a model once per process, and recovering when its files are damaged."""

import shutil
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from memlab.errors import MemlabError

T = TypeVar("T")

_loaded: dict[Path, Any] = {}
_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def load_once(folder: Path, load: Callable[[], T]) -> T:
    key = folder.resolve()
    with _locks[key]:
        if key not in _loaded:
            try:
                _loaded[key] = load()
            except (MemlabError, ImportError, MemoryError):
                raise
            except Exception as error:  # each runtime has its own errors for a damaged file
                shutil.rmtree(folder, ignore_errors=True)
                raise MemlabError(
                    f"The model files in {folder} were damaged, and have been removed. Try again to download them anew."
                ) from error
        found: T = _loaded[key]
        return found


def load_tokenizer(path: Path) -> Any:
    """A tokenizer that neither pads nor cuts, whatever its file says."""
    import tokenizers

    tokenizers.set_max_threads(1)
    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()
