"""The baseline of a log that has usage: what its agent was really sent, played and scored like a strategy."""

from pydantic import Field

from memlab.conversation.context import Context, Exchange
from memlab.conversation.logged_history import LoggedHistory
from memlab.conversation.scenario import Compaction, Scenario
from memlab.lab.bills.log_bill import Bill, Scale, logged_steps
from memlab.lab.play.record import AS_LOGGED, RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.memory.strategies.parts import base
from memlab.memory.strategies.parts.catalogue import Spec


class AsLogged(base.Strategy):
    """What the agent was really sent and billed, its own compactions included."""

    id = AS_LOGGED
    ignores_budget = metered = True
    takes_requests_to_forget = False
    colour, marker = "#5F6B7A", "square"

    class Options(base.Options):
        compactions: list[tuple[int, Compaction]] = Field([], exclude=True)
        """Each with the number of steps that were done before it."""

    def open(self) -> None:
        self._logged = LoggedHistory(self.kit.count)
        self._waiting = list(self.options.compactions)

    def remember(self, exchange: Exchange) -> None:
        self._logged.add(exchange)

    def context(self, message: str, budget: int | None) -> Context:
        newest_step_waits = self.kit.situation(message).step is not None
        while self._waiting and self._waiting[0][0] <= len(self.history) + newest_step_waits:
            steps_done, compaction = self._waiting.pop(0)
            self._logged.compact(compaction, steps_done)
        return self._logged.context


def spec_for(scenario: Scenario) -> Spec:
    """Give the baseline for this log. It keeps its history over a restart, as the agent did."""
    compactions = [(at.steps_before, at.compaction) for at in logged_steps(scenario) if at.compaction]
    options = AsLogged.Options(steps=True, persist=scenario.restart_between_sessions, compactions=compactions)
    return Spec(AS_LOGGED, AsLogged, options)


def put_on_the_logs_terms(record: RunRecord, result: StrategyResult) -> None:
    """Give the requests of the newest turn the model, cache and misses of the logged ones that they stand for."""
    if not record.bill:
        return
    bill, position = record.bill, len(result.turns) - 1
    step_before = None
    for request in result.turns[position].requests:
        step = max(request.step, 1)  # a search comes before the first logged request
        number = bill.numbers.get((position, step))
        if number is None:
            continue
        billed, terms = bill.requests[number], bill.terms[number]
        request.terms = terms if step != step_before else terms.model_copy(update={"miss": None})
        request.unchanged = max(request.unchanged, min(bill.stays_cached(number), request.input))
        if result.id == AS_LOGGED:
            request.billed = billed.tokens
            request.input, request.output = billed.usage.input, billed.tokens.output
            request.unchanged = _unchanged_as_billed(bill, number)
        step_before = step


def _unchanged_as_billed(bill: Bill, number: int) -> int:
    """Give the prefix that could have been read from a cache that lost nothing."""
    request = bill.requests[number]
    if number == 0 or (bill.caching and not bill.terms[number].miss):
        return request.usage.cache_read
    if request.unchanged is not None:
        return min((bill.scale or Scale()).of_input(request.unchanged), request.usage.input)
    return min(bill.requests[number - 1].usage.input, request.usage.input)
