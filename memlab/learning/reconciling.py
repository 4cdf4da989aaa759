"""Fitting what was found into what the file holds: merge a repeat, replace what is contradicted, add the rest."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memlab.learning.candidates import Candidate
from memlab.learning.changes import Change, PassedOver
from memlab.learning.contradiction import overrules, repeats, restates
from memlab.learning.document import Document, Entry
from memlab.learning.starting_points import StartingPoint
from memlab.models.embeddings import Embedder
from memlab.text import canonical

MOST_QUERIES = 8
_FROM_A_CALL = re.compile(r"[\w.-]+(?: with .*)? (?:failed \(|found nothing)")


def reconcile(
    candidates: Sequence[Candidate], document: Document, start: StartingPoint, embedder: Embedder
) -> tuple[list[Change], list[PassedOver]]:
    """The changes to make, and what was known already."""
    pairs, passed_over = reconciled(candidates, document, start, embedder)
    return [change for change, _ in pairs], passed_over


def reconciled(
    candidates: Sequence[Candidate], document: Document, start: StartingPoint, embedder: Embedder
) -> tuple[list[tuple[Change, Candidate]], list[PassedOver]]:
    """Each change with the candidate behind it. Later candidates overrule earlier ones."""
    entries = document.entries
    pairs: list[tuple[Change, Candidate]] = []
    passed_over = []
    for candidate in candidates:
        new = Entry.of(start.section_for(candidate.kind, candidate.text, embedder), candidate.text, candidate.key)
        known, outdated = _compared(candidate, new, entries, start, embedder)
        turn = candidate.turns[-1] if candidate.turns else None
        if known:
            passed_over += [PassedOver(new.text, "Known already", turn)] if candidate.kind != "query" else []
            continue
        full = candidate.kind == "query" and sum(entry.section == new.section for entry in entries) >= MOST_QUERIES
        if (candidate.only_corrects or full) and not outdated:
            passed_over += [PassedOver(new.text, "There are enough query patterns", turn)] if full else []
            continue
        if outdated and start.kind_of(outdated[0].section) in (candidate.kind, None):
            new = replace(new, section=outdated[0].section)
        entries = [entry for entry in entries if entry not in outdated] + [new]
        # What an earlier candidate would have added is simply not added; what it would have replaced still goes.
        on_file = [entry for entry in outdated if entry in document.entries]
        on_file += [change.old for change, _ in pairs if change.new in outdated and change.old]
        pairs = [pair for pair in pairs if pair[0].new not in outdated]
        made = Change(None, new, candidate.turns, told=candidate.told)
        pairs += [(replace(made, old=old, new=None), candidate) for old in on_file[1:]]
        pairs.append((replace(made, old=next(iter(on_file), None)), candidate))
    return pairs, passed_over


def _compared(
    candidate: Candidate, new: Entry, entries: list[Entry], start: StartingPoint, embedder: Embedder
) -> tuple[bool, list[Entry]]:
    """Whether it is known, and the entries that it puts out of date."""
    if any(canonical(entry.text) == canonical(new.text) for entry in entries):
        return True, []
    peers = [entry for entry in entries if entry.section == new.section]
    if candidate.key:
        return False, [entry for entry in peers if entry.key == new.key]
    if not candidate.told:
        return any(_gist(entry.text) == _gist(new.text) for entry in peers), []
    kinds = ("feedback",) if candidate.kind == "feedback" else ("preference", "lesson", "fact", None)
    peers = [entry for entry in entries if start.kind_of(entry.section) in kinds and not _FROM_A_CALL.match(entry.text)]
    peers = [entry for entry in peers if start.kind_of(entry.section) or not entry.key]
    outdated = [entry for entry in peers if overrules(entry.text, new.text, candidate.corrects, embedder)]
    if not outdated and any(repeats(entry.text, new.text, embedder) for entry in peers):
        return True, []
    return False, outdated or [entry for entry in peers if restates(entry.text, new.text, embedder)]


def _gist(text: str) -> str:
    """Two failures that differ only in their figures, or in the error that the same mistake got, teach the same."""
    text = re.sub(r"^([\w.-]+ with .+? failed) \(.*\)(; .+ worked)", r"\1\2", text)
    return re.sub(r"\d{2,}", "0", text.casefold())
