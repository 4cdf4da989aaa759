"""A mental model on disk: the YAML file that anyone may edit, with its history and its logs beside it."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.base.files import decode, locked, remove_leftovers, write_atomic
from memlab.builtin.masking import holds_secret, secrets_in
from memlab.builtin.redact import Unwanted, text_without
from memlab.conversation.review import SETTLED, Conflict, Held, Keep, Removal
from memlab.mental_model.changes import Change, MergedEdit, Revision, Side, changed, merge
from memlab.mental_model.document import DEFAULT_LINE_LIMIT, MAX_CHARACTERS, MAX_LINES, Document, Entry, parse, tidy
from memlab.mental_model.ledger import FORGOTTEN, Author, Ledger, Noticed, text_of
from memlab.mental_model.session_log import SessionLog
from memlab.mental_model.versioned import read_versioned, replace_damaged

FILE_NAME = "mental_model.yaml"
UNDOES_AN_EDIT = "It would undo your edit"


@dataclass(frozen=True)
class Snapshot:
    text: str
    """What the file holds, valid or not."""
    problem: str
    """Why that is not valid. Until it is mended, the agent reads the last valid version and writes nothing."""
    ledger: Ledger

    @property
    def document(self) -> Document:
        return parse(self.ledger.text if self.problem else self.text)


class MemoryFile:
    """Every change is made under a lock, to the file as it is then, so that no writer undoes another."""

    def __init__(self, folder: Path, kept_versions: int = 200) -> None:
        self.path, self.log = folder / FILE_NAME, SessionLog(folder)
        self._ledger_path = self.path.with_suffix(".history.json")
        self._kept_versions = kept_versions

    def peek(self) -> Snapshot:
        """Read it as it stands, and change nothing."""
        return self._beside(read_versioned(self._ledger_path, Ledger, self._after_damage) or Ledger())

    def read(self) -> Snapshot:
        """Read it as it stands, and enter in the history what an outside editor did."""
        found = self.peek()
        if found.problem or found.text == found.ledger.text:
            return found
        with self._editing() as found:
            return found

    def start(self, text: str, author: Author, reason: str) -> None:
        """Begin anew. Earlier versions stay in the history, but earlier edits bind the agent no longer."""
        document = parse(text)
        with self._editing() as found:
            found.ledger.begin_anew(document, author, reason)
            write_atomic(self.path, document.text)

    def save(
        self, text: str, base: str, reason: str = "Edited", choices: Mapping[str, Side] | None = None
    ) -> MergedEdit:
        """Write the user's edit of `base`, merged with all that was written since, unless a clash is still open."""
        mine = parse(text)
        refuse_secrets(mine.text, base)
        with self._editing() as found:
            if found.text == base:
                merged = MergedEdit(mine.text, [], [])
            elif found.problem:
                raise MemlabError(f"Another program has left the file invalid, so nothing was saved. {found.problem}")
            else:
                merged = merge(_valid_or_empty(base), mine, found.document, choices)
            if not merged.clashes and merged.text != found.text:
                found.ledger.add_edit(merged.text, reason, time.time())
                write_atomic(self.path, merged.text)
            return merged

    def apply(
        self,
        changes: Sequence[Change],
        author: Author,
        reason: str = "",
        max_lines: int = DEFAULT_LINE_LIMIT,
        heard: float = 0,
    ) -> Revision:
        """Make those of the changes that are allowed. `heard` is when the turns that taught them were said."""
        with self._editing() as found:
            if found.problem:
                raise MemlabError(f"Nothing was written, because the file is not valid. {found.problem}")
            ledger, document, done = found.ledger, found.document, Revision()
            for change in changes:
                if change.new and holds_secret(change.new.text):
                    done.leave_out(change, "It holds a password, a key or a card number", keepable=False)
                elif author != "you" and ledger.undoes_an_edit(change, heard):
                    done.leave_out(change, UNDOES_AN_EDIT)
                else:
                    document = _make(change, document, ledger, author, max_lines, done)
            if done.changes:
                if author == "you":
                    ledger.add_edit(document.text, reason, time.time())
                else:
                    ledger.add_version(document.text, author, reason or done.reason)
                write_atomic(self.path, document.text)
            return done

    def redate(self, dates: Mapping[str, datetime]) -> None:
        """Note that entries were said again, so that nothing that was said before then replaces them."""
        if dates:
            with self._editing() as found:
                found.ledger.dates |= dates

    def notice(self, said: Sequence[Noticed]) -> None:
        if said:
            with self._editing() as found:
                found.ledger.noticed += said

    def dismiss(self, unwanted: Callable[[Noticed], bool]) -> None:
        """Drop some of what was noticed, leaving no trace of it."""
        if any(map(unwanted, self.peek().ledger.noticed)):
            with self._editing() as found:
                found.ledger.noticed = [new for new in found.ledger.noticed if not unwanted(new)]

    def conflicts(self) -> list[Conflict]:
        found = self.peek()
        ledger, present = found.ledger, {entry.id for entry in found.document.entries}
        dates = {name: datetime.fromtimestamp(when) for name, when in ledger.written.items()} | ledger.dates
        held = {name: Held(name, text_of(name), dates.get(name)) for name in present}
        return [Conflict(held[a], held[b], why) for a, b, why in ledger.conflicts if a in held and b in held]

    def settle(self, conflict: Conflict, keep: Keep) -> None:
        if conflict not in self.conflicts():
            return
        if loser := conflict.loser(keep):
            gone = [Change(entry, None, why=SETTLED) for entry in self.peek().document.entries if entry.id == loser.id]
            self.apply(gone, "you", "Settled a conflict")
            return
        with self._editing() as found:
            settled = conflict.earlier.id, conflict.later.id
            found.ledger.conflicts = [pair for pair in found.ledger.conflicts if pair[:2] != settled]

    def removals(self) -> list[Removal]:
        return [Removal(Held(old.entry.id, old.text, old.when), old.why) for old in self.peek().ledger.taken_out]

    def put_back(self, removal: Removal) -> None:
        """Bring back an entry that was removed. It pushes no other out, even if the file is full."""
        found = self.peek()
        held = {entry.text: entry for entry in found.document.entries}
        gone = [old for old in found.ledger.taken_out if old.entry.id == removal.item.id]
        back = [Change(held.get(old.left), old.entry, when=old.when) for old in gone]
        self.apply(back, "you", "Put an entry back", MAX_LINES)

    def forget(self, topics: Sequence[Unwanted], position: int, heard: float) -> list[Change]:
        """Take out what a turn asks to have forgotten. It is a change like any other, and can be taken back."""
        with self._editing() as found:
            ledger = found.ledger
            ledger.noticed = _noticed_without(ledger.noticed, topics)
        changes = [
            replace(
                change, turns=(position,), told=True, when=ledger.dates.get(old.id), certainty=ledger.certainty(old)
            )
            for old, change in _forgetting(found.document, topics).items()
        ]
        return self.apply(changes, "agent", "Forgot, as asked", MAX_LINES, heard).changes

    def scrub(self, unwanted: Unwanted) -> None:
        """Remove something for good: from the file, its comments, every earlier version and the logs."""
        self.log.scrub(unwanted)
        with self._editing() as found:
            ledger = found.ledger
            for old, change in _forgetting(found.document, [unwanted]).items():
                for table in ledger.by_entry:  # what is left of an entry keeps its date and its certainty
                    if change.new and old.id in table:
                        table[change.new.id] = table[old.id]
            for version in ledger.versions:
                version.text = _scrubbed(parse(version.text), unwanted)
                version.reason = "Forgotten" if unwanted(version.reason) else version.reason
            ledger.removed = {name: when for name, when in ledger.removed.items() if not unwanted(text_of(name))}
            ledger.taken_out = [old for old in ledger.taken_out if not unwanted(old.entry.text)]
            ledger.noticed = _noticed_without(ledger.noticed, [unwanted])
            lines = (line for line in found.text.split("\n") if not (line.strip() and unwanted(line)))
            text = tidy("\n".join(lines)) if found.problem else ledger.text
            if text != found.text:
                write_atomic(self.path, text)
        remove_leftovers(self.path.parent)

    @contextmanager
    def _editing(self) -> Iterator[Snapshot]:
        """Hold the lock and give the file as it is. The ledger is saved afterwards, if it has changed."""
        with locked(self.path):
            found = self.peek()
            ledger, saved = found.ledger, found.ledger.model_dump_json()
            if not found.problem and found.text != ledger.text:
                ledger.add_edit(found.text, "Edited outside memlab", self.path.stat().st_mtime)
                ledger.prune()
            yield found
            ledger.prune()
            del ledger.versions[: -self._kept_versions]
            if (now := ledger.model_dump_json()) != saved:
                write_atomic(self._ledger_path, now)

    def _beside(self, ledger: Ledger) -> Snapshot:
        text, data = ledger.text, b""
        try:
            with self.path.open("rb") as file:
                text = tidy(decode(data := file.read(4 * MAX_CHARACTERS + 8), self.path.name))
            parse(text, self.path.name)
        except FileNotFoundError:
            pass  # some editors save by removing the file first
        except MemlabError as error:
            if b"\0\0" not in data:  # no editor writes zeroed bytes
                return Snapshot(text[:MAX_CHARACTERS], str(error), ledger)
            replace_damaged(self.path, text := ledger.text, "its last saved version takes its place")
        return Snapshot(text, "", ledger)

    def _after_damage(self, ledger: Ledger) -> None:
        """Enter the loss in the history, so that what the agent wrote meanwhile is not taken for an edit."""
        reason = f"The history was damaged, and the versions after number {ledger.last_number} are lost"
        found = self._beside(ledger)
        ledger.add_version(ledger.text if found.problem else found.text, "agent", reason)


