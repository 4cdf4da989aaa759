"""What a provider's error means for a run: try again, fail this call, or stop."""

import re

from pydantic_ai import exceptions as ai

from memlab.errors import CallFailed, ContextOverflow, MemlabError, RunStopped
from memlab.formatting import clipped
from memlab.models.connection import Connection

_TOO_LONG = re.compile(r"context[ _](length|size|window)|too (long|many tokens)|maximum.{0,20}tokens", re.IGNORECASE)
_PASSING = (ai.ModelRateLimitError, ai.ModelUnavailableError, ai.ModelServerError, ai.ModelConnectionError)


class Rejected(CallFailed):
    """The server will not take this kind of request; another kind may do."""


def worth_retrying(error: Exception) -> bool:
    return isinstance(error, _PASSING) and not isinstance(error, ai.ModelTimeoutError | ai.ModelQuotaExceededError)


def unreachable(error: Exception) -> bool:
    return isinstance(error, ai.ModelConnectionError | TimeoutError)


def plain_error(error: Exception, connection: Connection) -> MemlabError:
    if isinstance(error, MemlabError):
        return error
    server = connection.base_url or f"The provider of {connection.model}"
    body = getattr(error, "body", None)
    if isinstance(body, dict):
        inner = body.get("error", body)
        body = inner.get("message", inner) if isinstance(inner, dict) else inner
    said = clipped(connection.without_key(str(body or error)), 200).rstrip(".")
    status = getattr(error, "status_code", None)
    if isinstance(error, ai.ModelAuthenticationError) or status in (401, 403):
        return RunStopped(f"{server} refused the API key. Check the key, and that it may use {connection.model}.")
    if isinstance(error, ai.ModelQuotaExceededError):
        return RunStopped(f"{server} says that the account's quota is used up. Add credit, or choose another model.")
    if isinstance(error, ai.ModelNotFoundError):
        return RunStopped(f"{server} does not know the model {connection.model}. Check its name and the base URL.")
    if isinstance(error, ai.ModelRequestRejectedError):
        overflow = isinstance(error, ai.ModelContextWindowExceededError) or status == 413 or _TOO_LONG.search(said)
        if overflow:
            return ContextOverflow(f"The prompt is too long for {connection.model}: {said}.")
        return Rejected(f"{server} rejected the request: {said}.")
    if isinstance(error, TimeoutError | ai.ModelTimeoutError):
        return CallFailed(f"{server} did not answer in time. Check that it is running, or raise MEMLAB_TIMEOUT.")
    if isinstance(error, ai.ModelConnectionError):
        return CallFailed(f"{server} cannot be reached, or cut the connection. Check that it is running.")
    if isinstance(error, ai.ModelRateLimitError):
        return CallFailed(f"{server} is still limiting the rate after several waits. Try again later.")
    return CallFailed(f"The call to {connection.model} failed{f' with status {status}' if status else ''}: {said}.")
