"""A scripted model that also checks every prompt that it is sent, and short ways to talk to the agent."""

import json

from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from memlab.agent.chat import answering, chats
from memlab.agent.loop import Loop
from memlab.agent.setup import AgentSetup, Deps, Switches
from memlab.conversation.context import Context
from memlab.engine.engine import Engine


def unpaired(messages):
    """The calls whose results do not follow at once, and the results that answer no call just before them."""
    problems, waiting = [], []
    for message in messages:
        if isinstance(message, ModelRequest):
            for part in message.parts:
                if isinstance(part, ToolReturnPart) and part.tool_call_id in waiting:
                    waiting.remove(part.tool_call_id)
                elif isinstance(part, ToolReturnPart):
                    problems.append(f"result without call: {part.tool_call_id}")
        else:
            problems += [f"call without result: {key}" for key in waiting]
            waiting = [part.tool_call_id for part in message.parts if isinstance(part, ToolCallPart)]
    return problems + [f"call without result: {key}" for key in waiting]


class Scripted:
    """Each move is a text, a list of (tool, arguments), or an exception. After the last it says "Done."."""

    def __init__(self, *moves):
        self.moves, self.prompts, self.infos = list(moves), [], []
        self.model = FunctionModel(self._whole, stream_function=self._streamed, model_name="scripted")

    def engine(self):
        return Engine(model=self.model)

    def _next(self, messages, info):
        self.prompts.append(messages)
        self.infos.append(info)
        move = self.moves.pop(0) if self.moves else "Done."
        if isinstance(move, Exception):
            raise move
        return move

    async def _whole(self, messages, info):
        move = self._next(messages, info)
        return ModelResponse([TextPart(move)] if isinstance(move, str) else [ToolCallPart(*call) for call in move])

    async def _streamed(self, messages, info):
        move = self._next(messages, info)
        if isinstance(move, str):
            for n, word in enumerate(move.split(" ")):
                yield f" {word}" if n else word
        else:
            yield {n: DeltaToolCall(name, json.dumps(args)) for n, (name, args) in enumerate(move)}

    def tools_offered(self, request=0):
        return [tool.name for tool in self.infos[request].function_tools]


def loop_for(engine, message="Go on.", toolset="sales-analyst", switches=None, context=None, handbook=None, **setup):
    deps = Deps(
        AgentSetup(toolset=toolset, **setup), Switches(**switches or {}), "dana", message=message, handbook=handbook
    )
    return Loop(engine, deps, context or Context())


def uses(reply):
    return [(use.name, *use.args.values(), use.outcome) for use in reply.tools]


def say(chat, message, engine, columns=None):
    """Send a message, and return the chat as it is saved afterwards."""
    answering.answer(chat.id, answering.post(chat, message, columns), engine)
    return chats.load(chat.id)
