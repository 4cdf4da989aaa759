"""The threads in Meta's exports of Messenger and Instagram. They run newest first, and their text is garbled."""

import re
from contextlib import suppress

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.imported import Layout
from memlab.importers.pipeline.values import Record, as_text, dicts


def is_entry(record: Record) -> bool:
    return "participants" in record and any("sender_name" in message for message in dicts(record.get("messages"))[:1])


def sessions(files: dict[str, list[Record]]) -> list[list[Record]]:
    """A long thread is cut into message_1.json, message_2.json and so on."""
    threads: dict[str, list[Record]] = {}
    for name, parts in files.items():
        threads.setdefault(re.sub(r"message_\d+\.json$", "", name), []).extend(parts)
    return list(threads.values())


def read(threads: list[Record], layout: Layout) -> Draft:
    listed = [message for thread in threads for message in dicts(thread.get("messages"))]
    said = [
        {"role": _mended(message.get("sender_name")), "content": _mended(message.get("content"))}
        | {"timestamp": message.get("timestamp_ms")}
        for message in listed
    ]
    draft = messages.read_named(said, layout, "Messenger thread", {"title": _mended(threads[0].get("title"))})
    draft.left_out.excuse(*(message.get("content") for message in listed))  # as it was before it was mended
    draft.left_out.note_fields |= {"share", "reactions"}
    for key in ("photos", "videos", "audio_files", "files", "gifs"):
        draft.left_out.put_aside(left_out.MEDIA, *(file for message in listed for file in dicts(message.get(key))))
    return draft


def _mended(value: object) -> str:
    """Meta writes each byte of UTF-8 as a character of its own. A text that is not written so stays as it is."""
    with suppress(UnicodeError):
        return as_text(value).encode("latin-1").decode()
    return as_text(value)
