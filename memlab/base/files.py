"""Reading text as people save it, and writing it so that a crash loses nothing."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from memlab.base.errors import MemlabError


def encoding_of(data: bytes) -> str:
    """Tell UTF-8, UTF-16 and UTF-32 apart by the first bytes. A statistical detector misreads short, valid texts."""
    return json.detect_encoding(data)


def decode(data: bytes, name: str) -> str:
    """Give the text, or refuse it. An older code page can only be guessed, and a wrong guess garbles the letters."""
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        fix = "Save it as UTF-8; Excel calls that CSV UTF-8."
        raise MemlabError(f"{name}, line {line}: this is not {encoding_of(data).upper()} text. {fix}") from None


def write_atomic(path: Path, content: str | bytes) -> None:
    """Leave either the old file or the whole new one, whatever happens half-way."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    partial = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".partial")
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(partial).replace(path)
    except OSError as error:
        if partial:
            Path(partial).unlink(missing_ok=True)
        raise cannot_save(path, error) from error


def set_aside(path: Path) -> Path:
    """Keep a copy of a damaged file beside it, before what can be read of it takes its place."""
    data = path.read_bytes()
    copy = path.with_name(f"{path.name}.{hashlib.sha256(data).hexdigest()[:8]}.damaged")
    write_atomic(copy, data)
    return copy


def remove_leftovers(folder: Path) -> None:
    """Delete the copies of damaged files, and what killed saves left behind. Both may hold text that is to go."""
    for path in [*folder.rglob("*.damaged"), *folder.rglob(".*.partial")]:
        path.unlink(missing_ok=True)


def cannot_save(path: Path, error: Exception) -> MemlabError:
    cause = getattr(error, "strerror", None) or error
    return MemlabError(
        f"Could not save {path}: {cause}. What was saved before is unchanged. "
        "Free some space, or choose a folder that you can write to (MEMLAB_HOME moves the data folder)."
    )


@contextmanager
def locked(path: Path, wait_seconds: float = 20) -> Iterator[None]:
    """Keep other threads and processes away from `path`. The lock dies with its process."""
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=wait_seconds)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise MemlabError(f"{path.name} is in use by another memlab window. Try again in a moment.") from None
    except OSError as error:
        raise cannot_save(path, error) from error
    try:
        yield
    finally:
        lock.release()


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode("utf-8", "replace")).hexdigest()[:16]


def safe_name(text: str) -> str:
    """Make a file name that is legal on every system. Different texts get different names."""
    stem = re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:40]
    return f"{stem or 'x'}-{digest(text)}"
