"""Which mental model the sidebar shows: the comparison's at the turn being viewed, or one of the user's."""

from contextlib import suppress
from dataclasses import dataclass

import streamlit as st
from streamlit.errors import StreamlitAPIException

from memlab.formatting import clipped
from memlab.inspection.learned import around_the_edit, learner_in, standing_at
from memlab.learning import library
from memlab.learning.background import is_learning, last_failure
from memlab.learning.library import NamedModel
from memlab.ui.shared import state

BY = {"agent": "the agent", "you": "you", "verify": "Verify", "improve": "Improve"}


@dataclass(frozen=True)
class Shown:
    name: str
    """Of the user's model; empty for a comparison's."""
    text: str
    previous: str
    before_edit: str
    """What Ask again compares it with."""
    starting_point: str
    max_lines: int
    news: str
    running: bool = False
    problem: str = ""
    """Why the text is not valid."""
    failure: str = ""


def begin(page_user: str | None) -> None:
    """Set the sidebar up for a run of the page. A new comparison or turn brings the comparison's model back."""
    record = state.current_record()
    looking_at = (record.key if record else None, state.viewed_turn(), page_user)
    if st.session_state.get("sidebar_looking_at") != looking_at:
        st.session_state.sidebar_looking_at, st.session_state.sidebar_own = looking_at, False
    st.session_state.sidebar_user = page_user


def user() -> str:
    return str(st.session_state.get("sidebar_user") or library.DEFAULT_USER)


def has_comparison() -> bool:
    return not st.session_state.get("sidebar_user") and learner_in(state.current_record()) is not None


def choose(name: str) -> None:
    """Show the named model, or the comparison's if the name is empty."""
    st.session_state.sidebar_own = bool(name)
    if name:
        library.activate(name)


def refresh() -> None:
    """Draw the page again too, if it works with the model that has just changed."""
    if not st.session_state.get("sidebar_user"):
        with suppress(StreamlitAPIException):  # raised when the whole page is being drawn anyway
            st.rerun(scope="fragment")
    st.rerun()


def shown() -> Shown:
    record = state.current_record()
    result = learner_in(record)
    if not (record and result and has_comparison()) or st.session_state.get("sidebar_own"):
        return _named(NamedModel(library.active_name(user())))
    found = standing_at(record, result, state.viewed_turn())
    if found.cause is not None:
        news = f"Turn {found.cause + 1}: “{clipped(record.exchanges[found.cause].user, 70)}”"
    elif seed := record.settings.mental_model_name:
        news = found.reason or f"Started from “{seed}”"
    else:
        news = found.reason or "Nothing learned yet. Each comparison starts empty."
    failure = result.error or next((event.text for event in reversed(result.failures)), "")
    running = not (record.finished or result.played or result.error)
    start, limit = record.scenario.starting_point, result.options["max_lines"]
    return Shown("", found.text, found.previous, "", start, limit, news, running, failure=failure)


def _named(model: NamedModel) -> Shown:
    snapshot, settings = model.file.read(), model.settings
    versions = snapshot.ledger.versions
    news = f"{versions[-1].reason}, by {BY[versions[-1].author]}" if versions else ""
    if is_learning(model.name):
        news = "Learning from the last exchange…"
    return Shown(
        model.name,
        snapshot.text,
        versions[-2].text if len(versions) > 1 else snapshot.text,
        around_the_edit(versions),
        settings.starting_point,
        settings.max_lines,
        news,
        problem=snapshot.problem,
        failure=last_failure(model.name),
    )
