"""Playing a comparison turn by turn, for a class: the turn, and each strategy's request, cost and answers."""

import time
from html import escape

import streamlit as st

from memlab.base.formatting import clipped, money
from memlab.conversation.sent import Ranges
from memlab.lab.charts.style import glyph
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.record import RunRecord
from memlab.lab.playback import Moment, asked_at, moments, next_asked, text_sent
from memlab.lab.probes.result import LOOKS, state_of
from memlab.lab.results.names import explanation, plain_name, short_name
from memlab.lab.view import View
from memlab.ui.compare.state import close_dialog, open_dialog, page, results_of
from memlab.ui.shared import state
from memlab.ui.shared.layout import row, show_chart
from memlab.ui.shared.text import plain, verbatim
from memlab.ui.sidebar import editor

SECONDS_PER_TURN = 1.6
_TURN_PIXELS = 104
_FAINT = ".4"
_OWN_MESSAGE = -1


def play(record: RunRecord, view: View) -> None:
    last = len(record.exchanges) - 1
    turn = view.turn = min(view.turn or 0, last)
    page().playing &= turn < last
    _transport(view, turn, last)
    exchange = record.exchange(record.played[0], turn) if record.settings.live else record.exchanges[turn]
    with st.container(height=_TURN_PIXELS, border=False):
        restart = "↻ The agent restarts.\n" if turn in record.restarts else ""
        verbatim(restart + exchange.text, [restart.strip()], _TURN_PIXELS - 2)
    with row(height=42, border=False, wrap=False):
        question = _question(record, turn)
        st.button("Read what it sends", on_click=open_dialog, args=("sent",))
    st.html(_board(record, moments(results_of(record), turn, question), turn))
    st.caption("A solid turn is sent word for word. A pale one is fetched, shortened, or stands behind a note.")
    if turn:
        show_chart(token_growth(record, until=turn, height=270), "played-tokens", alt="Input tokens up to this turn")
    if page().dialog == "sent":
        _exact_text(record, turn, question)
    if page().playing:
        _advance(view, turn, time.monotonic())


def _transport(view: View, turn: int, last: int) -> None:
    playing = page().playing

    def move(to: int, go_on: bool = False) -> None:
        view.turn, page().playing = to, go_on

    with row(gap="xsmall"):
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


def _question(record: RunRecord, turn: int) -> int | None:
    """Offer the requests of this turn, and give the number of the chosen probe, or None for the turn's own message."""
    numbers, probes = asked_at(record, turn), record.scenario.probes
    if not numbers:
        coming = next_asked(record, turn)
        later = "" if coming is None else f" The next test question comes at turn {coming + 1}."
        st.markdown(f":gray[What is sent with this message.{later}]", width="stretch")
        return None
    titles = {
        number: f"Question {place} of {len(numbers)}: {clipped(probes[number].question, 200)}"
        for place, number in enumerate(numbers, 1)
    }
    titles[_OWN_MESSAGE] = "This turn's own message"
    chosen = st.selectbox("Request", list(titles), format_func=titles.__getitem__, label_visibility="collapsed")
    return None if chosen == _OWN_MESSAGE else chosen


def _board(record: RunRecord, rows: list[Moment], turn: int) -> str:
    turns, asked = len(record.exchanges), any(moment.probe for moment in rows)
    heading = ("", "Turns it sends", "Tokens", "Its answer" if asked else "", "Cost so far", "Remembered")
    lines = ["".join(f'<span role="columnheader">{title}</span>' for title in heading)]
    for moment in rows:
        result, colour = moment.result, escape(moment.result.colour)
        name = f"<b>{escape(short_name(result.name, record.settings.budget))}</b> <small>{escape(result.name)}</small>"
        strip = _marks(moment.in_part, turns, f"{colour};opacity:{_FAINT}") + _marks(moment.whole, turns, colour)
        texts = (
            f'<span title="{escape(explanation(result.name))}"><span style="color:{colour}">{glyph(result)}</span> '
            f"{name}</span>",
            f'<span class="strip" style="--now:{(turn + 1) / turns:.2%}">{strip}</span>',
            f"{moment.tokens:,}",
            _answer(moment),
            money(moment.cost),
            str(moment.delivered) if moment.delivered.total else "",
        )
        lines.append("".join(f'<span role="cell">{text}</span>' for text in texts))
    body = "".join(f'<div role="row">{line}</div>' for line in lines)
    style = f"--rows:{len(rows)};--answers:{'1fr' if asked else '0'}"
    return f'<div class="play-board" role="table" style="{style}">{body}</div>'


def _marks(ranges: Ranges, turns: int, background: str) -> str:
    return "".join(
        f'<i style="left:{start / turns:.2%};width:{(stop - start) / turns:.2%};background:{background}"></i>'
        for start, stop in ranges
    )


def _answer(moment: Moment) -> str:
    if moment.probe is None:
        return ""
    reply = escape(clipped(moment.probe.answer or "", 300))
    return f'{LOOKS[state_of(moment.probe)].badge} <span title="{reply}">{reply}</span>'


@st.dialog("What it sends", width="large", on_dismiss=close_dialog)
def _exact_text(record: RunRecord, turn: int, question: int | None) -> None:
    results = {result.name: result for result in record.played}
    name = st.pills(
        "Strategy",
        list(results),
        default=next(iter(results)),
        required=True,
        format_func=lambda name: plain(plain_name(name, record.settings.budget)),
        label_visibility="collapsed",
    )
    answers = () if question is None else record.scenario.probes[question].answers
    verbatim(text_sent(record, results[name], turn, question) or "(nothing but the instructions and message)", answers)


@st.fragment(run_every=SECONDS_PER_TURN / 4)
def _advance(view: View, turn: int, drawn_at: float) -> None:
    if page().playing and view.turn == turn and time.monotonic() - drawn_at >= SECONDS_PER_TURN:
        if editor.is_open():
            page().playing = False
        else:
            view.turn = turn + 1
        st.rerun()
