"""The probe grid, and what lies behind one of its cells."""

import html

import streamlit as st

from memlab.charts.fidelity import probe_grid
from memlab.charts.style import glyph
from memlab.formatting import NOT_MEASURED, clipped, listed
from memlab.lab.record import RunRecord, StrategyResult
from memlab.lab.tables import disagreements
from memlab.probes.delivery import evidence_for
from memlab.probes.verdicts import LOOKS, state_of
from memlab.ui.compare.results import kept
from memlab.ui.shared import chart
from memlab.ui.shared.text import plain, verbatim

ROWS_PER_PAGE = 25


@st.fragment
def grid(record: RunRecord) -> None:
    played, probes = record.played, record.scenario.probes
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.subheader("Why each strategy forgot", anchor=False, width="content")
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
        for point in st.session_state["grid"].selection.points[:1]:
            st.session_state["cell-probe"] = numbers[round(point["y"])]
            st.session_state["cell-strategy"] = played[round(point["x"])].name

    figure = kept("grid", record, lambda: probe_grid(record, numbers), numbers)
    chart.show(figure, "grid", on_select=open_cell, selection_mode="points", alt="Each probe's verdict per strategy")
    _legend({state_of(result.probes[number]) for result in played for number in numbers}, bool(record.restarts))

    with st.container(horizontal=True):
        number = st.selectbox(
            "Click a cell, or choose a probe",
            numbers,
            format_func=lambda n: f"{probes[n].id}: {clipped(probes[n].question, 80)}",
            key="cell-probe",
        )
        name = st.selectbox("and a strategy", [result.name for result in played], key="cell-strategy", width=220)
    cell(record, number, next(result for result in played if result.name == name))


def _legend(states: set[str], restarts: bool) -> None:
    entries = [
        f'<span style="background:{look.colour};color:{look.ink};border-radius:4px;padding:0 .35em;white-space:nowrap">'
        f"{look.sign} {look.word}</span> {html.escape(look.meaning)}"
        for state, look in LOOKS.items()
        if state in states
    ] + ["↻ before a question: it was asked after a restart."] * restarts
    cells = "".join(f"<div>{entry}</div>" for entry in entries)
    st.html(f'<div style="display:grid;grid-template-columns:1fr 1fr;gap:.2em 1em;font-size:.85rem">{cells}</div>')


def cell(record: RunRecord, number: int, result: StrategyResult, replies: bool = True) -> None:
    """One probe: the question, every strategy's reply, and the exact context that this one was sent."""
    probe, found = record.scenario.probes[number], result.probes[number]
    if probe.need:
        return _need(record, number, result)
    expected = " or ".join(f"“{answer}”" for answer in probe.answers) or "that it is not known"
    outdated = f" (no longer {listed(probe.stale)})" if probe.stale else ""
    origin = "a generated probe, " if probe.generated else ""
    asked = f"{origin}asked after turn {record.asked_after(probe) + 1}"
    st.markdown(f"**{plain(probe.question)}**  \nExpected: {plain(expected + outdated)} :gray[· {asked}]")
    if replies:
        rows = [
            {
                "strategy": f"{glyph(other)} {other.name}",
                "delivered": {True: "yes", False: "no", None: NOT_MEASURED}[other.probes[number].delivered],
                "verdict": other.probes[number].verdict,
                "reply": other.probes[number].answer or other.probes[number].note or "(not asked)",
            }
            for other in record.played
        ]
        st.dataframe(rows, hide_index=True, height="content", column_config={"reply": {"width": "large"}})

    context = record.context(result, found.sent)
    pieces = context.pieces()
    evidence = evidence_for(probe, record.scenario.turns, record.positions)
    reported = next(
        (f"; {call.reported_input:,} in all by the provider" for call in found.calls if call.reported_input), ""
    )
    lucky = (
        " The context lacked the evidence, so it may be a guess." if found.verdict == "right" and found.cause else ""
    )
    st.markdown(
        f"**What {plain(result.name)} sent** :gray[({found.context_tokens:,} tokens{reported})]. "
        + plain(f"{LOOKS[state_of(found)].meaning}{lucky} {found.note}")
    )
    for item in evidence:
        place = f"turn {item.position + 1} ({item.reference})"
        if item.found_in(pieces):
            st.success(
                plain(f"Evidence present, from {place}: {clipped(' '.join(item.texts), 300)}"), icon=":material/check:"
            )
        else:
            words = "Not there word for word, though the answer is" if found.delivered else "Evidence missing"
            st.warning(
                plain(f"{words}, from {place}: {clipped(' '.join(item.texts), 300)}"), icon=":material/search_off:"
            )
    marks = [text for item in evidence for text in item.texts] + (list(probe.answers) if found.delivered else [])
    return verbatim(context.text or "(nothing but the instructions and the question)", marks, 360)


def _need(record: RunRecord, number: int, result: StrategyResult) -> None:
    probe, found = record.scenario.probes[number], result.probes[number]
    show = st.success if found.delivered else st.warning
    cause = "" if found.delivered else f" {LOOKS[state_of(found)].meaning} {found.note}"
    show(
        plain(record.story(probe, found.delivered) + cause),
        icon=":material/check:" if found.delivered else ":material/search_off:",
    )
    st.markdown(f"**What {plain(result.name)} sent with that request** :gray[({found.context_tokens:,} tokens)]")
    verbatim(record.probe_text(result, number), probe.answers[0].split("\n"), 360)
