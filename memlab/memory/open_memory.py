"""A strategy in use, with what holds for all of them: `persist`, `prune`, the budget, forgetting, secrets, failures."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Self

from memlab.base.errors import CallFailed, StoreDown
from memlab.base.files import remove_leftovers
from memlab.builtin.masking import masked_turn
from memlab.builtin.redact import Unwanted, forget_requests, going, turns_without, without_requests
from memlab.conversation.context import Context, Exchange, History, Note
from memlab.conversation.steps import Situation
from memlab.memory import forgetting
from memlab.memory.store import folders
from memlab.memory.store.shelf import Shelf
from memlab.memory.store.turns import REDACTED, Change, TurnLog, TurnShelf
from memlab.memory.strategies.parts.base import Strategy
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.memory.strategies.parts.kit import Kit
from memlab.memory.strategies.parts.packing import within_budget

TURNS_WITHOUT_MEMORY = 3
FORGOT, FORGOT_TEXT = "forgot", "What the user asked to have forgotten was removed from this memory."
NO_MATCH_TEXT = "Nothing in this memory matched the request to forget. Ask again with a word that it holds."
PERSISTED = "persisted"


class OpenMemory:
    """What runs, chats and applications hold of a strategy. Opening one on a used folder is a restart."""

    def __init__(self, spec: Spec, kit: Kit) -> None:
        self.spec, self.kit, self._closed = spec, kit, False
        kit.folder.mkdir(parents=True, exist_ok=True)
        self.strategy = spec.strategy(spec.options, kit)
        self.keeper: OpenMemory = vars(self.strategy)["inner"] if spec.strategy.wraps_another else self
        """The strategy that keeps the turns: the one underneath, where there are two."""
        self._log = kit.turn_log(PERSISTED) if spec.options.persist and self.keeper is self else None
        if self._log:
            kit.persisted_shelves.add(self._log.name)
            self.strategy.restore(self._log.read())
        if (self.strategy.history or self.held_stores()) and kit.store.get(REDACTED):
            self.strategy.history.as_remembered = False
        forgets = bool(self.strategy.held_stores()) or spec.strategy.forget is not Strategy.forget
        forgets = spec.strategy.wraps_another or (forgets and spec.strategy.takes_requests_to_forget)
        self.has_store = kit.forget_on_request and (bool(self._log) or forgets)
        """Without one, all that it sends is the transcript, which a request to forget does not change."""
        self.forgotten: list[str] = []
        """What the requests to forget have taken. A chat shows it; no event holds it, since events are recorded."""
        self.taken: int | None = None
        """The position of the last exchange that the strategy took in without a failure."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def as_kept(self, exchange: Exchange) -> Exchange:
        exchange = self.unasked(exchange)
        return exchange.pruned() if self.spec.options.prune else exchange

    def unasked(self, exchange: Exchange) -> Exchange:
        """Give a turn without its requests to forget, which name what is to go."""
        kept = without_requests(exchange) if self.has_store else exchange
        return exchange if kept is exchange else replace(kept, original="")

    def remember(self, exchange: Exchange) -> None:
        self.kit.position, self.kit.now = exchange.position, exchange.when or self.kit.now
        for topic in forget_requests(exchange.user)[0] if self.has_store else []:
            with self._going_on("A request to forget was not carried out in full"):
                self.forgotten = list(dict.fromkeys([*self.forgotten, *self.forget(topic)]))
        kept = self.as_kept(exchange) if self.keeper is self else self.unasked(exchange)
        if self._log:
            self._log.append(kept)
        self.strategy.history.append(kept)
        with self._going_on("Upkeep failed"):
            self.strategy.remember(kept)
            self.taken = kept.position

    def context(self, message: str, budget: int | None, step: Exchange | None = None) -> Context:
        """Ask the strategy what to send with `message`. Inside a tool loop, `step` is the newest step."""
        budget = None if self.strategy.ignores_budget else budget
        context = None
        situation = Situation(message, step)
        with self._going_on("Retrieval failed, so the agent went on without its memory"), self.kit.asking(situation):
            context = self.strategy.context(situation.text, budget)
        if context is None:
            context = Context(history=self.strategy.history.last(TURNS_WITHOUT_MEMORY, budget))
        return within_budget(context, budget, self.kit.count)

    def end_session(self) -> None:
        with self._going_on("The session's secrets could not be masked"):
            self._mask_secrets()
        with self._going_on("Upkeep at the session's end failed"):
            self.strategy.end_session()

    def stored(self) -> list[Note]:
        with self._going_on("The store could not be read"):
            return self.strategy.stored()
        return []

    def held_stores(self, shared: bool = True) -> list[Shelf]:
        """List its shelves. Without `shared`, those that all the user's conversations use are left out."""
        held = [*self.strategy.held_stores(), *([self._log] if self._log else [])]
        return [shelf for shelf in held if shared or not shelf.shared]

    def restart(self, persist: bool | None = None) -> None:
        """Throw the strategy away, and open a new one on the same folder.

        A chat always persists, so that it outlives the app. With `persist=False` it loses what only that saved.
        """
        self.close()
        if persist is False and not self.spec.strategy.survives_restart:
            folders.remove(self.kit.folder)
        elif persist is False:
            for name in self.kit.persisted_shelves:
                TurnLog(self.kit.store, name).rewrite([])
            for path in self.kit.persisted:
                path.unlink(missing_ok=True)
        OpenMemory.__init__(self, self.spec, self.kit)

    def close(self) -> None:
        """Close the strategy and its store. A store that is used again opens again."""
        with closing(self.kit.store):
            if not self._closed:
                self._closed = True
                self.strategy.close()

    def forget(self, topic: str) -> list[str]:
        """Forget a topic, report it, and list the clauses that went."""
        gone = forgetting.apply(forgetting.plan(topic, [("", self)], self.kit.transcript()))
        self.kit.report(FORGOT, FORGOT_TEXT if gone else NO_MATCH_TEXT)
        return gone

    def texts(self, shared: bool = True) -> list[str]:
        on_shelves = [shelf.note(item).text for shelf in self.held_stores(shared) for item in shelf.items()]
        return on_shelves + self._off_the_shelves()

    def going(self, unwanted: Unwanted, shared: bool = True) -> list[str]:
        on_shelves = [clause for shelf in self.held_stores(shared) for clause in shelf.going(unwanted)]
        return on_shelves + [clause for text in self._off_the_shelves() for clause in going(text, unwanted)]

    def erase(self, unwanted: Unwanted, names: Sequence[str], shared: bool = True) -> None:
        """Take what is unwanted from its shelves, and from the turns that it holds, so nothing extracts it again."""
        down = None
        for shelf in self.held_stores(shared):
            try:
                shelf.redact(unwanted)
            except StoreDown as error:  # the text is deleted before the index is asked, so go on with the rest
                down = error
        for layer in dict.fromkeys([self.keeper, self]):
            layer.change_history(lambda turns: turns_without(turns, unwanted))
            for name in names:
                layer.strategy.forget(name)
        remove_leftovers(self.kit.folder)
        self.kit.store.scrub()  # of what an earlier try deleted, too
        if down:
            raise down

    def change_history(self, change: Change) -> None:
        """Bring the turns in RAM level with the saved ones, to which this change has just been made."""
        held = list(self.strategy.history)
        kept = self._log.read() if self._log else change(held)
        if kept != held or any(turn.original for turn in held):
            self.strategy.history = History(self.kit.count)
            self.strategy.history.extend(replace(turn, original="") if turn.original else turn for turn in kept)

    def _off_the_shelves(self) -> list[str]:
        """List the turns that are only in RAM, and what a plug-in keeps in a store of its own kind."""
        keeper = self.keeper
        has_own_store = keeper.spec.strategy.forget is not Strategy.forget and not keeper.strategy.held_stores()
        notes = [note.text for note in keeper.stored()] if has_own_store else []
        return notes + ([] if keeper._log else [turn.body for turn in keeper.strategy.history])

    def _mask_secrets(self) -> None:
        """Mask the secrets in a conversation's saved turns, which keep them only until its session ends."""
        if self.keeper is not self:
            return
        logs = [shelf for shelf in self.held_stores(shared=False) if isinstance(shelf, TurnShelf)]
        secrets = self.kit.secrets.values(self.strategy.history) if logs else {}

        def masked(turns: list[Exchange]) -> list[Exchange]:
            return [masked_turn(turn, secrets) for turn in turns]

        if secrets:
            for log in logs:
                log.change(masked)
            self.change_history(masked)
        self.kit.secrets.end_session(self.strategy.history)

    @contextmanager
    def _going_on(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except (CallFailed, StoreDown) as error:
            self.kit.warn(f"{consequence}. {error}")
