"""A chat column as a client of the memory runtime: it hands over its turns, and notes what each did to the memory.

The runtime keeps the memory open, saves each turn, and makes up for upkeep that failed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from memlab.agent.chat.chats import Chat, Column
from memlab.builtin.redact import Topic, doubtful_requests, forget_requests, things_told
from memlab.builtin.routing import kind_of
from memlab.conversation.context import Exchange
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory import forgetting
from memlab.memory.open_memory import FORGOT
from memlab.memory.runtime import pool
from memlab.memory.runtime.running_turn import RunningTurn
from memlab.memory.runtime.saved_memory import SavedMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import FAILURE
from memlab.models.calls import Call

MOST_OFFERED = 3


class ColumnMemory:
    def __init__(self, chat: Chat, column: Column, engine: Engine, saved: SavedMemory) -> None:
        self.chat, self.column, self.engine, self.saved = chat, column, engine, saved
        self._upkeep = saved.kit.upkeep
        saved.kit.transcript = lambda: column.said_before(column.remembered)

    def hand_over(self) -> None:
        """Give the memory the column's new turns. A fork and an Undo have many, with restarts between them."""
        column = self.column
        for position in range(column.remembered, len(column.turns)):
            self.engine.check()
            turn = column.for_memory(position)
            if 0 < position < max(column.forked_at, column.rebuilt_to) and turn.opens_session:
                self.restart()
            try:
                self.running(turn).finish(turn)
            finally:  # it has the turn even if its upkeep was stopped
                self._note_effects(position)

    def running(self, turn: Exchange) -> RunningTurn:
        """Give the turn after the remembered ones, as far as the memory has had it."""
        memory = self.saved.open()
        by_step = memory.spec.options.governs_steps()

        def remember(step: Exchange) -> int:
            if by_step:
                step = replace(step, position=len(self.column.step_turns))
                with self.chat.editing(self.column) as column:
                    column.step_turns.append(column.remembered)
                    column.running.append(step.position)
            self.saved.remember(step)
            return step.position

        given = list(self.column.running)
        return RunningTurn(turn, lambda text, step: memory.context(text, None, step), remember, by_step, given)

    def restart(self) -> None:
        """End the session, and keep only what the strategy would have saved by itself."""
        self.saved.end_session()
        self.saved.restart(persist=parse_spec(self.column.strategy).options.persist)

    def new_session(self) -> None:
        self.restart()
        with self.chat.editing(self.column) as column:
            column.session += 1
            column.other_calls += self._take_calls()

    def take_notes(self) -> list[str]:
        events, self.saved.kit.events[:] = [*self.saved.kit.events], []
        return [event.text for event in events if event.kind in (FAILURE, FORGOT)]

    def _take_calls(self) -> list[Call]:
        calls, self._upkeep.calls = self._upkeep.calls, []
        return calls

    def _note_effects(self, position: int) -> None:
        """Save with a turn what it cost, what was kept of it, and what it had forgotten."""
        memory, is_new = self.saved.open(), position >= self.column.rebuilt_to
        shown = (self._kept_of(position), self._to_offer(position)) if is_new else None
        with self.chat.editing(self.column) as column:
            column.remembered, column.running, turn = position + 1, [], column.turns[position]
            turn.forgotten, memory.forgotten = memory.forgotten, []
            turn.notes = list(dict.fromkeys([*turn.notes, *self.take_notes()]))
            if shown:
                turn.upkeep, (turn.stored, turn.in_doubt) = self._take_calls(), shown
            else:
                column.other_calls += self._take_calls()

    def _places(self, position: int) -> set[int]:
        """Give the positions that a turn has in the memory, which counts steps under `steps=true`."""
        return {step for step, turn in enumerate(self.column.step_turns) if turn == position} or {position}

    def _kept_of(self, position: int) -> list[str] | None:
        """List the lines that the strategy made of a statement. Any other message has None."""
        message = self.column.for_memory(position).user
        if kind_of(message) != "statement":
            return None
        places, whole = self._places(position), self.column.exchange(position).user_line.strip()
        own = (note.text for note in self.saved.open().stored() if places.intersection(note.turns))
        return list(dict.fromkeys(message if whole in text else text.removeprefix("- ") for text in own))

    def _to_offer(self, position: int) -> list[str]:
        """List what the user may want forgotten: the topic of a doubtful request, or what is near a plain one."""
        message = self.column.for_memory(position).user
        doubtful, plain = doubtful_requests(message), forget_requests(message)[0]
        if not (doubtful or plain):
            return []
        memory, told = self.saved.open(), [turn.said.user for turn in self.column.turns[:position]]
        places = self._places(position)
        held = [note.text for note in memory.stored() if not places.intersection(note.turns)]
        offers = [words for words in doubtful if any(map(Topic.named(words, told), held))]
        statements = {thing for text in told if kind_of(text) == "statement" for thing in things_told(text)}
        for words in plain:
            near = forgetting.plan(words, [("", memory)], told).related(self.engine.embedder)
            offers += [thing.rstrip(".") for thing in near if thing in statements][:MOST_OFFERED]
        return list(dict.fromkeys(offers))


@contextmanager
def opened(chat: Chat, column: Column, engine: Engine) -> Iterator[ColumnMemory]:
    """Open a column's memory, and give it the turns that are new. Only one may use it at a time."""
    folder, spec = chat.folder / column.id, parse_spec(column.saved_as)
    with pool.opened(folder, spec, chat.user_id, upkeep_for(engine), chat.mental_model) as saved:
        memory = ColumnMemory(chat, column, engine, saved)
        memory.hand_over()
        yield memory
