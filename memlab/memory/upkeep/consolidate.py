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


class MemoryMerge(BaseModel):
    ids: list[int]
    text: str


class TidyingPlan(BaseModel):
    merge: list[MemoryMerge] = []
    retire: list[int] = []

    @property
    def ids(self) -> list[int]:
        return [*(number for group in self.merge for number in group.ids), *self.retire]


@dataclass(frozen=True)
class ComparedPair:
    earlier: Item
    later: Item
    verdict: Verdict


@dataclass
class Consolidate(Job[TidyingPlan]):
    memories: Sequence[Item]
    """Oldest first."""
    fresh: Collection[int]
    """The ids of those that have not been compared with the rest yet."""
    embedder: Embedder
    compared: Collection[tuple[int, int]] = ()
    """The pairs of ids, the lower first, that have been put to the user already."""
    findings: list[ComparedPair] = field(default_factory=list)
    """What the rule makes of the plan's `retire`. Only these are acted on."""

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
        if made_up := set(result.ids) - {memory.id for memory in self.memories}:
            raise ModelRetry(f"These ids are not in the list: {sorted(made_up)}.")
        if len(set(result.ids)) < len(result.ids):
            raise ModelRetry("Use each id at most once.")
        if 2 * len(result.retire) > len(self.memories):
            raise ModelRetry("That retires most of the memories. Retire only what a later one has made untrue.")
        for group in result.merge:
            group.text = " ".join(clean_text(group.text).split())
            if not (group.ids and group.text):
                raise ModelRetry("A merge needs ids and a text.")
            vectors = [memory.vector for memory in self.memories if memory.id in group.ids]
            if any(float(first @ second) < _UNRELATED for first, second in combinations(vectors, 2)):
                raise ModelRetry(f"The memories {group.ids} are about different things. Leave them apart.")
        texts = {memory.id: memory.text for memory in self.memories}
        result.merge = [group for group in result.merge if all(covers(group.text, texts[n]) for n in group.ids)]
        proposed = (self._what_retires(n) for n, memory in enumerate(self.memories) if memory.id in result.retire)
        self.findings = [found for found in proposed if found]
        return result

    def extract(self, engine: Engine) -> TidyingPlan:
        for place, new in enumerate(self.memories):
            gone = {found.earlier.id for found in self.findings if found.verdict.relation != "doubt"}
            held = [old for old in self.memories[:place] if old.id not in gone and self._comparable(old, new)]
            # An older chat may be loaded later, so the fresh one of a pair may be the earlier.
            held = [old for old in held if old.id in self.fresh or new.id in self.fresh]
            verdicts = reconcile([Said(parted(old)[1]) for old in held], Said(parted(new)[1]), self.embedder)
            self.findings += [ComparedPair(held[n], new, verdict) for n, verdict in verdicts.items()]
        return TidyingPlan(retire=[found.earlier.id for found in self.findings if found.verdict.relation != "doubt"])

    def _what_retires(self, place: int) -> ComparedPair | None:
        """Find the later memory that replaces this one, or else the nearest as a doubt. There may be neither."""
        old = self.memories[place]
        found = [
            ComparedPair(old, new, compare(parted(old)[1], parted(new)[1], self.embedder, proposed=True))
            for new in self.memories[place + 1 :]
            if self._comparable(old, new)
        ]
        best = max(found, key=lambda f: (f.verdict.relation != "doubt", f.verdict.nearness), default=None)
        return best if best and best.verdict.nearness >= _UNRELATED and best.verdict.relation != "unrelated" else None

    def _comparable(self, old: Item, new: Item) -> bool:
        """Say whether one speaker said both, and the pair has not been compared already."""
        return parted(old)[0] == parted(new)[0] and (min(old.id, new.id), max(old.id, new.id)) not in self.compared


def parted(memory: Item) -> tuple[str, str]:
    """Split a memory into its speaker's label, if it has one, and what was said."""
    label = f"{memory.details['speaker']}: " if memory.details.get("speaker") else ""
    return (label, memory.text.removeprefix(label)) if memory.text.startswith(label) else ("", memory.text)
