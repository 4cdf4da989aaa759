"""The Models page: who answers, and the built-in engine's files."""

import streamlit as st

from memlab.base.errors import MemlabError
from memlab.builtin.model_files import built_in_models
from memlab.models.connection import Connection
from memlab.ui.shared import background, state
from memlab.ui.shared.layout import row
from memlab.ui.shared.real_model import connect, follow_connecting, offer_local_model
from memlab.ui.shared.text import guarded, plain

_REAL = "real"
_KINDS = {"builtin": "Built-in", _REAL: "A real model"}
_ABOUT = [
    "No key, no cost, nothing leaves this machine",
    "Writes real summaries; is sent your conversation",
]


def choice() -> None:
    try:
        current = state.connection()
    except MemlabError as error:
        st.error(plain(f"The model in the environment cannot be used. {error}"))
        current = Connection()
    kinds = list(_KINDS)
    kind = st.radio(
        f"This tab uses **{plain(current.model)}**",
        kinds,
        kinds.index("builtin" if current.builtin else _REAL),
        format_func=_KINDS.__getitem__,
        captions=_ABOUT,
        horizontal=True,
    )
    offer_local_model("models")
    if kind == _REAL:
        _real_model(current)
    elif not current.builtin:
        state.of(state.ChosenModel).connection = Connection(kind)
        st.rerun()


def _real_model(current: Connection) -> None:
    with st.form("real-model", border=False):
        left, middle, right = st.columns(3)
        name = left.text_input(
            "Model", "" if current.builtin else current.model, placeholder="anthropic:claude-haiku-4-5"
        )
        address = middle.text_input(
            "Base URL (optional)",
            current.base_url or "",
            placeholder="http://localhost:11434/v1",
            help="Any OpenAI-compatible server: a LiteLLM proxy, Ollama, llama.cpp or vLLM.",
        )
        kept = "kept, for the same provider" if current.api_key else None
        key = right.text_input("API key", type="password", autocomplete="off", placeholder=kept)
        st.caption(
            "A key typed here stays in this tab's memory. Without a base URL, the provider's usual variable is used. "
            "No key from the environment is sent to an address typed here. Every run asks before it spends, and Chat "
            "stops at a cap."
        )
        if st.form_submit_button("Test and use it", type="primary", help="Sends one very short question."):
            with guarded():
                connect(Connection.typed(name, address, key, current), "typed")
    follow_connecting("typed")


def local_files() -> None:
    st.subheader("The built-in engine's files", anchor=False)
    fetching = background.task("built_in_models")
    busy = bool(fetching and not fetching.done)
    for model in built_in_models():
        with row(horizontal_alignment="distribute"):
            st.markdown(f"**{plain(model.name)}** {model.purpose}")
            if model.present:
                st.badge("ready", color="green", icon=":material/check:")
            elif st.button(f"Download {model.download_mb} MB", key=f"fetch:{model.name}", disabled=busy):
                background.start("built_in_models", model.fetch, lambda: "Preparing")
                st.rerun()
    background.awaited("built_in_models")
    st.caption("They download on first use. For a class with bad Wi-Fi, carry them with `memlab prepare --to FILE`.")
