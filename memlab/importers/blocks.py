"""A message's content: a string, or the typed blocks of OpenAI, Anthropic and those who copy them."""

from typing import Any

from memlab.importers import left_out
from memlab.importers.draft import Draft
from memlab.importers.values import Record, as_list, as_text, first, is_true, keyword

_TEXT = {"text", "input_text", "output_text", "refusal", "voice_note"}
_REASONING = {"thinking", "redacted_thinking", "reasoning", "reasoning_content", "reasoning_text"}
_MEDIA = ("image", "audio", "video", "file", "document", "binary", "media", "upload", "screenshot")


def read_content(content: Any, side: str, draft: Draft, with_calls: bool = True) -> None:
    for block in as_list(content):
        if not isinstance(block, dict):
            draft.say(side, as_text(block))
            continue
        kind = _kind(block)
        if kind in _TEXT:
            draft.say(side, _text(block))
        elif kind.endswith(("tool_use", "tool_call", "function_call")):
            if with_calls:
                arguments = first(block, "input", "args", "arguments")
                draft.call(first(block, "name", "toolName"), arguments, first(block, "call_id", "toolCallId", "id"))
        elif kind.endswith("tool_result"):
            result = result_text(first(block, "content", "result", "output"), draft)
            call_id = first(block, "tool_use_id", "tool_call_id", "toolCallId")
            draft.result(result, call_id, first(block, "name", "toolName"), has_failed(block))
        elif kind in _REASONING:
            draft.left_out.add(left_out.REASONING)
        elif is_media(kind):
            draft.left_out.add(left_out.MEDIA)
        elif block:
            draft.left_out.add(left_out.unknown("Content of the type", kind or "(none)"))


def holds_results(content: Any) -> bool:
    return any(isinstance(block, dict) and _kind(block).endswith("tool_result") for block in as_list(content))


def result_text(content: Any, draft: Draft) -> str:
    """A tool's result. A list of blocks gives its texts; any other value is kept as JSON."""
    kinds = [_kind(block) if isinstance(block, dict) and "type" in block else "" for block in as_list(content)]
    if not isinstance(content, list) or not any(kind in _TEXT or kind in ("image", "input_image") for kind in kinds):
        return as_text(content)
    texts = []
    for kind, block in zip(kinds, content, strict=True):
        if is_media(kind):
            draft.left_out.add(left_out.MEDIA)
        else:
            texts.append((_text(block) if kind in _TEXT else "") or as_text(block))
    return "\n\n".join(texts)


def has_failed(record: Record) -> bool:
    return is_true(first(record, "is_error", "isError")) or keyword(record.get("status")) in ("error", "failed")


def is_media(kind: str) -> bool:
    return any(word in kind for word in _MEDIA)


def _kind(block: Record) -> str:
    return keyword(block.get("type")).replace("-", "_") or ("text" if "text" in block else "")


def _text(block: Record) -> str:
    text = first(block, "text", "refusal")
    return as_text(text.get("value") if isinstance(text, dict) else text)  # the Assistants API wraps it once more
