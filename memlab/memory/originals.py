"""The provider's own messages of a turn: saved beside it, and sent again with only what the strategy has altered.

Providers cache a prompt by its exact bytes, call ids included, so a rebuilt turn is paid for anew.
"""

import json
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic_ai.messages import (
    CachePoint,
    FilePart,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    TextContent,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
    is_multi_modal_content,
)

from memlab.base.files import digest
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import ToolCall
from memlab.memory import recall
from memlab.memory.turn_messages import Messages, StepMessages, calls_in, rounds_of, unanswered_in
from memlab.models import dict_messages
from memlab.models.messages import FILE, Result, to_messages

_OF_ONE_RUN = ("system-prompt", "instruction-baseline", "instruction-delta", "instruction-digest")
"""Parts that say what the instructions were. Each run brings its own."""


@dataclass(frozen=True)
class Original:
    messages: Messages
    user: str
    assistant: str
    """Digests of the two texts as the strategy was given them, which tell whether it has altered them."""
    skipped: Collection[str]
    """The tools whose calls are among the messages but not in the exchange, such as that for typed output."""

    @classmethod
    def of(cls, step: StepMessages, skipped: Collection[str]) -> Self:
        return cls(step.messages, digest(step.exchange.user), digest(step.exchange.assistant), skipped)

    @classmethod
    def saved_with(cls, step: StepMessages, skipped: Collection[str]) -> Exchange:
        """Give a step's exchange with its messages, without files or anything else that the model was not sent."""
        return replace(step.exchange, original=cls.of(step, skipped)._as_json())

    def _as_json(self) -> str:
        messages = self._for_later_turns(self.messages)
        saved: dict[str, Any] = {"user": self.user, "assistant": self.assistant, "skipped": sorted(self.skipped)}
        saved["responses"] = _responses_in(messages)
        if sources := dict_messages.sources(self.messages):
            written = (dict_messages.write(message, dict_messages.form_of(sources)) for message in messages)
            saved["dicts"] = [dict_messages.to_save(one) for found in written for one in found]
        else:
            saved["messages"] = ModelMessagesTypeAdapter.dump_python(list(map(_to_save, messages)), mode="json")
        return json.dumps(saved, ensure_ascii=False).encode("utf-8", "replace").decode()

    @classmethod
    def read(cls, text: str, from_caller: Messages) -> Self:
        """Read an `Exchange.original`. The caller's own copy of the messages is preferred, for its files."""
        saved = json.loads(text)
        original = cls([], saved["user"], saved["assistant"], saved["skipped"])
        messages = original._for_later_turns(from_caller)
        if not messages or _responses_in(messages) != saved["responses"]:
            validate = ModelMessagesTypeAdapter.validate_python
            messages = dict_messages.read(saved["dicts"]) if "dicts" in saved else validate(saved["messages"])
        return replace(original, messages=messages)

    def as_kept(self, exchange: Exchange) -> list[ModelMessage]:
        """Give the messages that say what `exchange` says, which is this turn as the strategy now has it."""
        prompts, rounds = rounds_of(self.messages)
        if digest(exchange.user) != self.user:
            prompts = to_messages([replace(exchange, tools=(), assistant="", opens_session=False)])
        wanted, body, ids = deque(exchange.tools), [], []
        kept_ids = []
        for messages in rounds:
            results: dict[str, str | None] = {}
            for call_id, call in calls_in(messages, self.skipped):
                ids.append(call_id)
                if not (wanted and _same_call(wanted[0], call)):
                    results[call_id] = None
                    continue
                kept_ids.append(call_id)
                if (result := wanted.popleft().result) != call.result:
                    results[call_id] = result
            body += _with_results(messages, results)
        if wanted or digest(exchange.assistant) != self.assistant:
            known_ids = ids if len(ids) == len(exchange.tools) else kept_ids
            body = to_messages([replace(exchange, user="", opens_session=False)], call_ids=known_ids)
        return [*prompts, *body]

    def _for_later_turns(self, messages: Messages) -> list[ModelMessage]:
        """Leave out what a search of the memory found, which served one turn, and calls that have no result."""
        prompts, rounds = rounds_of(messages)
        kept = list(prompts)
        for found in rounds:
            calls = calls_in(found) if recall.NAME in self.skipped else []
            searches = [key for key, call in calls if call.name == recall.NAME and call.result != recall.NOTHING_FOUND]
            kept += _with_results(found, dict.fromkeys([*searches, *unanswered_in(found)]))
        return kept


