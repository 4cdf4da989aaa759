"""What a step of the tour draws under its banner."""

import json
from collections.abc import Sequence

import streamlit as st

from memlab.base.formatting import clipped, listed, money
from memlab.lab.charts import glance
from memlab.lab.charts.bars import probe_grid
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.record import RunRecord
from memlab.lab.results.caveats import priced_as
from memlab.lab.results.names import plain_name
from memlab.lab.results.totals import Results, totals
from memlab.lab.tour.outcomes import reply_in
from memlab.lab.tour.steps import Step
from memlab.mental_model.document import parse
from memlab.ui.shared import chart, state
from memlab.ui.shared.text import plain, verbatim


def picture(step: Step, records: Sequence[RunRecord]) -> None:
    record = records[0]
    if step.measure == "edit":
        _replies(*records)
    elif step.measure == "calls":
        _calls(record)
    elif step.measure == "growth":
        chart.show(token_growth(record, cumulative=True, height=250), "tour-chart", alt="Input tokens so far")
    else:
        _delivered(step, record)


def _delivered(step: Step, record: RunRecord) -> None:
    numbers, results = step.probes(record), Results.of(record, state.pricing())
    probes = [record.scenario.probes[number] for number in numbers]
    found = totals(results, probes.__contains__)
    if step.measure == "needs":
        st.html(glance.fidelity(glance.bars(record, found)))
    else:
        chart.show(probe_grid(record, numbers, 50), "tour-chart", alt="What each strategy delivered")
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
