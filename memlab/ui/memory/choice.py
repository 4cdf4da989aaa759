"""Which store the Memory page shows, and what its parts share."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import streamlit as st

from memlab.inspection import sources as store_sources
from memlab.inspection.sources import Source
from memlab.lab.record import Settings
from memlab.models.engine import Engine
from memlab.scenarios import library
from memlab.strategies.parts.catalogue import strategies
from memlab.strategies.parts.long_term import LongTerm
from memlab.ui.shared import state
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import plain

SAMPLE, _SAMPLE_TITLE = "personal-assistant", "Sample: Personal assistant"
_SAMPLE_STRATEGIES = ("hybrid", "semantic", "facts", "episodic", "vector")


@dataclass(frozen=True)
class Choice:
    source: Source
    strategy: str
    user_id: str
    everywhere: list[Source]

    @property
    def key(self) -> str:
        """Give a key for widgets, which start afresh with another store and after every change."""
        return f"{self.source.key}:{self.strategy}:{self.user_id}:{st.session_state.get('memory:changes', 0)}"


def engine() -> Engine:
    """The built-in one, since looking into a store needs only embeddings."""
    if "memory:engine" not in st.session_state:
        st.session_state["memory:engine"] = Engine()
    found: Engine = st.session_state["memory:engine"]
    return found


def changed(outcome: str) -> None:
    """Draw the page anew, without the embeddings that were cached by the text of what is gone."""
    st.session_state.pop("memory:engine", None)
    st.session_state["memory:changes"] = st.session_state.get("memory:changes", 0) + 1
    st.session_state["memory:outcome"] = outcome
    st.rerun()


def show_outcome() -> None:
    with st.container():
        if outcome := st.session_state.pop("memory:outcome", None):
            st.success(plain(outcome), icon=":material/check:")


def choose() -> Choice | None:
    """Let the user choose a store, and give None while there is nothing to show yet."""
    record = state.current_record()
    current = store_sources.of_record(record, f"On Compare: {record.scenario.title}") if record else None
    found = [current] if current and current.stores and record and record.finished else []
    sources = {source.key: source for source in [*store_sources.saved_sources(), *found]}
    first = [source.key for source in found if any(map(_is_long_term, source.stores))]
    keys = list(dict.fromkeys([*first, SAMPLE, *(source.key for source in found), *sources]))
    titles = {SAMPLE: _SAMPLE_TITLE} | {key: source.title for key, source in sources.items()}

    left, middle, right, end = st.columns([4, 2.6, 2, 1.6], vertical_alignment="bottom")
    key = left.selectbox("Run or chat", keys, format_func=titles.__getitem__, key="memory:source")
    if key == SAMPLE and end.button("Reset", icon=":material/replay:", help="Fill the sample's stores anew."):
        st.session_state["memory:sample"] = uuid.uuid4().hex
        changed("The sample starts afresh.")
    source = _sample() if key == SAMPLE else sources[key]
    if source is None:
        return None
    names = sorted(source.stores, key=lambda name: not _is_long_term(name))
    strategy = middle.selectbox(
        "Strategy", names, format_func=_as_chosen if source.is_chat else str, key=f"memory:strategy:{key}"
    )
    user_id = right.selectbox("User", source.users(strategy), key=f"memory:user:{key}")
    return Choice(source, strategy, user_id, [source, *sources.values()])


def turns_text(turns: Sequence[int]) -> str:
    if isinstance(turns, range) and len(turns) > 1:
        return f"{turns[0] + 1}–{turns[-1] + 1}"
    return ", ".join(str(turn + 1) for turn in turns)


def date_text(when: datetime | None) -> str:
    return f"{when.day} {when:%b %Y}" if when else ""


def table_height(rows: int, most: int = 8) -> int:
    return 38 + 35 * max(min(rows, most), 1)


def _sample() -> Source | None:
    scenario = library.listed()[SAMPLE].load()
    if own := st.session_state.get("memory:sample"):  # makes it a run of this tab's own
        scenario = scenario.model_copy(update={"description": own})
    record = free_run(scenario, _SAMPLE_STRATEGIES, Settings(answers=False), "memory", keep_stores=True)
    source = store_sources.of_record(record, _SAMPLE_TITLE)
    if record.finished and not source.stores:
        st.info("The sample's stores are gone. Press Reset to fill them anew.")
    return source if record.finished and source.stores else None


def _as_chosen(name: str) -> str:
    """A chat adds `persist` to every strategy."""
    return re.sub(r"[:,]persist=true(?= *$)", "", name)


def _is_long_term(name: str) -> bool:
    known = strategies().get(name.partition(":")[0].strip())
    return bool(known and issubclass(known, LongTerm))
