"""OpenHands' events: the actions and observations of version 0, or the typed events of its SDK."""

from pathlib import PurePosixPath

from memlab.importers.pipeline import blocks, left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_text, first, text_of


def is_entry(record: Record) -> bool:
    if not {"id", "source"} <= set(record):
        return False
    return {"action", "args"} <= set(record) or "observation" in record or as_text(record.get("kind")).endswith("Event")


def sessions(files: dict[str, list[Record]]) -> list[list[Record]]:
    """A saved conversation is a folder with one event in each file."""
    joined: dict[str, list[Record]] = {}
    for name, events in files.items():
        joined.setdefault(name if len(events) > 1 else str(PurePosixPath(name).parent), []).extend(events)
    return list(joined.values())


def read(events: list[Record]) -> Draft:
    draft = Draft("OpenHands events")
    draft.left_out.note_fields |= {"extras", "llm_metrics", "critic_result", "tools"}
    responses: list[object] = [None]  # parallel calls are events of their own, with the same response
    for event in events:
        draft.at(event.get("timestamp"))
        (_read_typed if "kind" in event else _read_action)(event, responses, draft)
    return draft


def _read_action(event: Record, responses: list[object], draft: Draft) -> None:
    """Each event of a call repeats the model's whole response. Its own `message` is only a caption."""
    arguments, call = as_dict(event.get("args")), as_dict(event.get("tool_call_metadata"))
    response = as_dict(call.get("model_response"))
    draft.left_out.excuse(event.get("message"), arguments)
    if "observation" in event and call:
        draft.result(event.get("content"), call.get("tool_call_id"), failed=event["observation"] == "error")
    elif response and response != responses[-1]:
        responses.append(response)
        messages.read_into(draft, [response])
    elif event.get("action") in ("system", "message"):
        role = "system" if event["action"] == "system" else event.get("source")
        messages.read_into(draft, [{"role": role, "content": arguments.get("content")}])
        draft.offer_tools(arguments)
    elif not call:
        draft.left_out.put_aside(left_out.OWN_RECORDS, event)
    if event.get("action") == "finish":  # the agent's last words are the argument of this call
        draft.new_request()
        draft.say("assistant", as_text(arguments.get("final_thought")))


def _read_typed(event: Record, responses: list[object], draft: Draft) -> None:
    if "llm_message" in event:
        messages.read_into(draft, [event["llm_message"]])
        blocks.read_content(event.get("extended_content"), "user", draft)
    elif "system_prompt" in event:
        draft.say("system", "\n\n".join(text_of(event.get(key)) for key in ("system_prompt", "dynamic_context")))
    elif "tool_call" in event:
        if event.get("llm_response_id") != responses[-1]:
            draft.new_request()
        responses.append(event.get("llm_response_id"))
        draft.reasoned(event.get("reasoning_content"), event.get("thinking_blocks"))
        blocks.read_content(event.get("thought"), "assistant", draft)
        blocks.read_call(as_dict(event["tool_call"]), draft)
        if event.get("tool_name") == "finish":
            draft.new_request()
            draft.say("assistant", as_text(as_dict(event.get("action")).get("message")))
    elif "tool_call_id" in event:
        result = as_dict(event.get("observation")) or {"error": first(event, "error", "rejection_reason")}
        blocks.read_result(result | {"tool_call_id": event["tool_call_id"]}, draft)
        draft.left_out.excuse(result)
    else:
        draft.left_out.put_aside(left_out.OWN_RECORDS, event)
