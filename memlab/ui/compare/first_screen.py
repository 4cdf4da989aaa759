"""Getting a long page's first chart on screen early. A browser paints no chart until it has laid out them all."""

import plotly.graph_objects as go
import streamlit as st

from memlab.ui.shared import background, chart

_PAUSE_SECONDS = 0.5


def load_charts() -> None:
    """An unseen, empty chart makes the browser fetch Plotly while the server is still working."""
    with st.container(key="unseen"):  # always there, so that what follows keeps its place
        if "first_screen_shown" not in st.session_state:
            chart.show(go.Figure(), "empty-chart")


def shown() -> bool:
    """Tell whether to go on. A page that has just been opened stops here, and is drawn again whole in a moment."""
    if st.session_state.get("first_screen_shown"):
        return True
    st.session_state.first_screen_shown = waited = False

    @st.fragment(run_every=_PAUSE_SECONDS)
    def go_on() -> None:
        if waited:
            st.session_state.first_screen_shown = True
            background.redraw()

    go_on()
    waited = True
    return False


def leave() -> None:
    """Something else is on screen now."""
    if "first_screen_shown" in st.session_state:
        st.session_state.first_screen_shown = False
