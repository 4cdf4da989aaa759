"""One user's memory under one strategy, as it lasts in a folder. Chats and `AgentMemory` both work through it.

Every turn is saved before its upkeep is done, so upkeep that fails or is killed is made up for later.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from time import monotonic

from pydantic import BaseModel, ValidationError

from memlab.base.errors import Cancelled, MemlabError, RunStopped, StoreDown
from memlab.base.files import digest
from memlab.base.formatting import counted
from memlab.builtin.redact import Unwanted
from memlab.conversation.context import Exchange, History
from memlab.engine.jobs import Job, T, Upkeep
from memlab.memory.open_memory import PERSISTED, OpenMemory
from memlab.memory.store.damage import DAMAGED
from memlab.memory.store.database import Database
from memlab.memory.store.json_log import JsonLog, serialized_files
from memlab.memory.store.shelf import StoredShelf
from memlab.memory.store.store import Store
from memlab.memory.store.turns import TURN, StoredTurns, TurnLog, TurnShelf
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.memory.strategies.parts.kit import Kit

MAIN = ""
"""The name and the key of the conversation that has no id."""
CATCH_UP_SECONDS = 20
"""The longest that a reply waits while a model goes through old turns. The rest follows with later turns."""
MOST_TRIES = 3


def key_of(name: str) -> str:
    """Give the key of a conversation, which names its shelves and files."""
    return digest(name) if name else MAIN


class Postponed(Upkeep):
    """Does no job, so that each stays to be done."""

    name = "postponed"

    def _do(self, job: Job[T]) -> T:
        raise Cancelled


class State(BaseModel):
    """How far a user has come with one strategy. It is saved in the store, beside the turns that it counts."""

    strategy: str = ""
    """With its options, so that a memory that has replaced it can still have it forget."""
    turns: int = 0
    dropped: int = 0
    """How many of those turns a restart has thrown away on purpose."""
    session: int = 0
    in_session: bool = False
    last_turn: datetime | None = None
    conversations: dict[str, str] = {}
    """By its key, the name of every conversation that has a turn."""
    active: list[str] = []
    """While a session lasts, the keys of the conversations that have a turn in it."""
    ending: bool = False
    """The session is over, but its upkeep waits for the user's model."""
    own_model: bool = False
    unstored: list[tuple[int, str]] = []
    """The position and conversation of each turn that is saved and not yet taken in, oldest first."""


