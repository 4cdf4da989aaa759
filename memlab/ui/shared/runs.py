"""Starting comparisons from a page, and following them."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.play.cache import ResultCache
from memlab.lab.play.comparisons import Comparisons, RunHandle
from memlab.lab.play.estimate import estimate
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.results.problems import problems
from memlab.lab.results.totals import Results
from memlab.ui.shared import background, state
from memlab.ui.shared.layout import row
from memlab.ui.shared.real_model import approved_engine
from memlab.ui.shared.text import plain, warn

_REDRAW_SECONDS = 2.5


@st.cache_resource(show_spinner=False)
def comparisons() -> Comparisons:
    return Comparisons()


def free_run(
    scenario: Scenario,
    names: Sequence[str],
    settings: Settings | None = None,
    slot: str = "page",
    keep_stores: bool = False,
) -> RunRecord:
    """Give an unsaved run on the built-in engine, which may still be going, and show its progress and problems."""
    wanted = (scenario, tuple(names), settings or Settings())
    start = partial(comparisons().free, *wanted, save=False, keep_stores=keep_stores)
    record = _followed(slot, wanted, start)
    assert record
    return record


def viewed_run() -> RunRecord | None:
    """Give the run of this tab's view, or None while the user has yet to agree to what a real model would cost."""
    view = state.view()

    def free(earlier: list[RunRecord]) -> RunHandle:
        return comparisons().free(view.scenario, view.names, view.settings, earlier, state.new_engine())

    return _followed(state.COMPARED, state.request(), free if state.connection().builtin else _paid)


def _followed(slot: str, wanted: object, start: Callable[[list[RunRecord]], RunHandle | None]) -> RunRecord | None:
    """Give the run in `slot`, with its progress or its problems. Unless it is the wanted one, another is started."""
    slots = state.of(state.Slots)
    run, about = slots.get(slot, (None, None))
    if run is None or about != wanted:
        if not (run := start([run.record] if run else [])):
            return None
        state.hold(slot, run, wanted)
    record: RunRecord = run.record
    with st.container():  # always there, so that what follows keeps its place when the bar goes
        if not run.done:
            background.follow(run, lambda: _stage(record), slot)
            return record
        warn(*problems(Results.of(record)), run.error)
        can_go_on = not (record.clean or _needs_its_own_model(record, slot))
        if can_go_on and st.button("Run what is missing", key=f"again:{slot}", icon=":material/replay:"):
            slots[slot] = state.Slot(run, ())
            st.rerun()
    return record


def _needs_its_own_model(record: RunRecord, key: str) -> bool:
    """Say so if a reopened run was made with a model that is not connected, since another's run would replace it."""
    settings, connection = record.settings, state.connection()
    if settings.builtin or (settings.model, settings.base_url) == (connection.model, connection.base_url):
        return False
    with row():
        st.info(plain(f"This run was made with {settings.model}. Connect that model to run what is missing."))
        if st.button("Connect it", key=f"connect:{key}", icon=":material/memory:"):
            state.go_to("models")
    return True


def _stage(record: RunRecord) -> tuple[int, int]:
    """Give a value that changes with every strategy that is played, and now and then as answers come in."""
    played = len(record.played)
    answering = any(probe.answer is not None for result in record.played for probe in result.probes[:3])
    return played, int(time.monotonic() / _REDRAW_SECONDS) if answering else 0


def _paid(earlier: list[RunRecord]) -> RunHandle | None:
    """Start the view's run on the real model once the user agrees. What `earlier` has is not paid for again."""
    view, model = state.view(), state.connection().model
    attempt = (state.request(), [(record.key, record.started, record.finished) for record in earlier])
    cache = ResultCache(earlier, fresh=True)  # a saved run is offered below, and not taken in silence

    def run_on(engine: Engine) -> Run:
        return Run(view.scenario, view.names, view.settings, engine, cache)

    def is_missing(result: StrategyResult) -> bool:
        return not result.played or (view.settings.answers and any(p.scorable and not p.asked for p in result.probes))

    draft = state.remembered("compare:draft", attempt, lambda: run_on(state.new_engine()))
    to_do = [result.name for result in draft.record.results if is_missing(result)]
    if not to_do:
        return RunHandle(draft.record.model_copy(update={"finished": True}))
    if saved := archive.finished_before(draft.record.key):
        with row():
            st.info(plain(saved.offer))
            if st.button("Open the saved run", type="primary"):
                state.hold(state.COMPARED, RunHandle(archive.load(saved.key)), state.request())
                st.rerun()
    engine = approved_engine(
        state.COMPARED,
        lambda: estimate(view.scenario, to_do, view.settings, model, draft.paid_calls()),
        "Run it again" if saved else "Run it",
        attempt,
    )
    return comparisons().paid(run_on(engine)) if engine else None
