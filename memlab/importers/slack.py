"""Slack's export: a folder for each channel with a file for each day, and `users.json` with the people's names."""

import html
import re
from pathlib import PurePosixPath

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.imported import Layout
from memlab.importers.pipeline.values import Record, as_dict, as_text, first

_NOTICES = left_out.Reason("Notices of the channel", "nobody says them")


def is_entry(record: Record) -> bool:
    is_message = record.get("type") == "message" and {"ts", "text"} <= set(record) and "role" not in record
    return is_message or _is_user(record)


def sessions(files: dict[str, list[Record]]) -> list[list[Record]]:
    """Join the days of each channel, and put the people's names in the place of their ids."""
    names = {as_text(user["id"]): _name(user) for entries in files.values() for user in filter(_is_user, entries)}
    channels: dict[str, list[Record]] = {}
    for file, entries in files.items():
        for entry in (entry for entry in entries if not _is_user(entry)):
            text = re.sub(r"<@(\w+)>", lambda at: f"@{names.get(at[1], at[1])}", as_text(entry.get("text")))
            named = {"username": names.get(as_text(entry.get("user"))) or entry.get("username"), "text": text}
            channels.setdefault(str(PurePosixPath(file).parent), []).append(entry | named)
    return list(channels.values())


def read(entries: list[Record], layout: Layout) -> Draft:
    said = [_message(entry) for entry in entries if not _is_notice(entry)]
    draft = messages.read_named(said, layout, "Slack export")
    draft.left_out.put_aside(_NOTICES, *filter(_is_notice, entries))
    draft.left_out.excuse(*(entry.get("text") for entry in entries))  # as it was before it was unescaped
    draft.left_out.note_fields |= {"blocks", "user_profile", "bot_profile", "attachments", "files", "root"}
    return draft


def _message(entry: Record) -> Record:
    name = entry.get("username") or _name(as_dict(entry.get("user_profile"))) or first(entry, "user", "bot_id")
    return {"role": name, "content": html.unescape(as_text(entry.get("text"))), "timestamp": entry.get("ts")}


def _is_notice(entry: Record) -> bool:
    return as_text(entry.get("subtype")).startswith("channel_")


def _is_user(record: Record) -> bool:
    return "name" in record and "real_name" in record and as_text(record.get("id")).startswith(("U", "W"))


def _name(user: Record) -> str:
    return as_text(first(user, "real_name", "name"))
