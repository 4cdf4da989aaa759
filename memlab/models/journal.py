"""The finished calls of an unfinished run, so that running it again does not pay for them twice."""

import json
import threading
from collections import defaultdict, deque
from collections.abc import Collection
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse

from memlab.base import formats
from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic

keys_of_this_work: ContextVar[list[str]] = ContextVar("keys_of_this_work")
"""Where it is set, it gathers the keys of the calls that an agent's run is given."""


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._unused: defaultdict[str, deque[ModelResponse]] = defaultdict(deque)
        with suppress(OSError):
            for text in path.read_bytes().split(b"\n"):
                with suppress(ValueError, KeyError, TypeError):  # a line that a kill cut short
                    entry = formats.JOURNAL.upgraded(json.loads(text), path)
                    if entry.get("withdrawn"):
                        self._unused.pop(entry["key"], None)
                        continue
                    (response,) = ModelMessagesTypeAdapter.validate_python(entry["response"])
                    if isinstance(response, ModelResponse):
                        self._unused[entry["key"]].append(response)

    @property
    def name(self) -> str:
        return self._path.stem

    def take(self, key: str) -> ModelResponse | None:
        keys_of_this_work.get([]).append(key)
        with self._lock:
            return self._unused[key].popleft() if self._unused.get(key) else None

    def held_for(self, owner: str) -> int:
        return sum(len(responses) for key, responses in self._unused.items() if key.partition(":")[0] == owner)

    def add(self, key: str, response: ModelResponse) -> None:
        self._append(_entry(key, response))

    def withdraw(self, keys: Collection[str]) -> None:
        """Drop replies that proved useless, or every later attempt would reuse them and fail in the same way."""
        for key in keys:
            self._append("\n" + json.dumps({**formats.JOURNAL.stamp, "key": key, "withdrawn": True}))

    def _append(self, entry: str) -> None:
        with self._lock, suppress(OSError):  # a full disk must not also cost the answer just paid for
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as file:
                file.write(entry)

    def discard(self, owners: Collection[str] = ()) -> None:
        """Remove the journal, or only these owners' calls, since another run on the conversation may be unfinished."""
        with self._lock, suppress(OSError, MemlabError):
            others = [key for key in self._unused if owners and key.partition(":")[0] not in owners]
            if left := "".join(_entry(key, response) for key in others for response in self._unused[key]):
                write_atomic(self._path, left)
            else:
                self._path.unlink()


def _entry(key: str, response: ModelResponse) -> str:
    saved = ModelMessagesTypeAdapter.dump_python([response], mode="json")
    return "\n" + json.dumps({**formats.JOURNAL.stamp, "key": key, "response": saved})
