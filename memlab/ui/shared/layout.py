"""The few elements that pages are laid out with, each in the one form that memlab uses."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlab.ui.shared.text import plain

_FILE_TYPES = {"html": "text/html", "json": "application/json", "csv": "text/csv", "yaml": "application/yaml"}


def row(**options: Any) -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", **options)


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {plain(sentence)}" for sentence in sentences)


def show_chart(figure: go.Figure, key: str, **options: Any) -> Any:
    return st.plotly_chart(figure, key=key, config={"displayModeBar": False, "typesetMath": False}, **options)


def show_table(rows: Sequence[object]) -> None:
    st.dataframe(rows, hide_index=True, height="content", column_config={"strategy": {"pinned": True}})


def download(label: str, name: str, write: Callable[[], str], **options: Any) -> None:
    """Offer a file, which is made only when the button is pressed."""
    kind = _FILE_TYPES.get(name.rpartition(".")[2])
    st.download_button(label, write, name, kind, on_click="ignore", icon=":material/download:", **options)


def one_page(label: str, count: int, size: int) -> slice:
    """Offer the pages of a list that is longer than `size`, and give the part of it that is chosen."""
    pages = {start: f"{start + 1:,}–{min(start + size, count):,}" for start in range(0, count, size)}
    start = 0
    if len(pages) > 1:
        start = st.selectbox(label, pages, format_func=pages.__getitem__, label_visibility="collapsed", width=150)
    return slice(start, start + size)
