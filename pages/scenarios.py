import streamlit as st

from memlab.ui.scenarios import picker, probes, tables
from memlab.ui.scenarios.preview import preview
from memlab.ui.shared.text import end_page, heading

heading("Scenarios", "What is said, and what should be remembered of it?")
draft = picker.picker()
if draft is None:
    end_page()

actions, messages = st.container(), st.container()
with messages:
    probes.collect(draft)

preview_tab, turns_tab, probes_tab, details_tab = st.tabs(["Preview", "Turns", "Probes", "Details"], key="scenario-tab")
with turns_tab:
    tables.turns(draft)
with probes_tab:
    generator = st.container()
    tables.probes(draft)
with details_tab:
    tables.details(draft)

# The rest shows the scenario as the tables now have it.
draft.check()
with actions:
    picker.actions(draft)
with messages:
    tables.verdict(draft)
with preview_tab:
    preview(draft.scenario)
with generator:
    probes.generator(draft)
