"""Testing a conversation with a question of one's own, and what there is to say about a short one."""

from dataclasses import dataclass

import streamlit as st

from memlab.base.formatting import clipped
from memlab.conversation.scenario import Probe, Scenario
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes import short_chat
from memlab.lab.probes.delivery import Evidence, sources_of
from memlab.lab.probes.follow_ups import as_probe
from memlab.lab.probes.result import LOOKS
from memlab.lab.results.names import plain_name
from memlab.lab.view import View
from memlab.ui.shared import state
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import plain, verbatim

_FOLLOW_UPS_SHOWN, _LONGEST_QUESTION = 3, 500

replaces_bars = short_chat.has_few_probes


@dataclass
class _Asked:
    about: Scenario | None = None
    question: str = ""
    answer: str = ""


def short_chat_notes(record: RunRecord, view: View) -> None:
    """Say which of the user's follow-ups were missed, and which strategies never had to act."""
    for sentence in short_chat.missed_follow_ups(record)[:_FOLLOW_UPS_SHOWN]:
        st.markdown(f":material/search_off: {plain(sentence)}")
    idle = short_chat.never_acted(record)
    if not idle:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        names = short_chat.named(record, idle)
        st.markdown(plain(f"This conversation is so short that {names} never had to leave anything out."))
        if budget := short_chat.budget_to_act(record, idle):
            st.button(f"Allow only {budget:,} tokens", on_click=view.change, kwargs={"budget": budget})


def own_question(record: RunRecord) -> None:
    """Take a question, and show what each strategy sends for it after the last turn."""
    asked = state.of(_Asked)
    with st.form("own-question", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        question = st.text_input("Your question", max_chars=_LONGEST_QUESTION, placeholder="What was my budget?")
        answer = st.text_input("Its answer (optional)", max_chars=_LONGEST_QUESTION, width=170)
        if st.form_submit_button("Ask"):
            asked.about, asked.question, asked.answer = record.scenario, question.strip(), answer
    if asked.question and asked.about == record.scenario:
        _show(record, asked)


def _show(record: RunRecord, asked: _Asked) -> None:
    scenario = state.remembered(
        "own-question",
        (asked.about, asked.question, asked.answer),
        lambda: record.scenario.changed(probes=[as_probe(record.scenario, asked.question, asked.answer)]),
    )
    names = [result.name for result in record.results if result is not record.as_logged]
    settings = record.settings.model_copy(update={"answers": False, "live": False})
    replay = free_run(scenario, names, settings, slot="own-question")
    (probe,) = scenario.probes
    sources = sources_of(probe, scenario, replay.positions)
    st.markdown(plain(_where_it_was_said(probe, sources)))
    for result in replay.played:
        with st.expander(_headline(replay, result)):
            passages = probe.answers if sources else ()
            verbatim(replay.probe_text(result, 0) or "(nothing but the instructions and the question)", passages, 300)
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
