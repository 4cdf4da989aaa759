"""pydantic-ai message dumps, read as plain dictionaries: today's adapter misreads those of 0.0.x."""

from memlab.importers.pipeline import blocks, left_out
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_text, dicts, keyword

FORMAT = "pydantic-ai messages"

_FEEDBACK = left_out.Reason("Requests to retry a reply", "they belong to no tool call")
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
    if kind == "user-prompt":
        draft.at(part.get("timestamp"))
        blocks.read_content(part.get("content"), "user", draft)
    elif kind == "system-prompt":
        draft.say("system", as_text(part.get("content")))
    elif kind == "speech" and part.get("transcript"):
        draft.say("user" if keyword(part.get("speaker")) == "user" else "assistant", as_text(part["transcript"]))
    elif kind == "retry-prompt" and part.get("tool_name"):
        blocks.read_result(part | {"outcome": "failed"}, draft)
    elif kind in ("retry-prompt", "retry-feedback"):
        draft.left_out.put_aside(_FEEDBACK, part)
    else:
        blocks.read_content(part | {"type": kind}, "assistant", draft)
