"""Scenarios by name: the bundled ones, and those that the user saved."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from memlab.errors import MemlabError
from memlab.importers import read_file
from memlab.scenario import Scenario
from memlab.settings import ASSETS, home

DEFAULT = "sales-analyst"


@dataclass(frozen=True)
class Listed:
    name: str
    path: Path
    bundled: bool

    def load(self) -> Scenario:
        status = self.path.stat()
        return _load(self.path, status.st_mtime_ns, status.st_size)


def user_folder() -> Path:
    return home() / "scenarios"


def listed() -> dict[str, Listed]:
    """The default first. A user's file cannot hide a bundled one."""
    found = {path.stem: Listed(path.stem, path, True) for path in sorted((ASSETS / "scenarios").glob("*.yaml"))}
    for path in sorted(user_folder().glob("*.yaml")):
        found.setdefault(path.stem, Listed(path.stem, path, False))
    return dict(sorted(found.items(), key=lambda entry: entry[0] != DEFAULT))


def find(source: str, conversation: int | None = None) -> Scenario:
    """A conversation from a file, or from the library."""
    known = listed()
    if source in known and not Path(source).is_file():
        return read_file(known[source].path).pick(conversation)
    if not Path(source).exists():
        raise MemlabError(f"There is no file or scenario {source!r}. The scenarios are: {', '.join(known)}.")
    return read_file(Path(source)).pick(conversation)


@lru_cache(maxsize=32)
def _load(path: Path, *version: int) -> Scenario:
    return read_file(path).pick(None)
