"""A column's experiments: the switches, forks, made-up exchanges, and taking the chat elsewhere."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from memlab.agent.chat import edits, jobs, readouts
from memlab.agent.chat.chats import MOST_COLUMNS, Chat, Column
from memlab.agent.setup import Switches
from memlab.agent.toolsets import SUPPORT
from memlab.base.files import safe_name
from memlab.base.formatting import clipped
from memlab.engine.engine import Engine
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.models.tokens import TokenCounter
from memlab.ui.chat import state as chat_state
from memlab.ui.shared import state
from memlab.ui.shared.layout import download, row
from memlab.ui.shared.state import synced
from memlab.ui.shared.text import guarded, plain

_REBUILDS = "A branch builds its own memory from the shared turns; on a real model, that upkeep is paid for again."


def history_menu(chat: Chat, column: Column, number: int) -> None:
    with st.container(width="content", key=f"menu-{number}"):
        menu = st.popover("Experiments", key=chat_state.menu_key(column.id), size="small")
    with menu, st.container(width=470, gap="xsmall"):
        for name in Switches.model_fields:
            if name != "always_search" or chat.setup.toolset == SUPPORT:
                _switch(chat, column, name)
        does = "forks this column with the switch flipped, and compares tokens"
        st.caption(
            f"“Side by side” {does if len(chat.columns) < MOST_COLUMNS else 'needs room: close a column first'}."
        )
        _actions(chat, column)


def _switch(chat: Chat, column: Column, name: str) -> None:
    def flip(on: bool) -> None:
        def edit(saved: Chat) -> None:
            found = saved.column(column.id)
            found.switches = found.switches.model_copy(update={name: on})

        chat_state.change(chat, edit)

    about, on = Switches.model_fields[name], getattr(column.switches, name)
    title = plain(about.title or name)
    if name == "prune" and (saves := readouts.prunable_tokens(column, TokenCounter())):
        title += f" :green[(saves {saves:,} tokens)]"
    with row(wrap=False):
        st.toggle(title, help=about.description, width="stretch", **synced(f"chat:{name}:{column.id}", on, flip))
        st.button(
            "Side by side",
            key=f"chat:beside:{name}:{column.id}",
            type="tertiary",
            icon=":material/fork_right:",
            disabled=len(chat.columns) == MOST_COLUMNS,
            on_click=_fork,
            args=(chat, column, len(column.turns), "", column.switches.model_copy(update={name: not on})),
        )


def _actions(chat: Chat, column: Column) -> None:
    said = bool(column.turns)
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(
            "Inject an exchange",
            key=f"chat:inject:{column.id}",
            icon=":material/edit:",
            on_click=chat_state.close_menus,
        ):
            _inject_dialog(chat, column)
        download(
            "JSON",
            f"chat-{safe_name(chat.title)}.json",
            lambda: readouts.as_json(readouts.messages_of(column)),
            key=f"chat:download:{column.id}",
            help="pydantic-ai messages, which `ModelMessagesTypeAdapter.validate_json` loads.",
            disabled=not said,
        )
        if st.button(
            "Send to Compare", key=f"chat:compare:{column.id}", icon=":material/compare_arrows:", disabled=not said
        ):
            with guarded():
                state.compare(readouts.as_scenario(chat, column), live=False)
        if len(chat.columns) > 1 and st.button(
            "Close column", key=f"chat:close:{column.id}", icon=":material/close:", on_click=chat_state.close_menus
        ):
            _close_dialog(chat, column)


def _in_background(chat: Chat, label: str, do: Callable[[Engine], object]) -> None:
    with chat_state.reporting():
        chat_state.keep(chat)
        chat_state.begin(lambda engine: jobs.start(chat.id, label, engine, lambda _: do(engine)))


def _fork(chat: Chat, column: Column, turns: int, strategy: str, switches: Switches | None = None) -> None:
    _in_background(chat, "Forking", lambda engine: edits.fork(chat.id, column.id, turns, engine, strategy, switches))


@st.dialog("Fork the conversation")
def fork_dialog(chat: Chat, column: Column, position: int) -> None:
    st.markdown(f"Turn {position + 1}: “{plain(clipped(column.turns[position].said.user, 120))}”")
    after = st.radio(
        "The branch starts", [True, False], format_func=lambda after: "after this turn" if after else "before this turn"
    )
    names = list(dict.fromkeys([column.strategy, *strategies()]))
    strategy = st.selectbox("Its memory", names, accept_new_options=True)
    st.caption(f"Messages then go to both branches, or to the one chosen beside the input. {_REBUILDS}")
    if st.button("Make the branch", type="primary"):
        _fork(chat, column, position + after, strategy or "")
        st.rerun()


@st.dialog("Inject a made-up exchange")
def _inject_dialog(chat: Chat, column: Column) -> None:
    st.caption("History is only data: the model cannot tell that this never happened. The page marks it.")
    with st.form("chat:inject", border=False):
        user, assistant = st.text_input("The user said"), st.text_area("The assistant replied")
        if st.form_submit_button("Inject it", type="primary"):
            if not (user.strip() and assistant.strip()):
                st.error("Write both sides of the exchange.")
                return
            _in_background(chat, "Injecting", partial(edits.inject, chat.id, column.id, user, assistant))
            st.rerun()


@st.dialog("Close this column?")
def _close_dialog(chat: Chat, column: Column) -> None:
    st.markdown(f"The turns and the store of **{plain(column.strategy)}** go for good. The other columns stay.")
    if st.button("Close it", type="primary"):
        _in_background(chat, "Closing", lambda _: edits.close_column(chat.id, column.id))
        st.rerun()
