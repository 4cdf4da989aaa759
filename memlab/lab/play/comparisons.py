"""The app's runs. A free run is done once for all the tabs that want it; a paid one belongs to its tab."""

import threading
import time
from collections.abc import Sequence
from weakref import WeakSet

from memlab.base.errors import Cancelled, MemlabError
from memlab.base.tasks import Task
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.play.cache import ResultCache
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run

REMEMBERED_RUNS = 8
_WATCHING_SECONDS = 5  # a tab that has not looked for this long has been closed


class _Shared:
    def __init__(self, run: Run, save: bool) -> None:
        self.record, self.keeps_stores = run.record, run.keeps_stores
        self.handles: WeakSet[RunHandle] = WeakSet()
        self.save_error = ""
        self._run: Run | None = run
        self.task = Task(lambda: self._execute(run, save), lambda: self._run and self._run.progress, self._cancel)

    def _cancel(self) -> None:
        if run := self._run:
            run.cancel()

    def _execute(self, run: Run, save: bool) -> None:
        try:
            run.execute()
        finally:
            self._run = None  # lets go of its embeddings and its key
        try:
            if save:
                archive.save(self.record)
        except MemlabError as error:
            self.save_error = str(error)


class RunHandle:
    """One tab's hold on a run, which may be going or done."""

    def __init__(self, record: RunRecord, shared: _Shared | None = None) -> None:
        self.record = record
        self._shared = shared
        self._seen = time.monotonic()
        if shared:
            shared.handles.add(self)

    @property
    def done(self) -> bool:
        self._seen = time.monotonic()
        return self._shared is None or self._shared.task.done

    @property
    def error(self) -> str:
        """Say why the run crashed or could not be saved. Failures within the run are in its record."""
        return self._shared.task.error or self._shared.save_error if self._shared else ""

    def status(self) -> object:
        return self._shared and self._shared.task.status() or "Saving"

    def wait(self, seconds: float | None = None) -> bool:
        return self._shared is None or self._shared.task.wait(seconds)

    def cancel(self) -> None:
        """Stop the run; if another tab is watching it, only step away with what there is so far."""
        shared = self._shared
        if shared is None or self.record.finished:
            return
        if any(other is not self and time.monotonic() - other._seen < _WATCHING_SECONDS for other in shared.handles):
            shared.handles.discard(self)
            results = [result.frozen_copy() for result in self.record.results]
            self.record = self.record.model_copy(
                update={"results": results, "finished": True, "stopped": str(Cancelled())}
            )
            self._shared = None
        else:
            shared._cancel()


class Comparisons:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free: dict[tuple[str, bool, bool], _Shared] = {}

    def free(
        self,
        scenario: Scenario,
        names: Sequence[str],
        settings: Settings,
        earlier: Sequence[RunRecord] = (),
        engine: Engine | None = None,
        save: bool = True,
        keep_stores: bool = True,
    ) -> RunHandle:
        """Start a run on the built-in engine. What was done before, by any tab, is not done again."""
        with self._lock:
            done = [shared.record for shared in self._free.values() if shared.keeps_stores or not keep_stores]
            cache = ResultCache([*done, *earlier])
            run = Run(scenario, names, settings, engine, cache, keep_stores)
            key = run.record.key, save, keep_stores
            shared = self._free.pop(key, None)
            if shared is None or (shared.record.finished and not shared.record.clean) or _stopping(shared):
                if saved := cache.past_run(run.record.key):
                    return RunHandle(saved)
                shared = _Shared(run, save)
            self._free[key] = shared
            for old in [key for key, found in self._free.items() if found.task.done][:-REMEMBERED_RUNS]:
                del self._free[old]
            return RunHandle(shared.record, shared)

    def paid(self, run: Run) -> RunHandle:
        return RunHandle(run.record, _Shared(run, save=True))

    def forget(self) -> None:
        """Drop the finished runs from memory, as when the saved ones have been deleted."""
        with self._lock:
            self._free = {key: shared for key, shared in self._free.items() if not shared.task.done}


def _stopping(shared: _Shared) -> bool:
    run = shared._run
    return run is not None and run.engine.account.stopped is not None
