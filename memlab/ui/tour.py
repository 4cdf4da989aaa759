"""One step of the guided tour: predict, see the picture, and try a change."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from memlab.base.formatting import clipped, listed, money
from memlab.lab.charts import glance
from memlab.lab.charts.bars import probe_grid
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.record import RunRecord
from memlab.lab.results.caveats import priced_as
from memlab.lab.results.names import plain_name
from memlab.lab.results.totals import Results, totals
from memlab.lab.tour import KnobValue, RunInputs, TourStep, choices, outcome, reply_in
from memlab.mental_model.document import parse
from memlab.ui.shared import state
from memlab.ui.shared.layout import show_chart
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import end_page, plain, verbatim
from memlab.ui.sidebar import panel as sidebar


@dataclass
class TourState:
    """What the visitor has chosen, by the title of the step."""

    predictions: dict[str, str | None] = field(default_factory=dict)
    knobs: dict[str, KnobValue] = field(default_factory=dict)


def show_step(step: TourStep) -> None:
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


def _whole(play: RunInputs, slot: str) -> RunRecord:
    """Give the finished run. Until there is one, the page ends at its progress bar."""
    record = free_run(*play, slot)
    return record if record.clean else end_page()


def _banner(step: TourStep, records: list[RunRecord], prediction: str | None) -> None:
    """Say what happened. The prediction is None once the knob has moved, since it was about another picture."""
    found = outcome(step, records)
    if prediction is None:
        verdict = "With your change:"
    else:
        verdict = "You were right." if prediction in found.right else f"It is “{found.right[0]}”."
    tell = st.success if prediction in found.right else st.info
    tell(f"**{plain(verdict)}** {plain(found.sentence)} {plain(step.lesson)}")


def _knob(step: TourStep) -> KnobValue:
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


def picture(step: TourStep, records: Sequence[RunRecord]) -> None:
    record = records[0]
    if step.measure == "edit":
        _replies(*records)
    elif step.measure == "calls":
        _calls(record)
    elif step.measure == "growth":
        show_chart(token_growth(record, cumulative=True, height=250), "tour-chart", alt="Input tokens so far")
    else:
        _delivered(step, record)


def _delivered(step: TourStep, record: RunRecord) -> None:
    numbers, results = step.probes(record), Results.of(record, state.pricing())
    probes = [record.scenario.probes[number] for number in numbers]
    found = totals(results, probes.__contains__)
    if step.measure == "needs":
        st.html(glance.fidelity(glance.bars(record, found)))
    else:
        show_chart(probe_grid(record, numbers, 50), "tour-chart", alt="What each strategy delivered")
    costs = listed(f"{money(s.cost.total)} with “{plain_name(s.name)}”" for s in found if s.cost)
    if costs:
        st.caption(plain(f"On {priced_as(results)}, the whole conversation costs {costs}."))


def _replies(learnt: RunRecord, edited: RunRecord) -> None:
    """Show each file's lines that the other lacks, and the reply that came from it."""
    files = [[entry.text for entry in parse(r.settings.mental_model).entries] for r in (learnt, edited)]
    sides = zip(
        st.columns(2, border=True), ("As learnt", "As edited"), (learnt, edited), files, files[::-1], strict=True
    )
    for column, title, record, own, other in sides:
        with column:
            st.markdown(f"**{title}**")
            verbatim("\n".join(text for text in own if text not in other) or "No line that the other lacks.", [], 90)
            st.markdown(f":gray[{plain(record.scenario.probes[0].question)}] **{plain(reply_in(record))}**")


def _calls(record: RunRecord) -> None:
    for column, result in zip(st.columns(len(record.results), border=True), record.results, strict=True):
        lines = [f"**{plain(plain_name(result.name))}**"]
        for position, day in enumerate(("Today", "The next day, after a restart")):
            calls = record.exchange(result, position).tools
            lines.append(f":gray[{day}:]" if calls else f":gray[{day}:] no call")
            for call in calls:
                badge = ":red-badge[✗ failed]" if call.failed else ":green-badge[✓ worked]"
                lines.append(f"{badge} {plain(clipped(json.dumps(call.args, ensure_ascii=False), 60))}")
        column.markdown("  \n".join(lines))
