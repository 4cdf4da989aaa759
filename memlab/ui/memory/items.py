"""The Memory page's list of items, with editing, and its trial query."""

from collections.abc import Sequence

import streamlit as st

from memlab.base.formatting import clipped, counted
from memlab.lab.inspection.inspector import Inspector, ListedItem
from memlab.lab.inspection.review import MergedReview
from memlab.ui.learning import review
from memlab.ui.memory.choice import ChosenMemory, changed, date_text, table_height
from memlab.ui.shared.text import guarded, plain, verbatim

_LISTED = 500
_SOURCE_TURNS = 4
_TEXT = st.column_config.TextColumn(width="large")
KINDS_OF_MEMORY = """
| Kind | What it holds | For example | In memlab |
|---|---|---|---|
| **Short‑term** | This conversation, in the prompt | "The second option" | `full`, `window`, `summary` |
| **Long-term** | Whatever outlives a restart | Last month's messages | `serialized`, `vector`, `search-tool`, `fused` |
| **Episodic** | What happened, and when | "In March we chose the boat" | `episodic` |
| **Semantic** | What is true, whenever it was learnt | "She lives in Bristol" | `semantic`, `facts`, `hybrid` |
| **Procedural** | How to do things well | "Ask for quarters as Q1 to Q4" | `mental-model` |

The last three are kinds of long-term memory, and each of those strategies also sends the last turns as its
short-term memory. Semantic *memory* is not semantic *search*: `vector` searches by meaning, but what it holds is the
raw conversation.
"""


def stored(choice: ChosenMemory, inspector: Inspector) -> None:
    entries = inspector.entries()
    if not entries:
        st.info(plain(f"Nothing is stored for {choice.memory.user_id}."))
        return
    _conflicts(inspector)
    rows = [
        {"Item": e.text, "Store": e.shelf.title, "Type": e.type}
        | {"Turn": _turns_text(choice.memory.turns_of(e.turns)), "Said": date_text(e.item.when)}
        for e in entries
    ]
    picked = st.dataframe(
        rows,
        height=table_height(len(rows), 7),
        column_config={"Item": _TEXT},
        key=f"memory:rows:{choice.key}",
        on_select="rerun",
        selection_mode="single-row",
    ).selection.rows
    picked = [row for row in picked if row < len(entries)]
    numbers = list(dict.fromkeys([*picked, *range(len(entries))[-_LISTED:]]))
    number = st.selectbox(
        plain(f"Edit or delete one of the {counted(len(entries), 'item')} held for {choice.memory.user_id}"),
        numbers,
        index=0 if picked else None,
        format_func=lambda n: f"{n + 1}. {clipped(entries[n].text, 100)}",
        placeholder="Tick a row, or type to search",
        key=f"memory:item:{choice.key}:{picked}",
    )
    if number is not None:
        with st.container(border=True):
            _item(choice, inspector, entries[number])


def query(choice: ChosenMemory, inspector: Inspector) -> None:
    saved = choice.memory
    left, right = st.columns([4, 1])
    text = left.text_input("Message", next(iter(saved.questions), ""), key=f"memory:query:{choice.source.key}")
    budget = right.number_input("Budget (tokens)", 1, 1_000_000, saved.budget or 150, 50, key="memory:budget")
    if not text.strip():
        st.info("Type a message to see what this memory would send with it.")
        return
    context = inspector.context(text, budget)
    if hits := inspector.hits(text):
        sent = context.text
        rows = [
            {"Sent": hit.item.text in sent, "Item": hit.item.text, "Store": hit.item.shelf.title}
            | {"Match": hit.match, "Score": hit.score}
            for hit in hits
        ]
        columns = {
            "Item": _TEXT,
            "Match": st.column_config.NumberColumn(format="%.2f"),
            "Score": st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=1),
        }
        st.dataframe(rows, height=table_height(len(rows), 6), column_config=columns)
        st.caption(
            "Match is by meaning and shared words (for a fact, words alone). Score is the match scaled by age, and "
            "by confidence for a fact. A good item is not sent if it does not fit, or if another says the same."
        )
    else:
        st.caption("No item was scored for this message.")
    limit = "it ignores the budget" if inspector.memory.strategy.ignores_budget else f"the budget is {budget:,}"
    st.markdown(f"**What the model is sent:** {counted(context.tokens(inspector.kit.count), 'token')}; {limit}")
    verbatim(context.text or "Nothing.")


def _conflicts(inspector: Inspector) -> None:
    found = MergedReview(inspector.shelves, inspector.kit.folder)
    conflicts, removals = len(found.conflicts()), len(found.removals())
    if conflicts or removals:
        label = f"{counted(conflicts, 'possible conflict')}, and {counted(removals, 'item')} that can be put back"
        with st.expander(label, icon=":material/rule:", key="memory:conflicts"):
            review.of_store(found, changed)


def _item(choice: ChosenMemory, inspector: Inspector, entry: ListedItem) -> None:
    key, turns = f"{choice.key}:{entry.shelf.title}:{entry.item.id}", choice.memory.turns
    left, right = st.columns(2)
    with right:
        sources = [turns[n] for n in entry.turns[-_SOURCE_TURNS:] if n < len(turns)]
        numbers = _turns_text(choice.memory.turns_of(entry.turns))
        st.caption(f"From turn {numbers} of the transcript" if sources else "It names no turn.")
        if sources:
            verbatim("".join(dict.fromkeys(turn.body for turn in sources)), [entry.editable], 130)
        if copies := inspector.copies(entry):
            st.caption("What you take out of it is also taken out of:")
            verbatim(
                "\n".join(f"{found.shelf.title}: {clipped(found.text, 140)}" for found, _ in copies), max_height=110
            )
    with left:
        label = f"Value of {entry.item.key}" if entry.item.key else "Text"
        text = st.text_area(
            plain(label), entry.editable or entry.text, key=f"memory:text:{key}", disabled=not entry.editable
        )
        with st.container(horizontal=True):
            save = st.button("Save", disabled=not entry.editable, icon=":material/save:")
            delete = st.button("Delete", icon=":material/delete:")
    if save and not text.strip():
        st.warning("The text is empty. To remove the item, press Delete.")
    elif save or delete:
        with guarded():
            inspector.change(entry, "" if delete else text)
            where = "the chat's transcript" if choice.source.is_chat else "the transcript and the saved run"
            changed(f"{'Deleted' if delete else 'Saved'}. The original words still stand in {where}.")


def _turns_text(turns: Sequence[int]) -> str:
    if len(turns) > 2 and list(turns) == list(range(turns[0], turns[-1] + 1)):
        return f"{turns[0] + 1}–{turns[-1] + 1}"
    return ", ".join(str(turn + 1) for turn in turns)
