"""The rows of `llm logs --json`: one for each model call, of any number of conversations."""

from datetime import datetime

from memlab.importers.pipeline import left_out
from memlab.importers.pipeline.dates import parse_date
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_list, as_text, dicts

_FRAGMENTS = left_out.Reason("Prompt fragments", "they are attached documents, which the log cuts short")


def is_row(record: Record) -> bool:
    return "conversation_id" in record and ("datetime_utc" in record or ("prompt" in record and "response" in record))


def read(rows: list[Record]) -> Draft:
    """Read one conversation's rows in time order, since a search lists them by relevance."""
    times = [parse_date(row.get("datetime_utc")) for row in rows]
    if all(times):
        order = sorted(range(len(rows)), key=lambda at: (times[at] or datetime.min, as_text(rows[at].get("id"))))
        rows = [rows[at] for at in order]
    draft = Draft("llm logs", rows[0].get("conversation_name"))
    draft.left_out.note_fields |= {"prompt_json", "response_json", "options_json", "schema_json"}
    for row in rows:
        draft.at(row.get("datetime_utc"))
        draft.say("system", as_text(row.get("system")))
        for result in dicts(row.get("tool_results")):
            failed = bool(result.get("exception"))
            draft.result(result.get("output"), result.get("tool_call_id"), result.get("name"), failed)
        draft.say("user", as_text(row.get("prompt")))
        draft.new_request()
        draft.say("assistant", as_text(row.get("response")))
        for call in dicts(row.get("tool_calls")):
            draft.call(call.get("name"), call.get("arguments"), call.get("tool_call_id"))
        draft.offer_tools(row)
        draft.reasoned(row.get("reasoning"))
        draft.bill({"usage": row, "model": row.get("model")})
        draft.left_out.put_aside(left_out.MEDIA, *as_list(row.get("attachments")))
        draft.left_out.put_aside(
            _FRAGMENTS, *as_list(row.get("prompt_fragments")), *as_list(row.get("system_fragments"))
        )
    return draft
