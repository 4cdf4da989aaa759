"""The most relevance for the tokens: whole messages where they fit, in order, with each date written once."""

from dataclasses import replace

import numpy as np

from memlab.context import Count, Note, line
from memlab.formatting import day
from memlab.stores.message_index import Message, MessageIndex
from memlab.strategies.parts.fused_ranking import Scores
from memlab.strategies.parts.packing import cut_to_fit

HEADING = "Said earlier, oldest first:"
PER_TOKEN = 0.5
"""What a message loses for being e times as long. Less than 1, since a longer one also says more."""
COMPANION_TOKENS = 16
"""So short a message comes with the rest of its turn: "Yes, do." is cheap, and may be what settles it."""
_EXCERPTS = 3
"""Only so many of the best messages are worth an excerpt when they do not fit."""
_SMALLEST_EXCERPT = 16
_SMALLEST_MESSAGE = 8
_GAP = " … "


def pack(index: MessageIndex, scores: Scores, wanted: list[str], budget: int, count: Count) -> list[Note]:
    """`scores` has one for each message, and minus infinity for those that must not be sent."""
    room = budget - count(line(HEADING))
    if room <= 0:
        return []
    tokens, days = index.tokens(), index.days()
    best = _best(scores - PER_TOKEN * np.log(np.minimum(tokens, room)), room // _SMALLEST_MESSAGE + _EXCERPTS)
    chosen: dict[int, Note] = {}
    dates: dict[int, int] = {}  # by day, the tokens that its date has yet to take
    waiting = best[::-1]
    while waiting:
        row = waiting.pop()
        message, size, today = index.messages[row], int(tokens[row]), int(days[row])
        if today not in dates:
            dates[today] = count(line(_date(message)))
        free = room - dates[today]
        if row in chosen:
            continue
        if size <= free:
            chosen[row] = message.note()
        elif row in best[:_EXCERPTS] and free >= _SMALLEST_EXCERPT:
            rarity = {word: index.keywords.rarity(word) for word in wanted}
            if not (excerpt := _excerpt(message, rarity, max(free // 2, _SMALLEST_EXCERPT), count)):
                continue
            chosen[row], size = excerpt[0], count(line(excerpt[0].text))
        else:
            continue
        room, dates[today] = free - size, 0
        waiting += [other for other in index.turn_of(row) if tokens[other] <= COMPANION_TOKENS]
    return _in_order(index, chosen)


def _best(worth: Scores, most: int) -> list[int]:
    """List the best positions first; of two equally good, the newer comes first."""
    worth = worth.round(4)
    least = np.partition(worth, -most)[-most] if most < len(worth) else -np.inf
    rows = np.flatnonzero((worth >= least) & np.isfinite(worth))
    return [int(row) for row in rows[np.argsort(worth[rows], kind="stable")[::-1][:most]]]


def _in_order(index: MessageIndex, chosen: dict[int, Note]) -> list[Note]:
    """Order the chosen messages by day, so that the later of two values reads as the newer."""
    days = index.days()
    notes, today = [], 0
    for row in sorted(chosen, key=lambda row: (days[row], row)):
        if days[row] != today:
            today = days[row]
            notes.append(Note(_date(index.messages[row])))
        notes.append(chosen[row])
    return [Note(HEADING), *notes] if notes else []


def _date(message: Message) -> str:
    return f"[{day(message.when)}]" if message.when else ""


def _excerpt(message: Message, rarity: dict[str, float], budget: int, count: Count) -> list[Note]:
    """The passages with the rarest of the wanted words, then those that follow them, in their order."""
    if not (passages := [passage for passage, _ in message.passages]):
        return []
    matches = [sum(points for word, points in rarity.items() if word in held) for _, held in message.passages]
    for number in range(1, len(matches)):
        matches[number] = max(matches[number], matches[number - 1] / 2)
    best = sorted(range(len(passages)), key=lambda number: -matches[number])
    if not message.speaker:  # a tool's result means little without the call
        best = list(dict.fromkeys([*best[:1], 0, *best]))
    room = budget - count(line(f"{message.speaker}:{_GAP}"))
    taken: list[int] = []
    for number in best:
        room -= count(passages[number] + _GAP)
        if taken and room < 0:
            break
        taken.append(number)
    text = ""
    for number in sorted(taken):
        text += (" " if number == 0 or number - 1 in taken else _GAP) + passages[number]
    text += "" if len(passages) - 1 in taken else _GAP
    return cut_to_fit(replace(message, text=text.strip()).note(), budget, count)
