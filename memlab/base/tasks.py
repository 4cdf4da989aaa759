"""Work that goes on in a thread while pages come and go."""

import logging
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from memlab.base.errors import MemlabError, explain

T = TypeVar("T")


class Task(Generic[T]):
    def __init__(
        self,
        work: Callable[[], T],
        status: Callable[[], object] = lambda: "Working",
        cancel: Callable[[], None] | None = None,
    ) -> None:
        """`status` gives a text, or a `RunProgress` with `done` and `total` for a bar."""
        self.status, self.cancel = status, cancel
        self.result: T | None = None
        self.error = ""
        self._done = threading.Event()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def done(self) -> bool:
        return self._done.is_set()

    def wait(self, seconds: float | None = None) -> bool:
        return self._done.wait(seconds)

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self.result = work()
        except Exception as error:
            if not isinstance(error, MemlabError | OSError):
                logging.getLogger("memlab").exception("A background task failed")
            self.error = explain(error)
        finally:
            self._done.set()
