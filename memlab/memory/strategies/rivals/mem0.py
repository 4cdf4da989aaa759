"""mem0, the library itself. It is an optional extra, so it runs only where it is named."""

from importlib.util import find_spec

from pydantic import Field

from memlab.base.errors import MemlabError
from memlab.base.files import safe_name
from memlab.builtin.redact import Topic
from memlab.conversation.context import Context, Exchange, Note, history_tokens
from memlab.memory.strategies.parts.base import Guide, Options, Strategy
from memlab.memory.strategies.parts.kit import CAVEAT
from memlab.memory.strategies.parts.packing import headed, in_order, less
from memlab.memory.strategies.rivals import mem0_setup
from memlab.memory.strategies.rivals.mem0_store import Mem0Store

HEADING = "Memories:"
_SMALLEST_MEMORY_TOKENS = 8


class Mem0Options(Options):
    k: int = Field(20, ge=1, le=1000, description="How many memories to send.")
    keep: int = Field(0, ge=0, le=1_000_000, description="How many of the last turns to send as well.")
    infer: bool = Field(True, description="Have the model extract memories. Without it, mem0 stores each message.")


class Mem0(Strategy):
    """The memories that mem0 extracts and finds."""

    id = "mem0"
    Options = Mem0Options
    survives_restart = rewrites_text = metered = True
    compared_by_default = takes_requests_to_forget = False
    colour, marker = "#7A5CD6", "star"
    guide = Guide(
        how="After each turn, mem0 has the model write down what is new. A message fetches the memories that match it.",
        choose="You run mem0 today, and want to see it beside the rest.",
        fails="An exact wording is needed, or a call for every turn costs too much.",
        flow=("A turn ends", "mem0 extracts memories", "Search with the new message", "Prompt: the best memories"),
    )

    def open(self) -> None:
        if not find_spec("mem0"):
            raise MemlabError('mem0 is not installed. In memlab\'s folder, run: pip install ".[mem0]"')
        self._store = Mem0Store(self.kit.folder / f"mem0.{safe_name(self.kit.user_id)}", self.kit)
        if not self.options.infer:
            self.kit.report(CAVEAT, "It ran in mem0's no-extraction mode, which stores messages as they are.")
        if not mem0_setup.has_language_model():
            self.kit.report(CAVEAT, f"It ran without entity links and lemmas. For those, run: {mem0_setup.GET_SPACY}")

    def remember(self, exchange: Exchange) -> None:
        self._store.add(exchange, self.options.infer)

    def context(self, message: str, budget: int | None) -> Context:
        history = self.history.last(self.options.keep, budget)
        room = less(budget, history_tokens(history, self.kit.count))
        notes = self._store.search(message, self.limit("k", budget) or (room or 0) // _SMALLEST_MEMORY_TOKENS + 1)
        return Context(history=history, retrieved=in_order(headed(HEADING, notes, room, self.kit.count)))

    def stored(self) -> list[Note]:
        return in_order(self._store.notes().values())

    def forget(self, topic: str) -> None:
        self._store.forget(Topic.named(topic))

    def close(self) -> None:
        self._store.close()
