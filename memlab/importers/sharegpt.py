"""ShareGPT: messages with `from` and `value`."""

from memlab.importers import blocks
from memlab.importers.draft import Draft, side_of
from memlab.importers.values import Record, as_text, dicts, first, keyword, parsed

FORMAT = "ShareGPT"

_CALL_ROLES = ("function_call", "tool_call")


def is_message(message: Record) -> bool:
    return ("from" in message and "value" in message) or keyword(message.get("role")) in _CALL_ROLES


def read_message(message: Record, draft: Draft) -> None:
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
        draft.unknown_role(role)
