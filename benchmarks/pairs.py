"""Does a second statement delete a first that is still true, and does a real update get noticed?

FILE is YAML with two lists of `{first, then}`: `unrelated`, where both are true, and `updates`, where the second makes
the first untrue. Each pair is told to an empty memory on the built-in engine, on two days.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from memlab.base import safe_yaml
from memlab.base.errors import MemlabError, explain, first_problem
from memlab.base.files import decode, write_atomic
from memlab.base.formatting import table
from memlab.conversation.context import Exchange
from memlab.conversation.review import Reviewable
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory.open_memory import OpenMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import Kit
from memlab.mental_model.learner import Learning, learn, record_lesson
from memlab.mental_model.library import ModelSettings, NamedModel

START = datetime(2026, 3, 2)
# Consolidation starts at five memories.
BYSTANDERS = [
    "Otters hold hands while asleep.",
    "Basalt is a volcanic rock.",
    "Saturn would float in water.",
    "Owls cannot move their eyes.",
]
NOT_STORED, REMOVED, CONFLICT, BOTH_STAY, IGNORED = (
    "first not stored",
    "removed",
    "conflict",
    "both stay",
    "second not stored",
)


class Pair(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    first: str = Field(min_length=1, max_length=400)
    then: str = Field(min_length=1, max_length=400)


class Pairs(BaseModel):
    unrelated: list[Pair]
    updates: list[Pair]


Memory = tuple[Callable[[Exchange], object], Callable[[], set[str]], Callable[[], Reviewable], Callable[[], None]]
"""How to tell it something, list what it holds, review it, and close it."""


def mental_model(folder: Path, engine: Engine, typed: bool) -> Memory:
    model, upkeep = NamedModel("Pairs", folder), upkeep_for(engine)
    write_atomic(model.folder / "settings.json", ModelSettings(name=model.name).model_dump_json())
    model.reset()

    def tell(turn: Exchange) -> object:
        return (
            record_lesson(model, turn.user, upkeep)
            if typed
            else learn(Learning(model.file, model.start, [turn]), upkeep)
        )

    return (
        tell,
        lambda: {e.text for e in model.file.peek().document.entries},
        lambda: model.file,
        lambda: None,
    )


def strategy(folder: Path, engine: Engine, name: str) -> Memory:
    kit = Kit(folder, upkeep_for(engine), now=START)
    memory = OpenMemory(parse_spec(name), kit)
    for number, text in enumerate(BYSTANDERS if name == "semantic" else []):
        memory.remember(Exchange(number, text, "Noted.", when=START))

    def tell(turn: Exchange) -> None:
        kit.now = turn.when
        memory.remember(turn)
        memory.end_session()

    def held() -> set[str]:
        return {note.text for note in memory.stored() if note.turns and note.text not in BYSTANDERS}

    return tell, held, lambda: memory.held_stores()[0], memory.close  # type: ignore[return-value]


MEMORIES: dict[str, Callable[[Path, Engine], Memory]] = {
    "mental model, recorded": lambda folder, engine: mental_model(folder, engine, typed=True),
    "mental model, from chat": lambda folder, engine: mental_model(folder, engine, typed=False),
    "facts": lambda folder, engine: strategy(folder, engine, "facts"),
    "memories": lambda folder, engine: strategy(folder, engine, "semantic"),
}


def outcome(pair: Pair, name: str, engine: Engine) -> str:
    """What became of the first statement."""
    with tempfile.TemporaryDirectory() as folder:
        tell, held, review, close = MEMORIES[name](Path(folder), engine)
        states = []
        for day, text in enumerate([pair.first, pair.then], 1):
            tell(Exchange(len(BYSTANDERS) + day, text, "Noted.", (), START + timedelta(day), day, True))
            states.append(held())
        first, both = states
        disputed = any(conflict.earlier.text in first for conflict in review().conflicts())
        close()
    if not first:
        return NOT_STORED
    return REMOVED if first - both else CONFLICT if disputed else BOTH_STAY if both - first else IGNORED


def read_pairs(path: Path) -> Pairs:
    try:
        return Pairs.model_validate(safe_yaml.load(decode(path.read_bytes(), path.name), path.name))
    except ValidationError as error:
        raise MemlabError(
            f"{path.name} needs `unrelated` and `updates`, lists of {{first, then}}. {first_problem(error)}."
        ) from None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--misses", action="store_true", help="also list the pairs that went wrong")
    args = parser.parse_args()
    try:
        pairs, engine = read_pairs(args.file), Engine()
    except (MemlabError, OSError) as error:
        parser.exit(2, f"{explain(error)}\n")
    columns = [NOT_STORED, REMOVED, CONFLICT, BOTH_STAY, IGNORED]
    for kind, wrong in (("unrelated", (REMOVED, CONFLICT)), ("updates", (BOTH_STAY, IGNORED))):
        listed: list[Pair] = getattr(pairs, kind)
        found = {name: [outcome(pair, name, engine) for pair in listed] for name in MEMORIES}
        rows = [[name, *(str(Counter(ends)[column]) for column in columns)] for name, ends in found.items()]
        print(f"{kind}: {len(listed)} pairs", table([["", *columns], *rows]), sep="\n")
        for number, pair in enumerate(listed if args.misses else []):
            if missed := [f"{name}: {ends[number]}" for name, ends in found.items() if ends[number] in wrong]:
                print(f"  {pair.first} / {pair.then} ({'; '.join(missed)})")


if __name__ == "__main__":
    main()
