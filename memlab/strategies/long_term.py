"""What the strategies that remember across days share: the options for forgetting, and the split of a budget."""

from abc import abstractmethod
from collections.abc import Sequence

from pydantic import Field

from memlab.context import Context, Exchange, History, history_tokens, notes_tokens
from memlab.formatting import counted
from memlab.stores.lifetimes import DAYS, DECAY_WEIGHT, FOREVER, HALF_LIFE_DAYS, Lifetimes
from memlab.strategies.base import Options, Strategy
from memlab.strategies.packing import less

EXPIRED = "expired"
HISTORY_SHARE = 1 / 4
"""What the last turns may take of a budget before memory is served. They also get what memory leaves."""
SMALLEST_ITEM_TOKENS = 7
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


class LongTerm(Strategy):
    survives_restart = rewrites_text = True

    @abstractmethod
    def recall(self, message: str, budget: int | None, already_sent: set[int]) -> Context:
        """The memory to send, without what came from the turns that are sent whole anyway."""

    def context(self, message: str, budget: int | None) -> Context:
        count, turns = self.kit.count, self.limit("keep", budget)
        history = self.history.last(self.options.keep, budget and int(budget * HISTORY_SHARE))
        context = self.recall(message, less(budget, history_tokens(history, count)), _whole(history))
        if budget is not None:
            # The turns take up what is left, which makes the memories from those turns needless, which leaves more.
            for _ in range(3):
                history = self.history.last(turns, budget - notes_tokens(context.stable + context.retrieved, count))
                sent = _whole(history)
                if not any(note.turns and note.turns[-1] in sent for note in context.stable + context.retrieved):
                    break
                context = self.recall(message, budget - history_tokens(history, count), sent)
        context.history = history
        return context

    @property
    def previous(self) -> Exchange | None:
        """The turn before the one being remembered."""
        return self.history[-2] if len(self.history) > 1 else None

    def most(self, option: str, budget: int | None) -> int:
        """How many items to fetch: the option's value, or enough to fill the budget."""
        chosen = self.limit(option, budget)
        return (budget or 0) // SMALLEST_ITEM_TOKENS + 1 if chosen is None else chosen

    def report_expired(self, number: int) -> None:
        if number:
            self.kit.report(EXPIRED, f"{counted(number, 'item')} expired.")


def _whole(history: Sequence[Exchange]) -> set[int]:
    """A turn that was shortened to fit comes as a plain list."""
    return {turn.position for turn in history} if isinstance(history, History) else set()
