"""Between exchanges and pydantic-ai messages, and from messages to the text that is counted and read."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pydantic_ai
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    RetryPromptPart,
    SystemPromptPart,
    TextContent,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters

from memlab.conversation.context import Exchange, call_line, line, result_line
from memlab.conversation.labels import labelled
from memlab.conversation.scenario import Speakers, ToolCall

pydantic_ai.BANNER_ENABLED = False  # the banner also starts a version check over the network

Result = ToolReturnPart | RetryPromptPart

FILE = "[file]"
"""Stands for a picture or a document, whose bytes are never remembered."""
ADDED_MEMORY = "memlab_memory"
"""The key under which a message's metadata has the retrieved memory that was put into it."""
_UNNAMED = Speakers()
_DATE_LINE = re.compile(r"\[\d{1,2} \w+ \d{4}\]\n")
_NAMED = "memlab_named"
RETRIEVED = "From your memory, for the next step:"
"""Opens a prompt that holds only memory. It is text, since the metadata of merged requests is lost."""


def to_messages(
    exchanges: Iterable[Exchange], for_provider: bool = True, call_ids: Iterable[str] = ()
) -> list[ModelMessage]:
    """Write whole turns, so that every call has its result. Calls take the `call_ids` in order, and then new ids."""
    ids = iter(call_ids)
    return [message for exchange in exchanges for message in _messages_of(exchange, for_provider, ids)]


def _messages_of(exchange: Exchange, for_provider: bool, ids: Iterator[str]) -> Iterator[ModelMessage]:
    """Write a turn as messages. A person's name goes before their words."""
    user, assistant = exchange.speakers.user != _UNNAMED.user, exchange.speakers.assistant != _UNNAMED.assistant
    if said := exchange.date_line + (exchange.user_line if user else line(exchange.user)):
        yield ModelRequest([UserPromptPart(said[:-1])], metadata={_NAMED: True} if user else None)
    reply = [TextPart(exchange.assistant_line[:-1] if assistant else exchange.assistant)] if exchange.assistant else []
    named = {_NAMED: True} if assistant else None
    for number, calls in enumerate(exchange.rounds):
        made, results = [], []
        for n, call in enumerate(calls):
            name = legal_name(call.name) if for_provider else call.name
            call_id = next(ids, f"call_{exchange.position}_{number}_{n}")
            made.append(ToolCallPart(name, call.args, call_id))
            results.append(ToolReturnPart(name, call.result, call_id, outcome="failed" if call.failed else "success"))
        yield ModelResponse([*reply, *made], metadata=named) if exchange.mid_turn else ModelResponse(made)
        yield ModelRequest(results)
    if reply and not (exchange.mid_turn and exchange.tools):
        yield ModelResponse(reply, metadata=named)


def legal_name(name: str) -> str:
    """Give a tool's name in the characters that providers accept. Logs hold names such as `web.run`."""
    return re.sub(r"[^a-zA-Z0-9_-]", "_", name)[:64]


def from_messages(messages: Sequence[ModelMessage], place: Exchange) -> Exchange:
    """Read the messages of one turn as an exchange, with the position, date and speakers of `place`."""
    results = {part.tool_call_id: part for message in messages for part in message.parts if isinstance(part, Result)}
    said, tools, replies = [], [], []
    for message in messages:
        calls = [part for part in message.parts if isinstance(part, ToolCallPart) and part.tool_call_id in results]
        for n, call in enumerate(calls):
            result, failed = result_of(results[call.tool_call_id])
            tools.append(
                ToolCall(name=call.tool_name, args=arguments_of(call), result=result, failed=failed, parallel=n > 0)
            )
        said += [text for part in message.parts if isinstance(part, UserPromptPart) for text in prompt_texts(part)[-1:]]
        replies += [part.content for part in message.parts if isinstance(part, TextPart)]
    return replace(place, user="\n".join(said), tools=tuple(tools), assistant="\n".join(replies).strip())


def prompt_texts(part: UserPromptPart) -> list[str]:
    items = [part.content] if isinstance(part.content, str) else part.content
    return [item if isinstance(item, str) else item.content for item in items if isinstance(item, str | TextContent)]


def is_retrieved(part: UserPromptPart) -> bool:
    return not isinstance(part.content, str) and list(part.content[:1]) == [RETRIEVED]


def memory_and_message(part: UserPromptPart) -> list[str]:
    """List the retrieved memory of a prompt, and then what the user said."""
    return [*prompt_texts(part)[1:], ""] if is_retrieved(part) else prompt_texts(part) or [""]


def message_lines(messages: Sequence[ModelMessage]) -> list[str]:
    """Write each part of the messages as the line that a context shows for it."""
    lines = []
    for message in messages:
        named = (message.metadata or {}).get(_NAMED)
        for part in message.parts:
            if isinstance(part, UserPromptPart):
                *memory, said = memory_and_message(part)
                lines += [line(text.removesuffix("\n")) for text in memory]
                if dated := _DATE_LINE.match(line(said)):
                    lines.append(dated[0])
                    said = said[dated.end() :]
                lines.append(line(said if named or not said else labelled(_UNNAMED.user, said)))
            elif isinstance(part, TextPart):
                lines.append(line(part.content if named else labelled(_UNNAMED.assistant, part.content)))
            elif isinstance(part, SystemPromptPart):
                lines.append(line(part.content))
            elif isinstance(part, ToolCallPart):
                lines.append(call_line(part.tool_name, arguments_of(part)))
            elif isinstance(part, Result):
                lines.append(result_line(*result_of(part)))
            elif part.part_kind == "retry-feedback":
                lines.append(line(str(part.content)))
    return lines


def instructions_of(parameters: ModelRequestParameters) -> str:
    return "".join(line(part.content) for part in parameters.instruction_parts or [])


def schemas_of(parameters: ModelRequestParameters) -> str:
    """Write the tool and output schemas that go with every request."""
    tools = [*parameters.function_tools, *parameters.output_tools]
    lines = [schema_line(tool.name, tool.description, tool.parameters_json_schema) for tool in tools]
    if shape := parameters.output_object:
        lines.append(schema_line(shape.name or "output", shape.description, shape.json_schema))
    return "".join(lines)


def schema_line(name: str, description: str | None, parameters: object) -> str:
    definition = {"name": name, "description": description or "", "parameters": parameters}
    return line(json.dumps(definition, ensure_ascii=False, separators=(",", ":")))


def arguments_of(call: ToolCallPart) -> dict[str, object]:
    try:
        return call.args_as_dict()
    except (ValueError, AssertionError):
        return {"arguments": call.args}


def result_of(part: Result) -> tuple[str, bool]:
    """Give a result's text as the model reads it, and whether the call failed."""
    if isinstance(part, RetryPromptPart):
        content = part.content
        return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, default=str), True
    texts = [part.model_response_str(wrap_if_error=False), *(FILE for _ in part.files)]
    return "\n".join(filter(None, texts)), part.outcome != "success"
