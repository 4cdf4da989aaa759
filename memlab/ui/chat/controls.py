"""The row of choices above a chat, and the input box below it."""

from functools import partial

import streamlit as st

from memlab.agent.chat import chats, jobs
from memlab.agent.chat.chats import Chat
from memlab.agent.chat.readouts import CallTotals
from memlab.agent.toolsets import TOOLSETS
from memlab.base.formatting import counted, money
from memlab.builtin.routing import WHAT_A_MODEL_ADDS, WHAT_IT_IS
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.models.downloads import in_progress
from memlab.ui.chat import state as chat_state
from memlab.ui.chat.setup import agent_dialog
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.shared.real_model import offer_local_model
from memlab.ui.shared.state import synced
from memlab.ui.shared.text import heading, plain

_MOST_LISTED = 30


def title() -> None:
    """Draw the heading, and beside it the offer of a real model, whose answer would not be seen below the input."""
    left, right = st.columns([3, 2], vertical_alignment="top")
    with left:
        heading("Chat", "What do memory and tools do to each reply?")
    if state.connection().builtin:
        with right, st.container(horizontal_alignment="right", gap="xsmall"):
            offer_local_model("chat")


def controls(chat: Chat) -> None:
    names = list(dict.fromkeys(column.strategy for column in chat.columns))
    with row(gap="xsmall"):
        st.multiselect(
            "Memory",
            list(dict.fromkeys([*names, *strategies()])),
            accept_new_options=True,
            max_selections=chats.MOST_COLUMNS,
            label_visibility="collapsed",
            wrap=False,
            **synced("chat:strategies", names, partial(chat_state.begin_another, chat)),
        )
        st.selectbox(
            "Tools",
            list(TOOLSETS),
            format_func=lambda name: TOOLSETS[name].title,
            label_visibility="collapsed",
            width=175,
            **synced("chat:toolset", chat.setup.toolset, lambda name: chat_state.begin_another(chat, toolset=name)),
        )
        st.button(
            "New session",
            icon=":material/restart_alt:",
            help="Restart the agent in every column, and see what each memory has kept.",
            disabled=not any(column.turns for column in chat.columns),
            on_click=chat_state.begin,
            args=(partial(jobs.new_session, chat),),
        )
        if st.button("Agent", icon=":material/tune:", help="Instructions, tool descriptions, deps and the handbook"):
            agent_dialog()
        with st.popover("Chats", key=chat_state.menu_key("list")), st.container(width=420):
            _saved_chats(chat)


def input_box(chat: Chat) -> None:
    targets = None
    with row(wrap=False):
        if len(chat.columns) > 1:
            numbers = {column.id: n for n, column in enumerate(chat.columns, 1)}
            chosen = st.selectbox(
                "Send to",
                ["", *numbers],
                format_func=lambda key: f"To {numbers[key]} only" if key else "To all",
                key=f"chat:to:{'-'.join(numbers)}",
                label_visibility="collapsed",
                width=120,
            )
            targets = [chosen] if chosen else None
        st.chat_input(
            "Your message",
            key="chat:message",
            on_submit=lambda: chat_state.send(chat, st.session_state["chat:message"] or "", targets),
        )
    with row():
        _about_the_model(len(targets or chat.columns))
        _about_learning(chat)
        if running := chat_state.tab().busy:
            doing = running[0].engine.account.waiting or running[0].label
            st.caption(plain(str(next(iter(in_progress()), doing))) + "…", width="content")
            st.button("Stop", type="tertiary", icon=":material/stop_circle:", on_click=running[0].engine.cancel)
        elif example := _next_example(chat):
            st.button(
                f"Try: {plain(example)}",
                type="tertiary",
                icon=":material/subdirectory_arrow_right:",
                key="chat:try",
                on_click=chat_state.send,
                args=(chat, example, targets),
            )


def _next_example(chat: Chat) -> str:
    said = {turn.said.user for column in chat.columns for turn in column.turns}
    if any(column.waiting or column.unsent for column in chat.columns):
        return ""
    return next((example for example in TOOLSETS[chat.setup.toolset].examples if example not in said), "")


