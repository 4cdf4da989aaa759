"""Which store the Memory page shows, and what its parts share."""

import re
import uuid
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

import streamlit as st

from memlab.base.formatting import told_apart
from memlab.conversation.review import short_day
from memlab.engine.engine import Engine
from memlab.lab import library
from memlab.lab.inspection import sources as store_sources
from memlab.lab.inspection.sources import PastMemory, RunOrChat
from memlab.lab.play.record import Settings
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.memory.strategies.parts.long_term import LongTerm
from memlab.memory.strategies.parts.memory_bank import Consolidation
from memlab.ui.shared import state
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import plain

SAMPLE, _SAMPLE_TITLE = "personal-assistant", "Sample: Personal assistant"
_SAMPLE_STRATEGIES = ("hybrid", "semantic", "facts", "episodic", "vector")


@dataclass
class Inspection:
    """What a tab has chosen and done on the Memory page. None stands for the first that is listed."""

    source: str | None = None
    strategy: str | None = None
    sample: str = ""
    """After Reset, this makes the sample a run of this tab's own."""
    changes: int = 0
    outcome: str = ""
    consolidated: tuple[str, Consolidation] | None = None
    """The last consolidation, with the key of the choice that it led to."""
    engine: Engine = field(default_factory=Engine)
    """The built-in one, since looking into a store needs only embeddings."""


def inspection() -> Inspection:
    return state.of(Inspection)


@dataclass(frozen=True)
class ChosenMemory:
    source: RunOrChat
    memory: PastMemory
    everywhere: list[RunOrChat]

    @property
    def key(self) -> str:
        """Give a key for widgets, which start afresh with another store and after every change."""
        return f"{self.source.key}:{self.memory.strategy}:{inspection().changes}"


def changed(outcome: str, consolidated: tuple[ChosenMemory, Consolidation] | None = None) -> None:
    """Draw the page anew, without the embeddings that were cached by the text of what is gone."""
    tab = inspection()
    tab.engine, tab.changes, tab.outcome = Engine(), tab.changes + 1, outcome
    tab.consolidated = (consolidated[0].key, consolidated[1]) if consolidated else None
    st.rerun()


def show_outcome() -> None:
    with st.container():
        if outcome := inspection().outcome:
            st.success(plain(outcome), icon=":material/check:")
            inspection().outcome = ""


def choose() -> ChosenMemory | None:
    """Let the user choose a store, and give None while there is nothing to show yet."""
    tab, record = inspection(), state.current_record()
    current = store_sources.of_record(record, f"On Compare: {record.scenario.title}") if record else None
    found = [current] if current and current.stores and record and record.finished else []
    sources = {source.key: source for source in [*store_sources.saved_sources(), *found]}
    first = [source.key for source in found if any(map(_is_long_term, source.stores))]
    keys = dict.fromkeys([*first, SAMPLE, *(source.key for source in found), *sources])
    titles = told_apart({key: sources[key].title if key in sources else _SAMPLE_TITLE for key in keys})

    left, middle, end = st.columns([5, 3.4, 1.6], vertical_alignment="bottom")
    if tab.source and tab.source not in titles:
        st.warning("The run or chat that you had chosen is gone, so this is another.", icon=":material/warning:")
        tab.source = None
    with left:
        key = _select("Run or chat", titles, "source")
    if key == SAMPLE and end.button("Reset", icon=":material/replay:", help="Fill the sample's stores anew."):
        tab.sample = uuid.uuid4().hex
        changed("The sample starts afresh.")
    source = _sample() if key == SAMPLE else sources[key]
    if source is None:
        return None
    names = sorted(source.stores, key=lambda name: not _is_long_term(name))
    with middle:
        strategy = _select(
            "Strategy", {name: _as_chosen(name) if source.is_chat else name for name in names}, "strategy"
        )
    return ChosenMemory(source, source.memories[strategy], [source, *sources.values()])


def _select(label: str, titles: dict[str, str], name: str) -> str:
    """Draw the list for one field of the tab's state."""
    tab = inspection()
    value: str = getattr(tab, name) if getattr(tab, name) in titles else next(iter(titles))
    binding = state.synced(f"memory:{name}", value, partial(setattr, tab, name))
    st.selectbox(label, list(titles), format_func=titles.__getitem__, **binding)
    return value


def date_text(when: datetime | None) -> str:
    return short_day(when) if when else ""


def table_height(rows: int, most: int = 8) -> int:
    return 38 + 35 * max(min(rows, most), 1)


def _sample() -> RunOrChat | None:
    scenario = library.listed()[SAMPLE].load()
    if own := inspection().sample:
        scenario = scenario.model_copy(update={"description": own})
    record = free_run(scenario, _SAMPLE_STRATEGIES, Settings(answers=False), "memory", keep_stores=True)
    source = store_sources.of_record(record, _SAMPLE_TITLE)
    if record.finished and not source.stores:
        st.info("The sample's stores are gone. Press Reset to fill them anew.")
    return source if record.finished and source.stores else None


def _as_chosen(name: str) -> str:
    """Give a strategy's name without the `persist` that a chat adds. Its trailing spaces become a number."""
    twins = len(name) - len(name.rstrip())
    return re.sub(r"[:,]persist=true$", "", name.rstrip()) + (f" ({twins + 1})" if twins else "")


def _is_long_term(name: str) -> bool:
    known = strategies().get(name.partition(":")[0].strip())
    return bool(known and issubclass(known, LongTerm))
