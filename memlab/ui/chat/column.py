"""One column of a chat: its turns, the reply that is growing, and whatever waits for the user."""

import json

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlab.agent.chat import edits, jobs, readouts
from memlab.agent.chat.answering import WAITING
from memlab.agent.chat.chats import Chat, ChatTurn, Column, Unsent
from memlab.agent.chat.jobs import Work
from memlab.agent.reply import Reply, ToolUse
from memlab.base.files import digest
from memlab.base.formatting import clipped, counted, money
from memlab.builtin.redact import things_lost, things_told
from memlab.builtin.routing import is_set_reply
from memlab.memory.open_memory import FORGOT_TEXT
from memlab.memory.strategies.mental_model import MentalModel
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.models.prices import find_price
from memlab.ui.chat import state as chat_state
from memlab.ui.chat.history import fork_dialog, history_menu
from memlab.ui.chat.trace import OUTCOMES, trace_dialog
from memlab.ui.shared import state
from memlab.ui.shared.layout import row
from memlab.ui.shared.text import plain, verbatim

HEIGHT = 335
SHOWN_TURNS = 12
POLL_SECONDS = 0.25
# This takes each column back to its newest turn. It runs whenever the script's text changes.
_TO_THE_END = 'document.querySelectorAll("[class*=st-key-column-]").forEach(column => column.scrollTo(0, 0))'


Growing = list[tuple[DeltaGenerator, Work, str]]
"""Where on the page each unfinished reply goes, the work that writes it, and its column."""


def columns(chat: Chat) -> Growing:
    growing: Growing = []
    for number, (place, column) in enumerate(zip(st.columns(len(chat.columns)), chat.columns, strict=True), 1):
        with place:
            _column(chat, column, number, growing)
    news = [(column.id, len(column.turns), len(column.unsent), bool(column.waiting)) for column in chat.columns]
    script = f"<p hidden></p><script>{_TO_THE_END} // {digest(repr(news))}</script>"
    st.container(key="to-the-end").html(script, unsafe_allow_javascript=True)
    return growing


def follow(chat: Chat, growing: Growing) -> None:
    """Stream the unfinished replies, and draw the page again as each piece of work ends."""
    if not (running := chat_state.tab().busy):
        return
    state.of(state.Offer).pending = True
    polling = False

    @st.fragment(run_every=POLL_SECONDS)
    def stream() -> None:
        if polling and jobs.unfinished(chat.id) != running:
            st.rerun()
        for place, work, column_id in growing:
            reply = work.growing.get(column_id) or Reply()
            place.markdown(f"{_badges(reply.tools)}\n\n{plain(reply.text)} :gray[▌]")

    stream()
    polling = True  # not on the first call, which would cut the page short


def _column(chat: Chat, column: Column, number: int, growing: Growing) -> None:
    _header(chat, column, number)
    with st.container(height=HEIGHT, key=f"column-{number}"), st.container(gap="xsmall"):
        if not (column.turns or column.unsent or column.waiting):
            strategy = strategies().get(column.strategy.partition(":")[0].strip())
            if strategy:
                st.markdown(f"{plain(strategy.summary())}\n\n:gray[:small[{plain(strategy.guide.how)}]]")
        first = max(len(column.turns) - SHOWN_TURNS, 0)
        if first and st.toggle(f"Show {counted(first, 'earlier turn')}", key=f"chat:all:{column.id}"):
            first = 0
        for position in range(first, len(column.turns)):
            _turn(chat, column, position)
        _dividers(chat, column, len(column.turns), column.session)
        if column.waiting:
            _approval(chat, column, column.waiting, growing)
        for unsent in column.unsent:
            _unsent(chat, column, unsent, growing)
        _standing_notes(chat, column)


