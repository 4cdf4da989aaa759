"""Codex's rollout files: Responses items, among events that repeat them and that hold the usage."""

import re
from collections.abc import Iterable
from itertools import takewhile

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_text, dicts, text_of

_HISTORY_ELSEWHERE = "This session goes on from another rollout, which is missing. Import the folder that holds both."
_INSTRUCTIONS = ("<environment_context>", "<user_instructions>", "# AGENTS.md instructions")
_TAGGED = re.compile(r"<(\w+)[^<>]*>.*</\1>|</?image[^<>]*>", re.DOTALL)


def is_entry(record: Record) -> bool:
    return "payload" in record and record.get("type") in ("session_meta", "response_item", "event_msg", "turn_context")


def sessions(files: dict[str, list[Record]]) -> list[list[Record]]:
    """Put before each fork the history that it shares with another rollout. A rollout that only leads on goes."""
    whole: dict[str, list[Record]] = {}
    continued = set()
    for name in sorted(files, key=lambda name: as_text(files[name][0].get("timestamp"))):
        entries, meta = files[name], _meta(files[name])
        base = as_dict(meta.get("history_base"))
        parent = _rollout(as_text(base.get("thread_id") or meta.get("forked_from_id")), whole, files)
        if parent and base:
            shared = _before(whole[parent], base.get("end_ordinal_exclusive"))
            entries = [entries[0] | {"payload": meta | {"history_base": None}}, *shared, *entries[1:]]
        whole[name] = entries
        if parent and not _is_subagent(meta) and _leads_to(whole[parent], entries):
            continued.add(parent)
    return [entries for name, entries in whole.items() if name not in continued]


def read(entries: list[Record]) -> Draft:
    draft = Draft("Codex session")
    draft.is_subagent = _is_subagent(_meta(entries))
    draft.left_out.note_fields |= {"total_token_usage", "replacement_history", "instructions", "git"}
    typed = {as_text(_payload(e).get("message")).strip() for e in entries if _payload(e).get("type") == "user_message"}
    model = total = None
    for entry in _without_undone(entries, typed, draft):
        kind, payload = entry.get("type"), _payload(entry)
        if kind == "session_meta":
            draft.say("system", text_of(payload.get("base_instructions")))
            draft.offer_tools(payload)
            draft.warn(_HISTORY_ELSEWHERE if payload.get("history_base") else "")
        elif kind == "compacted":
            draft.summarised(_summary(payload))
            draft.left_out.excuse(payload)
        elif payload.get("type") == "token_count":
            info = as_dict(payload.get("info"))
            if info and info.get("total_token_usage") != total:  # the same count is sent again with the rate limits
                total = info.get("total_token_usage")
                draft.bill({"usage": info.get("last_token_usage"), "model": model}, may_lead=True)
        elif kind == "response_item" and payload.get("type") != "ghost_snapshot":
            if payload.get("role") == "user":
                payload = payload | {"content": _users_parts(payload, typed, draft)}
            messages.read_into(draft, [payload | {"timestamp": entry.get("timestamp")}])
        else:  # an event that repeats an item for the screen, or the settings of a turn
            model = payload.get("model") if kind == "turn_context" else model
            draft.left_out.put_aside(left_out.OWN_RECORDS, entry)
    return draft


def _meta(entries: list[Record]) -> Record:
    return _payload(entries[0]) if entries[0].get("type") == "session_meta" else {}


def _is_subagent(meta: Record) -> bool:
    return "subagent" in as_dict(meta.get("source"))


def _rollout(wanted: str, names: Iterable[str], files: dict[str, list[Record]]) -> str:
    """Find a rollout by its id, which ends its file's name. The first of a thread has the thread's id."""
    found = (name for name in names if f"{wanted}.jsonl" in name or _meta(files[name]).get("id") == wanted)
    return next(found, "") if wanted else ""


def _before(entries: list[Record], ordinal: object) -> list[Record]:
    return list(takewhile(lambda entry: ordinal is None or entry.get("ordinal") != ordinal, entries))


def _leads_to(earlier: list[Record], later: list[Record]) -> bool:
    """Tell whether the later rollout holds all that the earlier does, or is the same thread after a revert."""
    before, after = ([_payload(e) for e in each if e.get("type") == "response_item"] for each in (earlier, later))
    return after[: len(before)] == before or _meta(earlier).get("id") == _meta(later).get("id")


def _payload(entry: Record) -> Record:
    return as_dict(entry.get("payload"))


def _summary(compacted: Record) -> str:
    """Give what Codex put in the place of its history: the user's own messages and a summary, or the summary alone."""
    parts = (part for item in dicts(compacted.get("replacement_history")) for part in dicts(item.get("content")))
    return "\n\n".join(text_of(part) for part in parts) or as_text(compacted.get("message"))


def _is_own(text: str, typed: set[str]) -> bool:
    return text not in typed and (text.startswith(_INSTRUCTIONS) or _TAGGED.fullmatch(text) is not None)


def _users_parts(message: Record, typed: set[str], draft: Draft) -> list[Record]:
    parts = []
    for part in dicts(message.get("content")):
        text = text_of(part).strip()
        if not _is_own(text, typed):
            parts.append(part)
        elif text.startswith(_INSTRUCTIONS):
            draft.say("system", text)
        else:
            draft.left_out.put_aside(left_out.OWN_RECORDS, part)
    return parts


def _without_undone(entries: list[Record], typed: set[str], draft: Draft) -> list[Record]:
    kept: list[Record] = []
    starts: list[int] = []
    for entry in entries:
        payload = _payload(entry)
        texts = [text_of(part).strip() for part in dicts(payload.get("content"))]
        if payload.get("role") == "user" and not all(_is_own(text, typed) for text in texts):
            starts.append(len(kept))
        kept.append(entry)
        turns = payload.get("num_turns") if payload.get("type") == "thread_rolled_back" else 0
        if isinstance(turns, int) and turns > 0 and starts:
            start = starts[-turns:][0]
            draft.left_out.count(left_out.BRANCHES, sum(e.get("type") == "response_item" for e in kept[start:]))
            draft.left_out.excuse(*kept[start:])
            del kept[start:], starts[-turns:]
    return kept
