"""The built-in engine in the agent loop: it chooses tools by rule, and replies by quoting its prompt."""

import asyncio
from collections.abc import Callable, Sequence

from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from memlab.builtin.english.messages import kind_of
from memlab.builtin.routing.decide import next_parts
from memlab.builtin.routing.prompt import read_prompt
from memlab.builtin.routing.quoting import is_set_reply
from memlab.conversation.context import Note
from memlab.models.embeddings import Embedder
from memlab.models.own_model import OwnModel

__all__ = ["WHAT_A_MODEL_ADDS", "WHAT_IT_IS", "Router", "is_set_reply", "kind_of"]

WHAT_IT_IS = (
    "The built-in engine is not a chat model, but a window on the memory. It answers a question by quoting the lines "
    "of its prompt that fit, and rules match a request against the tools' descriptions. "
    "The loop, the tools, the memory and the token counts are real."
)
WHAT_A_MODEL_ADDS = (
    "A real model would follow instructions, understand any wording and language, plan several steps, weigh one "
    "result against another, and write in its own words."
)


class Router(OwnModel):
    """The rules as a pydantic-ai model, so that the real loop validates, retries and runs their calls."""

    def __init__(self, name: str, embedder: Embedder, sent: Callable[[], Sequence[Note]]) -> None:
        """`sent` gives the memory that is in the prompt. It only tells which turn a quoted line came from."""
        super().__init__()
        self._name, self._embedder, self._sent = name, embedder.english, sent

    @property
    def model_name(self) -> str:
        return self._name

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        prompt = read_prompt(messages, model_request_parameters, self._sent())
        return ModelResponse(await asyncio.to_thread(next_parts, prompt, self._embedder), model_name=self._name)
