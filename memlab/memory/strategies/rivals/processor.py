"""A pydantic-ai history processor or compaction capability as a strategy. pydantic-ai itself runs it."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import groupby, takewhile
from typing import Any, cast

from pydantic_ai import Agent, RunContext
from pydantic_ai.capabilities import AbstractCapability, NativeCompaction, ProcessHistory
from pydantic_ai.messages import (
    CompactionPart,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    TextPart,
)
from pydantic_ai.models import ModelRequestContext, ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from memlab.base import formats
from memlab.base.errors import MemlabError
from memlab.base.files import digest, safe_name, write_atomic
from memlab.conversation.context import Context, Exchange, Note
from memlab.conversation.scenario import Speakers
from memlab.memory.strategies.parts.base import Strategy
from memlab.memory.strategies.parts.packing import within_budget
from memlab.memory.upkeep.borrowed import BorrowedModel
from memlab.models.messages import from_messages, message_lines, to_messages

Messages = list[ModelMessage]
_AGENTS_OWN = "memlab_agents_request"
_FIRST, _TICK = datetime(1970, 1, 2, tzinfo=UTC), timedelta(seconds=1)


class Processor(Strategy):
    """What a pydantic-ai history processor leaves of the conversation.

    ```python
    class LastSix(Processor):
        '''The last six messages.'''

        id = "last-six"

        def processor(self):
            return lambda messages: messages[-7:]
    ```
    """

    takes_requests_to_forget = False

    @abstractmethod
    def processor(self) -> Any:
        """Give a history processor function, a capability, or a list of them. `ctx.model` is the run's model."""

    def open(self) -> None:
        given = self.processor()
        self._agent = Agent(capabilities=_capabilities(given if isinstance(given, list | tuple) else [given]))
        self._path = self.kit.folder / f"{self.kit.of_conversation('processed')}.{safe_name(self.kit.user_id)}.json"
        self._start_again()

    def remember(self, exchange: Exchange) -> None:
        self._catch_up()

    def context(self, message: str, budget: int | None) -> Context:
        self._catch_up()
        coming = self.kit.situation(message).step or Exchange(0, message or "…")
        _, sent = self._after(coming)
        return within_budget(as_context(sent, self.history, coming), budget, self.kit.count)

    def stored(self) -> list[Note]:
        return as_context(self._messages, self.history).pieces() if self._source is self.history else []

    def restore(self, exchanges: Sequence[Exchange]) -> None:
        """Load the processed messages, as an application would, so that no summary is paid for again."""
        self.kit.persisted.add(self._path)
        self.history.extend(exchanges)
        if self._path.exists():
            saved = formats.PROCESSED.upgraded(json.loads(self._path.read_bytes()), self._path)
            if saved["turns"] == self._digest_of(saved["taken"]):
                self._taken = saved["taken"]
                self._messages: Messages = ModelMessagesTypeAdapter.validate_python(saved["messages"])

    def forget(self, topic: str) -> None:
        """Process the turns that are left anew, since a summary may hold the topic in other words."""
        self._path.unlink(missing_ok=True)
        self._start_again()

    def _start_again(self) -> None:
        self._source, self._taken = self.history, 0
        self._messages = []
        self._processed: dict[tuple[str, ...], tuple[Messages, Messages]] = {}

    def _catch_up(self) -> None:
        if self._source is not self.history:
            self._start_again()
        for exchange in self.history[self._taken :]:
            self._messages, _ = self._after(exchange)
            self._taken, self._processed = self._taken + 1, {}
            if self.options.persist and self._taken == len(self.history):
                messages = ModelMessagesTypeAdapter.dump_python(self._messages, mode="json")
                saved = {"taken": self._taken, "turns": self._digest_of(self._taken), "messages": messages}
                write_atomic(self._path, json.dumps(formats.PROCESSED.stamp | saved))

    def _digest_of(self, turns: int) -> str:
        return digest(*(exchange.body for exchange in self.history[:turns]))

    def _after(self, exchange: Exchange) -> tuple[Messages, Messages]:
        """Give the agent's history once this exchange has happened, and what its last request sent.

        A request is processed once, though it is asked for as a context and then remembered.
        """
        kept, sent, new = self._messages, self._messages, numbered(exchange, self._taken)
        for count, message in enumerate(new, 1):
            kept = [*kept, message]
            if isinstance(message, ModelRequest):
                key = tuple(message_lines(new[:count]))
                kept, sent = self._processed[key] = self._processed.get(key) or self._process(kept)
        return kept, sent

    def _process(self, messages: Messages) -> tuple[Messages, Messages]:
        model, calls = _Listener(lambda: self.kit.upkeep), self.kit.upkeep.calls
        booked, settings = len(calls), cast(ModelSettings, {_AGENTS_OWN: True})
        # Copies, since a processor may change messages in place, and a probe must leave no trace.
        run = self._agent.run_sync(message_history=deepcopy(messages), model=model, model_settings=settings)
        if run.usage.requests > 1 and len(calls) == booked:  # it called a model of its own, and counted that
            self.kit.report_usage(run.usage.input_tokens, run.usage.output_tokens)
        return run.all_messages()[:-1], model.sent


