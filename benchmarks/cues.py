"""Do the built-in readers take linear time? Each kind of awkward message is read at two lengths, in CPU time."""

import time

from memlab.base.formatting import table
from memlab.builtin.english.commands import forget_requests
from memlab.builtin.english.messages import requests_in
from memlab.builtin.reading import candidates_in
from memlab.conversation.context import Exchange
from memlab.engine.engine import Engine
from memlab.memory.upkeep.extract import Both, Extract
from memlab.memory.upkeep.summarise import Describe, Summarise

SHORT, LONG = 15_000, 60_000  # characters
FILLINGS = [" ", "\n", " \n", "please ", "a, ", "x", "9", "1.", "J. ", '"', " '", "“", "(", "I ", "my ", "Hi. ", "`"]


def seconds(filling: str, length: int, engine: Engine) -> float:
    message = f"Please remove my old note{filling * (length // len(filling))}now."
    turn, started = Exchange(1, message, message), time.process_time()
    forget_requests(message)
    requests_in(message)
    for job in (Extract(turn, [turn], Both), Describe([turn], 100), Summarise("", [turn], 100)):
        job.extract(engine)
    candidates_in([turn], [turn], engine.embedder)
    return time.process_time() - started


def main() -> None:
    engine = Engine()
    seconds("warm up ", 100, engine)
    rows = [["filled with", f"{SHORT:,}", f"{LONG:,}", "ratio (linear is 4 or less)"]]
    for filling in FILLINGS:
        short, long = (seconds(filling, length, engine) for length in (SHORT, LONG))
        rows.append([repr(filling), f"{short:.2f} s", f"{long:.2f} s", f"{long / short:.1f}"])
    print(table(rows))


if __name__ == "__main__":
    main()
