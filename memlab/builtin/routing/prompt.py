"""A prompt as the router sees it: its lines, each with its speaker, the tools, and the calls of this turn so far."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pydantic_ai import ToolDefinition
from pydantic_ai.messages import ModelMessage, SystemPromptPart, TextPart, ToolCallPart, ToolReturnPart, UserPromptPart
from pydantic_ai.models import ModelRequestParameters

from memlab.base.formatting import clipped
from memlab.builtin.english.messages import is_follow_up, requests_in
from memlab.conversation.context import Note
from memlab.models.messages import arguments_of, instructions_of, is_retrieved, memory_and_message, result_of

MEMORY, USER, ASSISTANT, RESULT, ERROR = "memory", "User", "Assistant", "Tool result", "Tool error"
_LABEL = re.compile(rf"(?:- )?(?:\[[^\]]*\] ?)?(?:({USER}|{ASSISTANT}|{RESULT}|{ERROR}|Tool call): )?")
_LONGEST_THREAD = 4

Calls = list[tuple[str, dict[str, Any]]]
"""Each is a tool's name and its arguments."""


class ResultsNeeded(Exception):
    """The rules cannot go on until these calls have been made."""

    def __init__(self, calls: Calls) -> None:
        self.calls = calls


@dataclass(frozen=True)
class SeenLine:
    source: str
    text: str
    fetched: bool = False
    """It was looked up for this message."""
    turns: Sequence[int] | None = None
    """The positions that the memory gave for it. None is for a line that is not from the memory."""

    @property
    def is_told(self) -> bool:
        """Whether it is something that the user said, in their words or in the memory's."""
        return self.source in (USER, MEMORY) and self.turns is not None


@dataclass
class SeenPrompt:
    tools: list[ToolDefinition]
    lines: list[SeenLine]
    message: str = ""
    made: list[tuple[str, dict[str, Any], ToolReturnPart]] = field(default_factory=list)
    """The calls of this turn so far: each tool's name, its arguments and its result."""

    def lines_of(self, *sources: str) -> list[SeenLine]:
        return [line for line in self.lines if line.source in sources]

    @cached_property
    def thread(self) -> list[str]:
        """The earlier requests that a follow-up leans on, newest first, back to one that stands alone."""
        asked, found = self.lines_of(USER), []
        for line in reversed([line for line in asked if not line.fetched] or asked):
            if request := " ".join(requests_in(line.text)):
                found.append(request)
                if not is_follow_up(request) or len(found) == _LONGEST_THREAD:
                    break
        return found

    def results(self, calls: Calls) -> list[str]:
        """Say what these calls gave, or raise `ResultsNeeded` for those that have not been made."""
        if waiting := [call for call in calls if call not in [made[:2] for made in self.made]]:
            raise ResultsNeeded(waiting)
        return [report(next(made[2] for made in self.made if made[:2] == call)) for call in calls]


def report(result: ToolReturnPart) -> str:
    """Give a tool's result, or say why there is none."""
    text = result_of(result)[0]
    if result.outcome == "success":
        return text
    complaint = re.search(r'"msg": ?"([^"]+)', text)  # pydantic's, when an argument breaks a constraint
    cause = f"{complaint[1]}." if complaint else clipped(text, 300)
    return f"I {'did' if result.outcome == 'denied' else 'could'} not run {result.tool_name}. {cause}"


def read_prompt(messages: list[ModelMessage], parameters: ModelRequestParameters, sent: Sequence[Note]) -> SeenPrompt:
    parts = [part for message in messages for part in message.parts]
    asked = [n for n, part in enumerate(parts) if isinstance(part, UserPromptPart) and not is_retrieved(part)]
    start = max(asked, default=0)
    calls = {part.tool_call_id: arguments_of(part) for part in parts[start:] if isinstance(part, ToolCallPart)}
    prompt = SeenPrompt(parameters.function_tools, _lines(instructions_of(parameters), MEMORY))
    for n, part in enumerate(parts):
        if isinstance(part, UserPromptPart):
            *memory, said = memory_and_message(part)
            prompt.lines += _lines("".join(memory), MEMORY, fetched=True)
            if n == start:
                prompt.message = said
            else:
                prompt.lines += _lines(said, USER)
        elif isinstance(part, SystemPromptPart | TextPart):
            prompt.lines += _lines(part.content, ASSISTANT if isinstance(part, TextPart) else MEMORY)
        elif isinstance(part, ToolReturnPart):
            text, failed = result_of(part)
            prompt.lines += _lines(text, ERROR if failed else RESULT, fetched=n > start)
            if n > start:
                prompt.made.append((part.tool_name, calls.get(part.tool_call_id, {}), part))
    turns = {(line.source, line.text): note.turns for note in sent for line in _lines(note.text, MEMORY)}
    prompt.lines = [replace(line, turns=turns.get((line.source, line.text))) for line in prompt.lines]
    return prompt


def _lines(text: str, source: str, fetched: bool = False) -> list[SeenLine]:
    """Retrieved turns are labelled text. A row with no label goes on from the one before, unless it is a list item."""
    found, speaker = [], source
    for row in text.split("\n"):
        label = _LABEL.match(row)
        assert label  # every part of it is optional
        starts_anew = source == MEMORY and (row.endswith(":") or row.startswith("- "))
        speaker = label[1] or (MEMORY if starts_anew else speaker)
        if rest := row[label.end() :].strip():
            found.append(SeenLine(speaker, rest, fetched))
    return found
