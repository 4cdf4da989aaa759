"""What the strategies that remember across days share: their options, their upkeep and the split of a budget."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from memlab.base.formatting import counted
from memlab.builtin.reading import PLAY_TURNS
from memlab.builtin.search import stems_of
from memlab.conversation.context import Context, Exchange, History, Note, history_tokens, notes_tokens
from memlab.conversation.lifetimes import DAYS, DECAY_WEIGHT, FOREVER, HALF_LIFE_DAYS, Lifetimes
from memlab.memory.store.facts import FactShelf
from memlab.memory.store.memories import MemoryShelf
from memlab.memory.store.shelf import Item, Shelf
from memlab.memory.strategies.parts.base import Options, Strategy
from memlab.memory.strategies.parts.fact_sheet import FactSheet
from memlab.memory.strategies.parts.memory_bank import MemoryBank
from memlab.memory.strategies.parts.packing import less
from memlab.memory.upkeep.extract import Both, Extract, Facts, Memories
from memlab.models.embeddings import search_text

EXPIRED = "expired"
HISTORY_SHARE = 1 / 4
"""What the last turns may take of a budget before memory is served. They also get what memory leaves."""
SMALLEST_FACT_TOKENS, SMALLEST_MEMORY_TOKENS = 5, 10
"""On average, so that enough are fetched to fill a budget."""
_ROUNDS = 4
_MOST_DAYS = 100_000


def _lifetime(kind: str, days: int) -> int:
    return Field(days, ge=0, le=_MOST_DAYS, description=f"Days until {kind} expires (0: never).")


class LongTermOptions(Options):
    keep: int = Field(2, ge=0, le=1_000_000, description="How many of the last turns to send as well.")
    forgetting: bool = Field(True, description="Let memories fade and expire on the conversation's clock.")
    profile_days: int = _lifetime("a fact about who someone is", DAYS["profile"])
    preference_days: int = _lifetime("a preference", DAYS["preference"])
    goal_days: int = _lifetime("a goal", DAYS["goal"])
    transient_days: int = _lifetime("a passing state", DAYS["transient"])
    other_days: int = _lifetime("any other memory", DAYS["other"])
    half_life_days: int = Field(HALF_LIFE_DAYS, ge=0, le=_MOST_DAYS, description="Days in which relevance halves.")
    decay_weight: float = Field(
        DECAY_WEIGHT, ge=0, le=1, description="The power to which relevance is raised before it scales a score."
    )

    @property
    def lifetimes(self) -> Lifetimes:
        days = {kind: getattr(self, f"{kind}_days") for kind in DAYS}
        return Lifetimes(days, self.half_life_days, self.decay_weight) if self.forgetting else FOREVER


class SentTurns:
    """The turns that go with a message whole, so that memory need not repeat them."""

    def __init__(self, history: Sequence[Exchange]) -> None:
        whole = isinstance(history, History)  # a turn that was shortened to fit comes as a plain list
        self._turns = {turn.position: turn for turn in history} if whole else {}
        self._unchanged = isinstance(history, History) and history.as_remembered

    def __len__(self) -> int:
        return len(self._turns)

    def hold(self, position: int, text: str) -> bool:
        """Once turns have been redacted or items edited, a turn may no longer say what came from it."""
        turn = self._turns.get(position)
        return turn is not None and (self._unchanged or set(stems_of(text)) <= set(stems_of(turn.text)))


class LongTerm(Strategy):
    """A strategy that sends the last turns, and what its shelves hold of earlier ones."""

    survives_restart = rewrites_text = True
    shelves: Sequence[FactShelf | MemoryShelf]

    @abstractmethod
    def recall(self, message: str, budget: int | None, already_sent: SentTurns) -> Context:
        """Give the memory to send, without what came from the turns that are sent whole anyway."""

    def context(self, message: str, budget: int | None) -> Context:
        count, turns = self.kit.count, self.limit("keep", budget)
        history = self.history.last(self.options.keep, budget and int(budget * HISTORY_SHARE))
        sent = SentTurns(history)
        context = self.recall(message, less(budget, history_tokens(history, count)), sent)
        # The turns take up what is left, which makes the memories from those turns needless, which leaves more.
        for _ in range(_ROUNDS if budget is not None else 0):
            notes = context.stable + context.retrieved
            longer = self.history.last(turns, less(budget, notes_tokens(notes, count)))
            if history_tokens(longer, count) <= history_tokens(history, count):
                break
            history, sent = longer, SentTurns(longer)
            if any(note.turns and sent.hold(note.turns[-1], "") for note in notes):
                context = self.recall(message, less(budget, history_tokens(history, count)), sent)
        context.history = history
        return context

    def most(self, option: str, budget: int | None, item_tokens: int) -> int:
        """Say how many items to fetch: the option's value, or enough to fill the budget."""
        chosen = self.limit(option, budget)
        return (budget or 0) // item_tokens + 1 if chosen is None else chosen

    def end_session(self) -> None:
        if expired := sum(shelf.expire(self.kit.now) for shelf in self.shelves):
            self.kit.report(EXPIRED, f"{counted(expired, 'item')} expired.")

    def stored(self) -> list[Note]:
        return [shelf.note(item) for shelf in self.shelves for item in shelf.sendable(self.kit.now)]

    def held_stores(self) -> list[Shelf]:
        return list(self.shelves)

    def close(self) -> None:
        for shelf in self.shelves:
            if isinstance(shelf, MemoryShelf):
                shelf.close()


class Extracting(LongTerm):
    """A strategy that extracts facts, memories or both from each turn, with one call."""

    wanted: ClassVar[type[Memories] | type[Facts]]
    shelves: Sequence[FactSheet | MemoryBank]

    def remember(self, exchange: Exchange) -> None:
        if not exchange.body:
            return
        known = [fact for shelf in self.shelves if isinstance(shelf, FactSheet) for fact in shelf.touched_by(exchange)]
        job = Extract(exchange, self.history[-PLAY_TURNS - 1 : -1], self.wanted, known)
        found = Both(memories=[], facts=[])
        try:
            found = self.kit.upkeep.do(job)
            for shelf in self.shelves:
                shelf.keep(found, job)
        finally:
            self.shelves[-1].keep_asked_for(exchange, found)

    def end_session(self) -> None:
        super().end_session()
        for shelf in self.shelves:
            if isinstance(shelf, MemoryBank) and self.options.consolidate:
                shelf.consolidate_and_report()

    def nearest(self, memories: MemoryBank, message: str, k: int, already_sent: SentTurns) -> list[Item]:
        """Find the best memories for a message, leaving out those that the last turns hold."""
        hits = memories.hits(search_text(self.kit.situation(message)), k and k + 2 * len(already_sent), self.kit.now)
        return [hit.item for hit in hits if not already_sent.hold(hit.item.turns[-1], hit.item.text)][:k]
