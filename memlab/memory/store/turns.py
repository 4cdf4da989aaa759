"""Shelves that hold turns word for word."""

import sqlite3
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count

from pydantic import TypeAdapter

from memlab.builtin.redact import Unwanted, turn_without, turns_without
from memlab.conversation.context import Exchange, call_line, result_line
from memlab.memory.store.database import Database, new_token
from memlab.memory.store.shelf import Item, Ranked, Shelf, StoredShelf, item_of
from memlab.memory.store.vectors import VectorShelf
from memlab.models.embeddings import Vector

TURN = "turn"
REDACTED = "redacted"
"""Set in a store whose saved turns are no longer the transcript's."""
EXCHANGE = TypeAdapter(Exchange)

Change = Callable[[list[Exchange]], list[Exchange]]
"""Gives one turn for each that it is given, in the same order."""


class TurnShelf(Shelf):
    @abstractmethod
    def read(self) -> list[Exchange]: ...

    @abstractmethod
    def change(self, change: Change) -> None:
        """Replace what was said in some turns. The provider's own messages go from all, since they may repeat it."""

    def items(self) -> list[Item]:
        turns = zip(self._ids(), self.read(), strict=False)
        return [Item(t.body.removesuffix("\n"), TURN, (t.position,), t.when, id=n) for n, t in turns if t.body]

    def edit(self, item: Item, text: str) -> None:
        self._change_one(item, lambda turn: _as_typed(turn, text))

    def redact(self, unwanted: Unwanted, only: Item | None = None) -> None:
        if only:
            self._change_one(only, lambda turn: turn_without(turn, unwanted))
        else:
            self.change(lambda turns: _without(turns, unwanted))

    def _change_one(self, item: Item, change: Callable[[Exchange], Exchange]) -> None:
        self.change(lambda turns: [change(t) if n == item.id else t for n, t in zip(self._ids(), turns, strict=False)])

    def _ids(self) -> Iterable[int]:
        """Give the id of each turn that `read` gives."""
        return count()


@dataclass
class _Read:
    version: tuple[str, str]
    items: list[Item] = field(default_factory=list)
    turns: list[Exchange] = field(default_factory=list)
    parsed: dict[int, tuple[Item, Exchange]] = field(default_factory=dict)
    """By the hash of its row, so that forgetting one turn does not have all the others parsed again."""


class StoredTurns(TurnShelf, StoredShelf):
    """Turns in the memory's store. Reading them again costs only the rows that are new."""

    def rows(self) -> _Read:
        version = self.version
        before: _Read = self.store.cache.get(self.name) or _Read(version)
        known = self.store.cache[self.name] = before if before.version == version else _Read(version)
        sql = "SELECT * FROM items WHERE shelf = ? AND id > ? ORDER BY id"
        for row in self.store.query(sql, self.name, known.items[-1].id if known.items else 0):
            key = hash(tuple(row))
            item, turn = known.parsed[key] = before.parsed.get(key) or _parsed(row)
            known.items.append(item)
            known.turns.append(turn)
        return known

    def read(self) -> list[Exchange]:
        return list(self.rows().turns)

    def append(self, turn: Exchange) -> None:
        self.add(self.embedded(item_for(turn)))

    def embedded(self, item: Item) -> Item:
        return item

    def change(self, change: Change) -> None:
        with self.store.transaction():
            rows = self.rows()
            turns = zip(rows.items, rows.turns, change(list(rows.turns)), strict=True)
            changed = [(item, new) for item, old, new in turns if new != old]
            for item, new in changed:
                self._put(item, new)
            if changed or any(turn.original for turn in rows.turns):
                sql = "UPDATE items SET original = NULL WHERE shelf = ? AND original IS NOT NULL"
                self.store.execute(sql, self.name)
                self.store.set(REDACTED, True)
                self.rewritten()

    def _ids(self) -> Iterable[int]:
        return [item.id for item in self.rows().items]

    def _put(self, item: Item, turn: Exchange) -> None:
        """Replace a turn and embed it anew, since its old vector still means what was taken out."""
        self.update(self.embedded(replace(item_for(turn), id=item.id)))


class TurnLog(StoredTurns):
    """The turns of one conversation, with the provider's own messages."""

    shared = False

    def __init__(self, store: Database, name: str, title: str = "saved turns") -> None:
        super().__init__(store, name)
        self.title = title

    def append(self, turn: Exchange) -> None:
        self.add(item_for(turn), original=turn.original)

    def rewrite(self, turns: Iterable[Exchange]) -> None:
        """Hold only these turns from now on."""
        with self.store.transaction():
            self.store.execute("DELETE FROM items WHERE shelf = ?", self.name)
            self.store.set(f"version:{self.name}", new_token())
            for turn in turns:
                self.append(turn)


class SearchedTurns(VectorShelf, StoredTurns):
    """Exchanges or single messages that are found by meaning."""

    def vector_of(self, item: Item) -> Vector:
        return self.embedder.exchange(turn_of(item))

    def hits(self, query: str, k: int, now: datetime | None) -> list[Ranked[Item]]:
        shown = {item.id: item for item in self.items()}
        return [replace(hit, item=shown[hit.item.id]) for hit in self.nearest(self.embedder(query), k)]

    def _put(self, item: Item, turn: Exchange) -> None:
        self.delete([item.id])
        if turn.body:
            self.append(turn)


def item_for(turn: Exchange) -> Item:
    details = EXCHANGE.dump_python(turn, exclude={"position", "when", "original"})
    return Item("", TURN, (turn.position,), turn.when, details=details | {"tools": list(details["tools"])})


def turn_of(item: Item, original: str = "") -> Exchange:
    return EXCHANGE.validate_python(item.details | {"position": item.turns[0], "when": item.when, "original": original})


def _parsed(row: sqlite3.Row) -> tuple[Item, Exchange]:
    item = item_of(row)
    return item, turn_of(item, row["original"] or "")


def _without(turns: Sequence[Exchange], unwanted: Unwanted) -> list[Exchange]:
    """Judge the turns in the order that they were said. A reply that is stored apart still goes with its message."""
    order = sorted(range(len(turns)), key=lambda number: turns[number].position)
    kept = dict(zip(order, turns_without([turns[number] for number in order], unwanted), strict=True))
    cut = {turn.position for number, turn in enumerate(turns) if kept[number].user != turn.user}
    in_place = [kept[number] for number in range(len(turns))]
    return [replace(turn, tools=(), assistant="") if turn.position in cut else turn for turn in in_place]


def _as_typed(turn: Exchange, text: str) -> Exchange:
    """Read a turn back from its edited text. A tool call stays only if its lines are unchanged."""
    text += "\n"
    lines = [call_line(call.name, call.args) + result_line(call.result, call.failed) for call in turn.tools]
    tools = tuple(call for call, shown in zip(turn.tools, lines, strict=True) if shown in text)
    for shown in lines:
        text = text.replace(shown, "")
    user, _, reply = f"\n{text}".partition(f"\n{turn.speakers.assistant}: ")
    user = user.strip().removeprefix(f"{turn.speakers.user}: ")
    return replace(turn, user=user, tools=tools, assistant=reply.strip())
