"""Memories that stay open between messages, for `AgentMemory` and for chats alike."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from memlab.engine.jobs import Upkeep
from memlab.memory.open_memory import OpenMemory
from memlab.memory.store import folders
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.memory.strategies.parts.kit import Kit

K = TypeVar("K")
M = TypeVar("M")

OPEN_CHAT_MEMORIES = 12


class Pool(Generic[K, M]):
    """Beyond `most_idle`, those that were used longest ago are closed."""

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
            self.close_idle(self._most_idle)

    def all(self) -> dict[K, M]:
        with self._lock:
            return dict(self._open)

    def close_idle(self, kept: int = 0) -> None:
        with self._lock:
            idle = [key for key in self._open if key not in self._users]
            going = [self._open.pop(key) for key in idle[: max(len(idle) - kept, 0)]]
        for memory in going:
            self._close(memory)


class _Reopened:
    """A memory that is opened anew when its settings change, or when anything else has written to its store."""

    def __init__(self) -> None:
        self._memory: OpenMemory | None = None
        self._settings: object = None

    def memory(self, spec: Spec, kit: Kit) -> OpenMemory:
        settings = (spec.name, spec.strategy, kit.user_id, kit.named_model, kit.embedder.name)
        if self._memory and (settings != self._settings or self._memory.kit.store.changed_elsewhere()):
            self.close()
        if not self._memory:
            kit.store.changed_elsewhere()
            self._memory, self._settings = OpenMemory(spec, kit), settings
        self._memory.kit.upkeep = kit.upkeep
        return self._memory

    def close(self) -> None:
        memory, self._memory = self._memory, None
        if memory:
            memory.close()


_by_folder: Pool[Path, _Reopened] = Pool(OPEN_CHAT_MEMORIES, _Reopened.close)


@contextmanager
def opened(folder: Path, spec: Spec, user_id: str, upkeep: Upkeep, named_model: str = "") -> Iterator[OpenMemory]:
    """Give the memory in a folder, with this upkeep. The caller sees to it that only one uses it at a time."""
    with _by_folder.held(folder, _Reopened) as held:
        yield held.memory(spec, Kit(folder, upkeep, user_id, named_model=named_model))


def discard(folder: Path) -> None:
    """Close whatever is open in or under a folder, and delete it."""
    for path, held in _by_folder.all().items():
        if path.is_relative_to(folder):
            held.close()
    folders.remove(folder)
