"""Planning which memories to merge and which to retire. When in doubt, a memory stays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from pydantic import BaseModel
from pydantic_ai import ModelRetry

from memlab.english.vocabulary import SMALL_TALK, stems_of
from memlab.formatting import day
from memlab.models.embeddings import Embedder
from memlab.models.engine import Engine
from memlab.scenario import clean_text
from memlab.stores.memories import Remembered
from memlab.text import canonical, sentences, stems
from memlab.upkeep.extractive.claims import UNSURE, Claim, claims, clauses, ends, withdrawn
from memlab.upkeep.extractive.statements import is_question
from memlab.upkeep.protocol import Job, quoted

_PADDING = frozenset(
    ["a", "an", "the", "really", "very", "just", "still", "also", "too", "so", "do", "remember", "please", "that"]
)
_SPELT_OUT = {"m": "am", "im": "i am", "ve": "have", "re": "are", "s": "is", "t": "not", "don": "do"}
_UNRELATED = 0.3
_SPARE_WORDS = 2
"""The words of a clause besides its value ("live", "currently") beyond which it says something else too."""


class Merge(BaseModel):
    ids: list[int]
    text: str


class Plan(BaseModel):
    merge: list[Merge] = []
    retire: list[int] = []

    @property
    def ids(self) -> list[int]:
        return [*(number for group in self.merge for number in group.ids), *self.retire]


@dataclass
class Consolidate(Job[Plan]):
    memories: Sequence[Remembered]
    """Oldest first."""

    role = "consolidate"
    output = Plan
    instructions = (
        "Tidy these memories, which are listed oldest first. merge: those that say the same thing, with one text that "
        "loses no detail. retire: those that a later one has made untrue. Alike is not contradictory: liking tea does "
        "not retire liking coffee. When in doubt, change nothing. Use only the ids listed, each at most once."
    )

    def prompt(self) -> str:
        lines = [f"{m.id}. {f'[{day(m.when)}] ' if m.when else ''}{m.text}" for m in self.memories]
        return quoted("memories", "\n".join(lines))

    def check(self, result: Plan) -> Plan:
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
        return result

    def extract(self, engine: Engine) -> Plan:
        plan, used = Plan(), set()
        read = [_Reading(memory, engine.embedder) for memory in self.memories]
        for number, old in enumerate(read):
            later = [new for new in read[number + 1 :] if new.speaker == old.speaker]
            outdated = [claim for claim in old.claims if any(new.overturns(claim) for new in later)]
            if outdated and (rest := old.without(outdated)) != old.memory.text:
                used.add(old.memory.id)
                plan.merge += [Merge(ids=[old.memory.id], text=rest)] if rest else []
                plan.retire += [] if rest else [old.memory.id]
        for pair in combinations(read, 2):
            ids = [reading.memory.id for reading in pair]
            short, long = sorted(pair, key=lambda reading: len(reading.said))
            if not used.intersection(ids) and short.speaker == long.speaker and long.repeats(short):
                used.update(ids)
                plan.merge.append(Merge(ids=ids, text=long.memory.text))
        return plan


def gist(text: str) -> str:
    """Equal for two wordings of one statement. Order, negation and pronouns count."""
    said = " ".join(_SPELT_OUT.get(word, word) for word in canonical(text).split()).split()
    return " ".join(stems([word for word in said if word not in _PADDING])) or text


def parted(memory: Remembered) -> tuple[str, str]:
    """The speaker's label, where it has one, and what was said."""
    label = f"{memory.extras['speaker']}: " if memory.extras.get("speaker") else ""
    return (label, memory.text.removeprefix(label)) if memory.text.startswith(label) else ("", memory.text)


class _Reading:
    def __init__(self, memory: Remembered, embedder: Embedder) -> None:
        self.memory = memory
        self.speaker, self.said = parted(memory)
        self.claims = [claim for claim in claims(self.said, embedder) if claim.confidence > UNSURE]
        self.withdrawn = withdrawn(self.said)
        self.stems = set(stems_of(self.said))
        self.parts = {gist(clause) for clause in clauses(self.said)}

    def overturns(self, old: Claim) -> bool:
        value = set(stems_of(old.value))
        others = [set(stems_of(new.value)) for new in self.claims if new.replaces and new.key == old.key]
        changed = any(not (other <= value or value <= other) for other in others)
        return changed or any(ends(stems, old.key, old.value) for stems in self.withdrawn)

    def repeats(self, other: "_Reading") -> bool:
        """Whether it says all that the other does."""
        if other.parts <= self.parts:
            return True
        same = {(claim.key, gist(claim.value)) for claim in self.claims}
        only_claims = len(other.claims) >= len(other.parts) and len(other.stems - self.stems) <= 1
        return only_claims and all((claim.key, gist(claim.value)) in same for claim in other.claims)

    def without(self, outdated: list[Claim]) -> str:
        """What is left to say, or the same text where the outdated part cannot be taken out cleanly."""
        kept = []
        for sentence in sentences(self.said):
            rest = [self._trimmed(clause, outdated) for clause in clauses(sentence)]
            kept += [sentence] if rest == clauses(sentence) else [f"{part.rstrip('.,')}." for part in rest if part]
        if kept == sentences(self.said):
            return self.memory.text
        told = " ".join(text for text in kept if not is_question(text))
        return self.speaker + " ".join(kept) if set(stems_of(told)) - SMALL_TALK else ""

    def _trimmed(self, clause: str, outdated: list[Claim]) -> str:
        gone = [claim for claim in outdated if claim.clause == clause]
        if not gone:
            return clause
        if any(claim.clause == clause and claim not in gone for claim in self.claims):  # "a nurse at X": still a nurse
            return re.sub(rf" (?:at|for|as) {re.escape(gone[0].value)}", "", clause)
        besides = clause
        for claim in gone:
            besides = besides.replace(claim.value, "")
        spare = set(stems_of(besides)) - set(stems_of(" ".join(claim.key for claim in gone))) - SMALL_TALK
        particular = set(stems_of(" ".join(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+|\d+", besides))))
        return clause if len(spare) > _SPARE_WORDS or spare & particular else ""
