"""The sections of Compare, from the answer down to the evidence. Each redraws alone when clicked."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from memlab.charts.cost import cost_bars, fidelity_against_cost
from memlab.charts.fidelity import fidelity_bars
from memlab.charts.tokens import token_growth
from memlab.lab.bills import about_the_rates, bill_table, priced_as
from memlab.lab.findings import caveats, findings, why_unscored
from memlab.lab.record import RunRecord
from memlab.lab.standings import Standing, headline_measure, standings
from memlab.lab.tables import figures_table, probe_groups
from memlab.ui.shared import chart, state
from memlab.ui.shared.text import plain

T = TypeVar("T")


def kept(name: str, record: RunRecord, make: Callable[[], T], *choices: object, answers: bool = True) -> T:
    """Made again only when the record, the price or one of `choices` has moved on."""
    marks = [probe.verdict for result in record.played for probe in result.probes] if answers else None
    version = (record.key, record.started, record.finished, len(record.played), marks)
    return state.remembered(name, (version, state.price(), state.caching(), choices), make)


def _standings(record: RunRecord) -> list[Standing]:
    return kept("standings", record, lambda: standings(record, state.price(), state.caching()))


def summary(record: RunRecord) -> None:
    if seed := record.settings.mental_model_name:
        st.markdown(f":violet-background[The mental model had a head start: “{plain(seed)}”]")
    sentences = kept("findings", record, lambda: findings(record, state.price(), state.caching()))
    if warnings := record.scenario.warnings:
        st.warning("\n\n".join(map(plain, warnings)), icon=":material/warning:")
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in sentences if sentence not in warnings))


@st.fragment
def tokens(record: RunRecord) -> None:
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.subheader("Token growth", anchor=False, width="content")
            cumulative = _switch("Tokens shown", ["Per request", "Cumulative"]) == "Cumulative"
        figure = kept("tokens", record, lambda: token_growth(record, cumulative), cumulative, answers=False)
        chart.show(figure, "tokens", alt="Input tokens by request, a line per strategy")


@st.fragment
def cost(record: RunRecord) -> None:
    price = state.price()
    st.subheader("Cost", anchor=False)
    if price is None:
        st.info(f"{plain(state.view().price_model)} is unpriced. Choose a model, or type a price, under Settings.")
        return
    many = 1000 if _switch("Cost of", ["One conversation", "1,000"]) == "1,000" else 1
    figure = kept("cost", record, lambda: cost_bars(_standings(record), many), many, answers=False)
    chart.show(figure, "cost", alt="Cost per strategy, split into conversation and upkeep")
    terms = kept("terms", record, lambda: priced_as(record, price, state.caching()), answers=False)
    st.caption(plain(f"If it ran on {terms}."))


@st.fragment
def fidelity(record: RunRecord) -> None:
    st.subheader("Fidelity", anchor=False)
    groups = probe_groups(record)
    group = st.selectbox("Probes", list(groups), label_visibility="collapsed", key="probe-group") or ""
    found = kept("group", record, lambda: standings(record, only=groups[group]), group)
    if not any(standing.headline.total for standing in found):
        st.info(why_unscored(record))
        return
    figure = kept("fidelity", record, lambda: fidelity_bars(found, headline_measure(record)), group)
    chart.show(figure, "fidelity", alt="Probes delivered and answered per strategy")
    st.caption("Delivered: the context held the fact. Answered: the reply gave it.")


def value_for_money(record: RunRecord) -> None:
    found = _standings(record)
    if len(found) > 1 and found[0].cost and found[0].headline.total:
        with st.container(border=True, gap=None):
            st.subheader("Fidelity against cost", anchor=False)
            figure = kept("frontier", record, lambda: fidelity_against_cost(found, headline_measure(record)))
            chart.show(figure, "frontier", alt="Fidelity against cost, with the frontier")


def figures(record: RunRecord) -> None:
    st.subheader("The figures", anchor=False)
    rows = kept("table", record, lambda: figures_table(_standings(record)))
    st.dataframe(rows, hide_index=True, height="content", column_config={"strategy": {"pinned": True}})
    if price := state.price():
        st.markdown(plain(about_the_rates(price)))
        bills = kept("bills", record, lambda: bill_table(_standings(record), price, state.caching()))
        st.dataframe(bills, hide_index=True, height="content", column_config={"strategy": {"pinned": True}})
    notes = kept("caveats", record, lambda: caveats(record, state.price(), state.caching()))
    st.caption("\n".join(f"- {plain(note)}" for note in notes))


def _switch(key: str, choices: list[str]) -> str:
    return st.segmented_control(key, choices, default=choices[0], required=True, label_visibility="collapsed", key=key)
