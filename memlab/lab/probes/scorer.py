"""Scoring the probes while a conversation is played: what each context delivered, and why not."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Protocol

from memlab.conversation.context import Context, Note, line
from memlab.conversation.scenario import END, Probe
from memlab.conversation.sent import Sent
from memlab.conversation.steps import Request
from memlab.engine.engine import Engine
from memlab.lab.play.accounting import Accountant
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult, TurnResult
from memlab.lab.probes.delivery import Delivery, delivery, sources_of, still_sends
from memlab.lab.probes.follow_ups import own_turn
from memlab.lab.probes.needs import is_delivered
from memlab.lab.probes.result import NEVER_SAID, ProbeResult, overflow
from memlab.lab.probes.risk import RiskCounter
from memlab.memory.open_memory import OpenMemory
from memlab.memory.strategies.parts.catalogue import Spec, is_built_in
from memlab.memory.strategies.parts.kit import FAILURE, Kit

_LAST_TURNS = 100
Stored = Callable[[], list[Note]]
"""Gives all that the memory holds. It is slow, so it is called only to explain a miss."""
NOT_REPLAYED = "It may be missed without the restart too: playing again to find out could have cost money."


class Playing(Protocol):
    """What scoring needs of the player of a conversation."""

    record: RunRecord
    result: StrategyResult
    spec: Spec
    engine: Engine
    kit: Kit
    memory: OpenMemory
    accountant: Accountant

    def pieces(self, notes: list[Note]) -> list[Note]: ...

    def unscorable(self, probe: Probe) -> str: ...

    def play_another(self, record: RunRecord, result: StrategyResult) -> None: ...


class Scorer:
    """The player tells it of every request, turn and restart. It shows the strategy nothing but questions."""

    def __init__(self, player: Playing) -> None:
        self._player, self._record = player, player.record
        record, scenario = player.record, player.record.scenario
        self._evidence = {probe.id: sources_of(probe, scenario, record.positions) for probe in scenario.probes}
        self._results: dict[str, ProbeResult] = {}
        self._wiped: set[str] = set()
        """The probes whose evidence a restart took out of the memory."""
        has_logged_calls = not record.settings.live and any(turn.tools for turn in scenario.turns)
        self._risk = RiskCounter(scenario, player.engine.count, player.pieces) if has_logged_calls else None
        self._at_request: defaultdict[tuple[int, int], list[Probe]] = defaultdict(list)
        self._after_turn: defaultdict[int | str, list[Probe]] = defaultdict(list)
        for probe in scenario.probes:
            if probe.need:
                self._at_request[record.asked_after(probe), probe.need.step].append(probe)
            elif not record.settings.live and (own := own_turn(probe, scenario, record.positions)) is not None:
                self._at_request[own, 1].append(probe)
            else:
                self._after_turn[END if probe.after == END else record.asked_after(probe)].append(probe)

    def at_request(self, position: int, request: Request, turn: TurnResult, events_before: int) -> None:
        """Score the needs and follow-ups of the request just booked. The kit had `events_before` events before it."""
        made, stored = turn.requests[-1], cache(self._stored)
        if self._risk:
            self._risk.see(position, made.step, request, refused=self._is_too_long(made.input))
        probes = self._at_request.get((position, made.step), [])
        pieces = request.remembered() if probes else []
        for probe in probes:
            if not probe.need:
                result = self._start(probe, turn.sent, request.context.tokens(self._player.engine.count))
                self._score_question(result, probe, request.context, made.input, events_before, stored)
                continue
            result = self._start(probe, made.sent or turn.sent, made.unscaled_input - turn.instructions)
            if self._is_too_long(made.input):
                self._overflow(result, probe)
            elif is_delivered(probe, pieces):
                result.delivered = True
            elif failure := self._failure_since(events_before):
                result.verdict, result.note, result.scorable = "error", failure, False
            else:
                result.delivered = False
                self._explain_miss(result, probe, stored)

    def ask(self, after: int | str) -> None:
        """Get and score a context for each question that is due after this turn, or at `END`."""
        stored = cache(self._stored)
        for probe in self._after_turn[after]:
            self._player.engine.check()
            self._ask(probe, stored)

    @contextmanager
    def restarting(self) -> Iterator[None]:
        """Note the probes whose evidence the memory has before a restart, and has no longer after it."""
        waiting = [probe for probe in self._record.scenario.probes if probe.answers and probe.id not in self._results]
        at_risk = [] if self._player.spec.options.persist else waiting
        before = self._what_a_restart_may_take() if at_risk else []
        yield
        stored = cache(self._stored)
        for probe in at_risk:
            had = self._delivery(before, probe)
            if had.present or had.delivered:
                has = self._delivery(stored(), probe)
                if not has.delivered and (had.present - has.present or had.delivered):
                    self._wiped.add(probe.id)

    def finish(self) -> None:
        """Put the results in the record, in the scenario's order."""
        self._player.result.risk = self._risk.risk() if self._risk else None
        self._player.result.probes = [
            self._results.get(probe.id) or self._never_arose(probe) for probe in self._record.scenario.probes
        ]
        if blamed := [found for found in self._player.result.probes if found.cause == "lost-at-restart"]:
            self._check_restart_blame(blamed)

    def _check_restart_blame(self, blamed: list[ProbeResult]) -> None:
        """Play again without restarts. A probe that is missed then too gets the cause that it has then."""
        record, result, ids = self._record, self._player.result, {found.probe for found in blamed}
        if not self._is_free_to_replay():
            for found in blamed:
                found.note = NOT_REPLAYED
            return
        probes = tuple(probe for probe in record.scenario.probes if probe.id in ids)
        changes = {
            "scenario": record.scenario.model_copy(update={"probes": probes}),
            "settings": record.settings.model_copy(update={"restarts": False}),
        }
        again = StrategyResult(name=result.name, id=result.id, key=result.key, by_step=result.by_step)
        self._player.play_another(RunRecord(**{**dict(record), **changes}), again)
        for found, without in zip(blamed, again.probes, strict=True):
            if without.cause:
                found.verdict = found.cause = without.cause

    def _is_free_to_replay(self) -> bool:
        """Tell whether playing again surely costs nothing. A plug-in may call a model of its own."""
        player, strategy = self._player, self._player.spec.strategy
        if self._record.settings.live or not is_built_in(strategy):
            return False
        return player.engine.builtin or not (strategy.rewrites_text or player.result.calls)

    def _ask(self, probe: Probe, stored: Stored) -> None:
        player = self._player
        kit, accountant, count = player.kit, player.accountant, player.engine.count
        events_before, now = len(kit.events), kit.now
        kit.now = probe.date or now
        context = player.memory.context(probe.question, kit.budget)
        kit.now = now
        result = self._start(probe, accountant.sent(context), context.tokens(count))
        result.calls = [*kit.upkeep.calls]
        kit.upkeep.calls.clear()  # what a probe's context took is no cost of the conversation
        prompt = accountant.instructions + accountant.tools + result.context_tokens + count(line(probe.question))
        self._score_question(result, probe, context, prompt, events_before, stored)

    def _score_question(
        self, result: ProbeResult, probe: Probe, context: Context, prompt: int, events_before: int, stored: Stored
    ) -> None:
        player = self._player
        result.said = bool(self._evidence[probe.id] or not probe.answers)
        if reason := player.unscorable(probe):
            result.note, result.scorable = reason, False
        elif failure := self._failure_since(events_before):
            result.verdict, result.note, result.scorable = "error", failure, False
        elif self._is_too_long(prompt):
            self._overflow(result, probe)
        elif not result.said:
            result.note = NEVER_SAID
        elif probe.answers:
            found = self._delivery(player.pieces(context.pieces()), probe)
            result.delivered, result.evidence_recall = found.delivered, found.recall
            result.conflicting = found.conflicting
            if not found.delivered:
                self._explain_miss(result, probe, stored)
        elif probe.stale and still_sends(context.pieces(), probe):
            result.verdict = result.cause = "still-sent"

    def _start(self, probe: Probe, sent: Sent, tokens: int) -> ProbeResult:
        self._results[probe.id] = ProbeResult(probe=probe.id, sent=sent, context_tokens=tokens)
        return self._results[probe.id]

    def _never_arose(self, probe: Probe) -> ProbeResult:
        reason = self._player.unscorable(probe) or "Its turn has no such step."
        return ProbeResult(probe=probe.id, sent=Sent(), context_tokens=0, note=reason, scorable=False)

    def _explain_miss(self, result: ProbeResult, probe: Probe, stored: Stored) -> None:
        if probe.id in self._wiped:
            result.verdict = result.cause = "lost-at-restart"
        elif self._delivery(stored(), probe).delivered:
            result.verdict = result.cause = "not-retrieved"
        else:
            result.verdict = result.cause = "not-stored"

    def _delivery(self, pieces: list[Note], probe: Probe) -> Delivery:
        if probe.need:
            return Delivery(frozenset(), is_delivered(probe, pieces))
        return delivery(pieces, probe, self._evidence[probe.id])

    def _stored(self) -> list[Note]:
        return self._player.pieces(self._player.memory.stored())

    def _what_a_restart_may_take(self) -> list[Note]:
        player = self._player
        if not player.spec.strategy.survives_restart or player.spec.strategy.wraps_another:
            return self._stored()
        last_turns = player.memory.context("", player.kit.budget).history[-_LAST_TURNS:]
        return player.pieces(Context(history=last_turns).pieces())

    def _is_too_long(self, prompt_tokens: int) -> bool:
        limit = self._record.settings.context_limit
        return limit is not None and prompt_tokens > limit

    def _overflow(self, result: ProbeResult, probe: Probe) -> None:
        overflow(result, probe, f"The prompt is over the limit of {self._record.settings.context_limit:,} tokens.")

    def _failure_since(self, events_before: int) -> str:
        return next((event.text for event in self._player.kit.events[events_before:] if event.kind == FAILURE), "")
