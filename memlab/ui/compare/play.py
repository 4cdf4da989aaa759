"""Playing a comparison turn by turn: the conversation, the charts and the sidebar advance together."""

import time

import streamlit as st

from memlab.charts.tokens import token_growth
from memlab.formatting import clipped
from memlab.lab.record import RunRecord
from memlab.lab.tables import so_far_table
from memlab.lab.view import View
from memlab.probes.verdicts import LOOKS, state_of
from memlab.ui.shared import chart, state
from memlab.ui.shared.text import plain, verbatim

SECONDS_PER_TURN = 1.6


def play(record: RunRecord, view: View) -> None:
    last = len(record.exchanges) - 1
    turn = view.turn = min(view.turn or 0, last)
    playing = st.session_state.playing = st.session_state.get("playing", False) and turn < last

    def move(to: int, go_on: bool = False) -> None:
        view.turn, st.session_state.playing = to, go_on

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", icon=":material/skip_previous:", on_click=move, args=(turn - 1,), disabled=turn == 0)
        st.button(
            "Pause" if playing else "Run",
            icon=":material/pause:" if playing else ":material/play_arrow:",
            type="primary",
            key="play-pause",
            on_click=move,
            args=(0 if turn == last else turn, not playing),
        )
        st.button("Step", icon=":material/skip_next:", on_click=move, args=(turn + 1,), disabled=turn == last)
        if last:
            binding = state.synced("play-turn", turn + 1, lambda number: move(number - 1))
            st.slider("Turn", 1, last + 1, format="turn %d", label_visibility="collapsed", **binding)

    exchange = record.exchange(record.played[0], turn) if record.settings.live else record.exchanges[turn]
    with st.container(height=155, border=False):
        verbatim(("↻ The agent restarts.\n" if turn in record.restarts else "") + exchange.text, max_height=150)
    chart.show(token_growth(record, until=turn, height=270), "played-tokens", alt="Input tokens up to this turn")
    for number, probe in enumerate(record.scenario.probes):
        if record.asked_after(probe) == turn:
            verdicts = ", ".join(f"{r.name} {LOOKS[state_of(r.probes[number])].word}" for r in record.played)
            st.markdown(f"**Probe:** {plain(clipped(probe.question, 120))} :gray[{plain(verdicts)}]")
    st.dataframe(so_far_table(record, turn, state.price(), state.caching()), hide_index=True, height="content")
    if playing:
        _advance(view, time.monotonic())


@st.fragment(run_every=SECONDS_PER_TURN / 4)
def _advance(view: View, drawn_at: float) -> None:
    if time.monotonic() - drawn_at >= SECONDS_PER_TURN and view.turn is not None and st.session_state.playing:
        view.turn += 1
        st.rerun()