class _Listener(BorrowedModel):
    """Records the agent's own request without sending it. Any other call is the processor's, and is really made."""

    sent: Messages

    async def request(
        self,
        messages: Messages,
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        if _AGENTS_OWN not in (model_settings or {}):
            return await super().request(messages, model_settings, model_request_parameters)
        if any(name.endswith("context_management") for name in model_settings or {}):
            raise MemlabError(_ON_THE_SERVER)
        self.sent = messages
        return ModelResponse([TextPart("…")])


class _KeepEdits(AbstractCapability[Any]):
    """Makes a capability's edits last.

    Up to 0.36, pydantic-ai-harness counts on its edits to last, as they did in the pydantic-ai of its day.
    """

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        ctx.messages[:] = request_context.messages
        return request_context


_ON_THE_SERVER = "Compaction on a provider's server cannot be replayed. Enter a capability that edits the messages."


def _capabilities(given: Sequence[Any]) -> list[AbstractCapability[Any]]:
    found: list[AbstractCapability[Any]] = []
    for item in given:
        if isinstance(item, NativeCompaction):
            raise MemlabError(_ON_THE_SERVER)
        if not (isinstance(item, AbstractCapability) or callable(item)):
            raise MemlabError(f"processor() gave {item!r}. Give a function, a capability, or a list of them.")
        found.append(item if isinstance(item, AbstractCapability) else ProcessHistory(item))
        if hasattr(item, "compact") and any(b.__module__.startswith("pydantic_ai_harness") for b in type(item).__mro__):
            found.append(_KeepEdits())
    return found


def numbered(exchange: Exchange, number: int) -> list[ModelMessage]:
    """Write a turn as messages that carry its number, so that they can be traced whatever a processor does to them.

    The number is in the timestamp, which outlasts copying, merging and saving. Date and speakers are put back later.
    """
    plain = replace(exchange, position=number, opens_session=False, speakers=Speakers())
    messages = to_messages([plain], for_provider=False)
    for message in messages:
        for stamped in [message] if isinstance(message, ModelResponse) else message.parts:
            stamped.timestamp = _FIRST + number * _TICK  # type: ignore[union-attr]
    return messages


def as_context(messages: Sequence[ModelMessage], turns: Sequence[Exchange], coming: Exchange | None = None) -> Context:
    """Give all but the `coming` message or step. What is no part of a turn, such as a summary, becomes a note."""
    own = set(message_lines(numbered(coming, len(turns)))) if coming else set()
    parts = list(_parts(messages, len(turns)))
    ending = list(takewhile(lambda part: part[0] == len(turns), reversed(parts)))
    if not ending:  # the processor made the messages anew
        ending = list(takewhile(lambda part: part[0] is None and own.issuperset(_lines(part[1])), reversed(parts)))
    start = next((n for n, (number, _) in enumerate(parts) if number == len(turns)), len(parts) - len(ending))
    added = [Note(text) for number, part in parts[start:] if number is None for text in _texts(part, own)]
    stable: list[Note] = []
    history: list[Exchange] = []
    for number, group in groupby(parts[:start], lambda part: part[0]):
        group_messages = [message for _, message in group]
        if number is None:  # it keeps its place, so the turns before it become notes too
            stable += Context(history=history).pieces()
            stable += [Note(text) for message in group_messages for text in _texts(message)]
            history = []
        else:
            history.append(_exchange(group_messages, turns[number]))
    return Context(stable, history, added)


def _parts(messages: Sequence[ModelMessage], last: int) -> Iterator[tuple[int | None, ModelMessage]]:
    """Give each response and each part of a request, with the number of its turn if it has one."""
    for message in messages:
        if isinstance(message, ModelResponse):
            yield _number(message, last), message
        else:
            yield from ((_number(part, last), ModelRequest([part])) for part in message.parts)


def _number(stamped: object, last: int) -> int | None:
    number = round((getattr(stamped, "timestamp", None) or _FIRST - _TICK).timestamp() - _FIRST.timestamp())
    return number if 0 <= number <= last else None


def _exchange(messages: Sequence[ModelMessage], turn: Exchange) -> Exchange:
    left = from_messages(messages, turn)
    return turn if (left.user, left.tools, left.assistant) == (turn.user, turn.tools, turn.assistant.strip()) else left


def _lines(message: ModelMessage) -> list[str]:
    summaries = [f"{part.content}\n" for part in message.parts if isinstance(part, CompactionPart) and part.content]
    return summaries + message_lines([message])


def _texts(message: ModelMessage, but: set[str] | frozenset[str] = frozenset()) -> list[str]:
    return [text.removesuffix("\n") for text in _lines(message) if text and text not in but]
