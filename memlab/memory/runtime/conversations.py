"""One user's conversations with one strategy. Each has its own turns, and all share the rest of the memory."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from time import monotonic

from pydantic import ValidationError

from memlab.base.errors import Cancelled, MemlabError, RunStopped, StoreDown
from memlab.base.formatting import counted
from memlab.builtin.redact import Unwanted
from memlab.conversation.context import Exchange, History
from memlab.memory.open_memory import PERSISTED, OpenMemory
from memlab.memory.runtime.state import MAIN, State, key_of
from memlab.memory.runtime.visit import Postponed
from memlab.memory.store.damage import DAMAGED
from memlab.memory.store.shelf import StoredShelf
from memlab.memory.store.store import Store
from memlab.memory.store.turns import TURN, StoredTurns, TurnLog
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.memory.strategies.parts.kit import FAILURE, Kit

CATCH_UP_SECONDS = 20
"""The longest that a reply waits while a model goes through old turns. The rest follows with later turns."""
MOST_TRIES = 3

log = logging.getLogger("memlab")


class Conversations:
    """The caller holds the user's lock. One conversation is open at a time, so changing to another is a restart."""

    def __init__(self, spec: Spec, kit: Kit) -> None:
        self.spec, self.kit = spec, kit
        self.failed_tries = 0
        """How often the oldest turn that the strategy lacks has failed to go in."""
        self.state = State()
        self._memory: OpenMemory | None = None
        kit.store.changed_elsewhere()
        self._read_state()

    def refresh(self) -> None:
        """Take note of what another process has saved. Only its new rows are read."""
        if self.kit.store.changed_elsewhere():
            self._close_strategy()
            self._read_state()

    def open(self, key: str) -> OpenMemory:
        if self._memory is None or self.kit.conversation != key:
            self._close_strategy()
            self.kit.conversation = key
            self._memory = OpenMemory(self.spec, self.kit)
        return self._memory

    def close(self) -> None:
        try:
            self._close_strategy()
        finally:
            self.kit.store.close()

    def save(self, **changes: object) -> None:
        state = self.state.model_copy(update=changes)
        self.kit.store.set("state", state.model_dump(mode="json"))
        self.state = state

    def turns(self, key: str) -> list[Exchange]:
        return _turns(self.kit.store, key)

    def remember(self, turn: Exchange, name: str) -> int:
        """Take in a turn or a step of the conversation with this name, and return its position."""
        state, key = self.state, key_of(name)
        memory, active = self.open(key), state.active if state.in_session else []
        turn = replace(turn, position=state.turns, session=state.session, opens_session=key not in active)
        has_shelves = memory.keeper.spec.strategy.survives_restart and self.spec.options.persist
        # Saved first: a kill then leaves a gap in the positions, never the same one twice, and no shelf a turn short.
        self.save(
            strategy=self.spec.name,
            turns=state.turns + 1,
            in_session=True,
            last_turn=turn.when,
            conversations=state.conversations | {key: name},
            active=list(dict.fromkeys([*active, key])),
            unstored=[*state.unstored, (turn.position, key)] if has_shelves else state.unstored,
        )
        if state.unstored:  # a later value must not be replaced by an earlier one that comes after it
            self.kit.upkeep = Postponed(self.kit.engine)
        with going_on():
            memory.remember(turn)
        if has_shelves and memory.keeper.taken == turn.position:
            self.save(unstored=state.unstored)
        return turn.position

    def end_session(self) -> None:
        if not self.state.in_session:
            return
        if isinstance(self.kit.upkeep, Postponed):
            self.save(ending=True)
            return
        for key in self.state.active:
            with going_on():
                self.open(key).end_session()
        self.save(session=self.state.session + 1, in_session=False, ending=False)

    def texts(self) -> list[str]:
        return [text for memory, first in self._each() for text in memory.texts(shared=first)]

    def going(self, unwanted: Unwanted) -> list[str]:
        return [text for memory, first in self._each() for text in memory.going(unwanted, shared=first)]

    def erase(self, unwanted: Unwanted, names: Sequence[str]) -> None:
        """Remove something from every conversation. What remains raises StoreDown at the end."""
        unused, down = set(self.kit.store.shelves()), None
        for memory, first in self._each():
            unused -= {shelf.name for shelf in memory.held_stores() if isinstance(shelf, StoredShelf)}
            try:
                memory.erase(unwanted, names, shared=first)
            except StoreDown as error:
                down = error
        for name in unused:
            _erase_from_unused_shelf(self.kit.store, name, unwanted)
        if down:
            raise down

    def catch_up(self) -> None:
        """Give the strategy the saved turns that it lacks, in order, until one fails."""
        if not (waiting := self.state.unstored):
            return
        done, started, now = 0, monotonic(), self.kit.now
        try:
            for slow in self._replay(waiting):
                done, self.failed_tries = done + 1, 0
                if slow and monotonic() - started > CATCH_UP_SECONDS:
                    break
        except MemlabError as error:
            self.failed_tries += not isinstance(error, Cancelled)
            if self.failed_tries >= MOST_TRIES and not isinstance(error, RunStopped | StoreDown):
                log.warning("Upkeep keeps failing on one turn, which is now only among the saved turns. %s", error)
                done, self.failed_tries = done + 1, 0
            elif not isinstance(error, Cancelled):
                log.warning("Upkeep failed again, and is left for the next turn. %s", error)
        finally:
            self.kit.now = now
            if done:
                self.save(unstored=waiting[done:])

    def log_events(self) -> None:
        for event in self.kit.events:
            log.log(logging.WARNING if event.kind == FAILURE else logging.DEBUG, "%s", event.text)
        self.kit.events.clear()

    def _each(self) -> Iterator[tuple[OpenMemory, bool]]:
        """Open each conversation in turn, and say whether it is the first."""
        for number, key in enumerate(self.state.conversations):
            yield self.open(key), number == 0

    def _close_strategy(self) -> None:
        memory, self._memory = self._memory, None
        if memory:
            memory.strategy.close()

    def _read_state(self) -> None:
        self.state = saved_state(self.kit.store)
        if self.kit.store.get(DAMAGED):
            self._recover()

    def _recover(self) -> None:
        """After damage, have the strategy take in again each turn of which nothing is left on its shelves."""
        saved = sorted((turn.position, key) for key in self.state.conversations for turn in self.turns(key))
        if self.spec.options.persist and (lost := self.state.turns - len(saved)) > 0:
            self.kit.warn(f"{self.kit.store.path} has lost {counted(lost, 'turn')} of {self.state.turns:,}.")
        keeper = self.open(MAIN).keeper
        shelves = [shelf for shelf in keeper.held_stores() if shelf.shared]
        held = {position for shelf in shelves for item in shelf.items() for position in shelf.note(item).turns}
        with self.kit.store.transaction():
            self.save(unstored=[place for place in saved if place[0] not in held] if shelves else self.state.unstored)
            self.kit.store.set(DAMAGED, False)

    def _replay(self, waiting: list[tuple[int, str]]) -> Iterator[bool]:
        """Take in each turn as if it had just been said, and yield whether that may have taken a model."""
        for key, places in groupby(waiting, lambda place: place[1]):
            strategy, turns = self.open(key).keeper.strategy, self.turns(key)
            numbers = {turn.position: number for number, turn in enumerate(turns)}
            # A kill or a failed index can follow the write, and a shelf of whole turns would then hold one twice.
            held = {at for note in strategy.stored() for at in note.turns} if not strategy.rewrites_text else set()
            whole, logged = strategy.history, History(self.kit.count)
            for turn in turns:
                logged.append(turn)
            try:
                for position, _ in places:
                    if (number := numbers.get(position)) is not None and position not in held:
                        turn, following = turns[number], turns[number + 1 : number + 2]
                        self.kit.position, self.kit.now = position, turn.when
                        strategy.history = logged[: number + 1]  # type: ignore[assignment]
                        strategy.remember(turn)
                        if turn.session < (following[0].session if following else self.state.session):
                            with going_on():
                                strategy.end_session()
                    yield strategy.rewrites_text
            finally:
                strategy.history = whole


