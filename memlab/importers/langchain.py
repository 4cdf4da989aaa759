"""LangChain messages, as `messages_to_dict`, `dumps` and `model_dump` write them."""

from memlab.importers import openai
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.speakers import side_of
from memlab.importers.pipeline.values import Record, as_dict, as_list, dicts, keyword

FORMAT = "LangChain messages"


def is_message(message: Record) -> bool:
    if "role" in message:
        return False
    kind, fields = _unwrapped(message)
    is_typed = bool(side_of(kind)) or kind == "chat" or "additional_kwargs" in fields
    return ("content" in fields or "content_blocks" in fields) and is_typed


def read_message(message: Record, draft: Draft) -> None:
    kind, fields = _unwrapped(message)
    extra, content = as_dict(fields.get("additional_kwargs")), fields.get("content") or fields.get("content_blocks")
    # One call may be written in three places; the first place that has any is read. An invalid call has no result.
    calls = dicts(fields.get("tool_calls")) + [c | {"error": None} for c in dicts(fields.get("invalid_tool_calls"))]
    plain = {"role": fields.get("role") if kind == "chat" else kind, "content": content, "type": None}
    plain |= {"tool_calls": calls or extra.get("tool_calls"), "done": keyword(message.get("type")) != "aimessagechunk"}
    openai.read_message(fields | plain, draft)
    draft.left_out.note_fields |= {"tool_call_chunks", "artifact"}


def _unwrapped(message: Record) -> tuple[str, Record]:
    """Give the message's kind (`human`, `ai`, ...), and the object that holds its fields."""
    if "lc" in message:
        kind, fields = keyword((as_list(message.get("id")) or [""])[-1]), as_dict(message.get("kwargs"))
    else:
        fields = as_dict(message.get("data")) or message
        kind = keyword(message.get("type") or fields.get("type"))
    return kind.removesuffix("chunk").removesuffix("message"), fields
