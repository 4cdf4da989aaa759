"""Single messages as arrays, so that every one of them can be scored at once."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from memlab.base.language import ENGLISH, keywords_in
from memlab.builtin.reading import two_people
from memlab.builtin.search import Told, tells_an_amount, tells_when, told_in
from memlab.conversation.context import Count, Exchange, Note, line
from memlab.conversation.labels import labelled
from memlab.memory.store.keyword_index import KeywordIndex
from memlab.memory.store.passages import passages
from memlab.memory.store.work_log import WorkLog
from memlab.models.embeddings import Vector, messages_of

LONGEST_WHOLE, PASSAGE_LENGTH, PIECE_LENGTH = 600, 300, 150
"""In characters. A longer message is searched passage by passage, and an excerpt is made of pieces."""
OPENING = 1500
"""The characters of a user's message that are read as sentences. What follows is mostly pasted."""

Side = Literal["user", "tools", "assistant"]


@dataclass(frozen=True)
class Message:
    """One side of a turn, or all of its tool calls."""

    turn: Exchange
    side: Side
    text: str
    language: str
    sitting: int
    """The number of its session, counting each day of a session apart."""

    @property
    def speaker(self) -> str:
        """It is empty for tool calls, which have labels of their own."""
        return {"user": self.turn.speakers.user, "tools": "", "assistant": self.turn.speakers.assistant}[self.side]

    @cached_property
    def pieces(self) -> list[tuple[str, frozenset[str]]]:
        """Give the pieces that an excerpt is made of, each with its keywords."""
        return [(piece, frozenset(keywords_in(self.language, piece))) for piece in passages(self.text, PIECE_LENGTH)]

    def note(self) -> Note:
        names = [self.turn.speakers.user, self.turn.speakers.assistant]
        return Note(labelled(self.speaker, self.text, names) if self.speaker else self.text, (self.turn.position,))


class Traits(NamedTuple):
    """What is known of a message before any question is asked. `index["tokens"]` gives one trait of all messages."""

    tokens: int
    turn: int
    """It counts only the turns in which something was said."""
    sitting: int
    day: int
    """As an ordinal, or 0 for no date."""
    speaker: int
    """As numbered in the index's `names`."""
    first_passage: int
    """Its first column in the index's `keywords`."""
    new_words: int
    """How many of its keywords no earlier message has."""
    tells_when: bool
    tells_an_amount: bool
    is_tools: bool
    is_long_reply: bool
    opens_sitting: bool
    """With it, the user brings a subject to an assistant."""
    instructs: bool
    """It is short, and tells an assistant how things are to be done from now on."""
    personal: bool
    """In it, users tell an assistant something of themselves."""


class GrowingArray:
    """An array that grows by doubling, so that adding to it does not copy it."""

    def __init__(self, kind: DTypeLike) -> None:
        self._array: NDArray[Any] = np.zeros(64, kind)
        self.values = self._array[:0]

    def append(self, value: Any) -> None:
        used = len(self.values)
        if used == len(self._array):
            self._array = np.concatenate([self._array, np.zeros_like(self._array)])
        self._array[used] = value
        self.values = self._array[: used + 1]


def texts_to_embed(turn: Exchange) -> list[str]:
    """List the first of a turn's messages, up to an agent's step or an assistant's reply.

    Those two are most of a history's tokens. They are found by their words, and by the message that they answer.
    """
    if turn.mid_turn:
        return [turn.user] if turn.user else []
    return messages_of(turn if two_people(turn.speakers) else replace(turn, assistant=""))


