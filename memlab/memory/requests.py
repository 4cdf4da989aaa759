"""The one builder of requests: from what a strategy chose to the messages that a provider is sent."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import InstructionPart, ModelMessage, ModelRequest, UserPromptPart
from pydantic_ai.models import Model, ModelRequestContext
from pydantic_ai.settings import ModelSettings

from memlab.conversation.context import Exchange, notes_text
from memlab.conversation.steps import Request, without_message
from memlab.memory import recall
from memlab.memory.originals import Original
from memlab.memory.prefixes import Prefixes
from memlab.memory.turn_messages import Messages, Step, TurnMessages, split_system
from memlab.models import dict_messages
from memlab.models.cache_marks import mark_settings, marked_after, wants_marks
from memlab.models.dict_messages import Dict, Form
from memlab.models.messages import ADDED_MEMORY, RETRIEVED, to_messages

Ask = Callable[[Sequence[Exchange]], Request]
"""From a turn's finished steps to its next request."""
LEFT_OUT = "Earlier steps are left out."
"""Opens a history that begins in the middle of a turn, since some providers want the user to speak first."""
AFTER_STABLE = "The conversation follows."
"""Claude cannot take a second mark among the instructions, so this line carries the one for the stable memory."""


@dataclass(frozen=True)
class Outgoing:
    """A request as messages, without the caller's own instructions."""

    stable: str
    messages: list[ModelMessage]
    marks: list[int]
    """The lengths of the prefixes that a later request is likely to share with this one, the likeliest first."""


def build(request: Request, turn: TurnMessages, callers: Callable[[int], Messages] = lambda _: []) -> Outgoing:
    """Write a request in the order of `Request.lines`. What the strategy left alone goes as the provider wrote it.

    `callers` has the caller's own copy of earlier turns and steps, by position.
    """
    context, draft = request.context, _Draft()
    retrieved = "" if context.search else notes_text(context.retrieved)
    draft.add_history(request.earlier, callers)
    history_end = len(draft.messages)
    draft.messages += _with_memory(turn.opening, "" if request.retrieved_last else retrieved)
    message_end = len(draft.messages)
    draft.add_steps(request, turn)

    # A later request shares what precedes memory that is fetched anew, what has been cleared, and what never slides.
    marks = []
    if retrieved and (request.retrieved_last or not turn.opening):
        marks.append(len(draft.messages))
        draft.messages.append(
            ModelRequest([UserPromptPart([RETRIEVED, retrieved])], metadata={ADDED_MEMORY: retrieved})
        )
    elif history_end and (retrieved or context.search):
        marks.append(history_end)
    if draft.altered_until:
        marks.append(draft.altered_until)
    fixed = [0] if context.stable else []
    if len(request.kept_steps) + len(request.whole) < len(turn.steps):
        fixed.insert(len(fixed) if history_end else 0, message_end)
    return Outgoing(notes_text(context.stable).removesuffix("\n"), draft.messages, list(dict.fromkeys(marks + fixed)))


@dataclass
class _Draft:
    messages: list[ModelMessage] = field(default_factory=list)
    altered_until: int = 0
    """How many messages there are up to the last one that the strategy altered."""

    def add_history(self, history: Sequence[Exchange], callers: Callable[[int], Messages]) -> None:
        if history and not (history[0].user or history[0].opens_session):
            self.messages.append(ModelRequest([UserPromptPart(LEFT_OUT)], metadata={ADDED_MEMORY: LEFT_OUT}))
        for exchange in history:
            saved = exchange.original
            self._add(exchange, Original.read(saved, callers(exchange.position)) if saved else None)

    def add_steps(self, request: Request, turn: TurnMessages) -> None:
        """The running turn's steps come from the caller's own messages, which still hold their files."""
        steps = [Original.of(Step(without_message(step.exchange), step.messages), turn.skipped) for step in turn.steps]
        by_position = dict(zip(request.given, steps, strict=False))
        for step in request.kept_steps:
            self._add(step, by_position.get(step.position))
        for step, original in zip(request.whole, steps[len(steps) - len(request.whole) :], strict=True):
            self.messages += original.as_kept(without_message(step))
        self.messages += turn.rest

    def _add(self, exchange: Exchange, original: Original | None) -> None:
        kept = original.as_kept(exchange) if original else to_messages([exchange])
        self.messages += kept
        if original and kept != original.messages:
            self.altered_until = len(self.messages)


def as_messages(request: Request) -> list[ModelMessage]:
    """Write a logged request, but for the stable memory, which goes into the instructions."""
    message = replace(request.turn, tools=(), assistant="")
    return build(request, TurnMessages(to_messages([message, *map(without_message, request.whole)]))).messages


