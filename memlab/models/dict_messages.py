"""Message dictionaries in the form of OpenAI's Chat Completions or Anthropic's Messages, to pydantic-ai's and back.

A message that is read keeps its dictionary in its metadata, so that one which nothing has altered is written as it was.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    SystemPromptPart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from memlab.base.errors import MemlabError
from memlab.models.messages import (
    ADDED_MEMORY,
    FILE,
    RETRIEVED,
    Result,
    arguments_of,
    call_line,
    prompt_texts,
    result_line,
    result_of,
)

Dict = dict[str, Any]
Form = Literal["openai", "anthropic"] | None
"""None where the messages are valid in both forms, as plain text is."""

MEMORY_HEADING = "[From your memory]\n"
"""Opens each text that memlab adds, so that it is not taken for the user's words if it is handed back."""
_SOURCE = "memlab_dict"
_THINKING = ("thinking", "redacted_thinking")
_OPENAI_FILES, _ANTHROPIC_FILES = ("image_url", "input_audio", "file"), ("image", "document")
_ROLES = ("system", "developer", "user", "assistant", "tool")


def read(messages: Any, last_time: Sequence[ModelMessage] = ()) -> list[ModelMessage]:
    """Read dictionaries, or the clients' own response objects. What is as it was `last_time` is not read again."""
    if not isinstance(messages, list | tuple) or not messages:
        raise MemlabError("Give the conversation so far as a list of messages, with at least the user's new one.")
    found: list[ModelMessage] = []
    tools: dict[str, str] = {}
    for number, given in enumerate(messages):
        try:
            is_known = number < len(last_time) and given == _source_of(last_time[number])
            message = last_time[number] if is_known else _read(plain(given), tools)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise MemlabError(
                f"Message {number + 1} is not in the form of OpenAI's Chat Completions or Anthropic's Messages. "
                f"Give dictionaries with a `role` ({', '.join(_ROLES)}) and a `content`."
            ) from None
        tools.update((part.tool_call_id, part.tool_name) for part in message.parts if isinstance(part, ToolCallPart))
        if message.parts or isinstance(message, ModelResponse):
            found.append(message)
    return found


def form_of(messages: Sequence[Dict]) -> Form:
    for number, message in enumerate(messages):
        kinds = {block["type"] for block in _blocks(message)}
        leads = message["role"] == "system" and not number
        if leads or message["role"] in ("developer", "tool") or "tool_calls" in message or kinds & set(_OPENAI_FILES):
            return "openai"
        if kinds - {"text", "refusal"}:
            return "anthropic"
    return None


def sources(messages: Iterable[ModelMessage]) -> list[Dict]:
    """Give the dictionaries that these messages were read from."""
    return list(filter(None, map(_source_of, messages)))


def write(message: ModelMessage, form: Form) -> list[Dict]:
    """Give a message in this form. The results of several calls are several dictionaries in OpenAI's."""
    source = _source_of(message)
    if source is None or (source["role"] != "system" and form_of([source]) not in (None, form)):
        return _response(message, form) if isinstance(message, ModelResponse) else _request(message, form)
    if memory := (message.metadata or {}).get(ADDED_MEMORY):
        return [{**source, "content": [_text(memory_text(memory)), *_blocks(source)]}]
    blocks = [block for block in _blocks(source) if block["type"] not in _THINKING]
    if len(blocks) == len(_blocks(source)) or any(isinstance(part, ThinkingPart) for part in message.parts):
        return [source]
    return [{**source, "content": blocks}] if blocks else []


def memory_text(text: str) -> str:
    return MEMORY_HEADING + text


def joined(first: list[Dict], rest: list[Dict]) -> list[Dict]:
    """Give both lists as one, without two user messages in a row where they meet, which some servers refuse."""
    if first and rest and first[-1]["role"] == rest[0]["role"] == "user":
        return [*first[:-1], {**rest[0], "content": [*_blocks(first[-1]), *_blocks(rest[0])]}, *rest[1:]]
    return [*first, *rest]


def marked(message: Dict) -> Dict:
    """Give this message with Anthropic's cache mark on its last block that can take one."""
    blocks = _blocks(message)
    for number in reversed(range(len(blocks))):
        if blocks[number]["type"] not in _THINKING:
            blocks[number] = {**blocks[number], "cache_control": {"type": "ephemeral"}}
            return {**message, "content": blocks}
    return message


def unmarked(message: Dict) -> Dict:
    if not any("cache_control" in block for block in _blocks(message)):
        return message
    blocks = [{key: value for key, value in block.items() if key != "cache_control"} for block in _blocks(message)]
    return {**message, "content": blocks}


def to_save(message: Dict) -> Dict:
    """Give a message, or a tool's result within one, without its files and cache marks."""
    if not isinstance(message.get("content"), list):
        return message
    blocks = []
    for block in _blocks(unmarked(message)):
        if block["type"] in (*_OPENAI_FILES, *_ANTHROPIC_FILES):
            block = _text(FILE)
        blocks.append(to_save(block) if block["type"] == "tool_result" else block)
    return {**message, "content": blocks}


def _source_of(message: ModelMessage) -> Dict | None:
    return (message.metadata or {}).get(_SOURCE)


