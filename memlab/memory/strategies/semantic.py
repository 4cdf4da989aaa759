from pydantic import Field

from memlab.conversation.context import Context
from memlab.memory.strategies.parts.base import Guide
from memlab.memory.strategies.parts.long_term import SMALLEST_MEMORY_TOKENS, Extracting, LongTermOptions, SentTurns
from memlab.memory.strategies.parts.memory_bank import HEADING, MemoryBank
from memlab.memory.strategies.parts.packing import headed
from memlab.memory.upkeep.extract import Memories


class SemanticOptions(LongTermOptions):
    k: int = Field(5, ge=0, le=1000, description="How many of the nearest memories to send.")
    consolidate: bool = Field(True, description="At a session's end, merge duplicates and retire what is outdated.")


class SemanticMemory(Extracting):
    """The nearest extracted memories, and the last turns."""

    id = "semantic"
    Options, wanted = SemanticOptions, Memories
    order, colour, marker = 70, "#CC79A7", "triangle-down"
    guide = Guide(
        how="After each exchange, a model writes down what is worth keeping as short memories, which go into Chroma. "
        "A new message fetches the nearest. Each extraction is a paid call.",
        choose="An assistant should know its user for months, and most of what is said is not worth keeping.",
        fails="The answer was in the assistant's reply, or the message shares no meaning with the memory it needs.",
        flow=("A turn ends", "Extract memories into Chroma", "Search with the new message", "Prompt: the nearest"),
    )

    def open(self) -> None:
        self.memories = MemoryBank(self.kit, self.options.lifetimes)
        self.shelves = [self.memories]

    def recall(self, message: str, budget: int | None, already_sent: SentTurns) -> Context:
        nearest = self.nearest(self.memories, message, self.most("k", budget, SMALLEST_MEMORY_TOKENS), already_sent)
        return Context(retrieved=headed(HEADING, self.memories.as_notes(nearest), budget, self.kit.count))
