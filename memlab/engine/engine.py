"""The models of one run or chat, behind one account, and the way to wait for them from ordinary code."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import wait
from functools import cache
from typing import Any, TypeVar

from pydantic_ai.exceptions import AgentRunError, UnexpectedModelBehavior
from pydantic_ai.models import Model

from memlab.base.errors import CallFailed, Cancelled, MemlabError
from memlab.builtin.answering import BuiltinModel, load_reader
from memlab.models.account import Account, Purse
from memlab.models.calls import Call
from memlab.models.connection import Connection
from memlab.models.embeddings import BUILT_IN, ENGLISH, Embedder
from memlab.models.failures import Rejected, plain_error
from memlab.models.hosted_embeddings import HostedEmbedder
from memlab.models.journal import keys_of_this_work
from memlab.models.meter import Meter
from memlab.models.prices import Price
from memlab.models.tokens import TokenCounter
from memlab.models.vendors import thinks

T = TypeVar("T")

_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """All calls share one loop, because an HTTP client belongs to the loop that first used it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop


class Engine:
    def __init__(
        self, connection: Connection | None = None, model: Model | None = None, embedder: str = ENGLISH
    ) -> None:
        """`model` is for one that the caller has built; otherwise the connection names it."""
        self.connection = connection or (Connection(model.model_name) if model else Connection())
        self.builtin = self.connection.builtin
        self.count = TokenCounter()
        self.account = Account(self.connection, self.count, self.connection.price(), thinks(self.connection.model))
        self.embedder = (
            Embedder(self.check, embedder)
            if embedder in BUILT_IN
            else HostedEmbedder(embedder, self.account, self.wait)
        )
        self.bare_model = model or (BuiltinModel(self.check) if self.builtin else self.connection.open())
        self.calls_tools: bool | None = None
        """Whether the model can give typed output through a tool; learnt from the first try."""
        self.rehearsing = False
        """The run only finds out what a real one would cost."""

    @property
    def free(self) -> bool:
        """Say whether both its model and its embedder are built in."""
        return self.builtin and not self.embedder.hosted

    def model(self, role: str, calls: list[Call], owner: str = "") -> Meter:
        """Give the model behind a meter, which adds each call to `calls` under `role`."""
        return Meter(self.bare_model, self.account, role, calls, owner)

    def cap_spending(self, cap: float | Purse, stand_in: Price | None) -> None:
        """The cap is in dollars, or shared with other engines. A model with no known price is counted at `stand_in`."""
        self.account.purse = cap if isinstance(cap, Purse) else Purse(cap, self.account.spent)
        self.account.price = self.account.price or stand_in
        if self.account.price is None and not self.builtin:
            raise MemlabError("A spending cap needs a price. Give one as IN/OUT dollars per million tokens.")

    def get_ready(self) -> None:
        """Download and load the built-in reader, if it is the one to answer."""
        if self.builtin:
            load_reader(self.check)

    def check(self) -> None:
        """Raise if the run has been cancelled or stopped."""
        self.account.check()

    def cancel(self) -> None:
        self.account.stopped = Cancelled()

    def typed_output(self, ask: Callable[[bool], T]) -> T:
        """Get typed output through a tool, or else natively. `ask` makes the call, and is told whether it is native.

        Local models often cannot call tools, but their servers can hold them to a schema.
        """
        if self.calls_tools is not None:
            return ask(not self.calls_tools)
        try:
            result = ask(False)
        except CallFailed as failure:
            if not isinstance(failure, Rejected) and not isinstance(failure.__cause__, UnexpectedModelBehavior):
                raise
            self.calls_tools = False if self.connection.base_url else None
            return ask(True)
        self.calls_tools = True
        return result

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        """Run an agent's coroutine to its end. Whatever goes wrong with the model comes out as a MemlabError."""
        keys: list[str] = []
        keys_of_this_work.set(keys)  # the coroutine takes a copy of this thread's context
        with _starting:
            future = asyncio.run_coroutine_threadsafe(work, _loop())
        try:
            while not wait([future], timeout=0.1).done:
                # After any other stop, calls under way are paid for already and may finish.
                if isinstance(self.account.stopped, Cancelled):
                    raise self.account.stopped
            return future.result()
        except AgentRunError as error:
            if self.account.journal:
                self.account.journal.withdraw(keys)
            raise plain_error(error, self.connection) from error
        finally:
            future.cancel()