def _header(chat: Chat, column: Column, number: int) -> None:
    used = readouts.total(column)
    cost = money(used.cost(chat_state.price_for(state.connection().model)))
    with row(wrap=False):
        with st.container(gap=None):
            title = f"{number} · {column.strategy}" if len(chat.columns) > 1 else column.strategy
            st.markdown(f"**{plain(title)}**", wrap=False)
            st.caption(plain(f"{used.tokens:,} tokens · {cost}"), wrap=False)
        history_menu(chat, column, number)


def _turn(chat: Chat, column: Column, position: int) -> None:
    turn = column.turns[position]
    _dividers(chat, column, position, turn.session)
    verbatim(turn.said.user, max_height=200)
    if badges := _badges(turn.reply.tools) if turn.reply else ":orange-badge[:material/edit: Made up]":
        st.markdown(badges)
    if turn.reply and turn.reply.ending != "answered":
        st.warning(plain(turn.said.assistant), icon=":material/front_hand:")
    else:
        st.markdown(plain(turn.said.assistant) or ":gray[The reply was empty.]")
    _effects(chat, column, position)
    with row(gap="xsmall"):
        if turn.reply:
            used = readouts.spent_on([turn])
            st.caption(plain(f"{used.tokens:,} tokens · {money(used.cost(chat_state.price_for(turn.model)))}"))
            if st.button(":small[Trace]", type="tertiary", key=f"chat:trace:{column.id}:{position}"):
                trace_dialog(column, turn)
        if st.button(":small[Fork]", type="tertiary", key=f"chat:fork:{column.id}:{position}"):
            fork_dialog(chat, column, position)


def _effects(chat: Chat, column: Column, position: int) -> None:
    """Show what a turn did to the memory: what was kept of it, what it had forgotten, and what it may have meant."""
    turn = column.turns[position]
    if turn.stored is not None and not (turn.reply and turn.reply.tools):
        st.markdown(f":green[:small[:material/save: {plain(_kept(column, turn))}]]")
    for note in turn.notes:
        if note != FORGOT_TEXT:
            st.markdown(f":orange[:small[{plain(note)}]]")
    if turn.can_undo:
        _forgotten(chat, column, position)
    if position == len(column.turns) - 1 and not column.unsent:
        for topic in turn.in_doubt:
            st.button(
                plain(f"Forget “{clipped(topic, 60)}” from memory?"),
                icon=":material/delete:",
                key=f"chat:confirm:{column.id}:{topic}",
                help="Sends the plain request to every column. You can undo it.",
                on_click=chat_state.send,
                args=(chat, f"Forget everything about {topic}."),
            )


def _kept(column: Column, turn: ChatTurn) -> str:
    said, strategy = (turn.kept or turn.said).user, strategies().get(column.strategy.partition(":")[0].strip())
    lasts = not strategy or strategy.survives_restart or "persist=true" in column.strategy
    whole = "your words" if lasts else "your words, for this session"
    lines = [whole if line == said else f"“{clipped(line, 120)}”" for line in turn.stored or []]
    if strategy is MentalModel:
        lines += [f"“{clipped(entry, 120)}” in the mental model" for entry in turn.learned]
    return f"Kept: {'; '.join(lines)}" if lines else "Kept nothing of this for later."


def _forgotten(chat: Chat, column: Column, position: int) -> None:
    turn = column.turns[position]
    replies = {old.said.assistant for old in column.turns if "” (" not in old.said.assistant}  # they quote nothing
    phrases = {part for reply in filter(is_set_reply, replies) for part in things_told(reply)}
    said = [text for text in turn.forgotten if not (is_set_reply(text) or text in phrases)]
    for gone in turn.unlearned:
        said += [f"{thing} (from “{gone.model}”)" for thing in things_lost(gone.entry.text, gone.left)]
    st.markdown(":orange[:small[Forgotten:]]")
    verbatim("\n".join(clipped(text, 300) for text in said or turn.forgotten), max_height=110)
    st.button(
        "Undo",
        icon=":material/undo:",
        type="tertiary",
        key=f"chat:undo:{column.id}:{position}",
        help="Builds the memory again from the transcript, without this request. A real model's upkeep is paid again.",
        on_click=chat_state.begin,
        args=(lambda engine: jobs.undo_forgetting(chat, column.id, position, engine),),
    )


