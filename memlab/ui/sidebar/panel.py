"""The sidebar of every page: the live mental model, to read, edit and ask."""

import streamlit as st

from memlab.learning import library
from memlab.ui.shared import review
from memlab.ui.shared.text import guarded, plain
from memlab.ui.sidebar import ask, editor, models
from memlab.ui.sidebar import state as sidebar_state
from memlab.ui.sidebar.state import Shown
from memlab.ui.sidebar.yaml_view import show_yaml

_RUNNING_SECONDS, _WATCHING_SECONDS = 0.5, 1.5
# Streamlit has no setting for either: the sidebar's own spacing would push the YAML below the fold.
_STYLE = """<style>
[data-testid=stSidebarHeader]{margin-bottom:0}
[data-testid=stSidebarUserContent]{padding-bottom:0;margin:0 -.8rem}
.st-key-mental-model-editor textarea{font-family:"Source Code Pro",monospace;font-size:.82rem;line-height:1.4}
</style>"""


def active_model(user_id: str = library.DEFAULT_USER) -> str:
    """The name of this user's own mental model, which is made if there is none."""
    return library.active_name(user_id)


def show_named(user_id: str = library.DEFAULT_USER, note: str = "") -> None:
    """Make the sidebar show the user's own model on this page, and not the comparison's."""
    st.session_state.sidebar_asked_for, st.session_state.sidebar_note = user_id, note


def draw() -> None:
    sidebar_state.begin(st.session_state.pop("sidebar_asked_for", None))
    st.html(_STYLE)
    _body()
    if note := st.session_state.pop("sidebar_note", ""):
        st.caption(note)


@st.fragment
def _body() -> None:
    """A fragment, so that a click here does not wait for the page."""
    with guarded(), st.container(gap="xsmall"):
        shown = sidebar_state.shown()
        models.picker(shown)
        if editor.is_open():
            editor.editor()
            return
        _actions(shown)
        notice = st.session_state.pop("sidebar_notice", "")
        with st.container():
            if notice:
                st.info(plain(notice))
            if st.session_state.get("sidebar_asking"):
                ask.panel(shown)
        pace = _RUNNING_SECONDS if shown.running else _WATCHING_SECONDS if shown.name else None
        st.fragment(_live, run_every=pace)()


def _actions(shown: Shown) -> None:
    asking = st.session_state.get("sidebar_asking", False)
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.button("Edit", key="sidebar-edit", size="small", on_click=editor.open_editor)
        st.button(
            "Ask again",
            key="sidebar-ask",
            size="small",
            type="primary" if asking else "secondary",
            on_click=lambda: st.session_state.update(sidebar_asking=not asking),
        )
        for title, content in (("History", models.history), ("More", models.more)):
            popover = st.popover(title, key=f"sidebar-{title.lower()}", size="small", on_change="rerun")
            if popover.open:
                with popover, st.container(width=430, gap="xsmall"), guarded():
                    content(shown)


def _live() -> None:
    """Draw the only part that is polled, so that nothing that is being typed is ever redrawn."""
    with guarded():
        shown = st.session_state.sidebar_on_screen = sidebar_state.shown()
        with st.container(gap="xsmall"):
            crowded = bool(shown.name and not shown.problem) and review.newest(shown)
        show_yaml(shown, short=crowded or st.session_state.get("sidebar_asking", False))
