"""The choices that both views share: which conversations, and which strategies."""

from functools import partial

import streamlit as st

from memlab.base.errors import MemlabError
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab import library, locomo
from memlab.memory.strategies.parts.catalogue import parse_spec, strategies
from memlab.ui.recommend.state import BENCHMARK, COMPARED, FILES, LOCOMO, SCENARIOS, VERDICT, RecommendPage
from memlab.ui.shared import background, state
from memlab.ui.shared.text import plain, show_errors, warn
from memlab.ui.shared.upload import Conversations, choose_conversations

_DOWNLOAD = "bench:download"


def chosen_conversations() -> Conversations | None:
    """Draw the switches for the view and the conversations, and give those once they are at hand."""
    page = state.of(RecommendPage)
    if st.query_params.pop("view", None) == "benchmark":
        page.view, page.source = BENCHMARK, SCENARIOS if page.source == COMPARED else page.source
    with st.container(horizontal=True, gap="large"):
        for label, name, options in (
            ("View", "view", [VERDICT, BENCHMARK]),
            ("Conversations", "source", [COMPARED, SCENARIOS, LOCOMO, FILES]),
        ):
            st.segmented_control(label, options, required=True, label_visibility="collapsed", **state.bound(page, name))
    if page.source == COMPARED:
        return Conversations([state.view().scenario], "")
    if page.source == FILES:
        found = choose_conversations("many")
        if not found.scenarios:
            st.info("Upload your agent's logs: a file of many conversations, several files or a folder.")
        return found if found.scenarios else None
    return _locomo() if page.source == LOCOMO else _library()


def chosen_names(usual: list[str]) -> list[str]:
    page = state.of(RecommendPage)
    names, every = page.names or usual, list(dict.fromkeys([*(page.names or []), *usual, *strategies()]))
    with st.popover(f"Strategies ({len(names)})"), st.container(width=520):
        st.multiselect(
            "Strategies to try",
            every,
            accept_new_options=True,
            help="Type one with options, such as `vector:unit=message`.",
            **state.synced("recommend:names", names, partial(setattr, page, "names")),
        )
        st.button("Try them all", on_click=lambda: setattr(page, "names", every))
    return [parse_spec(name).name for name in names]


def _library() -> Conversations:
    found = []
    for entry in library.listed().values():
        try:
            found.append(entry.load())
        except MemlabError as error:
            warn(f"Left out: {error}")
    return Conversations(found, "The scenarios")


def _locomo() -> Conversations | None:
    st.caption(f"{plain(locomo.TERMS)} [Its authors' repository]({locomo.HOME_PAGE})")
    path, task = locomo.path(), background.task(_DOWNLOAD)
    if background.still_running(_DOWNLOAD):
        return None
    if path.is_file():
        return Conversations(
            state.remembered("locomo", path.stat().st_mtime_ns, lambda: read_file(path).scenarios), LOCOMO
        )
    if task and task.error:
        show_errors(task.error)
    if st.button("Download LoCoMo from its authors", icon=":material/download:", type="primary"):
        stop = Engine()
        background.start(_DOWNLOAD, lambda: locomo.download(stop.check), lambda: "Downloading", stop.cancel)
        st.rerun()
    return None
