"""What Compare adds for an agent's log: its bill beside the replay, and sending its requests again."""

import streamlit as st

from memlab.lab.bills.bill_check import bill_sentences
from memlab.lab.bills.pricing import Pricing
from memlab.lab.bills.spending import Spending, where_the_money_goes
from memlab.lab.charts.bars import spending_bars
from memlab.lab.play.record import RunRecord
from memlab.lab.second_opinions.resend import SAMPLE, Resending, resending_estimate
from memlab.ui.shared import background, state
from memlab.ui.shared.chart import show
from memlab.ui.shared.spending import approved_engine
from memlab.ui.shared.text import plain, warn

_SLOT = "compare:resend"


def bill(record: RunRecord, pricing: Pricing) -> None:
    """Show where a log's money went, and its bill beside the replay."""
    if not record.bill:
        return
    wanted = (record.key, record.as_logged is not None, pricing)
    spending = state.remembered("compare:spending", wanted, lambda: where_the_money_goes([record], pricing))
    with st.container(border=True):
        if spending:
            show_spending(spending)
        with st.expander("The bill, and how near memlab's replay comes"):
            st.markdown(plain(" ".join(bill_sentences(record.bill))))


def show_spending(spending: Spending) -> None:
    ceiling, _, *costliest = spending.sentences()
    st.subheader("Where the money goes", anchor=False)
    st.markdown(plain(ceiling))
    show(spending_bars(spending), key="spending")
    for sentence in costliest:
        st.caption(plain(sentence))


def resending(record: RunRecord) -> None:
    if record.settings.live or not record.finished or not any(probe.need for probe in record.scenario.probes):
        return
    if not any(exchange.tools for exchange in record.exchanges):
        return
    st.subheader("Would the agent still make its calls?", anchor=False)
    st.caption(
        f"A real model is sent up to {SAMPLE} of the logged requests, with each strategy's context. No tool is run."
    )
    connection = state.connection()
    wanted = (record.key, connection)
    if background.still_running(_SLOT):
        return
    if task := background.task(_SLOT, wanted):
        problems = task.result.problems if task.result else [task.error]
        warn(*problems)
        if task.result:
            heading, *rows = task.result.rows()
            st.markdown(plain(task.result.summary()))
            st.dataframe([dict(zip(heading, row, strict=True)) for row in rows], hide_index=True, height="content")
        if not problems:
            return
    if connection.builtin:
        if st.button("Connect a model", icon=":material/memory:", key="connect:resend"):
            state.go_to("models")
        return
    estimate = state.remembered(f"{_SLOT}:estimate", wanted, lambda: resending_estimate(record, connection.model))
    if engine := approved_engine(_SLOT, lambda: estimate, "Send them again"):
        work = Resending(record, engine)
        background.start(_SLOT, work.execute, lambda: work.progress, engine.cancel, wanted)
        st.rerun()
