"""Putting a figure on a page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st


def show(figure: go.Figure, key: str, **options: Any) -> Any:
    return st.plotly_chart(figure, key=key, config={"displayModeBar": False, "typesetMath": False}, **options)
