"""What `opencode export` writes: each message has its `info` and its `parts`, and a tool's part holds its result."""

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, dicts, number, text_of


def is_conversation(record: Record) -> bool:
    return any({"info", "parts"} <= set(message) for message in dicts(record.get("messages"))[:1])


def read(record: Record) -> Draft:
    session = as_dict(record.get("info"))
    draft = Draft("opencode session", session.get("title"))
    draft.is_subagent = bool(session.get("parentID"))
    draft.left_out.note_fields |= {"system", "error"}
    draft.left_out.excuse(session)
    for message in dicts(record["messages"]):
        info, parts = as_dict(message.get("info")), dicts(message.get("parts"))
        if info.get("summary") is True:
            draft.summarised("\n\n".join(text_of(part) for part in parts if part.get("type") == "text"))
            draft.left_out.excuse(message)
            continue
        draft.left_out.put_aside(left_out.OWN_RECORDS, *(part for part in parts if part.get("ignored")))
        plain = {"role": info.get("role"), "content": [_plain(part) for part in parts if not part.get("ignored")]}
        billed = {"model": info.get("modelID"), "usage": _usage(info), "time": as_dict(info.get("time")).get("created")}
        messages.read_into(draft, [plain | billed])
    return draft


def _plain(part: Record) -> Record:
    if part.get("type") != "tool":
        return part
    return as_dict(part.get("state")) | {"type": "tool_call", "name": part.get("tool"), "id": part.get("callID")}


def _usage(info: Record) -> Record:
    """opencode counts cached tokens apart from the input. A cost of 0 means that it has no price."""
    tokens = as_dict(info.get("tokens"))
    cache, output = as_dict(tokens.get("cache")), number(tokens.get("output")) + number(tokens.get("reasoning"))
    cached = {"cache_read": cache.get("read"), "cache_write": cache.get("write")}
    return cached | {"input": tokens.get("input"), "output": output, "cost": info.get("cost") or None}
