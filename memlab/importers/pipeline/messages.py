"""Lists of messages, alone or inside a request or a saved chat. Each message is read in its own dialect."""

import re
from collections.abc import Iterator
from itertools import groupby
from types import ModuleType
from typing import Any
from unicodedata import normalize

from memlab.importers import gemini, langchain, openai, pydantic_ai, sharegpt
from memlab.importers.pipeline import blocks, left_out, order, speakers
from memlab.importers.pipeline.dates import falls, time_in
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.imported import CHOOSE_USER, Layout
from memlab.importers.pipeline.speakers import side_of
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, dicts, first, parsed, squeezed

_DIALECTS = (pydantic_ai, gemini, sharegpt, langchain, openai)
_SYSTEM_KEYS = ("system", "system_prompt", "systemPrompt", "instructions", "systemInstruction", "system_instruction")
FORMAT_KEY = "(format)"  # under which a reader of traces says what they came from
BILL_KEYS = ("usage", "usageMetadata", "usage_metadata", "model", "modelVersion", "created")
_THREAD_KEYS = ("conversation_id", "conversationId", "thread_id", "chat_id")
THREAD = re.compile(r"(?:conversation|conv|thread|chat|dialog|dialogue|session)(?:id)?|(?:ticket|case|room|channel)id")
_ANSWERED = re.compile(
    r"(?:assistant|bot|ai|model|llm)?(?:response|reply|answer|output|completion)(?:text)?|(?:assistant|bot|ai)message"
)


def is_message(value: Any) -> bool:
    return _recognised(value) is not None


def read_list(messages: list[Any], beside: Record, layout: Layout) -> Draft:
    """Read one conversation. `beside` is the object round the list, with any title, date or system prompt."""
    title = first(beside, "title", "name")
    draft = Draft(title=title if isinstance(title, str) else None, date=time_in(beside))
    system = first(beside, *_SYSTEM_KEYS) or first(as_dict(beside.get("config")), *_SYSTEM_KEYS)
    blocks.read_content(gemini.instruction_texts(system), "system", draft)
    draft.offer_tools(beside)
    listed = order.without_repeats(messages, draft)
    dialects = read_into(draft, listed[::-1] if layout.newest_first else order.in_order(listed, draft))
    named = [dialect.FORMAT for dialect in _DIALECTS if dialect in dialects and dialect is not openai]
    draft.format = as_text(beside.get(FORMAT_KEY)) or (named[0] if named else openai.format_of(messages, beside))
    return draft


def read_into(draft: Draft, messages: list[Any]) -> set[ModuleType]:
    """Add these messages to a draft, and give the dialects that they were in."""
    dialects = set()
    recognised = list(filter(None, map(_recognised, messages)))
    draft.left_out.count(left_out.STRAY, len(messages) - len(recognised))
    for dialect, message in recognised:
        dialects.add(dialect)
        draft.at(time_in(message))
        dialect.read_message(message, draft)
        side = side_of(message.get("role"))
        if dialect is openai and side == "user":  # a row may hold its reply too
            draft.say("assistant", _answer_in(message))
        if side == "tool":  # the usage on a tool's result is that of work nested in it
            draft.left_out.excuse({"usage": message.get("usage")})
        else:
            draft.bill(as_dict(first(message, "data", "kwargs")) or message)
    return dialects


def read_named(said: list[Record], layout: Layout, format: str, beside: Record | None = None) -> Draft:
    """Read messages whose `role` is a name, or any word for a side. `DANA` and `Dana` are one person."""
    spellings: dict[str, str] = {}
    names = [_usual_spelling(message.get("role"), spellings) for message in said]
    sides, guessed = speakers.sides_of(_in_order_of_speaking(said, names, layout), layout)
    named = [name for name in sides if any(map(str.isalpha, name)) or "+" in name]  # or known by a phone number
    people = [name for name in named if not speakers.likely_side(name, layout.speaker)]
    listed = [_with_side(message, name, sides, people) for name, message in zip(names, said, strict=True)]
    draft = read_list(listed, beside or {}, layout)
    draft.format = format
    draft.fields["speakers"] = {sides[name]: name for name in people if list(sides.values()).count(sides[name]) == 1}
    if people or guessed or layout.speaker or layout.user:
        draft.people = [name for name in sides if sides[name] in ("user", "assistant")]
        draft.user = next((name for name in sides if sides[name] == "user"), "")
    if guessed:
        unknown = "The file does not say who the user is"
        draft.warn(f"{unknown}, so {guessed!r}, who speaks first, was taken. {CHOOSE_USER}")
    return draft


