"""Single messages as arrays, so that every one of them can be scored at once."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from memlab.base.language import ENGLISH, keywords_in
from memlab.builtin.reading import two_people
from memlab.builtin.search import tells_when, told_in
from memlab.conversation.context import Count, Exchange, Note, line
from memlab.conversation.labels import labelled
from memlab.conversation.scenario import Speakers
from memlab.memory.store.keyword_index import KeywordIndex
from memlab.memory.store.passages import passages
from memlab.memory.store.work_log import WorkLog
from memlab.models.embeddings import Vector, messages_of

LONGEST_WHOLE, PASSAGE_LENGTH = 600, 300
"""In characters. A longer message is searched passage by passage."""
OPENING = 1500
"""The characters of a user's message that are read as sentences. What follows is mostly pasted."""

Side = Literal["user", "tools", "assistant"]


@dataclass(frozen=True)
class Message:
    """One side of a turn, or all of its tool calls."""

    turn: int
    when: datetime | None
    side: Side
    text: str
    speakers: Speakers
    language: str
    _cuts: dict[int, list[tuple[str, frozenset[str]]]] = field(default_factory=dict, init=False, compare=False)

    @property
    def speaker(self) -> str:
        """It is empty for tool calls, which have labels of their own."""
        return {"user": self.speakers.user, "tools": "", "assistant": self.speakers.assistant}[self.side]

    def cut(self, length: int) -> list[tuple[str, frozenset[str]]]:
        """Give the pieces that an excerpt is made of, each with its keywords."""
        if length not in self._cuts:
            pieces = passages(self.text, length)
            self._cuts[length] = [(piece, frozenset(keywords_in(self.language, piece))) for piece in pieces]
        return self._cuts[length]

    def note(self) -> Note:
        names = [self.speakers.user, self.speakers.assistant]
        return Note(labelled(self.speaker, self.text, names) if self.speaker else self.text, (self.turn,))


class GrowingArray:
    """An array that grows by doubling, so that adding to it does not copy it. Call it for its values."""

    def __init__(self, kind: type) -> None:
        self._array: NDArray[Any] = np.zeros(0, kind)
        self._used = 0

    def append(self, value: Any) -> None:
        if not self._used:
            self._array = np.zeros((64, *np.shape(value)), self._array.dtype)
        elif self._used == len(self._array):
            self._array = np.concatenate([self._array, np.zeros_like(self._array)])
        self._array[self._used] = value
        self._used += 1

    def __call__(self) -> NDArray[Any]:
        return self._array[: self._used]


def texts_to_embed(turn: Exchange) -> list[str]:
    """List the first of a turn's messages, up to an agent's step or an assistant's long reply.

    Those two are most of a history's tokens. They are found by their words, and by the message that they answer.
    """
    if turn.mid_turn:
        return [turn.user] if turn.user else []
    if len(turn.assistant) > LONGEST_WHOLE and not two_people(turn.speakers):
        return messages_of(turn)[:-1]
    return messages_of(turn)


class Meanings:
    """What each message means. One that is not embedded is taken to mean what the user said last."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Exchange, int, Vector]] = []
        """New turns wait for a search, whose vector tells how long a hosted model's vectors are."""
        self._vectors = GrowingArray(np.float32)
        self._users_row = 0
        self._rows = GrowingArray(np.int64)
        """For each message, its row in `_vectors`."""
        self.turn_lengths = GrowingArray(np.float32)
        """For each message, the length of the sum of its turn's vectors."""

    def add(self, turn: Exchange, messages: int, vectors: Vector) -> None:
        self._waiting.append((turn, messages, vectors))

    def nearness(self, vector: Vector) -> Vector:
        """Give each message's cosine with a vector."""
        if not self._vectors().size:
            self._vectors.append(np.zeros_like(vector))  # for what comes before the user has said anything
        for turn, messages, vectors in self._waiting:
            self._place(turn, messages, vectors.reshape(-1, len(vector))[: len(texts_to_embed(turn))])
        self._waiting.clear()
        # Row by row, since the threads of a matrix product cost more than they save.
        return np.asarray(np.vecdot(self._vectors(), vector)[self._rows()])

    def _place(self, turn: Exchange, messages: int, vectors: Vector) -> None:
        first = len(self._vectors())
        for vector in vectors:
            self._vectors.append(vector)
        if turn.user:
            self._users_row = first
        rows = [first + number if number < len(vectors) else self._users_row for number in range(messages)]
        length = max(float(np.linalg.norm(self._vectors()[rows].sum(axis=0))), 1e-9)
        for row in rows:
            self._rows.append(row)
            self.turn_lengths.append(length)