class MessageIndex:
    """The messages of a memory, oldest first. A message's row is its number in that order.

    Adding a turn costs little: its text is read only when a search or a working set needs it.
    """

    def __init__(self, count: Count, language: str = ENGLISH) -> None:
        self._count, self.language = count, language
        self.exchanges: list[Exchange] = []
        self.messages: list[Message] = []
        self.first_rows = [0]
        """The row of each exchange's first message, and lastly the row that the next message will get."""
        self.sitting_starts: list[int] = []
        self.names: dict[str, int] = {}
        self._traits = GrowingArray(np.dtype(list(Traits.__annotations__.items()), align=True))
        self._keywords, self._work = KeywordIndex(), WorkLog(count)
        self._vectors: GrowingArray | None = None
        self._new_vectors: list[tuple[Exchange, int, Vector]] = []
        """They wait for a search, whose own vector tells how long a hosted model's vectors are."""
        self._users_vector: Vector | float = 0

    def __len__(self) -> int:
        return len(self.messages)

    def add(self, turn: Exchange, vectors: Vector) -> None:
        """Add a turn's messages. `vectors` begins with those of its `texts_to_embed`, end to end."""
        tools = replace(turn, user="", assistant="").body.removesuffix("\n")
        sides: dict[Side, str] = {"user": turn.user, "tools": tools, "assistant": turn.assistant}
        said = {side: text for side, text in sides.items() if text}
        if said and not (self.messages and _sitting_of(self.messages[-1].turn) == _sitting_of(turn)):
            self.sitting_starts.append(len(self))
        for side, text in said.items():
            self.messages.append(Message(turn, side, text, self.language, len(self.sitting_starts) - 1))
            self.names.setdefault(self.messages[-1].speaker, len(self.names))
        self.exchanges.append(turn)
        self.first_rows.append(len(self))
        self._new_vectors.append((turn, len(said), vectors))

    def __getitem__(self, trait: str) -> NDArray[Any]:
        """Give one of the `Traits` of every message."""
        self._read_new_messages()
        return self._traits.values[trait]

    def keywords(self) -> KeywordIndex:
        """Give the keywords of every passage."""
        self._read_new_messages()
        return self._keywords

    def nearness(self, vector: Vector) -> Vector:
        """Give each message's cosine with a vector. One that is not embedded means what the user said last."""
        self._vectors = self._vectors or GrowingArray(np.dtype((np.float32, len(vector))))
        for turn, messages, stored in self._new_vectors:
            own = stored.reshape(-1, len(vector))[: len(texts_to_embed(turn))]
            if turn.user and len(own):
                self._users_vector = own[0]
            for number in range(messages):
                self._vectors.append(own[number] if number < len(own) else self._users_vector)
        self._new_vectors.clear()
        # Row by row, since the threads of a matrix product cost more than they save.
        return np.asarray(np.vecdot(self._vectors.values, vector))

    def work(self) -> WorkLog:
        """Give the same turns as an agent's work."""
        for exchange in self.exchanges[len(self._work.steps_before) - 1 :]:
            self._work.add(exchange)
        return self._work

    def _read_new_messages(self) -> None:
        for row in range(len(self._traits.values), len(self)):
            message = self.messages[row]
            to_an_assistant = message.side == "user" and not two_people(message.turn.speakers)
            by_passage, told, when, amount = _read(message.text, self.language, to_an_assistant)
            is_long = len(message.text) > LONGEST_WHOLE
            turn_before = self._traits.values[-1]["turn"] if row else 0
            traits = Traits(
                tokens=self._count(line(message.note().text)),
                turn=turn_before + (message.turn is not self.messages[row - 1].turn),
                sitting=message.sitting,
                day=_sitting_of(message.turn)[1],
                speaker=self.names[message.speaker],
                first_passage=len(self._keywords),
                new_words=max(sum(word not in self._keywords for word in set(words)) for words in by_passage),
                tells_when=when,
                tells_an_amount=amount,
                is_tools=message.side == "tools",
                is_long_reply=is_long and message.side == "assistant",
                opens_sitting=to_an_assistant and row == self.sitting_starts[message.sitting],
                instructs=told.an_instruction and not is_long,
                personal=told.about_self,
            )
            self._traits.append(traits)
            for words in by_passage:
                self._keywords.add(words)


@lru_cache(maxsize=20_000)
def _read(text: str, language: str, to_an_assistant: bool) -> tuple[list[list[str]], Told, bool, bool]:
    """Give the keywords of each passage, what an assistant is told, and whether a time and an amount are given.

    It is cached because the index is built anew whenever something has been forgotten.
    """
    parts = passages(text, PASSAGE_LENGTH) if len(text) > LONGEST_WHOLE else [text]
    told = told_in(text[:OPENING] if to_an_assistant else "")
    return [keywords_in(language, part) for part in parts], told, tells_when(text), tells_an_amount(text)


def _sitting_of(turn: Exchange) -> tuple[int, int]:
    return turn.session, turn.when.toordinal() if turn.when else 0
