"""How one reply came about: the nodes of the loop, the exact context, and the raw messages."""

import json

import streamlit as st

from memlab.agent.chat import readouts
from memlab.agent.chat.chats import ChatTurn, Column
from memlab.agent.chat.readouts import CallTotals
from memlab.agent.reply import Reply, TraceStep
from memlab.base.formatting import counted, money
from memlab.builtin.routing import WHAT_IT_IS
from memlab.models.tokens import CAVEATS, TokenCounter
from memlab.ui.chat import state as chat_state
from memlab.ui.shared.text import plain, verbatim

OUTCOMES = {
    "success": ("blue", "worked"),
    "retried": ("orange", "retry"),
    "failed": ("red", "failed"),
    "denied": ("gray", "denied"),
    "interrupted": ("gray", "not run"),
    "waiting": ("gray", "waiting"),
}
_NODES = {
    "user-prompt": ("User prompt", "UserPromptNode"),
    "model-request": ("Model request", "ModelRequestNode"),
    "call-tools": ("Tool calls", "CallToolsNode"),
    "end": ("End", "End"),
}
_HEIGHT = 400


@st.dialog("How this reply came about", width="large")
def trace_dialog(column: Column, turn: ChatTurn) -> None:
    reply = turn.reply
    assert reply
    st.markdown(_totals(turn, reply))
    trace, context, messages = st.tabs(["Trace", "Context sent", "Messages"])
    with trace, st.container(height=_HEIGHT, border=False):
        for step in reply.steps:
            _step(step, reply)
        if chat_state.is_builtin(turn.model):
            st.caption(WHAT_IT_IS)
    with context, st.container(height=_HEIGHT, border=False, gap="xsmall"):
        _context(column, turn)
    with messages:
        both = {"new_messages()": reply.new_messages, "all_messages()": readouts.all_messages(column, turn)}
        for place, (name, found) in zip(st.columns(2), both.items(), strict=True):
            place.markdown(f"`result.{name}`: {counted(len(found), 'message')}")
            place.code(readouts.as_json(found, brief=True), "json", height=_HEIGHT - 45, wrap_lines=True)


def _totals(turn: ChatTurn, reply: Reply) -> str:
    own, upkeep, price = CallTotals(reply.calls), CallTotals(turn.upkeep), chat_state.price_for(turn.model)
    cost = money(readouts.spent_on([turn]).cost(price))
    figures = [
        counted(len(reply.calls), "request"),
        counted(reply.retries, "retry", "retries"),
        f"{own.input_tokens:,} tokens in, {own.output_tokens:,} out",
        *([f"{upkeep.tokens:,} for upkeep"] if upkeep.tokens else []),
        *([f"pruning saved {turn.pruned_tokens * len(reply.calls):,}"] if turn.pruned_tokens else []),
        cost if not price or price.model == turn.model else f"would cost {cost} on {price.model}",
    ]
    return plain(" · ".join(figures))


def _step(step: TraceStep, reply: Reply) -> None:
    title, node = _NODES[step.node]
    left, right = st.columns([1, 4])
    left.markdown(f"**{title}**  \n:gray[:small[{node}]]")
    with right, st.container(gap="xsmall"):
        if call := step.call:
            theirs = (
                f" The provider counted {call.reported_input:,} and {call.reported_output or 0:,}."
                if (call.reported_input)
                else ""
            )
            st.markdown(f"{call.input_tokens:,} tokens in, {call.output_tokens:,} out.{theirs}")
        if step.text and (step.node != "model-request" or step.text.strip() != reply.text):
            verbatim(step.text, max_height=160)
        for use in step.tools:
            colour, word = OUTCOMES.get(use.outcome, ("red", use.outcome))
            st.markdown(
                f":{colour}-badge[{word}] **{plain(use.name)}** {plain(json.dumps(use.args, ensure_ascii=False))}"
            )
            verbatim(use.result, max_height=130)


def _context(column: Column, turn: ChatTurn) -> None:
    count = TokenCounter()
    for title, text in readouts.first_request(column, turn).items():
        if text:
            st.markdown(f"**{title}** :gray[{count(text):,} tokens]")
            verbatim(text, max_height=260)
        else:
            st.markdown(f"**{title}** :gray[nothing]")
    st.caption(
        f"This is the first request; each later one adds the tool calls and results so far. {CAVEATS[count.name]}"
    )
