"""Choosing past sessions to learn from, and running a job on the chosen model in the background."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from memlab.builtin.masking import secrets_notice
from memlab.engine.engine import Engine
from memlab.importers import read_bytes
from memlab.lab import library
from memlab.mental_model.library import NamedModel
from memlab.mental_model.session_log import TOOL_LOG, tool_log_in
from memlab.mental_model.sessions import PastSession, sessions_in
from memlab.ui.learning.state import chosen
from memlab.ui.shared import background, state
from memlab.ui.shared.real_model import approved_engine
from memlab.ui.shared.text import show_errors

T = TypeVar("T")

_LOGGED, _UPLOADED = "/logged", "/uploaded"  # no scenario's name has a slash
_GLANCE_SECONDS = 1.5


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
    sessions, notice = state.remembered(f"{key}:read", [file.file_id for file in files], lambda: _read(read))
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


def begin(slot: str, work: Callable[[], T], status: Callable[[], str], engine: Engine, about: object = None) -> None:
    background.start(slot, work, status, engine.cancel, about).wait(_GLANCE_SECONDS)


def result_of(slot: str, kind: type[T], about: object = None) -> T | None:
    """Give the job's result if it was made from these inputs. While the job runs, show its progress."""
    if background.still_running(slot):
        return None
    task = background.task(slot, about)
    if task and task.error:
        show_errors(task.error)
    return task.result if task and isinstance(task.result, kind) else None
