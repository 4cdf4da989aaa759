"""Letta's agent files. The user's text is packed in JSON, and the agent speaks by calling `send_message`."""

from datetime import datetime

from memlab.importers import left_out, messages
from memlab.importers.dates import parse_date
from memlab.importers.draft import Draft
from memlab.importers.values import Record, as_arguments, as_dict, as_list, as_text, dicts, parsed

FORMAT = "Letta agent file"


def is_conversation(record: Record) -> bool:
    return (
        "agent_type" in record
        and "messages" in record
        and any(key in record for key in ("core_memory", "llm_config", "block_ids"))
    )


def read(record: Record) -> Draft:
    draft = Draft(FORMAT, record.get("name"))
    draft.say("system", as_text(record.get("system")))
    draft.offer_tools(record)
    listed = sorted(
        dicts(record["messages"]), key=lambda message: parse_date(message.get("created_at")) or datetime.min
    )
    sent = [call for message in listed for call in dicts(message.get("tool_calls")) if _is_reply(call)]
    sent_ids = {as_text(call.get("id")) for call in sent}
    for message in listed:
        text = "".join(
            as_text(as_dict(part).get("text") if isinstance(part, dict) else part)
            for part in as_list(message.get("content"))
        )
        role, packed = message.get("role"), as_dict(parsed(text))
        if role == "system" or (role == "user" and packed.get("type", "user_message") != "user_message"):
            draft.left_out.add(left_out.OWN_RECORDS)
        elif role == "user":
            messages.read_into(
                draft, [message | {"content": packed.get("message") or message.get("content"), "name": None}]
            )
        elif role == "assistant" and sent:
            calls = dicts(message.get("tool_calls"))
            replies = [
                as_arguments(call["function"].get("arguments")).get("message") for call in calls if _is_reply(call)
            ]
            draft.left_out.add(left_out.REASONING, bool(text))
            messages.read_into(
                draft, [message | {"content": replies, "tool_calls": [c for c in calls if not _is_reply(c)]}]
            )
        elif as_text(message.get("tool_call_id")) not in sent_ids:
            messages.read_into(draft, [message])
    return draft


def _is_reply(call: Record) -> bool:
    return as_dict(call.get("function")).get("name") == "send_message"
