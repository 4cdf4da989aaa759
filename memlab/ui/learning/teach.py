"""Teaching by hand: recording a lesson, and editing the self-improvement agent's prompt."""

import streamlit as st

from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.mental_model.changes import Change
from memlab.mental_model.document import MAX_LINES
from memlab.mental_model.learner import record_lesson
from memlab.mental_model.library import NamedModel
from memlab.mental_model.planning import sections_prompt
from memlab.mental_model.starting_points import starting_point
from memlab.ui.shared import background, state
from memlab.ui.shared.real_model import offer_local_model
from memlab.ui.shared.text import plain, verbatim


def record_a_lesson(model: NamedModel) -> None:
    connection = state.connection()
    with st.form("lesson"):
        text = st.text_input("Type a correction. It is filed in the right section.", placeholder="Prices are in cents")
        if not connection.builtin:
            st.caption(plain(f"One call to {connection.model} chooses the section."))
        engine = state.new_engine() if st.form_submit_button("Record it", type="primary") else None

    def record(engine: Engine) -> list[Change]:
        return record_lesson(model, text, upkeep_for(engine))

    changes = background.result_of(f"lesson:{model.name}", None, engine, record, lambda: "Filing it")
    if changes == []:
        st.info("The mental model says that already, so nothing was written.")
    for change in changes or []:
        (st.warning if change.doubts else st.success)(plain(str(change)))


def settings(model: NamedModel) -> None:
    saved = model.settings
    shipped = starting_point(saved.starting_point)
    with st.form(f"settings:{model.name}:{hash(saved.prompt)}"):
        prompt = st.text_area("The self-improvement prompt", saved.prompt or shipped.prompt, height=150)
        if state.connection().builtin:
            st.caption("Only a real model reads this prompt. The built-in learner picks sentences.")
        with st.container(horizontal=True):
            every = st.number_input("Learn every N exchanges", 1, 1000, saved.every)
            max_lines = st.number_input("Stay under N lines", 10, MAX_LINES, saved.max_lines)
            confidence = st.number_input("Improve applies from", 0.0, 1.0, saved.confidence, 0.05)
        at_end = st.toggle("Improve by itself at a chat session's end", saved.improve_at_session_end)
        with st.container(horizontal=True):
            saving = st.form_submit_button("Save", type="primary")
            restoring = st.form_submit_button("Restore the original prompt")
    if saving or restoring:
        own = "" if restoring or prompt.strip() == shipped.prompt.strip() else prompt.strip()
        chosen = {"every": every, "max_lines": max_lines, "confidence": confidence, "improve_at_session_end": at_end}
        model.configure(prompt=own, **chosen)
        st.toast("Saved. It applies from the next exchange of a chat.")
        st.rerun()
    if state.connection().builtin:
        offer_local_model("learning-settings")
    with st.expander("The whole instruction, with its sections"):
        verbatim(sections_prompt(model.start, saved.max_lines))
