"""What a live comparison adds to Compare: how each strategy's agent used its tools."""

import streamlit as st

from memlab.base.formatting import clipped, counted
from memlab.builtin.routing import WHAT_A_MODEL_ADDS, WHAT_IT_IS
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.results.live_scores import live_table


def show(record: RunRecord) -> None:
    """Show how a live run used its tools, in the turns that it played. A replay shows nothing."""
    heading, *rows = live_table(record)
    if not rows:
        return
    with st.container(border=True):
        st.subheader("Tools, retries and steps", anchor=False)
        st.dataframe([dict(zip(map(str.capitalize, heading), row, strict=True)) for row in rows], hide_index=True)
        st.caption(
            "Tool choice: turns in which the calls that worked were just the scripted ones. Tool order: the mean F1 "
            "of their sequence. Both are scored on the turns that every strategy finished, and "
            "need a toolset and scripted tools. A step is one model request; a retry is a call that a tool sent back."
        )
        if record.settings.builtin:
            st.caption(f"{WHAT_IT_IS} {WHAT_A_MODEL_ADDS}")
        with st.expander("Turn by turn"):
            played = {result.name: result for result in record.results if result.turns}
            name = st.selectbox("Strategy", list(played), key="live:strategy")
            narrow = {"Message": st.column_config.TextColumn(width="medium")}
            st.dataframe(_turns(record, played[name]), hide_index=True, column_config=narrow)


def _turns(record: RunRecord, result: StrategyResult) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for position, turn in enumerate([*result.turns]):
        scripted = record.exchanges[position]
        if live := turn.live:
            searched = counted(live.memory_searches, "memory search", "memory searches")
            called = [searched, *live.tools] if live.memory_searches else live.tools
            own = result.held.get(position)
            rows.append(
                {
                    "Turn": position + 1,
                    "Message": clipped(scripted.user, 200),
                    "As scripted": {True: "yes", False: "no", None: "not scored"}[live.choice],
                    "Expected": ", ".join(call.name for call in scripted.tools if not call.failed),
                    "Called": ", ".join(called),
                    "Steps": live.steps,
                    "Retries": live.retries,
                    "Reply": live.note or clipped(own.assistant if own else "", 400),
                }
            )
    return rows
