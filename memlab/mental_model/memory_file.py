"""A mental model on disk: the YAML file that anyone may edit, and beside it its history."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.base.files import decode, locked, write_atomic
from memlab.builtin.masking import holds_secret, masked, secrets_in
from memlab.mental_model.changes import Change, Outcome, PassedOver, changed, changes_between, without_empty_sections
from memlab.mental_model.document import DEFAULT_LINE_LIMIT, MAX_CHARACTERS, Document, Entry, parse, tidy
from memlab.mental_model.ledger import Author, Ledger, Noticed, Version, text_of
from memlab.mental_model.merging import Merge, Side, merge
from memlab.mental_model.versioned import read_versioned

KEPT_VERSIONS = 200
HOLDS_A_SECRET = "It holds a password, a key or a card number"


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
    def __init__(self, path: Path, kept_versions: int = KEPT_VERSIONS) -> None:
        self.path = path
        self._ledger_path = path.with_suffix(".history.json")
        self._kept_versions = kept_versions

    def peek(self) -> Snapshot:
        """As it stands, changing nothing."""
        return self._beside(read_versioned(self._ledger_path, Ledger, self._after_damage) or Ledger())

    def _after_damage(self, ledger: Ledger) -> None:
        """Enter the loss in the history, so that what the agent wrote meanwhile is not taken for an edit."""
        found, last = self._beside(ledger), ledger.versions[-1].number if ledger.versions else 0
        reason = f"The history was damaged, and the versions after number {last} are lost"
        text = ledger.text if found.problem else found.text
        ledger.versions.append(Version(number=last + 1, text=text, author="agent", reason=reason, time=time.time()))

    def _beside(self, ledger: Ledger) -> Snapshot:
        text = ledger.text
        try:
            with self.path.open("rb") as file:
                text = tidy(decode(file.read(4 * MAX_CHARACTERS + 8), self.path.name))
            parse(text, self.path.name)
        except FileNotFoundError:
            pass  # some editors save by removing the file first
        except MemlabError as error:
            return Snapshot(text[:MAX_CHARACTERS], str(error), ledger)
        return Snapshot(text, "", ledger)

    def read(self) -> Snapshot:
        """As it stands, with what an outside editor did entered in the history."""
        found = self.peek()
        if found.problem or found.text == found.ledger.text:
            return found
        with self._held() as found:
            return found

    def start(self, text: str, author: Author, reason: str) -> None:
        """Begin anew: earlier versions stay in the history, but earlier edits bind the agent no longer."""
        with self._held() as found:
            ledger = Ledger(versions=found.ledger.versions)
            if author == "you":
                ledger.written = dict.fromkeys((entry.id for entry in parse(text).entries), time.time())
            self._commit(ledger, parse(text).text, author, reason)

    def save(self, text: str, base: str, reason: str = "Edited", choices: Mapping[str, Side] | None = None) -> Merge:
        """Write the user's edit of `base`, merged with all that was written since. With open conflicts, do not."""
        mine = parse(text).text
        check_typed(mine, base)
        with self._held() as found:
            if found.problem and found.text != base:
                raise MemlabError(f"Another program has left the file invalid, so nothing was saved. {found.problem}")
            result = Merge(mine, [], []) if found.text == base else merge(_valid(base), mine, found.text, choices)
            if not result.conflicts and result.text != found.text:
                self._commit_edit(found.ledger, result.text, reason, time.time())
            return result

    def apply(
        self,
        changes: Sequence[Change],
        author: Author,
        reason: Callable[[list[Change]], str],
        max_lines: int = DEFAULT_LINE_LIMIT,
        heard: float = 0,
    ) -> Outcome:
        """Make changes to the file as it is now. `heard` is when the turns that taught them were said."""
        with self._held() as found:
            if found.problem:
                raise MemlabError(f"Nothing was written, because the file is not valid. {found.problem}")
            ledger, text, outcome = found.ledger, found.text, Outcome()
            for change in changes:
                if change.new and holds_secret(change.new.text):
                    outcome.passed_over.append(_refused(change, HOLDS_A_SECRET, keepable=False))
                elif author != "you" and ledger.undoes_an_edit(change, heard):
                    outcome.passed_over.append(_refused(change, "It would undo your edit"))
                else:
                    text = _make(change, text, ledger, author, max_lines, outcome)
            if outcome.changes and author == "you":
                self._commit_edit(ledger, text, reason(outcome.changes), time.time())
            elif outcome.changes:
                self._commit(ledger, text, author, reason(outcome.changes))
            return outcome

    def keep_both(self, earlier: str, later: str) -> None:
        """The two entries with these ids do not conflict."""
        with self._held() as found:
            found.ledger.conflicts = [pair for pair in found.ledger.conflicts if pair[:2] != (earlier, later)]
            self._save(found.ledger)

    def notice(self, found: Sequence[Noticed]) -> None:
        if found:
            with self._held() as now:
                now.ledger.noticed += found
                self._save(now.ledger)

    def dismiss(self, unwanted: Callable[[Noticed], bool]) -> None:
        """Drop some of what was noticed, leaving no trace of it."""
        if any(map(unwanted, self.peek().ledger.noticed)):
            with self._held() as now:
                now.ledger.noticed = [new for new in now.ledger.noticed if not unwanted(new)]
                self._save(now.ledger)

    def scrub(self, concerned: Callable[[str], bool]) -> list[Entry]:
        """Remove entries and comments from the file and from every earlier version. Returns the file's."""
        with self._held() as found:
            ledger = found.ledger
            gone = [entry for entry in found.document.entries if concerned(entry.text)]
            for version in ledger.versions:
                version.text = _without(version.text, concerned)
                version.reason = "Forgotten" if concerned(version.reason) else version.reason
            ledger.removed = {name: when for name, when in ledger.removed.items() if not concerned(text_of(name))}
            ledger.taken_out = [old for old in ledger.taken_out if not concerned(old.entry.text)]
            ledger.noticed = [new for new in ledger.noticed if not concerned(new.text)]
            text = _without_lines(found.text, concerned) if found.problem else ledger.text
            if text != found.text:
                write_atomic(self.path, text)
            self._save(ledger)
            return gone

    @contextmanager
    def _held(self) -> Iterator[Snapshot]:
        with locked(self.path):
            found = self.peek()
            if not found.problem and found.text != found.ledger.text:
                when = self.path.stat().st_mtime
                self._commit_edit(found.ledger, found.text, "Edited outside memlab", when, on_disk=True)
            yield found

    def _commit_edit(self, ledger: Ledger, text: str, reason: str, when: float, on_disk: bool = False) -> None:
        for change in changes_between(parse(ledger.text), parse(text)):
            if change.old:
                ledger.removed[change.old.id] = when
            if change.new:
                ledger.written[change.new.id] = when
                ledger.removed.pop(change.new.id, None)
        self._commit(ledger, text, "you", reason, on_disk)

    def _commit(self, ledger: Ledger, text: str, author: Author, reason: str, on_disk: bool = False) -> None:
        number = ledger.versions[-1].number + 1 if ledger.versions else 1
        version = Version(number=number, text=text, author=author, reason=reason, time=time.time())
        ledger.versions = [*ledger.versions, version][-self._kept_versions :]
        if not on_disk:
            write_atomic(self.path, text)
        self._save(ledger)

    def _save(self, ledger: Ledger) -> None:
        ledger.prune()
        write_atomic(self._ledger_path, ledger.model_dump_json())


