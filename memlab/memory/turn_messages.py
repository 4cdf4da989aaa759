"""An application's own messages, read as the turns and steps that a strategy is given."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, SystemPromptPart, UserPromptPart

from memlab.base.files import digest
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import ToolCall, clean_text
from memlab.memory import recall
from memlab.models.messages import Result, arguments_of, prompt_texts, result_of

Messages = Sequence[ModelMessage]


@dataclass(frozen=True)
class StepMessages:
    """What a strategy is given of a step or a whole turn, beside the messages that it was read from."""

    exchange: Exchange
    messages: Messages


class TurnMessages:
    """The messages of one turn, finished or not. It opens with the user's message, and goes on in rounds."""

    def __init__(self, messages: Messages, skipped: Collection[str] = ()) -> None:
        """Calls of `skipped` tools, such as a search of the memory itself, are never given to a strategy."""
        self.messages, self.skipped = messages, skipped
        self._prompts, self._rounds = rounds_of(messages)

    @cached_property
    def user(self) -> str:
        return _prompt_text(self._prompts)

    @property
    def key(self) -> str:
        """What the turn is known by when it comes again. It stays the same from the model's first response on."""
        first = self._rounds[0][:1] if self._rounds else []
        ids = [call.tool_call_id for call in _responses(first)[0].tool_calls] if first else []
        return digest(self.user, _text(first), *ids)

    @property
    def has_responses(self) -> bool:
        return bool(self._rounds)

    @property
    def unanswered(self) -> list[str]:
        """The ids of the last round's calls that have no result."""
        return unanswered_in(self._rounds[-1]) if self._rounds else []

    @property
    def reply(self) -> str:
        """The text or the typed output that the turn ends on, if the model has had the last word."""
        last = self._rounds[-1] if self._rounds else []
        if last and isinstance(last[-1], ModelResponse):
            return _text(last)
        calls = [call for response in _responses(last) for call in response.tool_calls if call.tool_name != recall.NAME]
        return clean_text("".join(call.args_as_json_str() for call in calls if call.tool_name in self.skipped))

    @cached_property
    def steps(self) -> list[StepMessages]:
        """Each round of calls. A round that is not remembered goes with the next step."""
        steps: list[StepMessages] = []
        waiting: list[ModelMessage] = []
        for messages in self._rounds:
            if calls := tuple(call for _, call in calls_in(messages, self.skipped)):
                exchange = Exchange(0, "" if steps else self.user, _text(messages), calls, mid_turn=True)
                steps.append(StepMessages(exchange, [*waiting, *messages]))
                waiting = []
            elif steps:
                waiting += messages
        return steps

    @property
    def opening(self) -> Messages:
        """All that came before the first step. It is sent with every request of the turn."""
        return self.messages[: self._index_of(self.steps[0].messages[0])] if self.steps else self.messages

    @property
    def rest(self) -> Messages:
        """All that came after the last step."""
        return self.messages[len(self.opening) + sum(len(step.messages) for step in self.steps) :]

    def as_given(self, by_step: bool, reply: str | None = None) -> list[StepMessages]:
        """Give the turn whole, or as its steps and its reply. `reply` is a run's output, which need not be text."""
        reply = self.reply if reply is None else reply
        if not (by_step and self.steps):
            said = "\n".join(filter(None, [*(step.exchange.assistant for step in self.steps), reply]))
            calls = tuple(call for step in self.steps for call in step.exchange.tools)
            return [StepMessages(Exchange(0, self.user, said, calls), self.messages)]
        first, *later = self.steps
        steps = [StepMessages(first.exchange, [*self.opening, *first.messages]), *later]
        return [*steps, StepMessages(Exchange(0, assistant=reply), self.rest)] if reply else steps

    def _index_of(self, wanted: ModelMessage) -> int:
        return next(number for number, message in enumerate(self.messages) if message is wanted)


