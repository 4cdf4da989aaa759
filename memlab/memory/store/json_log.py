"""Turns in a file of pydantic-ai messages, as `serialized` keeps them. A line holds a turn, so saving only appends."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from pydantic_ai.messages import ModelMessagesTypeAdapter

from memlab.base import formats
from memlab.base.files import cannot_save, safe_name, set_aside, write_atomic
from memlab.base.formatting import counted
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Speakers
from memlab.memory.store import damage
from memlab.memory.store.database import Database
from memlab.memory.store.turns import EXCHANGE, REDACTED, Change, TurnShelf
from memlab.models.messages import from_messages, to_messages


class JsonLog(TurnShelf):
    title, shared = "saved turns", False

    def __init__(self, path: Path, store: Database, warn: Callable[[str], None]) -> None:
        self.path, self._store, self._warn = path, store, warn
        self._parsed: dict[bytes, Exchange] = store.cache.setdefault(path, {})

    def append(self, turn: Exchange) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(_encoded(turn))
        except OSError as error:
            raise cannot_save(self.path, error) from error

    def rewrite(self, turns: Iterable[Exchange]) -> None:
        write_atomic(self.path, b"".join(map(_encoded, turns)))
        self._parsed.clear()

    def read(self) -> list[Exchange]:
        """Read the turns. Lines that are damaged, or that a kill cut short, are reported and taken out."""
        found, unreadable = [], 0
        data = self.path.read_bytes().removeprefix(BOM_UTF8) if self.path.exists() else b""
        for text in filter(bytes.strip, data.split(b"\n")):
            if turn := self._parsed.get(text) or _decoded(text, self.path):
                found.append(self._parsed.setdefault(text, turn))
            else:
                unreadable += 1
        if unreadable:
            notice = damage.notice(self.path, set_aside(self.path))
            self.rewrite(found)
            self._warn(f"{notice} It keeps {counted(len(found), 'turn')}, and has lost at least {unreadable}.")
        return found

    def change(self, change: Change) -> None:
        saved = self.read()
        if (kept := change(saved)) != saved or any(turn.original for turn in saved):
            self.rewrite(replace(turn, original="") for turn in kept)
            self._store.set(REDACTED, True)


def serialized_files(folder: Path, user_id: str) -> list[Path]:
    """List the files in which `serialized` keeps a user's conversations."""
    return sorted(folder.glob(f"messages*.{safe_name(user_id)}.jsonl"))


def _decoded(text: bytes, path: Path) -> Exchange | None:
    try:
        saved = formats.TURN_LOG.upgraded(json.loads(text), path)
        messages = ModelMessagesTypeAdapter.validate_python(saved["messages"])
        return from_messages(messages, place=EXCHANGE.validate_python(saved))
    except (ValueError, KeyError, TypeError):
        return None


def _encoded(turn: Exchange) -> bytes:
    bare = to_messages([replace(turn, when=None, speakers=Speakers())], for_provider=False)
    saved = {
        **formats.TURN_LOG.stamp,
        **EXCHANGE.dump_python(turn, mode="json", exclude={"user", "tools", "assistant"}),
        "messages": ModelMessagesTypeAdapter.dump_python(bare, mode="json", exclude_none=True),
    }
    # The newline comes first, so that a line cut short never swallows the next.
    return b"\n" + json.dumps(saved, ensure_ascii=False).encode("utf-8", "replace")
