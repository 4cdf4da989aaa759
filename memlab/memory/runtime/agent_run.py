"""One run of an application's pydantic-ai agent, as a turn of its user's memory."""

import json
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from pydantic_ai import AgentRunResult, DeferredToolRequests, FunctionToolset, RunContext, Tool, ToolReturn
from pydantic_ai.durable_exec import conversation_id_from_run_id
from pydantic_ai.exceptions import ApprovalRequired, CallDeferred
from pydantic_ai.messages import ModelRequest, ToolCallPart, ToolReturnPart
from pydantic_ai.models import ModelRequestContext
from pydantic_core import PydanticSerializationError, to_json

from memlab.base.errors import MemlabError
from memlab.conversation.context import notes_text
from memlab.conversation.scenario import clean_text
from memlab.memory import recall
from memlab.memory.requests import Outgoing, RequestWriter
from memlab.memory.runtime.intake import Intake
from memlab.memory.runtime.saved_memory import MAIN
from memlab.memory.runtime.user_memory import UserMemory, user_named
from memlab.memory.runtime.users import log
from memlab.memory.turn_messages import Messages, TurnMessages, is_prompt, split_system, turns_of

NO_RESULT = "The run ended before this call returned. It may or may not have taken effect."

_run_given_an_id: ContextVar[str] = ContextVar("memlab_run_given_an_id", default="")
"""The run for which memlab has made up an id, so that pydantic-ai has made none."""


