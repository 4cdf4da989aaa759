"""Turning what was learned into changes, whether the built-in reader found it or a real model proposed it.

Both go by the verdicts of `builtin.reconciler`: an entry is removed only if something later plainly rules it out.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from pydantic import BaseModel, Field
from pydantic_ai import ModelRetry

from memlab.base.formatting import clipped
from memlab.base.text import canonical, keywords
from memlab.builtin import reconciler
from memlab.builtin.reading import Candidate, figures_in, own_words
from memlab.builtin.reconciler import NEW_VALUE, Said, Verdict, compare, gist, is_later
from memlab.conversation.context import Exchange
from memlab.engine.jobs import OWN_WORDS_ONLY
from memlab.mental_model.changes import Change, PassedOver, Revision
from memlab.mental_model.document import Entry
from memlab.mental_model.memory_file import Snapshot
from memlab.mental_model.starting_points import StartingPoint
from memlab.models.embeddings import Embedder

LONGEST_ENTRY = 400
MOST_QUERIES = 8
KNOWN = "Known already"
_OUTDATED = "An entry with a later date replaces it"
_STATEMENTS = ("preference", "lesson", "fact")
_RELATED = 0.3  # the nearness from which a model's removal is taken to be meant for a new entry


class Edit(BaseModel):
    section: str
    entry: str = Field(description="The new entry, on one line. Empty to remove the one in `replaces`.")
    replaces: str = Field("", description="The existing entry that this one contradicts or merges, word for word.")


def as_edit(change: Change) -> Edit:
    old, new = (entry.text if entry else "" for entry in (change.old, change.new))
    return Edit(section=change.entry.section, entry=new, replaces=old)


def sections_prompt(start: StartingPoint, max_lines: int) -> str:
    sections = "".join(f"- {name}: {plan.about}\n" for name, plan in start.sections.items())
    rule = "Replace an entry only if the new one is about the same thing and rules it out, as a denial does."
    task = f"{start.prompt.strip()}\n{rule} {OWN_WORDS_ONLY}"
    return f"{task}\nSections:\n{sections}Keep any other section. Stay under {max_lines} lines."


@dataclass
class Planner:
    """Plans changes to the file as it was read. What a model must mend is raised as ModelRetry."""

    file: Snapshot
    start: StartingPoint
    embedder: Embedder

    def from_candidates(self, found: Iterable[Candidate], with_facts: bool = False) -> Revision:
        """Plan what the built-in reader's candidates change, oldest first, and say why the others change nothing."""
        plan = Revision()
        for candidate in found:
            if candidate.kind == "fact" and not (with_facts or self.start.holds("fact")):
                candidate = replace(candidate, why_not=candidate.why_not or "A fact about you, which Improve files")
            if candidate.kind in _STATEMENTS or self.start.holds(candidate.kind) or not candidate.turns:
                self._weigh(candidate, plan)
        return plan

    def _weigh(self, candidate: Candidate, plan: Revision) -> None:
        section = self.start.section_for(candidate.kind, candidate.text, self.embedder)
        new, held = Entry.of(section, candidate.text, candidate.key), self._held_after(plan)
        verdicts = self._verdicts(candidate, new, held)
        added = Change(
            None, new, candidate.turns, told=candidate.told, when=candidate.when, evidence=candidate.evidence
        )
        if why := _why_not(candidate, verdicts.values(), sum(entry.section == section for entry in held)):
            plan.leave_out(added, why, keepable=candidate.told)
            for old, verdict in verdicts.items():
                if verdict.relation == "repeats" and candidate.when and is_later(candidate.when, held[old].when):
                    plan.said_again[old.id] = candidate.when
            return
        # A correction goes where the entry that it corrects is, and is as sure as that was.
        for old in list(verdicts)[:1]:
            if candidate.why_not or self.start.kind_of(old.section) in (None, candidate.kind):
                new = replace(new, section=old.section)
        certainty = max([candidate.certainty, *(held[old].certainty for old in verdicts)])
        gone = {old: verdict.why for old, verdict in verdicts.items() if verdict.removes}
        doubts = tuple((old, verdict.why) for old, verdict in verdicts.items() if old not in gone)
        self._withdraw(plan, gone)
        replaced = new if new in gone else next(iter(gone), None)
        plan.changes += [replace(added, old=old, new=None, why=why) for old, why in gone.items() if old != replaced]
        if replaced != new:  # or else the user has come back to what the file says
            why = gone[replaced] if replaced else ""
            plan.changes.append(replace(added, old=replaced, new=new, why=why, doubts=doubts, certainty=certainty))

    def _withdraw(self, plan: Revision, gone: dict[Entry, str]) -> None:
        """Leave out the planned entries that are in `gone`. What they would have replaced still goes."""
        for earlier in [change for change in plan.changes if change.new in gone]:
            plan.changes.remove(earlier)
            plan.leave_out(earlier, gone.pop(earlier.entry))
            if earlier.old:
                gone[earlier.old] = earlier.why

    def _held_after(self, plan: Revision) -> dict[Entry, Change]:
        """Give each entry that the file would hold after the plan so far, with its date and its certainty."""
        ledger, gone = self.file.ledger, {change.old for change in plan.changes}
        held = {
            entry: Change(None, entry, when=ledger.dates.get(entry.id), certainty=ledger.certainty(entry))
            for entry in self.file.document.entries
            if entry not in gone
        }
        held |= {change.new: change for change in plan.changes if change.new}
        return {entry: replace(known, when=plan.said_again.get(entry.id, known.when)) for entry, known in held.items()}

    def _verdicts(self, candidate: Candidate, new: Entry, held: dict[Entry, Change]) -> dict[Entry, Verdict]:
        """Find the entries that a new one repeats, replaces or puts in doubt."""
        if same := [entry for entry in held if entry.text.casefold() == new.text.casefold()]:
            return {same[0]: Verdict("repeats")}
        peers = [entry for entry in held if entry.section == new.section]
        if candidate.key:
            return {entry: Verdict("replaces", NEW_VALUE) for entry in peers if entry.key == new.key}
        if not candidate.told or candidate.kind == "query":
            return {entry: Verdict("repeats") for entry in peers if gist(entry.text) == gist(new.text)}
        if candidate.kind != "feedback":
            peers = [entry for entry in held if self._is_a_statement(entry)]
        said = [Said(entry.text, held[entry].when) for entry in peers]
        found = reconciler.reconcile(said, Said(candidate.worded, candidate.when), self.embedder)
        return {peers[place]: verdict for place, verdict in found.items()}

    def _is_a_statement(self, entry: Entry) -> bool:
        kind = self.start.kind_of(entry.section)
        return (kind in _STATEMENTS or not (kind or entry.key)) and not reconciler.is_from_a_call(entry.text)

    def change_for(self, edit: Edit) -> Change | None:
        """Read one of a model's edits. It gives None if it changes nothing."""
        document, start = self.file.document, self.start
        section, text = edit.section.strip().removesuffix(":"), edit.entry.strip().removeprefix("- ")
        known = dict.fromkeys([*document.sections, *start.sections])
        if section not in known and not start.kind_of(section):
            raise ModelRetry(f"There is no section {clipped(section, 40)!r}. Use one of: {', '.join(known)}.")
        if canonical(text) in map(canonical, [*known, *(plan.about for plan in start.sections.values())]):
            raise ModelRetry(f"{clipped(text, 60)!r} only names a section. Write what was learned, or make no edit.")
        entries = {canonical(entry.text): entry for entry in document.entries}
        wanted = canonical(edit.replaces)
        old = next((entries[near] for near in get_close_matches(wanted, entries, 1, 0.85) if wanted), None)
        if wanted and not old:
            replaces = clipped(edit.replaces, 80)
            raise ModelRetry(f"No entry reads {replaces!r}. Copy it exactly, or leave `replaces` empty.")
        if not text or canonical(text) in entries:
            return Change(old, None) if old and old != entries.get(canonical(text)) else None
        key, colon, value = text.partition(": ")
        others = document.under(section)
        if colon and (others[0].key if others else start.kind_of(section) == "schema"):
            return Change(old, Entry.of(section, value, " ".join(key.split())))
        return Change(old, Entry.of(section, text))

    def check_entries(self, changes: Sequence[Change], turns: Sequence[Exchange]) -> None:
        one_time = _one_time_figures(turns) - figures_in(self.file.document.text)
        for text in (change.new.text for change in changes if change.new):
            if len(text) > LONGEST_ENTRY:
                raise ModelRetry(f"Keep each entry within {LONGEST_ENTRY} characters: {clipped(text, 60)!r}.")
            if found := figures_in(text) & one_time:
                raise ModelRetry(f"{min(found)} is a one-time data value. Leave it out of {clipped(text, 60)!r}.")

    def from_model(self, changes: Sequence[Change], turns: Sequence[Exchange]) -> Revision:
        """Plan a model's changes, less every removal that is not plain. Such an entry stays, as a possible conflict."""
        added = [change.new for change in changes if change.new]
        said = [piece for turn in turns for piece in own_words(turn.user)]
        plan, doubts = Revision(), []
        for change in (_traced(change, turns) for change in dict.fromkeys(changes)):
            old, new = change.old, change.new
            why = self._plain_reason(old, added, said) if old else ""
            if not old or (why and not is_later(self.file.ledger.dates.get(old.id), change.when)):
                plan.changes.append(replace(change, why=why))
            elif why and new:
                plan.leave_out(change, _OUTDATED)
            else:
                doubts += self._doubt(old, change, added, plan)
        plan.changes = [
            replace(change, doubts=tuple((old, why) for rival, old, why in doubts if rival == change.new))
            for change in plan.changes
        ]
        return plan

    def _doubt(self, old: Entry, change: Change, added: list[Entry], plan: Revision) -> list[tuple[Entry, Entry, str]]:
        """Plan a change without its removal. Give the new entry that `old` may conflict with, `old`, and why."""
        rivals = [change.new] if change.new else added
        found = {new: compare(old.text, new.text, self.embedder, proposed=True) for new in rivals}
        rival = max(found, key=lambda new: found[new].nearness, default=None)
        if change.new:
            plan.changes.append(replace(change, old=None))
        if rival and found[rival].why and (change.new or found[rival].nearness >= _RELATED):
            return [(rival, old, found[rival].why)]
        if not change.new:
            plan.passed_over.append(PassedOver(f"Remove: {old.text}", "Nothing later rules it out", keepable=False))
        return []

    def _plain_reason(self, old: Entry, added: Sequence[Entry], said: Sequence[str]) -> str:
        """Say why the new entries or the user's words leave no room for an entry, if they plainly do not."""
        for new in added:
            if old.key and (old.section, old.key) == (new.section, new.key):
                return NEW_VALUE
            if reconciler.covers(new.text, old.text):
                return "Another entry says all that it does"
            if (verdict := compare(old.text, new.text, self.embedder, proposed=True)).removes:
                return verdict.why
        return next((found.why for text in said if (found := compare(old.text, text, self.embedder)).removes), "")


