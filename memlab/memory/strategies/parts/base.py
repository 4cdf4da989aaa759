"""The base class of every strategy, and of its options."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from memlab.conversation.context import Context, Exchange, History, Note
from memlab.memory.store.shelf import Shelf
from memlab.memory.strategies.parts.kit import Kit
from memlab.models.embeddings import messages_of

STEPS = "Let the strategy and its budget also govern the earlier steps of the running turn."


class Options(BaseModel):
    """A strategy's settings. The form, the command line and the docs are made from its fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    persist: bool = Field(False, description="Save the turns, so that they survive a restart.")
    prune: bool = Field(False, description="Drop failed tool calls with their retries.")
    steps: bool = Field(False, description=STEPS)

    def governs_steps(self) -> bool:
        """Say whether the strategy is given a turn step by step. One that wraps another also asks that one."""
        return self.steps

    def offers_search(self) -> bool:
        """Say whether the agent is given a tool with which it searches the memory itself."""
        return False


@dataclass(frozen=True)
class Guide:
    """What the Strategies page says."""

    how: str = ""
    choose: str = ""
    fails: str = ""
    flow: tuple[str, ...] = ()
    """The boxes of its diagram, from a new turn to the prompt."""


class Strategy(ABC):
    """Decides what the model is sent. The first line of a subclass's docstring says what that is.

    ```python
    class FirstTurn(Strategy):
        '''Only the first turn.'''

        id = "first-turn"

        def context(self, message, budget):
            return Context(history=self.history[:1])
    ```
    """

    id: ClassVar[str]
    Options: ClassVar[type[Options]] = Options
    guide: ClassVar[Guide] = Guide()
    survives_restart: ClassVar[bool] = False
    rewrites_text: ClassVar[bool] = False
    """Its memory is not verbatim, so that delivery and evidence recall are lower bounds."""
    ignores_budget: ClassVar[bool] = False
    metered: ClassVar[bool] = False
    """A plug-in sets this to say that it calls no model, or only through `kit.model` or `kit.report_usage`."""
    takes_requests_to_forget: ClassVar[bool] = True
    """False for a rival that would not act on "Forget my address" by itself, and so must not seem to in a run."""
    embeds_messages: ClassVar[bool] = False
    """It embeds the `texts_to_embed` of every turn, so a replay can start on them early."""
    wraps_another: ClassVar[bool] = False
    """It hands `persist` and `prune` on to a strategy inside it."""

    order: ClassVar[int] = 1000
    compared_by_default: ClassVar[bool] = False
    colour: ClassVar[str] = ""
    marker: ClassVar[str] = "hexagon"

    def __init__(self, options: Any, kit: Kit) -> None:
        self.options = options
        self.kit = kit
        self.history = History(kit.count, as_remembered=True)
        """The turns since the last restart."""
        self.open()

    def open(self) -> None:  # noqa: B027
        """Set up, and load whatever was saved in `kit.folder`."""

    def remember(self, exchange: Exchange) -> None:  # noqa: B027
        """Take in a finished turn. It is in `history` already."""

    @abstractmethod
    def context(self, message: str, budget: int | None) -> Context:
        """Choose what to send with `message`, in at most `budget` tokens. This must change nothing."""

    @staticmethod
    def texts_to_embed(turn: Exchange) -> list[str]:
        return messages_of(turn)

    def end_session(self) -> None:  # noqa: B027
        """Do the upkeep that waits for a session's end."""

    def close(self) -> None:  # noqa: B027
        """Let go of open files. A restart may come without `end_session`."""

    def stored(self) -> list[Note]:
        """List all that it could still send. A run uses that to tell `not-stored` from `not-retrieved`."""
        return self.context("", self.kit.budget).pieces()

    def held_stores(self) -> list[Shelf]:
        """List the shelves that memlab lists, edits and forgets for it. Without any, it uses `stored` and `forget`."""
        return []

    def forget(self, topic: str) -> None:  # noqa: B027
        """Remove what its stores hold about `topic`, at the user's request."""

    def restore(self, exchanges: Sequence[Exchange]) -> None:
        """Take back the turns that `persist` saved."""
        if self.survives_restart:
            self.history.extend(exchanges)
            return
        for exchange in exchanges:
            self.history.append(exchange)
            self.remember(exchange)

    def limit(self, option: str, budget: int | None) -> int | None:
        """Give an option that limits a count. Under a budget, a default is no limit, so that the budget is filled."""
        if budget is not None and option not in self.options.model_fields_set:
            return None
        return int(getattr(self.options, option))

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or cls.id).strip().splitlines()[0]