def _about_the_model(columns: int) -> None:
    connection = state.connection()
    if connection.builtin:
        costs = plain(f"It is free: costs are what the same tokens would cost on {state.view().price_model}.")
        about = f"{WHAT_IT_IS}\n\n{WHAT_A_MODEL_ADDS} Choose one on the Models page.\n\n{costs}"
        st.caption("Built-in engine: it only quotes what the memory sends.", help=about)
        return
    purse = chat_state.tab().purse
    calls = f"{plain(connection.model)}: {counted(columns, 'reply', 'replies')}, and learning."
    if connection.self_hosted and connection.price() is None:
        st.caption(f"Each message calls {calls}", width="content")
    else:
        st.markdown(f":orange[**Each message spends money** on {calls}]")
    if connection.costs_nothing:
        return
    with st.popover(plain(f"{money(purse.spent)} of {money(purse.cap)}"), type="tertiary", key="chat:cap-popover"):
        st.number_input(
            "Stop this tab's chats at (US dollars)",
            min_value=0.0,
            step=0.5,
            format="%g",
            **synced("chat:cap", purse.cap, lambda cap: setattr(purse, "cap", cap or 0.0)),
        )
        if connection.price() is None:
            st.caption(plain(f"This model has no known price, so it is counted as {state.view().price_model}."))


def _about_learning(chat: Chat) -> None:
    learner = jobs.learner(chat.id)
    if not (learner and learner.calls):
        return
    usage, price = CallTotals(learner.calls), chat_state.price_for(state.connection().model)
    about = [
        f"Teaching the mental model has used {usage.tokens:,} tokens since the app started. No column counts them."
    ]
    if report := learner.report:
        about += [f"At the last session's end: {report.headline}", *report.cuts]
    st.caption(plain(f"Learning: {money(usage.cost(price))}"), help=plain("\n".join(about)), width="content")


def _saved_chats(chat: Chat) -> None:
    labels = chats.list_chats()
    users = list(dict.fromkeys([chat.user_id, *(label.user_id for label in labels)]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "User",
            users,
            accept_new_options=True,
            help="Type a name to add a user. Each has their own chats and mental model.",
            **synced("chat:user", chat.user_id, lambda name: chat_state.begin_another(chat, user_id=name)),
        )
        st.button("New chat", icon=":material/add:", on_click=chat_state.begin_another, args=(chat,))
    mine = [label for label in labels if label.user_id == chat.user_id]
    if not mine:
        st.caption("No chats yet. Each is saved as you go.")
    if len(mine) > _MOST_LISTED:
        wanted = st.text_input("Find a chat", placeholder=f"A word of its first message, among {len(mine)} chats")
        mine = [label for label in mine if wanted.casefold() in label.title.casefold()]
    for label in mine[:_MOST_LISTED]:
        with row(wrap=False):
            with st.container(gap=None):
                st.button(
                    f"**{plain(label.title)}**" if label.id == chat.id else plain(label.title),
                    key=f"chat:open:{label.id}",
                    type="tertiary",
                    on_click=chat_state.open_chat,
                    args=(label.id,),
                )
                about = f"{label.changed:%d %b %H:%M} · {counted(label.turns, 'turn')} · {', '.join(label.strategies)}"
                st.caption(plain(about))
            if st.button(
                "Delete",
                key=f"chat:delete:{label.id}",
                type="tertiary",
                icon=":material/delete:",
                on_click=chat_state.close_menus,
            ):
                _confirm_deleting(chat, label)


@st.dialog("Delete this chat?")
def _confirm_deleting(chat: Chat, label: chats.ChatLabel) -> None:
    st.markdown(f"“{plain(label.title)}” goes for good, with its stores. What the mental model has learned stays.")
    if st.button("Delete it", type="primary"):
        with chat_state.reporting():
            jobs.delete(label.id)
            if label.id == chat.id:
                chat_state.open_chat("")
        st.rerun()
