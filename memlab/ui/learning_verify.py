"""Checking the mental model against a source of truth."""

from collections.abc import Callable

import streamlit as st

from memlab.formatting import listed
from memlab.learning import library, verifying
from memlab.learning.database_source import Database, demo_database, demo_model_text, read_database
from memlab.learning.files_source import SECTION, KeyFiles, read_text_file
from memlab.learning.library import NamedModel
from memlab.learning.verifying import MOST_PASSES, RecentSessions, Source, Verification
from memlab.models.engine import Engine
from memlab.ui import state
from memlab.ui.learning_sessions import begin, choose_sessions, engine_on_click, result_of
from memlab.ui.sidebar_yaml import show_diff
from memlab.ui.text import plain, verbatim
from memlab.upkeep.protocol import upkeep_for

DEMO_MODEL = "Shop demo"


def verify(model: NamedModel) -> None:
    sources = {"Demo database": _demo, "My SQLite file": _own_database, "Key files": _files, "Last sessions": _sessions}
    about = "Check it against a source of truth until a pass changes nothing. What the source is silent on stays."
    chosen = st.radio(about, list(sources), horizontal=True)
    slot = f"verify:{model.name}:{chosen}"
    sources[chosen](model, slot)
    if done := result_of(slot, Verification):
        _report(done)


def _demo(model: NamedModel, slot: str) -> None:
    def start_over() -> None:
        library.opened(DEMO_MODEL).file.start(demo_model_text(), "agent", "The demo's start")
        library.activate(DEMO_MODEL)
        st.session_state.demo_migrated = False
        st.session_state.pop(f"task:verify:{DEMO_MODEL}:Demo database", None)

    ready = model.name == DEMO_MODEL
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.button("Start over" if ready else "Open the demo's model", on_click=start_over)
        migrated = st.toggle("The orders table gains a column", key="demo_migrated", disabled=not ready)
    if ready:
        _database(model, slot, demo_database(migrated))


def _own_database(model: NamedModel, slot: str) -> None:
    file = st.file_uploader("A SQLite database. A copy is opened read-only, and only its schema is read.")
    if file:
        read = state.remembered("verify-database", file.file_id, lambda: read_database(file.getvalue(), file.name))
        _database(model, slot, read)


def _database(model: NamedModel, slot: str, database: Database) -> None:
    verbatim("\n".join(f"{name}({', '.join(columns)})" for name, columns in database.tables.items()), max_height=150)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Verify", type="primary", key="go:verify"):
            begin(slot, lambda: verifying.verify(model, database), lambda: "Verifying")
        stale = [change for change in database.corrections(model.file.peek().document, model) if change.old]
        st.markdown(
            ":orange[**The mental model is out of date.**]" if stale else ":gray[Nothing in it is contradicted.]"
        )


def _files(model: NamedModel, slot: str) -> None:
    named = [entry.key or entry.text for entry in model.file.peek().document.under(SECTION)]
    if not named:
        st.info(f"List the files that it is an expert on under `{SECTION}`, with Edit in the sidebar. For example:")
        verbatim(f"{SECTION}:\n  app/config.py: sets TIMEOUT = 30, and defines load_settings()")
        return
    uploads = st.file_uploader(plain(f"Its key files: {listed(named)}"), accept_multiple_files=True, max_upload_size=2)
    if files := {file.name: read_text_file(file.getvalue(), file.name) for file in uploads}:
        if state.connection().builtin:
            st.caption("The built-in engine checks the values of settings and the names of functions, not prose.")
        _with_a_model(model, slot, lambda engine: KeyFiles(files, upkeep_for(engine)))


def _sessions(model: NamedModel, slot: str) -> None:
    if sessions := choose_sessions(model, "verify"):
        st.caption("Preferences are checked against what the user said in the last five. Your own edits stay.")
        _with_a_model(model, slot, lambda engine: RecentSessions(sessions, upkeep_for(engine)))


def _with_a_model(model: NamedModel, slot: str, source: Callable[[Engine], Source]) -> None:
    cost = f"Each pass is one call to {state.connection().model} with the whole source; at most {MOST_PASSES} passes."
    if engine := engine_on_click("Verify", "verify", lambda: cost):
        checked = source(engine)
        begin(slot, lambda: verifying.verify(model, checked), lambda: "Verifying", engine)


def _report(done: Verification) -> None:
    (st.success if done.settled else st.error)(plain(done.headline))
    if done.changes:
        show_diff(done.before, done.after)
    for change in done.changes:
        if change.why:
            st.caption(plain(f"{change.verb} “{change.entry.key or change.entry.text}”: {change.why}."))
    for passed in done.left_alone:
        st.caption(plain(f"Left alone: {passed.text} ({passed.why.lower()})"))
