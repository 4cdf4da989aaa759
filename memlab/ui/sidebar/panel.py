"""The sidebar of every page: the live mental model, to read, edit and ask."""

import streamlit as st

from memlab.base.formatting import clipped
from memlab.lab.inspection.learned import AskedAgain, ask_again, questions_for
from memlab.lab.results.names import short_name
from memlab.memory.strategies.mental_model import MentalModel
from memlab.mental_model import library
from memlab.mental_model.library import NamedModel
from memlab.ui.learning import review
from memlab.ui.shared import background, state
from memlab.ui.shared.layout import row
from memlab.ui.shared.text import guarded, plain
from memlab.ui.sidebar import editor, models
from memlab.ui.sidebar import state as sidebar_state
from memlab.ui.sidebar.state import Shown
from memlab.ui.sidebar.yaml_view import show_yaml

_RUNNING_SECONDS, _WATCHING_SECONDS = 0.5, 1.5


def active_model(user_id: str = library.DEFAULT_USER) -> str:
    """Give the name of this user's own mental model in this tab. One is made if there is none."""
    return sidebar_state.active_name(user_id)


def show_named(user_id: str = library.DEFAULT_USER, note: str = "") -> None:
    """Make the sidebar show the user's own model on this page, and not a run's."""
    offer = state.of(state.Offer)
    offer.user_id, offer.note, offer.uses_model = user_id, note, True


def edited_text() -> str | None:
    """Give the YAML that the user saved or picked in place of the run's mental model, if there is any."""
    state.of(state.Offer).uses_model = True
    sidebar_state.begin()
    shown = sidebar_state.shown()
    return shown.file.text if shown.name and sidebar_state.current().picked else None


def draw() -> None:
    sidebar_state.begin()
    if state.of(state.Offer).uses_model:
        sidebar_state.current().page_has = sidebar_state.shown().name
    _body()
    if note := state.of(state.Offer).note:
        st.caption(note)


@st.fragment
def _body() -> None:
    """Draw the panel as a fragment, so that a click here does not wait for the page."""
    with guarded(), st.container(gap="xsmall"):
        sidebar, shown = sidebar_state.current(), sidebar_state.shown()
        if state.of(state.Offer).uses_model and shown.name != sidebar.page_has:
            st.rerun()  # the page must name the model that its buttons will change
        models.picker(shown)
        st.markdown(f":small[{plain(_whose(shown))}]")
        if editor.is_open():
            editor.editor()
            return
        _actions(shown)
        notice, sidebar.notice = sidebar.notice, ""
        with st.container():
            if notice:
                st.info(plain(notice))
            if sidebar.asking and not shown.file.problem:
                with st.container(border=True, gap="xsmall", key="ask-again"):
                    _ask_again(shown)
        pace = _RUNNING_SECONDS if shown.running else _WATCHING_SECONDS if shown.name else None
        st.fragment(_live, run_every=pace)()


def _whose(shown: Shown) -> str:
    """Say what the YAML below is, for someone who has not read the manual."""
    if shown.name:
        return "Notes that your agent keeps about you. Chat and Learning add to them."
    return f"What one strategy, {short_name(MentalModel.id)}, wrote down during “{sidebar_state.run_title()}”."


def _actions(shown: Shown) -> None:
    sidebar = sidebar_state.current()
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.button("Edit", key="sidebar-edit", size="small", on_click=editor.open_editor)
        st.button(
            "Ask again",
            key="sidebar-ask",
            size="small",
            type="primary" if sidebar.asking else "secondary",
            on_click=setattr,
            args=(sidebar, "asking", not sidebar.asking),
        )
        for title, content in (("History", models.history), ("More", models.more)):
            popover = st.popover(title, key=f"sidebar-{title.lower()}", size="small", on_change="rerun")
            if popover.open:
                with popover, st.container(width=430, gap="xsmall"), guarded():
                    content(shown)


def _ask_again(shown: Shown) -> None:
    """Put one question to the mental model as it was before an edit and as it is now."""
    before, connection = shown.before_edit, state.connection()
    if probes := questions_for(sidebar_state.current().record or state.current_record(), before, shown.file.text):
        question = st.selectbox(
            "Question",
            probes,
            key=f"ask-again:{hash(before)}",
            accept_new_options=True,
            placeholder="Pick a probe, or type a question",
            label_visibility="collapsed",
        )
    else:
        question = st.text_input("Question", placeholder="Type a question", label_visibility="collapsed")
    with row(gap="xsmall", wrap=False):
        pressed = st.button("Ask", key="ask-again-go", type="primary", size="small")
        paid = f"2 calls to {clipped(connection.model, 28)}"
        st.caption("In a new session, from this file" if connection.builtin else plain(paid))
    asked = ((question or "").strip(), before, shown.file.text)
    if pressed and not asked[0]:
        st.caption("Type a question first.")
    engine = state.new_engine() if pressed and asked[0] else None
    if replies := background.result_of(
        "ask-again", asked, engine, lambda own: ask_again(own, *asked), lambda: "Asking"
    ):
        first, second = ("Before", "After") if before else ("Without it", "With it")
        st.markdown(f":gray[{first}:] {_said(replies[0])}  \n:violet[{second}:] {_said(replies[1], bold=True)}")


def _said(reply: AskedAgain, bold: bool = False) -> str:
    if reply.nearest:
        return f":gray[(no answer; nearest line)] {plain(clipped(reply.nearest, 200))}"
    answer = plain(clipped(reply.answer, 400))
    return f"**{answer}**" if bold and answer else answer


def _live() -> None:
    """Draw the only part that is polled, so that nothing that is being typed is ever redrawn."""
    with guarded():
        sidebar = sidebar_state.current()
        shown = sidebar.on_screen = sidebar_state.shown()
        with st.container(gap="xsmall"):
            cards = (
                review.newest(NamedModel(shown.name), shown.previous) if shown.name and not shown.file.problem else 0
            )
        show_yaml(shown, cards_above=cards + sidebar.asking)
