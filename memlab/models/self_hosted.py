"""The habits of servers that people run themselves: strict chat templates, and prompts cut without a word."""

from dataclasses import replace

from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart, ToolReturnPart, UserPromptPart

from memlab.models.account import Account
from memlab.models.calls import Call

_NOTHING_SAID = "…"
_PADDING = " and so on" * 4
# Vocabularies differ by far less than this; a server that reports fewer tokens has cut the prompt.
_SURELY_CUT_SHARE, _SURELY_CUT_FROM = 0.6, 1500
_SUSPECT_SHARE, _SUSPECT_FROM = 0.95, 800
_NEARLY_FULL = 0.85


def alternating(messages: list[ModelMessage]) -> list[ModelMessage]:
    """Rearrange messages so that the user is first and the sides take turns, as Gemma and Mistral demand."""
    found: list[ModelMessage] = []
    for message in messages:
        last = found[-1] if found else None
        if isinstance(message, ModelResponse):
            if isinstance(last, ModelResponse):
                found[-1] = replace(last, parts=[*last.parts, *message.parts])
            else:
                found += [*([] if last else [ModelRequest([UserPromptPart(_NOTHING_SAID)])]), message]
            continue
        if not isinstance(last, ModelRequest):
            found.append(last := replace(message, parts=[]))
        for part in message.parts:
            before = last.parts[-1] if last.parts else None
            if isinstance(part, UserPromptPart) and isinstance(before, UserPromptPart):
                last.parts = [*last.parts[:-1], _joined(before, part)]
            elif isinstance(part, UserPromptPart) and isinstance(before, ToolReturnPart):
                found += [ModelResponse([TextPart(_NOTHING_SAID)]), last := replace(message, parts=[part])]
            else:
                last.parts = [*last.parts, part]
        last.instructions = message.instructions or last.instructions
    return found


def surely_cut(call: Call) -> bool:
    return call.input_tokens >= _SURELY_CUT_FROM and call.billed[0] < _SURELY_CUT_SHARE * call.input_tokens


def perhaps_cut(call: Call, account: Account) -> bool:
    """Say whether a cut is worth testing for. Ollama drops only what it must, so its count may look nearly whole."""
    read = call.reported_input
    if not read or call.input_tokens <= max(account.longest_uncut, _SUSPECT_FROM):
        return False
    fills_a_usual_window = read > _NEARLY_FULL * 2 ** (read - 1).bit_length()
    unpriced_and_full = fills_a_usual_window and account.connection.price() is None
    return account.connection.ollama or read < _SUSPECT_SHARE * call.input_tokens or unpriced_and_full


def with_longer_start(messages: list[ModelMessage]) -> list[ModelMessage]:
    """Add a few words to the oldest message. A server that then counts the same has not been reading it."""
    first, *rest = messages
    assert isinstance(first, ModelRequest)
    parts = [_joined(p, UserPromptPart(_PADDING)) if isinstance(p, UserPromptPart) else p for p in first.parts]
    return [replace(first, parts=parts), *rest]


def _joined(first: UserPromptPart, second: UserPromptPart) -> UserPromptPart:
    one, two = ([part.content] if isinstance(part.content, str) else [*part.content] for part in (first, second))
    texts = [item for item in one + two if isinstance(item, str)]
    return replace(second, content="\n".join(texts) if len(texts) == len(one + two) else one + two)
