"""The one meter: every model call passes through it to be counted, retried, capped and journalled."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pydantic_ai.exceptions import ModelAPIError
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from memlab.base.errors import CallFailed, ContextOverflow, MemlabError, RunStopped
from memlab.base.files import digest
from memlab.base.settings import timeout_seconds
from memlab.models import failures, self_hosted
from memlab.models.account import Account
from memlab.models.cache_marks import with_cache_marks
from memlab.models.calls import Call
from memlab.models.messages import instructions_of, message_lines, schemas_of

T = TypeVar("T")

BACK_OFF_SECONDS = (0.5, 2.0, 8.0, 20.0)
LONGEST_WAIT_SECONDS = 60
THINKING_TOKENS = 8000
"""The room that a reasoning model gets on top of a call's own limit."""
_USUAL_LIMIT, _CHECK_LIMIT = 4000, 16
_CACHED_ROLES = ("answer", "reply")  # no two upkeep calls begin alike for long, so marking them would only cost more


@dataclass
class _Prepared:
    messages: list[ModelMessage]
    settings: ModelSettings
    parameters: ModelRequestParameters
    tokens: int
    limit: int
    """The most output that it asks for."""
    held_back: bool = False
    """The spending cap left less than that."""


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
        account = self._account
        request, key = self._prepare(messages, model_settings, model_request_parameters)
        if account.journal and (earlier := account.journal.take(key)):
            self._calls.append(self._call(request, earlier).model_copy(update={"resumed": True}))
            return earlier
        had_room = account.thinks
        response = await self._whole(request, self._calls)
        # A thought that is cut off can look like any other text, so only a try with more room can tell.
        if response.finish_reason == "length" and not (had_room or request.held_back or account.never_finishes):
            account.aside.append(self._calls.pop())
            request.limit += THINKING_TOKENS
            response = await self._whole(request, self._calls)
            account.thinks |= failures.was_thinking(response)
            account.never_finishes = response.finish_reason == "length"
        await self._accept(request, response)
        if account.journal:
            account.journal.add(key, response)
        return response

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: Any = None,
    ) -> AsyncGenerator[StreamedResponse]:
        settings: ModelSettings = {"timeout": timeout_seconds(), **(model_settings or {})}
        request, _ = self._prepare(messages, settings, model_request_parameters)
        async with AsyncExitStack() as stack:
            stream = await self._send(
                request,
                stack,
                lambda settings: stack.enter_async_context(
                    self.wrapped.request_stream(request.messages, settings, request.parameters, run_context)
                ),
            )
            try:
                yield stream
            except Exception as error:
                if isinstance(error, (ModelAPIError, *stream.get_stream_cancel_errors())):
                    raise failures.plain_error(error, self._account.connection) from None
                raise
            finally:  # the provider charges for a broken reply too
                self._pay(request, stream.get(), self._calls)
        if self._broke_off(stream.get()):
            raise CallFailed("The reply was cut off before its end. Try again.")
        await self._accept(request, stream.get())

    def _prepare(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters
    ) -> tuple[_Prepared, str]:
        """Give the request as this server needs it, and its key in the journal."""
        account = self._account
        self.offered = parameters.function_tools
        prompt = [instructions_of(parameters), schemas_of(parameters), *message_lines(messages)]
        tokens = sum(map(account.count, prompt))
        if self._context_limit and tokens > self._context_limit:
            raise ContextOverflow(f"The prompt of {tokens:,} tokens is over the limit of {self._context_limit:,}.")
        settings = settings or {}
        limit = settings.get("max_tokens", _USUAL_LIMIT)
        if account.thinks:
            limit += THINKING_TOKENS
        if account.connection.self_hosted:
            messages = self_hosted.alternating(messages)
        elif self._role in _CACHED_ROLES:
            messages, settings = with_cache_marks(self.model_name, messages, settings, self._role == "reply")
        return _Prepared(messages, settings, parameters, tokens, limit), f"{self._owner}:{digest(self._role, *prompt)}"

    async def _accept(self, request: _Prepared, response: ModelResponse) -> None:
        """Raise unless the server read all of the prompt and finished its reply."""
        account, call = self._account, self._call(request, response)
        call.input_tokens -= account.count(schemas_of(request.parameters))  # a template without tools leaves them out
        if account.connection.self_hosted and (self_hosted.surely_cut(call) or await self._found_cut(request, call)):
            raise ContextOverflow(
                f"The server cut the prompt to fit: it read {call.reported_input:,} tokens, and left out the rest. "
                "Raise its context size (OLLAMA_CONTEXT_LENGTH or num_ctx in Ollama)."
            )
        if request.held_back and response.finish_reason == "length":
            raise account.stop_at_cap()
        if failure := failures.unfinished(response, account.connection.model):
            raise failure

    async def _found_cut(self, request: _Prepared, call: Call) -> bool:
        account = self._account
        if not self_hosted.perhaps_cut(call, account):
            return False
        longer = replace(request, messages=self_hosted.with_longer_start(request.messages), limit=1)
        with suppress(CallFailed):  # a server that refuses a long prompt does not cut one
            if (await self._whole(longer, account.aside)).usage.input_tokens == call.reported_input:
                return True
        account.longest_uncut = max(account.longest_uncut, call.input_tokens)
        return False

    def _broke_off(self, response: ModelResponse) -> bool:
        """Say whether a stream ended before its last events, which can happen without an error."""
        if response.state == "incomplete" and not response.finish_reason:
            return True
        # pydantic-ai fills in a missing finish reason for OpenAI's format; the server's own is in the details.
        said_why = "finish_reason" in (response.provider_details or {})
        return not (self._account.connection.builtin or said_why or response.usage.input_tokens)

    async def _whole(self, request: _Prepared, calls: list[Call]) -> ModelResponse:
        async with AsyncExitStack() as stack:
            response = await self._send(
                request, stack, lambda settings: self.wrapped.request(request.messages, settings, request.parameters)
            )
            self._pay(request, response, calls)
        return response

    async def _send(
        self, request: _Prepared, stack: AsyncExitStack, attempt: Callable[[ModelSettings], Awaitable[T]]
    ) -> T:
        """Make a call, with retries. It holds its turn, and the money set aside for it, until `stack` closes."""
        account = self._account
        account.check()
        if account.connection.builtin:
            return await attempt(request.settings)
        allowed = await stack.enter_async_context(account.admitted(request.tokens, request.limit))
        request.held_back = allowed < request.limit
        settings: ModelSettings = {**request.settings, "max_tokens": allowed}
        waits, alone, checked = list(BACK_OFF_SECONDS), account.one_at_a_time or not account.answered, False
        while True:
            account.check()
            try:
                async with asyncio.timeout(timeout_seconds()):
                    result = await attempt(settings)
            except Exception as error:
                asked = getattr(error, "retry_after", None)
                # Waiting mends a busy server, seldom an absent one.
                patient = waits and not (failures.unreachable(error) and len(waits) < len(BACK_OFF_SECONDS))
                if "max_tokens" in settings and failures.blames_output_limit(error, allowed):
                    del settings["max_tokens"]  # the server then allows what it has room for, which is less
                elif failures.may_be_crowded(error) and not alone:
                    account.one_at_a_time = True
                    await stack.aclose()
                    return await self._send(request, stack, attempt)
                elif failures.worth_retrying(error) and patient and (asked or 0) <= LONGEST_WAIT_SECONDS:
                    usual = waits.pop(0)
                    await self._wait(error, usual if asked is None else asked)
                elif failures.rate_limited(error) and not checked:
                    await self._stop_if_all_is_limited()
                    checked = True
                else:
                    raise self._failure(error) from None
            else:
                account.answered, account.failed_in_a_row, account.waiting = True, 0, ""
                return result

    async def _wait(self, error: Exception, seconds: float) -> None:
        account = self._account
        trouble = "is limiting the rate" if failures.rate_limited(error) else "is failing"
        account.waiting = f"{failures.server_of(account.connection)} {trouble}; waiting {seconds:g} s"
        await asyncio.sleep(seconds)

    async def _stop_if_all_is_limited(self) -> None:
        """Stop the run if even a tiny request is rate-limited. If that passes, the real one was only too large."""
        account = self._account
        account.check()
        tiny = _Prepared([ModelRequest([UserPromptPart("Say OK.")])], {}, ModelRequestParameters(), 5, _CHECK_LIMIT)
        try:
            async with asyncio.timeout(timeout_seconds()):
                response = await self.wrapped.request(tiny.messages, {"max_tokens": tiny.limit}, tiny.parameters)
        except Exception as error:
            if failures.rate_limited(error):
                account.failed = True
                server, said = failures.server_of(account.connection), failures.words_of(error, account.connection)
                reason = f"{server} keeps limiting the rate: {said}. What was finished is kept; try again later."
                raise account.stop(RunStopped(reason)) from None
        else:
            account.answered, account.failed_in_a_row = True, 0
            self._pay(tiny, response, account.aside)

    def _failure(self, error: Exception) -> MemlabError:
        account = self._account
        failure = failures.plain_error(error, account.connection)
        account.failed, account.waiting = True, ""
        account.failed_in_a_row += 1
        if failures.ends_the_run(error, account.answered, account.failed_in_a_row):
            failure = RunStopped(str(failure))
        if isinstance(failure, RunStopped):
            account.stop(failure)
        return failure

    def _pay(self, request: _Prepared, response: ModelResponse, calls: list[Call]) -> None:
        calls.append(call := self._call(request, response))
        self._account.pay(call)

    def _call(self, request: _Prepared, response: ModelResponse) -> Call:
        written, usage = sum(map(self._account.count, message_lines([response]))), response.usage
        call = Call(role=self._role, input_tokens=request.tokens, output_tokens=written)
        if usage.input_tokens:
            call.reported_input, call.reported_output = usage.input_tokens, usage.output_tokens
            call.cache_read, call.cache_write = usage.cache_read_tokens, usage.cache_write_tokens
        return call
