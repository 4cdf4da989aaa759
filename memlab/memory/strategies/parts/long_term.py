"""What the strategies that remember across days share: the options for forgetting, and the split of a budget."""

from abc import abstractmethod
from collections.abc import Sequence

from pydantic import Field

from memlab.base.formatting import counted
from memlab.builtin.english.voice import PLAY_TURNS, in_role_play
from memlab.builtin.search import stems_of
from memlab.conversation.context import Context, Exchange, History, history_tokens, notes_tokens
from memlab.conversation.lifetimes import DAYS, DECAY_WEIGHT, FOREVER, HALF_LIFE_DAYS, Lifetimes
from memlab.memory.strategies.parts.base import Options, Strategy
from memlab.memory.strategies.parts.packing import less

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
    survives_restart = rewrites_text = True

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

    @property
    def previous(self) -> Exchange | None:
        """Give the turn before the one being remembered."""
        return self.history[-2] if len(self.history) > 1 else None

    @property
    def playing(self) -> bool:
        """Say whether a role-play that began shortly before the turn being remembered, in its session, goes on."""
        *earlier, now = [*self.history[-PLAY_TURNS - 1 :]] or [Exchange(0)]
        return in_role_play(turn.user for turn in earlier if turn.session == now.session)

    def most(self, option: str, budget: int | None, item_tokens: int) -> int:
        """Say how many items to fetch: the option's value, or enough to fill the budget."""
        chosen = self.limit(option, budget)
        return (budget or 0) // item_tokens + 1 if chosen is None else chosen

    def report_expired(self, number: int) -> None:
        if number:
            self.kit.report(EXPIRED, f"{counted(number, 'item')} expired.")
