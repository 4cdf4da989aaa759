"""Single messages, kept word for word in SQLite, with an index in memory that scores every one of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memlab.context import Count, line
from memlab.models.embeddings import DIMENSIONS, Embedder, Vector
from memlab.scenario import Part
from memlab.stores.database import Database
from memlab.stores.keyword_index import KeywordIndex
from memlab.stores.times import tells_when
from memlab.text import keywords

FILE = "messages.sqlite"
_MIGRATIONS = [
    """CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, user TEXT NOT NULL, turn INTEGER NOT NULL,
           session INTEGER NOT NULL, time TEXT, part TEXT NOT NULL, speaker TEXT NOT NULL, text TEXT NOT NULL,
           vector BLOB NOT NULL);
       CREATE INDEX messages_by_user ON messages (user, id);
       CREATE TABLE deletions (user TEXT PRIMARY KEY, times INTEGER NOT NULL)"""
]


@dataclass(frozen=True)
class Message:
    """One side of a turn, or all of its tool calls."""

    turn: int
    session: int
    when: datetime | None
    part: Part
    speaker: str
    text: str

    @property
    def label(self) -> str:
        return "" if self.part == "tools" else f"{self.speaker}: "

    @property
    def shown(self) -> str:
        return self.label + self.text


class Column:
    """An array that grows by doubling, so that adding to it does not copy it."""

    def __init__(self, kind: type, *shape: int) -> None:
        self._array: NDArray[Any] = np.zeros((64, *shape), kind)
        self._used = 0

    def append(self, value: Any) -> None:
        if self._used == len(self._array):
            self._array = np.concatenate([self._array, np.zeros_like(self._array)])
        self._array[self._used] = value
        self._used += 1

    def __call__(self) -> NDArray[Any]:
        return self._array[: self._used]


class MessageIndex:
    """One user's messages, oldest first. Every column has a row for each."""

    def __init__(self, count: Count) -> None:
        self._count = count
        self.messages: list[Message] = []
        self.keywords = KeywordIndex()
        self.vectors = Column(np.float32, DIMENSIONS)
        self.tokens = Column(np.int64)
        self.turns = Column(np.int64)
        self.days = Column(np.int64)
        """As ordinals; 0 for no date."""
        self.sittings = Column(np.int64)
        """Numbered from 0. A sitting is a session, or one day of it."""
        self.speakers = Column(np.int64)
        self.speaker_numbers: dict[tuple[bool, str], int] = {}
        """By whether it is the user, and the name."""
        self.new_words = Column(np.float32)
        """How many of its keywords no earlier message has."""
        self.tells_when = Column(np.bool_)

    def __len__(self) -> int:
        return len(self.messages)

    def add(self, message: Message, vector: Vector) -> None:
        said, day = keywords(message.text), message.when.toordinal() if message.when else 0
        sitting = 0
        if self.messages:
            sitting = self.sittings()[-1] + ((self.messages[-1].session, self.days()[-1]) != (message.session, day))
        speaker = (message.part == "user", message.speaker)
        self.speakers.append(self.speaker_numbers.setdefault(speaker, len(self.speaker_numbers)))
        self.new_words.append(sum(word not in self.keywords for word in set(said)))
        self.tells_when.append(tells_when(message.text))
        self.keywords.add(said)
        self.vectors.append(vector)
        self.tokens.append(self._count(line(message.shown)))
        self.turns.append(message.turn)
        self.days.append(day)
        self.sittings.append(sitting)
        self.messages.append(message)


@dataclass
class _Loaded:
    index: MessageIndex
    version: tuple[str, int]
    ids: list[int]


class MessageStore:
    """One user's messages. The file decides what there is, so a change made through another opening is seen."""

    def __init__(self, folder: Path, user_id: str, count: Count, loaded: dict[Any, Any] | None = None) -> None:
        """`loaded` carries the index from one opening to the next, so that a restart need not rebuild it."""
        self._database = Database(folder / FILE, _MIGRATIONS, Embedder.name)
        self._user_id, self._count = user_id, count
        self._loaded = {} if loaded is None else loaded
        self._key = (folder / FILE, user_id)

    def add(self, messages: Iterable[tuple[Message, Vector]]) -> None:
        with self._database.transaction():
            for message, vector in messages:
                self._database.execute(
                    "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                    *(self._user_id, message.turn, message.session, message.when and message.when.isoformat()),
                    *(message.part, message.speaker, message.text, vector.tobytes()),
                )

    def index(self) -> MessageIndex:
        return self._up_to_date().index

    def delete_turns(self, turns: Iterable[int]) -> None:
        with self._database.transaction():
            for turn in turns:
                self._database.execute("DELETE FROM messages WHERE user = ? AND turn = ?", self._user_id, turn)
            self._database.execute(
                "INSERT INTO deletions VALUES (?, 1) ON CONFLICT DO UPDATE SET times = times + 1", self._user_id
            )
        self._loaded.pop(self._key, None)
        self._database.scrub()

    def close(self) -> None:
        self._database.close()

    def _up_to_date(self) -> _Loaded:
        deletions = self._database.execute("SELECT times FROM deletions WHERE user = ?", self._user_id)
        version = (self._database.id, deletions[0][0] if deletions else 0)
        loaded: _Loaded | None = self._loaded.get(self._key)
        if loaded is None or loaded.version != version:
            loaded = self._loaded[self._key] = _Loaded(MessageIndex(self._count), version, [])
        newest = loaded.ids[-1] if loaded.ids else 0
        for row in self._database.execute(
            "SELECT * FROM messages WHERE user = ? AND id > ? ORDER BY id", self._user_id, newest
        ):
            when = datetime.fromisoformat(row["time"]) if row["time"] else None
            message = Message(row["turn"], row["session"], when, row["part"], row["speaker"], row["text"])
            loaded.index.add(message, np.frombuffer(row["vector"], np.float32))
            loaded.ids.append(row["id"])
        return loaded
