"""ShareGPT: messages with `from` and `value`."""

from memlab.importers import openai
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_text, dicts, first, keyword, parsed

FORMAT = "ShareGPT"

_CALL_ROLES = ("function_call", "tool_call")


def is_message(message: Record) -> bool:
    return ("from" in message and "value" in message) or keyword(message.get("role")) in _CALL_ROLES


def read_message(message: Record, draft: Draft) -> None:
    role, value = first(message, "from", "role"), first(message, "value", "content")
    if keyword(role) in _CALL_ROLES:
        calls = [{"arguments": call.get("parameters")} | call for call in dicts(parsed(value))]
        openai.read_message({"role": "assistant", "tool_calls": calls or [{"arguments": as_text(value)}]}, draft)
    else:
        openai.read_message({"role": role, "content": value}, draft)
