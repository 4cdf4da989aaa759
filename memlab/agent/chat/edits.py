"""Changing a chat's history: forks, made-up exchanges, new sessions. All work on whole turns."""

from datetime import datetime

from memlab.agent.chat import chats, column_memory
from memlab.agent.chat.answering import HANDBOOK_FILE, alone, handbook_text, require_no_waiting
from memlab.agent.chat.chats import ChatTurn, Column, editing
from memlab.agent.chat.forgetting import withhold_what_was_asked
from memlab.agent.handbook import read_handbook
from memlab.agent.setup import Switches
from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic
from memlab.conversation.scenario import Turn
from memlab.engine.engine import Engine
from memlab.memory.runtime import pool
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.mental_model import library


def fork(
    chat_id: str, column_id: str, turns: int, engine: Engine, strategy: str = "", switches: Switches | None = None
) -> str:
    """Make a branch that shares a column's first turns, and return its chat's id. If this chat is full, it is new."""
    with alone(chat_id) as chat:
        parent = chat.column(column_id)
        shared = [turn.model_copy(update={"upkeep": []}, deep=True) for turn in parent.turns[:turns]]
        branch = Column(
            strategy=parse_spec(strategy or parent.strategy).name,
            switches=switches or parent.switches,
            turns=shared,
            session=shared[-1].session if shared else 0,
            system_prompt=parent.system_prompt,
            parent=parent.id,
            forked_at=len(shared),
        )
        withhold_what_was_asked(branch, parent)
        if len(chat.columns) < chats.MOST_COLUMNS:
            with editing(chat_id) as saved:
                saved.columns.append(branch)
        else:
            saved = chat.model_copy(update={"id": chats.new_id(), "columns": [branch]})
            if chat.handbook_name:
                write_atomic(saved.folder / HANDBOOK_FILE, handbook_text(chat))
            chats.save(saved)
        with column_memory.opened(saved, branch, engine) as memory:  # opening it is what builds its memory
            if turns >= len(parent.turns) and parent.session != branch.session:
                memory.new_session()
        return saved.id


def inject(chat_id: str, column_id: str, user: str, assistant: str, engine: Engine) -> None:
    """Add an exchange that never happened. The model cannot tell; the page and the download mark it."""
    said = Turn(user=user, assistant=assistant)
    if not (said.user and said.assistant):
        raise MemlabError("A made-up exchange needs both a message and a reply.")
    with alone(chat_id) as chat:
        column = chat.column(column_id)
        require_no_waiting([column])
        with column_memory.opened(chat, column, engine) as memory:
            data = column.turns[-1].corrections if column.turns else {}
            with chat.editing(column) as saved:
                saved.turns.append(ChatTurn(said=said, when=datetime.now(), session=column.session, corrections=data))
            memory.hand_over()


def new_session(chat_id: str, engine: Engine) -> None:
    """Restart every column's agent. The transcript stays on the page; a strategy keeps only what it saves."""
    with alone(chat_id) as chat:
        require_no_waiting(chat.columns)
        for column in chat.columns:
            if column.turns and column.turns[-1].session == column.session:
                with column_memory.opened(chat, column, engine) as memory:
                    memory.new_session()


def close_column(chat_id: str, column_id: str) -> None:
    with alone(chat_id), editing(chat_id) as chat:
        if len(chat.columns) == 1:
            raise MemlabError("A chat needs one column. Delete the chat instead.")
        chat.columns.remove(chat.column(column_id))
    pool.discard(chat.folder / column_id)


def drop_unsent(chat_id: str, column_id: str, unsent_id: str) -> None:
    with editing(chat_id) as chat:
        column = chat.column(column_id)
        column.unsent = [unsent for unsent in column.unsent if unsent.id != unsent_id]


def use_handbook(chat_id: str, data: bytes | None, name: str = "") -> None:
    """Use the user's own text or Markdown as the handbook. With None, go back to the bundled one."""
    text = "" if data is None else read_handbook(data, name)
    with alone(chat_id, wait_seconds=5), editing(chat_id) as chat:
        write_atomic(chat.folder / HANDBOOK_FILE, text)
        pool.discard(chat.folder / "handbook")
        chat.handbook_name = name if text else ""


def delete(chat_id: str) -> None:
    """Delete a chat's transcript, stores and handbook, and its turns in the logs of the models that it taught."""
    folder = chats.folder_of(chat_id)
    with alone(chat_id, wait_seconds=5) as chat:
        said = {(n, turn.said.user) for column in chat.columns for n, turn in enumerate(column.turns)}
        for name in library.names(chat.user_id):
            library.NamedModel(name).remove_chat(chat_id, said)
        (folder / "chat.json").unlink()
    pool.discard(folder)
