"""Sending logged requests again with each strategy's context, to see whether a model still makes the logged call."""

import json
import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from pydantic_ai.direct import model_request
from pydantic_ai.messages import InstructionPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from memlab.base.errors import CallFailed, ContextOverflow, MemlabError, RunStopped
from memlab.base.files import digest
from memlab.base.formatting import counted, money
from memlab.base.settings import home
from memlab.base.statistics import Share
from memlab.conversation.context import Context, line, notes_text
from memlab.conversation.scenario import Scenario, ToolCall
from memlab.conversation.steps import Request, written
from memlab.engine.engine import Engine
from memlab.lab.play.record import RunRecord
from memlab.lab.play.run import CONCURRENT_CALLS, Progress
from memlab.memory.requests import as_messages
from memlab.models.calls import Call
from memlab.models.estimate import Estimate
from memlab.models.journal import Journal
from memlab.models.messages import arguments_of, legal_name, schema_line
from memlab.models.prices import find_price
from memlab.models.tokens import TokenCounter

SAMPLE = 20
BASELINE = "the full history"
_MOST_TOKENS = 4000


@dataclass(frozen=True)
class SampledRequest:
    """One logged request that was answered with calls."""

    calls: tuple[ToolCall, ...]
    output: int
    requests: dict[str, Request]
    """What each strategy would have sent, and last what the full history would."""


@dataclass
class Resent:
    model: str
    same_call: dict[str, Share] = field(default_factory=dict)
    same_tool: dict[str, Share] = field(default_factory=dict)
    calls: int = 0
    usd: float | None = None
    problems: list[str] = field(default_factory=list)

    def rows(self) -> list[list[str]]:
        rows = [[name, share.in_full(), self.same_tool[name].in_full()] for name, share in self.same_call.items()]
        return [["context", "made the logged call (95%)", "chose the logged tool (95%)"], *rows]

    def summary(self) -> str:
        return (
            f"{self.model} was sent logged requests again ({counted(self.calls, 'call')}, {money(self.usd)}). No tool "
            f"was run. Read each strategy against {BASELINE}, since a model also strays when it has everything."
        )


def cases(record: RunRecord, sample: int = SAMPLE, seed: int = 0) -> list[SampledRequest]:
    if record.settings.live:
        raise MemlabError("A live run makes calls of its own, so it has no logged requests to send again.")
    places = [(t, n) for t, steps in enumerate(record.steps) for n, step in enumerate(steps) if step.tools]
    if not places:
        raise MemlabError("This conversation has no tool calls, so there is no logged call to compare with.")
    found, count = [], TokenCounter()
    for position, n in sorted(random.Random(seed).sample(places, min(sample, len(places)))):
        steps = record.steps[position]
        requests = {
            result.name: record.request(result, position, request)
            for result in record.played
            for request in result.turns[position].requests
            if request.step == n + 1
        }
        requests[BASELINE] = Request(
            Context(history=record.exchanges[:position]), record.exchanges[position], steps[:n]
        )
        found.append(SampledRequest(steps[n].tools, written(steps[n], count), requests))
    return found


def resending_estimate(record: RunRecord, model: str, sample: int = SAMPLE) -> Estimate:
    count, scenario = TokenCounter(), record.scenario
    schemas = (schema_line(tool.name, tool.description, tool.parameters_json_schema) for tool in _tools(scenario))
    always = count(line(scenario.instructions)) + sum(map(count, schemas))
    distinct = {
        r.text: (always + r.tokens(count), c.output) for c in cases(record, sample) for r in c.requests.values()
    }
    return Estimate.of(model, list(distinct.values()))


class Resending:
    """Sends a sample of a run's requests to a model. Strategies that send the same text share one call."""

    def __init__(self, record: RunRecord, engine: Engine, sample: int = SAMPLE) -> None:
        if engine.builtin:
            raise MemlabError("The built-in reader cannot choose calls. Name a real model to send requests again.")
        self._record, self._engine, self._cases = record, engine, cases(record, sample)
        self._distinct = {r.text: (r, case.output) for case in self._cases for r in case.requests.values()}
        self._made: dict[str, list[tuple[str, str]]] = {}
        self._failures: list[str] = []
        self._calls: list[Call] = []

    @property
    def progress(self) -> Progress:
        return Progress("Sending requests again", len(self._made) + len(self._failures), len(self._distinct))

    def execute(self) -> Resent:
        """Send the requests. If this is stopped, the answers so far are kept, and are not paid for again."""
        account, found = self._engine.account, Resent(self._engine.connection.model)
        journal = account.journal = Journal(
            home() / "journal" / f"{self._record.key}-{digest('resend', found.model)}.jsonl"
        )
        before = account.spent
        with ThreadPoolExecutor(CONCURRENT_CALLS) as pool:
            try:
                list(pool.map(self._send, self._distinct))
            except RunStopped as error:
                found.problems.append(str(error))
            except KeyboardInterrupt:
                self._engine.cancel()
                raise
        if self._failures:
            found.problems.append(
                f"{counted(len(self._failures), 'call')} failed, and counted for none. {self._failures[-1]}"
            )
        whole = [case for case in self._cases if all(r.text in self._made for r in case.requests.values())]
        for name in self._cases[0].requests:
            pairs = [(self._made[case.requests[name].text], _logged(case.calls)) for case in whole]
            found.same_call[name] = Share.of(any(call in logged for call in made) for made, logged in pairs)
            found.same_tool[name] = Share.of(bool(dict(made).keys() & dict(logged).keys()) for made, logged in pairs)
        found.calls = sum(not call.resumed for call in self._calls)
        found.usd = account.spent - before if find_price(found.model) else None
        if not found.problems:
            journal.discard()
        return found

    def _send(self, text: str) -> None:
        (request, output), scenario = self._distinct[text], self._record.scenario
        instructions = (line(scenario.instructions) + notes_text(request.context.stable)).strip()
        parameters = ModelRequestParameters(
            function_tools=_tools(scenario), instruction_parts=[InstructionPart(instructions)] if instructions else None
        )
        call = model_request(
            self._engine.model("resend", self._calls),
            as_messages(request),
            model_settings={"max_tokens": max(_MOST_TOKENS, 2 * output)},
            model_request_parameters=parameters,
        )
        try:
            made = self._engine.wait(call).tool_calls
            self._made[text] = [(part.tool_name, json.dumps(arguments_of(part), sort_keys=True)) for part in made]
        except ContextOverflow:  # the context's own fault, so it is a miss and no failure
            self._made[text] = []
        except CallFailed as error:
            self._failures.append(str(error))


def _logged(calls: Sequence[ToolCall]) -> list[tuple[str, str]]:
    return [(legal_name(call.name), json.dumps(call.args, sort_keys=True)) for call in calls]


def _tools(scenario: Scenario) -> list[ToolDefinition]:
    """List the log's tools. One that is called but never defined gets the arguments that it was called with."""
    schemas: dict[str, dict] = {}
    for call in (call for turn in scenario.turns for call in turn.tools):
        schema = schemas.setdefault(call.name, {"type": "object", "properties": {}})
        schema["properties"] |= {argument: {} for argument in call.args}
    tools = {name: ("", schema) for name, schema in schemas.items()}
    tools |= {
        tool.name: (tool.description, tool.parameters or {"type": "object"}) for tool in scenario.tool_definitions
    }
    return [
        ToolDefinition(name=legal_name(name), description=description, parameters_json_schema=schema)
        for name, (description, schema) in tools.items()
    ]
