import streamlit as st

from memlab.ui.models import parts
from memlab.ui.shared.text import heading

heading("Models", "Who answers the probes and does the upkeep?")
with st.container(border=True):
    parts.choice()
with st.container(border=True):
    parts.local_files()
