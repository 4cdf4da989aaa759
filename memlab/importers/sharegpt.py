"""ShareGPT: messages with `from` and `value`, or whole exchanges with `human` and `assistant`."""

from memlab.importers import blocks
from memlab.importers.draft import Draft
from memlab.importers.speakers import side_of
from memlab.importers.values import Record, as_text, dicts, first, keyword, parsed

FORMAT = "ShareGPT"

_CALL_ROLES = ("function_call", "tool_call")


def is_message(message: Record) -> bool:
    is_call = keyword(message.get("role")) in _CALL_ROLES
    return ("from" in message and "value" in message) or is_call or _is_exchange(message)


def _is_exchange(message: Record) -> bool:
    return len(message) == 2 and "assistant" in message and ("human" in message or "user" in message)


def read_message(message: Record, draft: Draft) -> None:
    if _is_exchange(message):
        blocks.read_content(first(message, "human", "user"), "user", draft)
        blocks.read_content(message["assistant"], "assistant", draft)
        return
    role, value = first(message, "from", "role"), first(message, "value", "content")
    side = side_of(role)
    if keyword(role) in _CALL_ROLES:
        draft.new_request()
        for call in dicts(parsed(value)) or [{"arguments": as_text(value)}]:
            draft.call(call.get("name"), first(call, "arguments", "parameters"))
    elif side == "tool":
        draft.result(value)
    elif side:
        blocks.read_content(value, side, draft)
    else:
        draft.unknown_role(role, message)
