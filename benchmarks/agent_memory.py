"""What `AgentMemory("fused")` adds to an agent's turn, with one worker and with two, and how long forgetting takes.

    python benchmarks/agent_memory.py [TURNS]

Last comes a turn of `full`, which is mostly the building of a long request.
It uses only the public API, so it also runs with an earlier release on `PYTHONPATH`.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from statistics import median

from pydantic_ai import Agent
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from memlab import AgentMemory

TIMED_TURNS, FULL_TURNS = 40, 100
_THINGS = ["invoice", "delivery", "meeting", "contract", "report", "repair", "booking", "estimate", "refund", "order"]
_PLACES = ["Leeds", "Porto", "Ghent", "Tartu", "Lyon", "Aarhus", "Turin", "Cork"]


def sentences(seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        thing, place = chance.choice(_THINGS), chance.choice(_PLACES)
        yield f"The {thing} for the office in {place} has the number {chance.randrange(10_000)} and is due this week."


def report(name: str, work: Callable[[], object], times: int = 1) -> None:
    """Print the median of the time that a caller waits, and of the processor time of all threads."""
    waited, used = [], []
    for _ in range(times):
        started = time.perf_counter(), time.process_time()
        work()
        waited.append(time.perf_counter() - started[0])
        used.append(time.process_time() - started[1])
    print(f"{name}: {1000 * median(waited):.1f} ms, {1000 * median(used):.1f} ms of processor time")


def main(turns: int) -> None:
    said = sentences(seed=1)

    async def reply(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        return ModelResponse([TextPart(next(said))])

    with tempfile.TemporaryDirectory() as folder:
        memory, other = (AgentMemory("fused", folder=folder, budget=1000) for _ in range(2))
        bare = Agent(FunctionModel(reply))
        first, second = (Agent(FunctionModel(reply), capabilities=[held]) for held in (memory, other))
        workers = cycle([first, second])
        first.run_sync("My locker code is zebra.")
        for _ in range(turns):
            first.run_sync(next(said))
        report("a turn with no memory", lambda: bare.run_sync(next(said)), TIMED_TURNS)
        report("a turn", lambda: first.run_sync(next(said)), TIMED_TURNS)
        report("a turn with two workers", lambda: next(workers).run_sync(next(said)), TIMED_TURNS // 2)
        first.run_sync(next(said))
        report("forgetting", lambda: memory.forget("my locker code"))
        report("the turn after that", lambda: first.run_sync(next(said)))
        memory.close()
        other.close()

    whole = Agent(FunctionModel(reply), capabilities=[AgentMemory("full")])
    for _ in range(FULL_TURNS):
        whole.run_sync(next(said))
    report(f"a turn of full after {FULL_TURNS}", lambda: whole.run_sync(next(said)), TIMED_TURNS // 2)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