def plain(value: Any) -> Any:
    """Give a copy that is made of dictionaries and lists alone."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_unset=True, by_alias=True)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def _text(text: str) -> Dict:
    return {"type": "text", "text": text}


def _blocks(message: Dict) -> list[Dict]:
    content = message.get("content") or []
    return [_text(content)] if isinstance(content, str) else list(content)


def _texts(blocks: Iterable[Dict]) -> list[str]:
    return [block["text"] if block["type"] == "text" else FILE for block in blocks]


def _read(message: Dict, tools: dict[str, str]) -> ModelMessage:
    """`tools` names the tool of each earlier call, by the call's id."""
    role, blocks = message["role"], _blocks(message)
    in_responses_form = any(block["type"].endswith("put_text") for block in blocks)
    if role not in _ROLES or in_responses_form or not all(isinstance(text, str) for text in _texts(blocks)):
        raise ValueError
    if role == "assistant":
        return ModelResponse(_response_parts(message), metadata={_SOURCE: message})
    parts: list[ModelRequestPart] = []
    if role == "tool":
        call_id = message["tool_call_id"]
        parts.append(ToolReturnPart(tools.get(call_id, ""), "\n".join(_texts(blocks)), call_id))
        return ModelRequest(parts, metadata={_SOURCE: message})
    own = [block for block in blocks if not block.get("text", "").startswith(MEMORY_HEADING)]
    for block in (block for block in own if block["type"] == "tool_result"):
        call_id, result = block["tool_use_id"], "\n".join(_texts(_blocks(block)))
        part = ToolReturnPart(tools.get(call_id, ""), result, call_id, metadata={_SOURCE: block})
        parts.append(replace(part, outcome="failed") if block.get("is_error") else part)
    if texts := _texts(block for block in own if block["type"] != "tool_result"):
        parts.append(UserPromptPart(texts) if role == "user" else SystemPromptPart("\n".join(texts)))
    return ModelRequest(parts, metadata={_SOURCE: message if len(own) == len(blocks) else {**message, "content": own}})


def _response_parts(message: Dict) -> list[ModelResponsePart]:
    parts: list[ModelResponsePart] = []
    for block in _blocks(message):
        if block["type"] == "text":
            parts.append(TextPart(block["text"]))
        elif block["type"] == "thinking":
            parts.append(ThinkingPart(block["thinking"], signature=block["signature"], provider_name="anthropic"))
        elif block["type"] == "redacted_thinking":
            parts.append(ThinkingPart("", id=block["type"], signature=block["data"], provider_name="anthropic"))
        elif block["type"] == "tool_use":
            parts.append(ToolCallPart(block["name"], block["input"], block["id"]))
    for call in message.get("tool_calls") or []:
        function = call.get("function") or {"name": call["custom"]["name"], "arguments": call["custom"]["input"]}
        parts.append(ToolCallPart(function["name"], function["arguments"], call["id"]))
    return parts


def _response(response: ModelResponse, form: Form) -> list[Dict]:
    text, calls = response.text or "", response.tool_calls
    if form is None or not calls:  # the two forms write calls differently, so without one they are told as text
        text = "\n".join(
            filter(None, [text, *(call_line(call.tool_name, arguments_of(call)).strip() for call in calls)])
        )
        return [{"role": "assistant", "content": text}] if text else []
    if form == "anthropic":
        uses = [
            {"type": "tool_use", "id": c.tool_call_id, "name": c.tool_name, "input": arguments_of(c)} for c in calls
        ]
        return [{"role": "assistant", "content": [_text(text), *uses] if text else uses}]
    functions = [(call.tool_call_id, {"name": call.tool_name, "arguments": call.args_as_json_str()}) for call in calls]
    made = [{"id": call_id, "type": "function", "function": function} for call_id, function in functions]
    return [{"role": "assistant", "content": text or None, "tool_calls": made}]


def _request(request: ModelRequest, form: Form) -> list[Dict]:
    written: list[Dict] = []
    blocks: list[Dict] = []
    memory = (request.metadata or {}).get(ADDED_MEMORY)
    for part in request.parts:
        if isinstance(part, UserPromptPart):
            texts = [text for text in prompt_texts(part) if text != RETRIEVED]
            blocks += [_text(memory_text(text) if text == memory else text) for text in texts]
        elif isinstance(part, Result) and form == "openai":
            written.append({"role": "tool", "tool_call_id": part.tool_call_id, "content": result_of(part)[0]})
        elif isinstance(part, Result):
            blocks.append(_result_block(part) if form else _text(result_line(*result_of(part)).strip()))
    if len(blocks) == 1 and blocks[0]["type"] == "text":
        return [*written, {"role": "user", "content": blocks[0]["text"]}]
    return [*written, {"role": "user", "content": blocks}] if blocks else written


def _result_block(part: Result) -> Dict:
    if isinstance(part, ToolReturnPart) and isinstance(part.metadata, dict) and _SOURCE in part.metadata:
        return dict(part.metadata[_SOURCE])
    result, failed = result_of(part)
    block = {"type": "tool_result", "tool_use_id": part.tool_call_id, "content": result}
    return {**block, "is_error": True} if failed else block


def fingerprint(message: ModelMessage) -> str:
    """Give all that the dictionary behind a message says, such as blocks that have no part of their own."""
    source = _source_of(message)
    return json.dumps(_blocks(unmarked(source)), sort_keys=True, default=str) if source else ""
