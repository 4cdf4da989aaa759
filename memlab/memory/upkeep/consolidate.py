"""Planning which memories to merge and which to retire. When in doubt, a memory stays."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from pydantic import BaseModel
from pydantic_ai import ModelRetry

from memlab.base.formatting import day
from memlab.builtin.reconciler import Said, Verdict, compare, covers, reconcile
from memlab.conversation.scenario import clean_text
from memlab.engine.engine import Engine
from memlab.engine.jobs import Job, quoted
from memlab.memory.store.shelf import Item
from memlab.models.embeddings import Embedder

_UNRELATED = 0.3
_MERGED = "Another memory says all that it does"


class MemoryMerge(BaseModel):
    ids: list[int]
    text: str


class TidyingPlan(BaseModel):
    merge: list[MemoryMerge] = []
    retire: list[int] = []


@dataclass(frozen=True)
class MemoryChange:
    """Memories that are to stop being sent, or one that is only in doubt."""

    old: Sequence[Item]
    after: str
    """What is stored in their place. It is empty for a memory that is retired."""
    why: str
    later: Item | None = None
    """The memory that is the reason for it, unless it is a merge."""
    in_doubt: bool = False

    @property
    def before(self) -> tuple[str, ...]:
        return tuple(memory.text for memory in self.old)

    @classmethod
    def of(cls, old: Item, later: Item, verdict: Verdict) -> "MemoryChange":
        rest = parted(old)[0] + verdict.rest if verdict.rest else ""
        return cls([old], rest, verdict.why or _MERGED, later, verdict.relation == "doubt")


@dataclass
class Consolidate(Job[TidyingPlan]):
    memories: Sequence[Item]
    """Oldest first."""
    fresh: Collection[int]
    """The ids of those that have not been compared with the rest yet."""
    embedder: Embedder
    compared: Collection[tuple[int, int]] = ()
    """The pairs of ids, the lower first, that have been put to the user already."""
    changes: list[MemoryChange] = field(default_factory=list)
    """What the reconciler allows of the plan. Only these are acted on."""

    role = "consolidate"
    output = TidyingPlan
    instructions = (
        "Tidy these memories, which are listed oldest first. merge: those that say the same thing, with one text that "
        "loses no detail. retire: those that a later one has made untrue or denied. Alike is not contradictory: "
        "liking tea does not retire liking coffee, nor a second job the first. When in doubt, "
        "change nothing. Use only the ids listed, each at most once."
    )

    def prompt(self) -> str:
        lines = [f"{m.id}. {f'[{day(m.when)}] ' if m.when else ''}{m.text}" for m in self.memories]
        return quoted("memories", "\n".join(lines))

    def check(self, result: TidyingPlan) -> TidyingPlan:
        listed = {memory.id: memory for memory in self.memories}
        ids = [*(number for group in result.merge for number in group.ids), *result.retire]
        if made_up := set(ids) - set(listed):
            raise ModelRetry(f"These ids are not in the list: {sorted(made_up)}.")
        if len(set(ids)) < len(ids):
            raise ModelRetry("Use each id at most once.")
        if 2 * len(result.retire) > len(self.memories):
            raise ModelRetry("That retires most of the memories. Retire only what a later one has made untrue.")
        merges = [self._merged([listed[number] for number in group.ids], group.text) for group in result.merge]
        retired = [self._retired(place) for place, memory in enumerate(self.memories) if memory.id in result.retire]
        self.changes = [change for change in merges + retired if change]
        return result

    def extract(self, engine: Engine) -> TidyingPlan:
        gone: list[int] = []
        for place, new in enumerate(self.memories):
            # An older chat may be loaded later, so the fresh one of a pair may be the earlier.
            held = [old for old in self.memories[:place] if old.id in self.fresh or new.id in self.fresh]
            held = [old for old in held if old.id not in gone and self._comparable(old, new)]
            verdicts = reconcile([Said(parted(old)[1]) for old in held], Said(parted(new)[1]), self.embedder)
            self.changes += [MemoryChange.of(held[n], new, verdict) for n, verdict in verdicts.items()]
            gone += [held[n].id for n, verdict in verdicts.items() if verdict.relation != "doubt"]
        return TidyingPlan(retire=gone)

    def _merged(self, old: list[Item], text: str) -> MemoryChange | None:
        """Check a merge that a model proposes. One that would lose a detail is left undone."""
        text = " ".join(clean_text(text).split())
        if not (old and text):
            raise ModelRetry("A merge needs ids and a text.")
        if any(float(first.vector @ second.vector) < _UNRELATED for first, second in combinations(old, 2)):
            raise ModelRetry(f"The memories {[one.id for one in old]} are about different things. Leave them apart.")
        return MemoryChange(old, text, _MERGED) if all(covers(text, memory.text) for memory in old) else None

    def _retired(self, place: int) -> MemoryChange | None:
        """Find the later memory that replaces this one, or else the nearest as a doubt. There may be neither."""
        old = self.memories[place]
        later = [new for new in self.memories[place + 1 :] if self._comparable(old, new)]
        found = [(new, compare(parted(old)[1], parted(new)[1], self.embedder, proposed=True)) for new in later]
        found = [(new, verdict) for new, verdict in found if verdict.nearness >= _UNRELATED]
        best = max(found, key=lambda pair: (pair[1].relation != "doubt", pair[1].nearness), default=None)
        return MemoryChange.of(old, *best) if best else None

    def _comparable(self, old: Item, new: Item) -> bool:
        """Say whether one speaker said both, and the pair has not been compared already."""
        return parted(old)[0] == parted(new)[0] and (min(old.id, new.id), max(old.id, new.id)) not in self.compared


def parted(memory: Item) -> tuple[str, str]:
    """Split a memory into its speaker's label, if it has one, and what was said."""
    label = f"{memory.details['speaker']}: " if memory.details.get("speaker") else ""
    return (label, memory.text.removeprefix(label)) if memory.text.startswith(label) else ("", memory.text)
