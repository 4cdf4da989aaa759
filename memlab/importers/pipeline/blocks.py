"""A message's content: a string, or typed parts. Every format's part is text, reasoning, a call, a result or media."""

from typing import Any

from memlab.importers.pipeline import left_out
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, first, is_true, keyword, squeezed

_TEXT = {"text", "inputtext", "outputtext", "refusal", "voicenote", "textcontent", "structuredcontent"}
_CALLS = ("tooluse", "toolcall", "functioncall")
_RESULTS = ("toolresult", "toolcallresponse", "toolreturn", "functionresponse", "codeexecutionresult")
REASONING = ("thinking", "reasoning", "thought")
_PICTURES = ("image", "screenshot", "audio", "video", "binary", "media", "blob", "inlinedata")
_MEDIA = (*_PICTURES, "file", "document", "upload", "uri", "speech")
_ID_KEYS = ("call_id", "toolCallId", "tool_call_id", "tool_use_id", "toolUseId", "tool_id", "id")
_NAME_KEYS = ("name", "toolName", "tool_name")
_PAYLOAD_KEYS = ("data", "source", "image_url", "url", "base64", "image", "bytes", "file_id", "uri", "blob")


def read_content(content: Any, side: str, draft: Draft, with_calls: bool = True, name: str = "") -> None:
    for value in as_list(content):
        kind, part = _typed(value)
        if kind in _TEXT:
            draft.say(side, _text(part), name)
        elif "toolCallId" in part and "state" in part:  # Vercel's UI parts hold a call with its result
            tool = part.get("toolName") or as_text(part.get("type")).removeprefix("tool-")
            read_call(part | {"name": tool, "error": part.get("errorText")}, draft)
        elif kind.endswith(_CALLS):
            if with_calls:
                read_call(part, draft)
        elif kind.endswith(_RESULTS):
            read_result(part, draft)
        elif kind in ("citationscontent", "guardcontent"):  # Bedrock wraps text and pictures in these
            read_content(part.get("content") or part.get("text") or [{"image": part.get("image")}], side, draft)
        elif kind == "executablecode":
            draft.call("code_execution", {"code": as_text(part.get("code"))})
        elif kind == "stepstart":
            draft.new_request()
        elif any(word in kind for word in REASONING):
            draft.reasoned(first(part, *REASONING, "text"), value)
        elif any(word in kind for word in _MEDIA):
            draft.left_out.put_aside(left_out.MEDIA, value)


def read_call(call: Record, draft: Draft) -> None:
    """Read a call in any spelling, with its result if it holds that too."""
    function = as_dict(first(call, "function", "custom")) or call
    arguments = first(function, "arguments", "args", "input", "tool_kwargs")
    name, result = first(function, *_NAME_KEYS, "function_name", "function"), first(call, "error", "result", "output")
    text = None if result is None else result_text(result, draft)
    draft.call(name, arguments, first(call, *_ID_KEYS), text, has_failed(call))


def read_result(part: Record, draft: Draft) -> None:
    """Read a result, whether it is a part or a whole message."""
    value = first(
        part, "content", "result", "output", "response", "server_tool_call_response", "text", "blocks", "error"
    )
    failed = has_failed(part) or bool(as_dict(part.get("response")).get("error"))
    if set(as_dict(value)) == {"type", "value"}:  # Vercel wraps it with its type
        value, failed = value["value"], failed or keyword(value["type"]).startswith("error")
    ids = _ID_KEYS[:-1] if "role" in part else _ID_KEYS  # a message's own id names no call
    draft.result(result_text(value, draft), first(part, *ids), first(part, *_NAME_KEYS), failed)


def holds_results(content: Any) -> bool:
    return any(_typed(part)[0].endswith(_RESULTS) for part in as_list(content))


def result_text(content: Any, draft: Draft) -> str:
    """Give a tool's result: the texts of its parts, or any other value as JSON. Pictures are left out."""
    parts = [(value, *_typed(value)) for value in as_list(content)]
    kept = [(value, kind, part) for value, kind, part in parts if not _is_picture(kind, part)]
    draft.left_out.put_aside(left_out.MEDIA, *(value for value, kind, part in parts if _is_picture(kind, part)))
    texts = [_own_text(value, kind, part) for value, kind, part in kept]
    if len(kept) == len(parts) and not (isinstance(content, list) and any(texts)):
        return as_text(content)
    return "\n\n".join(text or as_text(value) for text, (value, _, _) in zip(texts, kept, strict=True))


def has_failed(record: Record) -> bool:
    if keyword(record.get("outcome")) not in ("", "success", "outcome_ok"):
        return True
    is_flagged = is_true(first(record, "is_error", "isError")) or bool(record.get("error"))
    return is_flagged or keyword(record.get("status")) in ("error", "failed")


def _typed(value: Any) -> tuple[str, Record]:
    """Give a part's kind, and the object with its fields. Gemini and Bedrock name the kind by that object's key."""
    if not isinstance(value, dict):
        return "text", {"text": value}
    if value.get("type") == "text" and "thought" not in value:  # by far the commonest
        return "text", value
    if is_true(first(value, "thought", "isThought")):
        return "thought", value
    if kind := squeezed(first(value, "type", "block_type", "part_kind", "kind")):
        return kind, value | as_dict(first(value, "toolInvocation", "server_tool_call"))
    if value.get("text"):
        return "text", value
    key = next((key for key, inner in value.items() if isinstance(inner, dict) and inner), "")
    return (squeezed(key), value[key]) if key else ("text" if "text" in value else "", value)


def _text(part: Record) -> str:
    text = first(part, "text", "refusal", "content")
    is_wrapped = isinstance(text, dict) and "value" in text  # by the Assistants API
    return as_text(text["value"] if is_wrapped else text)


def _own_text(value: Any, kind: str, part: Record) -> str:
    """Give the text of a part of a result. A row of data that happens to have a `text` has none."""
    if not isinstance(value, dict):
        return ""
    if set(value) == {"json"}:
        return as_text(value["json"])
    is_part = len(value) == 1 or first(value, "type", "block_type", "kind")
    return _text(part) if kind in _TEXT and is_part else ""


def _is_picture(kind: str, part: Record) -> bool:
    """A listing of files is data; only a part that carries its media is left out."""
    shown = any(word in kind for word in _PICTURES) or kind == "inputfile" or (kind == "document" and "source" in part)
    return shown and any(key in part for key in _PAYLOAD_KEYS)
