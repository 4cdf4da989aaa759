import streamlit as st

from memlab.ui import scenario_picker, scenario_probes, scenario_tables
from memlab.ui.scenario_preview import preview
from memlab.ui.text import end_page, heading

heading("Scenarios", "What is said, and what should be remembered of it?")
draft = scenario_picker.picker()
if draft is None:
    end_page()

actions, messages = st.container(), st.container()
with messages:
    scenario_probes.collect(draft)

preview_tab, turns_tab, probes_tab, details_tab = st.tabs(["Preview", "Turns", "Probes", "Details"], key="scenario-tab")
with turns_tab:
    scenario_tables.turns(draft)
with probes_tab:
    generator = st.container()
    scenario_tables.probes(draft)
with details_tab:
    scenario_tables.details(draft)

# The rest shows the scenario as the tables now have it.
draft.check()
with actions:
    scenario_picker.actions(draft)
with messages:
    scenario_tables.verdict(draft)
with preview_tab:
    preview(draft.scenario)
with generator:
    scenario_probes.generator(draft)
