"""The Learning page's first part: act, learn and reuse, as one run shows it."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from memlab.base.formatting import counted, money
from memlab.engine.jobs import EXTRACTIVE
from memlab.lab import library
from memlab.lab.bills.costs import Play
from memlab.lab.charts.memory import timeline
from memlab.lab.inspection.learned import events_of, learner_in, passed_over
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.result import LOOKS, ProbeResult, state_of
from memlab.memory.strategies.mental_model import LEARNED, MentalModel, MentalModelOptions
from memlab.mental_model.learner import ROLE
from memlab.mental_model.starting_points import starting_points
from memlab.ui.learning.inputs import chosen
from memlab.ui.shared import state
from memlab.ui.shared.layout import row, show_chart
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import plain, verbatim

_ON_COMPARE = ""
_MOST_WRAPPED_ROWS = 20


def loop() -> None:
    record = _chosen_run()
    result = learner_in(record)
    state.show_in_sidebar(record, None)
    if not (result and result.played):
        return
    without = next((other for other in record.played if other.name == result.options["over"]), None)
    _cost(record, result, without)
    with st.container(border=True):
        st.subheader("What it learned, and when", anchor=False)
        show_chart(timeline(record, result), "learning-timeline", alt="The turns at which each section changed")
        learned, left_out = events_of(result, LEARNED), passed_over(record, result)
        kept, skipped = st.tabs([f"Learned ({len(learned)})", f"Passed over ({len(left_out)})"])
        for tab, events, why in ((kept, learned, "Change"), (skipped, left_out, "Why")):
            with tab:
                _table([(str(event.turn + 1), event.detail, event.text) for event in events], ["Turn", why, "What"])
    if without:
        with st.container(border=True):
            _with_and_without(record, result, without)


def _chosen_run() -> RunRecord:
    titles = {start.scenario: start.title for start in starting_points().values()}
    if compared := state.current_record():
        titles[_ON_COMPARE] = f"On Compare: {compared.scenario.title}"
    if (name := chosen().scenario) is None or name not in titles:
        name = chosen().scenario = next(iter(titles))
    with row():
        binding = state.bound(chosen(), "scenario")
        st.selectbox(
            "Scenario", list(titles), format_func=titles.__getitem__, label_visibility="collapsed", width=260, **binding
        )
        st.caption("The agent acts, a second agent learns from it, and the next session reuses what was kept.")
    names = [MentalModelOptions().over, MentalModel.id]
    if not compared or name != _ON_COMPARE:
        return free_run(library.listed()[name].load(), names, slot="learning")
    found = learner_in(compared)
    if found and compared.finished and any(r.name == found.options["over"] for r in compared.played):
        return compared
    settings = compared.settings.model_copy(update={"live": False})
    return free_run(compared.scenario, names, settings, slot="learning")


def _cost(record: RunRecord, result: StrategyResult, without: StrategyResult | None) -> None:
    calls, price = [call for call in result.upkeep_calls if call.role == ROLE], state.price()
    tokens = sum(call.input_tokens + call.output_tokens for call in calls)
    usd = sum(price.cost(call.input_tokens, call.output_tokens) for call in calls) if price else None
    with st.container(horizontal=True):
        st.metric(
            "Learning calls", f"{len(calls):,}", border=True, help="One for each cooldown, and each session's end"
        )
        st.metric("Their tokens", f"{tokens:,}", border=True)
        st.metric("Learning cost", money(usd), border=True)
        costs = [Play(record, found, state.pricing()).cost for found in (result, without) if found]
        if without and all(costs):
            whole, bare = (cost.total for cost in costs if cost)
            st.metric("Whole run", money(whole), border=True, help="Learning, and the file in every prompt")
            st.metric("Without it", money(bare), border=True, help=plain(f"{without.name} alone"))
    how = (
        "The built-in learner is extractive. It is priced as the model calls that it stands in for"
        if result.upkeep == EXTRACTIVE
        else f"Learned by {result.upkeep}, and priced"
    )
    st.caption(plain(f"{how}, on {state.view().price_model}, over {counted(len(record.exchanges), 'turn')}."))


def _with_and_without(record: RunRecord, result: StrategyResult, without: StrategyResult) -> None:
    st.subheader("The same session, with and without it", anchor=False)
    first = max(turn.position for turn in record.exchanges if turn.opens_session)
    rows = [
        (probe.question, probe.kind, _outcome(bare), _outcome(found))
        for probe, bare, found in zip(record.scenario.probes, without.probes, result.probes, strict=True)
        if record.asked_after(probe) >= first
    ]
    if rows:
        _table(rows, ["Probe", "Kind", "Without", "With"])
    position = first or len(record.exchanges) - 1
    st.caption(f"The memory sent with turn {position + 1}" + (", which opens the last session:" if first else ":"))
    for column, title, found in zip(st.columns(2), ("Without", "With"), (without, result), strict=True):
        with column:
            st.markdown(f"**{title}** :gray[{plain(found.name)}]")
            verbatim(record.context(found, found.turns[position].sent).text or "(nothing)", max_height=300)


def _table(rows: Sequence[tuple[str, ...]], columns: list[str]) -> None:
    """Draw a table that wraps, so that nothing is cut off. A long one scrolls in a grid, which draws faster."""
    if len(rows) > _MOST_WRAPPED_ROWS:
        st.dataframe(pd.DataFrame(rows, columns=columns), hide_index=True, height=320)
    elif rows:
        st.table(
            pd.DataFrame([[*map(plain, cells)] for cells in rows], columns=columns),
            hide_index=True,
            border="horizontal",
        )


def _outcome(found: ProbeResult) -> str:
    if found.delivered is None:
        return LOOKS[state_of(found)].word
    delivered = "✓ delivered" if found.delivered else "✗ not delivered"
    return f"{delivered}\nReply: {found.answer}" if found.answer else delivered
