"""LangChain messages, as `messages_to_dict`, `dumps` and `model_dump` write them."""

from memlab.importers import blocks, left_out, openai
from memlab.importers.draft import Draft
from memlab.importers.speakers import side_of
from memlab.importers.values import Record, as_dict, as_list, as_text, dicts, keyword

FORMAT = "LangChain messages"


def is_message(message: Record) -> bool:
    kind, fields = _unwrapped(message)
    is_typed = bool(side_of(kind)) or kind == "chat" or "additional_kwargs" in fields
    return "role" not in message and ("content" in fields or "content_blocks" in fields) and is_typed


def read_message(message: Record, draft: Draft) -> None:
    kind, fields = _unwrapped(message)
    role = fields.get("role") if kind == "chat" else kind
    side, extra = side_of(role), as_dict(fields.get("additional_kwargs"))
    content = fields.get("content") or fields.get("content_blocks")
    if not side:
        draft.unknown_role(role, message)
        return
    if side == "tool":
        result = blocks.result_text(content, draft)
        draft.result(result, fields.get("tool_call_id"), fields.get("name"), blocks.has_failed(fields))
        return
    # One call may be written in three places; the first place that has any is read.
    calls = dicts(fields.get("tool_calls")) + dicts(fields.get("invalid_tool_calls"))
    holder = {"tool_calls": calls} if calls else extra
    listed = bool(holder.get("tool_calls") or holder.get("function_call"))
    draft.new_request()
    if isinstance(content, str) and keyword(message.get("type")) == "aimessagechunk":
        draft.say_chunk(content)
    else:
        blocks.read_content(content, side, draft, not listed, as_text(fields.get("name")))
    openai.read_calls(holder, draft)
    draft.left_out.add(left_out.REASONING, bool(extra.get("reasoning_content") or extra.get("reasoning")))


def _unwrapped(message: Record) -> tuple[str, Record]:
    """The message's kind (`human`, `ai`, ...), and the object that holds its fields."""
    if "lc" in message:
        kind, fields = keyword((as_list(message.get("id")) or [""])[-1]), as_dict(message.get("kwargs"))
    else:
        fields = as_dict(message.get("data")) or message
        kind = keyword(message.get("type") or fields.get("type"))
    return kind.removesuffix("chunk").removesuffix("message"), fields
