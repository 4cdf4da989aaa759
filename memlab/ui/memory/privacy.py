"""The Memory page's controls over a user's data: forget a topic, export, erase."""

import streamlit as st

from memlab.base.files import safe_name
from memlab.base.formatting import clipped, counted, listed
from memlab.engine.engine import Engine
from memlab.lab.inspection.privacy import UserData
from memlab.ui.memory.choice import ChosenMemory, changed, inspection
from memlab.ui.shared import state
from memlab.ui.shared.layout import download
from memlab.ui.shared.text import guarded, plain

_STILL_STANDS = (
    "**Where it still stands.** Forgetting a topic clears the stores, but not a chat's transcript. Erasing a user "
    "deletes their chats too. Neither changes a saved run (delete it on Past runs), a scenario file, your downloads, "
    "or what a model's provider was sent."
)
_MOST_RELATED = 20


def draw(choice: ChosenMemory) -> None:
    here = "Every strategy of this " + ("chat" if choice.source.is_chat else "run")
    scope = st.radio(
        "Apply to", [here, "Every run and chat"], horizontal=True, key="memory:scope", label_visibility="collapsed"
    )
    everywhere = scope != here
    data = UserData(choice.memory.user_id, choice.everywhere if everywhere else [choice.source], everywhere)
    with st.container(border=True), guarded():
        _forget(choice, data)
    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**Export all**")
        st.caption("Every item, with its type, turns and time, as JSON.")
        download("Export", f"memory-{safe_name(data.user_id)}.json", lambda: data.export(Engine()))
    with right, guarded():
        _erase(choice, data)
    st.info(_STILL_STANDS, icon=":material/visibility:")


def _forget(choice: ChosenMemory, data: UserData) -> None:
    topic = st.text_input(
        "**Forget everything about**",
        placeholder="A topic or a name, such as: my sister. Press Enter for a preview.",
        key=f"memory:topic:{choice.key}",
        autocomplete="off",
    ).strip()
    if not topic:
        return
    # A chat may have gone on in another tab, and nothing may be erased that was not shown.
    wanted = (choice.key, topic, data.models, [len(memory.turns) for memory in data.memories])
    engine = inspection().engine
    with st.spinner("Looking"):
        going, related = state.remembered("memory:preview", wanted, lambda: data.preview(topic, engine))
    if not (going or related):
        st.info("Nothing stored is about that. Try a word or a name that the item holds.")
        return
    related = dict(list(related.items())[:_MOST_RELATED])
    with st.container(height=200 if len(going) + len(related) > 6 else "content", gap=None, border=False):
        spared = [text for text, places in going.items() if not _ticked(choice, topic, text, places, True)]
        if related:
            st.markdown(":small[:gray[These are only near the topic. They stay unless you tick them.]]")
        taken = [text for text, places in related.items() if _ticked(choice, topic, text, places, False)]
    st.caption("What is ticked goes, and a reply goes with the message that it answers. This cannot be undone.")
    number = len(going) - len(spared) + len(taken)
    items = counted(number, "item")
    if st.button(f"Erase {items} for good", type="primary", icon=":material/delete:", disabled=not number):
        data.forget(topic, engine, spared, taken)
        changed(f"Erased {items}. The words still stand in the transcript and in any saved run.")


def _ticked(choice: ChosenMemory, topic: str, text: str, places: list[str], at_first: bool) -> bool:
    label = f"{plain(clipped(text, 300))} :gray[({plain(', '.join(places))})]"
    return st.checkbox(label, at_first, key=f"erase:{choice.key}:{topic}:{text}")


def _erase(choice: ChosenMemory, data: UserData) -> None:
    st.markdown("**Erase this user**")
    parts = [f"all that is stored for {data.user_id}"]
    if data.everywhere or choice.source.is_chat:
        parts.append("all their chats" if data.everywhere else "this chat")
    if models := data.models:
        parts.append(f"{counted(len(models), 'mental model')}: {listed(f'“{name}”' for name in models)}")
    sure = st.checkbox(plain(f"Delete {listed(parts)}"), key=f"memory:sure:{choice.key}:{parts}")
    if st.button("Erase", disabled=not sure, icon=":material/person_remove:"):
        data.erase()
        if choice.source.is_chat:
            inspection().source = None
        changed(f"Erased {data.user_id}. What they said still stands in any saved run.")
