"""Turns with the vectors of their messages, and an index of those messages in RAM."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from memlab.base.language import language_of
from memlab.conversation.context import Count, Exchange
from memlab.memory.store.message_index import MessageIndex, texts_to_embed
from memlab.memory.store.shelf import Item
from memlab.memory.store.turns import StoredTurns, turn_of
from memlab.memory.store.vectors import EmbeddedShelf
from memlab.models.embeddings import Vector

_LEAST_TURNS_FOR_A_LANGUAGE = 8
SESSION_ENDED = "session ended after"


@dataclass
class _Built:
    index: MessageIndex
    version: tuple[str, str]
    unmasked: dict[int, Exchange] = field(default_factory=dict)


class Messages(EmbeddedShelf, StoredTurns):
    def vector_of(self, item: Item) -> Vector:
        return self.embedder.many(texts_to_embed(turn_of(item))).ravel()

    def end_session(self) -> None:
        self.store.set(SESSION_ENDED, len(self.rows().turns))

    def session_ended(self) -> bool:
        return bool(self.store.get(SESSION_ENDED) == len(self.rows().turns) > 0)

    def index(self, count: Count, unmasked: Mapping[int, Exchange] = {}, reader: str | None = None) -> MessageIndex:
        """Give the index, with the new turns added.

        A conversation that may see some turns `unmasked`, by their positions, has an index of its own as `reader`.
        """
        rows, own = self.rows(), (self.name, "index", reader)
        if reader is not None and not unmasked:
            self.store.cache.pop(own, None)
        key = own if unmasked else (self.name, "index")
        built: _Built | None = self.store.cache.get(key)
        if not built or built.version != rows.version or not built.unmasked.items() <= unmasked.items():
            built = _Built(MessageIndex(count), rows.version)
        if (language := _language_of(rows.turns, built.index)) != built.index.language:
            built = _Built(MessageIndex(count, language), rows.version)
        self.store.cache[key] = built
        for number in range(len(built.index.exchanges), len(rows.turns)):
            turn = rows.turns[number]
            if turn.position in unmasked:
                turn = built.unmasked[turn.position] = unmasked[turn.position]
            built.index.add(turn, rows.items[number].vector)
        return built.index


def _language_of(turns: list[Exchange], index: MessageIndex) -> str:
    """Tell the language anew each time that the turns have doubled, so that a restart comes to the same index."""
    known, total = len(index.exchanges), len(turns)
    if total < _LEAST_TURNS_FOR_A_LANGUAGE or total.bit_length() == known.bit_length():
        return index.language
    return language_of([turn.user or turn.assistant for turn in turns[: 1 << total.bit_length() - 1]])
