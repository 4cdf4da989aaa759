"""How fast a run is, as ratios measured in one go: python benchmarks/speed.py [baseline] [memory]"""

import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import chromadb
from pydantic_ai import Agent
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from memlab.base.text import sentences
from memlab.builtin.english.commands import forget_requests
from memlab.conversation.context import exchanges_of
from memlab.conversation.scenario import Scenario, parse_scenario
from memlab.lab import archive, library
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.memory.strategies.vector import HEADING
from memlab.models import kept_vectors
from memlab.models.downloads import models_folder
from memlab.models.embeddings import Embedder, unit
from memlab.models.messages import message_lines
from memlab.models.tokens import best_vocabulary

TURNS_PER_SESSION = 25
THREE = ("full", "window", "vector")
AGENT = Agent()


def conversation(turns: int, restarts: bool = False, seed: int = 0) -> Scenario:
    """Seeded. The bundled scenarios' sentences, recombined and reworded so that no message repeats."""
    chance = random.Random(turns + seed)
    source = [turn for entry in library.listed().values() if entry.bundled for turn in entry.load().turns]
    source = [turn for turn in source if not forget_requests(turn.user)[0]]  # the notebook loop cannot forget
    asked, replied = ([s for turn in source for s in sentences(getattr(turn, side))] for side in ("user", "assistant"))
    words = sorted(
        {word for sentence in asked + replied for word in sentence.split() if word.isalpha() and len(word) > 4}
    )

    def message(pool: list[str], length: int) -> str:
        picked = [sentence.split() for sentence in chance.sample(pool, length)]
        for sentence in picked:
            sentence.insert(max(len(sentence) - 1, 1), chance.choice(words))
        return " ".join(word for sentence in picked for word in sentence)

    sessions = [
        {
            "date": date(2026, 1, 1) + timedelta(days=start // TURNS_PER_SESSION),
            "turns": [{"user": message(asked, 2), "assistant": message(replied, 3)} for _ in range(TURNS_PER_SESSION)],
        }
        for start in range(0, turns, TURNS_PER_SESSION)
    ]
    fields = {"instructions": "You are a helpful assistant.", "restart_between_sessions": restarts}
    return parse_scenario({**fields, "sessions": sessions}, "benchmark")


async def notebook_loop(scenario: Scenario) -> dict[str, list[int]]:
    """The usual way: an agent run per turn, the whole prompt tokenized, a Chroma add and query."""
    count, embed = best_vocabulary().count, Embedder().load().embed
    settings = chromadb.Settings(anonymized_telemetry=False)
    configuration = {"hnsw": {"space": "ip", "ef_search": 200}}
    past = chromadb.EphemeralClient(settings).create_collection("baseline", configuration=configuration)  # type: ignore[arg-type]
    tokens: dict[str, list[int]] = {name: [] for name in THREE}
    kept: dict[str, list[list[ModelMessage]]] = {name: [] for name in THREE}
    for turn in exchanges_of(scenario):
        asked = embed(turn.user)
        found = past.query(asked, n_results=3)
        nearest = [
            text for _, text in sorted(zip(map(int, found["ids"][0]), (found["documents"] or [[]])[0], strict=True))
        ]
        for name in THREE:

            async def instant(messages: list[ModelMessage], _: object) -> ModelResponse:
                tokens[name].append(count(f"{scenario.instructions}\n" + "".join(message_lines(messages))))  # noqa: B023
                return ModelResponse([TextPart(turn.assistant)])  # noqa: B023

            turns = {"full": kept[name], "window": kept[name][-5:], "vector": []}[name]
            memory = [HEADING, *nearest] if name == "vector" and nearest else []
            history = [message for messages in turns for message in messages]
            result = await AGENT.run(
                [*memory, turn.date_line + turn.user], message_history=history, model=FunctionModel(instant)
            )
            kept[name].append(result.new_messages())
        past.add(str(turn.position), unit(asked + embed(turn.assistant)), documents=turn.note().text)
    return tokens


def timed(scenario: Scenario, names: list[str]) -> tuple[float, RunRecord]:
    kept_vectors.discard_all()  # every run pays for its own embedding
    started = time.perf_counter()
    record = Run(scenario, names, Settings(answers=False)).execute()
    if not record.clean:
        raise SystemExit([result.error or result.failures for result in record.results])
    return time.perf_counter() - started, record


def against_baseline() -> None:
    scenario = conversation(1000)
    ours, record = timed(scenario, list(THREE))
    started = time.perf_counter()
    expected = asyncio.run(notebook_loop(scenario))
    theirs = time.perf_counter() - started
    same = sum(
        turn.input_tokens == n for r in record.results for turn, n in zip(r.turns, expected[r.name], strict=True)
    )
    print(f"1,000 turns: notebook loop {theirs:.1f} s, memlab {ours:.1f} s, {theirs / ours:.1f} times faster.")
    print(f"The same token count on {same:,} of 3,000 prompts.")


def memory() -> None:
    """In a process of its own, so that the peak is this run's."""
    subprocess.run([sys.executable, __file__, "ten-thousand"], check=True)


def ten_thousand() -> None:
    seconds, record = timed(conversation(10_000), list(strategies()))
    archive.save(record)
    started = time.perf_counter()
    chart = token_growth(record).to_json()
    drawn = time.perf_counter() - started
    print(f"10,000 turns, every strategy: {seconds:.0f} s, peak {peak_gigabytes():.2f} GB.")
    print(f"Its token chart: {drawn:.2f} s to build, {len(chart) / 1e3:.0f} kB.")


def peak_gigabytes() -> float:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def main() -> None:
    parts = {"baseline": against_baseline, "memory": memory, "ten-thousand": ten_thousand}
    with tempfile.TemporaryDirectory() as scratch:
        use_scratch_home(Path(scratch))
        timed(conversation(TURNS_PER_SESSION), list(strategies()))  # loads the models, which neither side pays for
        for name in sys.argv[1:] or ("baseline", "memory"):
            parts[name]()


def use_scratch_home(folder: Path) -> None:
    """Keeps the benchmark's runs and stores out of the user's data folder."""
    models_folder().mkdir(parents=True, exist_ok=True)
    (folder / "models").symlink_to(models_folder(), target_is_directory=True)
    os.environ["MEMLAB_HOME"] = str(folder)


if __name__ == "__main__":
    main()
