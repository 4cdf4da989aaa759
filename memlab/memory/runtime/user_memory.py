"""What a run or a call of `AgentMemory` does with one user's memory."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from memlab.base import formats
from memlab.base.errors import MemlabError, first_problem
from memlab.base.formatting import counted
from memlab.builtin.redact import forget_requests
from memlab.conversation.context import Context, Exchange, Note, exchanges_of
from memlab.conversation.scenario import Moment, Speakers, Text, ToolCall
from memlab.conversation.steps import steps_of
from memlab.importers import join, read_bytes, read_file
from memlab.memory import forgetting
from memlab.memory.runtime.saved_memory import MAIN, Postponed, SavedMemory, key_of, saved_state
from memlab.memory.runtime.users import UpkeepModel, Users, log, log_events
from memlab.memory.store.store import Store
from memlab.memory.strategies.parts.catalogue import parse_spec, strategies
from memlab.memory.strategies.parts.kit import FAILURE, Kit

T = TypeVar("T")
Past = str | PathLike[str] | Sequence[Any] | Mapping[str, Any]

DEFAULT_USER = "default"
NO_USER: Any = object()
"""The caller gave no user id. None cannot say that, since it may be what an application has for a visitor."""
SESSION_GAP = timedelta(hours=1)


def user_named(user_id: object, conversation: str = MAIN) -> str:
    """Refuse an id that could stand for two people, as "" and 0 would for all who are not logged in."""
    if user_id is NO_USER and conversation != MAIN:
        raise MemlabError(
            f"The conversation {conversation!a} has no user_id, so it would share its memory with everybody else's. "
            "Pass the person's id as user_id. To keep each conversation apart, pass its own id as user_id too."
        )
    if user_id is NO_USER:
        return DEFAULT_USER
    if not isinstance(user_id, str) or not user_id.strip() or user_id != user_id.encode(errors="replace").decode():
        raise MemlabError(f"The user_id is {user_id!a}. Give a text that is valid Unicode and not empty, such as '7'.")
    return user_id


def conversation_named(conversation_id: object) -> str:
    return MAIN if conversation_id is None else str(conversation_id).encode("utf-8", "backslashreplace").decode()


@dataclass
class UserMemory:
    """A user's memory for one run or call. Call its methods only from the `work` of `do`, which holds the lock."""

    users: Users
    user_id: str
    conversation: str
    upkeep: UpkeepModel
    unforgotten: MemlabError | None = None
    """Why a request to forget, in a turn that was remembered, could not be carried out."""
    saved: SavedMemory = field(init=False)

    async def do(self, work: Callable[[], T]) -> T:
        def job(saved: SavedMemory) -> T:
            self.saved = saved
            return work()

        return await self.users.do(self.user_id, self.upkeep, job)

    @property
    def key(self) -> str:
        return key_of(self.conversation)

    @property
    def by_step(self) -> bool:
        return self.saved.spec.options.governs_steps()

    def context(self, message: str, step: Exchange | None = None) -> Context:
        saved = self.saved
        if not saved.failed_tries:  # after a failed try, the next does not hold up a reply
            saved.catch_up()
        last, now = saved.state.last_turn, saved.kit.now
        if saved.state.ending or (last and now and now - last > SESSION_GAP):
            saved.end_session()
        context = saved.open(self.key).context(message, saved.kit.budget, step)
        return replace(context, history=list(context.history))

    def search(self, query: str) -> list[Note]:
        search = self.saved.open(self.key).context("", self.saved.kit.budget).search
        return search.run(query) if search else []

    def remember(self, turn: Exchange) -> None:
        """Take in a whole turn, step by step if the strategy governs steps."""
        for step in steps_of(turn) if self.by_step else [turn]:
            self.remember_step(step, turn.user)

    def remember_step(self, step: Exchange, message: str) -> int:
        """Take in a turn or a step that answers this message, and return its position."""
        saved, memory = self.saved, self.saved.open(self.key)
        topics = forget_requests(message)[0] if memory.has_store else []
        if topics and step.user:
            step = memory.unasked(step)
            self._forget_as_asked(topics)
        elif topics:  # the later steps may repeat the topic
            step = replace(step, tools=(), assistant="", original="")
        if self.upkeep.model and not self.upkeep.assumed:
            saved.state.own_model = self.upkeep.own
        step = saved.placed(replace(step, when=step.when or saved.kit.now), self.conversation)
        saved.remember(step, self.conversation)
        return step.position

    def end_session(self) -> None:
        self.saved.catch_up()
        self.saved.end_session()

    def load(self, past: Past) -> None:
        """Take in a past conversation. The turns of an export keep their own conversations, unless one is named."""
        now = self.saved.kit.now
        turns = [(self.conversation or name, turn) for name, turn in _past_turns(past)]
        if begun := [name for name in dict(turns) if self.saved.turns(key_of(name))]:
            name = f"The conversation {begun[0]!r}" if begun[0] else "The main conversation"
            raise MemlabError(f"{name} of this user has turns already. Give a new conversation_id, or erase first.")
        for _, session in groupby(turns, lambda past: past[1].session):
            self.saved.end_session()
            for name, turn in session:
                self.conversation = name
                self.remember(replace(turn, when=turn.when or now))

    def export(self) -> dict[str, Any]:
        saved, notes = self.saved, []
        for key in saved.state.conversations:
            memory = saved.open(key)
            log_events(saved.kit)
            notes += memory.strategy.stored()
            if failures := [event.text for event in saved.kit.events if event.kind == FAILURE]:
                raise MemlabError(failures[0])
        turns = {
            turn.position: _ExportedTurn(**vars(turn), conversation_id=name or None).model_dump(mode="json")
            for key, name in saved.state.conversations.items()
            for turn in _whole_turns(saved.turns(key))
            if turn.body
        }
        return {
            **formats.USER_EXPORT.stamp,
            "user": self.user_id,
            "strategy": saved.spec.name,
            "memories": list(dict.fromkeys(note.text for note in notes if note.text)),
            "turns": [turns[position] for position in sorted(turns)],
            "other_strategies": [folder.name for folder in self._other_strategies()],
        }

    def forget(self, topic: str, why: str = "by a call") -> list[str]:
        """Forget a topic, also in the strategies that this user had before, whose stores are still on the disk."""
        kit = self.saved.kit
        try:
            with ExitStack() as stack:
                holders = [(self.saved.spec.name, self.saved)]
                for folder, name in self._other_strategies().items():
                    other_kit = Kit(folder, Postponed(kit.engine), kit.user_id, kit.budget, now=kit.now)
                    other = stack.enter_context(closing(SavedMemory(parse_spec(name).persisting(), other_kit)))
                    stack.callback(log_events, other_kit)
                    other.refresh()
                    holders.append((name, other))
                gone = forgetting.apply(forgetting.plan(topic, holders))
        except MemlabError as error:
            log.warning("Forgetting %s in %s is not finished. %s", why, kit.folder.parent, error)
            raise MemlabError(f"This is not forgotten in full. {error} Then ask for it again.") from error
        log.info("Forgot %s %s in %s.", counted(len(gone), "sentence"), why, kit.folder.parent)
        return gone

    def _forget_as_asked(self, topics: list[str]) -> None:
        for topic in topics:
            try:
                self.forget(topic, "at the user's request")
            except MemlabError as error:
                self.unforgotten = error

    def _other_strategies(self) -> dict[Path, str]:
        """Give the other strategies that this user has had, by their folders. One whose store is lost counts too."""
        own, found = self.saved.kit.folder, {}
        for folder in sorted(set(own.parent.glob("*/")) - {own}):
            with closing(Store(folder, self.user_id)) as store:
                if (state := saved_state(store)).turns or folder.name in strategies():
                    found[folder] = state.strategy or folder.name
        return found


