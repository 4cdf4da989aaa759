"""What a chat keeps of forgetting: what a request took, how to undo it, and what no fork may be given again."""

from collections.abc import Collection, Sequence
from functools import partial

from memlab.agent.chat import column_memory
from memlab.agent.chat.answering import alone, require_no_waiting
from memlab.agent.chat.chats import Column, Unlearned, editing
from memlab.builtin.redact import Unwanted, request_taken_back, topics_asked_for, turns_without
from memlab.conversation.scenario import Turn
from memlab.engine.engine import Engine
from memlab.memory.open_memory import FORGOT_TEXT, NO_MATCH_TEXT
from memlab.memory.runtime import pool
from memlab.mental_model import library
from memlab.mental_model.changes import Change
from memlab.mental_model.library import NamedModel


def undo(chat_id: str, column_id: str, position: int, engine: Engine) -> None:
    """Take back a request to forget. Each memory that heard it is built again from the transcript, without it."""
    with alone(chat_id):
        with editing(chat_id) as chat:
            request = chat.column(column_id).turns[position]
            if not request.can_undo:  # another tab was first
                return
            asking = chat.hearing(position, request.said.user)
            require_no_waiting([column for column, _ in asking])
            _put_back(request.unlearned)
            for name in library.names(chat.user_id):
                NamedModel(name).log.take_back_request(chat_id, position)
            for column, turn in asking:
                turn.kept = Turn(user=request_taken_back((turn.kept or turn.said).user))
                turn.forgotten, turn.unlearned = [], []
                turn.notes = [note for note in turn.notes if note not in (FORGOT_TEXT, NO_MATCH_TEXT)]
                column.rebuilt_to, column.remembered, column.step_turns, column.running = len(column.turns), 0, [], []
                pool.discard(chat.folder / column.id)
        for column, _ in asking:
            with column_memory.opened(chat, column, engine) as memory:
                if column.session != column.turns[-1].session:
                    memory.restart()


def _put_back(unlearned: Sequence[Unlearned]) -> None:
    for gone in unlearned:
        if (model := NamedModel(gone.model)).exists:
            left = next((entry for entry in model.file.read().document.entries if entry.text == gone.left), None)
            model.file.apply([Change(left, gone.entry)], "you", "Put back", model.settings.max_lines)


def withhold(column: Column, unwanted: Unwanted, only: Collection[int] | None = None) -> None:
    """From now on, a memory that is built from this column's turns is not given what is unwanted."""
    given = [column.for_memory(position) for position in range(len(column.turns))]
    for turn, old, new in zip(column.turns, given, turns_without(given, unwanted), strict=True):
        if new != old and (only is None or old.position in only):
            turn.kept = new.turn()
        turn.forgotten = [text for text in turn.forgotten if not unwanted(text)]
        turn.learned = [text for text in turn.learned if not unwanted(text)]
        turn.stored = turn.stored and [text for text in turn.stored if not unwanted(text)]
        turn.unlearned = [gone for gone in turn.unlearned if not unwanted(gone.entry.text)]


def withhold_what_was_asked(branch: Column, parent: Column) -> None:
    """A request to forget holds for a branch too, even one that leaves the conversation before it."""
    for position in range(len(branch.turns), len(parent.turns)):
        for topic in topics_asked_for(parent.for_memory(position).user, partial(parent.said_before, position)):
            withhold(branch, topic)