def as_dicts(outgoing: Outgoing, system: Messages, form: Form, prefixes: Prefixes, cache: bool) -> list[Dict]:
    """Write a request for OpenAI's or Anthropic's client. With `cache`, it gets Anthropic's cache marks."""
    messages, marks = prefixes.sending(outgoing.stable, outgoing.messages, outgoing.marks, binds_thinking=True)
    form = form or dict_messages.form_of(dict_messages.sources(messages))
    # The stable memory has place 0, so that each place in the list is the length of the prefix that ends there.
    role = "system" if system else "user"
    stable = [{"role": role, "content": dict_messages.memory_text(outgoing.stable)}] if outgoing.stable else []
    written = [stable, *(dict_messages.write(message, form) for message in messages)]
    if cache and form != "openai":
        written = [list(map(dict_messages.unmarked, found)) for found in written]
        for found in (written[length] for length in [*marks, len(messages)]):
            found[-1:] = map(dict_messages.marked, found[-1:])
    stable, *rest = written
    return [*dict_messages.sources(system), *dict_messages.joined(stable, [one for found in rest for one in found])]


class RequestWriter(AbstractCapability[Any]):
    """Puts a request of memlab's in place of each one that a pydantic-ai run is about to make."""

    def __init__(self) -> None:
        self.prefixes = Prefixes()
        self._outgoing = Outgoing("", [], [])

    def written(self, outgoing: Outgoing, system: Messages, request: ModelRequestContext) -> ModelRequestContext:
        self._outgoing, parameters = outgoing, request.model_request_parameters
        if outgoing.stable:
            parts = [*(parameters.instruction_parts or []), InstructionPart(outgoing.stable, dynamic=True)]
            parameters = replace(parameters, instruction_parts=parts)
        return replace(request, messages=[*system, *outgoing.messages], model_request_parameters=parameters)

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        """Add what Claude needs. This waits until the model that serves the request is known."""
        model, outgoing = request_context.model, self._outgoing
        if "claude" not in model.model_name.lower():
            return request_context
        system, messages = split_system(request_context.messages)
        messages, marks = self.prefixes.sending(outgoing.stable, messages, outgoing.marks, _binds_thinking(model))
        settings: ModelSettings = request_context.model_settings or {}
        if wants_marks(model.model_name, {**(model.settings or {}), **settings}):
            opening = [ModelRequest([UserPromptPart(AFTER_STABLE)])] if outgoing.stable else []
            messages = marked_after([*opening, *messages], [len(opening) + mark for mark in marks], model.system)
            instructions = request_context.model_request_parameters.instruction_parts or []
            has_instructions = bool(system) or not all(part.dynamic for part in instructions)
            settings = {**settings, **mark_settings(model.system, has_instructions)}
        return replace(request_context, messages=[*system, *messages], model_settings=settings)


class StepByStep(RequestWriter):
    """Asks the strategy anew before each request of memlab's own agent. The run is given no history of its own."""

    def __init__(self, place: Exchange, ask: Ask) -> None:
        super().__init__()
        self._place, self._ask = place, ask

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        # The run's own prompt holds the memory of its first request, for the record of it.
        system, (_, *rounds) = split_system(request_context.messages)
        turn = TurnMessages([ModelRequest([UserPromptPart(self._place.user)]), *rounds], {recall.NAME})
        self.prefixes.note_thinking(turn.messages)
        steps = [self._placed(step.exchange) for step in turn.steps]
        # Upkeep waits for model calls on this very loop, so it needs a thread.
        request = await asyncio.to_thread(self._ask, steps)
        return self.written(build(request, turn), system, request_context)

    def _placed(self, step: Exchange) -> Exchange:
        place = self._place if step.user else without_message(self._place)
        return replace(place, tools=step.tools, assistant=step.assistant, mid_turn=True)


def _binds_thinking(model: Model) -> bool:
    try:
        return bool(model.profile.get("anthropic_binds_thinking_blocks"))
    except NotImplementedError:  # a chain of fallbacks has no profile, and any of its models may
        return True


def _with_memory(opening: Messages, retrieved: str) -> list[ModelMessage]:
    """Put retrieved memory before the user's words, in the same message."""
    messages = list(opening)
    for number, message in enumerate(messages if retrieved else []):
        prompt = next((part for part in message.parts if isinstance(part, UserPromptPart)), None)
        if prompt and isinstance(message, ModelRequest):
            content = [prompt.content] if isinstance(prompt.content, str) else prompt.content
            parts = [replace(prompt, content=[retrieved, *content]) if p is prompt else p for p in message.parts]
            metadata = {**(message.metadata or {}), ADDED_MEMORY: retrieved}
            messages[number] = replace(message, parts=parts, metadata=metadata)
            break
    return messages
