"""Claude Code's session files and `stream-json`. A reply is several records, and much with the role `user` is not."""

import re
from collections import deque

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, first, text_of

_OWN_TEXT = re.compile(
    r"\s*(?:<(?:local-command-|command-|bash-|ide_|system-reminder>|task-notification>|user-prompt-submit-hook>)"
    r"|\[Request interrupted by user)"
)
_LINKS = ("uuid", "parentUuid", "logicalParentUuid")
_COMMAND = re.compile(r"<command-(?:name|args)>([^<]*)</command-")
_REMINDER = re.compile(r"\A\s*<system-reminder>.*?</system-reminder>", re.DOTALL)


def is_entry(record: Record) -> bool:
    if record.get("type") in ("file-history-snapshot", "queue-operation"):
        return True
    is_linked = "parentUuid" in record and "uuid" in record and "role" not in record
    is_streamed = "session_id" in record and ("parent_tool_use_id" in record or record.get("subtype") == "init")
    return is_linked or is_streamed or ("leafUuid" in record and "summary" in record)


def sessions(files: dict[str, list[Record]]) -> list[list[Record]]:
    """Join the files of one session: a later file copies the records of an earlier one, or links to them."""
    joined: dict[str, list[Record]] = {}  # by the name of the earliest file
    session_of: dict[str, list[Record]] = {}
    for name, entries in sorted(files.items(), key=lambda file: max(as_text(e.get("timestamp")) for e in file[1])):
        ids = [as_text(entry[key]) for entry in entries for key in _LINKS if entry.get(key)]
        session = next((session_of[each] for each in ids if each in session_of), [])
        if not session:
            joined[name] = session
        session += entries
        session_of |= dict.fromkeys(ids, session)
    return [joined[name] for name in files if any("message" in entry for entry in joined.get(name, []))]


def read(entries: list[Record]) -> Draft:
    titles = [title for entry in entries if (title := first(entry, "customTitle", "aiTitle"))]
    draft = Draft("Claude Code session", titles[-1] if titles else None)
    draft.is_subagent = _is_subagents(entries)
    draft.left_out.note_fields |= {"toolUseResult", "tool_use_result", "todos", "mcpMeta"}
    reader = _SessionReader(draft)
    for entry in _whole_replies(_main_line(_with_queued(entries), draft)):
        reader.read(entry)
    return draft


