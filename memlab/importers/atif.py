"""Harbor's Agent Trajectory Interchange Format: each step holds a message, its calls, their results and its usage."""

from memlab.importers.pipeline import blocks, left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_text, dicts


def is_conversation(record: Record) -> bool:
    return as_text(record.get("schema_version")).startswith("ATIF") and "steps" in record


def read(record: Record) -> Draft:
    draft, agent = Draft("ATIF trajectory"), as_dict(record.get("agent"))
    draft.offer_tools(agent)
    draft.left_out.note_fields |= {"extra", "notes", "final_metrics"}
    for subagent in dicts(record.get("subagent_trajectories")):
        draft.left_out.put_aside(left_out.SUBAGENTS, *dicts(subagent.get("steps")))
    for step in dicts(record["steps"]):
        billed = {"usage": step.get("metrics"), "model": step.get("model_name") or agent.get("model_name")}
        messages.read_into(draft, [step | billed | {"role": step.get("source"), "content": step.get("message")}])
        for result in dicts(as_dict(step.get("observation")).get("results")):
            text = blocks.result_text(result.get("content"), draft)
            if step.get("source") != "agent":
                draft.left_out.put_aside(left_out.OWN_RECORDS, result)
            elif result.get("source_call_id"):
                draft.result(text, result["source_call_id"])
            elif text:  # it answers all the step's calls together, or an action that stands in the message
                if not step.get("tool_calls"):
                    draft.call("action", None)
                draft.further_result(text)
    return draft
