"""Playing a scenario live: the model writes every reply and really calls the tools."""

from dataclasses import replace

from memlab.agent import recall
from memlab.agent.handbook import Handbook, bundled_text
from memlab.agent.loop import Loop
from memlab.agent.reply import Reply
from memlab.agent.setup import Deps, Setup
from memlab.agent.toolsets import SUPPORT
from memlab.context import Context, Exchange, line
from memlab.errors import CallFailed, ContextOverflow
from memlab.lab.live_scores import ERROR, OVERFLOW, score_tools
from memlab.lab.player import Player
from memlab.lab.record import LiveTurn, TurnResult
from memlab.models.calls import Call
from memlab.scenario import Probe, evidence_texts, split_evidence
from memlab.stores import folders
from memlab.text import mentions

SCRIPTED_EVIDENCE = "Its evidence is a scripted reply, and in a live run the model writes its own."


class LivePlayer(Player):
    def play(self) -> None:
        scenario, settings = self.record.scenario, self.record.settings
        self._setup = Setup(
            toolset=scenario.toolset, instructions=scenario.instructions, context_limit=settings.context_limit
        )
        self._turns = scenario.turns
        self._expects_tools = bool(scenario.toolset) and any(turn.tools for turn in self._turns)
        folder = self.kit.folder / "handbook"
        self._handbook = Handbook(bundled_text(), folder, self.engine.embedder) if scenario.toolset == SUPPORT else None
        try:
            super().play()
        finally:
            folders.remove(folder)  # it is no part of the strategy's store

    def reply(self, scripted: Exchange, context: Context) -> tuple[Exchange, TurnResult]:
        if not scripted.user:  # nothing to reply to
            return super().reply(scripted, context)
        deps = Deps(
            self._setup, user=self.kit.user_id, today=scripted.when, message=scripted.user, handbook=self._handbook
        )
        calls = self.result.replies
        before = len(calls)
        exchange = replace(scripted, tools=(), assistant="")
        try:
            reply = Loop(self.engine, deps, context, calls, self.result.key, self.kit.budget).answer()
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
        turn = self._tokens(exchange, context, deps, calls[before:])
        turn.live = live
        return exchange, turn

    def unscorable(self, probe: Probe) -> str:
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

    def _tokens(self, exchange: Exchange, context: Context, deps: Deps, calls: list[Call]) -> TurnResult:
        """The requests that were made. One that failed is priced as it would have been sent, never as free."""
        count = self.engine.count
        first = replace(context, retrieved=[], search=None) if context.search else context
        message = count(f"User: {exchange.user}\n")
        known = count(line(self._setup.instructions)) + first.tokens(count) + message
        earlier = self.result.turns[-1].instructions - count(line(self._setup.instructions)) if self.result.turns else 0
        turn = self.accountant.turn(exchange, first, calls[0].input_tokens - known if calls else earlier)
        if calls:
            turn.message = message
            turn.requests = [(call.input_tokens, call.output_tokens) for call in calls]
            turn.unchanged_prefix = min(turn.unchanged_prefix, turn.input_tokens)
        if context.search:
            turn.sent = self.accountant.sent(replace(first, retrieved=deps.fetched))
        return turn


def _summary(reply: Reply) -> LiveTurn:
    return LiveTurn(
        ending=reply.ending,
        note="" if reply.ending == "answered" else reply.text,
        retries=reply.retries,
        tools=[use.name for use in reply.tools if use.outcome == "success" and use.name != recall.NAME],
        memory_searches=sum(use.name == recall.NAME for use in reply.tools),
    )
