"""The parts of the Strategies page."""

import html
import re
from dataclasses import dataclass, field

import streamlit as st

from memlab.base.formatting import clipped
from memlab.base.settings import ASSETS
from memlab.lab import library
from memlab.lab.charts.memory import status_strip
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.results.names import explanation, short_name
from memlab.lab.results.statuses import choosings, send_the_same, telling_choosing, tokens_sent
from memlab.memory.strategies.parts.base import Strategy
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.ui.shared import state
from memlab.ui.shared.layout import show_chart
from memlab.ui.shared.runs import free_run
from memlab.ui.shared.text import plain, verbatim

_TOOL_LOOP = "coding-agent"
# Their usual threshold is far above what the bundled tool loop ever sends.
_SMALL_ENOUGH_TO_ACT = {"clear": "clear:at=1200", "compact": "compact:at=800"}


@dataclass
class Study:
    """What the reader has chosen. The strategy itself is in the address."""

    tuned: dict[str, str] = field(default_factory=lambda: dict(_SMALL_ENOUGH_TO_ACT))
    """Each strategy with its options, by its id."""
    numbers: dict[str, int] = field(default_factory=dict)
    """The turn or request in view, counted from 1, by the strategy's id."""


def diagram(strategy: type[Strategy]) -> None:
    border = html.escape(strategy.colour or "gray")
    box = f"flex:1;border:2px solid {border};border-radius:.5rem;padding:.3rem .5rem;align-content:center"
    arrow = '<div style="align-self:center;font-size:1.3rem">→</div>'
    boxes = arrow.join(f'<div style="{box}">{html.escape(step)}</div>' for step in strategy.guide.flow)
    if boxes:
        st.html(f'<div style="display:flex;gap:.4rem;text-align:center;line-height:1.3">{boxes}</div>')


def guide(spec: Spec) -> None:
    about = spec.strategy.guide
    st.markdown(f"**{plain(short_name(spec.name))}** :gray[{plain(spec.name)}] · {plain(explanation(spec.name))}")
    if about.choose or about.fails:
        choose, fails = st.columns(2)
        choose.markdown(f":green[**Choose it when:**] {plain(about.choose)}")
        fails.markdown(f":red[**It fails when:**] {plain(about.fails)}")


def recipe(strategy: type[Strategy]) -> None:
    path = ASSETS / "recipes" / f"{strategy.id}.py"
    if path.is_file():
        source = re.sub(r"  # noqa.*", "", path.read_text(encoding="utf-8"))
        st.subheader("The same in your own agent", anchor=False)
        st.code(source, wrap_lines=True)
        if "embed(" in source:
            st.caption("`embed` is your embedding model: a text in, a list of numbers out.")


def example(spec: Spec) -> tuple[RunRecord, str]:
    """Play the strategy where it can be seen to act, and say which conversation that is.

    That is the one chosen on Compare, unless the strategy sends just what the full history does there.
    """
    view, settings = state.view(), Settings(answers=False)
    usual = _TOOL_LOOP if spec.options.governs_steps() else library.DEFAULT
    names = list(dict.fromkeys([spec.name, "full"]))
    if view.own_scenario or view.scenario_name not in (library.DEFAULT, usual):
        record = free_run(view.scenario, names, settings, "strategies")
        if len(names) == 1 or not record.clean or not send_the_same(record, *record.results[:2]):
            return record, "the conversation chosen on Compare"
    return free_run(library.find(usual), names[:1], settings, "strategies:example"), "where it can be seen at work"


def at_a_turn(record: RunRecord) -> None:
    """Draw a slider over the times that the strategy chose what to send, and what it chose."""
    result, chosen = record.results[0], state.of(Study).numbers
    found, unit = choosings(record, result), "request" if result.by_step else "turn"
    number = min(chosen.get(result.id) or telling_choosing(record, result) + 1, len(found))
    at = found[number - 1]
    state.show_in_sidebar(record, at.position)
    if len(found) > 1:
        binding = state.synced("statuses-turn", number, lambda value: chosen.update({result.id: value}))
        st.slider(unit.capitalize(), 1, len(found), format=f"{unit} %d", label_visibility="collapsed", **binding)
    said = plain(clipped(record.exchanges[at.position].user, 110))
    st.markdown(f"**User:** {said} :gray[· {tokens_sent(record, result, at)}]")
    show_chart(status_strip(record, result, at), "statuses", alt="What is sent of each earlier turn")
    with st.expander("The exact context"):
        verbatim(record.context(result, at.sent).text or "(nothing but the instructions and the message)")