class MessageTraits:
    """What the text of each message tells. Every column has a row for each message."""

    def __init__(self) -> None:
        self.keywords = KeywordIndex()
        """It has a column for each passage."""
        self.first_passages = GrowingArray(np.int64)
        self.tokens = GrowingArray(np.int64)
        self.new_words = GrowingArray(np.float32)
        """How many of its keywords no earlier message has."""
        self.tells_when = GrowingArray(np.bool_)
        self.instructs = GrowingArray(np.bool_)
        """It is the user's, is short, and tells an assistant how things are to be done from now on."""
        self.personal = GrowingArray(np.bool_)
        """In it, the user tells an assistant something of themselves."""

    def add(self, message: Message, count: Count) -> None:
        to_an_assistant = message.side == "user" and not two_people(message.speakers)
        said, gives_a_time, instructs, personal = _read(message.text, message.language, to_an_assistant)
        self.new_words.append(max(sum(word not in self.keywords for word in set(words)) for words in said))
        self.first_passages.append(len(self.keywords))
        for words in said:
            self.keywords.add(words)
        self.tokens.append(count(line(message.note().text)))
        self.tells_when.append(gives_a_time)
        self.instructs.append(instructs)
        self.personal.append(personal)


class MessageIndex:
    """The messages of a memory, oldest first. Every column has a row for each.

    Adding a turn costs little: its text is read only when a search or a working set needs it.
    """

    def __init__(self, count: Count, language: str = ENGLISH) -> None:
        self._count, self.language = count, language
        self._sitting: tuple[int, int] | None = None
        self._sittings = 0
        self._turns: list[range] = []
        self._wording, self._work = MessageTraits(), WorkLog(count)
        self.meanings = Meanings()
        self.messages: list[Message] = []
        self.exchanges: list[Exchange] = []
        self.first_rows = [0]
        """The row of each exchange's first message, and lastly the row that the next message will get."""
        self.long_replies = GrowingArray(np.bool_)
        self.names: dict[str, int] = {}
        self.speakers = GrowingArray(np.int64)
        """As numbered in `names`."""
        self.turns = GrowingArray(np.int64)
        """Numbered from 0, like `sittings`."""
        self.sittings = GrowingArray(np.int64)
        """A sitting is a session, or one day of it."""
        self.days = GrowingArray(np.int64)
        """As ordinals; 0 for no date."""

    def __len__(self) -> int:
        return len(self.messages)

    def add(self, exchange: Exchange, vectors: Vector) -> None:
        """Add a turn's messages. `vectors` begins with those of its `texts_to_embed`, end to end."""
        self.exchanges.append(exchange)
        messages = _messages(exchange, self.language)
        self.first_rows.append(len(self) + len(messages))
        if not messages:
            return
        day = exchange.when.toordinal() if exchange.when else 0
        self._turns.append(range(len(self), len(self) + len(messages)))
        self._sittings += self._sitting != (exchange.session, day)
        self._sitting = (exchange.session, day)
        self.meanings.add(exchange, len(messages), vectors)
        for message in messages:
            self.long_replies.append(message.side == "assistant" and len(message.text) > LONGEST_WHOLE)
            self.speakers.append(self.names.setdefault(message.speaker, len(self.names)))
            self.turns.append(len(self._turns) - 1)
            self.sittings.append(self._sittings - 1)
            self.days.append(day)
            self.messages.append(message)

    def wording(self) -> MessageTraits:
        """Give the keywords and sizes of all the messages."""
        for message in self.messages[len(self._wording.tokens()) :]:
            self._wording.add(message, self._count)
        return self._wording

    def work(self) -> WorkLog:
        """Give the same turns as an agent's work."""
        for exchange in self.exchanges[len(self._work.steps_before) - 1 :]:
            self._work.add(exchange)
        return self._work

    def turn_of(self, row: int) -> range:
        """Give the rows of all the messages of this one's turn."""
        return self._turns[int(self.turns()[row])]


@lru_cache(maxsize=20_000)
def _read(text: str, language: str, to_an_assistant: bool) -> tuple[list[list[str]], bool, bool, bool]:
    """Give the keywords of each passage of a message, and whether it gives a time, instructs and is personal.

    It is cached because the index is built anew whenever something has been forgotten.
    """
    parts = passages(text, PASSAGE_LENGTH) if len(text) > LONGEST_WHOLE else [text]
    told = told_in(text[:OPENING] if to_an_assistant else "")
    instructs = len(parts) == 1 and told.an_instruction
    return [keywords_in(language, part) for part in parts], tells_when(text), instructs, told.about_self


def _messages(exchange: Exchange, language: str) -> list[Message]:
    tools = replace(exchange, user="", assistant="").body.removesuffix("\n")
    sides: dict[Side, str] = {"user": exchange.user, "tools": tools, "assistant": exchange.assistant}
    return [
        Message(exchange.position, exchange.when, side, text, exchange.speakers, language)
        for side, text in sides.items()
        if text
    ]
