"""A user who talks to one strategy over days, and a search of the files that it leaves."""

from datetime import datetime, timedelta
from functools import cache

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Speakers
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory.open_memory import OpenMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import FAILURE, Kit
from memlab.models.messages import instructions_of, message_lines

START = datetime(2026, 1, 1)
LONG_TERM = ["semantic", "facts", "hybrid", "episodic"]
UNRELATED = [
    "I play the oboe.",
    "My brother Idris is a pilot.",
    "I drive a green Volvo.",
    "I speak Welsh.",
    "My shoe size is 43.",
]


@cache
def builtin():
    """Shared, so that a text is embedded once for all the tests."""
    return Engine()


def typed_model(respond):
    """An engine whose model gives `respond(prompt)` as its typed output."""

    def reply(messages, info):
        output = respond(instructions_of(info.model_request_parameters) + "".join(message_lines(messages)))
        return ModelResponse([ToolCallPart(info.output_tools[0].name, output) if info.output_tools else TextPart("?")])

    engine = Engine(model=FunctionModel(reply))
    engine.calls_tools, engine.embedder = True, builtin().embedder
    return engine


class Talk:
    def __init__(self, name, folder, user="ada", engine=None, speakers=None):
        self.spec, self.speakers = parse_spec(name), speakers or Speakers()
        self.kit = Kit(folder, upkeep_for(engine or builtin()), user, now=START)
        self.memory = OpenMemory(self.spec, self.kit)
        self.position, self.session, self._opens = 0, 0, True

    def say(self, *messages, reply="Noted."):
        for message in messages:
            place = (self.kit.now, self.session, self._opens, self.speakers)
            self.memory.remember(Exchange(self.position, message, reply, (), *place))
            self.position, self._opens = self.position + 1, False
        return self

    def later(self, **time):
        """End the session, restart, and move the clock."""
        self.memory.end_session()
        self.memory.close()
        self.kit.now += timedelta(**time or {"days": 1})
        self.memory, self.session, self._opens = OpenMemory(self.spec, self.kit), self.session + 1, True
        return self

    def sent(self, message, budget=None):
        return self.memory.context(message, budget).text

    @property
    def stored(self):
        return [note.text for note in self.memory.stored()]

    @property
    def failures(self):
        return [event.text for event in self.kit.events if event.kind == FAILURE]


def files_holding(folder, *words):
    """Byte for byte and whatever the case, so that journals and free pages count."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path.name for path in files if any(word.lower().encode() in path.read_bytes().lower() for word in words)]
