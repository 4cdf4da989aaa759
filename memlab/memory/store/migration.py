"""Reading the separate files of the first two releases into one store.

The old files are deleted only when the new one is in place, so a migration that is killed half-way starts again.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from memlab.base import formats
from memlab.base.errors import StoreDown
from memlab.base.files import digest, safe_name, set_aside
from memlab.base.settings import env
from memlab.builtin.masking import masked_turn, secrets_in, secrets_of, with_masks
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Speakers, Turn
from memlab.memory.store import chroma, damage
from memlab.memory.store.damage import DAMAGED
from memlab.memory.store.database import Database
from memlab.memory.store.facts import CHANGED, Fact
from memlab.memory.store.json_log import JsonLog, serialized_files
from memlab.memory.store.messages import SESSION_ENDED
from memlab.memory.store.shelf import Item, StoredShelf
from memlab.memory.store.turns import EXCHANGE, REDACTED, TURN, item_for, turn_of

VECTORS = ".vectors.sqlite"
_LOGS = ("persisted", "undescribed", "unlearned", "last-learned")
_OWN_FILES = ("facts.sqlite", "messages.sqlite", "place.json", ".redacted")
_REPLACES = "replaces"

Row = dict[str, Any]


def old_files(folder: Path, user_id: str) -> list[Path]:
    def is_old(name: str) -> bool:
        is_log = name.startswith(_LOGS) and name.endswith(f".{safe_name(user_id)}.jsonl")
        is_summary = name.startswith("summary") and name.endswith(f".{safe_name(user_id)}.json")
        return is_log or is_summary or name in _OWN_FILES or name.endswith(VECTORS)

    return sorted(path for path in folder.glob("*") if is_old(path.name))


def migrate(folder: Path, user_id: str, new: Database, warn: Callable[[str], None]) -> None:
    """Fill a new database from a folder's old files, if it has any."""
    if files := old_files(folder, user_id):
        with new.transaction():
            _Migration(user_id, new, warn).read(files)
            new.set(_REPLACES, [path.name for path in files])


def remove_old_files(folder: Path, store: sqlite3.Connection) -> None:
    """Delete the files that a store has replaced."""
    for (names,) in store.execute("SELECT data FROM about WHERE key = ?", (_REPLACES,)).fetchall():
        for name in json.loads(names):
            for suffix in ("-wal", "-shm", ""):
                (folder / (Path(name).name + suffix)).unlink(missing_ok=True)
        store.execute("DELETE FROM about WHERE key = ?", (_REPLACES,))


def upgrade(store: sqlite3.Connection, path: Path) -> None:
    """Bring the values of a store of an earlier version into today's form, all or nothing."""
    if (version := store.execute("PRAGMA user_version").fetchone()[0]) < formats.STORE.version:
        with store:
            store.execute("BEGIN IMMEDIATE")
            values = {key: json.loads(data) for key, data in store.execute("DELETE FROM about RETURNING *").fetchall()}
            values = formats.STORE.upgraded(values | {formats.STORE.key: version}, path)
            store.executemany("INSERT INTO about VALUES (?, ?)", [(key, json.dumps(v)) for key, v in values.items()])
            store.execute(f"PRAGMA user_version = {formats.STORE.version}")


def old_collection(store_id: str, user_id: str) -> str:
    return f"memlab-{digest(store_id, user_id)}"


