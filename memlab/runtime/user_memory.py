"""One user's memory in an application: kept in a folder, and shared safely by threads and processes."""

import json
import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel

from memlab import formats
from memlab.context import Context, Exchange, Note
from memlab.errors import MemlabError, RunStopped
from memlab.files import locked, write_atomic
from memlab.models.engine import Engine
from memlab.runtime.lifecycle import OpenMemory
from memlab.stores import folders
from memlab.strategies.parts.catalogue import Spec
from memlab.strategies.parts.kit import FAILURE, Kit
from memlab.upkeep.protocol import upkeep_for

SESSION_GAP = timedelta(hours=1)
LOCK_SECONDS = 600  # another process may be waiting for a model to do its upkeep

log = logging.getLogger("memlab")


class _Place(BaseModel):
    """How far the conversation has come."""

    memlab: int = formats.USER_MEMORY.version
    turns: int = 0
    session: int = 0
    in_session: bool = False
    last_turn: datetime | None = None
    paused: list[int] = []
    """The positions of the steps of a turn that waits for a deferred call."""
    revision: str = ""
    """New with every change, so that another process knows to open the memory again."""


class UserMemory:
    def __init__(self, spec: Spec, folder: Path, user_id: str, budget: int | None, engine: Engine) -> None:
        """`folder` is this user's alone."""
        self._spec, self._folder, self._user_id, self._budget, self._engine = spec, folder, user_id, budget, engine
        self._path = folder / spec.strategy.id / "place.json"
        self._lock = threading.RLock()
        self._memory: OpenMemory | None = None
        self._place = _Place()

    def context(self, message: str) -> Context:
        with self._opened() as memory:
            self._end_if_idle(memory)
            context = memory.context(message, self._budget)
            return replace(context, history=list(context.history))

    def remember(self, turn: Exchange) -> int:
        """Take in a turn or a step, and return its position."""
        with self._opened() as memory:
            place, now = self._place, memory.kit.now
            # Saved first: a kill then leaves a gap in the positions, and never the same one twice.
            self._save(turns=place.turns + 1, in_session=True, last_turn=now)
            with _going_on():
                memory.remember(
                    replace(
                        turn, position=place.turns, when=now, session=place.session, opens_session=not place.in_session
                    )
                )
            return place.turns

    def pause(self, given: list[int]) -> None:
        with self._opened():
            if given != self._place.paused:
                self._save(paused=[*given])

    def paused_steps(self) -> list[int]:
        with self._opened():
            return [*self._place.paused]

    def end_session(self) -> None:
        with self._opened() as memory:
            self._end(memory)

    def erase(self) -> None:
        with self._lock, locked(self._folder, LOCK_SECONDS):
            self.close()
            folders.remove(self._folder)
            if self._folder.exists():
                raise MemlabError(f"{self._folder} could not be removed. Check its permissions, and what has it open.")

    def close(self) -> None:
        with self._lock:
            memory, self._memory = self._memory, None
            if memory:
                memory.close()

    def search(self, query: str) -> list[Note]:
        with self._opened() as memory:
            search = memory.context("", self._budget).search
            return search.run(query) if search else []

    def _end_if_idle(self, memory: OpenMemory) -> None:
        last, now = self._place.last_turn, memory.kit.now
        if last and now and now - last > SESSION_GAP:
            self._end(memory)

    def _end(self, memory: OpenMemory) -> None:
        if self._place.in_session:
            with _going_on():
                memory.end_session()
            self._save(session=self._place.session + 1, in_session=False)

    @contextmanager
    def _opened(self) -> Iterator[OpenMemory]:
        with self._lock, locked(self._folder, LOCK_SECONDS):
            self._engine.account.stopped = None  # a run ends at a dead server; an application tries again
            place = self._read()
            if place != self._place:
                self.close()
            self._place = place
            if self._memory is None:
                kit = Kit(self._path.parent, upkeep_for(self._engine), self._user_id, self._budget, now=_now())
                self._memory = OpenMemory(self._spec, kit)
            kit = self._memory.kit
            kit.now, kit.position = _now(), place.turns
            try:
                yield self._memory
            finally:
                for event in kit.events:
                    log.log(logging.WARNING if event.kind == FAILURE else logging.DEBUG, "%s", event.text)
                kit.events.clear()
                kit.upkeep.calls.clear()

    def _read(self) -> _Place:
        try:
            return _Place.model_validate(formats.USER_MEMORY.upgraded(json.loads(self._path.read_bytes()), self._path))
        except FileNotFoundError:
            return _Place()
        except ValueError:
            raise MemlabError(f"{self._path} is damaged. Restore it, or erase this user's memory.") from None

    def _save(self, **changes: object) -> None:
        place = self._place.model_copy(update={**changes, "revision": uuid.uuid4().hex})
        write_atomic(self._path, place.model_dump_json())
        self._place = place


def _now() -> datetime:
    return datetime.now()


@contextmanager
def _going_on() -> Iterator[None]:
    """A model that cannot do the upkeep must not cost the user the reply."""
    try:
        yield
    except RunStopped as error:
        log.warning("Upkeep failed. %s", error)
