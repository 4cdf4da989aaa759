"""A conversation to read, with the turn ids that probes refer to."""

from collections import defaultdict
from html import escape

import streamlit as st

from memlab.base.formatting import counted, day
from memlab.conversation.context import Exchange, call_line, cut, exchanges_of, result_line
from memlab.conversation.scenario import Scenario, split_evidence
from memlab.ui.shared import state
from memlab.ui.shared.layout import one_page, row
from memlab.ui.shared.text import plain

TURNS_PER_PAGE = 50
_LONGEST_MESSAGE, _LONGEST_TOOL_RESULT = 3000, 300
_GRID = "display:grid;grid-template-columns:fit-content(6em) minmax(0,1fr);gap:.5rem .8rem;font-size:.93rem"
_TEXT = "white-space:pre-wrap;overflow-wrap:anywhere;padding:.25rem .6rem;border-radius:.5rem"
_QUIET = "opacity:.7;font-size:.85rem"


def preview(scenario: Scenario) -> None:
    exchanges = state.remembered("previewed", scenario, lambda: exchanges_of(scenario))
    with row():
        query = st.text_input(
            "Find a turn", placeholder="Find a turn", icon=":material/search:", label_visibility="collapsed", width=240
        ).casefold()
        found = [exchange for exchange in exchanges if query in exchange.body.casefold()] if query else exchanges
        shown = found[one_page("Turns shown", len(found), TURNS_PER_PAGE)]
        st.caption(plain(f"Found in {counted(len(found), 'turn')}." if query else _size(scenario)))
    cited: defaultdict[str, list[str]] = defaultdict(list)
    for probe in scenario.probes:
        for turn_id in dict.fromkeys(split_evidence(reference)[0] for reference in probe.evidence):
            cited[turn_id].append(probe.id)
    ids = [turn.id for turn in scenario.turns]
    cells = [_turn(exchange, ids[exchange.position], cited[ids[exchange.position]]) for exchange in shown]
    with st.container(height=340, key="preview"):
        st.html(f'<div style="{_GRID}">{"".join(cells)}</div>')


def _size(scenario: Scenario) -> str:
    sizes = ((len(scenario.turns), "turn"), (len(scenario.sessions), "session"), (len(scenario.probes), "probe"))
    generated = sum(probe.generated for probe in scenario.probes)
    return ", ".join(counted(*size) for size in sizes) + (f" ({generated:,} generated)" if generated else "")


def _turn(exchange: Exchange, turn_id: str, probes: list[str]) -> str:
    date = f" · {day(exchange.when)}" if exchange.when else ""
    session = f'<b style="grid-column:1/-1">Session {exchange.session + 1}{date}</b>' if exchange.opens_session else ""
    tools = "".join(
        cut(call_line(call.name, call.args), _LONGEST_TOOL_RESULT).rstrip()
        + "\n"
        + result_line(cut(call.result, _LONGEST_TOOL_RESULT), call.failed)
        for call in exchange.tools
    )
    blocks = [
        _block(exchange.speakers.user, exchange.user, "background:rgba(128,128,128,.12)"),
        _block("", tools.rstrip(), _QUIET),
        _block(exchange.speakers.assistant, exchange.assistant, ""),
    ]
    evidence = f'<div style="{_QUIET}">{escape(" ".join(probes))}</div>' if probes else ""
    gutter = f'<div style="padding-top:.25rem" title="The turn, and the probes that cite it"><b>{escape(turn_id)}</b>'
    return f"{session}{gutter}{evidence}</div><div>{''.join(blocks)}</div>"


def _block(speaker: str, text: str, style: str) -> str:
    if not text:
        return ""
    name = f"<b>{escape(speaker)}:</b> " if speaker else ""
    # Streamlit strips indentation from HTML, so line ends travel as entities.
    body = escape(cut(text, _LONGEST_MESSAGE)).replace("\n", "&#10;")
    return f'<div style="{_TEXT};{style}">{name}{body}</div>'
