"""What a request to forget wrongly takes, and wrongly leaves, in each strategy.

    python -m benchmarks.forgetting [dev|test] [STRATEGY ...]

A user says two things, ends the session, and asks to have one of them forgotten. A word counts only where the
strategy held it before the request. `dev` was used to write the rules, and `test` was written afterwards.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from memlab.base.text import mentions
from memlab.conversation.context import Exchange
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory.open_memory import OpenMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import Kit

STRATEGIES = ["serialized", "facts", "semantic", "hybrid", "episodic", "mental-model"]


def held_before_and_after(strategy: str, said: str, request: str, engine: Engine) -> tuple[str, str]:
    with (
        TemporaryDirectory() as folder,
        OpenMemory(parse_spec(strategy), Kit(Path(folder), upkeep_for(engine))) as memory,
    ):
        messages = said.split(" / ")
        for position, message in enumerate(messages):
            memory.remember(Exchange(position, message, "Noted."))
        memory.end_session()
        memory.restart()
        before = "\n".join(note.text for note in memory.stored())
        memory.remember(Exchange(len(messages), request, "Noted.", session=1, opens_session=True))
        memory.end_session()
        return before, "\n".join(note.text for note in memory.stored())


def measure(pairs: list[list[str]], strategy: str, engine: Engine) -> None:
    count = Counter[str]()
    for said, request, unwanted, wanted in pairs:
        before, after = held_before_and_after(strategy, said, request, engine)
        for word, must_stay, fault in ((wanted, True, "went"), (unwanted, False, "stayed")):
            if mentions(before, word):
                count[f"held {fault}"] += 1
                if mentions(after, word) != must_stay:
                    count[fault] += 1
                    print(f"  {word!r} {fault}: {said!r}, {request!r}")
    print(
        f"{strategy}: the other thing went in {count['went']} of {count['held went']}; "
        f"the named thing stayed in {count['stayed']} of {count['held stayed']}"
    )


if __name__ == "__main__":
    name, *names = sys.argv[1:] or ["test"]
    sets, engine = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")), Engine()
    for strategy in names or STRATEGIES:
        measure(sets[name], strategy, engine)
