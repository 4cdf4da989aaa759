"""The entry point: `streamlit run streamlit_app.py`."""

import streamlit as st

from memlab.ui.app import lifespan, main, show_error

# A callable, because Streamlit would otherwise run a file in pages/ by itself on a cold deep link.
app = st.App(main, lifespan=lifespan, on_script_error=show_error)
