"""Starting comparisons from a page, and following them."""

import time
from collections.abc import Sequence

import streamlit as st

from memlab.conversation.scenario import Scenario
from memlab.lab import archive
from memlab.lab.play.cache import ResultCache
from memlab.lab.play.comparisons import Comparisons, RunHandle
from memlab.lab.play.estimate import estimate
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run
from memlab.lab.results.problems import problems
from memlab.lab.results.totals import Results
from memlab.ui.shared import background, state
from memlab.ui.shared.spending import approved_engine
from memlab.ui.shared.text import plain, warn

_REDRAW_SECONDS = 2.5
_GLANCE_SECONDS = 0.15  # a run this quick needs no progress bar


class _FreeRuns(dict[str, tuple[object, RunHandle]]):
    """The run in each slot, with what it was made from."""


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
    runs = state.of(_FreeRuns)
    held_for, held = runs.get(slot, (None, None))
    if held is None or held_for != wanted:
        if held:
            held.cancel()
        held = comparisons().free(*wanted, [held.record] if held else [], save=False, keep_stores=keep_stores)
        runs[slot] = wanted, held
        held.wait(_GLANCE_SECONDS)
    if show_progress(held, slot):
        del runs[slot]
        st.rerun()
    return held.record


def viewed_run() -> RunRecord | None:
    """Give the run of this tab's view, or None while the user has yet to agree to what a real model would cost."""
    view, wanted, held = state.view(), state.request(), state.run_handle()
    if held is None or state.of(state.Comparison).held_for != wanted:
        earlier = [held.record] if held else []
        if state.connection().builtin:
            held = comparisons().free(view.scenario, view.names, view.settings, earlier, state.new_engine())
        elif not (held := _paid(earlier)):
            return None
        state.hold(held, wanted)
        held.wait(_GLANCE_SECONDS)
    if show_progress(held, "compare"):
        state.of(state.Comparison).held_for = ()
        st.rerun()
    return held.record


def show_progress(held: RunHandle, key: str) -> bool:
    """Show a run's progress, and then its problems. Tell whether the user has asked to try again."""
    record = held.record
    with st.container():  # always there, so that what follows keeps its place when the bar goes
        if not held.done:
            background.follow(held, lambda: _stage(record), key)
            return False
        warn(*problems(Results.of(record)), held.error)
        if record.clean or _needs_its_own_model(record, key):
            return False
        return st.button("Run what is missing", key=f"again:{key}", icon=":material/replay:")


def _needs_its_own_model(record: RunRecord, key: str) -> bool:
    """Say so if a reopened run was made with a model that is not connected, since another's run would replace it."""
    settings, connection = record.settings, state.connection()
    if settings.builtin or (settings.model, settings.base_url) == (connection.model, connection.base_url):
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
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
    view, model = state.view(), state.connection().model
    scenario = view.scenario
    attempt = (state.request(), [(record.key, record.started, record.finished) for record in earlier])
    cache = ResultCache(earlier, fresh=True)  # a saved run is offered below, and not taken in silence
    unstarted = state.remembered(
        "draft", attempt, lambda: Run(scenario, view.names, view.settings, state.new_engine(), cache)
    )
    draft = unstarted.record
    asks = view.settings.answers
    to_do = [
        r.name for r in draft.results if not r.played or any(asks and p.scorable and not p.asked for p in r.probes)
    ]
    if not to_do:
        return RunHandle(draft.model_copy(update={"finished": True}))
    if saved := archive.finished_before(draft.key):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(plain(saved.offer))
            if st.button("Open the saved run", type="primary"):
                state.hold(RunHandle(archive.load(saved.key)), state.request())
                st.rerun()
    engine = approved_engine(
        "compare",
        lambda: state.remembered(
            "estimate", attempt, lambda: estimate(scenario, to_do, view.settings, model, unstarted.paid_calls())
        ),
        "Run it again" if saved else "Run it",
    )
    return comparisons().paid(Run(scenario, view.names, view.settings, engine, cache)) if engine else None
