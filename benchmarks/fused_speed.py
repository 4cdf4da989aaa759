"""How long a context takes with 10,000 stored messages. `locomo.py` calls this."""

import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from memlab.conversation.context import Exchange, exchanges_of
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory.open_memory import OpenMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import Kit

MESSAGES = 10_000
CONTEXTS = 200


def milliseconds(name: str, scenarios: Sequence[Scenario], budget: int, engine: Engine) -> list[float]:
    """A turn is stored before each context, so the upkeep of indexes counts, and so does embedding the question."""
    turns = _repeated(scenarios, MESSAGES // 2 + CONTEXTS)
    questions = [probe.question for scenario in scenarios for probe in scenario.probes]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        kit = Kit(Path(folder), upkeep_for(engine), budget=budget)
        with closing(OpenMemory(parse_spec(name), kit)) as memory:
            for exchange in turns[:-CONTEXTS]:
                memory.remember(exchange)
            memory.context("Warm up.", budget)
            for exchange, question in zip(turns[-CONTEXTS:], cycle(questions)):
                memory.remember(exchange)
                start = time.process_time()
                # Numbered, so that no question has been embedded before.
                memory.context(f"{question} ({name} {exchange.position})", budget)
                times.append(1000 * (time.process_time() - start))
    return times


def _repeated(scenarios: Sequence[Scenario], count: int) -> list[Exchange]:
    """Turns of two messages each, in sessions as long as the file's."""
    whole = [turn for scenario in scenarios for turn in exchanges_of(scenario) if turn.user and turn.assistant]
    turns: list[Exchange] = []
    session, before = 0, whole[0]
    for turn in islice(cycle(whole), count):
        session += turn.session != before.session
        turns.append(replace(turn, position=len(turns), session=session))
        before = turn
    return turns