def refuse_secrets(text: str, base: str = "") -> None:
    """Refuse what the user typed if it adds a secret."""
    for value, kind in secrets_in(text).items():
        if value not in base:
            number = text.count("\n", 0, text.index(value)) + 1
            raise MemlabError(f"Line {number} seems to hold a secret ({kind}). Remove it, then save.")


def _make(change: Change, before: Document, ledger: Ledger, author: Author, max_lines: int, done: Revision) -> Document:
    """Make one change, and enter it in the ledger and in `done`."""
    after = changed(before, [change])
    if after is before:
        return before
    made = replace(change, new=next((entry for entry in after.entries if entry not in before.entries), change.new))
    certainty = 1 if author == "you" else round(change.certainty, 2)
    room = _room(after, before, ledger, max_lines, certainty) if len(after.lines) > len(before.lines) else []
    if room is None and author != "you":
        done.leave_out(change, "The file is full")
        return before
    for removal in room or []:
        ledger.enter(removal, [removal.entry], author)
    ledger.enter(made, [entry for entry in before.entries if entry not in after.entries], author)
    done.changes += [*(room or []), made]
    return changed(after, room or [])


def _room(after: Document, before: Document, ledger: Ledger, max_lines: int, certainty: float) -> list[Change] | None:
    """List the removals that bring the file under its limit, or give None if the new entry is the least certain.

    Only what the agent learned gives way: the least certain first, and of equals the oldest.
    """
    held = {entry.id: entry for entry in after.entries if entry in before.entries}
    spare = sorted((held[name] for name in ledger.sources if name in held), key=ledger.certainty)
    removals: list[Change] = []
    while len(after.lines) >= max_lines:
        if not spare or ledger.certainty(spare[0]) > certainty:
            return None
        removals.append(Change(spare.pop(0), None, why=f"The least certain entry, to stay under {max_lines} lines"))
        after = changed(after, removals[-1:])
    return removals


