import streamlit as st

from memlab.ui import compare_log, compare_probes, compare_results, first_screen, live_results, state
from memlab.ui.compare_controls import controls
from memlab.ui.compare_play import play
from memlab.ui.compare_writing import probes_settled
from memlab.ui.runs import viewed_run
from memlab.ui.take_away import downloads
from memlab.ui.text import end_page, heading

view = state.view()
heading("Compare", "Which memory should my agent have, and what will it cost me?")
first_screen.load_charts()
controls(view)

record = viewed_run() if probes_settled(view) else None
st.query_params.from_dict(state.address())
if record is None or not (record.played or record.finished):
    end_page()

if view.turn is not None and record.played:
    first_screen.leave()
    play(record, view)
    end_page()

compare_results.summary(record)
compare_results.tokens(record)
live_results.show(record)
if not (record.played and first_screen.shown()):
    end_page()

left, right = st.columns(2, border=True)
with left:
    compare_results.cost(record)
with right:
    compare_results.fidelity(record)
compare_log.bill(record)
compare_results.value_for_money(record)
if record.scenario.probes:
    with st.container(border=True):
        compare_probes.grid(record)
compare_log.resending(record)
compare_results.figures(record)
st.subheader("Take it away", anchor=False)
downloads(record)
