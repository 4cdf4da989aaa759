from pydantic import Field

from memlab.conversation.context import Context
from memlab.memory.strategies.parts.base import Guide
from memlab.memory.strategies.parts.fact_sheet import MIN_CONFIDENCE, FactSheet, fitting, grouped
from memlab.memory.strategies.parts.long_term import SMALLEST_FACT_TOKENS, Extracting, LongTermOptions, SentTurns
from memlab.memory.upkeep.extract import Facts


class FactsOptions(LongTermOptions):
    min_confidence: float = Field(MIN_CONFIDENCE, ge=0, le=1, description="Facts less sure than this are not sent.")
    k: int = Field(40, ge=0, le=1000, description="The most facts to send; those that fit the message come first.")


class KeyedFacts(Extracting):
    """The user's keyed facts, and the last turns."""

    id = "facts"
    Options, wanted = FactsOptions, Facts
    order, colour, marker = 80, "#B8A000", "pentagon"
    guide = Guide(
        how="After each exchange, a model notes typed facts, each a key and a value, in SQLite. A value that plainly "
        "changed is replaced; in doubt both stay, dated. The facts go with every message, "
        "so none needs to be searched for until there are too many.",
        choose="A short profile matters in every reply, and its values change.",
        fails="What was said has no natural key: a story, a reason, a plan.",
        flow=("A turn ends", "Extract keys and values", "Replace changed values", "Prompt: facts by type"),
    )

    def open(self) -> None:
        self.facts = FactSheet(self.kit, self.options.lifetimes, self.options.min_confidence)
        self.shelves = [self.facts]

    def recall(self, message: str, budget: int | None, already_sent: SentTurns) -> Context:
        k = self.most("k", budget, SMALLEST_FACT_TOKENS)
        ranked = self.facts.notes(self.facts.hits(message, k + 1, self.kit.now), message)
        sent = fitting(ranked[:k], budget, self.kit.count)
        # While they all fit they are the same for every message, so they go where a provider can cache them.
        return Context(stable=grouped(sent)) if len(sent) == len(ranked) else Context(retrieved=grouped(sent))
