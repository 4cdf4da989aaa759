"""A strategy in use, with what holds for all of them: `persist`, `prune`, the budget, and failures."""

from collections.abc import Iterator
from contextlib import contextmanager

from memlab.context import Context, Exchange, Note
from memlab.errors import CallFailed, StoreDown
from memlab.strategies.kit import Kit
from memlab.strategies.packing import within_budget
from memlab.strategies.registry import Spec

TURNS_WITHOUT_MEMORY = 3


class Memory:
    """Opening one on a folder that was used before is a restart."""

    def __init__(self, spec: Spec, kit: Kit) -> None:
        self.spec = spec
        self.kit = kit
        self.strategy = spec.strategy(spec.options, kit)
        self._log = kit.turn_log("persisted") if spec.options.persist and not spec.strategy.wraps_another else None
        if self._log:
            self.strategy.restore(self._log.read())

    def as_kept(self, exchange: Exchange) -> Exchange:
        return exchange.pruned() if self.spec.options.prune else exchange

    def remember(self, exchange: Exchange) -> None:
        self.kit.position, self.kit.now = exchange.position, exchange.when or self.kit.now
        kept = exchange if self.strategy.wraps_another else self.as_kept(exchange)
        if self._log:
            self._log.append(kept)
        self.strategy.history.append(kept)
        with self._going_on("Upkeep failed"):
            self.strategy.remember(kept)

    def context(self, message: str, budget: int | None) -> Context:
        budget = None if self.strategy.ignores_budget else budget
        context = None
        with self._going_on("Retrieval failed, so the agent went on without its memory"):
            context = self.strategy.context(message, budget)
        if context is None:
            context = Context(history=self.strategy.history.last(TURNS_WITHOUT_MEMORY, budget))
        return within_budget(context, budget, self.kit.count)

    def end_session(self) -> None:
        with self._going_on("Upkeep at the session's end failed"):
            self.strategy.end_session()

    def stored(self) -> list[Note]:
        with self._going_on("The store could not be read"):
            return self.strategy.stored()
        return []

    def close(self) -> None:
        self.strategy.close()

    @contextmanager
    def _going_on(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except (CallFailed, StoreDown) as error:
            self.kit.warn(f"{consequence}. {error}")
