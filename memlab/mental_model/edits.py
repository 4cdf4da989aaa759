"""Changes as a model gives them, and the checks that each must pass before it is written."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from pydantic import BaseModel, Field
from pydantic_ai import ModelRetry

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped
from memlab.base.text import canonical
from memlab.builtin.reading import figures_in
from memlab.conversation.context import Exchange
from memlab.engine.jobs import OWN_WORDS_ONLY
from memlab.mental_model.changes import Change, changed
from memlab.mental_model.document import Document, Entry, parse
from memlab.mental_model.starting_points import StartingPoint

LONGEST_ENTRY = 400
_THE_RULE = "Replace an entry only if the new one is about the same thing and rules it out, as a denial does."


class Edit(BaseModel):
    section: str
    entry: str = Field(description="The new entry, on one line. Empty to remove the one in `replaces`.")
    replaces: str = Field("", description="The existing entry that this one contradicts or merges, word for word.")


class Edits(BaseModel):
    edits: list[Edit]


def sections_prompt(start: StartingPoint, max_lines: int) -> str:
    sections = "".join(f"- {name}: {plan.about}\n" for name, plan in start.sections.items())
    task = f"{start.prompt.strip()}\n{_THE_RULE} {OWN_WORDS_ONLY}"
    return f"{task}\nSections:\n{sections}Keep any other section. Stay under {max_lines} lines."


def unfenced(text: str) -> str:
    fenced = re.fullmatch(r"\s*```\w*\r?\n(.*?)```\s*", text, re.DOTALL)
    return fenced[1] if fenced else text


def as_edits(changes: Sequence[Change]) -> Edits:
    return Edits(edits=[as_edit(change) for change in changes])


def as_edit(change: Change) -> Edit:
    old, new = (entry.text if entry else "" for entry in (change.old, change.new))
    return Edit(section=change.entry.section, entry=new, replaces=old)


def as_changes(edits: Sequence[Edit], document: Document, start: StartingPoint) -> list[Change]:
    found = (as_change(edit, document, start) for edit in edits)
    return list(dict.fromkeys(change for change in found if change))


def as_change(edit: Edit, document: Document, start: StartingPoint) -> Change | None:
    """None if it changes nothing."""
    section, text = edit.section.strip().removesuffix(":"), edit.entry.strip().removeprefix("- ")
    if section not in document.sections and not start.kind_of(section):
        known = ", ".join(dict.fromkeys([*document.sections, *start.sections]))
        raise ModelRetry(f"There is no section {clipped(section, 40)!r}. Use one of: {known}.")
    given = [*document.sections, *start.sections, *(plan.about for plan in start.sections.values())]
    if canonical(text) in map(canonical, given):  # small models echo the prompt
        raise ModelRetry(f"{clipped(text, 60)!r} only names a section. Write what was learned, or make no edit.")
    entries = {canonical(entry.text): entry for entry in document.entries}
    old = None
    if wanted := canonical(edit.replaces):
        old = next((entries[near] for near in get_close_matches(wanted, entries, 1, 0.85)), None)
        if old is None:
            raise ModelRetry(
                f"No entry reads {clipped(edit.replaces, 80)!r}. Copy it exactly, or leave `replaces` empty."
            )
    if canonical(text) in entries:
        return Change(old, None) if old and old != entries[canonical(text)] else None
    key, colon, value = text.partition(": ")
    keyed = document.sections[section].keyed if section in document.sections else start.kind_of(section) == "schema"
    new = Entry.of(section, value, " ".join(key.split())) if keyed and colon else Entry.of(section, text)
    return Change(old, new if new.text else None) if old or new.text else None


def check_entries(document: Document, changes: Sequence[Change], turns: Sequence[Exchange]) -> None:
    """Raise ModelRetry, with what to mend."""
    data = one_time_figures(turns) - figures_in(document.text)
    for entry in (change.new for change in changes if change.new):
        if len(entry.text) > LONGEST_ENTRY:
            raise ModelRetry(f"Keep each entry within {LONGEST_ENTRY} characters: {clipped(entry.text, 60)!r}.")
        if found := figures_in(entry.text) & data:
            raise ModelRetry(f"{min(found)} is a one-time data value. Leave it out of {clipped(entry.text, 60)!r}.")


def check_changes(document: Document, changes: Sequence[Change], max_lines: int, turns: Sequence[Exchange]) -> None:
    """`check_entries`, and that the file that results is whole and within its limit."""
    check_entries(document, changes, turns)
    lost = sum(not change.new for change in changes) - sum(not change.old for change in changes)
    if lost > max(2, 2 * len(document.entries) / 3) and document.line_count < max_lines:
        raise ModelRetry("That would drop most of the file. Keep every entry that is not contradicted or merged.")
    try:
        lines = parse(changed(document.text, changes)).line_count
    except MemlabError as error:
        raise ModelRetry(str(error)) from None
    if lines >= max_lines and lines > document.line_count:
        raise ModelRetry(f"That makes {lines} lines. Merge or drop entries to stay under {max_lines}.")


def one_time_figures(turns: Sequence[Exchange]) -> set[str]:
    """Figures that came back as data: in a result or a reply, but in no message, argument or error."""
    calls = [call for turn in turns for call in turn.tools]
    returned = [turn.assistant for turn in turns] + [call.result for call in calls if not call.failed]
    given = [turn.user for turn in turns] + [f"{call.args} {call.result if call.failed else ''}" for call in calls]
    return figures_in("\n".join(returned)) - figures_in("\n".join(given))
