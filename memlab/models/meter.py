"""The one meter: every model call passes through it to be counted, retried, capped and journalled."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from pydantic_ai.exceptions import ModelAPIError
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from memlab.context import Count
from memlab.errors import CallFailed, ContextOverflow, MemlabError, RunStopped
from memlab.files import digest
from memlab.formatting import money
from memlab.models.calls import Call
from memlab.models.connection import Connection
from memlab.models.failures import plain_error, unreachable, worth_retrying
from memlab.models.journal import Journal
from memlab.models.messages import instructions_of, message_lines, schemas_of
from memlab.models.prices import Price
from memlab.settings import timeout_seconds

T = TypeVar("T")

BACK_OFF_SECONDS = (0.5, 2.0, 8.0, 20.0)
LONGEST_WAIT_SECONDS = 60
UNREACHABLE_LIMIT = 2
# Vocabularies differ by far less than this; a server that reports fewer tokens has cut the prompt.
CUT_BELOW_SHARE, CUT_FROM_TOKENS = 0.6, 1500


@dataclass
class Account:
    """What all the meters of one run share."""

    connection: Connection
    count: Count
    price: Price | None = None
    max_spend: float | None = None
    journal: Journal | None = None
    spent: float = 0
    reserved: float = 0
    stopped: RunStopped | None = None
    answered: bool = False
    failed: bool = False
    unreachable: int = 0
    first_call: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def refused(self) -> bool:
        """The model turned the run away at its first call."""
        return self.failed and self.stopped is not None and not self.answered

    def check(self) -> None:
        if self.stopped:
            raise self.stopped

    def cost(self, input_tokens: int, output_tokens: int) -> float:
        return self.price.cost(input_tokens, output_tokens) if self.price else 0


class Meter(WrapperModel):
    def __init__(
        self,
        wrapped: Model,
        account: Account,
        role: str,
        calls: list[Call],
        owner: str = "",
        context_limit: int | None = None,
    ) -> None:
        """A prompt above `context_limit` overflows, as it would on a smaller model."""
        super().__init__(wrapped)
        self._account, self._role, self._calls, self._owner = account, role, calls, owner
        self._context_limit = context_limit
        self.offered: list[ToolDefinition] = []
        """The tools of its latest request."""

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        prompt, tokens = self._measure(messages, model_request_parameters)
        journal, key = self._account.journal, f"{self._owner}:{digest(self._role, *prompt)}"
        if journal and (earlier := journal.take(key)):
            return self._record(tokens, earlier, resumed=True)
        response = await self._send(
            tokens, lambda: self.wrapped.request(messages, model_settings, model_request_parameters)
        )
        if journal:
            journal.add(key, response)
        return self._record(tokens, response)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: Any = None,
    ) -> AsyncGenerator[StreamedResponse]:
        _, tokens = self._measure(messages, model_request_parameters)
        settings: ModelSettings = {"timeout": timeout_seconds(), **(model_settings or {})}
        async with AsyncExitStack() as stack:
            stream = await self._send(
                tokens,
                lambda: stack.enter_async_context(
                    self.wrapped.request_stream(messages, settings, model_request_parameters, run_context)
                ),
            )
            try:
                yield stream
                if self._cut_short(stream.get()):
                    raise CallFailed("The reply was cut off before its end. Try again.")
            except BaseException as error:
                with suppress(ContextOverflow):  # the provider charges for a broken reply too
                    self._record(tokens, stream.get())
                if isinstance(error, (ModelAPIError, *stream.get_stream_cancel_errors())):
                    raise plain_error(cast(Exception, error), self._account.connection) from None
                raise
        self._record(tokens, stream.get())

    def _measure(self, messages: list[ModelMessage], parameters: ModelRequestParameters) -> tuple[list[str], int]:
        self.offered = parameters.function_tools
        prompt = [instructions_of(parameters), schemas_of(parameters), *message_lines(messages)]
        tokens = sum(map(self._account.count, prompt))
        if self._context_limit and tokens > self._context_limit:
            raise ContextOverflow(f"The prompt of {tokens:,} tokens is over the limit of {self._context_limit:,}.")
        return prompt, tokens

    def _cut_short(self, response: ModelResponse) -> bool:
        """A stream can end without an error and without its last events."""
        if response.state == "incomplete" and not response.finish_reason:
            return True
        # pydantic-ai fills in a missing finish reason for OpenAI's format; the server's own is in the details.
        said_why = "finish_reason" in (response.provider_details or {})
        return not (self._account.connection.builtin or said_why or response.usage.input_tokens)

    async def _send(self, tokens: int, attempt: Callable[[], Awaitable[T]]) -> T:
        account = self._account
        account.check()
        if account.connection.builtin:
            return await attempt()
        if not account.answered:
            async with account.first_call:  # alone, so that a wrong key is tried once
                if not account.answered:
                    return await self._within_cap(tokens, attempt)
        return await self._within_cap(tokens, attempt)

    async def _within_cap(self, tokens: int, attempt: Callable[[], Awaitable[T]]) -> T:
        account = self._account
        least = account.cost(tokens, 0)
        if account.max_spend is not None and account.spent + account.reserved + least > account.max_spend:
            account.stopped = account.stopped or RunStopped(
                f"The spending cap of {money(account.max_spend)} was reached ({money(account.spent)} spent). "
                "What was finished is kept; raise the cap to go on from there."
            )
        account.reserved += least
        try:
            return await self._with_retries(attempt)
        finally:
            account.reserved -= least

    async def _with_retries(self, attempt: Callable[[], Awaitable[T]]) -> T:
        account = self._account
        waits = list(BACK_OFF_SECONDS)
        while True:
            account.check()
            try:
                async with asyncio.timeout(timeout_seconds()):
                    result = await attempt()
            except Exception as error:
                # Waiting mends a busy server, seldom an absent one.
                patience = 1 if unreachable(error) else len(BACK_OFF_SECONDS)
                if not worth_retrying(error) or len(BACK_OFF_SECONDS) - len(waits) >= patience:
                    raise self._failure(error) from None
                wait, asked = waits.pop(0), getattr(error, "retry_after", None)
                await asyncio.sleep(min(wait if asked is None else asked, LONGEST_WAIT_SECONDS))
            else:
                account.answered, account.unreachable = True, 0
                return result

    def _failure(self, error: Exception) -> MemlabError:
        account = self._account
        failure = plain_error(error, account.connection)
        account.failed = True
        if unreachable(error):
            account.unreachable += 1
            if not account.answered or account.unreachable >= UNREACHABLE_LIMIT:
                failure = RunStopped(str(failure))
        if isinstance(failure, RunStopped):
            account.stopped = account.stopped or failure
        return failure

    def _record(self, tokens: int, response: ModelResponse, resumed: bool = False) -> ModelResponse:
        account = self._account
        written = sum(map(account.count, message_lines([response])))
        call = Call(role=self._role, input_tokens=tokens, output_tokens=written, resumed=resumed)
        if response.usage.input_tokens:
            call.reported_input, call.reported_output = response.usage.input_tokens, response.usage.output_tokens
        self._calls.append(call)
        if not resumed:
            account.spent += account.cost(call.reported_input or tokens, call.reported_output or written)
        may_cut = account.connection.base_url and tokens >= CUT_FROM_TOKENS
        if may_cut and call.reported_input and call.reported_input < CUT_BELOW_SHARE * tokens:
            raise ContextOverflow(
                f"The server read only {call.reported_input:,} of about {tokens:,} tokens, so it cut the prompt. "
                "Raise its context size (num_ctx in Ollama)."
            )
        return response
