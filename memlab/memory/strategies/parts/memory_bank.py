"""Extracted memories, as `semantic` and `hybrid` keep them: stored once, found again, consolidated, forgotten."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlab.base.files import digest
from memlab.base.formatting import counted
from memlab.base.text import sentences
from memlab.builtin.masking import without_secrets
from memlab.builtin.reading import to_remember, two_people
from memlab.builtin.reconciler import fingerprint, keys_set_by, may_be_a_change
from memlab.builtin.redact import Unwanted, spared, text_without
from memlab.builtin.search import dated, stems_of, terms
from memlab.conversation.context import Exchange, Note
from memlab.conversation.lifetimes import Lifetimes, most_lasting
from memlab.memory.store.memories import MemoryShelf, sources
from memlab.memory.store.shelf import Item
from memlab.memory.strategies.parts.kit import Kit
from memlab.memory.upkeep.consolidate import Consolidate, MemoryChange, parted
from memlab.memory.upkeep.extract import Extract, Memories

HEADING = "Remembered from earlier:"
CONSOLIDATION = "consolidation"
CONSOLIDATE_FROM = 5
_NEW = "!new"
_BATCH, _NEIGHBOURS = 40, 3
_ALIKE, _ALIKE_AFTER_A_CHANGE = 0.5, 0.2
_ALWAYS_DATED = 5


@dataclass(frozen=True)
class Consolidation:
    """What one round of consolidating did."""

    changes: list[MemoryChange]
    before: int
    after: int
    """How many memories were looked at, and how many of them are left."""
    conflicts: int = 0

    def __str__(self) -> str:
        retired = sum(not change.after for change in self.changes)
        done = f"{len(self.changes) - retired} merged or rewritten, {retired} retired"
        done += f", {counted(self.conflicts, 'possible conflict')}" if self.conflicts else ""
        return f"{counted(self.before, 'memory', 'memories')} compared, {self.after} left: {done}."

    @property
    def detail(self) -> str:
        lines = []
        for change in self.changes:
            lines += [f"- {text} ({change.why})" for text in change.before]
            if change.after:
                lines.append(f"+ {change.after}")
        return "\n".join(lines)


class MemoryBank(MemoryShelf):
    replaces = True

    def __init__(self, kit: Kit, lifetimes: Lifetimes) -> None:
        super().__init__(kit.store, "memories", kit.embedder, lifetimes)
        self.kit = kit

    def keep(self, found: Memories, job: Extract) -> None:
        """Store what was found. A memory that opens with a sentence of the turn before comes from both turns."""
        turn, previous = job.exchange, job.previous
        people = (turn.speakers.user, turn.speakers.assistant) if two_people(turn.speakers) else ()
        with self.store.transaction():
            for new in found.memories:
                speaker = next((name for name in people if new.text.startswith(f"{name}: ")), "")
                opening = "".join(sentences(new.text.removeprefix(f"{speaker}: "))[:1])
                goes_on = opening not in turn.body and opening in previous.user
                turns = (previous.position, turn.position) if goes_on else (turn.position,)
                self.remember(Item(new.text, new.type, turns, self.kit.now, details={"speaker": speaker}))

    def keep_asked_for(self, exchange: Exchange, found: Memories) -> None:
        """Store what the user asked to have remembered, even if the extractor left it out, or failed."""
        if wanted := to_remember(exchange.user):
            lasting = " ".join(new.text for new in found.memories if new.type not in ("transient", "other"))
            if not lasting or not set(stems_of(wanted)) <= set(stems_of(lasting)):
                with self.store.transaction():
                    self.remember(Item(wanted, "profile", (exchange.position,), self.kit.now, details={"speaker": ""}))

    def remember(self, memory: Item) -> None:
        """Store a memory without its secrets. A repeat renews the one that is there, so its lifetime starts anew."""
        if not (text := without_secrets(memory.text)):
            return
        same = f"={fingerprint(text)}"
        for old in self.under(same, 4)[:1]:
            turns, when = sources(old.turns + memory.turns), max(filter(None, [old.when, memory.when]), default=None)
            if most_lasting(old.kind, memory.kind) == old.kind:
                self.update(replace(old, turns=turns, when=when, certainty=max(old.certainty, memory.certainty)))
                self.tag(old.id, [_NEW])
                return
            self.delete([old.id])
            memory = replace(memory, turns=turns, when=when)
        memory = self.embedded(replace(memory, text=text, turns=sources(memory.turns)))
        self.add(memory, [same, _NEW, *terms(text), *self._keys(memory)])

    def consolidate(self, everything: bool = False) -> Consolidation | None:
        """Compare the new memories, or all, with those like them. Every plan is made before any is applied."""
        if len(self.select("LIMIT ?", CONSOLIDATE_FROM)) < CONSOLIDATE_FROM:
            return None
        due = self.current() if everything else self.under(_NEW)[::-1]
        seen: dict[int, Item] = {}
        planned: list[MemoryChange] = []
        for start in range(0, len(due), _BATCH):
            batch = {m.id: m for memory in due[start : start + _BATCH] for m in [memory, *self._related(memory)]}
            seen |= batch
            if len(batch) > 1:
                oldest_first = sorted(batch.values(), key=lambda memory: memory.age)
                fresh = {memory.id for memory in due[start : start + _BATCH]}
                job = Consolidate(oldest_first, fresh, self.embedder, self.compared(batch))
                self.kit.upkeep.do(job)
                planned += job.changes
        with self.store.transaction():
            untouched, made, conflicts = set(seen), [], 0
            for change in planned:  # an earlier batch may have changed one of its memories
                if not change.in_doubt and untouched.issuperset(ids := [memory.id for memory in change.old]):
                    untouched.difference_update(ids)
                    self._replace(change)
                    made.append(change)
            for change in planned:
                if change.in_doubt and change.later and {change.old[0].id, change.later.id} <= untouched:
                    self.doubt(change.old[0].id, change.later.id, change.why)
                    conflicts += 1
            self.untag(_NEW, seen)
        return Consolidation(made, len(seen), len(untouched) + sum(bool(change.after) for change in made), conflicts)

    def consolidate_and_report(self) -> None:
        if (done := self.consolidate()) and (done.changes or done.conflicts):
            self.kit.report(CONSOLIDATION, str(done), done.detail)

    def redact(self, unwanted: Unwanted, only: Item | None = None) -> None:
        with self.store.transaction():
            for memory in [only] if only else self.items():
                if (rest := _rest_of(memory, unwanted)) != memory.text:
                    self.edit(memory, rest)

    def edit(self, item: Item, text: str) -> None:
        with self.store.transaction():
            self.delete([item.id])
            if text and not item.retired:
                self.remember(replace(item, text=text))

    def as_notes(self, memories: Sequence[Item]) -> list[Note]:
        """Write memories that are ranked best first. Dates cost tokens, so past the first few only some have one."""
        sides = self.sides([memory.id for memory in memories])
        return [
            Note(dated(memory.text, memory.when, sides.get(memory.id, ""), rank < _ALWAYS_DATED), memory.turns)
            for rank, memory in enumerate(memories)
        ]

    def _replace(self, change: MemoryChange) -> None:
        """Stop sending its memories, and store its text, if any, in their place."""
        old = change.old
        for memory in old:
            self.retire(memory.id, change.why)
        if change.later:  # so that the two are not compared again if the user puts the old one back
            self.doubt(old[0].id, change.later.id, "")
        if change.after:
            turns = tuple(sorted({turn for memory in old for turn in memory.turns}))
            when = max((memory.when for memory in old if memory.when), default=None)
            kind, details = most_lasting(*(memory.kind for memory in old)), {"speaker": old[-1].details.get("speaker")}
            self.remember(Item(change.after, kind, turns, when, details=details))

    def _related(self, memory: Item) -> list[Item]:
        filed = [found for tag in self._keys(memory) for found in self.under(tag, 2 * _NEIGHBOURS)]
        least = _ALIKE_AFTER_A_CHANGE if may_be_a_change(memory.text) else _ALIKE
        return filed + self.neighbours(memory, _NEIGHBOURS, least)

    def _keys(self, memory: Item) -> list[str]:
        speaker, said = parted(memory)
        return [f"#{digest(speaker, key)}" for key in keys_set_by(said, self.embedder)]


def _rest_of(memory: Item, unwanted: Unwanted) -> str:
    """Give what stays of a memory. A question that is left without its answer says nothing."""
    label, said = parted(memory)
    rest = text_without(said, unwanted)
    if rest == said:
        return "" if label and unwanted(memory.text) else memory.text
    # The sentences after its first were joined to that because they mean nothing alone.
    stands_alone = len(sentences(said)) == 1 or said.startswith(rest) or spared(rest, unwanted)
    return label + rest if rest and stands_alone and not rest.endswith("?") else ""
