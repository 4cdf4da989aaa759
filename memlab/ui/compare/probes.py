"""What each strategy sent for one question: the grid of probes with its evidence, and a question of one's own."""

import html

import streamlit as st

from memlab.base.formatting import clipped
from memlab.conversation.scenario import Probe
from memlab.lab.charts.bars import probe_grid
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.delivery import Evidence, evidence_for, sources_of
from memlab.lab.probes.follow_ups import as_probe, own_turn
from memlab.lab.probes.result import LOOKS, expected, legend, state_of
from memlab.lab.results.names import plain_name, short_name
from memlab.lab.results.tables import disagreements
from memlab.ui.compare.state import close_dialog, kept, open_dialog, page
from memlab.ui.shared import state
from memlab.ui.shared.layout import one_page, row, show_chart
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import plain, verbatim

ROWS_PER_PAGE = 25
_LONGEST_QUESTION = 500
_NOTHING_SENT = "(nothing but the instructions and the question)"


@st.fragment
def grid(record: RunRecord) -> None:
    played, probes = record.played, record.scenario.probes
    with row():
        st.button("Click a cell for its evidence", type="tertiary", on_click=open_dialog, args=("evidence",))
        st.space("stretch")
        narrowed = st.toggle("Only where they disagree", key="only-disagreements")
        numbers = disagreements(record) if narrowed else list(range(len(probes)))
        numbers = numbers[one_page("Probes shown", len(numbers), ROWS_PER_PAGE)]
    if not numbers:
        st.info("The strategies agree on every probe.")
        return

    def open_cell() -> None:
        # A second click on a cell takes the selection away, so the cell is remembered apart from the dialog's choices.
        for point in st.session_state["grid"].selection.points[:1]:
            page().clicked = numbers[round(point["y"])], played[round(point["x"])].name
        page().probe, page().strategy = page().clicked
        open_dialog("evidence")

    figure = kept("grid", record, lambda: probe_grid(record, numbers), numbers)
    show_chart(figure, "grid", on_select=open_cell, selection_mode="points", alt="Each probe's verdict per strategy")
    st.html(legend((result.probes[number] for result in played for number in numbers), bool(record.restarts)))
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


def _verdict(record: RunRecord, number: int, result: StrategyResult) -> None:
    probe, found = record.scenario.probes[number], result.probes[number]
    meaning = f"{LOOKS[state_of(found)].meaning} {found.note}"
    if probe.need:
        story = record.story(probe, found.delivered)
        _say(bool(found.delivered), story if found.delivered else f"{story} {meaning}")
        return
    asked = _when_asked(record, probe)
    if found.verdict == "right" and found.cause and probe.answers:
        meaning += " The context lacked the evidence, so it may be a guess."
    st.markdown(
        f"**{plain(probe.question)}**  \nExpected: {plain(expected(probe))} :gray[· {asked}]  \n{plain(meaning)}"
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
        cells.append(f"<b>{name}</b><div>{LOOKS[state_of(found)].badge} {reply}</div>")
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
    verbatim(record.probe_text(result, number) or _NOTHING_SENT, marks, 430)


def own_question(record: RunRecord) -> None:
    """Take a question, and show what each strategy sends for it after the last turn."""
    with st.form("own-question", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        question = st.text_input("Your question", max_chars=_LONGEST_QUESTION, placeholder="What was my budget?")
        answer = st.text_input("Its answer (optional)", max_chars=_LONGEST_QUESTION, width=170)
        if st.form_submit_button("Ask"):
            page().asked = (record.scenario, question.strip(), answer) if question.strip() else None
    asked = page().asked
    if not asked or asked[0] != record.scenario:
        return
    scenario = state.remembered("own-question:probe", asked, lambda: record.scenario.changed(probes=[as_probe(*asked)]))
    names = [result.name for result in record.results if result is not record.as_logged]
    settings = record.settings.model_copy(update={"answers": False, "live": False})
    replay = free_run(scenario, names, settings, slot="own-question")
    (probe,) = scenario.probes
    sources = sources_of(probe, scenario, replay.positions)
    st.markdown(plain(_where_it_was_said(probe, sources)))
    for result in replay.played:
        with st.expander(_headline(replay, result)):
            passages = probe.answers if sources else ()
            verbatim(replay.probe_text(result, 0) or _NOTHING_SENT, passages, 300)
    if replay.settings.model != record.settings.model:
        st.caption("So that asking is free, the built-in engine wrote the summaries and memories that are shown here.")


def _where_it_was_said(probe: Probe, sources: list[Evidence]) -> str:
    if not probe.answers:
        return "memlab cannot tell where this is answered. Type the answer to have it looked for, or read what is sent."
    if not sources:
        return f"No turn says “{probe.answers[0]}”, so no memory can send it."
    if probe.evidence:
        return f"The closest sentence is in turn {sources[0].position + 1:,}: “{clipped(probe.answers[0], 200)}”"
    return f"It is said in turn {sources[0].position + 1:,}: “{clipped(sources[0].texts[0], 200)}”"


def _headline(replay: RunRecord, result: StrategyResult) -> str:
    found = result.probes[0]
    name, size = plain(plain_name(result.name, replay.settings.budget)), f":gray[· {found.context_tokens:,} tokens]"
    if found.delivered:
        return f":green[:material/check:] **{name}** sends it {size}"
    if found.cause:
        return f":red[:material/close:] **{name}** does not send it ({LOOKS[found.cause].word}) {size}"
    return f"**{name}** {size}"
