"""The finished calls of an unfinished run, so that running it again does not pay for them twice."""

import json
import threading
from collections import defaultdict, deque
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse

from memlab import formats
from memlab.errors import MemlabError
from memlab.files import write_atomic


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._unused: defaultdict[str, deque[ModelResponse]] = defaultdict(deque)
        with suppress(OSError):
            for text in path.read_bytes().split(b"\n"):
                with suppress(ValueError, KeyError, TypeError):  # a line that a kill cut short
                    entry = formats.JOURNAL.upgraded(json.loads(text), path)
                    (response,) = ModelMessagesTypeAdapter.validate_python(entry["response"])
                    if isinstance(response, ModelResponse):
                        self._unused[entry["key"]].append(response)

    def take(self, key: str) -> ModelResponse | None:
        with self._lock:
            return self._unused[key].popleft() if self._unused.get(key) else None

    def held_for(self, owner: str) -> int:
        return sum(len(responses) for key, responses in self._unused.items() if key.partition(":")[0] == owner)

    def add(self, key: str, response: ModelResponse) -> None:
        with self._lock, suppress(OSError):  # a full disk must not also cost the answer just paid for
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as file:
                file.write(_entry(key, response))

    def discard(self, owners: Collection[str] = ()) -> None:
        """All of it, or only these owners' calls, since another run on the same conversation may be unfinished."""
        with self._lock, suppress(OSError, MemlabError):
            others = [key for key in self._unused if owners and key.partition(":")[0] not in owners]
            if left := "".join(_entry(key, response) for key in others for response in self._unused[key]):
                write_atomic(self._path, left)
            else:
                self._path.unlink()


def _entry(key: str, response: ModelResponse) -> str:
    saved = ModelMessagesTypeAdapter.dump_python([response], mode="json")
    return "\n" + json.dumps({**formats.JOURNAL.stamp, "key": key, "response": saved})
