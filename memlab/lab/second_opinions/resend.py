"""Sending logged requests again with each strategy's context, to see whether a model still makes the logged call."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_ai.direct import model_request
from pydantic_ai.messages import InstructionPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from memlab.base.errors import ContextOverflow, MemlabError
from memlab.base.formatting import counted, table
from memlab.base.statistics import Share
from memlab.conversation.context import Context, line, notes_text
from memlab.conversation.scenario import Scenario, ToolCall
from memlab.conversation.steps import Request, written
from memlab.engine.engine import Engine
from memlab.lab.play.record import RunRecord
from memlab.lab.second_opinions.paid_pass import PaidPass
from memlab.memory.requests import as_messages
from memlab.models.estimate import Estimate
from memlab.models.messages import arguments_of, legal_name, schema_line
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
    distinct = _by_text(cases(record, sample)).values()
    return Estimate.of(model, [(always + request.tokens(count), output) for request, output in distinct])


class Resending(PaidPass[str, list[tuple[str, str]]]):
    """Sends a sample of a run's requests to a model. Strategies that send the same text share one call."""

    key = "resent"

    def __init__(self, record: RunRecord, engine: Engine, sample: int = SAMPLE) -> None:
        if engine.builtin:
            raise MemlabError("The built-in reader cannot choose calls. Name a real model to send requests again.")
        self._sample = cases(record, sample)
        self._distinct = _by_text(self._sample)
        super().__init__(record, engine, list(self._distinct), "Sending requests again")
        self.same_call: dict[str, Share] = {}
        self.same_tool: dict[str, Share] = {}

    def execute(self) -> "Resending":
        self.ask_all(self._send)
        whole = [case for case in self._sample if all(r.text in self.replies for r in case.requests.values())]
        for name in self._sample[0].requests:
            pairs = [(self.replies[case.requests[name].text], _logged(case.calls)) for case in whole]
            self.same_call[name] = Share.of(any(call in logged for call in made) for made, logged in pairs)
            self.same_tool[name] = Share.of(bool(dict(made).keys() & dict(logged).keys()) for made, logged in pairs)
        return self

    @property
    def problems(self) -> list[str]:
        found, failures = [self.stopped] if self.stopped else [], list(self.failures.values())
        if failures:
            found.append(f"{counted(len(failures), 'call')} failed, and counted for none. {failures[-1]}")
        return found

    @property
    def failed(self) -> bool:
        return bool(self.problems)

    def rows(self) -> list[list[str]]:
        rows = [[name, share.in_full(), self.same_tool[name].in_full()] for name, share in self.same_call.items()]
        return [["context", "made the logged call (95%)", "chose the logged tool (95%)"], *rows]

    def summary(self) -> str:
        return (
            f"{self.model} was sent logged requests again ({self.spent}). No tool was run. "
            f"Read each strategy against {BASELINE}, since a model also strays when it has everything."
        )

    def as_text(self) -> str:
        return f"{self.summary()}\n\n{table(self.rows())}"

    def as_data(self) -> dict[str, Any]:
        shares = {
            name: {"same_call": share.value, "same_tool": self.same_tool[name].value, "requests": share.total}
            for name, share in self.same_call.items()
        }
        return {"contexts": shares, "calls": self.paid_calls, "spent_usd": self.usd, "problems": self.problems}

    def _send(self, text: str) -> list[tuple[str, str]]:
        """Give the name and arguments of each call that the model makes."""
        (request, output), scenario = self._distinct[text], self.record.scenario
        instructions = (line(scenario.instructions) + notes_text(request.context.stable)).strip()
        parameters = ModelRequestParameters(
            function_tools=_tools(scenario), instruction_parts=[InstructionPart(instructions)] if instructions else None
        )
        call = model_request(
            self.engine.model("resend", self.calls),
            as_messages(request),
            model_settings={"max_tokens": max(_MOST_TOKENS, 2 * output)},
            model_request_parameters=parameters,
        )
        try:
            made = self.engine.wait(call).tool_calls
        except ContextOverflow:  # the context's own fault, so it is a miss and no failure
            return []
        return [(part.tool_name, json.dumps(arguments_of(part), sort_keys=True)) for part in made]


def _by_text(sample: Sequence[SampledRequest]) -> dict[str, tuple[Request, int]]:
    """Give each distinct request, with the tokens of its logged reply."""
    return {request.text: (request, case.output) for case in sample for request in case.requests.values()}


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
