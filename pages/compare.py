import streamlit as st

from memlab.lab.probes.short_chat import has_few_probes
from memlab.ui.compare import details, first_glance, probes
from memlab.ui.compare.controls import controls, probes_settled
from memlab.ui.compare.play import play
from memlab.ui.compare.state import all_played
from memlab.ui.shared import state
from memlab.ui.shared.results import downloads
from memlab.ui.shared.runs import viewed_run
from memlab.ui.shared.text import end_page

view = state.view()
with st.container(gap="xsmall"):
    controls(view)
    record = viewed_run() if probes_settled(view) else None
    st.query_params.from_dict(state.address())
    if record is None:
        end_page()

    state.show_in_sidebar(record, view.turn)
    first_glance.notices(record)
    if view.turn is not None and record.played:
        play(record, view)
        end_page()
    first_glance.advice(record)
    first_glance.bill(record)
    few_probes = has_few_probes(record)
    in_place_of_bars = st.container(border=few_probes)
    first_glance.charts(record, scored=not few_probes)
    first_glance.restart_switch(view)

details.bill(record)
details.live_tools(record)
if not all_played(record):
    end_page()
first_glance.short_chat_notes(record, view)
if few_probes:
    with in_place_of_bars:
        st.subheader(details.ASK, anchor=False)
        probes.own_question(record)
details.tabs(record, with_question=not few_probes)
details.resending(record)
downloads(record)
