"""The recommendation, the priced rerun that may change it, and the verdict on each strategy."""

import streamlit as st

from memlab.formatting import listed
from memlab.lab.findings import caveats
from memlab.recommend.advice import Recommendation, code_for, recommend, rerun_estimate, trials_of, verdict_rows
from memlab.recommend.sweep import Point, Sweep
from memlab.ui import background, state
from memlab.ui.spending import approved_engine
from memlab.ui.text import plain

_RERUN = "recommend:rerun"


def recommendation(advice: Recommendation, sweep: Sweep, key: str = "free") -> None:
    with st.container(border=True):
        icon = ":green[:material/check_circle:]" if advice.winner else ":orange[:material/error:]"
        st.subheader(f"{icon} {plain(advice.headline)}", anchor=False)
        st.markdown("\n".join(f"- {plain(reason)}" for reason in advice.reasons))
        if not (shown := advice.winner or (advice.verdicts[0].point if advice.verdicts else None)):
            return
        with st.container(horizontal=True):
            if advice.winner:
                with st.popover("Use it in my agent", icon=":material/code:", type="primary", key=f"code:{key}"):
                    st.code(code_for(advice.winner, advice.needs), width=680)
            if st.button("See what it forgets", icon=":material/compare_arrows:", key=f"open:{key}"):
                _open(shown, advice, sweep)


def _open(shown: Point, advice: Recommendation, sweep: Sweep) -> None:
    names = [verdict.point.result.name for verdict in advice.verdicts]
    own = None if sweep.scenario == state.view().scenario else sweep.scenario
    state.compare(own, names, budget=shown.budget, restarts=sweep.restarts)


def rerun_offer(advice: Recommendation, sweep: Sweep) -> None:
    """Extractive upkeep alone rules nothing out."""
    if not advice.undecided:
        return
    trials, connection = trials_of(advice.retrials), state.connection()
    wanted = (sweep, trials, connection)
    held_for, rerun = st.session_state.get(_RERUN, (None, None))
    task = background.task(_RERUN)
    if task and not task.done:  # money is being spent, so it stays in sight whatever else has changed
        background.follow(task, key=_RERUN)
        return
    if task and held_for == wanted:
        for problem in [*rerun.problems(), *filter(None, [task.error])]:
            st.warning(plain(problem), icon=":material/warning:")
        if not (rerun.stopped or task.error):
            _second_verdict(rerun, advice)
            return
    model = state.view().price_model if connection.builtin else connection.model
    estimate = state.remembered("recommend:estimate", (wanted, model), lambda: rerun_estimate(advice.retrials, model))
    names = listed(point.name for point in advice.undecided)
    with st.expander(f"Give {plain(names)} a real model", icon=":material/paid:", expanded=advice.winner is None):
        st.markdown(f"A model would do the upkeep and answer the probes for {plain(_setups(advice))}.")
        if connection.builtin:
            st.markdown(plain(str(estimate)))
            if st.button("Connect a model", icon=":material/memory:", key="connect:rerun"):
                state.go_to("models")
        elif engine := approved_engine(_RERUN, lambda: estimate, "Run it again"):
            rerun = Sweep(sweep.scenario, trials, sweep.restarts, engine)
            st.session_state[_RERUN] = wanted, rerun
            background.start(_RERUN, rerun.execute, lambda: rerun.progress, rerun.cancel)
            st.rerun()


def _setups(advice: Recommendation) -> str:
    return listed(point.setup for point in advice.retrials)


def _second_verdict(rerun: Sweep, first: Recommendation) -> None:
    advice = recommend(rerun.points(state.price(), state.caching()), first.needs)
    st.markdown(f"**With {plain(rerun.engine.connection.model)} doing the upkeep, and judged by its answers:**")
    recommendation(advice, rerun, "paid")
    st.dataframe(verdict_rows(advice), hide_index=True, height="content")


def verdicts(advice: Recommendation, sweep: Sweep) -> None:
    st.subheader("Each strategy at its best", anchor=False)
    st.dataframe(verdict_rows(advice), hide_index=True, height="content")
    notes = [
        "Delivered: the context held the fact. The best of many setups on the same probes looks a little better "
        "than it is; Benchmark checks it on other conversations.",
        *caveats(sweep.records[0], state.price()),
    ]
    st.caption("\n".join(f"- {plain(note)}" for note in notes))