def _responses_in(messages: Messages) -> int:
    return sum(isinstance(message, ModelResponse) for message in messages)


def _same_call(one: ToolCall, other: ToolCall) -> bool:
    return (one.name, one.args, one.failed) == (other.name, other.args, other.failed)


def _with_results(messages: Messages, results: dict[str, str | None]) -> list[ModelMessage]:
    """Give a round with these results, by call id, in place of its own. None drops the call as well."""
    if not results:
        return list(messages)
    dropped = {call_id for call_id, result in results.items() if result is None}
    calls = [part.tool_call_id for message in messages for part in message.parts if isinstance(part, ToolCallPart)]
    altered: list[ModelMessage] = []
    for message in messages:
        if isinstance(message, ModelResponse):
            altered.append(_without_calls(message, dropped))
        else:
            altered.append(_with_new_results(message, results, keep_attachment=calls[-1] not in results))
    return [message for message in altered if message.parts]


def _without_calls(response: ModelResponse, dropped: Collection[str]) -> ModelResponse:
    """Give a response without some of its calls.

    Only plain text and calls are left, since a provider ties its reasoning and item ids to the whole response.
    """
    calls = [call for call in response.tool_calls if call.tool_call_id not in dropped]
    if len(calls) == len(response.tool_calls):
        return response
    text = [TextPart(response.text)] if response.text else []
    return ModelResponse([*text, *(ToolCallPart(call.tool_name, call.args, call.tool_call_id) for call in calls)])


def _with_new_results(request: ModelRequest, results: dict[str, str | None], keep_attachment: bool) -> ModelRequest:
    parts: list[ModelRequestPart] = []
    for part in request.parts:
        if isinstance(part, Result) and part.tool_call_id in results:
            if (result := results[part.tool_call_id]) is not None:
                outcome = part.outcome if isinstance(part, ToolReturnPart) else "failed"
                parts.append(ToolReturnPart(part.tool_name or "", result, part.tool_call_id, outcome=outcome))
        elif keep_attachment or not isinstance(part, UserPromptPart):
            parts.append(part)
    return request if parts == list(request.parts) else ModelRequest(parts)


def _to_save(message: ModelMessage) -> ModelMessage:
    if isinstance(message, ModelResponse):
        return replace(message, parts=[TextPart(FILE) if isinstance(p, FilePart) else p for p in message.parts])
    parts = []
    for part in message.parts:
        if isinstance(part, ToolReturnPart):
            part = replace(part, content=_content_as_sent(part), metadata=None)
        elif isinstance(part, UserPromptPart) and not isinstance(part.content, str):
            items = [item.content if isinstance(item, TextContent) else item for item in part.content]
            part = replace(part, content=[_unless_file(item) for item in items if not isinstance(item, CachePoint)])
        if part.part_kind not in _OF_ONE_RUN:
            parts.append(part)
    return replace(message, parts=parts, instructions=None, metadata=None)


def _content_as_sent(part: ToolReturnPart) -> Any:
    """Give a result as plain data, without the fields that its model excludes."""
    items = [_unless_file(item) for item in part.content_items(mode="jsonable", wrap_if_error=False)]
    if part.outcome == "retried" and not part.files:
        return items[0]
    if isinstance(part.content, list) or len(items) != 1:
        return items
    # A tuple or a set is sent as one text, where a list would be sent item by item.
    return part.model_response_str(wrap_if_error=False) if isinstance(items[0], list) else items[0]


def _unless_file(item: Any) -> Any:
    return FILE if is_multi_modal_content(item) else item