class _SessionReader:
    """Reads the records in order. What one of them means depends on the one before."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._command: list[str] = []  # a slash command is the user's message only if the model answers it
        self._follows = ""  # a "prompt" of the user's, a "result", or neither

    def read(self, entry: Record) -> None:
        draft, message, attached = self._draft, as_dict(entry.get("message")), as_dict(entry.get("attachment"))
        text = "\n\n".join(map(text_of, as_list(message.get("content"))))
        file = as_dict(as_dict(attached.get("content")).get("file")).get("content")
        if entry.get("isCompactSummary"):
            draft.summarised(text)
            self._follows = ""
        elif cleared := as_dict(entry.get("microcompactMetadata")).get("compactedToolIds"):
            draft.cleared(as_list(cleared))
            draft.left_out.excuse(entry)
        elif file and (self._follows == "prompt" or self._command):  # the user @-mentioned it
            self._add_to_prompt(f"{as_text(first(attached, 'displayPath', 'filename'))}:\n{as_text(file)}")
        elif entry.get("isMeta") and self._command:
            self._add_to_prompt(text)
        elif entry.get("isMeta") and self._follows == "result" and not _OWN_TEXT.match(text):
            draft.further_result(text)  # a skill's body, which the model got for its call
        elif not message or _is_own(entry):
            draft.left_out.put_aside(left_out.OWN_RECORDS, entry)
        elif message.get("role") == "user":
            self._read_users(entry, text)
        else:
            draft.at(entry.get("timestamp"))
            draft.say("user", "\n\n".join(self._command))
            self._command, self._follows = [], ""
            messages.read_into(draft, [entry])

    def _add_to_prompt(self, text: str) -> None:
        if self._command:
            self._command.append(text)
        else:
            self._draft.say("user", text)

    def _read_users(self, entry: Record, text: str) -> None:
        given = as_list(entry["message"].get("content"))
        kept = [part for part in map(_without_reminder, given) if not _OWN_TEXT.match(text_of(part))]
        self._draft.left_out.put_aside(left_out.OWN_RECORDS, *(part for part in given if part not in kept))
        self._draft.left_out.excuse(*self._command)
        self._command = [" ".join(_COMMAND.findall(text))] if not kept and "<command-name>" in text else []
        is_result = any(as_dict(part).get("type") == "tool_result" for part in kept)
        self._follows = "result" if is_result else "prompt" if kept else ""
        messages.read_into(self._draft, [{"role": "user", "content": kept, "timestamp": entry.get("timestamp")}])


def _with_queued(entries: list[Record]) -> list[Record]:
    """Make a message of what the user typed while the agent worked. Older versions log only its way through a queue."""
    has_attachments = any(as_dict(entry.get("attachment")).get("type") == "queued_command" for entry in entries)
    queue: deque[object] = deque()
    result = []
    for entry in entries:
        operation, attached = entry.get("operation"), as_dict(entry.get("attachment"))
        typed = attached.get("prompt") if attached.get("type") == "queued_command" else None
        if operation == "enqueue":
            queue.append(entry.get("content"))
        elif operation == "popAll":  # the user took them back
            queue.clear()
        elif operation and queue:
            oldest = queue.popleft()
            typed = oldest if operation == "remove" and not has_attachments else None
        result.append(entry | {"message": {"role": "user", "content": typed}, "isQueued": True} if typed else entry)
    return result


def _main_line(entries: list[Record], draft: Draft) -> list[Record]:
    """Give the records in file order, less repeats, subagents and what a rewind gave up."""
    first_of: dict[object, Record] = {}
    for position, entry in enumerate(entries):
        first_of.setdefault(as_text(entry.get("uuid")) or as_text(entry.get("timestamp") and entry) or position, entry)
    draft.left_out.count(left_out.REPEATS, len(entries) - len(first_of))
    once = list(first_of.values())
    if not draft.is_subagent:
        draft.left_out.put_aside(left_out.SUBAGENTS, *filter(_is_sidechain, once))
        once = [entry for entry in once if not _is_sidechain(entry)]
    given_up = _given_up(once)
    draft.left_out.put_aside(left_out.BRANCHES, *(entry for entry in once if as_text(entry.get("uuid")) in given_up))
    return [entry for entry in once if as_text(entry.get("uuid")) not in given_up]


def _given_up(entries: list[Record]) -> set[str]:
    """Find what follows a prompt that a later one replaced. Parallel calls branch too, so parents alone cannot tell."""
    last_prompt = {as_text(entry.get("parentUuid")): entry for entry in entries if _is_prompt(entry)}
    given_up: set[str] = set()
    for entry in entries:
        parent = as_text(entry.get("parentUuid"))
        if parent and (parent in given_up or (_is_prompt(entry) and last_prompt[parent] is not entry)):
            given_up.add(as_text(entry.get("uuid")))
    return given_up - {""}


def _whole_replies(entries: list[Record]) -> list[Record]:
    """Join each reply into one record at its first place. Its last piece has the usage in full."""
    whole: dict[object, Record] = {}
    for position, entry in enumerate(entries):
        message = as_dict(entry.get("message"))
        key = (message.get("role") == "assistant" and as_text(message.get("id"))) or position
        if earlier := whole.get(key):
            content = as_list(earlier["message"].get("content")) + as_list(message.get("content"))
            entry = earlier | {"message": earlier["message"] | message | {"content": content}}
        whole[key] = entry
    return list(whole.values())


def _is_sidechain(entry: Record) -> bool:
    return bool(entry.get("isSidechain") or entry.get("parent_tool_use_id"))


def _is_subagents(entries: list[Record]) -> bool:
    return all(_is_sidechain(entry) for entry in entries if "message" in entry)


def _is_own(entry: Record) -> bool:
    is_made_up = entry["message"].get("model") == "<synthetic>"
    return is_made_up or any(entry.get(flag) for flag in ("isMeta", "isSynthetic", "isApiErrorMessage"))


def _is_prompt(entry: Record) -> bool:
    message = as_dict(entry.get("message"))
    texts = [text for part in as_list(message.get("content")) if (text := text_of(part))]
    is_typed = message.get("role") == "user" and not (entry.get("isMeta") or entry.get("isQueued"))
    return is_typed and not all(map(_OWN_TEXT.match, texts))


def _without_reminder(part: object) -> object:
    return _REMINDER.sub("", text_of(part)).strip() or part if _REMINDER.match(text_of(part)) else part
