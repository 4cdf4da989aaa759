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
from memlab.memory.upkeep.consolidate import ComparedPair, Consolidate, MemoryMerge, parted
from memlab.memory.upkeep.extract import Extract, Memories

HEADING = "Remembered from earlier:"
CONSOLIDATION = "consolidation"
CONSOLIDATE_FROM = 5
_NEW = "!new"
_BATCH, _NEIGHBOURS = 40, 3
_ALIKE, _ALIKE_AFTER_A_CHANGE = 0.5, 0.2
_MERGED = "Another memory says all that it does"
_ALWAYS_DATED = 5


@dataclass(frozen=True)
class MemoryChange:
    before: tuple[str, ...]
    after: str
    """Empty for a memory that was retired."""
    why: str


@dataclass(frozen=True)
class Consolidation:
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
        lines = [
            [*(f"- {text} ({change.why})" for text in change.before), f"+ {change.after}"] for change in self.changes
        ]
        return "\n".join(text for group in lines for text in group if text != "+ ")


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
        merges: list[MemoryMerge] = []
        findings: list[ComparedPair] = []
        for start in range(0, len(due), _BATCH):
            batch = {m.id: m for memory in due[start : start + _BATCH] for m in [memory, *self._related(memory)]}
            seen |= batch
            if len(batch) > 1:
                oldest_first = sorted(batch.values(), key=lambda memory: memory.age)
                fresh = {memory.id for memory in due[start : start + _BATCH]}
                job = Consolidate(oldest_first, fresh, self.embedder, self.compared(batch))
                merges += self.kit.upkeep.do(job).merge
                findings += job.findings
        with self.store.transaction():
            untouched = dict(seen)
            changes = self._apply(merges, findings, untouched)
            doubts = [
                f for f in findings if f.verdict.relation == "doubt" and {f.earlier.id, f.later.id} <= set(untouched)
            ]
            for found in doubts:
                self.doubt(found.earlier.id, found.later.id, found.verdict.why)
            self.untag(_NEW, seen)
        left = len(untouched) + sum(bool(change.after) for change in changes)
        return Consolidation(changes, len(seen), left, len(doubts))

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

    def _apply(
        self, merges: list[MemoryMerge], findings: list[ComparedPair], untouched: dict[int, Item]
    ) -> list[MemoryChange]:
        changes = []
        for group in merges:
            if all(number in untouched for number in group.ids):  # an earlier batch may have changed one
                changes.append(self._replace([untouched.pop(number) for number in group.ids], group.text, _MERGED))
        for found in findings:
            old, verdict = found.earlier, found.verdict
            if verdict.relation != "doubt" and old.id in untouched:
                del untouched[old.id]
                self.doubt(old.id, found.later.id, "")
                changes.append(
                    self._replace([old], verdict.rest and parted(old)[0] + verdict.rest, verdict.why or _MERGED)
                )
        return changes

    def _replace(self, old: list[Item], text: str, why: str) -> MemoryChange:
        """Stop sending these, and store `text`, if any, in their place."""
        for memory in old:
            self.retire(memory.id, why)
        if text:
            turns = tuple(sorted({turn for memory in old for turn in memory.turns}))
            when = max((memory.when for memory in old if memory.when), default=None)
            kind, details = most_lasting(*(memory.kind for memory in old)), {"speaker": old[-1].details.get("speaker")}
            self.remember(Item(text, kind, turns, when, details=details))
        return MemoryChange(tuple(memory.text for memory in old), text, why)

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
