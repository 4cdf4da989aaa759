"""What judging and sending again share: one paid call for each distinct case, and none paid for twice."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from memlab.base.errors import CallFailed, RunStopped
from memlab.base.files import digest
from memlab.base.formatting import counted, money
from memlab.base.settings import home
from memlab.engine.engine import Engine
from memlab.lab.play.record import RunRecord
from memlab.lab.play.run import CONCURRENT_CALLS, RunProgress, in_parallel
from memlab.models.calls import Call
from memlab.models.journal import Journal
from memlab.models.prices import find_price

Case = TypeVar("Case", bound=Hashable)
Reply = TypeVar("Reply")


class PaidPass(Generic[Case, Reply]):
    def __init__(self, record: RunRecord, engine: Engine, cases: Sequence[Case], doing: str) -> None:
        self.record, self.engine, self.model = record, engine, engine.connection.model
        self._cases, self._doing = cases, doing
        self.replies: dict[Case, Reply] = {}
        self.failures: dict[Case, str] = {}
        self.calls: list[Call] = []
        self.stopped = ""
        self.usd: float | None = None

    @property
    def progress(self) -> RunProgress:
        return RunProgress(self._doing, len(self.replies) + len(self.failures), len(self._cases))

    @property
    def paid_calls(self) -> int:
        return sum(not call.resumed for call in self.calls)

    @property
    def spent(self) -> str:
        return f"{counted(self.paid_calls, 'call')}, {money(self.usd)}"

    def cancel(self) -> None:
        self.engine.cancel()

    def ask_all(self, ask: Callable[[Case], Reply]) -> None:
        """Ask about every case. Until all have a reply, those so far are kept in a journal."""

        def attempt(case: Case) -> None:
            try:
                self.replies[case] = ask(case)
            except CallFailed as error:
                self.failures[case] = str(error)

        account, key = self.engine.account, digest(self._doing, self.model, self.engine.connection.base_url or "")
        journal = account.journal = Journal(home() / "journal" / f"{self.record.key}-{key}.jsonl")
        before = account.spent
        try:
            # The first goes alone, to learn how this model gives typed output.
            for cases in (self._cases[:1], self._cases[1:]):
                in_parallel(self.engine, attempt, cases, CONCURRENT_CALLS)
        except RunStopped as error:
            self.stopped = str(error)
        self.usd = account.spent - before if find_price(self.model) else None
        if not (self.stopped or self.failures):
            journal.discard()
