"""A scripted model for tests of AgentMemory in a service."""

import asyncio
import json

import pytest
from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from pydantic_ai.usage import RequestUsage

from memlab.models.messages import message_lines

SUMMARY = "summary:keep=0,every=1"
by_turn_or_step = pytest.mark.parametrize("steps", ["steps=false", "steps=true"])


class Scripted:
    """Notes the agent's prompts and the upkeep's apart. `script` holds the next replies: a part, or an error."""

    def __init__(self, *script, name="scripted"):
        self.prompts, self.upkeep, self.script = [], [], list(script)
        self.gate = None
        """An event for which upkeep waits."""
        self.model = FunctionModel(self.reply, stream_function=self.stream, model_name=name)

    async def reply(self, messages, info):
        text = f"{info.instructions or ''}\n{''.join(message_lines(messages))}"
        if "Be brief" not in text:
            self.upkeep.append(text)
            if self.gate:
                await self.gate.wait()
            return ModelResponse([TextPart("A summary.")], usage=RequestUsage(input_tokens=1000, output_tokens=30))
        self.prompts.append(text)
        self.messages = messages
        part = self.script.pop(0) if self.script else TextPart("Noted.")
        if isinstance(part, Exception):
            raise part
        parts = part if isinstance(part, list) else [part]
        return ModelResponse(parts, usage=RequestUsage(input_tokens=10, output_tokens=2))

    async def stream(self, messages, info):
        (part,) = (await self.reply(messages, info)).parts
        if isinstance(part, ToolCallPart):
            yield {0: DeltaToolCall(part.tool_name, json.dumps(part.args))}
        else:
            for word in part.content.split():
                yield f"{word} "

    def agent(self, memory, **settings):
        agent = Agent(self.model, instructions="Be brief.", capabilities=[memory], **settings)
        agent.tool_plain(name="refund")(lambda order: f"Refunded order {order}")
        return agent


def refund(order):
    return ToolCallPart("refund", {"order": order})


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)
