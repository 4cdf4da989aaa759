"""The Agent dialog: instructions, tool descriptions with the schema that the model gets, deps, and the handbook."""

from functools import partial
from typing import Any

import streamlit as st

from memlab.agent.build import dynamic_instructions, schema_of
from memlab.agent.chat import answering, chats, edits
from memlab.agent.chat.chats import Chat
from memlab.agent.handbook import sections
from memlab.agent.setup import QUARTERS
from memlab.agent.toolsets import SALES, SUPPORT, toolset
from memlab.base.errors import MemlabError
from memlab.base.formatting import counted
from memlab.builtin.routing import WHAT_A_MODEL_ADDS, WHAT_IT_IS
from memlab.memory import recall
from memlab.models.messages import schema_line
from memlab.models.tokens import TokenCounter
from memlab.ui.chat import state as chat_state
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.shared.state import synced
from memlab.ui.shared.text import guarded, plain, verbatim


@st.dialog("The agent", width="large", on_dismiss="rerun")
def agent_dialog() -> None:
    with guarded():
        chat = chats.load(chat_state.tab().chat_id) if chat_state.is_saved() else chat_state.tab().draft
        parts = {"Instructions": _instructions, "Tools": _tools, "Deps and limits": _deps}
        parts |= {"Handbook": _handbook} if chat.setup.toolset == SUPPORT else {}
        for tab, draw in zip(st.tabs(list(parts)), parts.values(), strict=True):
            with tab:
                draw(chat)
        _ask_again(chat)


def _setting(chat: Chat, name: str) -> dict[str, Any]:
    value = getattr(chat.setup, name)
    return synced(f"chat:setup:{name}", list(value) if isinstance(value, tuple) else value, partial(_set, chat, name))


def _set(chat: Chat, name: str, value: object) -> None:
    def edit(saved: Chat) -> None:
        saved.setup = saved.setup.model_validate(saved.setup.model_dump() | {name: value})

    chat_state.change(chat, edit)


def _instructions(chat: Chat) -> None:
    st.text_area("Static instructions", height=110, **_setting(chat, "instructions"))
    st.markdown("Dynamic instructions, computed from the deps for every run:")
    verbatim(dynamic_instructions(answering.deps_for(chat, chat.columns[0])))
    if state.connection().builtin:
        st.info(f"{WHAT_IT_IS} It can quote a fact from the instructions, but obeys none. {WHAT_A_MODEL_ADDS}")


def _tools(chat: Chat) -> None:
    tools = {tool.name: tool.tool_def for tool in [*toolset(chat.setup.toolset).tools(), recall.sample()]}
    left, right = st.columns(2)
    with left:
        name = st.selectbox("Tool", list(tools), key="chat:tool")
        edited = chat.setup.descriptions
        schema = schema_of(tools[name])
        schema["description"] = edited.get(name, schema["description"])
        st.text_area(
            "Description",
            height=130,
            **synced(
                f"chat:description:{name}",
                schema["description"],
                lambda text: _set(chat, "descriptions", edited | {name: text}),
            ),
        )
        others = {tool: text for tool, text in edited.items() if tool != name}
        st.button(
            "Restore the docstring", disabled=name not in edited, on_click=_set, args=(chat, "descriptions", others)
        )
        if name == recall.NAME:
            st.caption("Only the search-tool strategy offers this tool.")
    with right:
        st.caption(f"The schema that the model gets: {TokenCounter()(schema_line(**schema)):,} tokens in each request")
        with st.container(height=290, border=False):
            st.json(schema)


def _deps(chat: Chat) -> None:
    if chat.setup.toolset == SALES:
        with st.container(horizontal=True, gap="large"):
            about = "Only an admin is offered correct_revenue: its `prepare` function reads the role."
            st.radio("Role", ["analyst", "admin"], horizontal=True, help=about, **_setting(chat, "role"))
            st.pills("Quarters that the user may see", QUARTERS, selection_mode="multi", **_setting(chat, "quarters"))
    with st.container(horizontal=True):
        st.number_input("Step limit", 1, 50, help="The most requests in one reply.", **_setting(chat, "step_limit"))
        st.number_input(
            "Context limit (tokens)",
            1,
            10_000_000,
            None,
            250,
            placeholder="the model's own",
            help="A warning comes at 80% of it, and a longer prompt is refused. Try 800 to see both.",
            **_setting(chat, "context_limit"),
        )


def _handbook(chat: Chat) -> None:
    def use(data: bytes | None, name: str = "") -> None:
        try:
            chat_state.keep(chat)
            edits.use_handbook(chat.id, data, name)
        except MemlabError as error:
            chat_state.tab().handbook_problem = str(error)

    def uploaded() -> None:
        if file := st.session_state["chat:handbook"]:
            use(file.getvalue(), file.name)

    left, right = st.columns(2)
    with left:
        st.file_uploader("Your own text or Markdown", key="chat:handbook", on_change=uploaded, max_upload_size=1)
        if problem := chat_state.tab().handbook_problem:
            st.error(plain(problem))
            chat_state.tab().handbook_problem = ""
        st.number_input("Sections that a search returns", 1, 10, **_setting(chat, "hits"))
        if chat.handbook_name:
            st.button("Use the bundled handbook", on_click=use, args=(None,))
    with right:
        found = sections(answering.handbook_text(chat))
        st.caption(plain(f"{chat.handbook_name or 'The bundled handbook'}: {counted(len(found), 'section')}"))
        verbatim("\n\n".join(found), max_height=280)


def _ask_again(chat: Chat) -> None:
    asked = [turn.said.user for turn in chat.columns[0].turns if turn.reply]
    with row():
        if st.button("Done"):
            st.rerun()
        if asked and st.button("Ask the last message again", type="primary"):
            chat_state.send(chat, asked[-1])
            st.rerun()
        st.caption("Changes are saved as you make them, and hold for every column.")
