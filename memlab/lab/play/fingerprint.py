"""What decides a result besides the scenario and settings. A result is reused only where all of it is the same."""

import hashlib
import inspect
import json
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import memlab
from memlab.base.files import digest
from memlab.base.settings import APP_ROOT
from memlab.models import downloads
from memlab.models.embeddings import Embedder

_LIBRARIES = (
    "pydantic-ai-slim",
    "chromadb",
    "tiktoken",
    "genai-prices",
    "ctranslate2",
    "onnxruntime",
    "bm25s",
    "tokenizers",
    "PyStemmer",
    "py3langid",
)


def versions(embedding_model: str = Embedder.name) -> dict[str, str]:
    """Name what a run is made with: memlab, its libraries, and the files of the models loaded so far."""
    return _software() | {"embeddings": embedding_model} | downloads.checksums()


@cache
def _software() -> dict[str, str]:
    return {"memlab": memlab.__version__} | {name: version(name) for name in _LIBRARIES}


@cache
def of_memlab() -> str:
    """Digest memlab's code and assets, but not its models, whose first download would change a run's key."""
    return digest(of_folder(Path(memlab.__file__).parent), of_folder(APP_ROOT / "assets"), json.dumps(_software()))


def of_folder(folder: Path) -> str:
    """Digest every file, whatever its kind, so that no list can fall behind the code."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return digest(*(f"{p.relative_to(folder).as_posix()} {hashlib.sha256(p.read_bytes()).hexdigest()}" for p in files))


@cache
def of_strategy(strategy: type) -> str:
    """Digest the files of a plug-in's class and of those that it builds on."""
    with suppress(OSError, TypeError):
        files = dict.fromkeys(inspect.getfile(base) for base in strategy.__mro__ if base is not object)
        return digest(*(Path(file).read_text(encoding="utf-8", errors="replace") for file in files))
    return str(id(strategy))
