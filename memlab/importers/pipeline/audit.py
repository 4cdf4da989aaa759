"""The check on every format: what a file holds, less what reached a draft or was put aside, is lost.

It knows no format, so it also catches a format that is only half understood.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise, repeat
from typing import Any

from memlab.conversation.scenario import Scenario
from memlab.importers.pipeline.draft import NO_NAME
from memlab.importers.pipeline.left_out import LONG_TEXT, LeftOut
from memlab.importers.pipeline.usage import prompt_size
from memlab.importers.pipeline.values import (
    Record,
    as_arguments,
    as_dict,
    dicts,
    first,
    prose_size,
    squeezed,
    unwrapped,
)

_PIECE = 12  # letters; a line that a format has changed is looked for in pieces of this length
_THREE_WORDS = re.compile(r"[^\W\d_]\W? +[^\W\d_]+\W? +[^\W\d_]|[\u0e00-\ud7ff]{6}")
_TAG = re.compile(r"<\w+(?:-\w+)+>")
_RESULT = "(a tool's result)"
_SAID = {"content", "text", "message", "output", "result", "response", "question", "answer", "prompt", "reply", "query"}
_KIND_OF_FIELD = re.compile(
    r"(?P<note>(?!usage).*metadata|meta|info|tags|summary|annotations|citations|providerdetails|responseformat"
    r"|errormessage)|(?P<usage>.*usage.*|tokens|metrics)"
    r"|(?P<label>.*(?:time|date|timestamp|edat|name|id|type|kind|url)s?|title|model|role|status|timeanchor)"
)
_LONGEST_FIELD = 30  # a longer key is an id
_NUMBERS = {bool, int, float}
_CALL_IDS = frozenset(("tool_call_id", "tool_use_id", "call_id", "source_call_id", "toolCallId", "toolUseId"))
_CALL_KEYS = frozenset(("arguments", "args", "input", "state"))
_FIELDS_OF_A_MESSAGE = {"role", "choices", "candidates", "tool_calls", "parts"}


def count_losses(source: Any, scenarios: list[Scenario], left_out: LeftOut) -> None:
    """Compare a part of a file with the scenarios that were made of it, and complete its account."""
    turns = [turn for scenario in scenarios for turn in scenario.turns]
    said = [text for turn in turns for text in (turn.user, turn.assistant, *(c.result for c in turn.tools)) if text]
    left_out.kept.update(messages=len(said), text=sum(map(len, said)))
    bills = [request.usage.input for turn in turns for request in turn.requests if request.usage]

    rest = _Contents(source, left_out)
    if not (rest.texts or rest.calls or sum(rest.prompt_sizes) > sum(bills)):
        return
    # What is left may be a copy, or may have been read in another form. That takes a closer look.
    about = list(_Contents([scenario.model_dump(exclude={"sessions"}) for scenario in scenarios]).texts)
    calls = [{"name": call.name, "args": call.args} for turn in turns for call in turn.tools]
    known = _Contents([left_out.accounted_for, about, calls])
    for name, size in _lost_texts(rest.texts, known.texts, [*about, *rest.rewritten]):
        left_out.lost.update(messages=1, text=size, long=size >= LONG_TEXT, results=name == _RESULT)
        left_out.lost_in |= {name} - {_RESULT}
    if rest.calls:
        left_out.lost["calls"] = len(_spelt_out(rest.calls) - _spelt_out(known.calls))
    if sum(prompts := rest.prompt_sizes - known.prompt_sizes) > sum(bills):
        left_out.lost["usage"] = max(1, len(prompts) - len(bills))


def signs_of_misreading(scenario: Scenario) -> list[str]:
    """Warn of what looks wrong in a scenario, even if nothing of its file was lost."""
    turns = scenario.turns
    echoes = (before.assistant and before.assistant in turn.user for before, turn in pairwise(turns))
    signs = {
        "A reply is the raw JSON of a message": any(_is_raw_message(turn.assistant) for turn in turns),
        "A message of the user's is wrapped in a program's JSON or tags": any(_is_wrapped(turn.user) for turn in turns),
        "A reply comes twice": any(_is_doubled(turn.assistant) for turn in turns),
        "A tool call has no name": any(call.name == NO_NAME for turn in turns for call in turn.tools),
        "Each message of the user's repeats the reply before it": len(turns) > 2 and all(echoes),
    }
    return [f"{sign}, so the file may have been misread. Check its turns." for sign, seen in signs.items() if seen]


class _Contents:
    """The texts, calls and usage figures in a value of any shape.

    With `left_out`, it passes over all that cannot be lost: what is accounted for, notes, and labels such as ids.
    """

    def __init__(self, value: Any, left_out: LeftOut | None = None) -> None:
        self.texts: dict[str, str] = {}  # with the field that each is in
        self.calls: list[tuple[str, Any]] = []
        self.prompt_sizes: set[int] = set()
        self._left_out = left_out
        accounted_for = left_out.accounted_for if left_out else []
        self._accounted_texts = {part for part in accounted_for if isinstance(part, str)}
        self.rewritten = set(self._accounted_texts)  # those that the value does not hold just as they are
        self._accounted_ids = set(map(id, accounted_for))
        self._unseen: list[tuple[str, Any]] = [("(no field)", value)]
        while self._unseen:
            name, item = self._unseen.pop()
            if isinstance(item, str):
                self._look_at_text(name, item)
            elif id(item) in self._accounted_ids:
                continue
            elif isinstance(item, dict):
                self._look_at_record(name, item)
            elif isinstance(item, (list, tuple)):
                self._unseen += zip(repeat(name), item)

    def _look_at_text(self, name: str, text: str) -> None:
        if text in self._accounted_texts:
            self.rewritten.discard(text)
        elif (inner := unwrapped(text)) is not text:
            self._unseen.append((name, inner))
        elif not self._left_out or _is_sizeable(text, name):
            self.texts.setdefault(text, name)

    def _look_at_record(self, name: str, record: Record) -> None:
        if _kind_of(name) == "usage" and (size := prompt_size(record)):
            self.prompt_sizes.add(size)
        if not _CALL_KEYS.isdisjoint(record):
            self._look_for_call(record)
        is_result = name == _RESULT or record.get("role") == "tool" or not _CALL_IDS.isdisjoint(record)
        left_out = self._left_out
        for key, value in record.items():
            if not value or type(value) in _NUMBERS:
                continue
            if left_out:
                kind = _kind_of(key)
                if kind == "label" and isinstance(value, str):
                    continue
                if kind == "note" or key in left_out.note_fields:
                    if key not in left_out.notes_in and prose_size(value):
                        left_out.notes_in.add(key)
                    continue
            self._unseen.append((_RESULT if is_result and key in _SAID else str(key), value))

    def _look_for_call(self, record: Record) -> None:
        arguments = first(record, "arguments", "args")
        if arguments is None and squeezed(record.get("type")).endswith(("tool", "tooluse", "toolcall")):
            arguments = first(as_dict(record.get("state")) or record, "input")
        if arguments is not None and id(arguments) not in self._accounted_ids:
            tool = first(record, "name", "tool_name", "function_name", "function", "tool")
            self.calls += [(tool.strip(), arguments)] if isinstance(tool, str) else []


@lru_cache(maxsize=1024)
def _kind_of(field: object) -> str | None:
    found = len(str(field)) <= _LONGEST_FIELD and _KIND_OF_FIELD.fullmatch(squeezed(field))
    return found.lastgroup if found else None


def _is_sizeable(text: str, name: str) -> bool:
    if name == _RESULT or name in _SAID:
        return True
    return (" " in text or not text.isascii()) and _kind_of(name) != "label" and _THREE_WORDS.search(text) is not None


def _spelt_out(calls: list[tuple[str, Any]]) -> set[tuple[str, str]]:
    return {(tool, json.dumps(as_arguments(arguments), default=str)) for tool, arguments in calls}


def _lost_texts(texts: dict[str, str], known: dict[str, str], rewritten: list[str]) -> list[tuple[str, int]]:
    """Give the field and the lost length of each text that is not known: whole, line by line, or in pieces."""
    missing = {text: name for text, name in texts.items() if text not in known}
    unknown_lines = _lines(missing) - _lines(known) if missing else set()
    if not unknown_lines:
        return []
    letters = _letters("".join(sorted(_lines(rewritten) - _lines(missing))))
    pieces = {letters[start : start + _PIECE] for start in range(len(letters))}

    def is_rewritten(line: str) -> bool:
        own = _letters(line)
        if len(own) < _PIECE:
            return own in letters
        starts = [*range(0, len(own) - _PIECE, _PIECE), len(own) - _PIECE]
        return 2 * sum(own[start : start + _PIECE] in pieces for start in starts) >= len(starts)

    lost = {line: len(line) for line in unknown_lines if not is_rewritten(line)}
    sizes = [(name, sum(lost.get(line.strip(), 0) for line in text.splitlines())) for text, name in missing.items()]
    return [(name, size) for name, size in sizes if size]


def _lines(texts: Iterable[str]) -> set[str]:
    return set(map(str.strip, "\n".join(texts).splitlines())) - {""}


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", unicodedata.normalize("NFC", text))


def _is_raw_message(reply: str) -> bool:
    if "{" not in reply:
        return False
    records = dicts(unwrapped(reply)) or dicts(unwrapped(reply.rpartition("\n\n")[2]))
    return any(_FIELDS_OF_A_MESSAGE & set(record) for record in records)


def _is_wrapped(message: str) -> bool:
    if message.startswith("{"):
        return {"type", "message"} <= set(as_dict(unwrapped(message)))
    return _TAG.match(message) is not None


def _is_doubled(reply: str) -> bool:
    before, _, last = reply.rpartition("\n\n")
    paragraphs = reply.split("\n\n") if last in before else []
    lengths = range(1, len(paragraphs) // 2 + 1)
    return any(paragraphs[-n] == paragraphs[-2 * n] and paragraphs[-n:] == paragraphs[-2 * n : -n] for n in lengths)
