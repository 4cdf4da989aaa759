import streamlit as st

from memlab.ui import model_parts
from memlab.ui.text import heading

heading("Models", "Who answers the probes and does the upkeep?")
with st.container(border=True):
    model_parts.choice()
with st.container(border=True):
    model_parts.local_files()
