"""The session files of the pi coding agent: a header, then entries that form a tree from version 2 on."""

from itertools import dropwhile

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.order import active_branch, off_branch
from memlab.importers.pipeline.values import Record, as_dict, as_text


def is_entry(record: Record) -> bool:
    is_header = record.get("type") == "session" and "cwd" in record
    return is_header or (record.get("type") == "message" and "stopReason" in as_dict(record.get("message")))


def read(entries: list[Record]) -> Draft:
    names = [entry.get("name") for entry in entries if entry.get("type") == "session_info"]
    draft = Draft("pi session", names[-1] if names else None)
    nodes = {as_text(entry.get("id")) or f"#{position}": entry for position, entry in enumerate(entries)}
    branch = active_branch(nodes, "parentId", next(reversed(nodes)), lambda entry: entry.get("timestamp"))
    draft.left_out.count(left_out.REPEATS, len(entries) - len(nodes))
    draft.left_out.put_aside(left_out.BRANCHES, *(entry.get("message") for entry in off_branch(nodes.values(), branch)))
    draft.left_out.note_fields |= {"details", "data", "label", "partialJson", "thinkingSignature"}
    for position, entry in enumerate(branch):
        message = as_dict(entry.get("message"))
        if entry.get("type") == "compaction":
            draft.summarised(entry.get("summary"), _replies_kept(branch[:position], entry.get("firstKeptEntryId")))
        elif entry.get("type") == "branch_summary":
            draft.left_out.put_aside(left_out.SUMMARIES, entry)
        elif entry.get("type") == "custom_message" or message.get("role") in ("custom", "hookMessage", "bashExecution"):
            draft.left_out.put_aside(left_out.OWN_RECORDS, entry)
        elif message:
            messages.read_into(draft, [entry])
    return draft


def _replies_kept(earlier: list[Record], first_kept_id: object) -> int:
    kept = dropwhile(lambda entry: first_kept_id is None or entry.get("id") != first_kept_id, earlier)
    return sum(as_dict(entry.get("message")).get("role") == "assistant" for entry in kept)
