"""The most relevance for the tokens: whole messages where they fit, in order, with each date written once."""

import re
from dataclasses import replace

import numpy as np

from memlab.context import Count, Note, line
from memlab.formatting import day
from memlab.models.embeddings import Vector
from memlab.stores.messages import Message, MessageIndex
from memlab.strategies.packing import cut_to_fit
from memlab.text import keywords, sentences

HEADING = "Said earlier, oldest first:"
PER_TOKEN = 1.0
_EXCERPTS = 3
"""Only so many of the best messages are worth an excerpt when they do not fit."""
_SMALLEST_EXCERPT = 16
_SMALLEST_MESSAGE = 8
_PASSAGE = re.compile(r"(?s).{1,240}$|.{120,240}[,;](?=\s)|.{1,240}(?=\s)|.{1,240}")
_GAP = " … "


def pack(index: MessageIndex, scores: Vector, wanted: list[str], budget: int, count: Count) -> list[Note]:
    """`scores` has one for each message, and minus infinity for those that must not be sent."""
    room = budget - count(line(HEADING))
    if room <= 0:
        return []
    tokens, days = index.tokens(), index.days()
    worth = scores - PER_TOKEN * np.log(np.minimum(tokens, room))
    chosen: dict[int, Note] = {}
    dated: set[int] = {0}
    for rank, row in enumerate(_best(worth, room // _SMALLEST_MESSAGE + _EXCERPTS)):
        message, size = index.messages[row], int(tokens[row])
        date = 0 if days[row] in dated else count(line(_date(message)))
        if size + date <= room:
            note = Note(message.shown, (message.turn,))
        elif rank < _EXCERPTS and room - date >= _SMALLEST_EXCERPT:
            share = max((room - date) // 2, _SMALLEST_EXCERPT)
            if not (notes := _excerpt(message, {word: index.keywords.rarity(word) for word in wanted}, share, count)):
                continue
            note, size = notes[0], count(line(notes[0].text))
        else:
            continue
        chosen[row] = note
        dated.add(int(days[row]))
        room -= size + date
    return _in_order(index, chosen)


def _best(worth: Vector, most: int) -> list[int]:
    """Best first; of two equally good, the newer."""
    worth = worth.round(4)
    least = np.partition(worth, -most)[-most] if most < len(worth) else -np.inf
    rows = np.flatnonzero((worth >= least) & np.isfinite(worth))
    return [int(row) for row in rows[np.argsort(worth[rows], kind="stable")[::-1][:most]]]


def _in_order(index: MessageIndex, chosen: dict[int, Note]) -> list[Note]:
    """By day, so that the later of two values reads as the newer."""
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
    passages = [part.strip() for sentence in sentences(message.text) for part in _PASSAGE.findall(sentence)]
    matches = [sum(rarity[word] for word in sorted(rarity.keys() & keywords(passage))) for passage in passages]
    for number in range(1, len(matches)):
        matches[number] = max(matches[number], matches[number - 1] / 2)
    room, taken = budget - count(line(message.label + _GAP)), []
    for number in sorted(range(len(passages)), key=lambda number: -matches[number]):
        room -= count(passages[number] + _GAP)
        if taken and room < 0:
            break
        taken.append(number)
    text = ""
    for number in sorted(taken):
        text += (" " if number == 0 or number - 1 in taken else _GAP) + passages[number]
    text += "" if len(passages) - 1 in taken else _GAP
    return cut_to_fit(Note(replace(message, text=text.strip()).shown, (message.turn,)), budget, count)
