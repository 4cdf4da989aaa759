from pydantic import Field

from memlab.base.text import mentions
from memlab.builtin.reconciler import says_only
from memlab.conversation.context import Context, notes_tokens
from memlab.memory.store.facts import Fact
from memlab.memory.store.shelf import Item
from memlab.memory.strategies.parts.base import Guide
from memlab.memory.strategies.parts.fact_sheet import MIN_CONFIDENCE, FactSheet, fitting, grouped
from memlab.memory.strategies.parts.long_term import (
    SMALLEST_FACT_TOKENS,
    SMALLEST_MEMORY_TOKENS,
    Extracting,
    LongTermOptions,
    SentTurns,
)
from memlab.memory.strategies.parts.memory_bank import HEADING, MemoryBank
from memlab.memory.strategies.parts.packing import headed
from memlab.memory.upkeep.extract import Both

FACTS_SHARE = 1 / 5
"""What facts may take before memories are served. They also get what memories leave."""


class HybridOptions(LongTermOptions):
    tokens: int = Field(500, ge=0, le=100_000, description="How many tokens of facts and memories to send.")
    min_confidence: float = Field(MIN_CONFIDENCE, ge=0, le=1, description="Facts less sure than this are not sent.")
    consolidate: bool = Field(True, description="At a session's end, merge duplicates and retire what is outdated.")


class HybridMemory(Extracting):
    """Facts, nearest memories and the last turns."""

    id = "hybrid"
    Options, wanted = HybridOptions, Both
    order, colour, marker = 90, "#00A6B8", "bowtie"
    guide = Guide(
        how="One call after each exchange extracts both keyed facts and free-text memories. A prompt gets the most "
        "useful facts, the nearest memories and the last turns, with nothing said twice, within one budget.",
        choose="A personal assistant, which needs both a current profile and odd details from months ago.",
        fails="The answer was in the assistant's reply. Its upkeep also costs the most.",
        flow=("A turn ends", "Extract facts and memories", "Rank both, drop repeats", "Prompt: the best that fit"),
    )

    def open(self) -> None:
        self.memories = MemoryBank(self.kit, self.options.lifetimes)
        self.facts = FactSheet(self.kit, self.options.lifetimes, self.options.min_confidence, self.memories)
        self.shelves = [self.facts, self.memories]

    def recall(self, message: str, budget: int | None, already_sent: SentTurns) -> Context:
        count = self.kit.count
        room = min(cap for cap in (budget, self.limit("tokens", budget)) if cap is not None)
        most = room // SMALLEST_MEMORY_TOKENS + 1
        memories = self.nearest(self.memories, message, most, already_sent)
        facts_room = int(room * FACTS_SHARE) if len(memories) == most else room
        hits = self.facts.hits(message, facts_room // SMALLEST_FACT_TOKENS + 1, self.kit.now)
        facts = [
            (fact, note)
            for fact, note in self.facts.notes(hits, message)
            if note.turns != fact.turns or not already_sent.hold(fact.turn, fact.value)
        ]

        # Where a memory and a fact say the same, the fact is shorter; where the memory says more, it stands for both.
        first = fitting(facts, int(room * FACTS_SHARE), count)
        # A memory that says only what a replaced fact did is out of date, though it waits to be consolidated.
        known = [*(fact for fact, _ in first), *self.facts.replaced(memory.turns[-1] for memory in memories)]
        memories = [memory for memory in memories if not _said_by(known, memory)]
        notes = self.memories.as_notes(memories)
        sent = headed(HEADING, notes, room - notes_tokens(grouped(first), count), count)
        fits = set(sent)
        chosen = [memory for memory, note in zip(memories, notes, strict=True) if note in fits]
        rest = [(fact, note) for fact, note in facts if note.turns != fact.turns or not _said_in(chosen, fact)]
        return Context(retrieved=grouped(fitting(rest, room - notes_tokens(sent, count), count)) + sent)


def _said_by(facts: list[Fact], memory: Item) -> bool:
    own = " ".join(fact.text for fact in facts if fact.turn in memory.turns)
    return bool(own) and says_only(memory.text, own)


def _said_in(memories: list[Item], fact: Fact) -> bool:
    return any(fact.turn in memory.turns and mentions(memory.text, fact.value) for memory in memories)
