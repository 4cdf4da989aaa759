"""A mental model as the working agent reads it."""

from collections.abc import Mapping

from memlab.builtin.masking import masked
from memlab.builtin.search import dated
from memlab.conversation.context import Count, Note, line
from memlab.mental_model.document import Document, Entry
from memlab.mental_model.ledger import Ledger

HEADING = "Mental model (hints to check, not a source of truth):"


def as_notes(
    document: Document, count: Count, budget: int | None = None, ledger: Ledger | None = None, traced: bool = False
) -> list[Note]:
    """One note for each entry, under its section's name. Under a budget the least certain entries are left out.

    The ledger dates the entries that need it. With `traced`, its turns are this conversation's.
    """
    ledger = ledger or Ledger()
    doubts, sources = ledger.doubts, ledger.sources if traced else {}
    # Another editor may have put a secret into the file.
    lines = {e: f"- {dated(masked(e.text), ledger.dates.get(e.id), doubts.get(e.id, ''))}" for e in document.entries}
    kept = set(lines) if budget is None else _fitting(lines, ledger, budget - count(line(HEADING)), count)
    notes = []
    for name, section in document.sections.items():
        entries = [Note(lines[e], tuple(sources.get(e.id, ()))) for e in section.entries if e in kept]
        notes += [Note(_title(name)), *entries] if entries else []
    return [Note(HEADING), *notes] if notes else []


def _title(section: str) -> str:
    return f"{section[:1].upper()}{section[1:].replace('_', ' ')}:"


def _fitting(lines: Mapping[Entry, str], ledger: Ledger, room: int, count: Count) -> set[Entry]:
    """The most certain entries that fit, and of equals the lowest in the file, which is the newest of its section."""
    kept: set[Entry] = set()
    opened: set[str] = set()
    for entry in sorted(lines, key=ledger.certainty)[::-1]:
        size = count(line(lines[entry])) + (0 if entry.section in opened else count(line(_title(entry.section))))
        if size <= room:
            room -= size
            kept.add(entry)
            opened.add(entry.section)
    return kept
