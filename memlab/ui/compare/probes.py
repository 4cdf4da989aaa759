"""The probe grid, and what lies behind one of its cells."""

import html
from dataclasses import dataclass

import streamlit as st

from memlab.base.formatting import clipped, listed
from memlab.conversation.scenario import Probe
from memlab.lab.charts.bars import probe_grid
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.delivery import evidence_for
from memlab.lab.probes.follow_ups import own_turn
from memlab.lab.probes.result import LOOKS, Look, state_of
from memlab.lab.results.names import plain_name, short_name
from memlab.lab.results.tables import disagreements
from memlab.ui.compare.state import close_dialog, kept, open_dialog, page
from memlab.ui.shared import chart, state
from memlab.ui.shared.text import plain, verbatim

ROWS_PER_PAGE = 25


@dataclass
class _Clicked:
    probe: int = 0
    strategy: str = ""


@st.fragment
def grid(record: RunRecord) -> None:
    played, probes = record.played, record.scenario.probes
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.button("Click a cell for its evidence", type="tertiary", on_click=open_dialog, args=("evidence",))
        narrowed = st.toggle("Only where they disagree", key="only-disagreements")
    numbers = disagreements(record) if narrowed else list(range(len(probes)))
    if not numbers:
        st.info("The strategies agree on every probe.")
        return
    if len(numbers) > ROWS_PER_PAGE:
        total = len(numbers)
        start = st.select_slider(
            "Probes shown",
            range(0, len(numbers), ROWS_PER_PAGE),
            format_func=lambda first: f"{first + 1}–{min(first + ROWS_PER_PAGE, total)}",
        )
        numbers = numbers[start : start + ROWS_PER_PAGE]

    def open_cell() -> None:
        # A second click on a cell takes the selection away, so the cell is remembered apart from the dialog's choices.
        clicked = state.of(_Clicked)
        for point in st.session_state["grid"].selection.points[:1]:
            clicked.probe, clicked.strategy = numbers[round(point["y"])], played[round(point["x"])].name
        page().probe, page().strategy = clicked.probe, clicked.strategy
        open_dialog("evidence")

    figure = kept("grid", record, lambda: probe_grid(record, numbers), numbers)
    chart.show(figure, "grid", on_select=open_cell, selection_mode="points", alt="Each probe's verdict per strategy")
    _legend({state_of(result.probes[number]) for result in played for number in numbers}, bool(record.restarts))
    if page().dialog == "evidence":
        _evidence(record)


@st.dialog("What the model was sent", width="large", on_dismiss=close_dialog)
def _evidence(record: RunRecord) -> None:
    chosen, probes, results = page(), record.scenario.probes, {result.name: result for result in record.played}
    chosen.probe = min(chosen.probe, len(probes) - 1)
    chosen.strategy = chosen.strategy if chosen.strategy in results else next(iter(results))
    with st.container(horizontal=True):
        st.selectbox(
            "Probe",
            range(len(probes)),
            format_func=lambda n: f"{probes[n].id}: {clipped(probes[n].question, 200)}",
            label_visibility="collapsed",
            **state.bound(chosen, "probe"),
        )
        st.selectbox(
            "Strategy",
            list(results),
            format_func=lambda name: f"{short_name(name, record.settings.budget)} ({name})",
            label_visibility="collapsed",
            width=280,
            **state.bound(chosen, "strategy"),
        )
    left, right = st.columns(2)
    with left.container(gap="xsmall"):
        _verdict(record, chosen.probe, results[chosen.strategy])
        _replies(record, chosen.probe)
    with right.container(gap="xsmall", key="evidence"):
        _context(record, chosen.probe, results[chosen.strategy])


def badge(look: Look) -> str:
    return (
        f'<span style="background:{look.colour};color:{look.ink};border-radius:4px;padding:0 .35em;white-space:nowrap" '
        f'title="{html.escape(look.meaning)}">{look.sign} {look.word}</span>'
    )


def _legend(states: set[str], restarts: bool) -> None:
    entries = [f"{badge(look)} {html.escape(look.meaning)}" for name, look in LOOKS.items() if name in states]
    if restarts:
        entries.append("↻ before a question: it was asked after a restart.")
    cells = "".join(f"<div>{entry}</div>" for entry in entries)
    st.html(f'<div style="display:grid;grid-template-columns:1fr 1fr;gap:.2em 1em;font-size:.85rem">{cells}</div>')


def _verdict(record: RunRecord, number: int, result: StrategyResult) -> None:
    probe, found = record.scenario.probes[number], result.probes[number]
    meaning = f"{LOOKS[state_of(found)].meaning} {found.note}"
    if probe.need:
        story = record.story(probe, found.delivered)
        _say(bool(found.delivered), story if found.delivered else f"{story} {meaning}")
        return
    expected = " or ".join(f"“{answer}”" for answer in probe.answers) or "that it is not known"
    outdated = f" (no longer {listed(probe.stale)})" if probe.stale else ""
    asked = _when_asked(record, probe)
    if found.verdict == "right" and found.cause and probe.answers:
        meaning += " The context lacked the evidence, so it may be a guess."
    st.markdown(
        f"**{plain(probe.question)}**  \nExpected: {plain(expected + outdated)} :gray[· {asked}]  \n{plain(meaning)}"
    )
    pieces = record.context(result, found.sent).pieces()
    for item in evidence_for(probe, record.scenario.turns, record.positions):
        absent = "Not there word for word, though the answer is" if found.delivered else "Evidence missing"
        present, quoted = item.found_in(pieces), clipped(" ".join(item.texts), 300)
        place = f"turn {item.position + 1} ({item.reference})"
        _say(present, f"{'Evidence present' if present else absent}, from {place}: {quoted}")


def _when_asked(record: RunRecord, probe: Probe) -> str:
    if (position := own_turn(probe, record.scenario, record.positions)) is not None:
        return f"the user's own message in turn {position + 1}"
    asked = f"asked after turn {record.asked_after(probe) + 1}"
    return f"a generated probe, {asked}" if probe.generated else asked


def _say(good: bool, text: str) -> None:
    show = st.success if good else st.warning
    show(plain(text), icon=":material/check:" if good else ":material/search_off:")


def _replies(record: RunRecord, number: int) -> None:
    cells = []
    for result in record.played:
        found = result.probes[number]
        reply = html.escape(clipped(found.answer or "", 400))
        name = html.escape(plain_name(result.name, record.settings.budget))
        cells.append(f"<b>{name}</b><div>{badge(LOOKS[state_of(found)])} {reply}</div>")
    style = "display:grid;grid-template-columns:fit-content(40%) 1fr;gap:.25em 1em;overflow-wrap:anywhere"
    st.html(f'<div style="{style};font-size:.93rem">{"".join(cells)}</div>')


def _context(record: RunRecord, number: int, result: StrategyResult) -> None:
    probe, found = record.scenario.probes[number], result.probes[number]
    reported = [f"; {call.reported_input:,} in all by the provider" for call in found.calls if call.reported_input]
    st.markdown(f"**What {plain(result.name)} sent** :gray[({found.context_tokens:,} tokens{''.join(reported[:1])})]")
    if probe.need:
        marks = probe.answers[0].split("\n")
    else:
        marks = [text for item in evidence_for(probe, record.scenario.turns, record.positions) for text in item.texts]
        marks += probe.answers if found.delivered else ()
        marks += probe.stale if found.cause == "still-sent" else ()
    verbatim(record.probe_text(result, number) or "(nothing but the instructions and the question)", marks, 430)
