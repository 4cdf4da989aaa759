"""Answering a chat's messages. A message is saved before any model is called, so no failure can lose it."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial

from memlab.agent.build import standing_text
from memlab.agent.chat import chats, column_memory
from memlab.agent.chat.chats import Chat, ChatTurn, Column, Unsent, editing
from memlab.agent.chat.column_memory import ColumnMemory
from memlab.agent.handbook import Handbook, bundled_text
from memlab.agent.loop import Loop
from memlab.agent.reply import Reply
from memlab.agent.setup import Deps
from memlab.agent.toolsets import SUPPORT
from memlab.base.errors import Cancelled, MemlabError, RunStopped, explain
from memlab.base.files import locked
from memlab.conversation.context import Context, Exchange, history_tokens
from memlab.conversation.scenario import Turn
from memlab.conversation.steps import Request
from memlab.engine.engine import Engine
from memlab.models.calls import Call

HANDBOOK_FILE = "handbook.md"
LONGEST_MESSAGE = 100_000
CUT_OFF = "The system prompt was not sent: it lives in the first turn, which this history no longer holds."
WAITING = "The agent is waiting for you. Approve or deny its call, then try this again."

Watch = Callable[[str, Reply], None]


@contextmanager
def alone(chat_id: str, wait_seconds: float = 600) -> Iterator[Chat]:
    """Give the chat for work on its memories, and keep other tabs and processes from such work meanwhile."""
    with locked(chats.load(chat_id).folder / "chat", wait_seconds):
        yield chats.load(chat_id)


def post(chat: Chat, message: str, column_ids: list[str] | None = None) -> str:
    """Save a typed message for these columns, or all. `answer` takes the id that this returns."""
    unsent = Unsent(id=chats.new_id(), message=message)
    if not unsent.message:
        raise MemlabError("The message is empty. Type something first.")
    if len(unsent.message) > LONGEST_MESSAGE:
        raise MemlabError(f"The message is longer than {LONGEST_MESSAGE:,} characters. Send it in parts.")
    if not (chat.title or chats.is_saved(chat.id)):  # one that has a title was deleted, and must not come back
        chats.save(chat)
    with editing(chat.id) as saved:
        for column in saved.columns:
            if column_ids is None or column.id in column_ids:
                column.unsent.append(unsent)
    return unsent.id


def answer(chat_id: str, unsent_id: str, engine: Engine, watch: Watch | None = None) -> Exchange | None:
    """Reply in every column that has this message, and return the first one's exchange, to be learned from."""
    with alone(chat_id) as chat:
        asked = [(column, unsent) for column in chat.columns for unsent in column.unsent if unsent.id == unsent_id]
        with ThreadPoolExecutor(chats.MOST_COLUMNS) as pool:
            done = list(pool.map(lambda pair: _Replier(chat, pair[0], engine, watch).answer(pair[1]), asked))
        # A column that is tried again alone must not teach the same message twice.
        return done[0] if asked and (asked[0][0] is chat.columns[0] or not asked[0][1].error) else None


def decide(chat_id: str, column_id: str, approved: bool, engine: Engine, watch: Watch | None = None) -> Exchange | None:
    """Approve or deny what a column waits for. If the reply then fails, nothing has changed, and it waits again."""
    with alone(chat_id) as chat:
        column = chat.column(column_id)
        if not column.waiting:  # another tab was first
            return None
        exchange = _Replier(chat, column, engine, watch).resume(column.waiting, approved)
        return exchange if column is chat.columns[0] else None


def require_no_waiting(columns: list[Column]) -> None:
    if any(column.waiting for column in columns):
        raise MemlabError(WAITING)


def handbook_text(chat: Chat) -> str:
    if not chat.handbook_name:
        return bundled_text()
    try:
        return (chat.folder / HANDBOOK_FILE).read_text(encoding="utf-8")
    except OSError:
        raise MemlabError("This chat's handbook is no longer in the data folder. Upload it again.") from None


def deps_for(chat: Chat, column: Column, message: str = "") -> Deps:
    corrections = dict(column.turns[-1].corrections) if column.turns else {}
    return Deps(chat.setup, column.switches, chat.user_id, datetime.now(), message, corrections=corrections)


