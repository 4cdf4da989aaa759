"""pydantic-ai message dumps, read as plain dictionaries: today's adapter misreads those of 0.0.x."""

from typing import Any

from memlab.importers import blocks, left_out
from memlab.importers.draft import Draft
from memlab.importers.values import Record, as_dict, as_list, as_text, dicts, first, keyword

FORMAT = "pydantic-ai messages"

_OLD_REPLIES = ("model-text-response", "llm-response")
_OLD_CALLS = ("model-structured-response", "llm-tool-calls")
_OLD_ROLES = (*_OLD_REPLIES, *_OLD_CALLS, "tool-return", "retry-prompt")


def is_message(message: Record) -> bool:
    if "parts" not in message:
        return keyword(message.get("role")) in _OLD_ROLES
    return keyword(message.get("kind")) in ("request", "response") or any(
        "part_kind" in part for part in dicts(message["parts"])
    )


def read_message(message: Record, draft: Draft) -> None:
    draft.new_request()
    if "parts" in message:
        draft.say("system", as_text(message.get("instructions")))
        for part in dicts(message["parts"]):
            _read_part(keyword(part.get("part_kind")), part, draft)
        return
    role = keyword(message["role"])
    if role in _OLD_CALLS:
        for call in dicts(message.get("calls")):
            _read_part("tool-call", call, draft)
    else:
        _read_part("text" if role in _OLD_REPLIES else role, message, draft)


def _read_part(kind: str, part: Record, draft: Draft) -> None:
    content, name, call_id = part.get("content"), part.get("tool_name"), first(part, "tool_call_id", "tool_id")
    if kind == "user-prompt":
        draft.at(part.get("timestamp"))
        _read_prompt(content, draft)
    elif kind in ("text", "system-prompt"):
        draft.say("assistant" if kind == "text" else "system", as_text(content))
    elif kind.endswith("tool-call"):
        draft.call(name, _unwrapped(part.get("args")), call_id)
    elif kind.endswith("tool-return"):
        failed = keyword(part.get("outcome")) not in ("", "success")
        draft.result(_without_media(content, draft), call_id, name, failed)
    elif kind == "speech" and part.get("transcript"):
        draft.say("user" if keyword(part.get("speaker")) == "user" else "assistant", as_text(part["transcript"]))
    elif kind == "retry-prompt" and name:
        draft.result(content, call_id, name, failed=True)
    elif kind in ("retry-prompt", "retry-feedback"):
        draft.left_out.add(left_out.FEEDBACK)
    elif kind == "thinking":
        draft.left_out.add(left_out.REASONING)
    elif kind == "speech" or blocks.is_media(kind):
        draft.left_out.add(left_out.MEDIA)
    else:
        draft.left_out.add(left_out.unknown("Parts of the kind", kind))


def _read_prompt(content: Any, draft: Draft) -> None:
    for item in as_list(content):
        kind = keyword(as_dict(item).get("kind"))
        if not isinstance(item, dict):
            draft.say("user", as_text(item))
        elif kind in ("text-content", "structured-content"):
            draft.say("user", as_text(item.get("content")))
        elif kind != "cache-point":
            draft.left_out.add(left_out.MEDIA)


def _without_media(result: Any, draft: Draft) -> Any:
    """A returned picture is saved as base64, which would count as thousands of tokens of text."""
    items = as_list(result)
    kept = [item for item in items if not (as_dict(item).get("kind") == "binary" and "data" in item)]
    draft.left_out.add(left_out.MEDIA, len(items) - len(kept))
    return result if len(kept) == len(items) else "\n\n".join(map(as_text, kept))


def _unwrapped(arguments: Any) -> Any:
    if (
        isinstance(arguments, dict)
        and len(arguments) == 1
        and set(arguments) & {"args_json", "args_dict", "args_object"}
    ):
        return next(iter(arguments.values()))
    return arguments
