"""Playing a scenario live: the model writes every reply and really calls the tools."""

from collections.abc import Sequence
from dataclasses import replace

from memlab.agent.handbook import Handbook, bundled_text
from memlab.agent.loop import Loop
from memlab.agent.reply import Reply
from memlab.agent.setup import AgentSetup, Deps
from memlab.agent.toolsets import SUPPORT
from memlab.base.errors import CallFailed, ContextOverflow
from memlab.base.text import mentions
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Probe, evidence_texts, split_evidence
from memlab.conversation.steps import Request, steps_of
from memlab.lab.play.player import Player
from memlab.lab.play.strategy_result import ERROR, OVERFLOW, LiveTurn, TurnResult
from memlab.memory import recall
from memlab.memory.runtime.running_turn import RunningTurn
from memlab.memory.store import folders
from memlab.models.calls import Call

SCRIPTED_EVIDENCE = "Its evidence is a scripted reply, and in a live run the model writes its own."
LOGGED_CALLS = "It is a need of a logged request, and in a live run the model makes its own."


class LivePlayer(Player):
    def play(self) -> None:
        scenario, settings = self.record.scenario, self.record.settings
        self._setup = AgentSetup(
            toolset=scenario.toolset, instructions=scenario.instructions, context_limit=settings.context_limit
        )
        self._expects_tools = bool(scenario.toolset) and any(turn.tools for turn in self._turns)
        folder = self.kit.folder / "handbook"
        self._handbook = Handbook(bundled_text(), folder, self.engine.embedder) if scenario.toolset == SUPPORT else None
        try:
            super().play()
        finally:
            folders.remove(folder)  # it is no part of the strategy's store

    def reply(self, scripted: Exchange, running: RunningTurn) -> tuple[Exchange, TurnResult]:
        if not scripted.user:  # nothing to reply to
            return super().reply(scripted, running)
        deps = Deps(
            self._setup, user=self.kit.user_id, today=scripted.when, message=scripted.user, handbook=self._handbook
        )
        calls = self.result.replies
        before = len(calls)
        exchange = replace(scripted, tools=(), assistant="")
        asked = [running.request()]

        def ask(steps: Sequence[Exchange]) -> Request:
            nonlocal exchange  # what a strategy has been given stays part of the turn, should the reply then fail
            exchange = replace(exchange, tools=tuple(call for step in steps for call in step.tools))
            asked.append(running.request(steps))
            return asked[-1]

        loop = Loop(self.engine, deps, asked[0].context, calls, self.result.key, self.kit.budget)
        loop.steps = (scripted, ask) if running.by_step else None
        try:
            reply = loop.answer()
        except ContextOverflow as error:
            live = LiveTurn(ending=OVERFLOW, note=str(error))
        except CallFailed as error:
            live = LiveTurn(ending=ERROR, note=str(error))
            self.kit.warn(f"The reply failed. {error}")
        else:
            exchange, live = reply.exchange(scripted), _summary(reply)
        if self._expects_tools and (scripted.tools or scripted.assistant) and live.ending != ERROR:
            expected = [call.name for call in scripted.tools if not call.failed]
            live.choice, live.order = (False, 0.0) if live.ending == OVERFLOW else score_tools(expected, live.tools)
        live.steps = len(calls) - before
        turn = self._tokens(exchange, asked, deps, calls[before:])
        turn.live = live
        return exchange, turn

    def unscorable(self, probe: Probe) -> str:
        if probe.need:
            return LOGGED_CALLS
        turns = self._turns
        for turn_id, parts in map(split_evidence, probe.evidence):
            turn = turns[self.record.positions[turn_id]]
            if turn.user and evidence_texts(turn, tuple(part for part in parts if part != "user")):
                return SCRIPTED_EVIDENCE
        if probe.answers and not probe.evidence:
            told = any(mentions(turn.user, answer) for turn in turns for answer in probe.answers)
            replies = (text for turn in turns for text in evidence_texts(turn, ("tools", "assistant")))
            if not told and any(mentions(text, answer) for text in replies for answer in probe.answers):
                return SCRIPTED_EVIDENCE
        return ""

    def _tokens(self, exchange: Exchange, asked: list[Request], deps: Deps, calls: list[Call]) -> TurnResult:
        """Count the requests that were made. One that failed is priced as it would have been sent, never as free."""
        count, accountant, searches = self.engine.count, self.accountant, asked[0].context.search
        if searches:
            asked = [replace(r, context=replace(r.context, retrieved=[], search=None)) for r in asked]
        message = count(f"User: {exchange.user}\n")
        if calls:
            accountant.tools = (
                calls[0].input_tokens - accountant.instructions - asked[0].context.tokens(count) - message
            )
        turn, steps = accountant.opening(asked[0]), [step for step in steps_of(exchange) if step.mid_turn]
        requests = asked[1:] or [replace(asked[0], whole=steps[:number]) for number in range(len(calls) or 1)]
        for number, request in enumerate(requests):
            call = calls[number] if number < len(calls) else None
            accountant.book(
                turn, request, number + 1, call.output_tokens if call else 0, None, call.input_tokens if call else None
            )
        if calls:
            turn.message = message
        if searches:
            turn.sent = accountant.sent(replace(asked[0].context, retrieved=deps.fetched))
        return turn


def score_tools(expected: list[str], called: list[str]) -> tuple[bool, float]:
    """Say whether exactly the expected tools were called, and give the F1 of their order."""
    in_order = [0] * (len(called) + 1)  # the longest common subsequence, a row at a time
    for name in expected:
        above = [*in_order]
        for n, made in enumerate(called):
            in_order[n + 1] = above[n] + 1 if made == name else max(in_order[n], above[n + 1])
    calls = len(expected) + len(called)
    return sorted(expected) == sorted(called), 2 * in_order[-1] / calls if calls else 1.0


def _summary(reply: Reply) -> LiveTurn:
    return LiveTurn(
        ending=reply.ending,
        note="" if reply.ending == "answered" else reply.text,
        retries=reply.retries,
        tools=[use.name for use in reply.tools if use.outcome == "success" and use.name != recall.NAME],
        memory_searches=sum(use.name == recall.NAME for use in reply.tools),
    )