def _in_order_of_speaking(said: list[Record], names: list[str], layout: Layout) -> list[str]:
    speaking = [name for name, message in zip(names, said, strict=True) if name and message.get("content")]
    if layout.newest_first or falls([message["timestamp"] for message in said if message.get("timestamp")]):
        speaking.reverse()
    return list(dict.fromkeys(speaking))


def _usual_spelling(role: Any, spellings: dict[str, str]) -> str:
    name = normalize("NFC", as_text(role).strip())
    return spellings.setdefault(name.casefold(), name)


def _with_side(message: Record, name: str, sides: dict[str, str], people: list[str]) -> Record:
    """Where several people make up the other side, each is quoted. The draft does so for a group on the user's."""
    side = sides.get(name, name)
    if side == "assistant" and name in people and list(sides.values()).count(side) > 1:
        return message | {"role": side, "content": speakers.quoted(name, as_text(message.get("content")).strip())}
    if side == "user" and any(sides[person] == "user" for person in people):  # beside names, "Me" needs one too
        return message | {"role": side, "name": name}
    return message | {"role": side}


def by_thread(rows: list[Record]) -> list[list[Record]]:
    """Part the rows of a log or a table into the conversations that they name."""
    threads: dict[str, list[Record]] = {}
    keys = (*_THREAD_KEYS, *_interleaved(rows))
    thread = next((as_text(name) for row in rows if (name := first(row, *keys))), "")
    for row in rows:
        # pydantic-ai names a conversation for each run, and a saved history may span several.
        if not pydantic_ai.is_message(row):
            thread = as_text(first(row, *keys)) or thread
        threads.setdefault(thread, []).append(row)
    return list(threads.values())


def _interleaved(rows: list[Record]) -> Iterator[str]:
    """Give the keys of sessions that overlap. Sessions that follow each other may be one person's history."""
    for key in filter(lambda key: THREAD.fullmatch(squeezed(key)), rows[-1] if rows else ()):
        runs = [name for name, _ in groupby(as_text(row[key]) for row in rows if row.get(key) is not None)]
        if len(set(runs)) < len(runs):
            yield key


def _recognised(value: Any) -> tuple[ModuleType, Record] | None:
    if not isinstance(value, dict):
        return None
    for message in _spellings(value):
        for dialect in _DIALECTS:
            if dialect.is_message(message):
                return dialect, message
    return None


def _spellings(record: Record) -> Iterator[Record]:
    """Give the ways to read a message: as it is, inside a log entry or an API response, or with capitalised keys."""
    inner = as_dict(record.get("message"))
    if "role" in inner:
        yield {"timestamp": time_in(record), "done": record.get("done")} | inner
    yield record
    if "messages" not in record and "contents" not in record:
        yield from choice_in(record)
    yield {str(key).lower(): value for key, value in record.items()}


def choice_in(response: Record) -> list[Record]:
    """Give the reply in a chat completion or in a Gemini response."""
    choices = dicts(first(response, "choices", "candidates"))[:1]
    return [
        _billed(message, response) for choice in choices if (message := as_dict(first(choice, "message", "content")))
    ]


def _billed(reply: Any, response: Record) -> Any:
    beside = {key: response[key] for key in BILL_KEYS if key in response}
    return beside | reply if isinstance(reply, dict) else reply


def reply_beside(beside: Record, messages: list[Any]) -> list[Any]:
    """Give the reply that a log keeps next to its request."""
    logged = parsed(beside.get("response"))  # a table keeps it as a string
    response = as_dict(beside.get("response")) or (logged if choice_in(as_dict(logged)) else beside)
    replies = choice_in(response) or as_list(response.get("output"))
    if not replies and response is not beside:
        replies = [response]
    replies = [] if replies is messages else [reply for reply in replies if is_message(reply)]
    if not replies and _answer_in(beside) and side_of(as_dict(messages[-1]).get("role")) in ("user", "tool"):
        replies = [{"role": "assistant", "content": _answer_in(beside)}]
    return replies[:-1] + [_billed(reply, response) for reply in replies[-1:]]


def _answer_in(record: Record) -> str:
    """Give the reply that a record keeps as a plain text, under a name such as `response` or `bot_reply`."""
    texts = (text for key, text in record.items() if isinstance(text, str) and _ANSWERED.fullmatch(squeezed(key)))
    return next(filter(None, texts), "")