class _Migration:
    def __init__(self, user_id: str, new: Database, warn: Callable[[str], None]) -> None:
        self._user_id, self._new, self._warn = user_id, new, warn

    def read(self, files: list[Path]) -> None:
        for path in files:
            shelf = StoredShelf(self._new, path.name.partition(".")[0])
            if path.suffix == ".jsonl":
                for turn in JsonLog(path, self._new, self._warn).read():
                    shelf.add(item_for(turn))
            elif path.suffix == ".sqlite":
                self._database(path, shelf)
            elif path.suffix == ".json":
                self._json(path, shelf)
            else:
                self._new.set(REDACTED, True)
        self._mask_secrets(files[0].parent)

    def _json(self, path: Path, shelf: StoredShelf) -> None:
        try:
            if shelf.name == "place":
                self._state(formats.PLACE.upgraded(json.loads(path.read_bytes()), path), path.parent)
            elif (saved := formats.SUMMARY.upgraded(json.loads(path.read_bytes()), path))["summarised"]:
                details = {"folded": saved["summarised"], "made_at": saved.get("made_at", saved["summarised"])}
                shelf.add(Item(saved["summary"], "summary", details=details))
        except (ValueError, KeyError, TypeError, AttributeError):
            self._warn(f"{damage.notice(path, set_aside(path))} What it held is worked out again from the turns.")

    def _state(self, place: dict[str, Any], folder: Path) -> None:
        """Take over the old state, which listed conversations by their names and not by their keys."""

        def key(name: str) -> str:
            return digest(name) if name else ""

        place["conversations"] = {key(name): name for name in place.pop("threads", [""])}
        place["active"] = [key(name) for name in place.get("active", [""])]
        place["unstored"] = [(position, key(name)) for position, name in place.get("unstored", [])]
        if not all((folder / name).exists() for name in place.pop("filled", [])):
            self._new.set(DAMAGED, True)
        self._new.set("state", place)

    def _database(self, path: Path, shelf: StoredShelf) -> None:
        tables = self._tables(path)
        for about in tables.get("about", []):
            if about["embedding_model"]:
                self._new.set(f"embedder:{shelf.name}", about["embedding_model"])
            if path.name.endswith(VECTORS) and env("MEMLAB_CHROMA_URL"):
                self._new.set(f"collection:old {shelf.name}", name := old_collection(about["id"], self._user_id))
                with suppress(StoreDown):  # erasing the user tries again
                    chroma.drop(name)
        if shelf.name == "facts":
            rows = sorted([*tables.get("facts", []), *tables.get("history", [])], key=lambda row: row["id"])
            current = {row["id"] for row in tables.get("facts", [])}
            ids = {row["id"]: shelf.add(_fact(row, row["id"] in current)) for row in rows}
            tags = [(row["fact"], row["word"]) for row in tables.get("words", [])]
            doubts = [(row["earlier"], row["later"], row["why"]) for row in tables.get("conflicts", [])]
        else:
            ids, doubts = self._items(tables, shelf)
            tags = [(row["item"], row["tag"]) for row in tables.get("tags", [])]
        for number, tag in (pair for pair in tags if pair[0] in ids):
            shelf.tag(ids[number], [tag])
        for one, other, why in (doubt for doubt in doubts if {*doubt[:2]} <= ids.keys()):
            shelf.doubt(ids[one], ids[other], why)

    def _items(self, tables: dict[str, list[Row]], shelf: StoredShelf) -> tuple[dict[int, int], list[Any]]:
        """Add the items or turns, and give their new ids by the old ones, and their conflicts."""
        ids, doubts = {}, []
        for row in tables.get("items", []):
            details = json.loads(row["details"])
            doubts += [(row["id"], int(other), why) for other, why in details.pop("rivals", {}).items()]
            ids[row["id"]] = shelf.add(_item(row, details))
        for count, row in enumerate(tables.get("turns", []), 1):
            shelf.add(_message(row))
            self._new.set(SESSION_ENDED, count if row["ends_session"] else 0)
        return ids, doubts

    def _tables(self, path: Path) -> dict[str, list[Row]]:
        """Read the user's rows of every table, as far as they can be read."""
        tables: dict[str, list[Row]] = {}
        sound = False
        with closing(damage.in_memory(damage.image_of(path))) as old, suppress(sqlite3.Error):
            formats.checked_version(old.execute("PRAGMA user_version").fetchone()[0] or 1, 2, path, "store")
            for (name,) in old.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
                tables[name] = []
                with suppress(sqlite3.Error):  # the rows after the damage are made again from the turns
                    tables[name].extend(map(dict, old.execute(f'SELECT * FROM "{name}"')))
            sound = "about" in tables and old.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
        readable = {name: list(filter(_is_whole, rows)) for name, rows in tables.items()}
        if not sound or readable != tables:
            self._new.set(DAMAGED, True)
            self._warn(f"{damage.notice(path, set_aside(path))} What could not be read of it is lost.")
        own = self._user_id
        return {name: [row for row in rows if row.get("user", own) == own] for name, rows in readable.items()}

    def _mask_secrets(self, folder: Path) -> None:
        """Mask the secrets that earlier releases saved. Only the turns of a session that may go on keep theirs."""
        shelves = [StoredShelf(self._new, name) for name in self._new.shelves()]
        held = [(shelf, shelf.items()) for shelf in shelves]
        secrets: dict[str, str] = {}
        for _, items in held:
            secrets |= secrets_of([turn_of(item) for item in items if item.kind == TURN])
            secrets |= {value: kind for item in items for value, kind in secrets_in(item.text).items()}
        if not secrets:
            return
        for shelf, items in held:
            for old, new in zip(items, self._masked(shelf.name, items, secrets), strict=True):
                if new != old:
                    shelf.update(new)
                    shelf.unlink([old.id])  # its tags hold the secret's words
        for path in serialized_files(folder, self._user_id):
            JsonLog(path, self._new, self._warn).change(lambda turns: self._after_their_session(turns, secrets))
        self._new.set(REDACTED, True)

    def _masked(self, shelf: str, items: list[Item], secrets: dict[str, str]) -> list[Item]:
        if items[0].kind != TURN:
            fields = (with_masks((item.text, item.key, item.details), secrets) for item in items)
            return [replace(i, text=t, key=k, details=d) for i, (t, k, d) in zip(items, fields, strict=True)]
        turns = [turn_of(item) for item in items]
        if shelf.startswith("persisted"):
            turns = self._after_their_session(turns, secrets)
        else:
            turns = [masked_turn(turn, secrets) for turn in turns]
        return [replace(item, details=item_for(turn).details) for item, turn in zip(items, turns, strict=True)]

    def _after_their_session(self, turns: list[Exchange], secrets: dict[str, str]) -> list[Exchange]:
        running = self._new.get("state", {}).get("session", turns[-1].session if turns else 0)
        return [turn if turn.session == running else masked_turn(turn, secrets) for turn in turns]


