"""Finding the conversations in a file's records, whatever they are wrapped in."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from memlab.errors import MemlabError
from memlab.formatting import clipped
from memlab.importers import (
    beam,
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    left_out,
    llm_logs,
    locomo,
    longmemeval,
    messages,
    open_webui,
    pi,
    swe_agent,
)
from memlab.importers.dates import parse_date
from memlab.importers.draft import Draft
from memlab.importers.json_stream import BrokenLine
from memlab.importers.limits import MAX_STRAY_ENTRIES
from memlab.importers.values import Record, dicts, first, parsed
from memlab.scenario import Scenario, parse_scenario

SCENARIO = "memlab scenario"

_EXPORTS = (chatgpt, claude_ai, open_webui, locomo, longmemeval, swe_agent)
_LOGS = (claude_code, codex, pi, beam)
"""Formats in which all of a file's records make one conversation."""
_LIST_KEYS = ("messages", "contents", "conversations", "conversation", "input", "history", "chat_history", "items")
_MAX_WRAPPERS = 5

Reader = Callable[[], Draft]


class Findings:
    """What one file holds: its scenarios, their formats, and what was left out."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.scenarios: list[Scenario] = []
        self.formats: dict[str, None] = {}
        self.left_out = left_out.LeftOut()
        self._seen = 0
        self.places: dict[str, str] = {}
        """Where the messages of a BEAM chat ended up, for its questions, which are in a file of their own."""

    def merge(self, other: "Findings") -> None:
        self.scenarios += other.scenarios
        self.formats |= other.formats
        self.left_out.merge(other.left_out)
        self.places = other.places

    def read_records(self, records: Iterable[Any]) -> None:
        loose: list[Record] = []
        bad_lines: list[str] = []
        strays = 0
        log = None
        for record in records:
            if log is None and isinstance(record, dict):
                log = next((each for each in _LOGS if each.is_entry(record)), None)
            if isinstance(record, BrokenLine):
                bad_lines.append(record.problem)
                self.left_out.broken.append(record.problem)
            elif (log and isinstance(record, dict)) or _is_loose(record):
                loose.append(record)
            elif not self._search(record, {}, _MAX_WRAPPERS):
                strays += 1
                if strays > MAX_STRAY_ENTRIES and not (self._seen or loose):
                    break
        if log:
            self.add(partial(log.read, loose))
        elif loose and bad_lines:
            raise MemlabError(bad_lines[0])  # a conversation with a hole in it would mislead
        else:
            self._read_rows(loose)
        self.left_out.add(left_out.STRAY, strays)

    def add(self, reader: Reader, title: Any = None) -> None:
        """Read one conversation; if it is broken, note that and go on."""
        self._seen += 1
        try:
            draft = reader()
            scenario = draft.finish()
        except (MemlabError, RecursionError) as error:
            cause = error if isinstance(error, MemlabError) else "it is nested too deeply. Flatten its tool results."
            named = f" ({clipped(title, 60)!r})" if title and isinstance(title, str) else ""
            self.left_out.broken.append(f"{self.name}, conversation {self._seen}{named}: {cause}")
            return
        self.left_out.merge(draft.left_out)
        if scenario:
            self.formats[draft.format] = None
            self.scenarios.append(scenario)
            self.places = draft.places
        else:
            self.left_out.add(left_out.EMPTY)

    def add_scenario(self, record: Record) -> None:
        self._seen += 1
        for session in dicts(record.get("sessions")):
            if isinstance(session.get("date"), str):
                session["date"] = parse_date(session["date"]) or session["date"]  # what stays is refused by name
        try:
            self.scenarios.append(parse_scenario(record, self.name))
            self.formats[SCENARIO] = None
        except MemlabError as error:
            self.left_out.broken.append(str(error))

    def _read_rows(self, rows: list[Record]) -> None:
        for thread in messages.by_thread(rows):
            is_log = not messages.is_message(thread[0])
            self.add(partial(llm_logs.read, thread) if is_log else partial(messages.read_list, thread, {}))

    def _search(self, value: Any, beside: Record, depth: int) -> bool:
        """Read every conversation in a value. False if there is none."""
        if isinstance(value, dict):
            return self._search_object(value, beside, depth)
        if not isinstance(value, list):
            return False
        if _is_message_list(value):
            self.add(partial(messages.read_list, value, beside), beside.get("title"))
        elif rows := [row for row in dicts(value) if llm_logs.is_row(row)]:
            self._read_rows(rows)
        else:
            found = sum(self._search(item, {}, depth - 1) for item in value) if depth else 0
            self.left_out.add(left_out.STRAY, len(value) - found if found else 0)
            return found > 0
        return True

    def _search_object(self, record: Record, outer: Record, depth: int) -> bool:
        if _is_scenario(record):
            self.add_scenario(record)
            return True
        for export in _EXPORTS:
            if export.is_conversation(record):
                self.add(partial(export.read, record), first(record, "title", "name", "sample_id", "question_id"))
                return True
        # A wrapper lends its title, its system prompt and its response to the request inside it.
        beside = {key: outer[key] for key in ("title", "response", "created_at") if key in outer} | record
        if isinstance(record.get("input"), str) and _is_message_list(record.get("output")):
            return self._search([{"role": "user", "content": record["input"]}], beside, depth)
        for key in _LIST_KEYS:
            if _is_message_list(listed := parsed(record.get(key))):  # tables keep the list as a string
                return self._search(listed, beside, depth)
        if "request" in record and "response" in record and depth:
            return self._search(record["request"], beside, depth - 1)
        inner = [value for value in record.values() if isinstance(value, dict | list)] if depth else []
        if sum(self._search(value, beside, depth - 1) for value in inner):
            return True
        if depth == _MAX_WRAPPERS and (keys := [key for key in _LIST_KEYS[:3] if key in record]):
            self.add(partial(_without_messages, record, keys[0]), record.get("title"))
            return True
        return False


def _without_messages(record: Record, key: str) -> Draft:
    if record[key] not in ([], None):
        raise MemlabError(f"its `{key}` is not a list of messages. Give each message a role and a text.")
    return Draft()


def _is_loose(record: Any) -> bool:
    """A message or a log row, which makes a conversation together with its neighbours."""
    if not isinstance(record, dict) or any(isinstance(record.get(key), list) for key in ("messages", "sessions")):
        return False
    return messages.is_message(record) or llm_logs.is_row(record)


def _is_message_list(value: Any) -> bool:
    return isinstance(value, list) and any(_is_loose(item) and messages.is_message(item) for item in value)


def _is_scenario(record: Record) -> bool:
    """Also what was clearly meant as one, so that the message names what is wrong with it."""
    sessions = [session for session in dicts(record.get("sessions")) if "turns" in session]
    has_turns = any(not any("role" in turn for turn in dicts(session["turns"])) for session in sessions)
    return "memlab" in record or "probes" in record or has_turns
