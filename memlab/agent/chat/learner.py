"""Teaching a named mental model from a chat, in the background, so that no reply waits for it."""

import time
import uuid
from collections.abc import Callable, Sequence
from concurrent import futures
from datetime import datetime

from memlab.agent.chat import chats
from memlab.base import ordered_jobs
from memlab.base.errors import CallFailed, explain
from memlab.builtin.reading import EARLIER_TURNS
from memlab.builtin.redact import topics_asked_for
from memlab.conversation.context import Exchange
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory.open_memory import FORGOT_TEXT, NO_MATCH_TEXT
from memlab.mental_model.changes import Change
from memlab.mental_model.improving import Report, apply_proposals, propose
from memlab.mental_model.learner import Learning, learn
from memlab.mental_model.library import NamedModel
from memlab.mental_model.sessions import PastSession, for_learning
from memlab.models.calls import Call

_MOST_WAITING = 20

_last_failure: dict[str, str] = {}


def is_learning(model_name: str) -> bool:
    return ordered_jobs.pending(NamedModel(model_name).folder) > 0


def last_failure(model_name: str) -> str:
    """Say why the newest round of learning for this model failed, if it did."""
    return _last_failure.get(model_name, "")


class ChatLearner:
    """Teaches a named model from one chat. Its methods return at once, and the model's jobs are done in order."""

    def __init__(self, model_name: str, engine: Engine, chat_id: str = "") -> None:
        self.model, self.engine = NamedModel(model_name), engine
        self.report: Report | None = None
        """What improving at the last session's end found, if the model is set to do that."""
        self._upkeep = upkeep_for(engine)
        self._chat = chat_id or uuid.uuid4().hex
        self._heard = 0.0
        self._jobs: list[futures.Future[None]] = []
        self._begin_session()

    @property
    def calls(self) -> list[Call]:
        """Its model calls so far, which count as upkeep."""
        return self._upkeep.calls

    def observe(self, exchange: Exchange) -> None:
        heard = self._heard = max(time.time(), self._heard + 1e-5)  # some clocks tick slowly
        self._later(lambda: self._observe(exchange, heard))

    def end_session(self) -> None:
        self._later(self._end_session)

    def wait(self, timeout: float | None = None) -> None:
        futures.wait(self._jobs, timeout)

    def stop(self) -> None:
        """Drop what is queued and end what is running, so that nothing is written once this returns."""
        self._jobs = [job for job in self._jobs if not job.cancel()]
        self.engine.cancel()
        self.wait()
        _last_failure.pop(self.model.name, None)

    def _later(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:  # the chat goes on, and the sidebar shows the failure
                _last_failure[self.model.name] = f"Learning failed. {explain(error)}"

        self._jobs = [*(job for job in self._jobs if not job.done()), ordered_jobs.submit(self.model.folder, guarded)]

    def _begin_session(self) -> None:
        self._session = f"Chat of {datetime.now():%Y-%m-%d %H:%M} ({uuid.uuid4().hex[:4]})"

    def _observe(self, exchange: Exchange, heard: float) -> None:
        settings = self.model.settings  # first, so that a model that was deleted is not logged to
        forgotten = self._forget(exchange, heard)
        self.model.log.add(self._session, exchange, self._chat, heard)
        self._show(exchange, forgotten=forgotten)  # at once, since the learning may fail
        self._show(exchange, learned=self._learn(at_least=settings.every))

    def _show(self, exchange: Exchange, learned: Sequence[Change] = (), forgotten: Sequence[Change] = ()) -> None:
        """Save with a message the entries that it added to the model, or took from it."""
        if not ((learned or forgotten) and chats.is_saved(self._chat)):
            return
        with chats.editing(self._chat) as chat:
            for _, turn in chat.hearing(exchange.position, exchange.user):
                turn.learned += [change.entry.text for change in learned]
                turn.unlearned += [chats.Unlearned.of(self.model.name, change) for change in forgotten]
                turn.notes = [FORGOT_TEXT if forgotten and note == NO_MATCH_TEXT else note for note in turn.notes]

    def _forget(self, request: Exchange, heard: float) -> list[Change]:
        """Forget only from this chat's model, and as a change like any other, which can be taken back."""

        def known() -> list[str]:
            turns = [turn.body for session in self.model.log.sessions(self._chat) for turn in session.exchanges]
            return [*turns, *(entry.text for entry in self.model.file.read().document.entries)]

        topics = topics_asked_for(request.user, known)
        return self.model.file.forget(topics, request.position, heard) if topics else []

    def _sessions(self) -> list[PastSession]:
        return for_learning(self.model.log.sessions(self._chat))

    def _learn(self, at_least: int = 1) -> list[Change]:
        """The turns wait in the log, so they outlast a failed round and a restart of the app."""
        model = self.model
        heard = model.log.waiting(self._chat)[-max(at_least, _MOST_WAITING) :]
        if len(heard) < at_least:
            return []
        sessions = self._sessions()
        exchanges = [turn for session in sessions for turn in session.exchanges][-len(heard) :]
        earlier = sessions[-1].exchanges[: -len(heard)][-EARLIER_TURNS:]
        learning = Learning(model.file, model.start, exchanges, earlier, model.settings.max_lines, heard[0])
        outcome = learn(learning, self._upkeep)
        model.file.notice(learning.noticed(self._chat))
        model.log.mark_learned(self._chat, heard[-1])
        _last_failure.pop(model.name, None)
        return [change for change in outcome.changes if change.new]

    def _end_session(self) -> None:
        try:
            self._learn()
            if self.model.settings.improve_at_session_end:
                self._improve([session for session in self._sessions() if session.title == self._session])
        finally:
            self._begin_session()

    def _improve(self, sessions: list[PastSession]) -> None:
        if not sessions:
            return
        report = self.report = propose(self.model, sessions, self._upkeep)
        if report.last_error:
            raise CallFailed(report.last_error)
        apply_proposals(self.model, report, report.confident(self.model.settings.confidence))
