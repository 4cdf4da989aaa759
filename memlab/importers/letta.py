"""Letta's agent files. The user's text is packed in JSON, and the agent speaks by calling `send_message`."""

from datetime import datetime

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.dates import parse_date
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_arguments, as_dict, as_list, as_text, dicts, parsed, text_of


def is_conversation(record: Record) -> bool:
    return (
        "agent_type" in record
        and "messages" in record
        and any(key in record for key in ("core_memory", "llm_config", "block_ids"))
    )


def read(record: Record) -> Draft:
    draft = Draft("Letta agent file", record.get("name"))
    draft.left_out.note_fields |= {"core_memory", "blocks", "tools", "description", "tool_rules", "files", "sources"}
    draft.say("system", as_text(record.get("system")))
    draft.offer_tools(record)
    listed = sorted(dicts(record["messages"]), key=lambda each: parse_date(each.get("created_at")) or datetime.min)
    sent = {as_text(call.get("id")) for each in listed for call in dicts(each.get("tool_calls")) if _is_reply(call)}
    for message in listed:
        role, text = message.get("role"), "".join(map(text_of, as_list(message.get("content"))))
        packed = as_dict(parsed(text))
        if role == "system" or (role == "user" and packed.get("type", "user_message") != "user_message"):
            draft.left_out.put_aside(left_out.OWN_RECORDS, message)
        elif role == "user":
            said = packed.get("message") or message.get("content")
            messages.read_into(draft, [message | {"content": said, "name": None}])
        elif role == "assistant" and sent:
            draft.reasoned(text)
            messages.read_into(draft, [_with_replies(message, draft)])
        elif as_text(message.get("tool_call_id")) in sent:
            draft.left_out.excuse(message)  # it only confirms that the reply was sent
        else:
            messages.read_into(draft, [message])
    return draft


def _with_replies(message: Record, draft: Draft) -> Record:
    calls = dicts(message.get("tool_calls"))
    replies = list(filter(_is_reply, calls))
    draft.left_out.excuse(*replies)
    said = [as_arguments(call["function"].get("arguments")).get("message") for call in replies]
    return message | {"content": said, "tool_calls": [call for call in calls if call not in replies]}


def _is_reply(call: Record) -> bool:
    return as_dict(call.get("function")).get("name") == "send_message"
