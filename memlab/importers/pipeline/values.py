"""Taking what is wanted from JSON of any shape, without trusting its types."""

import json
import re
import unicodedata
from functools import lru_cache
from typing import Any

from memlab.conversation.scenario import too_deep

Record = dict[str, Any]

DECODER = json.JSONDecoder(strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_WORDS = re.compile(r"[^\W\d_][.,!?:]? +\w|[^\x00-\x7f]{2}")


def as_dict(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    """Give a list as it is, nothing as an empty one, and anything else as its only item."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def dicts(value: Any) -> list[Record]:
    if not isinstance(value, list):
        return [value] if isinstance(value, dict) else []
    return [item for item in value if isinstance(item, dict)]


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else _ENCODER.encode(value)


def number(value: Any) -> int:
    """Give a count of tokens, or 0 for anything else."""
    value = parsed(value)  # protobuf's JSON writes a large number as a string
    return int(value) if isinstance(value, (int, float)) and 0 <= value < 1e12 else 0


def text_of(part: Any) -> str:
    """Give the text of a part of a message, which is a string or an object with a `text`."""
    return as_text(part.get("text") if isinstance(part, dict) else part)


def first(record: Record, *keys: str) -> Any:
    """Give the value of the first of these keys that has one; SDKs write unused keys as null."""
    for key in keys:
        if key in record and (value := record[key]) is not None and value != "":
            return value
    return None


def keyword(value: Any) -> str:
    """Give a role or a type in one spelling, whatever its case, width or stray punctuation."""
    return _keyword(value[:80]) if isinstance(value, str) else ""


@lru_cache(maxsize=1024)
def _keyword(text: str) -> str:
    return re.sub(r"^\W+|\W+$", "", unicodedata.normalize("NFKC", text).casefold())


def squeezed(value: Any) -> str:
    """Give a type or a key in one spelling, whether it is written `tool_call`, `tool-call` or `toolCall`."""
    return _squeezed(value[:80]) if isinstance(value, str) else ""


@lru_cache(maxsize=1024)
def _squeezed(text: str) -> str:
    return re.sub(r"[-_ ]", "", _keyword(text))


def prose_size(value: Any) -> int:
    """Count the characters of a value that read as words, unlike ids, dates and encoded bytes."""
    size, unseen = 0, [value]
    while unseen:
        item = unseen.pop()
        if isinstance(item, str):
            if (" " in item or not item.isascii()) and _WORDS.search(item):
                size += len(item)
        elif isinstance(item, (dict, list)):
            unseen += item.values() if isinstance(item, dict) else item
    return size


def is_true(value: Any) -> bool:
    return value == 1 or keyword(value) in ("true", "yes", "1")


def parsed(value: Any) -> Any:
    """Give what a string of JSON holds, and anything else as it is."""
    if not isinstance(value, str):
        return value
    try:
        return DECODER.decode(value)
    except (ValueError, RecursionError):
        return value


def unwrapped(value: Any) -> Any:
    """Give the object or list that a string holds as JSON, as tables and traces store them. The rest stays as it is."""
    return parsed(value) if isinstance(value, str) and value.startswith(("{", "[")) else value


def as_arguments(value: Any) -> Record:
    """Give a call's arguments as an object. What is not one (code, broken JSON) is kept under `input`."""
    arguments = parsed(value)
    if len(as_dict(arguments)) == 1 and set(arguments) <= {"args_json", "args_dict", "args_object"}:
        arguments = parsed(value := next(iter(arguments.values())))  # as pydantic-ai 0.0.x wraps them
    if arguments is None or arguments == "":
        return {}
    if isinstance(arguments, dict) and not too_deep(arguments):
        return arguments
    return {"input": as_text(value)}
