"""Playing a scenario through one strategy: its turns, its restarts, and the context of every probe."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.conversation.context import Context, Exchange, Note
from memlab.conversation.scenario import END, Probe
from memlab.conversation.steps import requests_in, written
from memlab.engine.engine import Engine
from memlab.engine.jobs import BORROWED, REPORTED, UNKNOWN, upkeep_for
from memlab.lab.play.accounting import Accountant
from memlab.lab.play.as_logged import put_on_the_logs_terms
from memlab.lab.play.record import RunRecord, turns_of
from memlab.lab.play.strategy_result import StrategyResult, TurnResult
from memlab.lab.probes.delivery import Tracer
from memlab.lab.probes.scorer import Scorer
from memlab.memory.open_memory import OpenMemory
from memlab.memory.runtime.running_turn import RunningTurn
from memlab.memory.store import folders
from memlab.memory.strategies.parts.catalogue import Spec, is_built_in
from memlab.memory.strategies.parts.kit import Kit

_MOST_FAILURES = 3


class Player:
    """Replays the scripted replies. The strategy is shown turns and questions, and nothing else of a probe."""

    def __init__(self, record: RunRecord, result: StrategyResult, spec: Spec, engine: Engine, folder: Path) -> None:
        self.record, self.result, self.spec, self.engine = record, result, spec, engine
        scenario, settings = record.scenario, record.settings
        self.kit = Kit(
            folder,
            upkeep_for(engine, result.key),
            scenario.user_id,
            settings.budget,
            scenario.starting_point,
            settings.mental_model,
            events=result.events,
        )
        if record.bill:
            self.kit.cache_minutes = record.bill.cache_minutes
        self.accountant = Accountant(record, result, engine.count)
        self._turns = scenario.turns
        self._given: list[Exchange] = []
        """What the strategy's positions name, each with the position of its turn."""
        self._turns_of = cache(partial(turns_of, self._given))  # a summary of many steps is sent in many requests
        self._position = self._events_placed = 0
        self._tracer = None if spec.strategy.__module__.startswith("memlab.") else Tracer(record.exchanges)
        self.scorer = Scorer(self)

    def play(self) -> None:
        record, exchanges = self.record, self.record.exchanges
        restarts = set(record.restarts)
        self.kit.now = exchanges[0].when
        self.memory = OpenMemory(self.spec, self.kit)
        try:
            for exchange in exchanges:
                self.engine.check()
                if exchange.position in restarts:
                    with self.scorer.restarting():
                        self.memory.restart()
                self.kit.position, self.kit.now = len(self._given), exchange.when
                self._turn(exchange)
                self.scorer.ask(after=exchange.position)
                if exchange is exchanges[-1] or exchanges[exchange.position + 1].opens_session:
                    self._end_session()
            self.scorer.ask(after=END)
        finally:
            self._book_upkeep()
            self.memory.close()
        self.scorer.finish()
        self.result.upkeep = self._who_did_the_upkeep()
        self.result.played = True

    def reply(self, scripted: Exchange, running: RunningTurn) -> tuple[Exchange, TurnResult]:
        """Give the turn as it happened, and its tokens."""
        steps, logged = self.record.steps[scripted.position], self._turns[scripted.position].requests
        events = len(self.kit.events)
        times = [request.time for request in logged] + [None] * (len(steps) + 1)
        self.kit.request_made(times[0])
        turn = self.accountant.opening(running.request())
        for number in range(requests_in(steps, logged)):
            self.engine.check()
            events = len(self.kit.events) if number and running.by_step else events
            if number:
                self.kit.request_made(times[number])
            request = running.request(steps[:number])
            output = sum(written(step, self.engine.count) for step in steps[number : number + 1])
            self.accountant.book(turn, request, number + 1, output, times[number])
            self.scorer.at_request(scripted.position, request, turn, events)
        self.kit.request_made(None)
        return scripted, turn

    def play_another(self, record: RunRecord, result: StrategyResult) -> None:
        """Play the same strategy for another record, in a folder that is not kept."""
        folder = folders.new_folder()
        try:
            Player(record, result, self.spec, self.engine, folder).play()
        finally:
            folders.remove(folder)

    def unscorable(self, probe: Probe) -> str:
        """Say why this probe cannot be scored, if it cannot."""
        return ""

    def _who_did_the_upkeep(self) -> str:
        own = [call for call in self.result.calls if call.role in (BORROWED, REPORTED)]
        if not (own or self.spec.strategy.metered or is_built_in(self.spec.strategy)):  # it may call a model unseen
            return UNKNOWN
        return REPORTED if any(call.role == REPORTED for call in own) else self.result.upkeep

    def _turn(self, scripted: Exchange) -> None:
        self._position, by_step = scripted.position, self.result.by_step
        running = RunningTurn(scripted, self._context, self._remember, by_step)
        exchange, turn = self.reply(scripted, running)
        self.result.turns.append(turn)
        put_on_the_logs_terms(self.record, self.result)
        if (kept := exchange if by_step else self.memory.as_kept(exchange)) is not scripted:
            self.result.held[scripted.position] = kept.turn()
        running.finish(exchange, self.record.steps_at(self.result, scripted.position) if by_step else ())
        self.accountant.finished(exchange)
        self._book_upkeep()

    def _context(self, message: str, step: Exchange | None) -> Context:
        context = self.memory.context(message, self.kit.budget, step)
        self.result.searches |= context.search is not None
        return context

    def _remember(self, exchange: Exchange) -> int:
        position = len(self._given)
        self._given.append(
            exchange if exchange.position == self._position else replace(exchange, position=self._position)
        )
        if self.result.by_step:
            exchange = replace(exchange, position=position)
            self.accountant.given(exchange, self.memory.as_kept(exchange))
        else:
            held = self.record.exchange(self.result, position)
            self.accountant.given(held, held)
        self.memory.remember(exchange)
        self._give_up_if_failing()
        return position

    def pieces(self, notes: list[Note]) -> list[Note]:
        """Give the strategy's notes, each with the turns that it came from."""
        if self.result.by_step:
            notes = [Note(note.text, self._turns_of(tuple(note.turns))) for note in notes]
        return self._tracer.traced(notes, self._position + 1) if self._tracer else notes

    def _give_up_if_failing(self) -> None:
        """Stop a paid strategy that keeps failing. It has left the ranking, so more calls would be wasted."""
        result = self.result
        if not self.engine.builtin and len(result.failures) >= _MOST_FAILURES and result.failure:
            raise MemlabError(result.failure)

    def _end_session(self) -> None:
        self.memory.end_session()
        self._book_upkeep()

    def _book_upkeep(self) -> None:
        for event in self.kit.events[self._events_placed :] if self.result.by_step else []:
            event.turn = self._given[event.turn].position if 0 <= event.turn < len(self._given) else self._position
        self._events_placed = len(self.kit.events)
        if self.result.turns:
            self.result.turns[-1].upkeep += self.kit.upkeep.calls
            self.kit.upkeep.calls.clear()
