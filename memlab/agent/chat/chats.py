"""Saved chats. The file is the truth: every change is read, made and written under a lock."""

import json
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json

from memlab.agent.reply import Reply
from memlab.agent.setup import AgentSetup, Switches
from memlab.agent.toolsets import toolset
from memlab.base import formats
from memlab.base.errors import MemlabError, first_problem
from memlab.base.files import locked, write_atomic
from memlab.base.formatting import clipped
from memlab.base.settings import home
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Text, Turn
from memlab.memory.strategies.parts.catalogue import parse_spec, spec_text
from memlab.mental_model.changes import Change
from memlab.mental_model.document import Entry
from memlab.models.calls import Call

MOST_COLUMNS = 3
_FILE = "chat.json"


def new_id() -> str:
    return uuid.uuid4().hex[:12]


class Unlearned(BaseModel):
    """An entry that a request to forget took from a named mental model."""

    model: str
    section: str
    key: str = ""
    value: Any = None
    left: str = ""
    """What stayed of it, where only a clause was the topic."""

    @classmethod
    def of(cls, model: str, change: Change) -> "Unlearned":
        assert change.old
        left = change.new.text if change.new else ""
        return cls(model=model, section=change.old.section, key=change.old.key, value=change.old.value, left=left)

    @property
    def entry(self) -> Entry:
        return Entry.of(self.section, self.value, self.key)


class ChatTurn(BaseModel):
    said: Turn
    when: datetime
    session: int = 0
    reply: Reply | None = None
    """A made-up exchange has none."""
    model: str = ""
    history: list[int] = []
    """The positions of the turns that were sent with it."""
    altered: dict[int, Turn] = {}
    """Those of them that were sent pruned or shortened."""
    pruned_tokens: int = 0
    """What pruning took out of each of its requests."""
    corrections: dict[str, float] = {}
    """The data as its tools left it, so that a fork goes on from there."""
    upkeep: list[Call] = []
    notes: list[str] = []
    kept: Turn | None = None
    """What a memory may still be given of it, once a part has been forgotten or a request taken back."""
    forgotten: list[str] = []
    """What its request to forget took from the column's memory."""
    unlearned: list[Unlearned] = []
    in_doubt: list[str] = []
    """What the column's memory holds, and the user may have meant by a request to forget."""
    stored: list[str] | None = None
    """For a statement: the lines that the strategy made of it. A line that is the message means the whole turn."""
    learned: list[str] = []
    """The entries that it added to the chat's mental model."""

    @property
    def can_undo(self) -> bool:
        return bool(self.forgotten or self.unlearned)


class Unsent(BaseModel):
    """A typed message that has no reply yet, and why."""

    id: str
    message: Text
    error: str = ""


class Column(BaseModel):
    """One strategy's side of a chat, or one branch."""

    id: str = Field(default_factory=new_id, pattern=r"^\w+$")
    strategy: str
    switches: Switches = Switches()
    turns: list[ChatTurn] = []
    waiting: ChatTurn | None = None
    """A turn that has stopped for Approve or Deny."""
    unsent: list[Unsent] = []
    session: int = 0
    remembered: int = 0
    """How many of its turns the strategy has been given."""
    step_turns: list[int] = []
    """Under `steps=true`: the turn of each step that the strategy has been given."""
    running: list[int] = []
    """The positions of those steps that belong to the turn after the remembered ones."""
    system_prompt: str = ""
    parent: str = ""
    forked_at: int = 0
    """How many turns it shares with its parent."""
    rebuilt_to: int = 0
    """How many turns it had when its memory was last built anew."""
    other_calls: list[Call] = []
    """The calls that belong to no turn: failed replies, and upkeep for a fork or at a session's end."""

    def exchange(self, position: int) -> Exchange:
        turn = self.turns[position]
        return self.place(position, turn.when, turn.session).saying(turn.said)

    def for_memory(self, position: int) -> Exchange:
        turn = self.turns[position]
        return self.place(position, turn.when, turn.session).saying(turn.kept or turn.said)

    def said_before(self, position: int) -> list[str]:
        return [text for turn in self.turns[:position] for text in (turn.said.user, turn.said.assistant)]

    def by_turn(self, history: Sequence[Exchange]) -> list[Exchange]:
        """Join a history of steps into the turns that they belong to."""
        joined = []
        for position, found in groupby(history, lambda step: self.step_turns[step.position]):
            steps = list(found)
            user, reply = (
                "\n\n".join(filter(None, texts)) for texts in zip(*((s.user, s.assistant) for s in steps), strict=True)
            )
            tools = tuple(call for step in steps for call in step.tools)
            joined.append(replace(steps[0], position=position, user=user, tools=tools, assistant=reply, mid_turn=False))
        return [turn for turn in joined if turn.position < len(self.turns)]

    def place(self, position: int, when: datetime, session: int) -> Exchange:
        opens = position == 0 or self.turns[position - 1].session != session
        return Exchange(position, when=when, session=session, opens_session=opens)

    @property
    def saved_as(self) -> str:
        """Its strategy with `persist` on, as a chat opens it, so that closing the app is not a restart."""
        spec = parse_spec(self.strategy)
        return spec_text(spec.strategy.id, spec.chosen | {"persist": True})


