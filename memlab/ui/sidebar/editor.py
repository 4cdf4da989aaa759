"""Editing the mental model. What is typed stays until it is saved or given up, and nothing is overwritten."""

import re
import uuid
from dataclasses import dataclass, field

import streamlit as st

from memlab.base.errors import MemlabError, explain
from memlab.base.formatting import clipped, counted
from memlab.mental_model import library
from memlab.mental_model.changes import Clash, Side
from memlab.mental_model.document import NAME, Entry, parse
from memlab.mental_model.library import NamedModel
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.shared.tab import this_tab
from memlab.ui.shared.text import plain
from memlab.ui.sidebar import state as sidebar_state
from memlab.ui.sidebar.yaml_view import show_diff

_SIDES: dict[Side, str] = {"mine": "Keep mine", "theirs": "Keep theirs", "both": "Keep both"}


@dataclass
class _UnsavedEdit:
    name: str
    """Empty while it is a run's, which saving forks."""
    base: str
    text: str
    starting_point: str
    fork_name: str
    key: str = field(default_factory=lambda: f"draft:{uuid.uuid4().hex}")
    error: str = ""
    clashes: list[Clash] = field(default_factory=list)
    choices: dict[str, Side] = field(default_factory=dict)


@dataclass
class _Editor:
    draft: _UnsavedEdit | None = None


def is_open() -> bool:
    return state.of(_Editor).draft is not None


def open_editor() -> None:
    """Open the editor on the text that is on screen, which a run may have left behind by now."""
    shown = sidebar_state.current().on_screen or sidebar_state.shown()
    this_tab().typed = None  # it was another draft's
    fork_name = shown.name or f"{sidebar_state.run_title()}, edited"
    state.of(_Editor).draft = _UnsavedEdit(
        shown.name, shown.file.text, shown.file.text, shown.starting_point, fork_name
    )


def editor() -> None:
    if not (draft := state.of(_Editor).draft):
        return
    with row(gap="xsmall"):
        saving = st.button("Save", key="sidebar-save", type="primary", size="small")
        if st.button("Cancel", key="sidebar-cancel", size="small"):
            _close()
        if not draft.name:
            st.caption("Saves as your own copy")
    tab = this_tab()
    draft.text, tab.typed = st.session_state.get(draft.key, tab.typed or draft.text), None
    if saving and _saved(draft):
        sidebar_state.current().asking = True
        _close()
    with st.container(gap="xsmall"):
        if draft.error:
            st.error(plain(draft.error))
        if draft.clashes:
            _clash(draft)
    with st.container(key="mental-model-editor"):
        height = 380 if draft.error else 500
        st.text_area("Mental model YAML", draft.text, key=draft.key, height=height, label_visibility="collapsed")


def _close() -> None:
    state.of(_Editor).draft = None
    sidebar_state.refresh()


def _saved(draft: _UnsavedEdit) -> bool:
    try:
        parse(draft.text)
        if not (draft.name and NamedModel(draft.name).exists):  # a run's, or deleted in another tab
            name, user = library.free_name(draft.fork_name), sidebar_state.current().user_id
            draft.name = library.create(name, draft.starting_point, draft.base, user, "agent", "Forked").name
        picked = {found.id: st.session_state.get(f"{draft.key}:{found.id}") for found in draft.clashes}
        draft.choices |= {name: side for name, side in picked.items() if side}
        merge = NamedModel(draft.name).file.save(draft.text, draft.base, choices=draft.choices)
    except (MemlabError, OSError) as error:
        draft.error = _with_its_line(explain(error), draft.text)
        return False
    draft.error, draft.clashes = "", merge.clashes
    if merge.clashes:
        return False
    if merge.taken:
        changes = counted(len(merge.taken), "change")
        sidebar_state.current().notice = f"Saved, and merged with {changes} made while you typed. See History."
    sidebar_state.choose(draft.name)
    return True


def _with_its_line(message: str, text: str) -> str:
    """Quote the line that an error names, since a text box has no line numbers."""
    named = re.match(rf"{NAME}, line (\d+)", message)
    written = text.split("\n")[int(named[1]) - 1 :][:1] if named else []
    return f"{message}\nThe line: {clipped(written[0], 60)}" if written and written[0].strip() else message


def _clash(draft: _UnsavedEdit) -> None:
    st.warning("Not saved: this was changed elsewhere while you typed. Choose, then save. The rest is merged.")
    for clash in draft.clashes:
        with st.container(border=True, gap="xxsmall"):
            st.markdown(f"**Mine:** {_side(clash.mine)}  \n**Theirs:** {_side(clash.theirs)}")
            sides = list(_SIDES)[: 3 if clash.mine and clash.theirs else 2]
            key = f"{draft.key}:{clash.id}"
            st.radio("Keep", sides, None, _SIDES.__getitem__, key=key, horizontal=True, label_visibility="collapsed")
    with st.expander("All that they changed"):
        show_diff(draft.base, NamedModel(draft.name).file.peek().text)


def _side(entry: Entry | None) -> str:
    return plain(entry.text) if entry else "*removed*"