def _dividers(chat: Chat, column: Column, position: int, session: int) -> None:
    if position and session != column.turns[position - 1].session:
        st.caption(":material/restart_alt: New session: the agent was restarted", text_alignment="center")
    if column.parent and position == column.forked_at:
        st.caption(f":material/fork_right: Forked{_of_parent(chat, column, ' from')}", text_alignment="center")


def _of_parent(chat: Chat, column: Column, word: str) -> str:
    return "".join(f"{word} column {n}" for n, other in enumerate(chat.columns, 1) if other.id == column.parent)


def _badges(uses: list[ToolUse]) -> str:
    badges = []
    for use in uses:
        colour, word = OUTCOMES.get(use.outcome, ("red", use.outcome))
        label = plain(clipped(use.name, 30)) + ("" if use.outcome in ("success", "waiting") else f": {word}")
        badges.append(f":{colour}-badge[:material/build: {label}]")
    return " ".join(badges)


def _work_on(about: str) -> Work | None:
    return next((work for work in chat_state.tab().busy if work.about == about), None)


def _approval(chat: Chat, column: Column, turn: ChatTurn, growing: Growing) -> None:
    assert turn.reply
    verbatim(turn.said.user, max_height=200)
    if work := _work_on(column.id):
        growing.append((st.empty(), work, column.id))
        return
    with st.container(border=True, gap="xsmall"):
        calls = [f"{use.name} {json.dumps(use.args, ensure_ascii=False)}" for use in turn.reply.waiting_for]
        st.markdown("  \n".join(["**This call changes data.**", *map(plain, calls)]))
        with st.container(horizontal=True):
            for label, approved in (("Approve", True), ("Deny", False)):
                st.button(
                    label,
                    key=f"chat:{label}:{column.id}",
                    type="primary" if approved else "secondary",
                    on_click=chat_state.begin,
                    args=(lambda engine, yes=approved: jobs.decide(chat, column.id, yes, engine),),
                )


def _unsent(chat: Chat, column: Column, unsent: Unsent, growing: Growing) -> None:
    def discard() -> None:
        with chat_state.reporting():
            edits.drop_unsent(chat.id, column.id, unsent.id)

    verbatim(unsent.message, max_height=200)
    if work := _work_on(unsent.id):
        growing.append((st.empty(), work, column.id))
        return
    error = "" if unsent.error == WAITING and not column.waiting else unsent.error
    st.error(plain(error or "This message has no reply yet."))
    with st.container(horizontal=True):
        st.button(
            "Try again",
            key=f"chat:again:{column.id}:{unsent.id}",
            on_click=chat_state.begin,
            args=(lambda engine: jobs.answer(chat, unsent.id, engine),),
        )
        st.button("Discard", key=f"chat:discard:{column.id}:{unsent.id}", type="tertiary", on_click=discard)


def _standing_notes(chat: Chat, column: Column) -> None:
    if on := column.switches.titles:
        st.markdown(" ".join(f":orange-badge[:material/science: {plain(title)}]" for title in on))
    if figures := readouts.against_parent(chat, column):
        messages, mine, theirs = figures
        verdict = f"saved {theirs - mine:,} tokens" if mine <= theirs else f"used {mine - theirs:,} more tokens"
        st.markdown(
            f":small[Over {counted(messages, 'message')} since the fork, this column **{verdict}**: {mine:,} against "
            f"{theirs:,}{_of_parent(chat, column, ' in')}.]"
        )
    model = state.price() if state.connection().builtin else find_price(state.connection().model)
    if warning := readouts.context_warning(chat, column, model):
        st.warning(plain(warning), icon=":material/battery_5_bar:")
