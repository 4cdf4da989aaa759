"""Checking the mental model against a source of truth."""

from collections.abc import Callable

import streamlit as st

from memlab.base.formatting import clipped, counted, listed
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.mental_model import library
from memlab.mental_model.library import NamedModel
from memlab.mental_model.verify import findings
from memlab.mental_model.verify.database import Schema, demo_database, demo_model_text, read_database
from memlab.mental_model.verify.findings import CheckedEntry, RecentSessions, SourceOfTruth, Verification
from memlab.mental_model.verify.key_files import SECTION, KeyFiles
from memlab.ui.learning.inputs import choose_sessions, chosen, engine_on_click
from memlab.ui.shared import background, state
from memlab.ui.shared.layout import row
from memlab.ui.shared.text import guarded, plain, verbatim
from memlab.ui.sidebar import state as sidebar_state

DEMO_MODEL = "Shop demo"
_COLOURS = {"contradicted": "red", "confirmed": "green", "not checked": "gray", "new": "blue"}


def verify(model: NamedModel) -> None:
    sources = {"Demo database": _demo, "My SQLite file": _own_database, "Key files": _files, "Last sessions": _sessions}
    about = "Check each entry against a source of truth. Nothing is written until you accept it."
    source = st.radio(about, list(sources), horizontal=True, **state.bound(chosen(), "source_of_truth"))
    sources[source](model, f"verify:{model.name}:{source}")


def _demo(model: NamedModel, slot: str) -> None:
    user = model.settings.user_id
    name = DEMO_MODEL if user == library.DEFAULT_USER else f"{DEMO_MODEL} of {user}"[:60]

    def start_over() -> None:
        library.opened(name, user).file.start(demo_model_text(), "agent", "The demo's start")
        sidebar_state.choose(name)
        chosen().demo_migrated = False

    ready = model.name == name
    with row(gap="medium"):
        st.button("Start over" if ready else "Open the demo's model", on_click=start_over)
        migrated = st.toggle(
            "The orders table gains a column", disabled=not ready, **state.bound(chosen(), "demo_migrated")
        )
    if ready:
        _database(model, slot, demo_database(migrated))


def _own_database(model: NamedModel, slot: str) -> None:
    file = st.file_uploader("A SQLite database. A copy is opened read-only, and only its schema is read.")
    if file:
        read = state.remembered("verify-database", file.file_id, lambda: read_database(file.getvalue(), file.name))
        _database(model, slot, read)


def _database(model: NamedModel, slot: str, database: Schema) -> None:
    verbatim("\n".join(f"{name}({', '.join(columns)})" for name, columns in database.tables.items()), max_height=110)
    _report(model, findings.verify(model, database), slot)  # it is free and quick, so it is always up to date


def _files(model: NamedModel, slot: str) -> None:
    named = [entry.key or entry.text for entry in model.file.peek().document.under(SECTION)]
    if not named:
        st.info(f"List the files that it is an expert on under `{SECTION}`, with Edit in the sidebar. For example:")
        verbatim(f"{SECTION}:\n  app/config.py: sets TIMEOUT = 30, and defines load_settings()")
        return
    whole = st.toggle("A whole folder", True, help="Single files come without their paths.")
    uploads = st.file_uploader(
        plain(f"Its key files: {clipped(listed(named), 300)}"),
        accept_multiple_files="directory" if whole else True,
        max_upload_size=2,
        key=f"verify:files:{whole}",
    )
    if files := [(file.name, file.getvalue()) for file in uploads]:
        _with_a_model(model, slot, files, lambda engine: KeyFiles(files, upkeep_for(engine)))


def _sessions(model: NamedModel, slot: str) -> None:
    if sessions := choose_sessions(model, "verify"):
        st.caption("Preferences are checked against what the user said in the last five.")
        _with_a_model(model, slot, sessions, lambda engine: RecentSessions(sessions, upkeep_for(engine)))


def _with_a_model(model: NamedModel, slot: str, inputs: object, source: Callable[[Engine], SourceOfTruth]) -> None:
    cost = f"This is one call to {state.connection().model} with the whole source, its secrets masked."

    def check(engine: Engine) -> Verification:
        return findings.verify(model, source(engine))

    engine = engine_on_click("Verify", "verify", lambda: cost)
    if done := background.result_of(slot, inputs, engine, check, lambda: "Verifying"):
        _report(model, done, slot)


def _report(model: NamedModel, done: Verification, slot: str) -> None:
    keys = {f"{slot}:{change}": change for change in done.changes}

    def write() -> None:
        with guarded():
            outcome = findings.accept(model, done, [c for key, c in keys.items() if st.session_state.get(key)])
            st.toast(f"{counted(len(outcome.changes), 'change')} written. History in the sidebar can undo it.")
            for passed in outcome.passed_over:
                st.toast(plain(f"Not written: {passed.text} ({passed.why.lower()})"), duration="long")
            if outcome.changes:
                background.forget(slot)

    with st.form(f"findings:{slot}", border=False):
        with row(horizontal_alignment="distribute"):
            st.markdown(f"**{plain(done.headline)}**")
            st.form_submit_button("Write the ticked changes", type="primary", on_click=write, disabled=not keys)
        for found in done.findings:
            _finding(found, slot)


def _finding(found: CheckedEntry, slot: str) -> None:
    change = found.change
    badge = f":{_COLOURS[found.mark]}-badge[{found.mark}]"
    with st.container(gap=None):
        st.markdown(f"{badge} {plain(found.entry.text)}  \n:small[:gray[{plain(found.why)}.]]")
        if change:
            action = "Add it" if not change.old else f"Change it to: {change.new.text}" if change.new else "Remove it"
            st.checkbox(plain(action), key=f"{slot}:{change}")
