"""An application's users: each has a folder, a lock and a queue of jobs, so one who waits holds up nobody else."""

import asyncio
import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.models.wrapper import WrapperModel

from memlab.base import ordered_jobs
from memlab.base.errors import Cancelled
from memlab.base.files import locked, safe_name
from memlab.engine.engine import Engine
from memlab.engine.jobs import Upkeep, upkeep_for
from memlab.memory.runtime.pool import Pool
from memlab.memory.runtime.saved_memory import Postponed, SavedMemory
from memlab.memory.store import folders
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.memory.strategies.parts.kit import FAILURE, Kit

T = TypeVar("T")

OPEN_USERS = 32
"""How many users stay open while they are idle."""
LOCK_SECONDS = 600  # another process may be waiting for a model to do its upkeep

log = logging.getLogger("memlab")

# These are by folder, since two `AgentMemory` objects of one process may share a user.
_lock = threading.Lock()
_at_work: dict[Path, "UpkeepModel"] = {}
_interrupted: Counter[Path] = Counter()


@dataclass
class UpkeepModel:
    """What does the upkeep during one run or call."""

    model: Model | Literal["extractive"] | None = None
    """With None, upkeep is left for later."""
    own: bool = False
    """The model came with this user's run, and is not the one that serves everybody."""
    assumed: bool = False
    """The user's last model is not at hand, so this one may be used only if they had none of their own."""
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    responses: list[ModelResponse] = field(default_factory=list)
    stopped: bool = False
    engine: Engine | None = None
    """It is set only during a job, since the user's next job may use the same engine."""

    def stop(self) -> None:
        """End the wait for the model. The turn is saved all the same."""
        self.stopped = True
        if engine := self.engine:
            engine.cancel()


class Users:
    """All users of one `AgentMemory`, with the settings that they share."""

    def __init__(self, spec: Spec, root: Path, budget: int | None, forget_on_request: bool, embedder: str) -> None:
        self.spec, self.root, self.budget = spec, root, budget
        self.forget_on_request, self.embedder = forget_on_request, embedder
        self._pool: Pool[str, _User] = Pool(OPEN_USERS, _User.close)

    async def do(self, user_id: str, upkeep: UpkeepModel, work: Callable[[SavedMemory], T]) -> T:
        """Do a user's jobs in order. A job that was asked for is done even if the caller stops waiting."""

        def job() -> T:
            with self._pool.held(user_id, lambda: _User(self, user_id)) as user:
                return user.do(upkeep, work)

        try:
            return await asyncio.shield(asyncio.wrap_future(ordered_jobs.submit((self, user_id), job)))
        except asyncio.CancelledError:
            upkeep.stop()
            raise

    def erase(self, user_id: str) -> None:
        user = self._pool.all().get(user_id) or _User(self, user_id)
        with _interrupting(user.folder), user.lock, locked(user.folder, LOCK_SECONDS):
            user.close()
            folders.erase(user.folder)
        log.info("The memory in %s was erased.", user.folder)

    def close(self) -> None:
        for user in self._pool.all().values():
            with _interrupting(user.folder):
                user.close()
        self._pool.close_idle()


class _User:
    """What stays open of one user between their jobs. Each strategy that they have had has a part of their folder."""

    def __init__(self, users: Users, user_id: str) -> None:
        self._users, self._id = users, user_id
        self.folder, self.lock = users.root / safe_name(user_id), threading.RLock()
        self._saved: SavedMemory | None = None

    def do(self, upkeep: UpkeepModel, work: Callable[[SavedMemory], T]) -> T:
        """Do one job, and keep all other threads and processes from this user meanwhile."""
        with self.lock, locked(self.folder, LOCK_SECONDS):
            saved = self._saved = self._saved or self._opened()
            try:
                saved.kit.upkeep, saved.kit.now = Postponed(self._built_in), _now()
                saved.refresh()
                saved.kit.position = saved.state.turns
                with self._upkeep(upkeep, saved.state.own_model) as saved.kit.upkeep:
                    return work(saved)
            except BaseException:
                if saved.spec.options.persist:  # the files decide, and a download that failed is tried again
                    self.close()
                raise
            finally:
                log_events(saved.kit)

    def close(self) -> None:
        with self.lock:
            saved, self._saved = self._saved, None
            if saved:
                saved.close()

    def _opened(self) -> SavedMemory:
        users = self._users
        self._built_in = Engine(embedder=users.embedder)
        self._last_engine: Engine | None = None
        kit = Kit(self.folder / users.spec.strategy.id, Postponed(self._built_in), self._id, users.budget)
        kit.forget_on_request = users.forget_on_request
        return SavedMemory(users.spec, kit)

    @contextmanager
    def _upkeep(self, chosen: UpkeepModel, had_own_model: bool) -> Iterator[Upkeep]:
        self._built_in.account.stopped = None  # a run ends at a dead server; an application tries again
        if not isinstance(chosen.model, Model) or (chosen.assumed and had_own_model):
            yield upkeep_for(self._built_in) if chosen.model == "extractive" else Postponed(self._built_in)
            return
        engine = self._engine_for(chosen.model, chosen)
        with _lock:
            _at_work[self.folder], chosen.engine = chosen, engine
            chosen.stopped |= self.folder in _interrupted
            engine.account.stopped = Cancelled() if chosen.stopped else None
        try:
            yield upkeep_for(engine)
        finally:
            with _lock:
                del _at_work[self.folder]
                chosen.engine = None

    def _engine_for(self, model: Model, chosen: UpkeepModel) -> Engine:
        """Give the engine for a model. It is kept from job to job, since it learns what the server can do."""
        last = self._last_engine.bare_model if self._last_engine else None
        if not (self._last_engine and isinstance(last, _OnCallersLoop) and last.wrapped is model):
            self._last_engine = Engine(model=(last := _OnCallersLoop(model)))
            self._last_engine.count, self._last_engine.embedder = self._built_in.count, self._built_in.embedder
        last.chosen = chosen
        return self._last_engine


class _OnCallersLoop(WrapperModel):
    """Sends upkeep calls to the loop on which the agent uses the model, since its HTTP client belongs to that loop."""

    chosen: UpkeepModel

    async def request(self, *args: Any, **kwargs: Any) -> ModelResponse:
        chosen = self.chosen
        call = asyncio.run_coroutine_threadsafe(self.wrapped.request(*args, **kwargs), chosen.loop)
        chosen.responses.append(response := await asyncio.wrap_future(call))
        return response


@contextmanager
def _interrupting(folder: Path) -> Iterator[None]:
    """Keep upkeep from holding a user's folder. It may be waiting for the very loop that the caller blocks."""
    with _lock:
        _interrupted[folder] += 1
        if upkeep := _at_work.get(folder):
            upkeep.stop()
    try:
        yield
    finally:
        with _lock:
            _interrupted[folder] -= 1
            if not _interrupted[folder]:
                del _interrupted[folder]


def log_events(kit: Kit) -> None:
    for event in kit.events:
        log.log(logging.WARNING if event.kind == FAILURE else logging.DEBUG, "%s", event.text)
    kit.events.clear()


def _now() -> datetime:
    return datetime.now()
