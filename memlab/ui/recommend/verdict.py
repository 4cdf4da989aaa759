"""The view that says what to change: its requirements, the sweep that they call for, and the verdict."""

from functools import partial

import streamlit as st

from memlab.base.formatting import listed
from memlab.engine.engine import Engine
from memlab.lab.library import file_stem
from memlab.lab.recommend import summary
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.setups import Requirements, plan, usual_names
from memlab.lab.recommend.sweep import Goal, Sweep
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.recommend.wording import Recommendation, today, verdict_of
from memlab.lab.reports.html import verdict_report
from memlab.lab.results.caveats import caveats
from memlab.memory.strategies.parts.catalogue import default_names
from memlab.ui.recommend import evidence
from memlab.ui.recommend.choices import COMPARED, RecommendPage, chosen_names
from memlab.ui.shared import background, state
from memlab.ui.shared.choosing import tokens_input
from memlab.ui.shared.layout import bullets, download, row, show_table
from memlab.ui.shared.real_model import paid_job
from memlab.ui.shared.results import show_spending, show_warnings
from memlab.ui.shared.text import plain, warn
from memlab.ui.shared.upload import Conversations


def show(given: Conversations) -> None:
    if (sweep := _finished_sweep(given)) is None:
        return
    advice = state.remembered("recommend:advice", (sweep, sweep.goal), partial(Advice, sweep))
    _verdict(advice)
    _spending_section(sweep)
    _rerun_offer(advice)
    _figures(advice)
    evidence.budget_sweep(advice)
    evidence.forgetting(advice.tried, advice.winner.setup.budget if advice.winner else None)
    if not sweep.traffic.acts:
        with st.container(border=True):
            evidence.projections(advice)
        if state.of(RecommendPage).source == COMPARED:
            with st.container(border=True):
                evidence.second_opinion(state.current_record())


def _finished_sweep(given: Conversations) -> Sweep | None:
    """Draw the requirements, and start the sweep by itself, since it is free. Until it ends, show its progress."""
    with st.spinner("Finding what to score"):
        traffic = state.remembered(
            "recommend:traffic", given, lambda: Traffic(given.scenarios, given.name, given.format)
        )
    with row():
        with st.popover("Requirements", icon=":material/tune:"), st.container(width=420):
            goal = Goal(_requirements(traffic), state.pricing())
        names = chosen_names(_usual_names(traffic))
        st.caption(f"{plain(f'{summary.heading(traffic)}. {goal.required}')} The price is chosen on Compare.")
    survive, embedder = goal.required.survives_restart, state.view().settings.embedder

    def new_sweep() -> Sweep:
        setups = plan(traffic, None if names == usual_names(traffic) else names, traffic.budgets, survive)
        return Sweep(traffic, setups, goal, Engine(embedder=embedder))

    slot = f"sweep:{survive}"  # one without restarts and one with, so that the switch can go back and forth
    sweep = state.remembered(f"{slot}:plan", (traffic, names, embedder), new_sweep)
    sweep.aim_at(goal)
    task = background.task(slot, sweep)
    if task is None or (task.done and not (task.error or sweep.stopped or sweep.complete)):
        task = background.start_job(slot, sweep, sweep)
    with st.container():
        if not task.done:
            background.follow(task, lambda: sweep.has_baseline, slot)
            _first_result(sweep)
            return None
        show_warnings([task.error] if task.error else summary.warnings(sweep))
        if (sweep.failed or sweep.stopped or task.error) and st.button("Try again", icon=":material/replay:"):
            background.forget(f"{slot}:plan")
            st.rerun()
    return sweep if sweep.has_baseline and not (sweep.stopped or task.error) else None


def _usual_names(traffic: Traffic) -> list[str]:
    """Keep a first look at Compare's chat quick by trying its strategies only. Other traffic gets all that suit it."""
    compared, _ = state.view().usual()
    is_compared_chat = state.of(RecommendPage).source == COMPARED and not traffic.acts
    return compared if is_compared_chat or compared != default_names() else usual_names(traffic)


