"""A mental model's history: its versions, where each entry came from, and what waits for the user to decide."""

import time
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from memlab.base import formats
from memlab.base.text import keywords
from memlab.builtin.reconciler import is_later
from memlab.builtin.redact import things_lost
from memlab.conversation.review import Doubt
from memlab.mental_model.changes import Change, changes_between
from memlab.mental_model.document import Document, Entry, parse

FORGOTTEN = "You asked to forget it"
_KEPT_REMOVALS, _MOST_NOTICED = 200, 30
_SAME_FROM = 0.7  # the share of keywords in common from which an entry is one that the user removed

Author = Literal["agent", "you", "verify", "improve"]


class Version(BaseModel):
    number: int
    text: str
    author: Author
    reason: str
    time: float


class TakenOut(BaseModel):
    """An entry that was removed, and can be put back."""

    section: str
    key: str
    value: Any
    why: str
    when: datetime | None
    """When it was said."""
    left: str = ""
    """What stayed of it, if only a part was forgotten."""

    @property
    def text(self) -> str:
        """Give the part that went."""
        return "; ".join(things_lost(self.entry.text, self.left) if self.left else []) or self.entry.text

    @property
    def entry(self) -> Entry:
        return Entry.of(self.section, self.value, self.key)


class Noticed(BaseModel):
    """Something that the user said, which waits for them to keep or dismiss it."""

    text: str
    why: str
    certainty: float
    chat: str


class Ledger(BaseModel):
    """The history file. Entries are named by their id."""

    memlab: int = formats.MENTAL_MODEL.version
    versions: list[Version] = []
    sources: dict[str, list[int]] = {}
    """The positions of the turns that taught each entry that was learned."""
    certainties: dict[str, float] = {}
    dates: dict[str, datetime] = {}
    """When each entry was said."""
    written: dict[str, float] = {}
    removed: dict[str, float] = {}
    """When the user wrote an entry, or removed it."""
    noticed: list[Noticed] = []
    conflicts: list[tuple[str, str, str]] = []
    """An earlier entry, a later one, and why they may conflict."""
    taken_out: list[TakenOut] = []

    @property
    def text(self) -> str:
        return self.versions[-1].text if self.versions else ""

    @property
    def last_number(self) -> int:
        return self.versions[-1].number if self.versions else 0

    @property
    def doubts(self) -> dict[str, Doubt]:
        """Give the side of each entry that is in a possible conflict."""
        later: dict[str, Doubt] = {name: "later" for _, name, _ in self.conflicts}
        return later | {name: "earlier" for name, _, _ in self.conflicts}

    @property
    def by_entry(self) -> list[dict[str, Any]]:
        """List the tables that describe the entries of the present version."""
        return [self.sources, self.certainties, self.dates, self.written]

    def certainty(self, entry: Entry) -> float:
        """What the user wrote is certain. An entry that was learned before certainties were kept has the usual one."""
        return self.certainties.get(entry.id, Change.certainty if entry.id in self.sources else 1)

    def undoes_an_edit(self, change: Change, heard: float) -> bool:
        """Tell whether a change goes against an edit of the user's. Only what they said afterwards may do that."""
        edits = [self.written[change.old.id]] if change.old and change.old.id in self.written else []
        if change.new:
            edits += [when for removed, when in self.removed.items() if _alike(removed, change.new)]
        return bool(edits) and not (change.told and heard > max(edits))

    def add_version(self, text: str, author: Author, reason: str) -> None:
        number = self.last_number + 1
        self.versions.append(Version(number=number, text=text, author=author, reason=reason, time=time.time()))

    def add_edit(self, text: str, reason: str, when: float) -> None:
        """Add a version by the user, whose changes the agent must respect from now on."""
        for change in changes_between(parse(self.text), parse(text)):
            if change.old:
                self.removed[change.old.id] = when
            if change.new:
                self.written[change.new.id] = when
                self.removed.pop(change.new.id, None)
        self.add_version(text, "you", reason)

    def begin_anew(self, document: Document, author: Author, reason: str) -> None:
        """Add a version, and drop all that was known except the earlier versions."""
        for name, empty in Ledger(versions=self.versions):
            setattr(self, name, empty)
        if author == "you":
            self.written = dict.fromkeys((entry.id for entry in document.entries), time.time())
        self.add_version(document.text, author, reason)

    def enter(self, change: Change, gone: list[Entry], author: Author) -> None:
        """Note a change that was made, and the entries that went with it."""
        new = change.new
        for old in gone:
            if any((out.left, out.entry) == (old.text, new) for out in self.taken_out):
                continue  # a forgotten part is being put back, so nothing is lost
            why, when = change.why or "It was replaced", self.dates.get(old.id)
            left = new.text if new and why == FORGOTTEN else ""
            self.taken_out.append(
                TakenOut(section=old.section, key=old.key, value=old.value, why=why, when=when, left=left)
            )
        if new is None:
            return
        for old, why in change.doubts:
            earlier, later = (new, old) if is_later(self.dates.get(old.id), change.when) else (old, new)
            self.conflicts.append((earlier.id, later.id, why))
        if change.when:
            self.dates[new.id] = change.when
        if author != "you":
            self.sources[new.id], self.certainties[new.id] = list(change.turns), round(change.certainty, 2)

    def prune(self) -> None:
        """Drop what is about entries that are no longer there, the oldest removals and the least likely notices."""
        present = {entry.id for entry in parse(self.text).entries}
        for table in self.by_entry:
            for name in table.keys() - present:
                del table[name]
        held = {text_of(name).casefold() for name in present}
        waiting = {new.text.casefold(): new for new in self.noticed if new.text.casefold() not in held}
        likeliest = sorted(waiting.values(), key=lambda new: new.certainty)[-_MOST_NOTICED:]
        self.noticed = [new for new in waiting.values() if new in likeliest]
        self.conflicts = [pair for pair in self.conflicts if present.issuperset(pair[:2])]
        self.removed = dict(list(self.removed.items())[-_KEPT_REMOVALS:])
        self.taken_out = list({old.entry.id: old for old in self.taken_out if old.entry.id not in present}.values())
        del self.taken_out[:-_KEPT_REMOVALS]


def text_of(entry_id: str) -> str:
    return entry_id.partition(": ")[2]


def _alike(entry_id: str, entry: Entry) -> bool:
    one, other = set(keywords(text_of(entry_id))), set(keywords(entry.text))
    return entry_id == entry.id or len(one & other) > _SAME_FROM * len(one | other)
