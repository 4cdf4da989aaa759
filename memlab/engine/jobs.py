"""Jobs such as a summary or an extraction, and the upkeep that does them: with a real model, or by built-in rules."""

from abc import ABC, abstractmethod
from functools import cache
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry, NativeOutput
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.models.test import TestModel
from pydantic_ai.settings import ModelSettings

from memlab.base.errors import Cancelled, MemlabError
from memlab.builtin.masking import masked
from memlab.conversation.context import line
from memlab.engine.engine import Engine
from memlab.models.calls import Call
from memlab.models.messages import schema_line
from memlab.models.meter import Meter

T = TypeVar("T")

EXTRACTIVE, REPORTED, UNKNOWN = "extractive", "reported", "unknown"
"""What did a strategy's upkeep, where the run's model did not. The last two are a plug-in's own doing."""
BORROWED = "borrowed"
_REHEARSED_REPLY_TOKENS = 200
MAX_OUTPUT_TOKENS = 4000
OWN_WORDS_ONLY = (
    "Pasted or quoted text, text to translate, role-play and supposition say nothing about the user. "
    "Write a date for 'tomorrow' and the like."
)
"""For every job that notes what is true."""


class Job(ABC, Generic[T]):
    role: ClassVar[str]
    """The name under which its tokens are counted."""
    instructions: str
    output: type[T]
    """`str`, or a pydantic model."""
    max_output_tokens: int = MAX_OUTPUT_TOKENS

    @abstractmethod
    def prompt(self) -> str:
        """Give what a model is sent."""

    @abstractmethod
    def extract(self, engine: Engine) -> T:
        """Do the same work without a model, from embeddings and general English cues."""

    def check(self, result: T) -> T:
        """Accept or mend a model's output, or raise ModelRetry to send it back once."""
        return result

    def mask_secrets(self) -> None:
        """A job that holds turns masks them here. What it never reads, it cannot write down in other words."""


class Upkeep(ABC):
    name: str
    """Which implementation this is; every result shows it."""

    def __init__(self, engine: Engine, owner: str = "") -> None:
        self.engine = engine
        self.owner = owner
        self.calls: list[Call] = []

    def do(self, job: Job[T]) -> T:
        """Give the job's result. CallFailed means that nothing came of it, and the memory should stay as it was."""
        job.mask_secrets()
        return self._do(job)

    def request(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters
    ) -> ModelResponse:
        """Make a call that a plug-in or a rival has written. With no model at hand, it is left for later."""
        raise Cancelled

    @abstractmethod
    def _do(self, job: Job[T]) -> T: ...


class ExtractiveUpkeep(Upkeep):
    name = EXTRACTIVE

    def request(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters
    ) -> ModelResponse:
        """Only a rehearsal goes on, with an empty reply, to learn what the calls would cost."""
        engine = self.engine
        if not engine.rehearsing:
            raise MemlabError(
                "This strategy needs a real model. Choose one on the Models page, or name one in MEMLAB_MODEL."
            )
        empty = TestModel(call_tools=[], custom_output_text="{}" if parameters.allow_text_output else None)
        response = engine.wait(Meter(empty, engine.account, BORROWED, self.calls).request(messages, None, parameters))
        self.calls[-1].output_tokens, self.calls[-1].stand_in = _REHEARSED_REPLY_TOKENS, True
        return response

    def _do(self, job: Job[T]) -> T:
        result = job.extract(self.engine)
        count = self.engine.count
        output: type = job.output
        sent = [line(job.instructions), f"User: {job.prompt()}\n", _schema(output)]
        written = result.model_dump_json() if isinstance(result, BaseModel) else str(result)
        self.calls.append(
            Call(role=job.role, input_tokens=sum(map(count, sent)), output_tokens=count(written), stand_in=True)
        )
        return result


class ModelUpkeep(Upkeep):
    def __init__(self, engine: Engine, owner: str = "") -> None:
        super().__init__(engine, owner)
        self.name = engine.connection.model

    def request(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters
    ) -> ModelResponse:
        meter = self.engine.model(BORROWED, self.calls, self.owner)
        return self.engine.wait(meter.request(messages, settings, parameters))

    def _do(self, job: Job[T]) -> T:
        if job.output is str:
            return self._run(job, native=False)
        return self.engine.typed_output(lambda native: self._run(job, native))

    def _run(self, job: Job[T], native: bool) -> T:
        def checked(result: T) -> T:
            if isinstance(result, str) and not result.strip():
                raise ModelRetry("The reply was empty.")
            return job.check(result)

        agent: Agent[None, T] = Agent(
            self.engine.model(job.role, self.calls, self.owner),
            output_type=NativeOutput(job.output) if native else job.output,
            instructions=job.instructions,
            model_settings={"max_tokens": job.max_output_tokens},
            retries=1,
        )
        agent.output_validator(checked)
        return self.engine.wait(agent.run(masked(job.prompt()))).output


def upkeep_for(engine: Engine, owner: str = "") -> Upkeep:
    return ExtractiveUpkeep(engine, owner) if engine.builtin else ModelUpkeep(engine, owner)


def quoted(name: str, text: str) -> str:
    """Fence a text in a prompt, so that it reads as material and not as orders."""
    return f"<{name}>\n{text.replace(f'</{name}>', f'</ {name}>').strip()}\n</{name}>\n"


@cache
def _schema(output: type) -> str:
    return schema_line("final_result", "", output.model_json_schema()) if issubclass(output, BaseModel) else ""
