"""Any memlab strategy as the memory of one's own agent."""

import asyncio
import functools
import tempfile
from collections.abc import Callable, Coroutine, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ParamSpec, Self, TypeVar
from weakref import WeakValueDictionary

from pydantic import ValidationError
from pydantic_ai import RunContext
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models import Model, infer_model

from memlab.base.errors import MemlabError, first_problem
from memlab.conversation.context import Context, Exchange
from memlab.conversation.scenario import Turn, clean_text
from memlab.engine.engine import Engine
from memlab.memory.runtime.agent_run import AgentRun, make_up_id
from memlab.memory.runtime.intake import dicts_to_send
from memlab.memory.runtime.user_memory import NO_USER, Past, UserMemory, conversation_named, user_named
from memlab.memory.runtime.users import UpkeepModel, Users
from memlab.memory.strategies.parts.base import Strategy
from memlab.memory.strategies.parts.catalogue import Spec, parse_spec
from memlab.models.embeddings import BUILT_IN, ENGLISH

T = TypeVar("T")
P = ParamSpec("P")


def _blocking(method: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """Make a method's form for ordinary code. It runs on the loop that `run_sync` uses in this thread."""

    @functools.wraps(method)
    def blocking(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            loop = asyncio.get_event_loop()
        except RuntimeError:
            loop = None
        if loop and loop.is_running():
            raise MemlabError(f"This is async code: use `await memory.{method.__name__}()`.")
        if loop is None or loop.is_closed():
            asyncio.set_event_loop(loop := asyncio.new_event_loop())
        return loop.run_until_complete(method(*args, **kwargs))

    return blocking


class AgentMemory(AbstractCapability[Any]):
    """A memory strategy, as a capability of a pydantic-ai agent or, through `messages`, of any other.

    ```python
    memory = AgentMemory("fused", folder="memory", budget=1000)
    agent = Agent("anthropic:claude-haiku-4-5", capabilities=[memory])
    agent.run_sync("I live in Lyon.", user_id="dana")
    ```

    `strategy` is `id:key=value,...` as on the command line, or a Strategy subclass. With a `folder` the memory
    outlives the process. `budget` caps the tokens of memory and history in a prompt. `upkeep` is what writes
    summaries and extracts facts: "agent" (the model of the user's run), "extractive" (no model), or another model.
    With `forget_on_request=False`, a message such as "Forget my address" deletes nothing. `embedder` searches by
    meaning: "english", "multilingual" or a pydantic-ai embedding model. What another one stored is embedded anew.
    """

    def __init__(
        self,
        strategy: str | type[Strategy],
        *,
        folder: str | PathLike[str] | None = None,
        budget: int | None = None,
        upkeep: str | Model = "agent",
        forget_on_request: bool = True,
        embedder: str = ENGLISH,
    ) -> None:
        if budget is not None and not (isinstance(budget, int) and budget > 0):
            raise MemlabError(f"The budget is {budget!r}. Give a whole number of tokens from 1 up, or None.")
        if embedder not in BUILT_IN:
            Engine(embedder=str(embedder))  # a wrong name or a missing key is refused now, and not at a user's message
        spec = _spec_of(strategy).persisting()
        self._scratch = None if folder else tempfile.TemporaryDirectory(prefix="memlab-", ignore_cleanup_errors=True)
        root = Path(self._scratch.name if self._scratch else folder or "").expanduser().absolute()
        self._users = Users(spec, root, budget, forget_on_request, embedder)
        self._upkeep = upkeep
        self._has_agent = False
        self._agent_model: Model | str | None = None
        self._last_models: WeakValueDictionary[str, Model] = WeakValueDictionary()

    # As a dataclass, a capability would equal every other of its class.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __repr__(self) -> str:
        users = self._users
        return f"AgentMemory({users.spec.name!r}, folder={str(users.root)!r}, budget={users.budget})"

    async def messages_async(
        self, messages: Sequence[Any], user_id: str = NO_USER, conversation_id: str | None = None, cache: bool = False
    ) -> list[Any]:
        """Take a conversation so far, as OpenAI's or Anthropic's messages, and give those to send, in the same form.

        What is new in the list is remembered, so it is safe to call again with the same one. Keep adding to your own
        list, not to the one that is returned. With `cache`, the messages get Anthropic's cache marks.
        """
        return await self._call(user_id, conversation_id, lambda memory: dicts_to_send(memory, messages, cache))

    async def context_async(self, message: str, user_id: str = NO_USER, conversation_id: str | None = None) -> Context:
        """Get what to send with a message. Its `text` is all of it, ready for a prompt."""
        text = clean_text(message)
        return await self._call(user_named(user_id), conversation_id, lambda memory: memory.context(text))

    async def remember_async(
        self,
        message: str,
        reply: str,
        user_id: str = NO_USER,
        conversation_id: str | None = None,
        tools: Sequence[Mapping[str, Any]] = (),
    ) -> None:
        """Take in a finished turn. Each of `tools` is a call's `name`, `args` and `result`."""
        try:
            turn = Exchange(0).saying(Turn.model_validate({"user": message, "assistant": reply, "tools": tools}))
        except ValidationError as error:
            raise MemlabError(f"This turn cannot be remembered: {first_problem(error)}.") from None
        await self._call(user_id, conversation_id, lambda memory: memory.remember(turn))

    async def load_async(self, past: Past, user_id: str = NO_USER, conversation_id: str | None = None) -> None:
        """Take in a past conversation: a file that memlab can import, a list of messages, or what `export` gave."""
        user_id = user_named(user_id)  # a script may load its one user's past chats, each as a conversation
        await self._call(user_id, conversation_id, lambda memory: memory.load(past))

    async def export_async(self, user_id: str = NO_USER) -> dict[str, Any]:
        """List what is held about a user, as data for JSON: the strategy's `memories`, and the `turns`."""
        return await self._call(user_id, None, UserMemory.export, upkeep=False)

    async def forget_async(self, topic: str, user_id: str = NO_USER) -> list[str]:
        """Delete what is held about a topic, named in the words that the user had for it, and return what went."""
        if not (isinstance(topic, str) and topic.strip()):
            raise MemlabError(f'The topic is {topic!r}. Name it in words, such as "locker code".')
        return await self._call(user_id, None, lambda memory: memory.forget(clean_text(topic)), upkeep=False)

    async def end_session(self, user_id: str = NO_USER) -> None:
        """Do the upkeep that waits for a session's end. An hour's silence also ends one, at the next message."""
        await self._call(user_id, None, UserMemory.end_session)

    context, remember, load = _blocking(context_async), _blocking(remember_async), _blocking(load_async)
    messages = _blocking(messages_async)
    export, forget, end_session_sync = _blocking(export_async), _blocking(forget_async), _blocking(end_session)

    def erase(self, user_id: str = NO_USER) -> None:
        """Delete all that is held of this user. After an error, call it again to finish."""
        self._users.erase(user_named(user_id))

    async def erase_async(self, user_id: str = NO_USER) -> None:
        await asyncio.to_thread(self.erase, user_id)

    def close(self) -> None:
        """Let go of open files. Every turn is saved already, and upkeep that is cut short follows with the next."""
        self._users.close()

    async def close_async(self) -> None:
        await asyncio.to_thread(self.close)

    def for_agent(self, agent: AbstractAgent[Any, Any]) -> Self:
        # Where agents with different models share this memory, none of them serves everybody.
        agreed = not self._has_agent or agent.model is self._agent_model
        self._has_agent, self._agent_model = True, agent.model if agreed else None
        return self

    def get_default_conversation_id(self, run_id: str) -> str:
        return make_up_id(run_id)

    async def for_run(self, ctx: RunContext[Any]) -> AbstractCapability[Any]:
        given = NO_USER if ctx.user_id is None else ctx.user_id
        user_id, self._has_agent = user_named(given), True
        if model := ctx.model if isinstance(ctx.model, Model) else None:
            self._last_models[user_id] = model
        conversation = conversation_named(ctx.conversation_id)
        return AgentRun(UserMemory(self._users, user_id, conversation, self._upkeep_model(model)), ctx, given)

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    async def _call(
        self, user_id: str, conversation_id: str | None, work: Callable[[UserMemory], T], upkeep: bool = True
    ) -> T:
        conversation = conversation_named(conversation_id)
        user_id = user_named(user_id, conversation)
        if upkeep and self._upkeep == "agent" and not self._has_agent and self._users.spec.strategy.rewrites_text:
            raise MemlabError(
                "No agent has this memory yet, so no model can do its upkeep. "
                'Give it to an agent, or pass upkeep="extractive" or a model.'
            )
        model = self._upkeep_model(self._last_models.get(user_id)) if upkeep else UpkeepModel()
        memory = UserMemory(self._users, user_id, conversation, model)
        result = await memory.do(lambda: work(memory))
        if memory.unforgotten:
            raise memory.unforgotten
        return result

    def _upkeep_model(self, last: Model | None) -> UpkeepModel:
        """Choose the model for a user's upkeep: that of their last run, and never another user's."""
        if self._upkeep not in ("agent", "extractive"):
            self._upkeep = infer_model(self._upkeep)
            return UpkeepModel(self._upkeep)
        if self._upkeep == "agent" and last:
            return UpkeepModel(last, own=last is not self._agent_model)
        if self._upkeep == "agent" and self._has_agent:
            return UpkeepModel(infer_model(self._agent_model) if self._agent_model else None, assumed=True)
        return UpkeepModel("extractive")


def _spec_of(strategy: str | type[Strategy]) -> Spec:
    if isinstance(strategy, str):
        return parse_spec(strategy)
    if isinstance(strategy, type) and issubclass(strategy, Strategy) and hasattr(strategy, "id"):
        return Spec(strategy.id, strategy, strategy.Options())
    raise MemlabError(f'{strategy!r} is not a strategy. Give a name such as "fused", or a Strategy with an id.')
