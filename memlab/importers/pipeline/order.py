"""Which messages count, and in what order: each of them once, as they were said, along the active branch."""

from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import pairwise
from typing import Any

from memlab.base.errors import MemlabError
from memlab.importers.pipeline import left_out
from memlab.importers.pipeline.dates import parse_date, time_in
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.imported import TURN_ROUND
from memlab.importers.pipeline.speakers import side_of
from memlab.importers.pipeline.values import Record, as_dict, as_text, first

_CLOCKS_DIFFER_SECONDS = 60
_REORDERED = "The messages were not in the order of their times or numbers, and were put in it."
_BACKWARDS = f"The list opens with a reply and ends on a message that has none, so it may be newest first. {TURN_ROUND}"


def without_repeats(messages: list[Any], draft: Draft) -> list[Any]:
    """Drop exact copies that share an id. An id that different records share names something else, such as a chat."""
    by_id: dict[str, list[int]] = {}
    for position, message in enumerate(messages):
        if name := as_text(first(as_dict(message), "uuid", "id", "message_id")):
            by_id.setdefault(name, []).append(position)
    copies = {n for found in by_id.values() if all(messages[n] == messages[found[0]] for n in found) for n in found[1:]}
    draft.left_out.count(left_out.REPEATS, len(copies))
    return [message for position, message in enumerate(messages) if position not in copies]


def in_order(messages: list[Any], draft: Draft) -> list[Any]:
    """Sort messages by their times or numbers. With neither, warn if they seem to run backwards."""
    records = [as_dict(message) for message in messages]
    times = _times(records)
    keys = times or _numbers(records)
    if keys is None:
        sides = [_side(message) for message in messages]
        is_greeting = bool(messages) and "?" in as_text(first(as_dict(messages[0]), "content", "text"))
        if len(sides) >= 4 and sides == ["assistant", "user"] * (len(sides) // 2) and not is_greeting:
            draft.warn(_BACKWARDS)
        return messages
    steps = [after - before for before, after in pairwise(keys)]
    if min(steps, default=0) >= 0:
        return messages
    places = range(len(messages))
    # Messages of one moment may run either way. Of the orders, the one in which replies follow questions is right.
    orders = [[messages[n] for n in sorted(way, key=keys.__getitem__)] for way in (places, reversed(places))]
    is_skew = times and max(steps) > 0 and min(steps) > -_CLOCKS_DIFFER_SECONDS
    best = max([messages, *orders] if is_skew else [*orders, messages], key=_exchanges)
    if best is not messages:
        draft.left_out.remarks.append(_REORDERED)
    return best


def active_branch(nodes: Record, parent_key: str, current: Any, time_of: Callable[[Record], Any]) -> list[Record]:
    """Give the nodes of an edited chat from its root to `current`, or to the newest if that names none."""
    nodes = {key: node for key, node in nodes.items() if isinstance(node, dict)}
    parents = {key: as_text(node.get(parent_key)).strip() for key, node in nodes.items()}
    if not any(parent in nodes for parent in parents.values()):
        return list(nodes.values())  # no links, so no branches
    key = as_text(current).strip()
    if key not in nodes:
        key = _newest_leaf(parents, {key: parse_date(time_of(node)) or datetime.min for key, node in nodes.items()})
    branch: list[Record] = []
    while key in nodes:
        if len(branch) == len(nodes):
            raise MemlabError("its messages link to each other in a circle. Export it again.")
        branch.append(nodes[key])
        key = parents[key]
    return branch[::-1]


def off_branch(nodes: Iterable[Any], branch: list[Record]) -> list[Any]:
    on_it = set(map(id, branch))
    return [node for node in nodes if id(node) not in on_it]


def _times(messages: list[Record]) -> list[float] | None:
    """Give the times to sort by. A message with no time stays beside the one before it."""
    times = [parse_date(time_in(message)) for message in messages]
    if len(known := [time for time in times if time]) > 1 and len(set(known)) > 1:
        keys, last = [], known[0]
        for time, message in zip(times, messages, strict=True):
            last = time or last
            keys.append(((last if time or _side(message) != "system" else min(known)) - datetime.min).total_seconds())
        return keys
    return None


def _numbers(messages: list[Record]) -> list[float] | None:
    """Give numbers to sort by, if they only rise or only fall, or count without a gap and never start again."""
    numbers = [as_text(first(message, "seq", "id", "index", "turn")) for message in messages]
    keys = [float(number) for number in numbers if number.isdecimal() and len(number) < 16]
    if len(keys) < len(numbers) or len(set(keys)) < 2:
        return None
    is_once = len(set(zip(keys, map(_side, messages), strict=True))) == len(keys)
    is_count = is_once and max(keys) - min(keys) < len(set(keys))
    return keys if is_count or keys in (sorted(keys), sorted(keys, reverse=True)) else None


def _side(message: Any) -> str:
    return side_of(first(as_dict(message), "role", "sender", "speaker", "author", "from", "type"))


def _exchanges(messages: list[Any]) -> int:
    return sum(pair == ("user", "assistant") for pair in pairwise(map(_side, messages)))


def _newest_leaf(parents: dict[str, str], times: dict[str, datetime]) -> str:
    oldest_first = sorted(times, key=times.__getitem__)  # of equal times, the later in the file is newer
    newest_child = {parents[key]: key for key in oldest_first}
    key = oldest_first[-1]
    while key in newest_child:  # messages after the newest may have no time
        key = newest_child.pop(key)
    return key
