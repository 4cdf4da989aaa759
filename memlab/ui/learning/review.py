"""Possible conflicts, removals and what was noticed but not kept, each with the click that settles it."""

from collections.abc import Callable, Sequence

import streamlit as st

from memlab.base.files import digest
from memlab.base.formatting import clipped
from memlab.conversation.review import Conflict, Held, Keep, Removal, Reviewable, short_day
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.mental_model.changes import PassedOver
from memlab.mental_model.document import parse
from memlab.mental_model.learner import record_lesson
from memlab.mental_model.ledger import Noticed
from memlab.mental_model.library import NamedModel
from memlab.ui.shared.layout import row
from memlab.ui.shared.text import plain

Done = Callable[[str], object]
"""What to do after a click, given its outcome in words."""

_LISTED = 30


def of_model(model: NamedModel) -> None:
    of_store(model.file, _toast)
    if waiting := model.file.peek().ledger.noticed:
        st.markdown(f"**Noticed ({len(waiting)})** :gray[The agent is sent none of these until you keep it.]")
        for noticed in reversed(waiting):
            _noticed(model, noticed, "page")


def newest(model: NamedModel, previous: str) -> int:
    """Draw the sidebar's cards, and count them: what the last change left to decide, and the newest thing noticed."""
    review, before = model.file, {entry.id for entry in parse(previous).entries}
    conflicts, removed = review.conflicts(), [old for old in review.removals() if old.item.id in before]
    noticed = model.file.peek().ledger.noticed
    is_new = bool(conflicts) and conflicts[-1].later.id not in before
    if removed and not is_new:
        _removal(review, removed[-1], "sidebar", _toast, "Removed: ")
    elif conflicts:
        _conflict(review, conflicts[-1], "sidebar", _toast)
    if noticed:
        _noticed(model, noticed[-1], "sidebar", ":violet[**Noticed:**] ")
    drawn = bool(removed or conflicts) + bool(noticed)
    if more := len(noticed) + len(conflicts) + len(removed) - drawn:
        st.caption(f"And {more} more, under Learning > Conflicts.")
    return drawn


def left_out(model: NamedModel, passed_over: Sequence[PassedOver]) -> None:
    """List what was left out, each with its reason and a button that keeps it after all."""
    held = {entry.text for entry in model.file.peek().document.entries}
    left = {passed.text: passed for passed in passed_over if passed.text not in held}
    for text, passed in list(left.items())[-_LISTED:]:
        if _row(text, passed.why, "Keep it" if passed.keepable else "", f"left-out:{digest(text)}"):
            _keep(model, text)
    if len(left) > _LISTED:
        st.caption(f"The newest {_LISTED} are shown. `memlab improve` lists them all.")


def _noticed(model: NamedModel, noticed: Noticed, place: str, label: str = "") -> None:
    key = f"{place}:noticed:{digest(noticed.text)}"
    with st.container(border=True, gap="xxsmall"):
        st.markdown(f":small[{label}{plain(noticed.text)}]")
        with row(gap="xsmall"):
            if st.button("Keep", f"{key}:keep", help=plain(f"{noticed.why}."), size="small"):
                _keep(model, noticed.text)
            if st.button("Dismiss", f"{key}:dismiss", size="small"):
                model.file.dismiss(lambda other: other.text == noticed.text)
                _toast("Dismissed.")


def _keep(model: NamedModel, text: str) -> None:
    changes = record_lesson(model, text, upkeep_for(Engine()))  # the built-in engine, so a click costs nothing
    model.file.dismiss(lambda noticed: noticed.text == text)
    _toast("Kept." if changes else "The mental model says that already.")


def of_store(store: Reviewable, done: Done) -> None:
    st.caption("An entry is replaced only when a later one plainly rules it out. In doubt both stay, and you choose.")
    conflicts, removals = store.conflicts(), store.removals()
    left, right = st.columns(2)
    with left:
        st.markdown(f"**Possible conflicts ({len(conflicts):,})**" + _shown(conflicts))
        for conflict in conflicts[: -_LISTED - 1 : -1]:
            _conflict(store, conflict, "page", done)
    with right:
        st.markdown(f"**Removed ({len(removals):,})**" + _shown(removals))
        for removal in removals[: -_LISTED - 1 : -1]:
            _removal(store, removal, "page", done)


def _shown(items: Sequence[object]) -> str:
    return f" :gray[The newest {_LISTED} are shown.]" if len(items) > _LISTED else ""


def _conflict(store: Reviewable, conflict: Conflict, place: str, done: Done) -> None:
    key = f"{place}:conflict:{digest(repr(conflict))}"
    choices: dict[Keep, str] = {"earlier": "Keep 1", "later": "Keep 2", "both": "Keep both"}
    with st.container(border=True, gap="xxsmall"):
        lines = [f":orange[**Possible conflict.**] :gray[{plain(conflict.why)}.]"]
        lines += [f"**{n}** {_dated(side)}" for n, side in enumerate((conflict.earlier, conflict.later), 1)]
        st.markdown("  \n".join(f":small[{text}]" for text in lines))
        with st.container(horizontal=True, gap="xsmall"):
            chosen = [keep for keep, label in choices.items() if st.button(label, f"{key}:{keep}", size="small")]
    for keep in chosen:
        store.settle(conflict, keep)
        done("Both stay." if keep == "both" else "The other one is removed, and can be put back.")


def _removal(store: Reviewable, removal: Removal, place: str, done: Done, label: str = "") -> None:
    said = f". Said {short_day(removal.item.when)}" if removal.item.when and not label else ""
    if _row(label + removal.item.text, removal.why + said, "Put back", f"{place}:back:{digest(repr(removal))}"):
        store.put_back(removal)
        done("It is back.")


def _row(text: str, why: str, action: str, key: str) -> bool:
    with row(border=True, gap="xsmall", wrap=False):
        st.markdown(f":small[{plain(clipped(text, 300))}]  \n:small[:gray[{plain(why.rstrip('.'))}.]]", width="stretch")
        return bool(action) and st.button(action, key, size="small")


def _dated(item: Held) -> str:
    text = plain(clipped(item.text, 300))
    return f"{text} :gray[({short_day(item.when).replace(' ', chr(160))})]" if item.when else text


def _toast(outcome: str) -> None:
    st.toast(outcome)
    st.rerun()
