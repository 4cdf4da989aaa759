"""Choosing among mental models, their history, and what can be done with one as a whole."""

from datetime import datetime

import streamlit as st

from memlab.base.errors import MemlabError, explain
from memlab.base.files import decode
from memlab.lab.inspection import newer
from memlab.memory.strategies.mental_model import MentalModel
from memlab.mental_model import library
from memlab.mental_model.document import parse, unfenced
from memlab.mental_model.library import NamedModel
from memlab.mental_model.memory_file import FILE_NAME
from memlab.mental_model.rendering import MEMORY_MD, as_memory_md
from memlab.mental_model.starting_points import starting_point, starting_points
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.shared.text import plain, warn
from memlab.ui.sidebar import editor
from memlab.ui.sidebar import state as sidebar_state
from memlab.ui.sidebar.state import Shown
from memlab.ui.sidebar.yaml_view import show_diff

_RUN = ""
_MOST_UPLOAD_MB = 1


def picker(shown: Shown) -> None:
    options = {name: name for name in [*library.names(sidebar_state.current().user_id), shown.name] if name}
    if label := sidebar_state.run_label():
        options = {_RUN: label} | options
    with row(gap="small", wrap=False):
        st.markdown("**Mental model**", width="content")
        st.selectbox(
            "Mental model",
            list(options),
            format_func=options.__getitem__,
            label_visibility="collapsed",
            disabled=editor.is_open(),
            **state.synced(f"sidebar-model:{label}", shown.name, _pick),
        )
    warn(newer.mental_models())


def _pick(name: str) -> None:
    if not name or NamedModel(name).exists:
        sidebar_state.choose(name)


def history(shown: Shown) -> None:
    """Show any version beside the one before. A run's cannot be changed, so reverting it makes a copy."""
    versions = {version.number: version for version in shown.file.ledger.versions}

    def label(number: int) -> str:
        found = versions[number]
        when = f" ({datetime.fromtimestamp(found.time):%d %b %H:%M})" if found.time else ""
        return f"{number}. {found.author}: {found.reason}{when}"

    number = st.selectbox("Version", list(reversed(versions)), format_func=label)
    if number is None:
        return
    chosen, earlier = versions[number], versions.get(number - 1)
    show_diff(earlier.text if earlier else "", chosen.text)
    with row():
        is_held = bool(shown.name) and chosen.text == shown.file.text
        restored = chosen if st.button("Revert to this version", disabled=is_held) else None
        if st.button("Revert to the one before", disabled=not earlier):
            restored = earlier
        if not shown.name:
            st.caption("In a copy of your own")
    if not restored:
        return
    if shown.name:
        NamedModel(shown.name).file.save(restored.text, shown.file.text, f"Reverted to version {restored.number}")
    else:
        _add(f"{sidebar_state.run_title()}, version {restored.number}", shown.starting_point, restored.text)
    sidebar_state.refresh()


def more(shown: Shown) -> None:
    file = shown.file
    with st.container(horizontal=True, gap="xsmall"):
        st.download_button("Download YAML", file.text, FILE_NAME, "application/yaml", on_click="ignore")
        if not file.problem:
            markdown = as_memory_md(file.document, starting_point(shown.starting_point), file.ledger)
            st.download_button(MEMORY_MD, markdown, MEMORY_MD, "text/markdown", on_click="ignore")
    if shown.name:
        _own(shown)
    with st.expander("New model, or upload one"):
        _new(shown)


def _own(shown: Shown) -> None:
    model = NamedModel(shown.name)
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Compare starting from it", disabled=bool(shown.file.problem)):
            names = state.view().names
            if not any(name.partition(":")[0] == MentalModel.id for name in names):
                names = [*names[:6], MentalModel.id]
            sidebar_state.follow_the_run()
            state.compare(names=names, mental_model=shown.file.text, mental_model_name=shown.name)
        if st.button("Reset", help="Empty it. History can bring it back."):
            model.reset()
            sidebar_state.refresh()
    with st.expander("Delete it"):
        st.caption("Its history and logged chats go with it. This cannot be undone.")
        if st.button(plain(f"Delete “{shown.name}”")):
            model.delete()
            sidebar_state.refresh()
    st.caption(plain(f"Any editor can change {model.file.path}"))


def _new(shown: Shown) -> None:
    titles = {"": "A copy of this one"} | {name: f"Empty: {start.title}" for name, start in starting_points().items()}
    with st.form("sidebar-new", border=False):
        st.text_input("Name", key="sidebar-new-name")
        st.selectbox("Start from", list(titles), format_func=titles.__getitem__, key="sidebar-new-start")
        st.file_uploader("Or from a YAML file", max_upload_size=_MOST_UPLOAD_MB, key="sidebar-upload")
        # A callback, which is run even if the menu has been closed by the time that the click arrives.
        st.form_submit_button("Create", type="primary", on_click=_create, args=(shown,))


def _create(shown: Shown) -> None:
    name, start, upload = (st.session_state[f"sidebar-{key}"] for key in ("new-name", "new-start", "upload"))
    text = None if start else shown.file.text
    try:
        if upload:
            text = parse(unfenced(decode(upload.getvalue(), upload.name)), upload.name).text
            if not text:
                raise MemlabError(f"{upload.name} is empty. Choose another file, or remove it to start empty.")
        wanted = name.strip() or (upload.name.rpartition(".")[0] if upload else "") or "My model"
        _add(wanted, start or shown.starting_point, text)
    except (MemlabError, OSError) as error:
        sidebar_state.current().notice = f"No model was made. {explain(error)}"


def _add(name: str, start: str, text: str | None) -> None:
    sidebar_state.choose(library.create(library.free_name(name), start, text, sidebar_state.current().user_id).name)
