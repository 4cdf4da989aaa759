"""What a tab has chosen on the Learning page, such as the past sessions to read."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from memlab.builtin.masking import secrets_notice
from memlab.engine.engine import Engine
from memlab.importers import read_bytes
from memlab.lab import library
from memlab.mental_model.library import DEFAULT_USER, NamedModel
from memlab.mental_model.session_log import TOOL_LOG, tool_log_in
from memlab.mental_model.sessions import PastSession, sessions_in
from memlab.ui.shared import state
from memlab.ui.shared.real_model import approved_engine

_LOGGED, _UPLOADED = "/logged", "/uploaded"  # no scenario's name has a slash


@dataclass
class LearningChoices:
    user_id: str = DEFAULT_USER
    scenario: str | None = None
    """What The loop plays."""
    sessions: dict[str, str] = field(default_factory=dict)
    """The past sessions that Improve and Verify each read."""
    from_summaries: bool = False
    source_of_truth: str = "Demo database"
    demo_migrated: bool = False


def chosen() -> LearningChoices:
    return state.of(LearningChoices)


def choose_sessions(model: NamedModel, key: str) -> list[PastSession]:
    logged = model.log.sessions()
    titles = {_LOGGED: f"Its own chats ({len(logged)})"} if logged else {}
    titles |= {name: f"Scenario: {name}" for name in library.listed()} | {_UPLOADED: "Files that I upload"}
    picked = chosen().sessions
    source = picked[key] if picked.get(key) in titles else _LOGGED if logged else model.start.scenario
    binding = state.synced(f"{key}:sessions", source, lambda name: picked.update({key: name}))
    st.selectbox("Sessions", list(titles), format_func=titles.__getitem__, width=360, **binding)
    if source == _LOGGED:
        return logged
    if source != _UPLOADED:
        return sessions_in([library.listed()[source].load()])
    files = st.file_uploader(f"Saved conversations, or a {TOOL_LOG}", accept_multiple_files=True, key=f"{key}:files")
    read = [(file.getvalue(), file.name) for file in files]
    sessions, notice = state.remembered(f"sessions:{key}", [file.file_id for file in files], lambda: _read(read))
    if notice:
        st.caption(f"{notice} Secrets are masked before a session is read.")
    return sessions


def _read(files: list[tuple[bytes, str]]) -> tuple[list[PastSession], str]:
    logs = [tool_log_in(*file) for file in files]
    scenarios = [one for file, log in zip(files, logs, strict=True) if not log for one in read_bytes(*file).scenarios]
    return [*sessions_in(scenarios), *(session for log in logs for session in log)], secrets_notice(scenarios)


def engine_on_click(label: str, key: str, estimate: Callable[[], object]) -> Engine | None:
    """Draw a button that gives an engine when pressed. For a real model it comes with the estimate and a cap."""
    if state.connection().builtin:
        return state.new_engine() if st.button(label, key=f"go:{key}", type="primary") else None
    return approved_engine(key, estimate, label)
