"""Gemini contents, from the REST API (camelCase) or the Python SDK (snake_case, unused keys null)."""

from typing import Any

from memlab.importers import left_out
from memlab.importers.draft import Draft, side_of
from memlab.importers.values import Record, as_dict, as_list, as_text, dicts, first, is_true, keyword

FORMAT = "Gemini contents"

_MEDIA_KEYS = ("inlineData", "inline_data", "fileData", "file_data")


def is_message(message: Record) -> bool:
    if not message.get("parts") or any("type" in part for part in dicts(message["parts"])):
        return False
    # Without a role, `parts` alone could be anything, such as a bill of materials.
    return "role" in message or any(_is_part(part) for part in dicts(message["parts"]))


def read_message(message: Record, draft: Draft) -> None:
    side = side_of(message.get("role") or "user")
    if not side:
        draft.unknown_role(message["role"])
        return
    for position, part in enumerate(as_list(message["parts"])):
        part = part if isinstance(part, dict) else {"text": part}
        text = as_text(part.get("text"))
        if is_true(part.get("thought")):
            draft.left_out.add(left_out.REASONING)
        elif text and side == "assistant" and position == 0:
            draft.say_chunk(text)
        elif text:
            draft.say("user" if side == "tool" else side, text)
        else:
            _read_other(part, draft)


def instruction_texts(value: Any) -> Any:
    """A system instruction is a string, or a content with parts."""
    return value["parts"] if isinstance(value, dict) and "parts" in value else value


def _is_part(part: Record) -> bool:
    return first(part, "text", "functionResponse", "function_response", *_MEDIA_KEYS) is not None


def _read_other(part: Record, draft: Draft) -> None:
    if call := as_dict(first(part, "functionCall", "function_call")):
        draft.call(call.get("name"), call.get("args"), call.get("id"))
    elif result := as_dict(first(part, "functionResponse", "function_response")):
        response = result.get("response")
        draft.result(response, result.get("id"), result.get("name"), failed=bool(as_dict(response).get("error")))
    elif code := as_dict(first(part, "executableCode", "executable_code")):
        draft.call("code_execution", {"code": as_text(code.get("code"))})
    elif run := as_dict(first(part, "codeExecutionResult", "code_execution_result")):
        draft.result(run.get("output"), None, "code_execution", keyword(run.get("outcome")) not in ("", "outcome_ok"))
    elif first(part, *_MEDIA_KEYS):
        draft.left_out.add(left_out.MEDIA)
