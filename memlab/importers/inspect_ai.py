"""Inspect's logs, as JSON or `.eval`. Each sample is a conversation, and its events hold the usage of each reply."""

from memlab.importers.pipeline import messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_text, dicts

_OF_THE_LOG = {"eval", "plan", "results", "stats", "reductions", "error", "model_usage", "role_usage", "view"}
_OF_A_SAMPLE = {"input", "target", "choices", "output", "scores", "store", "events", "events_data", "attachments"}


def is_conversation(record: Record) -> bool:
    return {"epoch", "target", "messages"} <= set(record)


def read(record: Record) -> Draft:
    draft = Draft("Inspect log", date=record.get("started_at"))
    draft.left_out.note_fields |= _OF_THE_LOG | _OF_A_SAMPLE
    outputs = [record.get("output"), *(event.get("output") for event in dicts(record.get("events")))]
    replies = [reply for output in dicts(outputs) for reply in messages.choice_in(output) if reply.get("id")]
    bills = {as_text(reply["id"]): {"usage": reply.get("usage"), "model": reply.get("model")} for reply in replies}
    for event in dicts(record.get("events")):
        draft.offer_tools(event)
    for message in dicts(record["messages"]):
        content = message.get("content") or as_dict(message.get("error")).get("message")
        messages.read_into(draft, [message | {"content": content} | bills.get(as_text(message.get("id")), {})])
    return draft
