"""Finding the conversations in a file's records, whatever they are wrapped in."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import counted
from memlab.conversation.scenario import parse_scenario
from memlab.importers import langfuse, llm_logs, opentelemetry
from memlab.importers.pipeline import left_out, messages, request_logs
from memlab.importers.pipeline.dates import parse_local
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.findings import Findings
from memlab.importers.pipeline.imported import Layout
from memlab.importers.pipeline.records import BrokenLine
from memlab.importers.pipeline.request_logs import Logged
from memlab.importers.pipeline.values import Record, as_dict, as_list, dicts, first, unwrapped


def _formats(names: str) -> list[ModuleType]:
    return [import_module(f"memlab.importers.{name}") for name in names.split()]


EXPORTS = _formats("chatgpt claude_ai open_webui locomo longmemeval swe_agent letta gemini atif inspect_ai opencode")
"""Formats in which one record is a conversation. Each has `is_conversation` and `read`."""
LOGS = _formats("claude_code codex gemini_cli openhands pi beam slack messenger")
"""Formats in which many records make one. Each has `is_entry` and `read`, and `sessions` if one may span files."""
_CHATS = _formats("slack messenger")
"""Logs of people talking, whose `read` must also be told whose memory it is."""
_LIST_KEYS = ("messages", "contents", "conversations", "conversation", "input", "history", "chat_history", "items")
_MAX_WRAPPERS = 7
_MAX_STRAYS = 10_000  # a file that opens with so many records of other data is not read further
_BROKEN = "(broken lines)"  # the key of an entry that carries a file's faults into the session that it is part of


def read_records(records: Iterable[Any], found: Findings) -> None:
    """Read the records of one file. Those that make a conversation only together wait, and are read last."""
    waiting: list[Any] = []
    bad_lines: list[str] = []
    finder, log = _Finder(found), None
    for record in map(unwrapped, records):
        log = log or _log_of([record])
        if isinstance(record, BrokenLine):
            bad_lines.append(record.problem)
        elif log or _is_row(record):
            waiting.append(record)
        elif not finder.read_alone(record):
            waiting.append(record)
            if finder.strays == len(waiting) > _MAX_STRAYS and not found.seen:
                return
    found.left_out.broken += bad_lines
    if log:
        _add_log(log, dicts(waiting) + [{_BROKEN: line} for line in bad_lines], found)
        return
    rows = list(filter(_is_row, waiting))
    if rows and bad_lines:
        raise MemlabError(bad_lines[0])  # a conversation with a hole in it would mislead
    finder.read_rows(rows)
    finder.read_requests()
    found.check(waiting)


def read_logs(found: Findings) -> None:
    """Read the logs of all the files together, so that a session is one conversation however it is filed."""
    logs, found.logs, found.is_declared = found.logs, {}, True
    for log, files in logs.items():
        for entries in log.sessions(files):
            found.read(_read_log, log, entries, found.layout)
            found.check(entries)


def add_scenario(record: Record, found: Findings) -> None:
    found.seen, found.is_declared = found.seen + 1, True
    found.unchecked.excuse(record)
    if "memlab_run" in record:
        raise MemlabError(f"{found.name} is the record of a run, not a conversation. Open it on the Past runs page.")
    for session in dicts(record.get("sessions")):
        if isinstance(session.get("date"), str) and (moment := parse_local(session["date"])):
            session["date"] = moment.replace(tzinfo=None)  # the writer's day; what stays a text is refused by name
    try:
        found.scenarios.append(parse_scenario(record, found.name))
        found.formats["memlab scenario"] = None
    except MemlabError as error:
        found.left_out.broken.append(str(error))


class _Finder:
    """Reads the conversations in values of any shape. Logged requests wait, since they repeat each other."""

    def __init__(self, found: Findings) -> None:
        self._found = found
        self._requests: list[Logged] = []
        self._waiting = left_out.LeftOut()  # the account of the records that hold those requests
        self.strays = 0

    def read_alone(self, record: Any) -> bool:
        """Read and check a record that holds whole conversations, and tell whether it did."""
        found, requests_before = self._found, len(self._requests)
        is_known = self._look_in(record, {}, _MAX_WRAPPERS)
        if is_known and len(self._requests) == requests_before:
            found.check(record)
            return True
        self.strays += not is_known
        self._waiting.merge(found.unchecked)
        found.unchecked = left_out.LeftOut()
        return False

    def read_requests(self) -> None:
        """Read the requests that waited, and account for the records that were no conversation."""
        self._waiting.count(left_out.STRAY, self.strays)
        for thread, beside in request_logs.conversations(self._requests, self._waiting):
            self._read_thread(thread, beside)
        self._found.unchecked.merge(self._waiting)

    def _look_in(self, value: Any, beside: Record, depth: int) -> bool:
        """Read every conversation in a value, and tell whether there is one. `beside` is the object round it."""
        value = unwrapped(value)
        if isinstance(value, dict):
            return self._read_known_format(value) or self._look_in_wrapper(value, beside, depth)
        if not isinstance(value, list):
            return False
        if log := _log_of(value[:3]):
            self._found.read(_read_log, log, dicts(value), self._found.layout)
        elif _is_message_list(value):
            self._read_list(value, beside)
        elif rows := [row for row in dicts(value) if llm_logs.is_row(row)]:
            self.read_rows(rows)
        else:
            known = sum(self._look_in(item, {}, depth - 1) for item in value) if depth else 0
            self._found.unchecked.count(left_out.STRAY, len(value) - known if known else 0)
            return known > 0
        return True

    def read_rows(self, rows: list[Record]) -> None:
        for thread in messages.by_thread(rows):
            if messages.is_message(thread[0]):
                self._read_thread(thread, {})
            else:
                self._found.read(llm_logs.read, thread)

    def _read_thread(self, thread: list[Any], beside: Record) -> None:
        self._found.read(messages.read_list, thread, beside, self._found.layout, title=beside.get("title"))

    def _read_list(self, listed: list[Any], beside: Record) -> None:
        if replies := messages.reply_beside(beside, listed):
            self._requests.append(Logged(listed, replies, beside))
        else:
            for thread in messages.by_thread(listed) if listed == dicts(listed) else [listed]:
                self._read_thread(thread, beside)

    def _read_known_format(self, record: Record) -> bool:
        found = self._found
        if _is_scenario(record):
            add_scenario(record, found)
        elif export := next((each for each in EXPORTS if each.is_conversation(record)), None):
            found.is_declared = True
            found.read(export.read, record, title=first(record, "title", "name", "sample_id", "question_id"))
        elif langfuse.is_traced(record):
            self._requests += langfuse.requests_in(record, found.unchecked)
        elif request := opentelemetry.request_in(record) or _from_graph(record):
            self._requests.append(request)
        else:
            return False
        return True

    def _look_in_wrapper(self, record: Record, outer: Record, depth: int) -> bool:
        # A wrapper lends its title, its date and its response to the request inside it.
        beside = {key: outer[key] for key in ("title", "response", "created_at") if key in outer} | record
        if sent := _messages_in(record):
            self._read_list(sent, beside)
            return True
        inner = [record["request"]] if {"request", "response"} <= set(record) else record.values()
        if depth and sum(self._look_in(value, beside, depth - 1) for value in inner):
            return True
        if depth == _MAX_WRAPPERS and (keys := [key for key in _LIST_KEYS[:3] if key in record]):
            self._found.read(_without_messages, record, keys[0], title=record.get("title"))
            return True
        return False


def _messages_in(record: Record) -> list[Any]:
    """Give the messages that a request or a saved chat holds under one of the usual keys."""
    if isinstance(record.get("input"), str) and _is_message_list(record.get("output")):
        return [{"role": "user", "content": record["input"]}]
    lists = (unwrapped(record.get(key)) for key in _LIST_KEYS)
    return next((listed for listed in lists if _is_message_list(listed) and not _log_of(listed[:3])), [])


def _from_graph(record: Record) -> Logged | None:
    """A traced graph takes a list of messages, and gives back that list with its own added."""
    sent, got = (as_list(as_dict(first(record, key, f"{key}s")).get("messages")) for key in ("input", "output"))
    if not (_is_message_list(sent) and _is_message_list(got)):
        return None
    return Logged(sent, got[len(sent) :] if got[: len(sent)] == sent else got, record)


def _log_of(records: list[Any]) -> ModuleType | None:
    return next((log for record in dicts(records) for log in LOGS if log.is_entry(record)), None)


def _add_log(log: ModuleType, entries: list[Record], found: Findings) -> None:
    found.is_declared = True
    if hasattr(log, "sessions"):
        found.logs[log] = {found.name: entries}
    else:
        found.read(_read_log, log, entries, found.layout)
        found.check(entries)


def _read_log(log: ModuleType, entries: list[Record], layout: Layout) -> Draft:
    broken = [entry for entry in entries if _BROKEN in entry]
    entries = [entry for entry in entries if _BROKEN not in entry]
    draft: Draft = log.read(entries, layout) if log in _CHATS else log.read(entries)
    if broken:
        draft.warn(f"{counted(len(broken), 'line')} of the log could not be read. {broken[0][_BROKEN]}")
        draft.left_out.excuse(*broken)
    return draft


def _without_messages(record: Record, key: str) -> Draft:
    if record[key] not in ([], None):
        raise MemlabError(f"its `{key}` is not a list of messages. Give each message a role and a text.")
    return Draft()


def _is_row(record: Any) -> bool:
    """Tell a message or a row of a log, which makes a conversation together with its neighbours."""
    if not isinstance(record, dict) or any(isinstance(record.get(key), list) for key in ("messages", "sessions")):
        return False
    return messages.is_message(record) or llm_logs.is_row(record)


def _is_message_list(value: Any) -> bool:
    return isinstance(value, list) and any(_is_row(item) and messages.is_message(item) for item in value)


def _is_scenario(record: Record) -> bool:
    """Tell also what was clearly meant as a scenario, so that the message names what is wrong with it."""
    sessions = [session for session in dicts(record.get("sessions")) if "turns" in session]
    keys = [{key for turn in dicts(session["turns"]) for key in turn} for session in sessions]
    has_turns = any("role" not in own and (len(own) < 2 or own & {"user", "assistant", "tools"}) for own in keys)
    return has_turns or any(key in record for key in ("memlab", "memlab_run", "probes"))
