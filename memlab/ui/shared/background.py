"""Background work that a click neither restarts nor loses, with its progress bar."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar
from weakref import WeakSet

import streamlit as st

from memlab.base.tasks import Task
from memlab.engine.engine import Engine
from memlab.lab.play.comparisons import RunHandle
from memlab.models.downloads import in_progress
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.shared.text import plain, show_errors

T = TypeVar("T")

POLL_SECONDS = 0.4
_PATIENCE_SECONDS = 2  # most of the built-in engine's jobs end sooner, and need no progress bar


class Runnable(Protocol):
    """Long work that tells its progress and can be stopped, as a sweep or a benchmark does."""

    @property
    def progress(self) -> object: ...

    def execute(self) -> object: ...

    def cancel(self) -> None: ...


class _Ended(WeakSet[object]):
    """The work that this tab's page has been drawn again for since it ended."""


def start(
    slot: str,
    work: Callable[[], T],
    status: Callable[[], object] = lambda: "Working",
    cancel: Callable[[], None] | None = None,
    about: object = None,
) -> Task[T]:
    """Begin `work`, in place of whatever this tab had in `slot`. It runs in a thread, which cannot see the tab."""
    started = Task(work, status, cancel)
    state.hold(slot, started, about)
    return started


def start_job(slot: str, job: Runnable, about: object) -> Task[object]:
    return start(slot, job.execute, lambda: job.progress, job.cancel, about)


def task(slot: str, about: object = None) -> Task[Any] | None:
    """Give the task in `slot`, unless it was started with another `about`, so that no old result is shown."""
    held = state.of(state.Slots).get(slot)
    return held.value if held and about in (None, held.about) else None


def still_running(slot: str) -> bool:
    """Say whether a task is running in `slot`, and show its progress if so."""
    running = task(slot)
    if running is None or running.done:
        return False
    follow(running, key=slot)
    return True


def result_of(
    slot: str, about: object, engine: Engine | None, work: Callable[[Engine], T], status: Callable[[], str]
) -> T | None:
    """Begin `work` if a button has just given an engine. Show its progress or its error, or give its result."""
    if engine:
        start(slot, lambda: work(engine), status, engine.cancel, about).wait(_PATIENCE_SECONDS)
    result: T | None = awaited(slot, about)
    return result


def awaited(slot: str, about: object = None) -> Any:
    """Give the result of the task in `slot`. While it runs, or if it failed, show that and give None."""
    if still_running(slot) or not (done := task(slot, about)):
        return None
    show_errors(done.error)
    return done.result


def forget(slot: str) -> None:
    state.of(state.Slots).pop(slot, None)


def follow(running: Task[Any] | RunHandle, stage: Callable[[], object] = lambda: None, key: str = "task") -> None:
    """Show progress until it is done. The whole page is drawn again then, and whenever `stage()` changes."""
    ended = state.of(_Ended)
    if running in ended:
        return
    if running.done:  # perhaps only since the caller looked, so the page is still drawn once more
        ended.add(running)
    state.of(state.Offer).pending = True
    drawn_at, polling = stage(), False

    @st.fragment(run_every=POLL_SECONDS)
    def bar() -> None:
        if polling and (running.done or stage() != drawn_at) and not state.of(state.Offer).awaits_file:
            if running.done:
                ended.add(running)
            st.rerun()
        if not running.done:
            _progress(running, key)

    bar()
    polling = True  # not on the first call, which would cut the page short


def _progress(running: Task[Any] | RunHandle, key: str) -> None:
    status = next(iter(in_progress()), None) or running.status()
    share = getattr(status, "done", 0) / (getattr(status, "total", 0) or 1)
    with row():
        st.progress(min(share, 1.0), plain(str(status)))
        if running.cancel:
            st.button("Cancel", key=f"cancel:{key}", on_click=running.cancel)