class _Replier:
    """Makes one column's reply, and saves it or the cause of its failure."""

    def __init__(self, chat: Chat, column: Column, engine: Engine, watch: Watch | None) -> None:
        self.chat, self.column, self.engine, self.watch = chat, column, engine, watch
        self.calls: list[Call] = []
        self.system_prompt = column.system_prompt

    def answer(self, unsent: Unsent) -> Exchange | None:
        try:
            require_no_waiting([self.column])
            turn = ChatTurn(said=Turn(user=unsent.message), when=datetime.now(), session=self.column.session)
            return self._reply(turn, Loop.answer, unsent.id)
        except Exception as error:
            if not isinstance(error, MemlabError | OSError):
                logging.getLogger("memlab").exception("A reply failed")
            cause = "You stopped this reply." if isinstance(error, Cancelled) else explain(error)
            cause = self.engine.connection.without_key(cause)
            with self.chat.editing(self.column) as column:
                column.other_calls += self.calls
                if found := next((other for other in column.unsent if other.id == unsent.id), None):
                    found.error = cause
                elif column.turns:  # the reply was saved, and remembering it failed
                    column.turns[-1].notes.append(cause)
            return None

    def resume(self, turn: ChatTurn, approved: bool) -> Exchange | None:
        waiting = turn.reply
        assert waiting
        try:
            return self._reply(turn, lambda loop: loop.resume(waiting, approved))
        finally:
            with self.chat.editing(self.column) as column:
                column.other_calls += self.calls

    def _reply(self, turn: ChatTurn, run: Callable[[Loop], Reply], unsent_id: str = "") -> Exchange | None:
        """Run the loop and save the turn. One that does not wait for an approval is then remembered, and returned."""
        with column_memory.opened(self.chat, self.column, self.engine) as memory:
            place = self.column.place(len(self.column.turns), turn.when, turn.session).saying(turn.said)
            loop = self._loop(memory, turn, place)
            turn.reply = reply = run(loop)
            turn.model, turn.corrections = self.engine.connection.model, loop.deps.corrections
            with self.chat.editing(self.column) as column:
                column.unsent = [unsent for unsent in column.unsent if unsent.id != unsent_id]
                column.waiting, column.system_prompt = turn if reply.ending == "waiting" else None, self.system_prompt
                if not column.waiting:
                    turn.said = Turn.model_validate(reply.exchange(place).turn().model_dump())
                    column.turns.append(turn)
            self.calls.clear()
            if self.column.waiting:
                return None
            with suppress(RunStopped):  # the reply is safe, and the turn is handed over with the next message
                memory.hand_over()
            return self.column.exchange(place.position)

    def _loop(self, memory: ColumnMemory, turn: ChatTurn, place: Exchange) -> Loop:
        """Make the loop for a turn, and note in the turn what is sent with it."""
        column, count = self.column, self.engine.count
        deps = deps_for(self.chat, column, turn.said.user)
        deps.corrections |= turn.corrections
        if deps.setup.toolset == SUPPORT:
            deps.handbook = Handbook(handbook_text(self.chat), self.chat.folder / "handbook", self.engine.embedder)
        if column.running and not turn.reply:  # the steps of a reply that failed stay, and this one starts anew
            with self.chat.editing(column) as saved:
                saved.running = []
        memory.saved.kit.now, running = turn.when, memory.running(place)
        whole = Context() if column.switches.no_memory else running.request().context
        context = self._as_switched(Request(whole, place)).context
        history = column.by_turn(context.history) if running.by_step else context.history
        turn.history = [exchange.position for exchange in history]
        turn.altered = {e.position: e.turn() for e in history if e.text != column.exchange(e.position).text}
        turn.pruned_tokens = history_tokens(whole.history, count) - history_tokens(context.history, count)
        turn.notes = memory.take_notes()
        loop = Loop(self.engine, deps, context, self.calls, system_prompt=self._system_prompt(deps, context, turn))
        loop.watch = partial(self.watch, column.id) if self.watch else None
        if running.by_step and not column.switches.no_memory:
            loop.step_turns = column.step_turns
            loop.steps = place, lambda steps: self._as_switched(running.request(steps))
        return loop

    def _as_switched(self, request: Request) -> Request:
        if not self.column.switches.prune:
            return request
        history = [exchange.pruned() for exchange in request.context.history]
        return replace(request, context=replace(request.context, history=history))

    def _system_prompt(self, deps: Deps, context: Context, turn: ChatTurn) -> str:
        """Give the system prompt as pydantic-ai does: written into an empty history, and sent only with that turn."""
        if not self.column.switches.system_prompt:
            self.system_prompt = ""
        elif not (context.history and self.system_prompt):
            self.system_prompt = standing_text(deps)
        if self.system_prompt and context.history and not context.history[0].opens_session:
            turn.notes.append(CUT_OFF)
            return ""
        return self.system_prompt if context.history else ""
