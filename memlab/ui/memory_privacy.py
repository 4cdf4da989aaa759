"""The Memory page's controls over a user's data: forget a topic, export, erase."""

from collections.abc import Sequence

import streamlit as st

from memlab.files import safe_name
from memlab.formatting import counted, listed
from memlab.inspection import inspector as inspection
from memlab.inspection.sources import Source
from memlab.learning import library
from memlab.models.engine import Engine
from memlab.ui.memory_choice import Choice, changed, engine, table_height
from memlab.ui.text import guarded, plain

_STILL_STANDS = (
    "**Where it still stands.** These controls clear stores: vectors, facts with their history, episodes, summaries "
    "and saved turns. They do not change a chat's transcript (delete the chat on Chat), a saved run (delete it on "
    "Past runs), a scenario file, your downloads, or what a model's provider was sent."
)


def draw(choice: Choice) -> None:
    here = "Every strategy of this " + ("chat" if choice.source.is_chat else "run")
    scope = st.radio(
        "Apply to", [here, "Every run and chat"], horizontal=True, key="memory:scope", label_visibility="collapsed"
    )
    sources = [choice.source] if scope == here else choice.everywhere
    with st.container(border=True), guarded():
        _forget(choice, sources)
    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**Export all**")
        st.caption("Every item, with its type, turns and time, as JSON.")
        st.download_button(
            "Export",
            lambda: inspection.export(sources, choice.user_id, Engine()),
            f"memory-{safe_name(choice.user_id)}.json",
            "application/json",
            icon=":material/download:",
            on_click="ignore",
        )
    with right, guarded():
        user = choice.user_id
        _erase(choice, sources, inspection.models_taught(choice.source, user) if scope == here else library.names(user))
    st.info(_STILL_STANDS, icon=":material/visibility:")


def _forget(choice: Choice, sources: Sequence[Source]) -> None:
    topic = st.text_input(
        "**Forget everything about**",
        placeholder="A topic or a name, such as: my sister. Press Enter for a preview.",
        key=f"memory:topic:{choice.key}",
        autocomplete="off",
    ).strip()
    if not topic:
        return
    with st.spinner("Looking"):
        found = inspection.preview_forgetting(sources, choice.user_id, topic, engine())
    if not found:
        st.info("Nothing stored is about that. Try a word or a name that the item holds.")
        return
    rows = [{"Item": place.text, "Strategy": place.strategy, "In": place.source} for place in found]
    st.dataframe(
        rows, height=table_height(len(rows), 5), column_config={"Item": st.column_config.Column(width="large")}
    )
    st.caption("A turn, an episode or a summary keeps its sentences about other things. This cannot be undone.")
    if st.button(f"Forget it in {counted(len(found), 'item')}", type="primary", icon=":material/delete:"):
        inspection.forget(sources, choice.user_id, topic, engine())
        changed(f"Forgotten in {counted(len(found), 'item')}. It still stands in the transcript and in any saved run.")


def _erase(choice: Choice, sources: Sequence[Source], models: list[str]) -> None:
    st.markdown("**Erase this user**")
    named = f", and {counted(len(models), 'mental model')}: {listed(f'“{name}”' for name in models)}" * bool(models)
    sure = st.checkbox(
        plain(f"Delete all that is stored for {choice.user_id}{named}"), key=f"memory:sure:{choice.key}:{models}"
    )
    if st.button("Erase", disabled=not sure, icon=":material/person_remove:"):
        inspection.erase(sources, choice.user_id, models)
        changed(f"Erased {choice.user_id}. What they said still stands in the transcript and in any saved run.")
