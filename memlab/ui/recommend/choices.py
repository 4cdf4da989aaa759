"""What the user has asked of Recommend, and the choices that its two views share: conversations and strategies."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from memlab.base.errors import MemlabError
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab import library, locomo
from memlab.lab.play.bench import Bench
from memlab.memory.strategies.parts.catalogue import parse_spec, strategies
from memlab.ui.shared import background, state
from memlab.ui.shared.choosing import strategies_input
from memlab.ui.shared.text import plain, warn
from memlab.ui.shared.upload import Conversations, choose_conversations

VERDICT, BENCHMARK = "What to change", "Benchmark"
COMPARED, SCENARIOS, LOCOMO, FILES = "Compare's", "Scenarios", "LoCoMo", "Your files"
_DOWNLOAD = "bench:download"


@dataclass
class RecommendPage:
    view: str = VERDICT
    source: str = COMPARED
    names: list[str] | None = None
    """None leaves the choice of strategies to the conversations."""

    percent: int = 80
    loss: int = 2
    """What is good enough for a chat, and for an agent that acts."""
    monthly: int = 1000
    limit: int | None = None
    limit_on_compare: int | None = None
    """The limit follows Compare's whenever that changes."""
    survive: bool | None = None
    """None follows the comparison."""

    budget: int | None = 500
    first: int | None = None
    answers: bool = False
    restarts: bool = True
    real: bool = False
    bench: Bench | None = None


def chosen_conversations() -> Conversations | None:
    """Draw the switches for the view and the conversations, and give those once they are at hand."""
    page = state.of(RecommendPage)
    with st.container(horizontal=True, gap="large"):
        _view_switch(page)
        sources = [COMPARED, SCENARIOS, LOCOMO, FILES]
        binding = state.bound(page, "source")
        st.segmented_control("Conversations", sources, required=True, label_visibility="collapsed", **binding)
    if page.source == COMPARED:
        return Conversations([state.view().scenario], "")
    if page.source == FILES:
        found = choose_conversations("many")
        if not found.scenarios:
            st.info("Upload your agent's logs: a file of many conversations, several files or a folder.")
        return found if found.scenarios else None
    return _locomo() if page.source == LOCOMO else _library()


def _view_switch(page: RecommendPage) -> None:
    """The address holds the view, so that a reload or a copied link opens it, in a new tab or server too."""

    def choose(view: str) -> None:
        page.view = view
        st.query_params.pop("view", None)

    is_named = st.query_params.get("view") == "benchmark"
    if is_named and page.view != BENCHMARK:
        page.view, page.source = BENCHMARK, SCENARIOS if page.source == COMPARED else page.source
    elif not is_named and state.just_arrived():
        page.view = VERDICT
    elif not is_named and page.view == BENCHMARK:
        st.query_params["view"] = "benchmark"
    binding = state.synced("recommend:view", page.view, choose)
    st.segmented_control("View", [VERDICT, BENCHMARK], required=True, label_visibility="collapsed", **binding)


def chosen_names(usual: list[str]) -> list[str]:
    page = state.of(RecommendPage)
    names, every = page.names or usual, list(dict.fromkeys([*(page.names or []), *usual, *strategies()]))
    with st.popover(f"Strategies ({len(names)})"), st.container(width=520):
        strategies_input(
            "Strategies to try", every, state.synced("recommend:names", names, partial(setattr, page, "names"))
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
    if background.still_running(_DOWNLOAD):
        return None
    if (path := locomo.path()).is_file():
        scenarios = state.remembered("locomo", path.stat().st_mtime_ns, lambda: read_file(path).scenarios)
        return Conversations(scenarios, LOCOMO)
    background.awaited(_DOWNLOAD)
    if st.button("Download LoCoMo from its authors", icon=":material/download:", type="primary"):
        stop = Engine()
        background.start(_DOWNLOAD, lambda: locomo.download(stop.check), lambda: "Downloading", stop.cancel)
        st.rerun()
    return None