class AgentRun(RequestWriter):
    """The capability of one run. Memory goes only into its requests, so its messages stay as the caller wrote them."""

    def __init__(self, memory: UserMemory, ctx: RunContext[Any], given_user_id: object) -> None:
        super().__init__()
        self._memory, self._given_user_id, self._run_id = memory, given_user_id, ctx.run_id
        self._id_looks_made_up = _looks_made_up(memory.conversation, ctx)
        self._searches = memory.users.spec.options.offers_search()
        self._skipped = {recall.NAME} if self._searches else set()
        self._intake: Intake | None = None
        self._results: dict[str, ToolReturnPart] = {}
        self._so_far: Messages = []
        """The messages up to the newest call. The context that `wrap_run` has never gets them."""
        self._over = False

    def get_toolset(self) -> FunctionToolset[Any] | None:
        if not self._searches:
            return None

        async def search(**arguments: object) -> str:
            query = " ".join(map(str, arguments.values()))
            return notes_text(await self._memory.do(lambda: self._memory.search(query))) or recall.NOTHING_FOUND

        schema = json.loads(recall.schema())
        return FunctionToolset([Tool.from_schema(search, schema["name"], schema["description"], schema["parameters"])])

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._skipped |= {tool.name for tool in request_context.model_request_parameters.output_tools}
        system, _ = split_system(request_context.messages)

        def next_request() -> Outgoing:
            return self._begun(ctx.messages).request(self._split(request_context.messages)[1])

        return self.written(await self._memory.do(next_request), system, request_context)

    async def wrap_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, args: Any, handler: Callable[[Any], Awaitable[Any]], **_: Any
    ) -> Any:
        """Note each call at once, since a run that breaks off may never put its result among the messages."""
        name, key, self._so_far = call.tool_name, call.tool_call_id, [*ctx.messages]
        self._results[key] = ToolReturnPart(name, NO_RESULT, key, outcome="failed")
        try:
            result = await handler(args)
        except (ApprovalRequired, CallDeferred):
            del self._results[key]
            raise
        self._results[key] = ToolReturnPart(
            name, result.return_value if isinstance(result, ToolReturn) else result, key
        )
        return result

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        output, self._over = result.output, True
        if isinstance(output, DeferredToolRequests):  # the turn is not over, and a later run goes on with it
            reply = None
        else:
            reply = clean_text(output if isinstance(output, str) else to_json(output, fallback=str).decode())
        await self._save(result.all_messages(), reply)
        if self._memory.unforgotten:
            raise self._memory.unforgotten
        return result

    async def wrap_run(
        self, ctx: RunContext[Any], *, handler: Callable[[], Awaitable[AgentRunResult[Any]]]
    ) -> AgentRunResult[Any]:
        try:
            return await handler()
        except BaseException:
            if not self._over and any(part.tool_name not in self._skipped for part in self._results.values()):
                await self._keep_the_calls()
            raise
        finally:
            # Only now, so that upkeep never uses up the limits that the caller set for the run's own requests.
            for response in self._memory.upkeep.responses:
                ctx.usage.incr(response.usage)
                ctx.usage.requests += 1

    async def _keep_the_calls(self) -> None:
        """Remember a turn that broke off after a tool had run. Its upkeep waits, since the model may be the cause."""
        self._memory.upkeep.stop()
        noted = [self._results[key] for key in self._split(self._so_far)[1].unanswered if key in self._results]
        try:
            await self._save([*self._so_far, ModelRequest(noted)] if noted else self._so_far, reply="")
        except (MemlabError, PydanticSerializationError) as error:
            log.warning("The calls of a run that failed could not be remembered. %s", error)

    async def _save(self, messages: Messages, reply: str | None) -> None:
        await self._memory.do(lambda: self._begun(messages).save(self._split(messages)[1], reply))

    def _begun(self, messages: Messages) -> Intake:
        """Take in the caller's history, in the run's first job."""
        if not self._intake:
            self._choose_conversation()
            history, turn = self._split(messages)
            earlier = [TurnMessages(found, self._skipped) for found in turns_of(history)]
            self._intake = Intake(self._memory, earlier, turn, can_search=self._searches)
            self.prefixes = self._intake.prefixes
        return self._intake

    def _choose_conversation(self) -> None:
        """Put a run whose conversation id was made up, now or for an earlier run, in the main conversation."""
        memory, saved = self._memory, self._memory.saved
        noted = f"made-up:{memory.conversation}"
        if memory.key not in saved.state.conversations and (self._id_looks_made_up or saved.notes.get(noted)):
            saved.notes.set(noted, True)
            memory.conversation = MAIN
        user_named(self._given_user_id, memory.conversation)

    def _split(self, messages: Messages) -> tuple[Messages, TurnMessages]:
        """Give the history and the run's own turn. A run with no prompt goes on with the last turn of its history."""
        _, messages = split_system(messages)
        start = next((n for n, message in enumerate(messages) if message.run_id == self._run_id), len(messages))
        history, own = messages[:start], messages[start:]
        if history and not (own and is_prompt(own[0])):
            *earlier, last = turns_of(history)
            history, own = [message for turn in earlier for message in turn], [*last, *own]
        return history, TurnMessages(own, self._skipped)


def make_up_id(run_id: str) -> str:
    """Give the id that pydantic-ai is to use if the caller names no conversation."""
    _run_given_an_id.set(run_id)
    return conversation_id_from_run_id(run_id)


def _looks_made_up(name: str, ctx: RunContext[Any]) -> bool:
    """Tell whether memlab or pydantic-ai made up this conversation id, for this run or for one in its history."""
    own_run = ctx.run_id or ""
    runs = {own_run, *(message.run_id or "" for message in ctx.messages if message.conversation_id == name)}
    others = runs - {_run_given_an_id.get()}
    return name in map(conversation_id_from_run_id, runs) or any(_was_made_for(run, name) for run in others)


def _was_made_for(run_id: str, name: str) -> bool:
    """Tell whether pydantic-ai made this id, as it does before the memory is added or behind a dynamic capability.

    It makes a UUID7 straight after that of the run. A caller's own UUID7 was there before the run began.
    """
    with suppress(ValueError):
        run, conversation = uuid.UUID(run_id), uuid.UUID(name)
        milliseconds_later = (conversation.int >> 80) - (run.int >> 80)
        counted_on = run.int >> 48 == conversation.int >> 48  # within a millisecond, one generator counts up
        return conversation.version == 7 and run < conversation and (counted_on or 0 < milliseconds_later < 100)
    return False
