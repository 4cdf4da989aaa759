"""The entry point: `streamlit run streamlit_app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from memlab.ui.app import lifespan, main, show_error
from memlab.ui.hosts import LocalNamesOnly

# A callable, because Streamlit would otherwise run a file in pages/ by itself on a cold deep link.
app = st.App(main, lifespan=lifespan, middleware=[Middleware(LocalNamesOnly)], on_script_error=show_error)
