"""A chat column's strategy, kept open between messages and always level with the saved turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from memlab.agent.chat.chats import Chat, Column, editing
from memlab.builtin.redact import Topic, doubtful_requests
from memlab.builtin.routing import kind_of
from memlab.conversation.context import Exchange
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory.open_memory import FORGOT, OpenMemory
from memlab.memory.runtime import pool
from memlab.memory.runtime.running_turn import RunningTurn
from memlab.memory.runtime.saved_memory import SavedMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import FAILURE
from memlab.models.calls import Call


class ColumnMemory:
    def __init__(self, chat: Chat, column: Column, engine: Engine, saved: SavedMemory) -> None:
        self._chat, self._column, self._engine = chat, column, engine
        self._saved, self.upkeep = saved, saved.kit.upkeep
        saved.kit.transcript = lambda: column.said_before(column.remembered)

    @property
    def memory(self) -> OpenMemory:
        return self._saved.open()

    def catch_up(self) -> None:
        """Give the strategy the saved turns that it lacks, with a restart between their sessions."""
        column = self._column
        for position in range(column.remembered, len(column.turns)):
            self._engine.check()
            exchange = column.for_memory(position)
            if 0 < position < max(column.forked_at, column.rebuilt_to) and exchange.opens_session:
                self.restart()
            try:
                self.running(exchange).finish(exchange)
            finally:  # it has the turn even if its upkeep was stopped
                column.remembered, column.running = position + 1, []
                self._book(position)

    def running(self, turn: Exchange) -> RunningTurn:
        """The turn after the remembered ones, as far as the strategy has had it."""
        by_step = self.memory.spec.options.governs_steps()
        remember = self._remember_step if by_step else self._remember
        return RunningTurn(
            turn, lambda text, step: self.memory.context(text, None, step), remember, by_step, [*self._column.running]
        )

    def _remember(self, turn: Exchange) -> int:
        self._saved.remember(turn)
        return turn.position

    def _remember_step(self, step: Exchange) -> int:
        column, position = self._column, len(self._column.step_turns)
        column.step_turns.append(column.remembered)
        column.running.append(position)
        with editing(self._chat.id) as chat:
            saved = chat.column(column.id)
            saved.step_turns, saved.running = column.step_turns, column.running
        return self._remember(replace(step, position=position))

    def restart(self) -> None:
        """End the session, and keep only what the strategy would have saved by itself."""
        self._saved.end_session()
        self._saved.restart(persist=parse_spec(self._column.strategy).options.persist)

    def take_calls(self) -> list[Call]:
        calls, self.upkeep.calls = self.upkeep.calls, []
        return calls

    def take_notes(self) -> list[str]:
        events, self.memory.kit.events[:] = [*self.memory.kit.events], []
        return [event.text for event in events if event.kind in (FAILURE, FORGOT)]

    def _read_back(self, position: int, message: str) -> tuple[list[str] | None, list[str]]:
        """Give what the strategy kept of a statement, and what it holds that the message may be asking it to forget."""
        if position < self._column.rebuilt_to or (kind := kind_of(message)) in ("greeting", "sum", "forget"):
            return None, []
        places = {n for n, turn in enumerate(self._column.step_turns) if turn == position} or {position}
        notes = self.memory.stored()
        own = [note.text for note in notes if places.intersection(note.turns)]
        earlier = [note.text for note in notes if not places.intersection(note.turns)]
        in_doubt = [words for words in doubtful_requests(message) if any(map(Topic.named(words, earlier), earlier))]
        whole = self._column.exchange(position).user_line.strip()
        lines = [message if whole in text else text.removeprefix("- ") for text in own]
        return (list(dict.fromkeys(lines)) if kind == "statement" else None), in_doubt

    def _book(self, position: int) -> None:
        read_back = self._read_back(position, self._column.for_memory(position).user)
        with editing(self._chat.id) as chat:
            saved = chat.column(self._column.id)
            saved.remembered, saved.running = position + 1, []
            turn, calls, notes = saved.turns[position], self.take_calls(), self.take_notes()
            turn.forgotten, self.memory.forgotten = self.memory.forgotten, []
            if position < saved.rebuilt_to:
                saved.other_calls += calls
            else:
                turn.upkeep, (turn.stored, turn.in_doubt) = calls, read_back
            turn.notes = list(dict.fromkeys([*turn.notes, *notes]))


@contextmanager
def opened(chat: Chat, column: Column, engine: Engine) -> Iterator[ColumnMemory]:
    """Open a column's memory and bring it level with the saved turns. Only one may use it at a time."""
    folder, spec = chat.folder / column.id, parse_spec(column.saved_as)
    with pool.opened(folder, spec, chat.user_id, upkeep_for(engine), chat.mental_model) as saved:
        held = ColumnMemory(chat, column, engine, saved)
        held.catch_up()
        yield held
