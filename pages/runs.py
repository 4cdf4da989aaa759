import streamlit as st

from memlab.lab import archive
from memlab.lab.inspection import newer
from memlab.ui import past_runs
from memlab.ui.shared.text import end_page, heading, warn

heading("Past runs", "What did I compare before?")
warn(newer.runs())
runs = archive.past_runs()
matching = past_runs.toolbar(runs)
if not runs:
    st.info("No runs yet. Every comparison that you make on Compare, or with `memlab run`, is saved here.")
    end_page()

past_runs.retention(runs)
if not matching:
    st.info("No run matches all of those words. Try fewer.")
past_runs.listing(matching)
