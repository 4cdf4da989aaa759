"""What all the calls of one run or chat share: the money, the reason to stop, and what is known of the server."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from memlab.base.errors import RunStopped
from memlab.base.formatting import money
from memlab.conversation.context import Count
from memlab.models.calls import Call
from memlab.models.connection import Connection
from memlab.models.journal import Journal
from memlab.models.prices import Price

# A provider's count over memlab's, at most, on ordinary text. memlab counts with OpenAI's vocabulary.
DENSEST, _DENSEST_AT_OPENAI = 1.5, 1.1
_POLL_SECONDS = 0.01


@dataclass
class Purse:
    """The money under one cap. Several engines may share it."""

    cap: float | None = None
    spent: float = 0
    reserved: float = 0
    """The most that the calls under way can still cost."""
    longest_reply: int = 16
    """The most output of any call so far. A call for which the cap leaves less is not begun."""
    overhead: float = 0
    """The most input that a provider has billed beyond what was expected."""

    @property
    def left(self) -> float:
        return float("inf") if self.cap is None else self.cap - self.spent - self.reserved


@dataclass
class Account:
    """The meter reads and writes this at every call."""

    connection: Connection
    count: Count
    price: Price | None = None
    thinks: bool = False
    """The model reasons before it replies, so its calls get room for that."""
    purse: Purse = field(default_factory=Purse)
    journal: Journal | None = None
    stopped: RunStopped | None = None
    waiting: str = ""
    """Why a call is being held back just now."""
    aside: list[Call] = field(default_factory=list)
    """Paid calls that are no part of any result: checks of the server, and tries that had to be repeated."""
    embedding_calls: list[Call] = field(default_factory=list)
    """The calls to a hosted embedder. All strategies share its vectors, so these too are no part of any result."""
    answered: bool = False
    failed: bool = False
    failed_in_a_row: int = 0
    one_at_a_time: bool = False
    """The server runs out of context when it gets requests in parallel."""
    never_finishes: bool = False
    """A reply was cut off even with more room, so no later one is tried again with more."""
    longest_uncut: int = 0
    """The longest prompt that the server was shown not to cut."""
    _under_way: int = 0

    @property
    def spent(self) -> float:
        return self.purse.spent

    @property
    def refused(self) -> bool:
        """Say whether the model turned the run away at its first call."""
        return self.failed and self.stopped is not None and not self.answered

    def check(self) -> None:
        if self.stopped:
            raise self.stopped

    def stop(self, reason: RunStopped) -> RunStopped:
        """Stop the run. If it has been stopped already, the first reason is kept."""
        self.stopped = self.stopped or reason
        return self.stopped

    def stop_at_cap(self) -> RunStopped:
        return self.stop(
            RunStopped(
                f"The spending cap of {money(self.purse.cap)} was reached: {money(self.spent)} is spent, and the next "
                "call could pass it. What was finished is kept; raise the cap to go on from there."
            )
        )

    def pay(self, call: Call) -> None:
        purse, (sent, written) = self.purse, call.billed
        purse.longest_reply = max(purse.longest_reply, written)
        purse.overhead = max(purse.overhead, sent - self._expected(call.input_tokens))
        purse.spent += call.paid(self.price) if self.price else 0

    @asynccontextmanager
    async def admitted(self, input_tokens: int, most_output: int) -> AsyncGenerator[int]:
        """Wait for a call's turn, and set aside the most that it can cost. This gives the output that it may write.

        The first call goes alone, so that a wrong key is tried once.
        """
        purse = self.purse
        while True:
            self.check()
            for_input, per_token = self._dearest(input_tokens)
            crowded = self._under_way and (self.one_at_a_time or not self.answered)
            if not crowded and (not purse.reserved or for_input + most_output * per_token <= purse.left):
                break
            await asyncio.sleep(_POLL_SECONDS)
        if for_input + min(most_output, purse.longest_reply) * per_token > purse.left:
            raise self.stop_at_cap()
        allowed = int(min(most_output, (purse.left - for_input) / per_token)) if per_token else most_output
        held = for_input + allowed * per_token
        self._under_way += 1
        purse.reserved += held
        try:
            yield allowed
        finally:
            self._under_way -= 1
            purse.reserved = purse.reserved - held if purse.reserved - held > 1e-12 else 0

    def _expected(self, input_tokens: int) -> float:
        return input_tokens * (_DENSEST_AT_OPENAI if self.price and self.price.vendor == "OpenAI" else DENSEST)

    def _dearest(self, input_tokens: int) -> tuple[float, float]:
        """Give the most that a request's input can cost, and the cost of each token of its reply."""
        if not self.price:
            return 0, 0
        most = int(self._expected(input_tokens) + self.purse.overhead)
        _, rates = self.price.tier(most)
        return most * max(rates.input, rates.write) / 1e6, rates.output / 1e6