def _why_not(candidate: Candidate, verdicts: Collection[Verdict], in_its_section: int) -> str:
    if any(verdict.relation == "repeats" for verdict in verdicts):
        return KNOWN
    if any(verdict.held_is_later and verdict.removes for verdict in verdicts):
        return _OUTDATED
    if candidate.kind == "query" and in_its_section >= MOST_QUERIES:
        return "There are enough query patterns"
    return "" if any(verdict.corrects for verdict in verdicts) else candidate.why_not


def _one_time_figures(turns: Sequence[Exchange]) -> set[str]:
    """Find the figures that came back as data: in a result or a reply, but in no message, argument or error."""
    calls = [call for turn in turns for call in turn.tools]
    returned = [turn.assistant for turn in turns] + [call.result for call in calls if not call.failed]
    given = [turn.user for turn in turns] + [f"{call.args} {call.result if call.failed else ''}" for call in calls]
    return figures_in("\n".join(returned)) - figures_in("\n".join(given))


def _traced(change: Change, turns: Sequence[Exchange]) -> Change:
    """Give a model's change the turns that share the most words with it, and the date of the last of those."""
    if not turns:
        return change
    said = set(keywords(change.entry.text))
    novel = said - set(keywords(change.old.text)) if change.old else said
    shared = [len(said & set(keywords(turn.body))) for turn in turns]
    most = max(shared)
    best = [turn for turn, number in zip(turns, shared, strict=True) if number == most]
    from_user = novel & {word for turn in turns for word in keywords(turn.user)}
    told = bool(from_user) and 2 * len(from_user) >= len(novel)
    return replace(change, turns=tuple(turn.position for turn in best), told=told, when=best[-1].when)