def saved_state(store: Store) -> State:
    """Read the state, or work it out from the turns if it is lost."""
    try:
        return State.model_validate(store.get("state"))
    except ValidationError:
        logs = [name.removeprefix(PERSISTED) for name in store.shelves() if name.startswith(PERSISTED)]
        return State.told_by({key: _turns(store, key) for key in (name.removeprefix("-") for name in logs)})


def _turns(store: Store, key: str) -> list[Exchange]:
    return TurnLog(store, f"{PERSISTED}-{key}" if key else PERSISTED).read()


def _erase_from_unused_shelf(store: Store, name: str, unwanted: Unwanted) -> None:
    """A strategy whose options have changed may have left a shelf behind."""
    shelf = StoredShelf(store, name)
    if shelf.select("AND kind = ? LIMIT 1", TURN):
        StoredTurns(store, name).redact(unwanted)
        store.set(f"embedder:{name}", "")  # so that its vectors are made anew, if it is ever used again
    else:
        shelf.redact(unwanted)


@contextmanager
def going_on() -> Iterator[None]:
    """A model that cannot do the upkeep must not cost the user the reply."""
    try:
        yield
    except Cancelled:
        log.debug("Upkeep is left for the next turn.")
    except RunStopped as error:
        log.warning("Upkeep failed. %s", error)
