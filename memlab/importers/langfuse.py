"""Langfuse's traces and observations. Each generation is a logged request; the other spans repeat or surround them."""

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.request_logs import Logged
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, dicts, first, keyword, number, unwrapped

_TYPES = ("generation", "span", "event", "agent", "tool", "chain", "retriever", "evaluator", "embedding", "guardrail")


def is_traced(record: Record) -> bool:
    """Tell an observation, or a trace that holds its observations."""
    observation = (dicts(record.get("observations")) or [record])[0]
    return bool(first(observation, "traceId", "trace_id")) and keyword(observation.get("type")) in _TYPES


def requests_in(record: Record, unread: left_out.LeftOut) -> list[Logged]:
    observations = dicts(record.get("observations")) or [record]
    generations = [each for each in observations if keyword(each.get("type")) == "generation"]
    unread.put_aside(left_out.OWN_RECORDS, *(each for each in observations if each not in generations))
    unread.note_fields |= {"trace", "scores", "statusMessage", "modelParameters"}
    requests = list(map(_request, generations))
    return sorted(requests, key=lambda request: as_text(request.replies[-1]["timestamp"]))


def _request(generation: Record) -> Logged:
    given, output = unwrapped(generation.get("input")), unwrapped(generation.get("output"))
    sent = as_list(as_dict(given).get("messages") or given)
    sent = [{"role": "user", "content": each} if isinstance(each, str) else each for each in sent]
    # Its LangChain handler writes the definitions of tools as messages.
    tools = [each for each in dicts(sent) if each.get("role") == "tool" and "function" in as_dict(each.get("content"))]
    replies = [each for each in as_list(output) if messages.is_message(each)]
    replies = messages.choice_in(as_dict(output)) or replies or [{"role": "assistant", "content": output}]
    time = first(generation, "startTime", "start_time")
    billed = {"usage": _usage(generation), "model": first(generation, "model", "providedModelName"), "timestamp": time}
    beside = {"tools": [each["content"] for each in tools], messages.FORMAT_KEY: "Langfuse trace"} | as_dict(given)
    return Logged([each for each in sent if each not in tools], [*replies[:-1], replies[-1] | billed], beside)


def _usage(generation: Record) -> Record:
    """The kinds of usage do not overlap, and each that counts as input or output has that word in its name."""
    details = as_dict(unwrapped(first(generation, "usageDetails", "usage_details", "usage")))

    def total(*words: str) -> int:
        return sum(number(count) for kind, count in details.items() if any(word in str(kind) for word in words))

    cached = {"cache_read_tokens": total("cache_read", "cached"), "cache_write_tokens": total("cache_creation")}
    cost = as_dict(unwrapped(first(generation, "costDetails", "cost_details"))).get("total")
    return cached | {"input": total("input", "prompt"), "output": total("output", "completion"), "cost": cost}