def rounds_of(messages: Messages) -> tuple[Messages, list[list[ModelMessage]]]:
    """Give what precedes the first response, and then each response with the requests that answered it."""
    prompts: list[ModelMessage] = []
    rounds: list[list[ModelMessage]] = []
    for message in messages:
        if isinstance(message, ModelResponse) and (not rounds or isinstance(rounds[-1][-1], ModelRequest)):
            rounds.append([])
        (rounds[-1] if rounds else prompts).append(message)
    return prompts, rounds


def calls_in(messages: Messages, skipped: Collection[str] = ()) -> list[tuple[str, ToolCall]]:
    """Give the answered calls of one round with their ids. Text sent beside the results counts as part of the last."""
    results = {part.tool_call_id: part for message in messages for part in message.parts if isinstance(part, Result)}
    parts = [part for response in _responses(messages) for part in response.tool_calls]
    parts = [part for part in parts if part.tool_call_id in results and part.tool_name not in skipped]
    calls = []
    for number, part in enumerate(parts):
        result, failed = result_of(results[part.tool_call_id])
        if part is parts[-1]:
            result += f"\n{_prompt_text(messages)}"
        call = ToolCall(name=part.tool_name, args=arguments_of(part), result=result, failed=failed, parallel=number > 0)
        calls.append((part.tool_call_id, call))
    return calls


def unanswered_in(messages: Messages) -> list[str]:
    answered = {part.tool_call_id for message in messages for part in message.parts if isinstance(part, Result)}
    calls = (call.tool_call_id for response in _responses(messages) for call in response.tool_calls)
    return [call_id for call_id in calls if call_id not in answered]


def turns_of(messages: Messages) -> list[list[ModelMessage]]:
    """Divide a conversation where the user speaks anew. A prompt in the middle of a run belongs to that run's turn."""
    turns: list[list[ModelMessage]] = []
    answered = False
    for message in _unmerged(messages):
        same_run = turns and message.run_id and message.run_id == turns[-1][-1].run_id
        if not turns or (answered and is_prompt(message) and not same_run):
            turns.append([])
            answered = False
        turns[-1].append(message)
        answered |= isinstance(message, ModelResponse)
    return turns


def is_prompt(message: ModelMessage) -> bool:
    """Say whether the user speaks here. Text beside a tool's result is that tool's attachment."""
    has_results = any(isinstance(part, Result) for part in message.parts)
    return not has_results and any(isinstance(part, UserPromptPart) for part in message.parts)


def split_system(messages: Messages) -> tuple[list[ModelMessage], list[ModelMessage]]:
    """Give the system prompts that open a conversation, which every request needs, and the conversation itself."""
    system: list[ModelMessage] = []
    for number, message in enumerate(messages):
        if isinstance(message, ModelResponse):
            return system, list(messages[number:])
        prompts = [part for part in message.parts if isinstance(part, SystemPromptPart)]
        others = [part for part in message.parts if not isinstance(part, SystemPromptPart)]
        if prompts:
            system.append(replace(message, parts=prompts))
        if others:
            return system, [replace(message, parts=others) if prompts else message, *messages[number + 1 :]]
    return system, []


def _unmerged(messages: Messages) -> Iterator[ModelMessage]:
    """Part the requests that belong to two runs.

    pydantic-ai merges the result that ends one run, as with typed output, into the prompt that starts the next.
    """
    for number, message in enumerate(messages):
        between_runs = 0 < number < len(messages) - 1 and messages[number - 1].run_id != messages[number + 1].run_id
        if isinstance(message, ModelRequest) and between_runs and message.run_id is None and not is_prompt(message):
            results = [part for part in message.parts if isinstance(part, Result)]
            others = [part for part in message.parts if not isinstance(part, Result)]
            yield from (replace(message, parts=parts) for parts in (results, others) if parts)
        else:
            yield message


def _responses(messages: Messages) -> list[ModelResponse]:
    return [message for message in messages if isinstance(message, ModelResponse)]


def _text(messages: Messages) -> str:
    return clean_text("\n".join(response.text or "" for response in _responses(messages)))


def _prompt_text(messages: Messages) -> str:
    prompts = [part for message in messages for part in message.parts if isinstance(part, UserPromptPart)]
    return clean_text("\n".join(text for part in prompts for text in prompt_texts(part)))
