"""OpenTelemetry's spans in the GenAI conventions. Each is a logged request, or an agent's whole run."""

from typing import Any

from memlab.importers.pipeline.request_logs import Logged
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, dicts, first, parsed


def request_in(span: Record) -> Logged | None:
    """Give the request in a span of the GenAI conventions, whose attributes are an object or OTLP's list."""
    attributes = as_dict(parsed(span.get("attributes"))) or span
    if isinstance(span.get("attributes"), list):
        attributes = {as_text(pair.get("key")): _otlp(pair.get("value"), 20) for pair in dicts(span["attributes"])}
    if "gen_ai.input.messages" not in attributes:
        return None
    found = {key.removeprefix("gen_ai."): parsed(value) for key, value in attributes.items() if isinstance(key, str)}
    usage = {
        "input_tokens": found.get("usage.input_tokens"),
        "output_tokens": found.get("usage.output_tokens"),
        "cache_read_tokens": found.get("usage.cache_read.input_tokens"),
        "cache_write_tokens": first(found, "usage.cache_write.input_tokens", "usage.cache_creation.input_tokens"),
    }
    billed = {
        "usage": usage,
        "model": first(found, "response.model", "request.model"),
        "timestamp": first(span, "start_time", "startTimeUnixNano", "startTime", "start_timestamp"),
    }
    beside = {
        "system": found.get("system_instructions"),
        "tools": found.get("tool.definitions"),
        "is_run": found.get("operation.name") == "invoke_agent",
    }
    replies = dicts(found.get("output.messages"))[: None if beside["is_run"] else 1]  # the rest are other choices
    return Logged(as_list(found["input.messages"]), replies[:-1] + [billed | last for last in replies[-1:]], beside)


def _otlp(value: Any, depth: int) -> Any:
    kind, inner = next(iter(as_dict(value).items()), ("", None)) if depth else ("", None)
    values = as_list(as_dict(inner).get("values"))
    if kind == "kvlistValue":
        return {as_text(pair.get("key")): _otlp(pair.get("value"), depth - 1) for pair in dicts(values)}
    return [_otlp(item, depth - 1) for item in values] if kind == "arrayValue" else inner
