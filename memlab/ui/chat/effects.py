"""What a turn did to its column's memory: what was kept of it, and what it had forgotten."""

import streamlit as st

from memlab.agent.chat import jobs
from memlab.agent.chat.chats import Chat, ChatTurn, Column
from memlab.base.formatting import clipped
from memlab.builtin.redact import going
from memlab.builtin.routing import is_set_reply
from memlab.memory.open_memory import FORGOT_TEXT
from memlab.memory.strategies.mental_model import MentalModel
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.ui.chat import state as chat_state
from memlab.ui.shared.text import plain, verbatim


def effects(chat: Chat, column: Column, position: int) -> None:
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
                plain(f"Forget “{topic}” from memory?"),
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
    said = [text for text in turn.forgotten if not is_set_reply(text)]
    for gone in turn.unlearned:
        clauses = [clause for clause in going(gone.entry.text, bool) if clause not in gone.left]
        said += [f"{clause} (from “{gone.model}”)" for clause in clauses]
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
