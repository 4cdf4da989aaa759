"""Scenarios by name: the bundled ones, and those that the user saved."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.base.files import locked, write_atomic
from memlab.base.settings import ASSETS, home
from memlab.conversation.scenario import Scenario
from memlab.importers import Layout, read_file
from memlab.importers.pipeline.files import MAX_PLAIN_BYTES, MEGABYTE
from memlab.models import kept_vectors

DEFAULT = "sales-analyst"
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


@dataclass(frozen=True)
class Listed:
    name: str
    path: Path
    bundled: bool

    def load(self) -> Scenario:
        return _load(self.path, *self._version())

    def holds(self, scenario: Scenario) -> bool:
        with suppress(MemlabError):
            return self.load() == scenario
        return False

    def _version(self) -> tuple[int, int]:
        try:
            status = self.path.stat()
        except OSError:
            raise MemlabError(f"The scenario {self.name} is no longer in the library. Choose another.") from None
        return status.st_mtime_ns, status.st_size


def user_folder() -> Path:
    return home() / "scenarios"


def listed() -> dict[str, Listed]:
    """List the scenarios, the default first. A user's file that has a bundled one's name is marked "(yours)"."""
    found = {path.stem: Listed(path.stem, path, True) for path in sorted((ASSETS / "scenarios").glob("*.yaml"))}
    for path in sorted(user_folder().glob("*.yaml")):
        name = path.stem if path.stem not in found else f"{path.stem} (yours)"
        found[name] = Listed(name, path, False)
    return dict(sorted(found.items(), key=lambda entry: entry[0] != DEFAULT))


def path_of(source: str) -> Path:
    """Give the file that `source` names, or else that of the library's scenario with this name."""
    known = listed()
    if source in known and not Path(source).is_file():
        return known[source].path
    if not Path(source).exists():
        raise MemlabError(f"There is no file or scenario {source!r}. The scenarios are: {', '.join(known)}.")
    return Path(source)


def find(source: str, conversation: int | None = None, layout: Layout | None = None) -> Scenario:
    """Read a conversation from a file, or from the library."""
    return read_file(path_of(source), layout).pick(conversation)


def is_bundled(scenario: Scenario) -> bool:
    """Say whether the scenario ships with memlab and is unchanged."""
    if any(probe.need for probe in scenario.probes):  # they are mined when it is played
        scenario = scenario.model_copy(update={"probes": ()})
    return any(entry.bundled and entry.holds(scenario) for entry in listed().values())


def save(scenario: Scenario, replacing: str | None = None) -> str:
    """Put it in the user's library, and return its name. Nothing but the user's own `replacing` is overwritten."""
    content = scenario.to_yaml().encode()
    if len(content) > MAX_PLAIN_BYTES:
        raise MemlabError(
            f"This scenario is over {MAX_PLAIN_BYTES // MEGABYTE} MB as YAML, too large to open again. "
            "Join fewer conversations."
        )
    with locked(user_folder() / "library"):
        known = listed()
        if replacing is None or replacing not in known or known[replacing].bundled:
            taken, stem = {name.casefold() for name in known}, file_stem(scenario.title)
            replacing = next(name for n in count(1) if (name := f"{stem}-{n}" if n > 1 else stem) not in taken)
        write_atomic(known[replacing].path if replacing in known else user_folder() / f"{replacing}.yaml", content)
    return replacing


def delete(name: str) -> None:
    entry = listed().get(name)
    if entry and entry.bundled:
        raise MemlabError(f"{name} comes with memlab, and cannot be deleted.")
    try:
        if entry:
            entry.path.unlink(missing_ok=True)
    except OSError as error:
        raise MemlabError(f"{name} could not be deleted: {error.strerror}. Check the folder's permissions.") from None
    _load.cache_clear()
    kept_vectors.discard_all()


def file_stem(title: str) -> str:
    """Make a file name that is easy to type, and legal on every system."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    stem = re.sub(r"[^a-z0-9]+", "-", letters)[:40].strip("-") or "scenario"
    return f"{stem}-scenario" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


@lru_cache(maxsize=32)
def _load(path: Path, *version: int) -> Scenario:
    return read_file(path).pick(None)
