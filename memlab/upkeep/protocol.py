"""One protocol with two implementations: a job is done by a model, or by extraction where no model can."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry, NativeOutput
from pydantic_ai.exceptions import UnexpectedModelBehavior

from memlab.context import line
from memlab.errors import CallFailed
from memlab.models.calls import Call
from memlab.models.engine import Engine
from memlab.models.failures import Rejected
from memlab.models.messages import schema_line

T = TypeVar("T")

EXTRACTIVE = "extractive"
MAX_OUTPUT_TOKENS = 4000


class Job(ABC, Generic[T]):
    role: ClassVar[str]
    """The name under which its tokens are counted."""
    instructions: str
    output: type[T]
    """`str`, or a pydantic model."""
    max_output_tokens: int = MAX_OUTPUT_TOKENS

    @abstractmethod
    def prompt(self) -> str:
        """What a model is sent."""

    @abstractmethod
    def extract(self, engine: Engine) -> T:
        """The same work without a model, from embeddings and general English cues."""

    def check(self, result: T) -> T:
        """Accept or mend a model's output, or raise ModelRetry to send it back once."""
        return result


class Upkeep(ABC):
    name: str
    """Which implementation this is; every result shows it."""

    def __init__(self, engine: Engine, owner: str = "") -> None:
        self.engine = engine
        self.owner = owner
        self.calls: list[Call] = []

    @abstractmethod
    def do(self, job: Job[T]) -> T:
        """The job's result. CallFailed means that nothing came of it, and the memory should stay as it was."""


class ExtractiveUpkeep(Upkeep):
    name = EXTRACTIVE

    def do(self, job: Job[T]) -> T:
        result = job.extract(self.engine)
        count = self.engine.count
        sent = [line(job.instructions), f"User: {job.prompt()}\n", _schema(job.output)]
        written = result.model_dump_json() if isinstance(result, BaseModel) else str(result)
        self.calls.append(
            Call(role=job.role, input_tokens=sum(map(count, sent)), output_tokens=count(written), stand_in=True)
        )
        return result


class ModelUpkeep(Upkeep):
    def __init__(self, engine: Engine, owner: str = "") -> None:
        super().__init__(engine, owner)
        self.name = engine.connection.model

    def do(self, job: Job[T]) -> T:
        engine = self.engine
        if job.output is str or engine.calls_tools is not None:
            return self._run(job, native=job.output is not str and not engine.calls_tools)
        # Local models often cannot call tools, but their servers can hold them to a schema.
        try:
            result = self._run(job, native=False)
        except CallFailed as failure:
            if not isinstance(failure, Rejected) and not isinstance(failure.__cause__, UnexpectedModelBehavior):
                raise
            engine.calls_tools = False if engine.connection.base_url else None
            return self._run(job, native=True)
        engine.calls_tools = True
        return result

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
        return self.engine.wait(agent.run(job.prompt())).output


def upkeep_for(engine: Engine, owner: str = "") -> Upkeep:
    return ExtractiveUpkeep(engine, owner) if engine.builtin else ModelUpkeep(engine, owner)


def quoted(name: str, text: str) -> str:
    """Text for a prompt, fenced so that it reads as material and not as orders."""
    return f"<{name}>\n{text.replace(f'</{name}>', f'</ {name}>').strip()}\n</{name}>\n"


_schemas: dict[type, str] = {}


def _schema(output: type) -> str:
    if output not in _schemas:
        shape = output.model_json_schema() if issubclass(output, BaseModel) else None
        _schemas[output] = schema_line("final_result", "", shape) if shape else ""
    return _schemas[output]
