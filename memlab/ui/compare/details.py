"""What stands below Compare's charts: the tabs, a log's bill, a live run's tools, and sending requests again."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from memlab.base.formatting import clipped, counted
from memlab.builtin.routing import WHAT_A_MODEL_ADDS, WHAT_IT_IS
from memlab.lab.bills.bill_check import bill_sentences
from memlab.lab.charts.bars import fidelity_bars
from memlab.lab.charts.curves import fidelity_against_cost
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.results.live_scores import live_table
from memlab.lab.results.tables import probe_groups
from memlab.lab.results.totals import totals
from memlab.lab.results.verdict import verdict
from memlab.lab.second_opinions.resend import SAMPLE, Resending, resending_estimate
from memlab.ui.compare import probes
from memlab.ui.compare.state import kept, page, results_of, spending_of, totals_of
from memlab.ui.shared import state
from memlab.ui.shared.layout import show_chart, show_table
from memlab.ui.shared.real_model import offer_local_model, paid_job
from memlab.ui.shared.results import show_figures, show_spending
from memlab.ui.shared.text import plain, warn

ASK = "Ask about this conversation"


def tabs(record: RunRecord, with_question: bool) -> None:
    """Draw only the open tab, since each further chart would hold up the first."""
    parts: dict[str, Callable[[RunRecord], None]] = {ASK: probes.own_question} if with_question else {}
    if record.scenario.probes:
        parts["Why each strategy forgot"] = probes.grid
    parts["Details"] = _details
    if page().tab in parts:
        st.session_state.setdefault("below", page().tab)
    places = st.tabs(list(parts), key="below", on_change="rerun")
    for place, (title, draw) in zip(places, parts.items(), strict=True):
        if place.open:
            page().tab = title
            with place:
                draw(record)


def _details(record: RunRecord) -> None:
    results, found, groups = results_of(record), totals_of(record), probe_groups(record)
    st.markdown(plain(" ".join(kept("verdict", record, lambda: verdict(results)))))
    is_scored = any(total.headline.total for total in found)
    if is_scored:
        st.subheader("How sure the counts are", anchor=False)
        group = st.selectbox("Count", list(groups), key="probe-group", width=280)
        bars = kept("intervals", record, lambda: fidelity_bars(totals(results, groups[group]), results.measure), group)
        show_chart(bars, "intervals", alt="The share of probes delivered and answered, with 95% intervals")
    st.subheader("Tokens so far", anchor=False)
    lines = kept("cumulative", record, lambda: token_growth(record, cumulative=True), answers=False)
    show_chart(lines, "cumulative", alt="Input tokens so far, a line for each strategy")
    if is_scored and len(found) > 1 and found[0].cost:
        st.subheader("Fidelity against cost", anchor=False)
        points = kept("frontier", record, lambda: fidelity_against_cost(found, results.measure))
        show_chart(points, "frontier", alt="Fidelity against cost, with the frontier")
    show_figures(results)
    if state.connection().builtin:
        offer_local_model("compare")


def bill(record: RunRecord) -> None:
    """Show where a log's money went, and its bill beside the replay."""
    if not record.bill:
        return
    with st.container(border=True):
        if spending := spending_of(record):
            show_spending(spending, "The bill by tool and by cause")
        with st.expander("The bill, and how near memlab's replay comes"):
            st.markdown(plain(" ".join(bill_sentences(record.bill))))


def resending(record: RunRecord) -> None:
    if record.settings.live or not record.finished or not any(probe.need for probe in record.scenario.probes):
        return
    if not any(exchange.tools for exchange in record.exchanges):
        return
    st.subheader("Would the agent still make its calls?", anchor=False)
    st.caption(
        f"A real model is sent up to {SAMPLE} of the logged requests, with each strategy's context. No tool is run."
    )
    estimate, job = partial(resending_estimate, record), partial(Resending, record)
    paid_job("compare:resend", record.key, "Send them again", estimate, job, _resent, record.bill)


def _resent(resent: Resending) -> bool:
    heading, *rows = resent.rows()
    warn(*resent.problems)
    st.markdown(plain(resent.summary()))
    show_table([dict(zip(heading, cells, strict=True)) for cells in rows])
    return not resent.problems


def live_tools(record: RunRecord) -> None:
    """Show how a live run used its tools, in the turns that it played. A replay shows nothing."""
    heading, *rows = live_table(record)
    if not rows:
        return
    with st.container(border=True):
        st.subheader("Tools, retries and steps", anchor=False)
        st.dataframe([dict(zip(map(str.capitalize, heading), cells, strict=True)) for cells in rows], hide_index=True)
        st.caption(
            "Tool choice: turns in which the calls that worked were just the scripted ones. Tool order: the mean F1 "
            "of their sequence. Both are scored on the turns that every strategy finished, and "
            "need a toolset and scripted tools. A step is one model request; a retry is a call that a tool sent back."
        )
        if record.settings.builtin:
            st.caption(f"{WHAT_IT_IS} {WHAT_A_MODEL_ADDS}")
        with st.expander("Turn by turn"):
            played = {result.name: result for result in record.results if result.turns}
            name = st.selectbox("Strategy", list(played), key="live:strategy")
            narrow = {"Message": st.column_config.TextColumn(width="medium")}
            st.dataframe(_turns(record, played[name]), hide_index=True, column_config=narrow)


def _turns(record: RunRecord, result: StrategyResult) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for position, turn in enumerate([*result.turns]):
        scripted = record.exchanges[position]
        if live := turn.live:
            searched = counted(live.memory_searches, "memory search", "memory searches")
            called = [searched, *live.tools] if live.memory_searches else live.tools
            own = result.held.get(position)
            rows.append(
                {
                    "Turn": position + 1,
                    "Message": clipped(scripted.user, 200),
                    "As scripted": {True: "yes", False: "no", None: "not scored"}[live.choice],
                    "Expected": ", ".join(call.name for call in scripted.tools if not call.failed),
                    "Called": ", ".join(called),
                    "Steps": live.steps,
                    "Retries": live.retries,
                    "Reply": live.note or clipped(own.assistant if own else "", 400),
                }
            )
    return rows