def _is_whole(row: Row) -> bool:
    """Say whether a row is undamaged. Zeroed bytes show in a text, or as a value that is missing."""
    texts: Iterable[Any] = (row[name] for name in ("text", "key", "value", "time") if row.get(name) is not None)
    in_json = all(damage.is_json(row[name]) for name in ("details", "said", "speakers") if name in row)
    return in_json and row.get("user", "") is not None and all(isinstance(t, str) and "\0" not in t for t in texts)


def _time(row: Row) -> datetime | None:
    return datetime.fromisoformat(row["time"]) if row["time"] else None


def _fact(row: Row, current: bool) -> Item:
    fact = Fact(row["type"], row["key"], row["value"], row["confidence"], row["turn"], _time(row), row["first_turn"])
    return fact.item(retired="" if current else row.get("why") or CHANGED)


def _item(row: Row, details: dict[str, Any]) -> Item:
    vector = np.frombuffer(row["vector"], np.float32)
    if "said" in details:
        turn = Exchange(row["turn"], when=_time(row), speakers=Speakers(**details["speakers"]))
        turn = turn.saying(Turn(**details["said"]))
        # Only the order of its lines tells that it was a step.
        return replace(item_for(replace(turn, mid_turn=turn.note().text != row["text"])), vector=vector)
    kind, turns, retired = details.pop("kind", ""), details.pop("turns", [row["turn"]]), details.pop("retired", "")
    return Item(row["text"], kind, tuple(turns), _time(row), vector, details, retired=retired)


def _message(row: Row) -> Item:
    said = json.loads(row["said"])
    place = {"when": _time(row), "speakers": json.loads(row["speakers"]), "mid_turn": said.get("step", False)}
    turn = EXCHANGE.validate_python(row | {"user": ""} | said | place)  # the row's `user` is the id of its owner
    return replace(item_for(turn), vector=np.frombuffer(row["vectors"], np.float32))