def check_typed(text: str, base: str = "") -> None:
    """Refuse what the user typed if it adds a secret."""
    for value, kind in secrets_in(text).items():
        if value not in base:
            number = text.count("\n", 0, text.index(value)) + 1
            raise MemlabError(f"Line {number} seems to hold a secret ({kind}). Remove it, then save.")


def _refused(change: Change, why: str, keepable: bool = True) -> PassedOver:
    return PassedOver(masked(change.entry.text), why, max(change.turns, default=None), keepable)


def _make(change: Change, text: str, ledger: Ledger, author: Author, max_lines: int, outcome: Outcome) -> str:
    """Make one change, enter it in the ledger and the outcome, and give the new text."""
    before, after = parse(text), parse(changed(text, [change]))
    if after.text == before.text:
        return text
    after = parse(without_empty_sections(after.text))
    certainty = 1 if author == "you" else change.certainty
    room = _room(after, before, ledger, max_lines, certainty) if after.line_count > before.line_count else []
    if room is None and author != "you":
        outcome.passed_over.append(_refused(change, "The file is full"))
        return text
    come = next((entry for entry in after.entries if entry not in before.entries), None)
    made = replace(change, new=come) if come else change
    outcome.changes += [*(room or []), made]
    for removal in room or []:
        ledger.enter(removal, [removal.entry])
    ledger.enter(made, [entry for entry in before.entries if entry not in after.entries])
    if come and author != "you":
        ledger.sources[come.id], ledger.certainties[come.id] = list(change.turns), round(certainty, 2)
    return without_empty_sections(changed(after.text, room or []))


def _room(after: Document, before: Document, ledger: Ledger, max_lines: int, certainty: float) -> list[Change] | None:
    """The removals that bring the file under its limit, or None if the new entry is itself the least certain.

    Only what the agent learned gives way: the least certain first, and of equals the oldest.
    """
    learned = {entry.id: entry for entry in after.entries if entry in before.entries}
    spare = sorted((learned[name] for name in ledger.sources if name in learned), key=ledger.certainty)
    removals: list[Change] = []
    while after.line_count >= max_lines:
        if not spare or ledger.certainty(spare[0]) > round(certainty, 2):
            return None
        removals.append(Change(spare.pop(0), None, why=f"The least certain entry, to stay under {max_lines} lines"))
        after = parse(without_empty_sections(changed(after.text, removals[-1:])))
    return removals


def _valid(text: str) -> str:
    try:
        return parse(text).text
    except MemlabError:
        return ""


def _without(text: str, concerned: Callable[[str], bool]) -> str:
    document = parse(changed(text, [Change(entry, None) for entry in parse(text).entries if concerned(entry.text)]))
    text = without_empty_sections(document.text) if document.text != text else text
    for comment in [part.comment for part in document.entries] + [part.comment for part in document.sections.values()]:
        text = text.replace(comment, "") if comment and concerned(comment) else text
    return _without_lines(text, lambda line: line.lstrip().startswith("#") and concerned(line))


def _without_lines(text: str, concerned: Callable[[str], bool]) -> str:
    return tidy("\n".join(line for line in text.split("\n") if not (line.strip() and concerned(line))))
