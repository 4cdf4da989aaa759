"""How often the keyless chat quotes the right line first, when asked about its user.

    python -m benchmarks.keyless_chat [dev|test|casual] [STRATEGY ...]

Each person introduces themselves, presses New session, and asks. The messages are model-written. `dev` was used to
write the rules, and the others were written afterwards. A question whose answer is null was never answered.
"""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from memlab.agent.chat import answering, chats, edits
from memlab.engine.engine import Engine


def replies(chat: chats.Chat, message: str, engine: Engine) -> list[str]:
    answering.answer(chat.id, answering.post(chat, message), engine)
    return [column.turns[-1].said.assistant for column in chats.load(chat.id).columns]


def is_right(reply: str, answer: str | None) -> bool:
    if answer is None:
        return reply.startswith("I don't know")
    return answer.lower() in reply.partition("\n")[0].rpartition("”")[0].lower()


def measure(people: list[dict[str, Any]], strategies: list[str]) -> None:
    engine, right, asked = Engine(), Counter[tuple[str, bool]](), Counter[bool]()
    for person in people:
        chat = chats.new_chat(strategies)
        for message in person["says"]:
            replies(chat, message, engine)
        edits.new_session(chat.id, engine)
        for question, answer in person["asks"].items():
            asked[answer is None] += 1
            for strategy, reply in zip(strategies, replies(chat, question, engine), strict=True):
                right[strategy, answer is None] += is_right(reply, answer)
                if not is_right(reply, answer):
                    print(f"  {strategy}: {question!r} wanted {answer!r}, got {reply!r}")
        edits.delete(chat.id)
    for strategy in strategies:
        print(
            f"{strategy}: the right line first for {right[strategy, False]} of {asked[False]}; "
            f"no line quoted for {right[strategy, True]} of {asked[True]} that were never answered"
        )


if __name__ == "__main__":
    split, *names = sys.argv[1:] or ["test"]
    sets = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    measure(sets[split], names or ["serialized", "hybrid"])
