"""Changes to a mental model's entries: finding them, making them without touching any other line, and merging them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from difflib import SequenceMatcher
from typing import Literal

from memlab.base import safe_yaml
from memlab.base.formatting import clipped
from memlab.base.text import words
from memlab.builtin.masking import masked
from memlab.mental_model.document import Document, Entry, parse

_REWORDED_FROM = 0.5  # the share of words in common from which a new entry counts as an edit of an old one

Side = Literal["mine", "theirs", "both"]


@dataclass(frozen=True)
class Change:
    """An entry that is added (there is no `old`), removed (there is no `new`) or replaced."""

    old: Entry | None
    new: Entry | None
    turns: tuple[int, ...] = ()
    """The positions of the turns that taught it."""
    why: str = ""
    told: bool = False
    """The user's own words in those turns ask for it."""
    doubts: tuple[tuple[Entry, str], ...] = ()
    """The entries that stay although the new one may conflict with them, each with the reason."""
    when: datetime | None = None
    """When it was said."""
    certainty: float = 0.8
    """How sure the learner is of the new entry. A real model gives no figure in a chat, and gets this one."""
    evidence: str = ""

    @property
    def entry(self) -> Entry:
        found = self.new or self.old
        assert found
        return found

    @property
    def verb(self) -> str:
        return "Replaced" if self.old and self.new else "Added" if self.new else "Removed"

    @property
    def described(self) -> str:
        """Give the entry, with what it does to other entries and why."""
        effects = [f"was: {clipped(self.old.text, 80)}"] if self.old and self.new else []
        effects += [self.why.lower()] if self.why else []
        effects += [f"may conflict with: {clipped(old.text, 80)}" for old, _ in self.doubts]
        return f"{self.entry.text} ({'; '.join(effects)})" if effects else self.entry.text

    def __str__(self) -> str:
        return f"{self.verb} in {self.entry.section}: {self.described}"

    @property
    def proposal(self) -> str:
        """Put the change in words, while it is not written yet."""
        action = {"Replaced": "Replace in", "Added": "Add to", "Removed": "Remove from"}[self.verb]
        return f"{action} {self.entry.section}: {self.described}"


@dataclass(frozen=True)
class PassedOver:
    text: str
    why: str
    turn: int | None = None
    keepable: bool = True
    """Its text could be an entry."""


@dataclass
class Revision:
    """The changes of one round, and what was left out of it."""

    changes: list[Change] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    said_again: dict[str, datetime] = field(default_factory=dict)
    """The new date of each entry that was repeated, by its id."""

    @property
    def reason(self) -> str:
        """Say which turns the changes came from, for the history."""
        turns = sorted({change.turns[-1] + 1 for change in self.changes if change.turns})
        if not turns:
            return "Tidied"
        return f"Learned from {'turns' if len(turns) > 1 else 'turn'} {', '.join(map(str, turns))}"

    def leave_out(self, change: Change, why: str, keepable: bool = True) -> None:
        self.passed_over.append(PassedOver(masked(change.entry.text), why, max(change.turns, default=None), keepable))


def changes_between(before: Document, after: Document) -> list[Change]:
    old_entries, new_entries = dict.fromkeys(before.entries), dict.fromkeys(after.entries)
    gone = [entry for entry in old_entries if entry not in new_entries]
    come = [entry for entry in new_entries if entry not in old_entries]
    likeness = {(old, new): _likeness(old, new) for old in gone for new in come}
    replaced: dict[Entry, Entry] = {}
    for old, new in sorted(likeness, key=lambda pair: -likeness[pair]):
        if likeness[old, new] >= _REWORDED_FROM and new not in replaced and old in gone:
            replaced[new] = old
            gone.remove(old)
    return [Change(old, None) for old in gone] + [Change(replaced.get(new), new) for new in come]


def _likeness(old: Entry, new: Entry) -> float:
    if old.section != new.section:
        return 0
    if old.key and new.key:
        return 2 if old.key == new.key else 0
    return SequenceMatcher(None, words(old.text)[:60], words(new.text)[:60], autojunk=False).ratio()


def changed(before: Document, changes: Iterable[Change]) -> Document:
    """Make the changes. Comments, order, quoting and indentation stay as they were typed, and empty sections go."""
    document = before
    for change in changes:
        document = _with(document, change.old, change.new)
    if document.text == before.text:
        return before
    # An empty section tells the agent nothing, but one that has a comment stays.
    empty = [part for part in document.sections.values() if not (part.entries or part.lines[0] in document.comments)]
    for section in reversed(empty):
        document = _spliced(document, section.lines, [])
    return document


def _with(document: Document, old: Entry | None, new: Entry | None) -> Document:
    if new in document.entries:
        return document if old == new else _with(document, old, None)
    if new is None and old not in document.entries:
        return document
    name = Change(old, new).entry.section
    same_key = next((entry for entry in document.under(name) if new and new.key and entry.key == new.key), None)
    if old and (old.section != name or same_key not in (None, old)):
        return _with(_with(document, old, None), None, new)
    document = _in_blocks(document, name)
    section = document.sections[name]
    target = next((entry for entry in section.entries if entry in (old, same_key)), None)
    written = _written(_fitted(new, section.entries, target)) if new else []
    if section.entries:
        indent = _indent(document, section.entries[0].lines[0])
    else:
        indent = _indent(document, section.lines[0]) + "  "
    end = section.lines.stop
    return _spliced(document, target.lines if target else range(end, end), [indent + line for line in written])


