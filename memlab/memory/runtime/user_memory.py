"""One user's memory in an application: kept in a folder, and shared safely by threads and processes."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.files import locked
from memlab.base.formatting import counted
from memlab.builtin.redact import forget_requests
from memlab.conversation.context import Context, Exchange, Note
from memlab.conversation.steps import steps_of
from memlab.engine.jobs import Upkeep
from memlab.memory import forgetting
from memlab.memory.runtime import transfer
from memlab.memory.runtime.conversations import Conversations, log, saved_state
from memlab.memory.runtime.state import key_of
from memlab.memory.runtime.visit import Postponed, Visit, VisitorsModel, interrupting
from memlab.memory.store import folders
from memlab.memory.store.store import Store
from memlab.memory.strategies.parts.catalogue import Spec, parse_spec
from memlab.memory.strategies.parts.kit import FAILURE, Kit
from memlab.models.embeddings import ENGLISH

SESSION_GAP = timedelta(hours=1)
LOCK_SECONDS = 600  # another process may be waiting for a model to do its upkeep


class UserMemory:
    def __init__(
        self,
        spec: Spec,
        folder: Path,
        user_id: str,
        budget: int | None,
        forget_on_request: bool,
        embedder: str = ENGLISH,
    ) -> None:
        """`folder` is this user's alone. Each strategy has a part of it."""
        self._spec, self._folder, self._user_id, self._budget = spec, folder, user_id, budget
        self._forget_on_request, self._embedder = forget_on_request, embedder
        self._lock = threading.RLock()
        self._models: VisitorsModel | None = None
        self._conversations: Conversations | None = None
        self._is_held = False
        self._unsaved_notes: dict[str, str] = {}

    def context(self, visit: Visit, message: str, step: Exchange | None = None) -> Context:
        with self.held(visit) as conversations:
            if not conversations.failed_tries:  # after a failed try, the next does not hold up a reply
                conversations.catch_up()
            last, now = conversations.state.last_turn, conversations.kit.now
            if conversations.state.ending or (last and now and now - last > SESSION_GAP):
                conversations.end_session()
            context = conversations.open(visit.key).context(message, self._budget, step)
            return replace(context, history=list(context.history))

    def search(self, visit: Visit, query: str) -> list[Note]:
        with self.held(visit) as conversations:
            search = conversations.open(visit.key).context("", self._budget).search
            return search.run(query) if search else []

    def turns(self, visit: Visit) -> list[Exchange]:
        """List the saved turns or steps of the visit's conversation."""
        with self.held(visit) as conversations:
            return conversations.turns(visit.key)

    def remember(self, visit: Visit, turn: Exchange) -> int:
        """Take in a turn or a step, and return its position."""
        with self.held(visit) as conversations:
            return self._remember(conversations, visit, replace(turn, when=conversations.kit.now), visit.conversation)

    def load(self, visit: Visit, turns: Sequence[transfer.PastTurn]) -> None:
        with self.held(visit) as conversations:
            names = dict.fromkeys(name for name, _ in turns)
            if begun := [name for name in names if conversations.turns(key_of(name))]:
                name = f"The conversation {begun[0]!r}" if begun[0] else "The main conversation"
                raise MemlabError(f"{name} of this user has turns already. Give a new conversation_id, or erase first.")
            for _, session in groupby(turns, lambda past: past[1].session):
                conversations.end_session()
                for name, turn in session:
                    turn = replace(turn, when=turn.when or _now())
                    for step in steps_of(turn) if self._spec.options.governs_steps() else [turn]:
                        self._remember(conversations, visit, step, name)

    def export(self, visit: Visit) -> dict[str, Any]:
        with self.held(visit) as conversations:
            names, notes = conversations.state.conversations, []
            for key in names:
                memory = conversations.open(key)
                conversations.log_events()
                notes += memory.strategy.stored()
                if failures := [event.text for event in conversations.kit.events if event.kind == FAILURE]:
                    raise MemlabError(failures[0])
            turns = {name: conversations.turns(key) for key, name in names.items()}
            others = [folder.name for folder in self._other_strategies()]
            return transfer.exported(self._user_id, self._spec.name, notes, turns, others)

    def forget(self, visit: Visit, topic: str) -> list[str]:
        with self.held(visit) as conversations:
            return self._forget(conversations, topic, "by a call")

    def has_conversation(self, visit: Visit, name: str) -> bool:
        with self.held(visit) as conversations:
            return key_of(name) in conversations.state.conversations

    def note(self, visit: Visit) -> str:
        """Give the text that `set_note` keeps with the visit's conversation."""
        with self.held(visit) as conversations:
            saved: str = conversations.kit.store.get(f"note:{visit.key}", "")
            return saved if self._spec.options.persist else self._unsaved_notes.get(visit.conversation, "")

    def set_note(self, visit: Visit, text: str) -> None:
        """Keep a text with the visit's conversation. Forgetting leaves it, so it must hold none of the user's words."""
        with self.held(visit) as conversations:
            if self._spec.options.persist:
                conversations.kit.store.set(f"note:{visit.key}", text)
            else:
                self._unsaved_notes[visit.conversation] = text

    def end_session(self, visit: Visit) -> None:
        with self.held(visit) as conversations:
            conversations.catch_up()
            conversations.end_session()

    def erase(self) -> None:
        with interrupting(self._folder), self._lock, locked(self._folder, LOCK_SECONDS):
            self._drop()
            folders.erase(self._folder)
        log.info("The memory in %s was erased.", self._folder)

    def close(self, interrupt: bool = True) -> None:
        with ExitStack() as stack:
            if interrupt:
                stack.enter_context(interrupting(self._folder))
            with self._lock:
                self._drop()

    @contextmanager
    def held(self, visit: Visit) -> Iterator[Conversations]:
        """Keep all other threads and processes from this user. The calls within are one job."""
        with self._lock:
            if self._is_held and self._conversations:
                yield self._conversations
                return
            with locked(self._folder, LOCK_SECONDS):
                self._is_held = True
                try:
                    with self._with_upkeep(visit) as conversations:
                        yield conversations
                except BaseException:
                    if self._spec.options.persist:  # the files decide, and a download that failed is tried again
                        self._drop()
                    raise
                finally:
                    self._is_held = False

    @contextmanager
    def _with_upkeep(self, visit: Visit) -> Iterator[Conversations]:
        models = self._models = self._models or VisitorsModel(self._folder, self._embedder)
        if self._conversations:
            self._conversations.kit.upkeep = models.none
            self._conversations.refresh()
        else:
            folder = self._folder / self._spec.strategy.id
            self._conversations = Conversations(self._spec, self._kit(folder, models.none))
        conversations, kit = self._conversations, self._conversations.kit
        with models.upkeep(visit, usable=not (visit.assumed and conversations.state.own_model)) as upkeep:
            kit.upkeep, kit.now, kit.position = upkeep, _now(), conversations.state.turns
            try:
                yield conversations
            finally:
                conversations.log_events()

    def _remember(self, conversations: Conversations, visit: Visit, turn: Exchange, name: str) -> int:
        memory = conversations.open(key_of(name))
        topics = forget_requests(turn.user)[0] if memory.has_store else []
        goes_on = visit.asked_to_forget and not turn.user
        visit.asked_to_forget = turn.mid_turn and (goes_on or bool(topics))
        if goes_on:
            turn = replace(turn, tools=(), assistant="", original="")
        elif topics:
            turn = memory.unasked(turn)
        for topic in topics:
            try:
                self._forget(conversations, topic, "at the user's request")
            except MemlabError as error:
                visit.unforgotten = error
        conversations.catch_up()
        if visit.model and not visit.assumed:
            conversations.state.own_model = visit.own_model
        return conversations.remember(turn, name)

    def _forget(self, conversations: Conversations, topic: str, why: str) -> list[str]:
        """The strategies that this user had before forget too, since their stores are still on the disk."""
        try:
            with ExitStack() as stack:
                holders = [(self._spec.name, conversations)]
                for folder, name in self._other_strategies().items():
                    kit = self._kit(folder, Postponed(conversations.kit.engine))
                    other = stack.enter_context(closing(Conversations(parse_spec(name).persisting(), kit)))
                    stack.callback(other.log_events)
                    holders.append((name, other))
                gone = forgetting.apply(forgetting.plan(topic, holders))
        except MemlabError as error:
            log.warning("Forgetting %s in %s is not finished. %s", why, self._folder, error)
            raise MemlabError(f"This is not forgotten in full. {error} Then ask for it again.") from error
        log.info("Forgot %s %s in %s.", counted(len(gone), "sentence"), why, self._folder)
        return gone

    def _other_strategies(self) -> dict[Path, str]:
        """Give the other strategies that hold turns of this user, by their folders."""
        found = {}
        for folder in sorted(self._folder.glob("*/")):
            if folder.name != self._spec.strategy.id:
                with closing(Store(folder, self._user_id)) as store:
                    if (state := saved_state(store)).turns:
                        found[folder] = state.strategy or folder.name
        return found

    def _kit(self, folder: Path, upkeep: Upkeep) -> Kit:
        return Kit(folder, upkeep, self._user_id, self._budget, now=_now(), forget_on_request=self._forget_on_request)

    def _drop(self) -> None:
        conversations, self._conversations, self._models = self._conversations, None, None
        self._unsaved_notes.clear()
        if conversations:
            conversations.close()


def _now() -> datetime:
    return datetime.now()
