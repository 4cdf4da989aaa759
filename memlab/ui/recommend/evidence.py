"""The charts behind a verdict or a benchmark. Each redraws alone when clicked."""

from collections.abc import Sequence

import streamlit as st

from memlab.lab.charts.curves import budget_curves, forgetting_curves, projected_cost
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.projection import MOST_TURNS, Outlook
from memlab.lab.recommend.summary import about_the_curves
from memlab.lab.results.forgetting_curve import bands_of
from memlab.lab.results.totals import Total
from memlab.ui.recommend.state import RecommendPage
from memlab.ui.shared import chart, state
from memlab.ui.shared.text import plain

_USUAL_LENGTHS = (200, 1000, 5000, MOST_TURNS)


def _title_row(title: str) -> st.delta_generator.DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
    row.subheader(title, anchor=False, width="content")
    return row


@st.fragment
def budget_sweep(advice: Advice) -> None:
    views = ["Against tokens", "Against cost"] if advice.baseline.overall.cost else ["Against tokens"]
    with st.container(border=True):
        view = _title_row("What a larger budget buys").segmented_control(
            "Axis", views, default=views[0], required=True, label_visibility="collapsed", key="sweep-axis"
        )
        figure = budget_curves(advice, view == "Against cost")
        chart.show(figure, "sweep", alt="Fidelity at each budget, a curve per strategy")
        st.caption(about_the_curves(advice))


@st.fragment
def forgetting(found: Sequence[Total], usual_budget: int | None) -> None:
    """Draw the curves of one budget at a time, where the probes ask about facts of different ages."""
    found = [total for total in found if not total.setup.cache_minutes]
    if len(bands_of(found[:1])) < 2:
        return
    budgets = sorted({total.setup.budget for total in found}, key=lambda budget: budget or 0)
    with st.container(border=True):
        with (
            _title_row("Forgetting curves"),
            st.container(horizontal=True, vertical_alignment="center", width="content"),
        ):
            intervals = st.toggle("95% intervals", key="forgetting-intervals")
            budget = st.selectbox(
                "Budget of the forgetting curves",
                budgets,
                budgets.index(usual_budget),
                format_func=lambda tokens: f"Budget of {tokens:,}" if tokens else "No budget",
                placeholder="No budget",
                label_visibility="collapsed",
                disabled=len(budgets) == 1,
                width=190,
            )
        shown = [total for total in found if total.setup.budget == budget or total.result.ignores_budget]
        figure = forgetting_curves(bands_of(shown), [total.result for total in shown], intervals)
        chart.show(figure, "forgetting", alt="Share delivered by the age of the fact")
        st.caption("A line that falls to the right forgets with age. n is the number of probes in each band.")


@st.fragment
def projections(advice: Advice) -> None:
    plays = advice.baseline.overall.plays
    typical = plays[len(plays) // 2]
    measured = len(typical.result.turns)
    usual = next((length for length in _USUAL_LENGTHS if length >= 2 * measured), MOST_TURNS)
    st.subheader("Longer conversations :gray-badge[projection]", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        turns = st.number_input("Turns in a conversation", 1, MOST_TURNS, usual, 100, width=200)
        caching = st.toggle("Prompt caching", typical.pricing.caches(typical.record.bill))
    outlook = state.remembered("recommend:outlook", (advice, turns), lambda: Outlook.of(advice, turns))
    if outlook is None:
        st.info(f"{plain(state.view().price_model)} is unpriced. Choose a model, or type a price, on Compare.")
        return
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in outlook.sentences(advice.winner)))
    if outlook.too_short:
        return
    chart.show(projected_cost(outlook, caching), "projection", alt="Cost so far by turn, measured and then projected")
    st.dataframe(outlook.rows(state.of(RecommendPage).monthly, caching), hide_index=True, height="content")
    st.caption(
        f"Each strategy is in the setup of the table above. The first {measured:,} turns were measured; later ones "
        "repeat them. The full history grows, a budget fills up, and any other memory keeps its size. Fidelity is not "
        "projected: expect it to fall as a conversation grows."
    )
