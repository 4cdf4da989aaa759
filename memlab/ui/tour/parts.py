"""One step of the guided tour: predict, see, try."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from memlab.lab.play.record import RunRecord
from memlab.lab.tour.outcomes import choices, outcome
from memlab.lab.tour.steps import KnobValue, Play, Step
from memlab.ui.shared import state
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import end_page, plain
from memlab.ui.sidebar import panel as sidebar
from memlab.ui.tour.pictures import picture


@dataclass
class TourState:
    """What the visitor has chosen, by the title of the step."""

    predictions: dict[str, str | None] = field(default_factory=dict)
    knobs: dict[str, KnobValue] = field(default_factory=dict)


def show(step: Step) -> None:
    predictions = state.of(TourState).predictions
    prediction = predictions.get(step.title)
    st.markdown(f"{plain(step.idea)}  \n**Predict: {plain(step.question)}**")
    binding = state.synced(f"predict:{step.title}", prediction, partial(predictions.__setitem__, step.title))
    st.pills("Your prediction", choices(step), label_visibility="collapsed", **binding)
    result = st.container()
    value = step.knob.value if prediction is None else _knob(step)
    with result:
        if prediction is None:
            st.caption("Choose one to see what happens.")
        # It runs while the visitor thinks, and is shown only once they have chosen.
        records = [_whole(step.play(value), "tour")]
        if step.measure == "edit":
            minds = {"tour-learnt": step.mind(records[0], step.replace), "tour-edited": step.mind(records[0], value)}
            records = [_whole(step.asking(mind), slot) for slot, mind in minds.items()]
        if prediction is None:
            return
        state.show_in_sidebar(records[-1], int(value) - 1 if step.knob.moves_turn else None)
        as_predicted = value == step.knob.value or step.knob.moves_turn
        if step.measure == "edit" and (own := sidebar.edited_text()) is not None:
            records[-1], as_predicted = _whole(step.asking(own), "tour-own"), False
        _banner(step, records, prediction if as_predicted else None)
        picture(step, records)


def _whole(play: Play, slot: str) -> RunRecord:
    """Give the finished run. Until there is one, the page ends at its progress bar."""
    record = free_run(*play, slot)
    return record if record.clean else end_page()


def _banner(step: Step, records: list[RunRecord], prediction: str | None) -> None:
    """Say what happened. The prediction is None once the knob has moved, since it was about another picture."""
    found = outcome(step, records)
    if prediction is None:
        verdict = "With your change:"
    else:
        verdict = "You were right." if prediction in found.right else f"It is “{found.right[0]}”."
    tell = st.success if prediction in found.right else st.info
    tell(f"**{plain(verdict)}** {plain(found.sentence)} {plain(step.lesson)}")


def _knob(step: Step) -> KnobValue:
    knob, knobs = step.knob, state.of(TourState).knobs
    value = knobs.get(step.title, knob.value)
    label = f"**Try it:** {plain(knob.label)}"
    binding = state.synced(f"knob:{step.title}", value, partial(knobs.__setitem__, step.title))
    if isinstance(value, bool):
        st.toggle(label, **binding)
    elif isinstance(value, int):
        st.slider(label, knob.least, knob.most, step=knob.step, **binding)
    else:
        st.text_input(label, max_chars=80, **binding)
        return value.strip() or knob.value
    return value