def _forgetting(document: Document, topics: Sequence[Unwanted]) -> dict[Entry, Change]:
    """Plan the change to each entry that holds something unwanted. The rest of an entry stays."""
    changes = {}
    for entry in document.entries:
        if (rest := _rest(entry.text, topics)) != entry.text:
            key = entry.key if rest.startswith(f"{entry.key}: ") else ""
            left = Entry.of(entry.section, rest.removeprefix(f"{key}: "), key)
            changes[entry] = Change(entry, left if rest else None, why=FORGOTTEN)
    return changes


def _noticed_without(noticed: list[Noticed], topics: Sequence[Unwanted]) -> list[Noticed]:
    return [new.model_copy(update={"text": rest}) for new in noticed if (rest := _rest(new.text, topics))]


def _rest(text: str, topics: Sequence[Unwanted]) -> str:
    """Give a text without the topics, or nothing if they cannot be taken out of it cleanly."""
    rest = reduce(text_without, topics, text)
    return "" if any(topic(rest) for topic in topics) else rest


def _scrubbed(document: Document, unwanted: Unwanted) -> str:
    lines = document.lines
    for number, comment in reversed(document.comments.items()):
        if unwanted(comment):
            lines[number : number + 1] = filter(None, [lines[number].removesuffix(comment)])
    document = parse("\n".join(lines))
    return changed(document, _forgetting(document, [unwanted]).values()).text


def _valid_or_empty(text: str) -> Document:
    try:
        return parse(text)
    except MemlabError:
        return parse("")
