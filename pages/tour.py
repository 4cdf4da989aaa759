import streamlit as st

from memlab.lab.tour import steps
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.tour import show_step

tour = steps()
numbers = range(1, len(tour) + 1)


def go_to(number: int) -> None:
    st.session_state.step = number


with row():
    title = st.empty()
    number = st.segmented_control(
        "Step", numbers, default=1, required=True, label_visibility="collapsed", key="step", bind="query-params"
    )
    if number < len(tour):
        st.button("Next", type="primary", on_click=go_to, args=(number + 1,))
    elif st.button("Compare all", type="primary"):
        state.compare()
title.title(f"{number}. {tour[number - 1].title}", anchor=False)
show_step(tour[number - 1])
