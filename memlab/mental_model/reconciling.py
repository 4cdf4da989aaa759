"""Fitting what was learned into what the file holds, by the verdicts of `builtin.reconciler`."""

from collections.abc import Sequence
from dataclasses import replace

from memlab.builtin.reading import Candidate, own_words
from memlab.builtin.reconciler import NEW_VALUE, Said, Verdict, compare, covers, gist, is_from_a_call, reconcile
from memlab.mental_model.changes import Change, Outcome, PassedOver
from memlab.mental_model.document import Entry
from memlab.mental_model.memory_file import Snapshot
from memlab.mental_model.starting_points import StartingPoint
from memlab.models.embeddings import Embedder

MOST_QUERIES = 8
KNOWN = "Known already"
_A_FACT = "A fact about you, which Improve files"
_RELATED = 0.3


def changes_for(
    found: Sequence[Candidate], file: Snapshot, start: StartingPoint, embedder: Embedder, with_facts: bool = False
) -> Outcome:
    """The changes that the candidates, oldest first, would make, and why each of the others makes none."""
    draft = _Draft(file, start, embedder)
    for candidate in found:
        if candidate.kind == "fact" and not (with_facts or start.holds("fact")):
            draft.weigh(replace(candidate, why_not=candidate.why_not or _A_FACT))
        elif candidate.kind in ("preference", "lesson", "fact") or start.holds(candidate.kind) or not candidate.turns:
            draft.weigh(candidate)
    return draft.outcome


class _Draft:
    """The file as it would be after the changes planned so far."""

    def __init__(self, file: Snapshot, start: StartingPoint, embedder: Embedder) -> None:
        self.start, self.embedder, self.outcome = start, embedder, Outcome()
        self.dates = {entry: file.ledger.dates.get(entry.id) for entry in file.document.entries}
        self.certainties = {entry: file.ledger.certainty(entry) for entry in file.document.entries}
        """Both have a key for each entry that the file would hold."""

    def weigh(self, candidate: Candidate) -> None:
        section = self.start.section_for(candidate.kind, candidate.text, self.embedder)
        new = Entry.of(section, candidate.text, candidate.key)
        verdicts = self._verdicts(candidate, new)
        if why := self._why_not(candidate, new, verdicts):
            turn = max(candidate.turns, default=None)
            self.outcome.passed_over.append(PassedOver(new.text, why, turn, keepable=candidate.told))
            return
        # A correction goes where the entry that it corrects is, and is as sure as that was.
        for old in list(verdicts)[:1]:
            if candidate.why_not or self.start.kind_of(old.section) in (None, candidate.kind):
                new = replace(new, section=old.section)
        certainty = max([candidate.certainty, *(self.certainties[old] for old in verdicts)])
        gone = {old: verdict.why for old, verdict in verdicts.items() if verdict.removes}
        doubts = tuple((old, verdict.why) for old, verdict in verdicts.items() if old not in gone)
        added = Change(None, new, candidate.turns, "", candidate.told, doubts, candidate.when, certainty)
        self._plan(replace(added, evidence=candidate.evidence), gone)

    def _why_not(self, candidate: Candidate, new: Entry, verdicts: dict[Entry, Verdict]) -> str:
        if any(verdict.relation == "repeats" for verdict in verdicts.values()):
            return KNOWN
        if any(verdict.held_is_later and verdict.removes for verdict in verdicts.values()):
            return "An entry with a later date replaces it"
        if candidate.kind == "query" and sum(entry.section == new.section for entry in self.dates) >= MOST_QUERIES:
            return "There are enough query patterns"
        return "" if any(verdict.corrects for verdict in verdicts.values()) else candidate.why_not

    def _plan(self, added: Change, gone: dict[Entry, str]) -> None:
        """What an earlier candidate would have added is not added, but what that would have replaced still goes."""
        changes = self.outcome.changes
        for old in gone:
            del self.dates[old], self.certainties[old]
        for earlier in [change for change in changes if change.new in gone]:
            changes.remove(earlier)
            why = gone.pop(earlier.entry)
            self.outcome.passed_over.append(PassedOver(earlier.entry.text, why, max(earlier.turns, default=None)))
            gone |= {earlier.old: earlier.why} if earlier.old else {}
        removals = [replace(added, old=old, new=None, why=why, doubts=()) for old, why in gone.items()]
        changes += removals[1:]
        changes.append(replace(added, old=removals[0].old, why=removals[0].why) if removals else added)
        self.dates[added.entry], self.certainties[added.entry] = added.when, added.certainty

    def _verdicts(self, candidate: Candidate, new: Entry) -> dict[Entry, Verdict]:
        """The entries that it repeats, replaces or puts in doubt."""
        if same := [entry for entry in self.dates if entry.text.casefold() == new.text.casefold()]:
            return {same[0]: Verdict("repeats")}
        peers = [entry for entry in self.dates if entry.section == new.section]
        if candidate.key:
            return {entry: Verdict("replaces", NEW_VALUE) for entry in peers if entry.key == new.key}
        if not candidate.told or candidate.kind == "query":
            return {entry: Verdict("repeats") for entry in peers if gist(entry.text) == gist(new.text)}
        if candidate.kind != "feedback":
            peers = [entry for entry in self.dates if self._is_a_statement(entry)]
        held = [Said(entry.text, self.dates[entry]) for entry in peers]
        found = reconcile(held, Said(candidate.worded, candidate.when), self.embedder)
        return {peers[place]: verdict for place, verdict in found.items()}

    def _is_a_statement(self, entry: Entry) -> bool:
        kind = self.start.kind_of(entry.section)
        return (kind in ("preference", "lesson", "fact") or not (kind or entry.key)) and not is_from_a_call(entry.text)


def by_the_rule(
    changes: Sequence[Change], messages: Sequence[str], embedder: Embedder
) -> tuple[list[Change], list[PassedOver]]:
    """A model's changes, less every removal that is not plain. Such an entry stays, as a possible conflict."""
    said = [piece for message in messages for piece in own_words(message)]
    added = [change.new for change in changes if change.new]
    made: list[Change] = []
    doubts: dict[Entry, list[tuple[Entry, str]]] = {}
    passed_over = []
    for change in changes:
        old = change.old
        if not old or (why := _plain_reason(old, added, said, embedder)):
            made.append(replace(change, why=why) if old else change)
            continue
        made += [replace(change, old=None)] if change.new else []
        found = {
            new: compare(old.text, new.text, embedder, proposed=True) for new in ([change.new] if change.new else added)
        }
        rival = max(found, key=lambda new: found[new].nearness, default=None)
        if rival and (change.new or found[rival].nearness >= _RELATED) and found[rival].why:
            doubts.setdefault(rival, []).append((old, found[rival].why))
        elif not change.new:
            passed_over.append(PassedOver(f"Remove: {old.text}", "Nothing that was said rules it out", keepable=False))
    return [replace(change, doubts=tuple(doubts.get(change.entry, ()))) for change in made], passed_over


def _plain_reason(old: Entry, added: Sequence[Entry], said: Sequence[str], embedder: Embedder) -> str:
    for new in added:
        if old.key and (old.section, old.key) == (new.section, new.key):
            return NEW_VALUE
        if covers(new.text, old.text):
            return "Another entry says all that it does"
        verdict = compare(old.text, new.text, embedder, proposed=True)
        if verdict.removes:
            return verdict.why
    return next((found.why for text in said if (found := compare(old.text, text, embedder)).removes), "")
