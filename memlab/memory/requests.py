"""The one builder of requests: from what a strategy chose to the messages that a provider is sent."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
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
from memlab.memory.turn_messages import Messages, StepMessages, TurnMessages, split_system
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


@dataclass(frozen=True)
class _Written:
    """The messages for a turn, a step or a piece of memory."""

    messages: Messages
    altered: bool = False
    """They are not the provider's own, since the strategy has changed something."""


class RequestBuilder:
    """Writes requests as messages. What the strategy left alone goes as the provider wrote it.

    A request mostly repeats the one before, so the messages for its history are kept until the next.
    """

    def __init__(self) -> None:
        self._last: dict[int, tuple[object, _Written]] = {}

    def build(
        self, request: Request, turn: TurnMessages, callers: Callable[[int], Messages] = lambda _: []
    ) -> Outgoing:
        """`callers` gives the caller's own copy of an earlier turn or step, by its position."""
        context = request.context
        retrieved = "" if context.search else notes_text(context.retrieved)
        apart = bool(retrieved) and (request.retrieved_last or not turn.opening)
        parts = {
            "earlier": self._earlier(request.earlier, callers),
            "retrieved": [_added([RETRIEVED, retrieved], retrieved)] if apart else [],
            "message": [_Written(_with_memory(turn.opening, "" if apart else retrieved))],
            "steps": _steps(request, turn),
        }
        messages: list[ModelMessage] = []
        start, altered_until = {}, 0
        for name in request.order:
            start[name] = len(messages)
            for written in parts[name]:
                messages += written.messages
                altered_until = len(messages) if written.altered else altered_until

        # A later request shares what precedes memory that is fetched anew, what was cleared, and what never slides.
        before_memory = start["retrieved"] if retrieved or context.search else 0
        fixed = [0] if context.stable else []
        if len(request.kept_steps) + len(request.whole) < len(turn.steps):
            fixed.insert(len(fixed) if request.earlier else 0, start["steps"])
        marks = dict.fromkeys([*filter(None, (before_memory, altered_until)), *fixed])
        return Outgoing(notes_text(context.stable).removesuffix("\n"), messages, list(marks))

    def _earlier(self, history: Sequence[Exchange], callers: Callable[[int], Messages]) -> list[_Written]:
        last, self._last = self._last, {}
        begins_mid_turn = history and not (history[0].user or history[0].opens_session)
        found = [_added(LEFT_OUT, LEFT_OUT)] if begins_mid_turn else []
        for exchange in history:
            own = callers(exchange.position) if exchange.original else []
            source, (before, written) = (exchange, exchange.original, own), last.get(exchange.position, (None, None))
            if source != before or not written:
                written = _as_kept(exchange, Original.read(exchange.original, own) if exchange.original else None)
            self._last[exchange.position] = source, written
            found.append(written)
        return found


def _steps(request: Request, turn: TurnMessages) -> list[_Written]:
    """Write the running turn's steps from the caller's own messages, which still hold their files."""

    def written(step: Exchange, own: StepMessages | None) -> _Written:
        if not own:
            return _as_kept(step, None)
        if (step.tools, step.assistant) == (own.exchange.tools, own.exchange.assistant):
            return _Written(own.messages)
        return _as_kept(step, Original.of(replace(own, exchange=without_message(own.exchange)), turn.skipped))

    by_position = dict(zip(request.given, turn.steps, strict=False))
    kept = [written(step, by_position.get(step.position)) for step in request.kept_steps]
    newest = zip(request.whole, turn.steps[len(turn.steps) - len(request.whole) :], strict=True)
    # A step that is only trimmed is trimmed alike in the next request, so it needs no cache mark.
    trimmed = [_Written(written(without_message(step), own).messages) for step, own in newest]
    return [*kept, *trimmed, _Written(turn.rest)]


def _as_kept(exchange: Exchange, original: Original | None) -> _Written:
    if not original:
        return _Written(to_messages([exchange]))
    messages = original.as_kept(exchange)
    return _Written(messages, altered=messages != original.messages)


def _added(content: str | list[str], memory: str) -> _Written:
    return _Written([ModelRequest([UserPromptPart(content)], metadata={ADDED_MEMORY: memory})])


def as_messages(request: Request) -> list[ModelMessage]:
    """Write a logged request, but for the stable memory, which goes into the instructions."""
    message = replace(request.turn, tools=(), assistant="")
    turn = TurnMessages(to_messages([message, *map(without_message, request.whole)]))
    return RequestBuilder().build(request, turn).messages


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
    conversation = dict_messages.joined(stable, [one for found in rest for one in found])
    # Copies, since the caller may alter them, and the next request is built from the same dictionaries.
    return list(map(dict_messages.plain, [*dict_messages.sources(system), *conversation]))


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
        self._place, self._ask, self._builder = place, ask, RequestBuilder()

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
        return self.written(self._builder.build(request, turn), system, request_context)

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
