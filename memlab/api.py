"""Any memlab strategy as the memory of one's own pydantic-ai agent."""

import asyncio
import json
import tempfile
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic_ai import AgentRunResult, DeferredToolRequests, FunctionToolset, RunContext, Tool
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, UserPromptPart
from pydantic_ai.models import Model, ModelRequestContext, infer_model
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_core import to_json

from memlab.agent.requests import TurnSoFar
from memlab.context import Context, Exchange, notes_text
from memlab.errors import MemlabError
from memlab.files import safe_name
from memlab.models.engine import Engine
from memlab.models.messages import from_messages, prompt_texts
from memlab.runtime.running_turn import RunningTurn
from memlab.runtime.user_memory import UserMemory
from memlab.scenario import clean_text
from memlab.strategies.parts.base import Strategy
from memlab.strategies.parts.catalogue import Spec, parse_spec

T = TypeVar("T")

DEFAULT_USER = "default"
OPEN_USERS = 32

# Not the loop's own pool: these threads wait for model calls, which need that pool to look up an address.
_threads = ThreadPoolExecutor(32, thread_name_prefix="memlab-memory")
_caller: ContextVar[asyncio.AbstractEventLoop] = ContextVar("caller")


class AgentMemory(AbstractCapability[Any]):
    """A memory strategy, as a capability of a pydantic-ai agent.

    ```python
    memory = AgentMemory("fused", folder="memory", budget=1000)
    agent = Agent("anthropic:claude-haiku-4-5", capabilities=[memory])
    agent.run_sync("I live in Lyon.", user_id="dana")
    ```

    `strategy` is `id:key=value,...` as on the command line, or a Strategy subclass. With a `folder` the memory
    outlives the process. `budget` caps the tokens of memory and history in a prompt. `upkeep` is what writes
    summaries and extracts facts: "agent" (the agent's own model), "extractive" (no model), or another model.
    """

    def __init__(
        self,
        strategy: str | type[Strategy],
        *,
        folder: str | PathLike[str] | None = None,
        budget: int | None = None,
        upkeep: str | Model = "agent",
    ) -> None:
        if budget is not None and not (isinstance(budget, int) and budget > 0):
            raise MemlabError(f"The budget is {budget!r}. Give a whole number of tokens from 1 up, or None.")
        self._spec, self._budget, self._upkeep = _persisting(strategy), budget, upkeep
        self._scratch = None if folder else tempfile.TemporaryDirectory(prefix="memlab-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name if self._scratch else folder or "").expanduser().absolute()
        self._agent_model: Model | str | None = None
        self._users: OrderedDict[str, tuple[UserMemory, _OnCallersLoop | None]] = OrderedDict()
        self._lock = threading.Lock()

    # As a dataclass, a capability would equal every other of its class.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __repr__(self) -> str:
        return f"AgentMemory({self._spec.name!r}, folder={str(self._folder)!r}, budget={self._budget})"

    async def end_session(self, user_id: str = DEFAULT_USER) -> None:
        """Do the upkeep that waits for a session's end. An hour's silence also ends one, at the next message."""
        await self._with(user_id, UserMemory.end_session)

    def end_session_sync(self, user_id: str = DEFAULT_USER) -> None:
        """`end_session`, for code that uses `run_sync`."""
        _thread_loop().run_until_complete(self.end_session(user_id))

    def erase(self, user_id: str = DEFAULT_USER) -> None:
        """Delete all that the folder holds of this user."""
        with self._lock:
            opened = self._users.pop(user_id, None)
        (opened[0] if opened else self._new(user_id, None)).erase()

    def close(self) -> None:
        """Let go of open files. Every turn is saved already, and the next run opens them again."""
        with self._lock:
            users, self._users = self._users, OrderedDict()
        for memory, _ in users.values():
            memory.close()

    def for_agent(self, agent: AbstractAgent[Any, Any]) -> Self:
        self._agent_model = self._agent_model or agent.model
        return self

    async def for_run(self, ctx: RunContext[Any]) -> AbstractCapability[Any]:
        if isinstance(ctx.model, Model):
            self._agent_model = ctx.model
        user_id = ctx.user_id or DEFAULT_USER
        # A run with no prompt goes on with the turn that its history ends on, as after a tool's approval.
        start = len(ctx.messages) if ctx.prompt is not None else _last_prompt(ctx.messages)
        asked = [ModelRequest([UserPromptPart(ctx.prompt)])] if ctx.prompt is not None else ctx.messages[start:]
        message = _said(asked)
        running = RunningTurn(
            Exchange(0, message),
            lambda text: self._user(user_id).context(text),
            lambda exchange: self._user(user_id).remember(exchange),
            self._spec.options.governs_steps(),
        )
        opening = await self._with(user_id, lambda _: running.request())
        return _Turn(self, user_id, running, opening.context, resumed=ctx.prompt is None)

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    async def _with(self, user_id: str, work: Callable[[UserMemory], T]) -> T:
        """Stores and embeddings block, so they work in a thread."""
        loop, variables = asyncio.get_running_loop(), copy_context()
        variables.run(_caller.set, loop)
        return await loop.run_in_executor(_threads, lambda: variables.run(lambda: work(self._user(user_id))))

    def _user(self, user_id: str) -> UserMemory:
        with self._lock:
            chosen = self._agent_model if self._upkeep == "agent" else self._upkeep
            if chosen is None:
                raise MemlabError("No agent has this memory yet, so no model can do its upkeep. Give it to an agent.")
            if user_id not in self._users:
                model = None if chosen == "extractive" else _OnCallersLoop(infer_model(chosen))
                self._users[user_id] = self._new(user_id, model), model
            self._users.move_to_end(user_id)
            memory, model = self._users[user_id]
            if model and isinstance(chosen, Model):
                model.wrapped = chosen
            idle = self._users.popitem(last=False)[1][0] if len(self._users) > OPEN_USERS else None
        if idle:
            idle.close()
        return memory

    def _new(self, user_id: str, model: Model | None) -> UserMemory:
        folder = self._folder / safe_name(user_id)
        return UserMemory(self._spec, folder, user_id, self._budget, Engine(model=model))


class _Turn(AbstractCapability[Any]):
    """One run. Memory goes into its requests only, so the run's own messages stay as the caller wrote them."""

    def __init__(self, owner: AgentMemory, user_id: str, running: RunningTurn, context: Context, resumed: bool) -> None:
        self._owner, self._user_id, self._running = owner, user_id, running
        self._resumed = resumed
        self._search = json.loads(context.search.schema) if context.search else None
        self._unremembered = {self._search["name"]} if self._search else set()

    def get_toolset(self) -> FunctionToolset[Any] | None:
        if not self._search:
            return None

        async def search(**arguments: object) -> str:
            query = " ".join(map(str, arguments.values()))
            found = await self._owner._with(self._user_id, lambda memory: memory.search(query))
            return notes_text(found) or "Nothing was found."

        schema = self._search
        return FunctionToolset([Tool.from_schema(search, schema["name"], schema["description"], schema["parameters"])])

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._unremembered |= {tool.name for tool in request_context.model_request_parameters.output_tools}
        so_far = TurnSoFar(self._own(request_context.messages, ctx.run_id), self._running.turn, self._unremembered)
        if self._resumed and self._running.by_step and not self._running.given:
            self._running.given = await self._owner._with(self._user_id, UserMemory.paused_steps)
        request = await self._owner._with(self._user_id, lambda _: self._running.request(so_far.steps))
        return so_far.sent_as(request, request_context)

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        output = result.output
        if isinstance(output, DeferredToolRequests):  # the turn is not over
            await self._owner._with(self._user_id, lambda memory: memory.pause(self._running.given))
            return result
        if not (self._running.turn.user or output):
            return result
        turn = from_messages(self._own(result.all_messages(), ctx.run_id), Exchange(0))
        reply = output if isinstance(output, str) else to_json(output, fallback=str).decode()
        said = replace(
            turn.without_calls(self._unremembered), user=self._running.turn.user, assistant=clean_text(reply)
        )
        await self._owner._with(self._user_id, lambda _: self._running.finish(said))
        return result

    def _own(self, messages: Sequence[ModelMessage], run_id: str | None) -> Sequence[ModelMessage]:
        """This turn's messages. The strategy's history takes the place of any that came before."""
        start = next((n for n, message in enumerate(messages) if message.run_id == run_id), len(messages) - 1)
        return messages[_last_prompt(messages[: start + 1]) if self._resumed else start :]


class _OnCallersLoop(WrapperModel):
    """A model's HTTP client belongs to the loop on which the agent uses it, so upkeep calls go there too."""

    async def request(self, *args: Any, **kwargs: Any) -> ModelResponse:
        call = asyncio.run_coroutine_threadsafe(self.wrapped.request(*args, **kwargs), _caller.get())
        return await asyncio.wrap_future(call)


def _persisting(strategy: str | type[Strategy]) -> Spec:
    """Give the strategy with `persist` on, unless it was switched off by name."""
    if isinstance(strategy, str):
        spec = parse_spec(strategy)
    elif isinstance(strategy, type) and issubclass(strategy, Strategy) and hasattr(strategy, "id"):
        spec = Spec(strategy.id, strategy, strategy.Options())
    else:
        raise MemlabError(f'{strategy!r} is not a strategy. Give a name such as "fused", or a Strategy with an id.')
    return replace(spec, options=spec.strategy.Options.model_validate({"persist": True, **spec.chosen}))


def _last_prompt(messages: Sequence[ModelMessage]) -> int:
    """Find where the user last spoke. A prompt beside a tool's result is that tool's attachment."""
    kinds = [{part.part_kind for part in message.parts} for message in messages]
    return max((n for n, found in enumerate(kinds) if "user-prompt" in found and "tool-return" not in found), default=0)


def _said(messages: Sequence[ModelMessage]) -> str:
    prompts = [part for message in messages[:1] for part in message.parts if isinstance(part, UserPromptPart)]
    return clean_text("\n".join(text for part in prompts for text in prompt_texts(part)))


def _thread_loop() -> asyncio.AbstractEventLoop:
    """The loop that `run_sync` uses in this thread."""
    try:
        loop = asyncio.get_event_loop()
    except RuntimeError:
        loop = None
    if loop and loop.is_running():
        raise MemlabError("This is async code: use `await memory.end_session()`.")
    if loop is None or loop.is_closed():
        asyncio.set_event_loop(loop := asyncio.new_event_loop())
    return loop