class _ExportedTurn(BaseModel):
    conversation_id: str | None = None
    session: int = 0
    when: Moment = None
    user: Text
    tools: tuple[ToolCall, ...] = ()
    assistant: Text
    speakers: Speakers = Speakers()

    def exchange(self) -> Exchange:
        return Exchange(0, self.user, self.assistant, self.tools, self.when, self.session, speakers=self.speakers)


class _Export(BaseModel):
    turns: list[_ExportedTurn]


def _past_turns(past: Past) -> list[tuple[str, Exchange]]:
    """Read an export, a file or a list of messages. Each turn comes with the name of its conversation."""
    if isinstance(past, Mapping) and formats.USER_EXPORT.key in past:
        try:
            rows = _Export.model_validate(formats.USER_EXPORT.upgraded(dict(past), "The export")).turns
        except ValidationError as error:
            raise MemlabError(f"The export cannot be read: {first_problem(error)}.") from None
        return [(row.conversation_id or MAIN, row.exchange()) for row in rows]
    if isinstance(past, str | PathLike):
        found = read_file(Path(past))
    else:
        found = read_bytes(to_json(past, fallback=str, bytes_mode="base64"), "The list of messages")
    for problem in (*found.warnings, *found.skipped):
        log.warning("%s: %s", found.name, problem)
    return [(MAIN, turn) for turn in exchanges_of(join(found.scenarios))]


def _whole_turns(steps: Sequence[Exchange]) -> list[Exchange]:
    """Join the steps of each turn, so that any strategy can take it."""
    turns: list[Exchange] = []
    for step in steps:
        if turns and turns[-1].mid_turn and not step.user:
            last = turns.pop()
            said = "\n".join(filter(None, (last.assistant, step.assistant)))
            step = replace(last, tools=last.tools + step.tools, assistant=said, mid_turn=step.mid_turn)
        turns.append(step)
    return turns
