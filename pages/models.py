import streamlit as st

from memlab.ui import models
from memlab.ui.shared.text import heading

heading("Models", "Who answers the probes and does the upkeep?")
with st.container(border=True):
    models.choice()
with st.container(border=True):
    models.local_files()
