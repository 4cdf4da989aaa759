"""The agent loop, node by node, with the limits that end it and the pause for an approval."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_ai import Agent, AgentRun, DeferredToolRequests, DeferredToolResults, ToolDenied, UsageLimits
from pydantic_ai.exceptions import ToolRetriesExceeded, UsageLimitExceeded
from pydantic_ai.messages import (
    FunctionToolResultEvent,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
)

from memlab.agent.ask import prompt_for
from memlab.agent.build import build_agent, schema_of
from memlab.agent.reply import Ending, Reply, ToolUse, TraceStep
from memlab.agent.setup import Deps
from memlab.base.formatting import clipped, counted
from memlab.builtin.routing import Router
from memlab.conversation.context import Context, Exchange, Note
from memlab.conversation.steps import Request
from memlab.engine.engine import Engine
from memlab.memory.recall import recall_tool
from memlab.memory.requests import Ask, StepByStep
from memlab.models.calls import Call
from memlab.models.meter import Meter

ROLE = "reply"
DENIED = "The user denied this call, so nothing was changed."
HANDBOOK_HEADING = "From the handbook:"


class _Stop(Exception):
    def __init__(self, ending: Ending, text: str) -> None:
        self.ending, self.text = ending, text


@dataclass
class Loop:
    """One reply. A failed model call raises a MemlabError; a limit ends the reply with a plain message."""

    engine: Engine
    deps: Deps
    context: Context
    calls: list[Call] = field(default_factory=list)
    """Every call is added here as it is made, so that a reply which fails is still paid for."""
    owner: str = ""
    budget: int | None = None
    system_prompt: str = ""
    """What the first message of the history holds, where that has replaced the instructions."""
    watch: Callable[[Reply], None] | None = None
    """It is shown the reply as it grows. If there is one, the model streams."""
    steps: tuple[Exchange, Ask] | None = None
    """Under `steps=true`: the turn, and what gives each of its requests. `context` is then only the first one's."""
    step_turns: Sequence[int] = ()
    """Under `steps=true`: the turn of each step, where that is known."""
    _from_handbook: list[Note] = field(default_factory=list)

    def answer(self) -> Reply:
        """Reply to `deps.message`."""
        deps, retrieved = self.deps, [] if self.context.search else self.context.retrieved
        if deps.switches.always_search and deps.handbook:
            found = deps.handbook.search(deps.message, deps.setup.hits)
            self._from_handbook = [Note(HANDBOOK_HEADING), *map(Note, found)]
        self.context = replace(self.context, retrieved=[*retrieved, *self._from_handbook])
        return self.engine.wait(self._run(Reply(system_prompt=self.system_prompt), None))

    def resume(self, waiting: Reply, approved: bool) -> Reply:
        """Go on with a reply that waits for the user's word."""
        verdict = True if approved else ToolDenied(DENIED)
        results = DeferredToolResults(approvals={use.id: verdict for use in waiting.waiting_for})
        return self.engine.wait(self._run(waiting.model_copy(deep=True), results))

    async def _run(self, reply: Reply, results: DeferredToolResults | None) -> Reply:
        deps, context, count = self.deps, self.context, self.engine.count
        prompt = prompt_for("", Context(retrieved=context.retrieved) if self.steps else context, deps.message)
        room = None if self.budget is None else self.budget - context.tokens(count)
        search = context.search if deps.may_need_a_search else None
        memory_tools = [recall_tool(search, deps.fetched, room, count)] if search else []
        self._meter = meter = self._model()
        agent = build_agent(meter, deps, prompt.instructions, memory_tools)
        earlier = reply.new_messages
        self._returned: dict[str, ToolReturnPart] = {}
        # An approved call always gets the one request that reports on it.
        limits = UsageLimits(request_limit=max(deps.setup.step_limit - len(reply.calls), 1))
        stop = None
        async with agent.iter(
            None if results else prompt.message,
            message_history=[*with_system_prompt(prompt.history, reply.system_prompt), *earlier],
            deferred_tool_results=results,
            deps=deps,
            usage_limits=limits,
            capabilities=[StepByStep(self.steps[0], self._request)] if self.steps else [],
        ) as run:
            try:
                await self._walk(run, reply, resumed=results is not None)
            except _Stop as stopped:
                stop = stopped
            except UsageLimitExceeded:
                steps = counted(deps.setup.step_limit, "step")
                stop = _Stop(
                    "step-limit", f"I stopped at my limit of {steps}, without an answer. Ask for less at once."
                )
            except ToolRetriesExceeded as error:
                stop = self._gave_up(reply, error)
            messages = [*earlier, *run.new_messages()]
        if stop:
            reply.ending, reply.text = stop.ending, stop.text
            messages = self._closed(messages, reply)
        reply.messages = ModelMessagesTypeAdapter.dump_python(messages, mode="json")
        if reply.ending != "waiting":
            reply.steps.append(TraceStep(node="end", text=reply.text))
        return reply

    def _request(self, steps: Sequence[Exchange]) -> Request:
        assert self.steps
        request = self.steps[1](steps)
        retrieved = [*([] if request.context.search else request.context.retrieved), *self._from_handbook]
        return replace(request, context=replace(request.context, retrieved=retrieved, search=None))

    def _model(self) -> Meter:
        bare = self.engine.bare_model
        model = Router(bare.model_name, self.engine.embedder, self._sent) if self.engine.builtin else bare
        return Meter(model, self.engine.account, ROLE, self.calls, self.owner, self.deps.setup.context_limit)

    def _sent(self) -> list[Note]:
        """Give the memory that is in the prompt, with the positions of turns even where it holds steps."""
        notes = [*self.context.pieces(), *self.deps.fetched]
        if not self.steps:
            return notes
        return [Note(n.text, tuple(self.step_turns[at] for at in n.turns if at < len(self.step_turns))) for n in notes]

    async def _walk(self, run: AgentRun[Deps, Any], reply: Reply, resumed: bool) -> None:
        async for node in run:
            if Agent.is_user_prompt_node(node) and not resumed:
                reply.steps.append(TraceStep(node="user-prompt", text=self.deps.message))
            elif Agent.is_model_request_node(node) and self.watch:
                async with node.stream(run.ctx) as stream:
                    async for response in stream.stream_response(debounce_by=None):
                        reply.text = response.text or ""
                        self.watch(reply)
            elif Agent.is_call_tools_node(node):
                if not resumed:
                    self._note_response(node.model_response, reply)
                resumed = False
                async with node.stream(run.ctx) as events:
                    async for event in events:
                        if isinstance(event, FunctionToolResultEvent) and isinstance(event.part, ToolReturnPart):
                            self._note_result(event.part, reply)
            elif Agent.is_end_node(node):
                output = node.data.output
                waits = isinstance(output, DeferredToolRequests)
                reply.ending, reply.text = ("waiting", "") if waits else ("answered", output.strip())

    def _note_response(self, response: ModelResponse, reply: Reply) -> None:
        if not reply.calls:
            reply.schemas = [schema_of(tool) for tool in self._meter.offered]
        reply.steps.append(TraceStep(node="model-request", text=response.text or "", call=self.calls[-1]))
        # Trying again after a time-out is the one repeat that can end differently.
        made = {_signature(use) for use in reply.tools if not use.result.startswith("Timed out")}
        if uses := [ToolUse.of(call) for call in response.tool_calls]:
            reply.steps.append(TraceStep(node="call-tools", tools=uses))
            self._returned = {}
            if self.watch:
                self.watch(reply)
            if all(_signature(use) in made for use in uses):
                text = f"I stopped, because I was about to repeat the same call to {uses[0].name}. Try other words."
                raise _Stop("repeated-call", text)

    def _note_result(self, part: ToolReturnPart, reply: Reply) -> None:
        self._returned[part.tool_call_id] = part
        for use in reply.waiting_for:
            if use.id == part.tool_call_id:
                use.take(part)

    def _gave_up(self, reply: Reply, error: ToolRetriesExceeded) -> _Stop:
        said = [use.result for use in reply.tools if use.name == error.tool_name and use.outcome == "retried"]
        cause = getattr(error.__cause__, "message", None) or "".join(said[-1:]) or "The call was not valid."
        for use in reply.waiting_for:
            if use.name == error.tool_name:
                self._note_result(ToolReturnPart(use.name, cause, use.id, outcome="failed"), reply)
        tries = counted(error.max_retries, "retry", "retries")
        return _Stop("retries-used-up", f"I gave up on {error.tool_name} after {tries}. It said: {clipped(cause, 300)}")

    def _closed(self, messages: list[ModelMessage], reply: Reply) -> list[ModelMessage]:
        """Complete the messages of a run that was ended early: each call gets a result, and a plain text ends it."""
        last = max(n for n, message in enumerate(messages) if isinstance(message, ModelResponse))
        known = {p.tool_call_id: p for m in messages[last:] for p in m.parts if isinstance(p, ToolReturnPart)}
        for use in reply.waiting_for:
            self._note_result(ToolReturnPart(use.name, "Not run.", use.id, outcome="interrupted"), reply)
        known |= self._returned
        results = [known[part.tool_call_id] for part in messages[last].parts if isinstance(part, ToolCallPart)]
        closing = ModelResponse([TextPart(reply.text)], metadata={"written_by": "memlab", "ending": reply.ending})
        return [*messages[: last + 1], *([ModelRequest(results)] if results else []), closing]


def with_system_prompt(history: list[ModelMessage], text: str) -> list[ModelMessage]:
    """Put the system prompt where pydantic-ai keeps one: at the start of the first request."""
    if not (text and history and isinstance(history[0], ModelRequest)):
        return history
    return [replace(history[0], parts=[SystemPromptPart(text), *history[0].parts]), *history[1:]]


def _signature(use: ToolUse) -> str:
    return json.dumps([use.name, use.args], sort_keys=True, default=str)