class Chat(BaseModel):
    memlab_chat: int = formats.CHAT.version
    id: str = Field(default_factory=new_id)
    user_id: Text = Field("default", min_length=1)
    changed: datetime = Field(default_factory=datetime.now)
    setup: AgentSetup = AgentSetup()
    columns: list[Column] = Field(min_length=1)
    mental_model: str = ""
    """The named model that it teaches, and that the mental-model strategy reads."""
    handbook_name: str = ""
    """The name of the user's own handbook, if they gave one. Its text is in the chat's folder."""

    @property
    def folder(self) -> Path:
        return folder_of(self.id)

    @property
    def title(self) -> str:
        for column in self.columns:
            turns = [*column.turns[:1], *filter(None, [column.waiting])]
            if said := [turn.said.user for turn in turns] + [unsent.message for unsent in column.unsent]:
                return clipped(said[0], 60)
        return ""

    def column(self, column_id: str) -> Column:
        for column in self.columns:
            if column.id == column_id:
                return column
        raise MemlabError("That column has been closed, perhaps in another tab.")

    def hearing(self, position: int, message: str) -> list[tuple[Column, ChatTurn]]:
        """Find the columns that got this message at this position, each with its turn."""
        there = [(column, turn) for column in self.columns for turn in column.turns[position : position + 1]]
        return [(column, turn) for column, turn in there if turn.said.user == message]

    @contextmanager
    def editing(self, column: Column) -> Iterator[Column]:
        """Give one of its columns as it is now saved. Afterwards that is saved, and `column` is made the same."""
        with editing(self.id) as chat:
            yield (saved := chat.column(column.id))
        vars(column).update(vars(saved))


@dataclass(frozen=True)
class ChatLabel:
    id: str
    title: str
    user_id: str
    changed: datetime
    strategies: tuple[str, ...]
    turns: int
    stores: dict[str, Path]
    """By a strategy's text, the folder on which it opens. Columns with the same strategy differ by trailing spaces."""


def new_chat(strategies: list[str], toolset_name: str = "", user_id: str = "default") -> Chat:
    """Make a chat, which is not saved until it is used."""
    if not 1 <= len(strategies) <= MOST_COLUMNS:
        raise MemlabError(f"Choose from one to {MOST_COLUMNS} strategies to chat with.")
    setup = AgentSetup(toolset=toolset_name, instructions=toolset(toolset_name).instructions, role="admin")
    return Chat(user_id=user_id, setup=setup, columns=[Column(strategy=parse_spec(name).name) for name in strategies])


def folder_of(chat_id: str) -> Path:
    if not (chat_id.isalnum() and chat_id.isascii() and len(chat_id) <= 32):
        raise MemlabError("That is not the address of a chat. Choose one under Chats.")
    return home() / "chats" / chat_id


def is_saved(chat_id: str) -> bool:
    return (folder_of(chat_id) / _FILE).is_file()


def save(chat: Chat) -> None:
    chat.changed = datetime.now()
    write_atomic(chat.folder / _FILE, chat.model_dump_json())


def load(chat_id: str) -> Chat:
    path = folder_of(chat_id) / _FILE
    try:
        fields = formats.CHAT.upgraded(json.loads(path.read_bytes()), path)
        return Chat.model_validate(fields | {"id": chat_id})
    except FileNotFoundError:
        raise MemlabError("That chat is no longer in the data folder.") from None
    except (ValueError, KeyError, TypeError) as error:
        cause = f" ({first_problem(error)})" if isinstance(error, ValidationError) else ""
        raise MemlabError(f"{path} is damaged{cause}. Restore it from a backup, or delete its folder.") from None


@contextmanager
def editing(chat_id: str) -> Iterator[Chat]:
    """Give the chat as it is now, and save it afterwards unless something fails. Other tabs wait meanwhile."""
    if not is_saved(chat_id):
        load(chat_id)  # it raises the error, before the lock could make the folder anew
    with locked(folder_of(chat_id) / _FILE):
        chat = load(chat_id)
        yield chat
        save(chat)


def list_chats(user_id: str | None = None) -> list[ChatLabel]:
    """List the saved chats, newest first. One that cannot be read is left out, and is not changed."""
    found = []
    for path in (home() / "chats").glob(f"*/{_FILE}"):
        with suppress(OSError, MemlabError):
            about = path.stat()
            found.append(_label(path, about.st_mtime_ns, about.st_size))
    mine = [label for label in found if user_id in (None, label.user_id)]
    return sorted(mine, key=lambda label: label.changed, reverse=True)


def folders_of(user_id: str) -> list[Path]:
    """Find all of a user's chats by the start of their files, so that erasing misses none that cannot be read."""
    own = b'"user_id":' + to_json(user_id)
    starts = {path: path.read_bytes().partition(b'"changed":')[0] for path in (home() / "chats").glob(f"*/{_FILE}")}
    return [path.parent for path, start in starts.items() if own in start]


@lru_cache(maxsize=1000)
def _label(path: Path, *version: int) -> ChatLabel:
    chat = load(path.parent.name)
    stores: dict[str, Path] = {}
    for column in chat.columns:
        with suppress(MemlabError):  # a plug-in that is no longer there
            name = column.saved_as
            while name in stores:
                name += " "
            stores[name] = chat.folder / column.id
    strategies = tuple(column.strategy for column in chat.columns)
    turns = max(len(column.turns) for column in chat.columns)
    return ChatLabel(chat.id, chat.title or "An empty chat", chat.user_id, chat.changed, strategies, turns, stores)
