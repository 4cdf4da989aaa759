"""Learning beside a chat, so that no reply waits for it."""

import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime

from memlab.context import Exchange
from memlab.english.commands import forget_requests
from memlab.errors import CallFailed, explain
from memlab.learning import library
from memlab.learning.extractive import EARLIER_TURNS
from memlab.learning.improving import Report, apply_proposals, propose
from memlab.learning.learner import Learning, learn
from memlab.learning.session_log import PastSession
from memlab.models.calls import Call
from memlab.models.engine import Engine
from memlab.upkeep.protocol import upkeep_for
from memlab.upkeep.redact import about, turn_without, turns_without, without_requests

_MOST_WAITING = 20

_busy: Counter[str] = Counter()
_last_failure: dict[str, str] = {}
_counting = threading.Lock()


def is_learning(model_name: str) -> bool:
    return _busy[model_name] > 0


def last_failure(model_name: str) -> str:
    """Why the newest round of learning for this model failed; empty if it did not."""
    return _last_failure.get(model_name, "")


class ChatLearner:
    """Teaches a named model from one chat. Its methods return at once, and the work is done in order."""

    def __init__(self, model_name: str, engine: Engine, every: int | None = None) -> None:
        """`every` is the cooldown in exchanges; None follows the model's own setting."""
        self.model = library.opened(model_name)
        self.failures: list[str] = []
        self.report: Report | None = None
        """What improving at the last session's end found, if the model is set to do that."""
        self._upkeep = upkeep_for(engine)
        self._every = every
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="learn")
        self._last: Future[None] | None = None
        self._begin_session()

    @property
    def calls(self) -> list[Call]:
        """Its model calls so far, which count as upkeep."""
        return self._upkeep.calls

    def observe(self, exchange: Exchange) -> None:
        heard = time.time()
        self._later(lambda: self._observe(exchange, heard))

    def end_session(self) -> None:
        self._later(self._end_session)

    def wait(self, timeout: float | None = None) -> None:
        if self._last:
            self._last.result(timeout)

    def _later(self, work: Callable[[], None]) -> None:
        name = self.model.name

        def guarded() -> None:
            try:
                work()
            except Exception as error:  # the chat goes on, and shows the failure
                self.failures.append(f"Learning failed. {explain(error)}")
                _last_failure[name] = self.failures[-1]
            finally:
                with _counting:
                    _busy[name] -= 1

        with _counting:
            _busy[name] += 1
        self._last = self._worker.submit(guarded)

    def _begin_session(self) -> None:
        self._session = f"Chat of {datetime.now():%Y-%m-%d %H:%M} ({uuid.uuid4().hex[:4]})"
        self._turns: list[Exchange] = []
        self._waiting: list[tuple[Exchange, float]] = []

    def _observe(self, exchange: Exchange, heard: float) -> None:
        settings = self.model.settings  # first, so that a model that was deleted is not logged to
        every = self._every or settings.every
        embedder = self._upkeep.engine.embedder
        for topic in forget_requests(exchange.user)[0]:
            self._turns = turns_without(self._turns, about(topic, embedder))
            self._waiting = [(turn_without(turn, about(topic, embedder)), when) for turn, when in self._waiting]
            library.forget_everywhere(topic, embedder, settings.user_id)
        exchange = without_requests(exchange, embedder)
        self.model.log.add(self._session, exchange)
        self._turns.append(exchange)
        self._waiting = [*self._waiting, (exchange, heard)][-max(every, _MOST_WAITING) :]
        if len(self._waiting) >= every:
            self._learn()

    def _learn(self) -> None:
        """A failure leaves the exchanges waiting, for the next round."""
        model, (_, heard) = self.model, self._waiting[0]
        exchanges = [exchange for exchange, _ in self._waiting]
        earlier = self._turns[: -len(exchanges)][-EARLIER_TURNS:]
        learning = Learning(model.file, model.start, exchanges, earlier, model.settings.max_lines, heard)
        learn(learning, self._upkeep)
        self._waiting = []
        _last_failure.pop(model.name, None)

    def _end_session(self) -> None:
        try:
            if self._waiting:
                self._learn()
            if self._turns and self.model.settings.improve_at_session_end:
                self._improve()
        finally:
            self._begin_session()

    def _improve(self) -> None:
        report = self.report = propose(self.model, [PastSession(self._session, self._turns)], self._upkeep)
        if report.last_error:
            raise CallFailed(report.last_error)
        apply_proposals(self.model, report.confident(self.model.settings.confidence))
