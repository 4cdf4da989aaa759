"""Extracted memories, as `semantic` and `hybrid` keep them: stored once, found again, consolidated, forgotten."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memlab.context import Exchange, Note
from memlab.english.commands import to_remember
from memlab.english.cues import cue
from memlab.english.vocabulary import stems_of, terms
from memlab.files import digest
from memlab.formatting import counted
from memlab.masking import without_secrets
from memlab.stores.lifetimes import Lifetimes, most_lasting
from memlab.stores.memories import MemoryStore, Remembered
from memlab.stores.ranking import Ranked
from memlab.strategies.parts.kit import Kit
from memlab.strategies.parts.long_term import SentTurns
from memlab.text import sentences
from memlab.upkeep.consolidate import Consolidate, Plan, gist, parted
from memlab.upkeep.extract import NewMemory
from memlab.upkeep.extractive.claims import claims, withdrawn
from memlab.upkeep.extractive.statements import two_people
from memlab.upkeep.redact import Unwanted, text_without

HEADING = "Remembered from earlier:"
CONSOLIDATION = "consolidation"
CONSOLIDATE_FROM = 5
_NEW = "!new"
_BATCH, _NEIGHBOURS, _ALIKE = 40, 2, 0.6
_ALWAYS_DATED = 5
_NEEDS_DATE = cue(r"today|tonight|tomorrow|yesterday|ago|now|(?:last|next|this) (?:week|month|year|night|\w+day)\w*")


@dataclass(frozen=True)
class Change:
    before: tuple[str, ...]
    after: str
    """Empty for a memory that was retired."""


@dataclass(frozen=True)
class Consolidation:
    changes: list[Change]
    before: int
    after: int
    """How many memories were looked at, and how many of them are left."""

    def __str__(self) -> str:
        retired = sum(not change.after for change in self.changes)
        done = f"{len(self.changes) - retired} merged or rewritten, {retired} retired"
        return f"{counted(self.before, 'memory', 'memories')} compared, {self.after} left: {done}."

    @property
    def detail(self) -> str:
        lines = [[*(f"- {text}" for text in change.before), f"+ {change.after}"] for change in self.changes]
        return "\n".join(text for group in lines for text in group if text != "+ ")


class MemoryBank:
    def __init__(self, kit: Kit, lifetimes: Lifetimes) -> None:
        self.kit = kit
        self.store = MemoryStore(kit.folder, "memories", kit.user_id, lifetimes)

    def keep(self, found: Sequence[NewMemory], exchange: Exchange, previous: Exchange | None) -> None:
        speakers = exchange.speakers
        people = (speakers.user, speakers.assistant) if two_people(speakers) else ()
        with self.store.transaction():
            for new in found:
                speaker = next((name for name in people if new.text.startswith(f"{name}: ")), "")
                opening = "".join(sentences(new.text.removeprefix(f"{speaker}: "))[:1])
                goes_on = previous and opening not in exchange.body and opening in previous.user
                turns = (previous.position, exchange.position) if previous and goes_on else (exchange.position,)
                vector = self.kit.embedder(new.text)
                self.add(Remembered(new.text, new.type, turns, self.kit.now, vector, {"speaker": speaker}))

    def keep_asked_for(self, exchange: Exchange, found: Sequence[NewMemory]) -> None:
        """ "Remember X" is stored even if the extractor left it out, or failed."""
        if wanted := to_remember(exchange.user):
            lasting = " ".join(new.text for new in found if new.type not in ("transient", "other"))
            if not lasting or not set(stems_of(wanted)) <= set(stems_of(lasting)):
                self.keep([NewMemory(text=wanted, type="profile")], exchange, None)

    def add(self, memory: Remembered) -> None:
        """A repeat renews the memory that is there."""
        if (safe := without_secrets(memory.text)) != memory.text:
            if not safe:
                return
            memory = replace(memory, text=safe, vector=self.kit.embedder(safe))
        same = f"={digest(gist(memory.text))}"
        for old in self.store.tagged(same, 1):
            if most_lasting(old.kind, memory.kind) == old.kind:
                self.store.renew(old, memory.turns, memory.when)
                self.store.vectors.tag(old.id, [_NEW])
                return
            self.store.vectors.delete([old.id])
            memory = replace(memory, turns=old.turns + memory.turns)
        self.store.add(memory, [same, _NEW, *terms(memory.text), *self._keys(memory)])

    def search(self, query: str, k: int) -> list[Ranked[Remembered]]:
        if not (query.strip() and k):
            return []
        return self.store.search(self.kit.embedder(query), terms(query, asking=True), k, self.kit.now)

    def best(self, query: str, k: int, already_sent: SentTurns) -> list[Remembered]:
        hits = self.search(query, k and k + 2 * len(already_sent))
        return [hit.item for hit in hits if not already_sent.hold(hit.item.turns[-1], hit.item.text)][:k]

    def stored(self) -> list[Note]:
        return [Note(memory.text, memory.turns) for memory in self.store.alive(self.kit.now)]

    def consolidate(self, everything: bool = False) -> Consolidation | None:
        """The new memories against those like them, or all. Every plan is made before any is applied."""
        if not self.store.at_least(CONSOLIDATE_FROM):
            return None
        due = self.store.all() if everything else self.store.tagged(_NEW)[::-1]
        seen: dict[int, Remembered] = {}
        plans = []
        for start in range(0, len(due), _BATCH):
            batch = {m.id: m for memory in due[start : start + _BATCH] for m in [memory, *self._related(memory)]}
            seen |= batch
            if len(batch) > 1:
                oldest_first = sorted(batch.values(), key=lambda m: (m.when or datetime.min, m.turns[-1], m.id))
                plans.append(self.kit.upkeep.do(Consolidate(oldest_first)))
        with self.store.transaction():
            untouched = dict(seen)
            changes = [change for plan in plans for change in self._apply(plan, untouched)]
            self.store.vectors.untag(_NEW, seen)
        self.store.vectors.tidy()
        left = len(untouched) + sum(bool(change.after) for change in changes)
        return Consolidation(changes, len(seen), left)

    def consolidate_and_report(self) -> None:
        if (done := self.consolidate()) and done.changes:
            self.kit.report(CONSOLIDATION, str(done), done.detail)

    def remove(self, unwanted: Unwanted) -> None:
        changed = [(memory, _rest_of(memory, unwanted)) for memory in self.store.all() if unwanted(memory.text)]
        with self.store.transaction():
            for memory, rest in changed:
                self.rewrite(memory, rest)
        self.store.vectors.tidy()

    def rewrite(self, memory: Remembered, text: str) -> None:
        """Inside a transaction. With no text, the memory is only deleted."""
        self.store.vectors.delete([memory.id])
        if text:
            self.add(replace(memory, text=text, vector=self.kit.embedder(text)))

    def _apply(self, plan: Plan, untouched: dict[int, Remembered]) -> list[Change]:
        changes = []
        for ids, text in [*((group.ids, group.text) for group in plan.merge), *(([n], "") for n in plan.retire)]:
            if all(number in untouched for number in ids):  # an earlier batch may have changed one
                old = [untouched.pop(number) for number in ids]
                self._merge(old, text)
                changes.append(Change(tuple(memory.text for memory in old), text))
        return changes

    def _merge(self, old: list[Remembered], text: str) -> None:
        self.store.vectors.delete(memory.id for memory in old)
        if text:
            turns = tuple(sorted({turn for memory in old for turn in memory.turns}))
            when = max((memory.when for memory in old if memory.when), default=None)
            kind = most_lasting(*(memory.kind for memory in old))
            self.add(Remembered(text, kind, turns, when, self.kit.embedder(text), old[-1].extras))

    def _related(self, memory: Remembered) -> list[Remembered]:
        ended = [stem for stems in withdrawn(parted(memory)[1]) for stem in sorted(stems)]
        filed = [found for tag in [*self._keys(memory), *ended] for found in self.store.tagged(tag, 2 * _NEIGHBOURS)]
        return filed + self.store.neighbours(memory, _NEIGHBOURS, _ALIKE)

    def _keys(self, memory: Remembered) -> list[str]:
        speaker, said = parted(memory)
        return [f"#{digest(speaker, claim.key)}" for claim in claims(said, self.kit.embedder) if claim.replaces]


def as_notes(memories: Sequence[Remembered]) -> list[Note]:
    """Best first. A date costs half as much as a memory, so past the best few only those that need one have it."""
    return [
        Note(f"{_date(memory.when)}{memory.text}", memory.turns)
        if memory.when and (rank < _ALWAYS_DATED or _NEEDS_DATE.search(memory.text))
        else Note(memory.text, memory.turns)
        for rank, memory in enumerate(memories)
    ]


def _date(when: datetime) -> str:
    return f"[{when.day} {when:%b %Y}] "


def _rest_of(memory: Remembered, unwanted: Unwanted) -> str:
    label, said = parted(memory)
    # What follows an unwanted sentence was joined to it because it means nothing alone.
    rest = text_without(said, unwanted)
    return label + rest if rest and rest != said and said.startswith(rest) and not rest.endswith("?") else ""
