"""The tabs below Compare's charts, and the last of them: the details behind the first screen."""

from collections.abc import Callable

import streamlit as st

from memlab.lab.charts.bars import fidelity_bars
from memlab.lab.charts.curves import fidelity_against_cost
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.record import RunRecord
from memlab.lab.results.caveats import about_the_rates, caveats
from memlab.lab.results.tables import bill_table, figures_table, probe_groups
from memlab.lab.results.totals import totals
from memlab.lab.results.verdict import verdict
from memlab.ui.compare import ask, probes
from memlab.ui.compare.state import kept, page, results_of, totals_of
from memlab.ui.models.connecting import offer_local_model
from memlab.ui.shared import chart, state
from memlab.ui.shared.text import plain

ASK = "Ask about this conversation"


def tabs(record: RunRecord, with_question: bool) -> None:
    """Draw only the open tab, since each further chart would hold up the first."""
    parts: dict[str, Callable[[RunRecord], None]] = {ASK: ask.own_question} if with_question else {}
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
    st.markdown(plain(" ".join(kept("verdict", record, lambda: verdict(results_of(record))))))
    _intervals(record)
    st.subheader("Tokens so far", anchor=False)
    figure = kept("cumulative", record, lambda: token_growth(record, cumulative=True), answers=False)
    chart.show(figure, "cumulative", alt="Input tokens so far, a line for each strategy")
    _value_for_money(record)
    _figures(record)
    if state.connection().builtin:
        offer_local_model("compare")


def _intervals(record: RunRecord) -> None:
    results, groups = results_of(record), probe_groups(record)
    if not any(total.headline.total for total in totals_of(record)):
        return
    st.subheader("How sure the counts are", anchor=False)
    group = st.selectbox("Count", list(groups), key="probe-group", width=280)
    figure = kept("intervals", record, lambda: fidelity_bars(totals(results, groups[group]), results.measure), group)
    chart.show(figure, "intervals", alt="The share of probes delivered and answered, with 95% intervals")


def _value_for_money(record: RunRecord) -> None:
    found = totals_of(record)
    if len(found) > 1 and found[0].cost and found[0].headline.total:
        st.subheader("Fidelity against cost", anchor=False)
        figure = kept("frontier", record, lambda: fidelity_against_cost(found, results_of(record).measure))
        chart.show(figure, "frontier", alt="Fidelity against cost, with the frontier")


def _figures(record: RunRecord) -> None:
    st.subheader("The figures", anchor=False)
    _table(kept("table", record, lambda: figures_table(totals_of(record))))
    if price := state.pricing().price(record.bill):
        st.markdown(plain(about_the_rates(price)))
        _table(kept("bills", record, lambda: bill_table(totals_of(record))))
    notes = kept("caveats", record, lambda: caveats(results_of(record)))
    st.caption("\n".join(f"- {plain(note)}" for note in notes))


def _table(rows: list[dict[str, str]]) -> None:
    st.dataframe(rows, hide_index=True, height="content", column_config={"strategy": {"pinned": True}})
