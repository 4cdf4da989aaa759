import streamlit as st

from memlab.ui.compare import first_screen, live, log, probes, results
from memlab.ui.compare.controls import controls
from memlab.ui.compare.play import play
from memlab.ui.compare.writing import probes_settled
from memlab.ui.shared import state
from memlab.ui.shared.runs import viewed_run
from memlab.ui.shared.take_away import downloads
from memlab.ui.shared.text import end_page, heading

view = state.view()
heading("Compare", "Which memory should my agent have, and what will it cost me?")
first_screen.load_charts()
controls(view)

record = viewed_run() if probes_settled(view) else None
st.query_params.from_dict(state.address())
if record:
    state.show_in_sidebar(record, view.turn)
if record is None or not (record.played or record.finished):
    end_page()

if view.turn is not None and record.played:
    first_screen.leave()
    play(record, view)
    end_page()

results.summary(record)
results.tokens(record)
live.show(record)
if not (record.played and first_screen.shown()):
    end_page()

left, right = st.columns(2, border=True)
with left:
    results.cost(record)
with right:
    results.fidelity(record)
log.bill(record)
results.value_for_money(record)
if record.scenario.probes:
    with st.container(border=True):
        probes.grid(record)
log.resending(record)
results.figures(record)
st.subheader("Take it away", anchor=False)
downloads(record)
