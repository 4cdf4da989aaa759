from functools import partial

import streamlit as st

from memlab.memory.strategies.parts.catalogue import parse_spec, strategies
from memlab.ui import strategies as parts
from memlab.ui.shared import state
from memlab.ui.shared.choosing import options_form
from memlab.ui.shared.text import heading, plain

view, known = state.view(), strategies()
heading("Strategies", "How does each one work, and when does it fail?")
chosen = st.pills(
    "Strategy",
    known,
    default="window",
    required=True,
    label_visibility="collapsed",
    key="strategy",
    bind="query-params",
)
tuned = state.of(parts.Study).tuned
spec = parse_spec(tuned.get(chosen, chosen))

parts.diagram(spec.strategy)
parts.guide(spec)

with st.container(border=True, gap="xsmall"):
    record, where = parts.example(spec)
    if record.played and record.played[0] is record.results[0]:
        parts.at_a_turn(record)
    about = f"{plain(record.scenario.title)}, {where}, with the options below and the built-in engine."
    if budget := view.settings.budget:
        about += f" Compare's budget of {budget:,} tokens is off here; there it takes the place of default sizes."
    st.caption(about)

st.subheader("Options", anchor=False)
options_form(spec.name, "strategies", partial(tuned.__setitem__, chosen))
if st.button(f"Add {plain(spec.name)} to the comparison", disabled=spec.name in view.names, icon=":material/add:"):
    state.compare(names=[*view.names, spec.name])
parts.recipe(spec.strategy)
