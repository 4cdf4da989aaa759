"""A verdict's warnings, with the multilingual embedder on offer where one of them calls for it."""

from collections.abc import Sequence

import streamlit as st

from memlab.builtin.model_files import multilingual_embedder
from memlab.lab.results.problems import FLAG_HINT
from memlab.models.embeddings import MULTILINGUAL
from memlab.ui.shared import state
from memlab.ui.shared.text import plain


def show_warnings(found: Sequence[str]) -> None:
    if not found:
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.warning("\n\n".join(plain(text.removesuffix(FLAG_HINT)) for text in found), icon=":material/warning:")
        if any(text.endswith(FLAG_HINT) for text in found):
            st.button(
                f"Use the multilingual embedder{download_size()}",
                key="use-multilingual",
                icon=":material/translate:",
                type="primary",
                width=210,
                on_click=lambda: state.view().change(embedder=MULTILINGUAL),
            )


def download_size() -> str:
    model = multilingual_embedder()
    return "" if model.present else f" ({model.download_mb} MB to download)"
