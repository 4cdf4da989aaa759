"""What a log keeps beside a request's messages: the usage that was billed, and the tools that were offered."""

from functools import lru_cache

from memlab.conversation.scenario import Usage
from memlab.importers.pipeline.values import (
    Record,
    as_arguments,
    as_dict,
    as_text,
    dicts,
    first,
    number,
    parsed,
    squeezed,
)

_INPUT = ("input", "inputtokens", "prompttokens", "prompttokencount", "requesttokens")
_OUTPUT = ("output", "outputtokens", "completiontokens", "candidatestokencount", "responsetokens")
# Anthropic, Bedrock, Inspect and pi count cached tokens apart from the input; the others count them within it.
_READ_APART, _WRITTEN_APART = (
    ("cacheread", "cachereadinputtokens", "inputtokenscacheread"),
    ("cachewrite", "cachecreationinputtokens", "cachewriteinputtokens", "inputtokenscachewrite"),
)
# A proxy such as LiteLLM writes Anthropic's keys beside an input that holds the cached tokens already.
_INPUT_HOLDS_THE_CACHE = ("prompttokens", "cachedinputtokens")
_READ = ("cachereadtokens", "cachedinputtokens", "cachedtokens", "cachedcontenttokencount", "cacheread", "cached")
_WRITTEN = ("cachewritetokens", "cachecreation", "cachecreationtokens")
_LIFETIMES = ("cachecreation", "cachecreationtokendetails")
_DETAILS = ("prompttokensdetails", "inputtokensdetails", "inputtokendetails")
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")


def usage_in(message: Record) -> Usage | None:
    """Give the usage in a reply or a response of any provider, or None where nothing was billed."""
    counts = _by_plain_keys(first(message, "usage", "usage_metadata", "usageMetadata"))
    if not (counts and (prompt := _prompt_size(counts))):
        return None
    detailed = counts | _by_plain_keys(first(counts, *_DETAILS))
    lifetimes = detailed | _by_plain_keys(first(detailed, *_LIFETIMES))
    written = _count(counts, *_WRITTEN_APART) or _count(detailed, *_WRITTEN)
    usd = as_dict(counts.get("cost")).get("total", first(counts, "cost", "costusd", "totalcost"))
    model = first(message | as_dict(message.get("response_metadata")), "model", "model_name", "modelVersion")
    return Usage(
        input=prompt,
        cache_read=_count(counts, *_READ_APART) or _count(detailed, *_READ),
        cache_write=written,
        cache_write_1h=min(_count(lifetimes, "ephemeral1hinputtokens", "cachewrite1h"), written),
        output=_count(counts, *_OUTPUT) + _count(counts, "thoughtstokencount", "thoughts"),
        usd=usd if isinstance(usd, int | float) and 0 <= usd < 1e12 else None,
        model=model if isinstance(model, str) else "",
    )


def prompt_size(usage: Record) -> int:
    """Count all the tokens of a prompt, with those that were read from the cache or written to it."""
    return _prompt_size(_by_plain_keys(usage))


def _prompt_size(counts: Record) -> int:
    if counts.keys().isdisjoint(_INPUT_HOLDS_THE_CACHE):
        return _count(counts, *_INPUT) + _count(counts, *_READ_APART) + _count(counts, *_WRITTEN_APART)
    return _count(counts, *_INPUT)


def added(one: Usage | None, other: Usage) -> Usage:
    if one is None:
        return other
    counts = ("input", "cache_read", "cache_write", "cache_write_1h", "output")
    sums = {key: getattr(one, key) + getattr(other, key) for key in counts}
    usd = None if one.usd is None and other.usd is None else (one.usd or 0) + (other.usd or 0)
    return Usage(**sums, usd=usd, model=other.model or one.model)


def definitions_in(request: Record) -> list[Record]:
    """Give the tool definitions of a request, in any provider's wrapping."""
    holder = request | as_dict(request.get("config")) | as_dict(request.get("toolConfig"))
    definitions = []
    for entry in dicts(parsed(first(holder, "tools", "functions", "tool_definitions", "dynamic_tools"))):
        inner = first(entry, "function", "toolSpec", "json_schema", "functionDeclarations", "function_declarations")
        for tool in dicts(inner) or [entry]:
            schema = as_arguments(first(tool, *_SCHEMA_KEYS))
            if name := as_text(tool.get("name")).strip():
                description, parameters = as_text(tool.get("description")), as_arguments(schema.get("json", schema))
                definitions.append({"name": name, "description": description, "parameters": parameters})
    return definitions


def _by_plain_keys(value: object) -> Record:
    return dict(zip(_plain_keys(tuple(value)), value.values(), strict=True)) if isinstance(value, dict) else {}


@lru_cache(maxsize=256)  # the records of a file have few shapes
def _plain_keys(keys: tuple[str, ...]) -> list[str]:
    return list(map(squeezed, keys))


def _count(counts: Record, *keys: str) -> int:
    for key in keys:
        if counts.get(key):
            return number(counts[key])
    return 0
