"""A mental model as an agent reads it: in memlab's own prompts, or as the `MEMORY.md` that many agents load."""

import re
from collections.abc import Mapping

from memlab.base.text import without_controls
from memlab.builtin.masking import masked
from memlab.builtin.search import dated
from memlab.conversation.context import Count, Note, line
from memlab.mental_model.document import Document, Entry
from memlab.mental_model.ledger import Ledger
from memlab.mental_model.starting_points import ABOUT_THE_USER, StartingPoint

HEADING = "Mental model (hints to check, not a source of truth):"
MEMORY_MD = "MEMORY.md"
_MARKUP = re.compile(
    r"(\\*)(\](?=[(\[:])|<(?=[^\s=])|:(?=//)|(?<=\bwww)\.|^(?:[#>]|[-+*](?=[-+* ])|[`~](?=``|~~))"
    r"|(?:(?<=^\d)|(?<=^\d\d))[.)](?= ))"
)


def as_notes(
    document: Document, count: Count, budget: int | None = None, ledger: Ledger | None = None, traced: bool = False
) -> list[Note]:
    """Give one note for each entry, under its section's name. Under a budget the least certain are left out.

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
    """Choose the most certain entries that fit. Of equals the lowest in the file comes first, as it is newer."""
    kept: set[Entry] = set()
    opened: set[str] = set()
    for entry in sorted(lines, key=ledger.certainty)[::-1]:
        size = count(line(lines[entry])) + (0 if entry.section in opened else count(line(_title(entry.section))))
        if size <= room:
            room -= size
            kept.add(entry)
            opened.add(entry.section)
    return kept


def as_memory_md(document: Document, start: StartingPoint, ledger: Ledger | None = None) -> str:
    """Write `MEMORY.md`. With the ledger, the earlier side of a possible conflict is marked, as it is in a prompt."""
    doubts = ledger.doubts if ledger else {}
    parts: dict[str, list[str]] = {"User Facts": [], "Agent Learnings": []}
    for name, section in document.sections.items():
        if section.entries:
            bullets = "".join(f"- {_inert(dated(e.text, None, doubts.get(e.id, '')))}\n" for e in section.entries)
            title = _inert(" ".join(name.replace("_", " ").split()).capitalize())
            part = "User Facts" if start.kind_of(name) in ABOUT_THE_USER else "Agent Learnings"
            parts[part].append(f"### {title}\n\n{bullets}")
    written = [f"## {title}\n\n" + ("\n".join(found) or "Nothing yet.\n") for title, found in parts.items()]
    return "\n".join(["# Memory\n", *written])


def _inert(text: str) -> str:
    """Escape only what a viewer would take for a link, a tag or a block, since a model reads the text too."""
    text = re.sub(r"\s+", " ", without_controls(text)).strip()
    return _MARKUP.sub(lambda found: f"{found[1] * 2}\\{found[2]}", text)
