"""Messages with a role and content (OpenAI chat, Anthropic and their many relatives), and Responses items."""

from typing import Any

from memlab.importers.pipeline import blocks, left_out
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.speakers import side_of
from memlab.importers.pipeline.values import Record, as_dict, as_text, dicts, first, keyword

_ROLE_KEYS = ("role", "sender", "speaker", "author")
_PERSON_KEYS = ("name", "username", "user_name", "user_id")
_CONTENT_KEYS = ("content", "text", "message", "parts", "blocks")
_ITEM_BOOKKEEPING = ("id", "type", "status", "call_id", "output", "result", "results", "outputs", "error")


def is_message(message: Record) -> bool:
    if _is_item(message):
        return True
    has_body = any(key in message for key in (*_CONTENT_KEYS, "tool_calls", "function_call", "refusal"))
    return has_body and ("role" in message or bool(side_of(first(message, *_ROLE_KEYS))))


def read_message(message: Record, draft: Draft) -> None:
    if _is_item(message):
        _read_item(message, draft)
        return
    message = as_dict(message.get("additional_kwargs")) | message  # where LlamaIndex keeps calls and their ids
    role = first(message, *_ROLE_KEYS)
    side, content = side_of(role), dicts(first(message, "parts", "blocks")) or first(message, *_CONTENT_KEYS)
    if isinstance(message.get("images"), list):
        draft.left_out.count(left_out.MEDIA, len(message["images"]))
    if not side:
        draft.unknown_role(role)
    elif side == "assistant":
        _read_reply(message, content, draft)
    elif side == "tool" and not blocks.holds_results(content):
        blocks.read_result(message | {"role": role, "content": content}, draft)
    else:
        draft.new_request()
        name = as_text(first(message, *_PERSON_KEYS))
        blocks.read_content(content, "user" if side == "tool" else side, draft, name=name)


def _read_reply(message: Record, content: Any, draft: Draft) -> None:
    if keyword(message.get("type")) in blocks.REASONING:
        draft.reasoned(content)
        return
    draft.new_request()
    if message.get("done") is False and isinstance(content, str):
        draft.say_chunk(content)  # a piece of a streamed reply
    else:
        blocks.read_content(content, "assistant", draft, with_calls=not message.get("tool_calls"))
    reasoning = first(message, "reasoning_content", "reasoning", "thinking")
    draft.reasoned(reasoning, first(message, "reasoning_details", "thinking_blocks"))
    draft.say("assistant", as_text(message.get("refusal") or as_dict(message.get("audio")).get("transcript")))
    for call in dicts(message.get("tool_calls") or message.get("function_call")):
        blocks.read_call(call, draft)
    if not message.get("parts"):
        blocks.read_content(message.get("toolInvocations"), "assistant", draft)


def format_of(messages: list[Any], beside: Record) -> str:
    """Name the format. These relatives are read alike, so only the name that is shown differs."""
    listed = dicts(messages)
    parts = [part for message in listed for key in ("content", "parts", "blocks") for part in dicts(message.get(key))]
    kinds, keys = {keyword(part.get("type")) for part in parts}, {key for part in parts for key in part}
    has_parts = any("parts" in message for message in listed)
    signs = {
        "OpenAI Responses items": kinds & {"input_text", "output_text"} or any(map(_is_item, listed)),
        "LlamaIndex messages": "block_type" in keys,
        "Vercel AI SDK messages": "toolCallId" in keys or (has_parts and "text" in keys),
        "OpenTelemetry GenAI messages": has_parts and "content" in keys,
        "Bedrock Converse messages": kinds == {""},
        "Anthropic messages": kinds & {"tool_use", "tool_result", "thinking", "image"} or beside.get("system"),
    }
    return next((name for name, found in signs.items() if found), "OpenAI chat messages")


def _is_item(message: Record) -> bool:
    kind = "" if message.get("role") else keyword(message.get("type"))
    return kind in ("reasoning", "item_reference", "compaction") or kind.endswith(("_call", "_call_output"))


def _read_item(item: Record, draft: Draft) -> None:
    kind, call_id = keyword(item["type"]), first(item, "call_id", "id")
    if kind == "reasoning":
        draft.reasoned(None, item)
    elif kind.endswith("_call_output"):
        draft.result(blocks.result_text(item.get("output"), draft), item.get("call_id"), None, blocks.has_failed(item))
    elif kind.endswith("_call"):
        details = {key: value for key, value in item.items() if key not in (*_ITEM_BOOKKEEPING, "name", "arguments")}
        arguments = first(item, "arguments", "input", "action") or {k: v for k, v in details.items() if v is not None}
        draft.call(item.get("name") or kind.removesuffix("_call"), arguments, call_id)
        if kind == "image_generation_call":
            draft.left_out.put_aside(left_out.MEDIA, item)
            draft.result("", call_id, None, blocks.has_failed(item))
        elif not item.get("call_id") and kind != "function_call":  # the provider ran it, and the item holds the result
            result = first(item, "error", "output", "outputs", "results")
            draft.result(result, call_id, None, blocks.has_failed(item))
    else:
        draft.left_out.put_aside(left_out.OWN_RECORDS, item)