def _spliced(document: Document, place: range, written: list[str]) -> Document:
    """Put other lines in the place of some. A comment on the last line stays on it, and others get their own."""
    comments = [document.comments[number] for number in place if number in document.comments]
    if written and comments and document.comments.get(place[-1], "") not in ("", document.lines[place[-1]]):
        written = [*written[:-1], written[-1] + comments.pop()]
    above = [_indent(document, place[0]) + comment.strip() for comment in comments]
    return _from_lines([*document.lines[: place.start], *above, *written, *document.lines[place.stop :]])


def _in_blocks(document: Document, name: str) -> Document:
    """Give the section a heading and a line for each entry, which `[a, b]` and a bare value lack."""
    if not document.in_blocks:
        blocks = (line for known in document.sections for line in _block(known, document.under(known)))
        document = _from_lines([*(comment.strip() for comment in document.comments.values()), *blocks])
    section = document.sections.get(name)
    if section and section.in_blocks:
        return document
    margin = min((_indent(document, part.lines[0]) for part in document.sections.values()), default="")
    written = [margin + line for line in _block(name, document.under(name))]
    lines = document.lines
    if not section:
        return _from_lines([*lines, *written])
    comments = [document.comments.get(number, "") for number in section.lines]
    written[0] += comments[0]
    written[1:1] = [f"{margin}  {comment.strip()}" for comment in comments[1:] if comment]
    return _from_lines([*lines[: section.lines.start], *written, *lines[section.lines.stop :]])


def _from_lines(lines: list[str]) -> Document:
    """Read edited lines, without YAML's mark for the end, after which nothing could be added."""
    return parse("\n".join(line for line in lines if line.split(" ")[0] != "..."))


def _block(name: str, entries: list[Entry]) -> list[str]:
    heading = safe_yaml.dump({name: []}).removesuffix(" []\n")
    return [heading, *(f"  {line}" for entry in entries for line in _written(entry))]


def _fitted(entry: Entry, others: list[Entry], replaced: Entry | None) -> Entry:
    """Give an entry a key if its section is a mapping, and none if that is a list."""
    if not others or bool(entry.key) == bool(others[0].key):
        return entry
    if entry.key:
        return Entry.of(entry.section, {entry.key: entry.value})
    taken = {other.key for other in others if other != replaced}
    key, colon, rest = entry.text.partition(": ")
    if colon and len(key) <= 40 and key not in taken:
        return Entry.of(entry.section, rest, key)
    free = (f"note_{number}" for number in range(1, len(taken) + 2) if f"note_{number}" not in taken)
    return Entry.of(entry.section, entry.value, replaced.key if replaced else next(free))


def _written(entry: Entry) -> list[str]:
    value = entry.value
    text = safe_yaml.dump({entry.key: value} if entry.key else [value]).rstrip("\n")
    if isinstance(value, str) and text.startswith("- '") and "'" in value and '"' not in value and value.isprintable():
        text = f"- {json.dumps(value, ensure_ascii=False)}"  # easier to read than doubled apostrophes
    return text.split("\n")


def _indent(document: Document, number: int) -> str:
    line = document.lines[number]
    return line.removesuffix(line.lstrip())


@dataclass(frozen=True)
class Clash:
    """An entry that two editors changed, differently. None stands for its removal."""

    id: str
    mine: Entry | None
    theirs: Entry | None


@dataclass(frozen=True)
class MergedEdit:
    text: str
    """My text with their changes. Where a clash is open, it has my side."""
    taken: list[Change]
    clashes: list[Clash]
    """Those that no choice has settled."""


def merge(base: Document, mine: Document, theirs: Document, choices: Mapping[str, Side] | None = None) -> MergedEdit:
    """Join two edits of the same document, entry by entry. `choices` settles clashes by their id."""
    my_changes = {_subject(change): change for change in changes_between(base, mine)}
    taken, clashes = [], []
    for change in changes_between(base, theirs):
        own, new = my_changes.get(_subject(change)), change.new
        if own is None:
            taken.append(change)
        elif own.new != new:
            clash = Clash(f"{_subject(change)} -> {new and new.text}", own.new, new)
            side = (choices or {}).get(clash.id)
            if side is None:
                clashes.append(clash)
            elif side == "theirs":
                taken.append(Change(own.new, new))
            elif side == "both" and new:
                key = f"{new.key} (other)" if own.new and new.key and new.key == own.new.key else new.key
                taken.append(Change(None, Entry.of(new.section, new.value, key)))
    return MergedEdit(_with_their_comments(changed(mine, taken), base, theirs), taken, clashes)


def _subject(change: Change) -> str:
    entry = change.old or change.entry
    return f"{entry.section}: {entry.key}" if entry.key else entry.id


def _with_their_comments(document: Document, base: Document, theirs: Document) -> str:
    """Put each comment that they added above the line that it stood on or over, or else at the end."""
    lines = document.lines
    bare = [line.removesuffix(theirs.comments.get(number, "")) for number, line in enumerate(theirs.lines)]
    for number, comment in theirs.comments.items():
        if comment.strip() not in base.text + document.text:
            place = next((lines.index(later) for later in bare[number:] if later and later in lines), len(lines))
            lines.insert(place, _indent(theirs, number) + comment.strip())
    return _from_lines(lines).text
