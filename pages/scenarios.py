import streamlit as st

from memlab.ui.scenarios import drafts, editors
from memlab.ui.scenarios.preview import preview
from memlab.ui.shared.text import end_page, heading

heading("Scenarios", "What is said, and what should be remembered of it?")
draft = drafts.picker()
if draft is None:
    end_page()

actions, messages = st.container(), st.container()
with messages:
    editors.collect(draft)

preview_tab, turns_tab, probes_tab, details_tab = st.tabs(["Preview", "Turns", "Probes", "Details"], key="scenario-tab")
with turns_tab:
    editors.turns(draft)
with probes_tab:
    generator = st.container()
    editors.probes(draft)
with details_tab:
    editors.details(draft)

# The rest shows the scenario as the tables now have it.
draft.check()
with actions:
    drafts.actions(draft)
with messages:
    editors.problems(draft)
with preview_tab:
    preview(draft.scenario)
with generator:
    editors.generator(draft)
