"""One step of the guided tour: predict, see, try."""

import streamlit as st

from memlab.charts.fidelity import probe_grid
from memlab.charts.tokens import token_growth
from memlab.formatting import money
from memlab.lab.record import RunRecord
from memlab.lab.standings import standings
from memlab.tour.steps import KnobValue, Step, side_by_side
from memlab.ui.shared import chart, state
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import plain, verbatim


def show(step: Step) -> None:
    st.markdown(f"{plain(step.idea)}  \n**Predict: {plain(step.question)}**")
    prediction = st.pills(
        "Your prediction",
        step.choices,
        label_visibility="collapsed",
        key=f"predict:{step.title}",
        persist_state="session",
    )
    # It runs while the visitor thinks, and is shown only once they have chosen.
    first = _run(step, step.knob.value, "tour")
    if prediction is None:
        st.caption("Choose one to see what happens.")
        return
    if first is None:
        return
    outcome = step.outcome(first)
    verdict = "Yes." if prediction in outcome.right else f"No: {outcome.right[0].lower()}."
    tell = st.success if prediction in outcome.right else st.info
    tell(f"**{verdict}** {plain(outcome.sentence)} {plain(step.lesson)}")

    picture = st.container()
    value = _knob(step)
    shown = first if value == step.knob.value else _run(step, value, "tour-try") or first
    state.show_in_sidebar(shown, int(value) - 1 if step.knob.moves_turn else None)
    with picture:
        _picture(step, shown)


def _run(step: Step, value: KnobValue, slot: str) -> RunRecord | None:
    """Start the step's run, and give None until it is whole."""
    record = free_run(step.load(), step.names(value), step.settings, slot)
    if not record.clean or step.measure != "edit":
        return record if record.clean else None
    both = []
    for name, words in (("before", step.replace), ("after", str(value))):
        scenario, settings = step.next_day(record, words)
        both.append(free_run(scenario, step.strategies, settings, f"{slot}-{name}"))
        if not both[-1].clean:
            return None
    return side_by_side(*both)


def _knob(step: Step) -> KnobValue:
    knob, key = step.knob, f"knob:{step.title}"
    label = f"**Try it:** {plain(knob.label)}"
    if isinstance(knob.value, bool):
        return st.toggle(label, knob.value, key=key)
    if isinstance(knob.value, int):
        return st.slider(label, knob.least, knob.most, knob.value, knob.step, key=key)
    return st.text_input(label, knob.value, max_chars=40, key=key) or knob.value


def _picture(step: Step, record: RunRecord) -> None:
    if step.chart == "cumulative":
        chart.show(token_growth(record, cumulative=True, height=250), "tour-chart", alt="Input tokens so far")
        return
    figure = probe_grid(record, step.probes(record), question_characters=50)
    if step.measure == "edit":
        chart.show(figure, "tour-chart", alt="Whether the old preference is still given")
        verbatim("\n".join(f"{result.name}: {result.probes[0].answer}" for result in record.results))
        return
    costs = [
        f"{found.result.id} {money(found.cost.total if found.cost else None)}"
        for found in standings(record, state.price())
    ]
    chart.show(figure, "tour-chart", alt="What each strategy delivered")
    st.caption(plain(f"One conversation costs: {', '.join(costs)}."))
