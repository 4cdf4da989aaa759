"""A working memory made for the prompt cache: it only grows between checkpoints, and shrinks far at each.

Anything that changes in a prompt is paid for again from there on, at over ten times the rate of a cached token. A
checkpoint therefore comes only when the budget is full, when a pause has emptied the cache anyway, or when the user
speaks after a long stretch of work. The agent then needs less of what went before than it does in the middle of a task.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import sqrt

from memlab.conversation.context import Context, Count, Exchange, History, Note, call_line, cut, cut_middle, line
from memlab.conversation.labels import labelled
from memlab.conversation.scenario import ToolCall
from memlab.memory.store.call_parts import heading
from memlab.memory.store.passages import GAP, passages

HEADING = "The work so far. A call shown without its result can be made again to get it:"
SHRINK_TO, LEAST_KEPT = 1 / 4, 4000
"""A checkpoint keeps this share of the budget or, if that is less, these tokens up to half of the budget."""
AFTER_A_PAUSE, AT_A_NEW_MESSAGE = 1.5, 2.5
"""At these moments a checkpoint comes early, if the context is so many times what the checkpoint would leave."""
USER_SHARE, REPLY_SHARE, POINTER_SHARE = 0.5, 0.1, 0.45
"""The most of a checkpoint for the user's words, for the plan and the replies, and for pointers to results."""
FILE_WEIGHT = 3
"""What was read from or written to a file counts as much as another result that is so many times newer."""
_BLOCK_LENGTH, _POINTER_LENGTH, _MESSAGE_LENGTH = 400, 200, 4000
_FILE = re.compile(r"\S*[\w-]\.[A-Za-z]\w*")
_LINE_NUMBER = re.compile(r"^ +\d+[→\t]", re.MULTILINE)

Place = tuple[int, int]
"""The number of a step, and within it 0 for the user's message, 1 for the reply, and from 2 on the calls."""


@dataclass
class Checkpoint:
    """What stands for the first `steps` steps of a conversation."""

    steps: int = 0
    notes: list[Note] = field(default_factory=list)
    opening: Exchange | None = None
    """The first step of the turn in which it was made, which has that turn's message."""

    def context(self, all_steps: int, held: History) -> Context | None:
        """Give these notes and every step since, or nothing if this opening of the memory does not hold them all."""
        since = all_steps - self.steps
        if since > len(held):
            return None
        steps = held[len(held) - since :]
        if steps and self.opening and not steps[0].user:
            # While the turn ran, its message stood before these steps. It stays there, or the cache would be lost.
            steps = [replace(steps[0], user=self.opening.user, opens_session=self.opening.opens_session), *steps[1:]]
        return Context(list(self.notes), steps)


