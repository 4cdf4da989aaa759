"""Memories that stay open between messages, for `AgentMemory` and for chats alike."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from memlab.engine.jobs import Upkeep
from memlab.memory.runtime.saved_memory import SavedMemory
from memlab.memory.store import folders
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.memory.strategies.parts.kit import Kit

K = TypeVar("K")
M = TypeVar("M")

OPEN_CHAT_MEMORIES = 12


class Pool(Generic[K, M]):
    """Open memories by key. Beyond `most_idle` that nobody holds, those that were used longest ago are closed."""

    def __init__(self, most_idle: int, close: Callable[[M], None]) -> None:
        self._most_idle, self._close = most_idle, close
        self._open: dict[K, M] = {}
        self._users: Counter[K] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def held(self, key: K, new: Callable[[], M]) -> Iterator[M]:
        """Give the memory of this key, or a new one. `new` must be quick, since all other keys wait for it."""
        with self._lock:
            memory = self._open[key] = self._open.pop(key, None) or new()
            self._users[key] += 1
        try:
            yield memory
        finally:
            with self._lock:
                self._users -= Counter([key])
            self.close_idle(kept=self._most_idle)

    def all(self) -> dict[K, M]:
        with self._lock:
            return dict(self._open)

    def close_idle(self, which: Callable[[K], bool] = lambda _: True, kept: int = 0) -> None:
        with self._lock:
            idle = [key for key in self._open if key not in self._users and which(key)]
            going = [self._open.pop(key) for key in idle[: max(len(idle) - kept, 0)]]
        for memory in going:
            self._close(memory)


_of_chats: Pool[tuple[Path, object], SavedMemory] = Pool(OPEN_CHAT_MEMORIES, SavedMemory.close)


@contextmanager
def opened(folder: Path, spec: Spec, user_id: str, upkeep: Upkeep, named_model: str = "") -> Iterator[SavedMemory]:
    """Give the memory in a folder, with this upkeep. The caller sees to it that only one uses it at a time."""
    settings = (spec.name, spec.strategy, user_id, named_model, upkeep.engine.embedder.name)
    _of_chats.close_idle(lambda key: key[0] == folder and key[1] != settings)
    kit = Kit(folder, upkeep, user_id, named_model=named_model)
    with _of_chats.held((folder, settings), lambda: SavedMemory(spec, kit)) as saved:
        saved.kit.upkeep = upkeep
        saved.refresh()
        yield saved


def discard(folder: Path) -> None:
    """Close whatever is open in or under a folder, and delete it."""
    _of_chats.close_idle(lambda key: key[0].is_relative_to(folder))
    folders.remove(folder)
