"""Gemini CLI's sessions: one object with its `messages`, or JSON Lines that write a message again as it grows."""

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, dicts, first


def is_entry(record: Record) -> bool:
    return "sessionId" in record and "projectHash" in record


def read(entries: list[Record]) -> Draft:
    draft = Draft("Gemini CLI session", entries[0].get("summary"))
    draft.is_subagent = entries[0].get("kind") == "subagent"
    draft.left_out.note_fields |= {"resultDisplay", "description", "displayContent", "memoryScratchpad"}
    for message in _current(entries, draft):
        if message.get("type") not in ("user", "gemini"):
            draft.left_out.put_aside(left_out.OWN_RECORDS, message)
            continue
        draft.reasoned(None, message.get("thoughts"))
        # A result may stand again in the next message of the user's.
        parts = [part for part in as_list(message.get("content")) if "functionResponse" not in as_dict(part)]
        calls = dicts(message.get("toolCalls"))
        calls = [call | {"result": list(map(_output, as_list(call.get("result")))) or None} for call in calls]
        role = "user" if message["type"] == "user" else "assistant"
        plain = {"role": role, "content": parts, "tool_calls": calls, "usage": message.get("tokens")}
        messages.read_into(draft, [message | plain])
    return draft


def _current(entries: list[Record], draft: Draft) -> list[Record]:
    """Give the last version of each message, less those that a rewind took back."""
    by_id: dict[str, Record] = {}
    for entry in entries:
        if (target := as_text(entry.get("$rewindTo"))) in by_id:
            undone = list(by_id)[list(by_id).index(target) :]
            draft.left_out.put_aside(left_out.BRANCHES, *map(by_id.pop, undone))
        for message in [entry] if "type" in entry else dicts((as_dict(entry.get("$set")) or entry).get("messages")):
            key = as_text(message.get("id") or message)
            draft.left_out.put_aside(left_out.REPEATS, by_id.get(key))
            by_id[key] = message
    return list(by_id.values())


def _output(part: object) -> object:
    response = as_dict(as_dict(as_dict(part).get("functionResponse")).get("response"))
    return {"text": as_text(first(response, "output", "error") or response)} if response else part
