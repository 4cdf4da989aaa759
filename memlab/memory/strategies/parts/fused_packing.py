"""Filling a budget with the best messages: whole where they fit, oldest first, and with each date written once."""

import heapq
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

import numpy as np

from memlab.base.formatting import day
from memlab.conversation.context import Count, Note, line
from memlab.memory.store.message_index import Message, MessageIndex
from memlab.memory.store.passages import GAP, joined
from memlab.memory.strategies.parts.fused_ranking import Query, Scores
from memlab.memory.strategies.parts.packing import cut_to_fit

HEADING = "Said earlier, oldest first:"
PER_TOKEN = 0.5
"""What a message loses for being e times as long. Less than 1, since a longer one also says more."""
COMPANION_TOKENS = 16
"""So short a message comes with the rest of its turn: "Yes, do." is cheap, and may be what settles it."""
FIRST_OF_REPLY, MORE = 120, 1.5
"""A long reply is offered as an excerpt of so many tokens. Unless it is asked for, each doubling loses so much."""
TOO_LONG = 1.5
"""What a message loses if it does not fit, and is offered again as an excerpt."""
_SMALLEST_EXCERPT = 16
_SMALLEST_MESSAGE = 8


def pack(index: MessageIndex, scores: Scores, query: Query, budget: int, count: Count) -> list[Note]:
    """Choose what to send. `scores` has one for each message, and minus infinity for those that must not be sent."""
    room = budget - count(line(HEADING))
    if room <= 0:
        return []
    rarity, tokens = query.rarest(index), index["tokens"]
    sizes, spare = _shares(index, scores, room, count, 0 if query.asks.a_reply else MORE)
    chosen: dict[int, Note] = {}
    for row, size in reversed(sizes.items()):  # what an excerpt leaves over goes to the next better one
        message, spare = index.messages[row], size + spare
        if spare >= (whole := tokens.item(row)):
            chosen[row], spare = message.note(), spare - whole
        elif excerpt := _excerpt(message, rarity, spare, count):
            chosen[row], spare = excerpt, spare - count(line(excerpt.text))
    return _in_order(index, chosen)


def _shares(index: MessageIndex, scores: Scores, room: int, count: Count, more: float) -> tuple[dict[int, int], int]:
    """Give the tokens that each chosen message gets, best first, and the tokens that are left.

    Each message makes an offer: what it is worth at a size. An offer that is taken, or that does not fit, may be
    followed by a worse one at another size. `more` is what a long reply loses each time that its excerpt doubles.
    """
    tokens, day_of, turn_of = index["tokens"].item, index["day"].item, index["turn"].item
    offers = _first_offers(index, scores, room)
    sizes: dict[int, int] = {}
    dates: dict[int, int] = {}  # by day, the tokens that its date has yet to take
    while offers:
        loss, row, size = heapq.heappop(offers)
        row = -row
        if (today := day_of(row)) not in dates:
            dates[today] = count(line(_date(today)))
        free = room - dates[today] + sizes.get(row, 0)
        if size > free:
            if row not in sizes and free >= _SMALLEST_EXCERPT:
                heapq.heappush(offers, (loss + TOO_LONG, -row, max(free // 2, _SMALLEST_EXCERPT)))
        elif size > sizes.get(row, 0):
            sizes[row], room, dates[today] = size, free - size, 0
            if size < tokens(row):
                heapq.heappush(offers, (loss + more, -row, min(2 * size, tokens(row))))
            for other in range(max(row - 2, 0), min(row + 3, len(index))):  # a turn has three messages at most
                if other != row and turn_of(other) == turn_of(row) and tokens(other) <= COMPANION_TOKENS:
                    heapq.heappush(offers, (loss, -other, tokens(other)))
    return sizes, room


def _first_offers(index: MessageIndex, scores: Scores, room: int) -> list[tuple[float, int, int]]:
    """List as many offers as could fit, each as its loss, minus its row so that the newer wins a tie, and its size."""
    sizes = np.where(index["is_long_reply"], np.minimum(index["tokens"], FIRST_OF_REPLY), index["tokens"])
    losses = (PER_TOKEN * np.log(np.minimum(sizes, room)) - scores).round(4)
    most = min(room // _SMALLEST_MESSAGE + 1, len(losses))
    rows = np.flatnonzero((losses <= np.partition(losses, most - 1)[most - 1]) & np.isfinite(losses))
    return sorted(zip(losses[rows].tolist(), (-rows).tolist(), sizes[rows].tolist(), strict=True))[:most]


def _in_order(index: MessageIndex, chosen: dict[int, Note]) -> list[Note]:
    """Order the chosen messages by day, so that the later of two values reads as the newer."""
    day_of = index["day"].item
    notes, today = [], 0
    for row in sorted(chosen, key=lambda row: (day_of(row), row)):
        if day_of(row) != today:
            today = day_of(row)
            notes.append(Note(_date(today)))
        notes.append(chosen[row])
    return [Note(HEADING), *notes] if notes else []


@lru_cache(maxsize=4096)
def _date(ordinal: int) -> str:
    return f"[{day(datetime.fromordinal(ordinal))}]" if ordinal else ""


def _excerpt(message: Message, rarity: dict[str, float], budget: int, count: Count) -> Note | None:
    """Keep the passages with the rarest of the wanted words, then those that follow them, in their order."""
    pieces, held = zip(*message.pieces, strict=True)
    matches = [sum(points for word, points in rarity.items() if word in words) for words in held]
    for number in range(1, len(matches)):
        matches[number] = max(matches[number], matches[number - 1] / 2)
    best = sorted(range(len(pieces)), key=lambda number: -matches[number])
    if not message.speaker:  # a tool's result means little without the call, and its end is where an error is
        call = max((number for number in range(best[0] + 1) if "Tool call: " in pieces[number]), default=0)
        best = list(dict.fromkeys([best[0], call, len(pieces) - 1, *best]))
    room = budget - count(line(f"{message.speaker}: {GAP}"))
    taken: list[int] = []
    for number in best:
        room -= count(pieces[number]) + 1
        if taken and room < 0:
            break
        taken.append(number)
    return next(iter(cut_to_fit(replace(message, text=joined(pieces, taken)).note(), budget, count)), None)
