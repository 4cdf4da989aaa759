"""The verdict, the priced rerun that may change it, and each strategy at its best."""

from functools import partial

import streamlit as st

from memlab.base.formatting import listed
from memlab.lab.library import file_stem
from memlab.lab.recommend import summary
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.sweep import Sweep
from memlab.lab.recommend.wording import Recommendation, verdict_of
from memlab.lab.reports.html import verdict_report
from memlab.lab.results.caveats import caveats
from memlab.ui.models.connecting import offer_local_model
from memlab.ui.recommend.state import RecommendPage
from memlab.ui.shared import background, state
from memlab.ui.shared.spending import approved_engine
from memlab.ui.shared.text import plain, warn

_RERUN = "recommend:rerun"


def verdict(advice: Advice, key: str = "free") -> None:
    monthly = state.of(RecommendPage).monthly
    found = state.remembered(f"recommend:verdict:{key}", (advice, monthly), lambda: verdict_of(advice, monthly))
    with st.container(border=True, gap="xsmall"):
        is_settled = advice.winner or advice.today_will_do
        icon = ":green[:material/check_circle:]" if is_settled else ":orange[:material/error:]"
        st.subheader(f"{icon} {plain(found.headline)}", anchor=False)
        _lines(found)
        with st.container(horizontal=True):
            st.download_button(
                "Report (HTML)",
                partial(verdict_report, advice, monthly),
                f"{file_stem(advice.traffic.name)}-verdict.html",
                "text/html",
                key=f"report:{key}",
                type="primary",
                on_click="ignore",
                icon=":material/download:",
            )
            if st.button("See what it forgets", icon=":material/compare_arrows:", key=f"open:{key}"):
                _open_on_compare(advice)
        st.caption("\n".join(f"- {plain(note)}" for note in found.notes))


def _lines(found: Recommendation) -> None:
    for line in found.lines:
        with st.container(horizontal=True, wrap=False):
            st.markdown(f"**{line.title}**", width=90)
            with st.container(gap="xsmall"):
                st.markdown("\n".join([plain(line.text), *(f"- :small[{plain(case)}]" for case in line.cases)]))
                if line.code and found.change:
                    st.code(line.code, found.change.language, wrap_lines=True)


def _open_on_compare(advice: Advice) -> None:
    """Open the conversation in which the first strategy of the table missed the most."""
    strategies = [finalist.overall for finalist in advice.finalists if not finalist.overall.is_as_logged]
    winner = advice.change.overall if advice.change else None
    shown = winner if winner in strategies else next(iter(strategies), advice.baseline.overall)
    assert shown
    worst = max(shown.plays, key=lambda play: sum(mark.delivered is False for mark in play.result.probes))
    view, scenario = state.view(), worst.record.scenario
    if scenario != view.scenario:
        view.open(scenario)
    has_restarts = scenario.restart_between_sessions and len(scenario.sessions) > 1
    view.lend(
        [total.name for total in strategies] or view.names,
        budget=shown.setup.budget,
        restarts=advice.sweep.restarts if has_restarts else view.settings.restarts,
        context_limit=state.of(RecommendPage).limit,
        live=False,
        mental_model="",
        mental_model_name="",
    )
    state.compare()


def rerun_offer(advice: Advice) -> None:
    """Offer a real model to the setups that fell short with extractive upkeep, which alone rules nothing out."""
    if not advice.undecided:
        return
    sweep, setups, connection = advice.sweep, advice.retrials, state.connection()
    wanted = (sweep, setups, connection)
    if background.still_running(_RERUN):  # money is being spent, so it stays in sight whatever else has changed
        return
    if (task := background.task(_RERUN, wanted)) and _second_verdict(advice, task.error):
        return
    model = state.pricing().model_for(advice.traffic.bills[0]) if connection.builtin else connection.model
    estimate = state.remembered("recommend:estimate", (wanted, model), lambda: advice.retrial_estimate(model))
    names = listed(total.name for total in advice.undecided)
    with st.expander(f"Give {plain(names)} a real model", icon=":material/paid:", expanded=advice.winner is None):
        work = (
            "the upkeep" if any(probe.need for probe in advice.traffic.probes) else "the upkeep and answer the probes"
        )
        st.markdown(f"A model would do {work} for {plain(listed(map(str, setups)))}.")
        if connection.builtin:
            st.markdown(plain(str(estimate)))
            offer_local_model("rerun")
        elif engine := approved_engine(_RERUN, lambda: estimate, "Run it again"):
            rerun = state.of(RecommendPage).rerun = Sweep(sweep.traffic, setups, sweep.goal, engine)
            background.start(_RERUN, rerun.execute, lambda: rerun.progress, rerun.cancel, wanted)
            st.rerun()


def _second_verdict(first: Advice, error: str) -> bool:
    """Show what came of the paid rerun, and say whether it got to a verdict."""
    rerun = state.of(RecommendPage).rerun
    assert rerun
    warn(*([error] if error else summary.warnings(rerun)))
    if error or rerun.stopped or not rerun.has_baseline:
        return False
    rerun.aim_at(first.sweep.goal)
    advice = state.remembered("recommend:second", (rerun, rerun.goal), lambda: Advice(rerun))
    judged = ", and judged by its answers" if advice.results.settings.answers else ""
    st.markdown(f"**With {plain(rerun.engine.connection.model)} doing the upkeep{judged}:**")
    verdict(advice, "paid")
    st.dataframe(summary.verdict_rows(advice), hide_index=True, height="content")
    return True


def figures(advice: Advice) -> None:
    st.subheader("Each strategy at its best", anchor=False)
    st.dataframe(summary.verdict_rows(advice), hide_index=True, height="content")
    if len(advice.traffic.scenarios) > 1:
        with st.expander("Each conversation"):
            st.dataframe(summary.conversation_rows(advice), hide_index=True)
    with st.expander("What it rests on"):
        notes = state.remembered("recommend:notes", advice, lambda: [*summary.scope(advice), *caveats(advice.results)])
        st.markdown("\n".join(f"- {plain(note)}" for note in notes))
