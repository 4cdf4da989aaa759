"""What the built-in reader keeps of stated preferences, and what it keeps by mistake of real people's prompts.

    python -m benchmarks.reader DATA [--part dev] [--casual] [--bare-replies] [--misses]

See reader_data.py for DATA. Each conversation has 20 of PrefEval's preferences, shuffled among its share of the real
prompts. A preference reaches the next session if that session is sent four fifths of its words. Every line that came
from a real prompt counts as a stray, even where it is true of its writer.

Memora's sessions about preferences are then played in order, to see what becomes of one that is changed or taken back.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks import reader_data
from memlab.base.formatting import table
from memlab.base.text import mentions
from memlab.builtin.english.vocabulary import content_of
from memlab.conversation.context import Exchange, Note
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory.open_memory import OpenMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import Kit

STRATEGIES = {"mental model": "mental-model:over=none", "facts": "facts:keep=0"}
PER_CONVERSATION, BUDGET, BARE_REPLY = 20, 500, "Okay."
ENDS = ["not stored", "removed", "marked as outdated", "sent beside the change", "sent without the change"]


@contextmanager
def opened(name: str, engine: Engine) -> Iterator[OpenMemory]:
    with tempfile.TemporaryDirectory() as folder:
        memory = OpenMemory(parse_spec(name), Kit(Path(folder), upkeep_for(engine)))
        yield memory
        memory.close()


def sent(memory: OpenMemory, message: str, budget: int | None = None) -> list[Note]:
    context = memory.context(message, budget)
    return [note for note in context.stable + context.retrieved if note.turns]


def holds(notes: Sequence[Note], preference: str) -> bool:
    wanted = content_of(preference) - content_of("love enjoy hate dislike stand")  # a key may say these in its own way
    return 5 * len(wanted & content_of(" ".join(note.text for note in notes))) >= 4 * len(wanted)


def play_prompts(name: str, stated: list[str], prompts: list[tuple[str, str]], engine: Engine) -> dict[str, list[str]]:
    """The preferences that were missed, with and without a budget, and the strays."""
    found: dict[str, list[str]] = {"missed": [], "missed under the budget": [], "stray": []}
    conversations = max(len(stated) // PER_CONVERSATION, 1)
    for number in range(conversations):
        own = stated[number::conversations]
        turns = [(text, BARE_REPLY) for text in own] + prompts[number::conversations]
        random.Random(number).shuffle(turns)
        with opened(name, engine) as memory:
            for position, turn in enumerate(turns):
                memory.remember(Exchange(position, *turn))
            memory.end_session()
            found["stray"] += [
                note.text for note in memory.stored() if note.turns and turns[note.turns[-1]][0] not in own
            ]
            for key, budget in (("missed", None), ("missed under the budget", BUDGET)):
                notes = sent(memory, "Hello again.", budget)
                for text in own:
                    if not holds([note for note in notes if turns[note.turns[-1]][0] == text], text):
                        found[key].append(text)
    return found


def play_memora(name: str, sessions: list[dict[str, Any]], engine: Engine) -> Counter[tuple[str, str]]:
    """For each update and deletion, what became of the last line that named the old preference."""
    ends: Counter[tuple[str, str]] = Counter()
    position = 0
    with opened(name, engine) as memory:
        for number, session in enumerate(s for s in sessions if s["session_type"] == "preference"):
            details, start = session["operation_details"], position
            item = details.get("old_item") or details["item"]
            before = [note for note in memory.stored() if note.turns and mentions(note.text, item)]
            for message in reader_data.user_messages(session):
                day = datetime.fromisoformat(session["date"])
                memory.remember(Exchange(position, message, BARE_REPLY, (), day, number, position == start))
                position += 1
            memory.end_session()
            if session["operation"] != "add":
                after = [note for note in sent(memory, item) if mentions(note.text, item)]
                ends[session["operation"], end_of(before, after, start)] += 1
    return ends


def end_of(before: list[Note], after: list[Note], start: int) -> str:
    if not before:
        return "not stored"
    newest = max(note.turns[-1] for note in before)
    old = [note for note in after if note.turns[-1] == newest]
    if not old:
        return "removed"
    if all("may be outdated" in note.text for note in old):
        return "marked as outdated"
    return "sent beside the change" if any(note.turns[-1] >= start for note in after) else "sent without the change"


def casual(text: str) -> str:
    return text.lower().replace("'", "").replace("’", "").rstrip(".")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--casual", action="store_true", help="in lower case, with no apostrophes or last full stop")
    parser.add_argument("--bare-replies", action="store_true", help=f"answer every prompt with {BARE_REPLY!r}")
    parser.add_argument("--misses", action="store_true", help="also list what was missed, and the strays")
    args = parser.parse_args()
    typed, engine = casual if args.casual else str, Engine()
    stated = [typed(text) for text in reader_data.stated_preferences(args.data, args.part)]
    real = reader_data.real_prompts(args.data, args.part)
    prompts = [(typed(text), BARE_REPLY if args.bare_replies else reply) for text, reply in real]
    rows, changes = [["", "preferences sent", f"within {BUDGET} tokens", "strays"]], [["Memora", *ENDS]]
    for label, name in STRATEGIES.items():
        found = play_prompts(name, stated, prompts, engine)
        shares = [f"{len(stated) - len(found[key])} of {len(stated)}" for key in ("missed", "missed under the budget")]
        rows.append([label, *shares, f"{len(found['stray'])} in {len(prompts)} prompts"])
        for key in ("missed", "stray") if args.misses else ():
            print(*(f"{label}, {key}: {text}" for text in found[key]), sep="\n")
        personas = reader_data.memora(args.data, args.part)
        ends = sum((play_memora(name, persona, engine) for persona in personas), Counter[tuple[str, str]]())
        changes += [[f"{label}, {what}s", *(str(ends[what, end]) for end in ENDS)] for what in ("update", "delete")]
    print(table(rows), table(changes), sep="\n\n")


if __name__ == "__main__":
    main()