class SavedMemory:
    """A user's conversations, of which one is open at a time. Each has its own turns, and all share the rest.

    The caller keeps all others from the folder, and calls `refresh` first. Failed upkeep is reported in `kit.events`.
    """

    state: State

    def __init__(self, spec: Spec, kit: Kit) -> None:
        self.spec, self.kit = spec, kit
        self.notes = kit.store if spec.options.persist else Database()
        """For notes that last as long as the turns. Forgetting leaves them, so they must hold no words of the user."""
        self.failed_tries = 0
        """How often the oldest turn that the strategy lacks has failed to go in."""
        self._open: OpenMemory | None = None
        self._has_read = False

    def refresh(self) -> None:
        """Take note of what another process has saved. Only its new rows are read."""
        if self.kit.store.changed_elsewhere() or not self._has_read:
            self._close_strategy()
            self.state, self._has_read = saved_state(self.kit.store), True
            if self.kit.store.get(DAMAGED):
                self._recover()

    def open(self, key: str = MAIN) -> OpenMemory:
        """Give the strategy with the turns of one conversation. It is closed when another is opened."""
        if self._open is None or self.kit.conversation != key:
            self._close_strategy()
            self.kit.conversation = key
            self._open = OpenMemory(self.spec, self.kit)
        return self._open

    def restart(self, persist: bool | None = None) -> None:
        """Restart the main conversation's strategy, as `OpenMemory.restart` does."""
        self.open().restart(persist)
        if persist is False:
            self.kit.store.changed_elsewhere()  # the file may have gone, which is no change by another process
            self._save(dropped=self.state.turns, unstored=[])

    def close(self) -> None:
        with closing(self.kit.store), closing(self.notes):
            self._close_strategy()

    def turns(self, key: str) -> list[Exchange]:
        """List the saved turns or steps of a conversation."""
        return _turns(self.kit.store, key)

    def placed(self, turn: Exchange, name: str) -> Exchange:
        """Give a new turn of the conversation with this name the next position, in the running session."""
        state = self.state
        goes_on = state.in_session and key_of(name) in state.active
        return replace(turn, position=state.turns, session=state.session, opens_session=not goes_on)

    def remember(self, turn: Exchange, name: str = MAIN) -> None:
        """Take in a turn or a step, after the earlier ones that the strategy lacks. The last may be given again."""
        self.catch_up()
        state, key = self.state, key_of(name)
        memory = self.open(key)
        keeper = memory.keeper
        if any((last.position, last.when) == (turn.position, turn.when) for last in keeper.strategy.history[-1:]):
            return
        has_shelves = keeper.spec.strategy.survives_restart and self.spec.options.persist
        # Saved first: a kill then leaves a gap in the positions, never the same one twice, and no shelf a turn short.
        self._save(
            strategy=self.spec.name,
            turns=turn.position + 1,
            session=turn.session,
            in_session=True,
            last_turn=turn.when,
            conversations=state.conversations | {key: name},
            active=list(dict.fromkeys([*state.active, key])) if state.in_session else [key],
            unstored=[*state.unstored, (turn.position, key)] if has_shelves else state.unstored,
        )
        if state.unstored:  # a later value must not be replaced by an earlier one that comes after it
            self.kit.upkeep = Postponed(self.kit.engine)
        with self._going_on():
            memory.remember(turn)
        if has_shelves and keeper.taken == turn.position:
            self._save(unstored=state.unstored)

    def end_session(self) -> None:
        if not self.state.in_session:
            return
        if isinstance(self.kit.upkeep, Postponed):
            self._save(ending=True)
            return
        for key in self.state.active:
            with self._going_on():
                self.open(key).end_session()
        self._save(session=self.state.session + 1, in_session=False, ending=False)

    def catch_up(self) -> None:
        """Give the strategy the saved turns that it lacks, in order, until one fails."""
        if not (waiting := self.state.unstored):
            return
        done, started, now = 0, monotonic(), self.kit.now
        try:
            for may_call_a_model in self._replay(waiting):
                done, self.failed_tries = done + 1, 0
                if may_call_a_model and monotonic() - started > CATCH_UP_SECONDS:
                    break
        except Cancelled:
            pass
        except MemlabError as error:
            self.failed_tries += 1
            if self.failed_tries < MOST_TRIES or isinstance(error, RunStopped | StoreDown):
                self.kit.warn(f"Upkeep failed again, and is left for the next turn. {error}")
            else:
                self.kit.warn(f"Upkeep keeps failing on one turn, which is now only among the saved turns. {error}")
                done, self.failed_tries = done + 1, 0
        finally:
            self.kit.now = now
            if done:
                self._save(unstored=waiting[done:])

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

    def _each(self) -> Iterator[tuple[OpenMemory, bool]]:
        """Open each conversation in turn, and say whether it is the first. A mental model may outlive them all."""
        for number, key in enumerate(self.state.conversations or [MAIN]):
            yield self.open(key), number == 0

    def _close_strategy(self) -> None:
        memory, self._open = self._open, None
        if memory:
            memory.strategy.close()

    def _save(self, **changes: object) -> None:
        state = self.state.model_copy(update=changes)
        self.kit.store.set("state", state.model_dump(mode="json"))
        self.state = state

    def _recover(self) -> None:
        """After damage, have the strategy take in again each turn of which nothing is left on its shelves."""
        state, store = self.state, self.kit.store
        saved = sorted((turn.position, key) for key in state.conversations for turn in self.turns(key))
        if self.spec.options.persist and (lost := state.turns - state.dropped - len(saved)) > 0:
            self.kit.warn(f"{store.path} has lost {counted(lost, 'turn')} of {state.turns:,}.")
        shelves = [shelf for shelf in self.open().keeper.held_stores() if shelf.shared]
        held = {position for shelf in shelves for item in shelf.items() for position in shelf.note(item).turns}
        with store.transaction():
            self._save(unstored=[place for place in saved if place[0] not in held] if shelves else state.unstored)
            store.set(DAMAGED, False)

    def _replay(self, waiting: list[tuple[int, str]]) -> Iterator[bool]:
        """Take in each turn as if it had just been said, and yield whether that may have taken a model."""
        for key, places in groupby(waiting, lambda place: place[1]):
            strategy, turns = self.open(key).keeper.strategy, self.turns(key)
            numbers = {turn.position: number for number, turn in enumerate(turns)}
            # A kill or a failed index can follow the write, and a shelf of whole turns would then hold one twice.
            held = {at for note in strategy.stored() for at in note.turns} if not strategy.rewrites_text else set()
            whole, logged = strategy.history, History(self.kit.count)
            logged.extend(turns)
            try:
                for position, _ in places:
                    if (number := numbers.get(position)) is not None and position not in held:
                        turn, following = turns[number], turns[number + 1 : number + 2]
                        self.kit.position, self.kit.now = position, turn.when
                        strategy.history = logged[: number + 1]  # type: ignore[assignment]
                        strategy.remember(turn)
                        if turn.session < (following[0].session if following else self.state.session):
                            with self._going_on():
                                strategy.end_session()
                    yield strategy.rewrites_text
            finally:
                strategy.history = whole

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        """Go on if the model cannot do the upkeep, which must not cost the user the reply."""
        try:
            yield
        except Cancelled:
            pass
        except RunStopped as error:
            self.kit.warn(f"Upkeep failed. {error}")


def saved_state(store: Store) -> State:
    """Read the state. A lost one is worked out from the turns, and each conversation is then named by its key."""
    try:
        return State.model_validate(store.get("state"))
    except ValidationError:
        paths = serialized_files(store.folder, store.user_id)  # they outlive a store that is lost
    logs: dict[str, TurnShelf] = {path.name.partition(".")[0]: JsonLog(path, store, store.warn) for path in paths}
    logs |= {name: TurnLog(store, name) for name in store.shelves() if name.startswith(PERSISTED)}
    newest = {name.partition("-")[2]: turn for name, log in logs.items() for turn in log.read()[-1:]}
    if not newest:
        return State()
    last = max(newest.values(), key=lambda turn: turn.position)
    return State(
        turns=last.position + 1,
        session=last.session,
        in_session=True,
        last_turn=last.when,
        conversations={key: key for key in newest},
        active=[key for key, turn in newest.items() if turn.session == last.session],
    )


def _turns(store: Store, key: str) -> list[Exchange]:
    return TurnLog(store, f"{PERSISTED}-{key}" if key else PERSISTED).read()


def _erase_from_unused_shelf(store: Store, name: str, unwanted: Unwanted) -> None:
    """Erase from a shelf that the strategy left behind when its options changed."""
    shelf = StoredShelf(store, name)
    if shelf.select("AND kind = ? LIMIT 1", TURN):
        StoredTurns(store, name).redact(unwanted)
        store.set(f"embedder:{name}", "")  # so that its vectors are made anew, if it is ever used again
    else:
        shelf.redact(unwanted)
