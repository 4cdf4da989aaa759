"""The most relevance for the tokens: whole messages where they fit, in order, with each date written once."""

from dataclasses import replace

import numpy as np

from memlab.context import Count, Note, line
from memlab.formatting import day
from memlab.stores.message_index import PASSAGE_LENGTH, Message, MessageIndex
from memlab.stores.passages import GAP, joined
from memlab.strategies.parts.fused_ranking import Query, Scores
from memlab.strategies.parts.packing import cut_to_fit

HEADING = "Said earlier, oldest first:"
PER_TOKEN = 0.5
"""What a message loses for being e times as long. Less than 1, since a longer one also says more."""
COMPANION_TOKENS = 16
"""So short a message comes with the rest of its turn: "Yes, do." is cheap, and may be what settles it."""
REPLY_SHARE, ASKED_REPLY_SHARE, SHORTEST_REPLY = 0.15, 0.4, 100
"""The most of the budget for a long reply, and for one that is asked about; and the tokens it may always have."""
_EXCERPTS = 3
"""Only so many of the best messages are worth an excerpt when they do not fit."""
_SMALLEST_EXCERPT = 16
_SMALLEST_MESSAGE = 8
_FINE_BELOW = 150
"""A smaller excerpt is made of shorter pieces."""


def pack(index: MessageIndex, scores: Scores, query: Query, budget: int, count: Count) -> list[Note]:
    """`scores` has one for each message, and minus infinity for those that must not be sent."""
    room = budget - count(line(HEADING))
    if room <= 0:
        return []
    tokens, days = index.tokens(), index.days()
    most = max(int(room * (ASKED_REPLY_SHARE if query.of_reply else REPLY_SHARE)), SHORTEST_REPLY)
    sizes = np.where(index.long_replies(), np.minimum(tokens, most), tokens)
    best = _best(scores - PER_TOKEN * np.log(np.minimum(sizes, room)), room // _SMALLEST_MESSAGE + _EXCERPTS)
    rarity = {word: index.keywords.rarity(word) for word in query.keywords}
    chosen: dict[int, Note] = {}
    dates: dict[int, int] = {}  # by day, the tokens that its date has yet to take
    waiting = best[::-1]
    while waiting:
        row = waiting.pop()
        message, size, today = index.messages[row], int(sizes[row]), int(days[row])
        if today not in dates:
            dates[today] = count(line(_date(message)))
        free = room - dates[today]
        if size > free and row in best[:_EXCERPTS]:
            size = max(free // 2, _SMALLEST_EXCERPT)
        if row in chosen or size > free:
            continue
        if note := message.note() if size == tokens[row] else _excerpt(message, rarity, size, count):
            chosen[row] = note
            room, dates[today] = free - count(line(note.text)), 0
            waiting += [other for other in index.turn_of(row) if tokens[other] <= COMPANION_TOKENS]
    for row in best:  # what is left goes to the best of those that were too long
        free = room - dates[days[row]]
        if row in chosen or free < _SMALLEST_EXCERPT:
            continue
        if note := _excerpt(index.messages[row], rarity, min(free, most), count):
            chosen[row] = note
            room, dates[days[row]] = free - count(line(note.text)), 0
    for row, note in chosen.items():  # and then to making excerpts whole
        if 0 < (more := tokens[row] - count(line(note.text))) <= room:
            chosen[row], room = index.messages[row].note(), room - more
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


def _excerpt(message: Message, rarity: dict[str, float], budget: int, count: Count) -> Note | None:
    """The passages with the rarest of the wanted words, then those that follow them, in their order."""
    pieces, held = zip(*message.cut(PASSAGE_LENGTH if budget >= _FINE_BELOW else PASSAGE_LENGTH // 3), strict=True)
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