def _requirements(traffic: Traffic) -> Requirements:
    page, (_, settings) = state.of(RecommendPage), state.view().usual()
    if page.limit_on_compare != settings.context_limit:
        page.limit = page.limit_on_compare = settings.context_limit
    if traffic.acts:
        about = "The share of actions, instructions or needs that may lack something which they have today."
        st.slider("Most loss against today", 0, 20, format="%d%%", help=about, **state.bound(page, "loss"))
    else:
        about = "The share of probes whose fact must reach the model."
        st.slider("Least fidelity", 0, 100, step=5, format="%d%%", help=about, **state.bound(page, "percent"))
    window = traffic.usual_limit(state.pricing())
    about = "The longest prompt allowed. Empty means the limit of the model that it is priced on."
    tokens_input("Context limit", about, state.bound(page, "limit"), f"{window:,}" if window else "none")
    st.number_input("Conversations a month", 1, 10**9, step=1000, **state.bound(page, "monthly"))
    scenario = traffic.scenarios[0]
    restarts = page.source == COMPARED and settings.restarts and scenario.restart_between_sessions
    survive = restarts and len(scenario.sessions) > 1 if page.survive is None else page.survive
    st.toggle(
        "Must survive a restart",
        help="On, a strategy that would lose its turns gets `persist=true`. Off, the agent is never restarted.",
        **state.synced("recommend:survive", survive, partial(setattr, page, "survive")),
    )
    return Requirements(None if traffic.acts else page.percent / 100, page.limit or window, survive, page.loss / 100)


def _first_result(sweep: Sweep) -> None:
    """Show today's cost, and where it goes, while the strategies are still being played."""
    if not sweep.has_baseline:
        return
    baseline = sweep.results(sweep.traffic.everything, [])
    st.markdown(plain(today(baseline, state.of(RecommendPage).monthly)))
    _spending_section(sweep)


def _spending_section(sweep: Sweep) -> None:
    if spending := state.remembered("recommend:spending", (sweep, sweep.goal.pricing), lambda: summary.spending(sweep)):
        with st.container(border=True):
            show_spending(spending)


def _verdict(advice: Advice, key: str = "free") -> None:
    monthly = state.of(RecommendPage).monthly
    found = state.remembered(f"recommend:verdict:{key}", (advice, monthly), lambda: verdict_of(advice, monthly))
    with st.container(border=True, gap="xsmall"):
        is_settled = advice.winner or advice.today_will_do
        icon = ":green[:material/check_circle:]" if is_settled else ":orange[:material/error:]"
        st.subheader(f"{icon} {plain(found.headline)}", anchor=False)
        _lines(found)
        with st.container(horizontal=True):
            name = f"{file_stem(advice.traffic.name)}-verdict.html"
            download(
                "Report (HTML)", name, partial(verdict_report, advice, monthly), key=f"report:{key}", type="primary"
            )
            if st.button("See what it forgets", icon=":material/compare_arrows:", key=f"open:{key}"):
                _open_on_compare(advice)
        st.caption(bullets(found.notes))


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


def _rerun_offer(advice: Advice) -> None:
    """Offer a real model to the setups that fell short with extractive upkeep, which alone rules nothing out."""
    if not advice.undecided:
        return
    sweep, setups, slot = advice.sweep, advice.retrials, "recommend:rerun"
    names = plain(listed(total.name for total in advice.undecided))
    is_open = advice.winner is None or background.task(slot) is not None
    with st.expander(f"Give {names} a real model", icon=":material/paid:", expanded=is_open):
        answers = "" if any(probe.need for probe in advice.traffic.probes) else " and answer the probes"
        st.markdown(f"A model would do the upkeep{answers} for {plain(listed(map(str, setups)))}.")
        job, show_result = partial(Sweep, sweep.traffic, setups, sweep.goal), partial(_second_verdict, sweep.goal)
        paid_job(
            slot, (sweep, setups), "Run it again", advice.retrial_estimate, job, show_result, advice.traffic.bills[0]
        )


def _second_verdict(goal: Goal, rerun: Sweep) -> bool:
    """Show what came of the paid rerun, and say whether it got to a verdict."""
    warn(*summary.warnings(rerun))
    if rerun.stopped or not rerun.has_baseline:
        return False
    rerun.aim_at(goal)
    advice = state.remembered("recommend:second", (rerun, rerun.goal), lambda: Advice(rerun))
    judged = ", and judged by its answers" if advice.results.settings.answers else ""
    st.markdown(f"**With {plain(rerun.engine.connection.model)} doing the upkeep{judged}:**")
    _verdict(advice, "paid")
    show_table(summary.verdict_rows(advice))
    return True


def _figures(advice: Advice) -> None:
    st.subheader("Each strategy at its best", anchor=False)
    show_table(summary.verdict_rows(advice))
    if len(advice.traffic.scenarios) > 1:
        with st.expander("Each conversation"):
            st.dataframe(summary.conversation_rows(advice), hide_index=True)
    with st.expander("What it rests on"):
        notes = state.remembered("recommend:notes", advice, lambda: [*summary.scope(advice), *caveats(advice.results)])
        st.markdown(bullets(notes))
