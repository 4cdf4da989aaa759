"""The editors of a scenario's turns, probes and details, and generating its probes anew."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit import column_config as column

from memlab.base.formatting import counted
from memlab.lab.probes import editing
from memlab.lab.probes.generated import COUNT, Generated, questions
from memlab.ui.scenarios.drafts import EditedTable, ScenarioDraft
from memlab.ui.shared import background, state
from memlab.ui.shared.layout import bullets, row
from memlab.ui.shared.real_model import offer_to_write_probes
from memlab.ui.shared.text import plain, show_errors, warn

_HEIGHT, _WARNINGS_SHOWN = 330, 3
_QUESTION_WIDTH, _CHARACTERS_A_LINE, _MOST_LINES = 380, 56, 5
_TYPES = {"place": "float64", "opens_session": "boolean", "generated": "boolean"}
_TURNS = {
    "place": column.NumberColumn("#", width=44, format="%g", help="The order. Type 2.5 to go between 2 and 3."),
    "id": column.TextColumn("Id", width=52, disabled=True, help="What a probe's evidence names"),
    "opens_session": column.CheckboxColumn("New session", width=114, default=False),
    "date": column.TextColumn("Date", width=90, help="Of a new session: 2026-03-02, or 2026-03-02 14:30"),
    "user": column.TextColumn("User", width=240),
    "assistant": column.TextColumn("Assistant", width=190),
    "tools": column.TextColumn("Tools", width=70, help='JSON: [{"name": "search", "args": {}, "result": "…"}]'),
}
_PROBES = {
    "id": column.TextColumn("Id", width=44, disabled=True),
    "question": column.TextColumn("Question", width=_QUESTION_WIDTH),
    "answers": column.TextColumn("Answers", width=115, help="Any one is right. Empty: “I don't know” is right."),
    "evidence": column.TextColumn("Evidence", width=96, help="t3, or t3.user, t3.assistant or t3.tools"),
    "stale": column.TextColumn("Stale", width=70, help="Values that were once true"),
    "kind": column.TextColumn("Kind", width=90, help="Any word; the charts group by it"),
    "after": column.TextColumn("After", width=68, help="The turn after which it is asked, or `end`. Empty: the last."),
    "generated": column.CheckboxColumn(
        "Generated", width=102, default=False, help="Generate probes replaces these, unless you have reworded them"
    ),
    "original": None,  # hidden
}
MOST_PROBES = 60


def turns(draft: ScenarioDraft) -> None:
    draft.turns.on_screen()
    draft.turns.rows = draft.added_turns.named(_edited(draft.turns, _TURNS, "The turns"))
    st.caption(
        "Double-click a cell to edit it. The last row adds a turn, whose id shows under Preview. To delete a row, "
        "tick it at the left and press Delete."
    )


def probes(draft: ScenarioDraft) -> None:
    draft.probes.on_screen()
    longest = max((len(cells["question"] or "") for cells in draft.probes.start), default=0)
    lines = min(longest // _CHARACTERS_A_LINE + 1, _MOST_LINES)
    # A table wraps its text only in rows of more than 64 pixels.
    draft.probes.rows = _edited(draft.probes, _PROBES, "The probes", max(65, 20 * lines + 10) if lines > 1 else None)


def details(draft: ScenarioDraft) -> None:
    def field(name: str) -> dict[str, Any]:
        value = draft.details.get(name, getattr(draft.original, name))
        return state.synced(f"detail-{name}", value, partial(draft.details.__setitem__, name))

    with st.container(horizontal=True):
        st.text_input("Title", **field("title"))
        st.text_input("Description", **field("description"))
    st.text_area("Instructions (the system prompt)", height=150, **field("instructions"))
    st.toggle(
        "Restart the agent between sessions",
        help="Only what a strategy saved survives a restart.",
        **field("restart_between_sessions"),
    )


def problems(draft: ScenarioDraft) -> None:
    """Show what stops the scenario from being used, or else what looks wrong in its probes."""
    if draft.problem:
        show_errors(draft.problem)
    elif len(draft.warnings) <= _WARNINGS_SHOWN:
        warn("\n".join(draft.warnings))
    else:
        with st.expander(f"{counted(len(draft.warnings), 'warning')} about the probes", icon=":material/warning:"):
            st.container(height=240, border=False).markdown(bullets(draft.warnings))


def _edited(
    table: EditedTable, columns: dict[str, Any], about: str, row_height: int | None = None
) -> list[editing.Row]:
    types = {name: _TYPES.get(name, "str") for name in columns}
    edited = st.data_editor(
        pd.DataFrame(table.start, columns=list(columns)).astype(types),
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
        height=_HEIGHT,
        row_height=row_height,
        placeholder="",
        key=table.key,
        alt=about,
    )
    filled = edited.astype(object).where(edited.notna(), None)
    return [dict(zip(columns, cells, strict=True)) for cells in filled.itertuples(index=False)]


def collect(draft: ScenarioDraft) -> None:
    """Follow a model that is writing probes, and take them in once it is done."""
    if written := background.awaited(slot := f"probes:{draft.id}"):
        background.forget(slot)
        _take(draft, written)


def generator(draft: ScenarioDraft) -> None:
    with row():
        if st.button("Generate probes", icon=":material/auto_awesome:"):
            _generate(draft)
        st.caption(plain(draft.note or "Put a bar between several values, as in: 10.0M | 10 million"))


@st.dialog("Generate probes")
def _generate(draft: ScenarioDraft) -> None:
    st.markdown("They replace the generated ones. Those whose question or answers you wrote or changed stay.")
    count = st.slider("How many, at most", 6, MOST_PROBES, COUNT, 3)
    bare = draft.scenario.model_copy(update={"probes": ()})
    seed = draft.seed + 1
    if st.button("Make them by rules (free)", type="primary" if state.connection().builtin else "secondary"):
        _take(draft, questions(bare, None, seed, count))
        st.rerun()
    if state.connection().builtin:
        st.caption(
            "Rules quote the conversation, and leave a gap or ask what was replied. A real model, chosen on the Models "
            "page, writes freer questions, with changed values and unanswerable ones."
        )
        return
    st.caption(plain(f"Or have {state.connection().model} write them. Parts of the conversation are sent to it."))
    offer_to_write_probes(f"probes:{draft.id}", bare, "Write them", live=True, seed=seed, count=count)


def _take(draft: ScenarioDraft, generated: Generated) -> None:
    made = generated.scenario.probes
    draft.probes = EditedTable(editing.with_generated(draft.probes.rows, made))
    draft.seed += 1
    draft.note = generated.note or f"Rules made {counted(len(made), 'probe')}."
