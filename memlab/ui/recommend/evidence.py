"""What stands behind a verdict or a benchmark: the charts, which each redraw alone, and a model judge."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from memlab.lab.charts.curves import budget_curves, forgetting_curves, projected_cost
from memlab.lab.play.record import RunRecord
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.projection import MOST_TURNS, Outlook
from memlab.lab.recommend.summary import about_the_curves
from memlab.lab.results.forgetting_curve import bands_of
from memlab.lab.results.totals import Total
from memlab.lab.second_opinions.judge import Judge, cases, judging_estimate
from memlab.ui.recommend.choices import RecommendPage
from memlab.ui.shared import state
from memlab.ui.shared.layout import bullets, row, show_chart, show_table
from memlab.ui.shared.real_model import paid_job
from memlab.ui.shared.text import plain, warn

_USUAL_LENGTHS = (200, 1000, 5000, MOST_TURNS)


def _title_row(title: str) -> st.delta_generator.DeltaGenerator:
    place = row(horizontal_alignment="distribute")
    place.subheader(title, anchor=False, width="content")
    return place


@st.fragment
def budget_sweep(advice: Advice) -> None:
    views = ["Against tokens", "Against cost"] if advice.baseline.overall.cost else ["Against tokens"]
    with st.container(border=True):
        view = _title_row("What a larger budget buys").segmented_control(
            "Axis", views, default=views[0], required=True, label_visibility="collapsed", key="sweep-axis"
        )
        figure = budget_curves(advice, view == "Against cost")
        show_chart(figure, "sweep", alt="Fidelity at each budget, a curve per strategy")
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
            row(width="content"),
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
        show_chart(figure, "forgetting", alt="Share delivered by the age of the fact")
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
    st.markdown(bullets(outlook.sentences(advice.winner)))
    if outlook.too_short:
        return
    show_chart(projected_cost(outlook, caching), "projection", alt="Cost so far by turn, measured and then projected")
    show_table(outlook.rows(state.of(RecommendPage).monthly, caching))
    st.caption(
        f"Each strategy is in the setup of the table above. The first {measured:,} turns were measured; later ones "
        "repeat them. The full history grows, a budget fills up, and any other memory keeps its size. Fidelity is not "
        "projected: expect it to fall as a conversation grows."
    )


def second_opinion(record: RunRecord | None) -> None:
    st.subheader("A second opinion on the answers", anchor=False)
    st.caption(
        "The plain scorer looks for an accepted answer in each reply. A model judge also knows a paraphrase when it "
        "sees one, and makes mistakes of its own. It changes no figure above."
    )
    answers = len(cases(record)) if record and record.finished else 0
    if record is None or not answers:
        st.info("There are no answers to judge yet. Let a comparison finish, with “Ask the probes” on.")
        if st.button("Go to Compare", icon=":material/compare_arrows:"):
            state.go_to("compare")
        return
    about, estimate = (record.key, record.started), partial(judging_estimate, answers)
    paid_job("recommend:judge", about, "Judge the answers", estimate, partial(Judge, record), _judged)


def _judged(judgement: Judge) -> bool:
    warn(*judgement.problems)
    if any(ruling.judge is not None for ruling in judgement.rulings):
        _rulings(judgement)
    return not judgement.problems


def _rulings(judgement: Judge) -> None:
    st.markdown(plain(judgement.summary()))
    shares = [
        {"strategy": name, "right by the scorer": scorer.in_full(), "right by the judge": judge.in_full()}
        for name, (scorer, judge) in judgement.shares().items()
    ]
    show_table(shares)
    if judgement.disagreements:
        st.markdown(f"**Where they disagree ({len(judgement.disagreements):,})**")
        rows = [
            {
                "strategy": ruling.strategy,
                "accepted by": "the judge" if ruling.judge else "the scorer",
                "question": ruling.question,
                "expected": ruling.expected,
                "answer": ruling.answer,
                "the judge's reason": ruling.reason,
            }
            for ruling in judgement.disagreements
        ]
        narrow = {name: st.column_config.TextColumn(width=140) for name in list(rows[0])[2:]}
        st.dataframe(rows, hide_index=True, row_height=84, column_config=narrow)
