"""The run's model, lent to code that is not memlab's. Its calls are metered and booked as upkeep."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager
from typing import Any

from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import CompletedStreamedResponse, Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.settings import ModelSettings

from memlab.upkeep.protocol import Upkeep


class BorrowedModel(Model):
    """It works on any thread and loop. It is no WrapperModel, whose other methods would go round the meter."""

    def __init__(self, upkeep: Callable[[], Upkeep]) -> None:
        """The upkeep is looked up for each call, since a chat or an application changes it between turns."""
        super().__init__(profile=upkeep().engine.bare_model.profile)
        self._upkeep = upkeep

    @property
    def model_name(self) -> str:
        return self._upkeep().engine.connection.model

    @property
    def system(self) -> str:
        return "memlab"

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        return await asyncio.to_thread(self._upkeep().request, messages, model_settings, model_request_parameters)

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
