"""An agent's real requests cost what the replay says. With `-s`, each test prints real over replayed cost."""

import random
from functools import cache

import pytest
from pydantic_ai import Agent

from memlab import AgentMemory
from memlab.conversation.scenario import Scenario
from memlab.lab.bills.pricing import Pricing
from memlab.memory.strategies.parts.catalogue import strategies
from tests.helpers import played
from tests.service.caching import GPT, Claude, model_of
from tests.stand_in_servers import Answer, Received

WORDS = ["pump", "valve", "boiler", "flange", "gasket", "meter", "sensor", "relay", "fuse", "cable", "drain"]
SCHEMA = {"type": "object", "properties": {"page": {"type": "integer"}}}
CALLS = (2, 8, 0, 1)
"""In each turn. The second is longer than Claude looks back from a cache mark."""


def words(seed, number):
    return " ".join(random.Random(seed).choices(WORDS, k=number))


PAGE = words(1, 200)
INSTRUCTIONS = f"You look after a plant. Its parts: {words(0, 1100)}."


def conversation(calls_by_turn):
    turns, pages = [], iter(range(1, 1000))
    for number, calls in enumerate(calls_by_turn):
        read = [next(pages) for _ in range(calls)]
        tools = [{"name": "read", "args": {"page": page}, "result": f"Page {page}.\n{PAGE}"} for page in read]
        said = [f"I will read page {page}." for page in read]
        turns.append(
            {
                "user": f"I work at plant {number}, and I prefer short answers. Check the {words(-number, 30)}.",
                "tools": tools,
                "assistant": "\n".join([*said, f"The {words(number, 1)} is sound."]),
                "requests": [*({"said": text} for text in said), {}],
            }
        )
    definitions = [{"name": "read", "parameters": SCHEMA}]
    about = {"title": "Plant", "instructions": INSTRUCTIONS, "tool_definitions": definitions}
    return Scenario.model_validate({**about, "sessions": [{"turns": turns}]})


def answers_for(scenario, searches=False):
    for turn in scenario.turns:
        if searches:
            yield Answer(calls=[("search_memory", {"query": turn.user})])
        for call, request in zip(turn.tools, turn.requests, strict=False):
            yield Answer(request.said, [(call.name, call.args)])
        yield Answer(turn.assistant.splitlines()[-1])


def with_an_agent(server, memory, scenario):
    results = {call.args["page"]: call.result for turn in scenario.turns for call in turn.tools}
    agent = Agent(model_of(server), instructions=INSTRUCTIONS, capabilities=[memory])
    agent.tool_plain(name="read")(lambda page: results[page])
    for turn in scenario.turns:
        agent.run_sync(turn.user)


def with_dictionaries(server, memory, scenario):
    """The requests are billed without being sent, since only their bytes matter."""
    messages, mark = [], {"cache_control": {"type": "ephemeral"}}
    fixed = {"tools": [{"name": "read", "input_schema": SCHEMA}], "system": [{"text": INSTRUCTIONS, **mark}]}
    for turn in scenario.turns:
        messages.append({"role": "user", "content": turn.user})
        for call in [*turn.tools, None]:
            answer = server.answer(Received("", {}, {**fixed, "messages": memory.messages(messages, cache=True)}))
            messages.append({"role": "assistant", "content": [{"type": "text", "text": answer.text}]})
            if call:
                key = f"call_{len(messages)}"
                messages[-1]["content"].append({"type": "tool_use", "id": key, "name": "read", "input": call.args})
                result = {"type": "tool_result", "tool_use_id": key, "content": call.result}
                messages.append({"role": "user", "content": [result]})


@cache
def replayed(name, budget, calls):
    scenario = conversation(calls)
    return scenario, played(scenario, name, budget=budget).played[0]


def real_over_replayed(name, budget, vendor, converse=with_an_agent, calls=CALLS):
    scenario, result = replayed(name, budget, calls)
    pricing, memory = Pricing(vendor.model, caching=True), AgentMemory(name, budget=budget, upkeep="extractive")
    charges = [pricing.charge(request, pricing.price()) for request in result.requests]
    with vendor(answers_for(scenario, result.searches)) as server:
        converse(server, memory, scenario)
    memory.close()
    assert len(server.usages) == len(charges)
    ratio = server.usd / sum(price.paid(tokens) for price, tokens in charges)
    print(f"\n{name} budget={budget} {vendor.model} {ratio:.3f}")
    return ratio


@pytest.mark.parametrize("vendor", [Claude, GPT])
@pytest.mark.parametrize("steps", ["steps=false", "steps=true"])
@pytest.mark.parametrize("name", list(strategies()))
def test_real_requests_cost_within_a_tenth_of_the_replay(name, steps, vendor):
    budget = 1200 if name in ("clear", "compact") else None
    assert 0.9 < real_over_replayed(f"{name}:{steps}", budget, vendor) < 1.1


@pytest.mark.parametrize("name", ["fused:steps=true", "clear"])
def test_so_do_two_turns_of_twenty_calls(name):
    assert 0.9 < real_over_replayed(name, 4000, Claude, calls=(20, 20)) < 1.1


@pytest.mark.parametrize("name", ["full", "clear", "vector:keep=9", "window:steps=true", "fused:steps=true", "summary"])
def test_so_do_those_of_an_agent_that_sends_dictionaries(name):
    assert 0.9 < real_over_replayed(name, 1500, Claude, with_dictionaries) < 1.1
