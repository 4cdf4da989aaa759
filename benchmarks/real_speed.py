"""Speed on real sizes, for `locomo.py`. It is all CPU time, which a busy machine changes little."""

import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from speed import TURNS_PER_SESSION, conversation, use_scratch_home

from memlab.base.errors import MemlabError
from memlab.conversation.context import Exchange, exchanges_of
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.importers import read_file
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.memory.open_memory import OpenMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import Kit
from memlab.models import kept_vectors
from memlab.models.embeddings import messages_of

EMBEDDING = "embedding"
SHORT, LONG, SHORT_RUNS = 200, 2000, 3
MESSAGES, CONTEXTS = 10_000, 200


def alone(measure: Callable[..., Any], *arguments: object) -> Any:
    """Measure in a new process with an empty data folder, so that its start and its vectors are its own."""
    with tempfile.TemporaryDirectory() as scratch:
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, context, use_scratch_home, (Path(scratch),)) as process:
            return process.submit(measure, *arguments).result()


def against_embedding(folder: Path, names: Sequence[str]) -> dict[str, float]:
    """Give the seconds that it takes to embed every message once, and those of each strategy's own replay."""
    _by_strategy(conversation(TURNS_PER_SESSION), names)  # start-up
    scenario = read_file(folder).pick()
    seconds = _by_strategy(scenario, ())
    for name in names:
        kept_vectors.discard_all()
        seconds[name] = _replay_seconds(scenario, name, Engine())
    return seconds


def growth(names: Sequence[str]) -> dict[str, tuple[float, float]]:
    """Give each strategy's seconds on a short conversation and on one ten times as long, both with restarts.

    Each short run has a conversation of its own, since one that was read before is in the caches.
    """
    _by_strategy(conversation(TURNS_PER_SESSION), names)  # start-up
    long = _by_strategy(conversation(LONG, True), names)
    short = [_by_strategy(conversation(SHORT, True, seed), names) for seed in range(SHORT_RUNS)]
    return {name: (statistics.mean(run[name] for run in short), long[name]) for name in long}


def _by_strategy(scenario: Scenario, names: Sequence[str]) -> dict[str, float]:
    """The messages are embedded first, since all strategies share their vectors."""
    kept_vectors.discard_all()
    engine, started = Engine(), time.process_time()
    engine.embedder.many([text for exchange in exchanges_of(scenario) for text in messages_of(exchange)])
    seconds = {EMBEDDING: time.process_time() - started}
    return seconds | {name: _replay_seconds(scenario, name, engine) for name in names}


def _replay_seconds(scenario: Scenario, name: str, engine: Engine) -> float:
    started = time.process_time()
    record = Run(scenario, [name], Settings(answers=False), engine).execute()
    if not record.clean:
        raise MemlabError(f"A timed run failed: {[result.error or result.failures for result in record.results]}")
    return time.process_time() - started


def latencies(name: str, scenarios: Sequence[Scenario], budget: int, engine: Engine) -> list[float]:
    """Give the milliseconds that each of many contexts takes in a memory that holds `MESSAGES`.

    A turn is stored before each context, so the upkeep of indexes counts, and so does embedding the question.
    """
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
    """Give turns of two messages each, in sessions as long as the file's."""
    whole = [turn for scenario in scenarios for turn in exchanges_of(scenario) if turn.user and turn.assistant]
    turns: list[Exchange] = []
    session, before = 0, whole[0]
    for turn in islice(cycle(whole), count):
        session += turn.session != before.session
        turns.append(replace(turn, position=len(turns), session=session))
        before = turn
    return turns
