"""The built-in reader as a pydantic-ai model. Like any other, it sees only the prompt."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager
from typing import Any

from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models import CompletedStreamedResponse, Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.settings import ModelSettings

from memlab.models.messages import instructions_of, message_lines, prompt_texts
from memlab.models.reader import load_reader


class BuiltinModel(Model):
    def __init__(self, repository: str, check: Callable[[], None] = lambda: None) -> None:
        super().__init__()
        self._repository = repository
        self.check = check

    @property
    def model_name(self) -> str:
        return self._repository

    @property
    def system(self) -> str:
        return "memlab"

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        question, lines = question_and_rest(messages, model_request_parameters)
        answer = await asyncio.to_thread(self.read, question, lines)
        return ModelResponse([TextPart(answer)], model_name=self.model_name)

    def read(self, question: str, lines: list[str]) -> str:
        return load_reader(self._repository, self.check).answer(question, lines, self.check)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: Any = None,
    ) -> AsyncGenerator[StreamedResponse]:
        response = await self.request(messages, model_settings, model_request_parameters)
        yield CompletedStreamedResponse(response, model_request_parameters=model_request_parameters, replay_events=True)


def question_and_rest(messages: list[ModelMessage], parameters: ModelRequestParameters) -> tuple[str, list[str]]:
    """The user's newest message, and every other line of the prompt."""
    prompts = [part for message in messages for part in message.parts if isinstance(part, UserPromptPart)]
    question = "".join(prompt_texts(prompts[-1])[-1:]) if prompts else ""
    lines = message_lines(messages)
    asked = [n for n, text in enumerate(lines) if question and text == f"User: {question}\n"][-1:]
    rest = instructions_of(parameters) + "".join(text for n, text in enumerate(lines) if n not in asked)
    return question, [text for text in rest.split("\n") if text]