def size_after_checkpoint(budget: int) -> int:
    return max(int(budget * SHRINK_TO), min(LEAST_KEPT, budget // 2))


def due_from(budget: int, cache_is_cold: bool, mid_turn: bool) -> float:
    """Give the size in tokens above which a context gets a checkpoint."""
    if cache_is_cold:
        return AFTER_A_PAUSE * size_after_checkpoint(budget)
    if mid_turn:
        return budget
    return min(AT_A_NEW_MESSAGE * size_after_checkpoint(budget), budget)


def checkpoint(steps: Sequence[Exchange], mid_turn: bool, room: int, count: Count) -> Checkpoint:
    """Keep what the user said, the plan and the replies, a pointer to each result, and the results worth most."""
    kept = _Kept(room - count(line(HEADING)), count)
    newest_first = list(enumerate(steps))[::-1]
    calls = [((n, 2 + k), call) for n, step in newest_first for k, call in list(enumerate(step.tools))[::-1]]
    said = (((n, 0), cut_middle(step.user_line, _MESSAGE_LENGTH)) for n, step in newest_first if step.user)
    replies = [((n, 1), step.assistant_line) for n, step in newest_first if step.assistant and not step.mid_turn]
    kept.take(said, USER_SHARE * room)
    if not mid_turn:  # the new message may answer the last reply
        kept.take([(place, cut_middle(text, _MESSAGE_LENGTH)) for place, text in replies[:1]], room)
    kept.take([*_plan(calls), *replies], REPLY_SHARE * room)
    kept.take(_pointers(calls), POINTER_SHARE * room)
    kept.take(_results(calls, len(steps), count), room)
    notes = [Note(text, (steps[number].position,)) for (number, _), text in sorted(kept.texts.items())]
    opening = next((step for _, step in newest_first if step.user), None)
    return Checkpoint(len(steps), [Note(HEADING), *notes] if notes else [], opening)


class _Kept:
    def __init__(self, room: int, count: Count) -> None:
        self.texts: dict[Place, str] = {}
        self._room, self._count = room, count

    def take(self, candidates: Iterable[tuple[Place, str]], most: float) -> None:
        """Take each that still fits, in order. A longer text for a place stands in for the one that is there."""
        for place, text in candidates:
            text = text.rstrip()
            tokens = self._count(line(text)) - self._count(line(self.texts.get(place, "")))
            if 0 < tokens <= min(most, self._room):
                self.texts[place] = text
                most, self._room = most - tokens, self._room - tokens


def _file_of(call: ToolCall) -> str:
    return next((value for value in call.args.values() if isinstance(value, str) and _FILE.fullmatch(value)), "")


def _plan(calls: list[tuple[Place, ToolCall]]) -> list[tuple[Place, str]]:
    """Find the agent's newest plan, which is a call whose only argument is a list."""
    for place, call in calls:
        if len(call.args) == 1 and isinstance(next(iter(call.args.values())), list):
            return [(place, call_line(call.name, call.args))]
    return []


def _pointers(calls: list[tuple[Place, ToolCall]]) -> Iterator[tuple[Place, str]]:
    """Give one line for the newest call on each file, and for each other call that was not made again."""
    seen = set()
    for place, call in calls:
        if (subject := _file_of(call) or heading(call)) not in seen:
            seen.add(subject)
            yield place, cut(heading(call), _POINTER_LENGTH)


def _results(calls: list[tuple[Place, ToolCall]], now: int, count: Count) -> list[tuple[Place, str]]:
    """Give what each call read or wrote. New ones, short ones and those about a file come first.

    A later call on the same file renews a result. One that a later one superseded is left out, and so are lines that
    a later call has shown already.
    """
    made_again, shown = set[str](), set[str]()
    touched = {_file_of(call): step for (step, _), call in reversed(calls)}
    offers = []
    for place, call in calls:
        same = call_line(call.name, call.args)
        if call.failed or same in made_again:
            continue
        made_again.add(same)
        written = [text for text in call.args.values() if isinstance(text, str) and "\n" in text][-1:]
        if new := "\n".join(filter(None, (_not_yet_shown(text, shown) for text in (*written, call.result)))):
            text, file = labelled(heading(call), f"\n{new}"), _file_of(call)
            weight, last_used = (FILE_WEIGHT, touched[file]) if file else (1, place[0])
            age, idle = now - place[0] + 1, now - last_used + 1
            offers.append((weight / sqrt(age * idle * count(text)), place, text))
    return [(place, text) for _, place, text in sorted(offers, reverse=True)]


def _not_yet_shown(text: str, shown: set[str]) -> str:
    """Give the blocks of a text that have a new line, without line numbers, and add their lines to `shown`."""
    blocks: list[str] = []
    for block in passages(_LINE_NUMBER.sub("", text), _BLOCK_LENGTH):
        lines = set(map(str.strip, block.split("\n"))) - {""}
        if not lines <= shown:
            blocks.append(block)
            shown |= lines
        elif blocks and blocks[-1] != f"{GAP}\n":
            blocks.append(f"{GAP}\n")
    return "".join(blocks).rstrip()
