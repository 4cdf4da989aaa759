"""Marking the stable prefix of a request, since Claude caches only what is marked."""

from dataclasses import replace

from pydantic_ai.messages import CachePoint, ModelMessage, ModelRequest, UserPromptPart
from pydantic_ai.settings import ModelSettings


def with_cache_marks(
    model_name: str, messages: list[ModelMessage], settings: ModelSettings | None, goes_on: bool = True
) -> tuple[list[ModelMessage], ModelSettings]:
    """The request to send in place of this one; for other vendors, the same. Nothing given is changed.

    The tools, the instructions and the request's end are marked, and so is the end of the history: the newest user
    message may open with retrieved memory, which the next turn will not repeat. A caller's own cache settings stand.
    Where no request `goes_on` from this one, its end is left unmarked, since a write costs more than plain input.
    """
    settings = settings or {}
    if "claude" not in model_name.lower() or any("cache" in name for name in settings):
        return messages, settings
    marked = list(messages)
    for number, message in reversed(list(enumerate(messages))):
        prompts = [part for part in message.parts if isinstance(part, UserPromptPart)]
        if isinstance(message, ModelRequest) and prompts:
            if number:
                said = prompts[-1].content
                opened = replace(prompts[-1], content=[CachePoint(), *([said] if isinstance(said, str) else said)])
                marked[number] = replace(message, parts=[opened if p is prompts[-1] else p for p in message.parts])
            break
    return marked, {**settings, "cache": True if goes_on else {"messages": False}}
