"""Logs with a record for each request, such as OpenTelemetry's spans. Each repeats the history, which counts once."""

import json
from typing import Any, NamedTuple

from memlab.importers.pipeline.left_out import LATER_PROMPTS, LeftOut
from memlab.importers.pipeline.messages import BILL_KEYS
from memlab.importers.pipeline.speakers import side_of
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, keyword


class Logged(NamedTuple):
    sent: list[Any]
    replies: list[Any]
    beside: Record


def conversations(requests: list[Logged], unread: LeftOut) -> list[tuple[list[Any], Record]]:
    """Give the messages of each conversation. A request whose history continues an earlier one's belongs with it."""
    single = [each for each in requests if each.beside.get("is_run") is not True]  # a run repeats its requests
    joined: list[tuple[list[Any], Record]] = []
    for messages, beside in _threads(single or requests):
        if joined and (rest := _after_overlap(joined[-1][0], messages)):
            joined[-1][0].extend(rest)
        else:
            joined.append((messages, beside))
    prompts = {
        as_text([each.beside.get("system"), *(m for m in each.sent if _role(m) == "system")]) for each in requests
    }
    unread.excuse(*prompts)
    unread.count(LATER_PROMPTS, len(prompts) - len(joined))
    return joined


def _threads(requests: list[Logged]) -> list[tuple[list[Any], Record]]:
    """Join the requests that were each sent the whole history of the one before."""
    openings: dict[str, list[tuple[int, list[Any], list[Any], Record]]] = {}
    for position, (sent, replies, beside) in sorted(enumerate(requests), key=lambda pair: len(pair[1].sent)):
        opening = json.dumps(next((_gist(each) for each in sent if _role(each) == "user"), None), default=str)
        threads = openings.setdefault(opening, [])
        gist = [_gist(each) for each in sent]
        earlier = next((t for t in threads if len(t[1]) < len(gist) and gist[: len(t[1])] == t[1]), None)
        if earlier is None:
            threads.append((position, gist, sent + replies, dict(beside)))
            continue
        _, seen, messages, about = earlier
        new = sent[len(seen) :]
        while new and _role(new[0]) == "assistant" and _role(messages[-1]) == "assistant":
            new = new[1:]  # the last reply, as it was sent back
        seen[:] = gist
        messages += new + replies
        about |= {"tools": beside["tools"]} if beside.get("tools") else {}
    found = sorted((thread for threads in openings.values() for thread in threads), key=lambda thread: thread[0])
    return [(messages, beside) for _, _, messages, beside in found]


def _after_overlap(earlier: list[Any], later: list[Any]) -> list[Any]:
    """Give what is new in a request that was sent only the last messages. Its bill is not that of the whole history."""
    later = [as_dict(each) for each in later if _role(each) != "system"]
    before, after = ([(_role(m), as_dict(m).get("content")) for m in each] for each in (earlier[-len(later) :], later))
    # A history that starts at the same message is another run of it, not its continuation.
    longest = min(len(after), sum(_role(each) != "system" for each in earlier[-len(later) - 1 :])) - 1
    shared = next((n for n in range(longest, 1, -1) if before[-n] == after[0] and before[-n:] == after[:n]), 0)
    if not any(role == "user" and content for role, content in after[:shared]):
        return []
    return [{key: value for key, value in each.items() if key not in BILL_KEYS} for each in later[shared:]]


def _role(message: Any) -> str:
    kind = keyword(as_dict(message).get("type"))
    return "assistant" if kind == "reasoning" or kind.endswith("_call") else side_of(as_dict(message).get("role"))


def _gist(message: Any) -> Any:
    """Give what stays the same when a message is sent again: a system prompt may change, and a cache mark moves."""
    if _role(message) == "system" or not isinstance(message, dict):
        return None
    parts = [
        {"type": "text", "text": part} if isinstance(part, str) else part for part in as_list(message.get("content"))
    ]
    return message | {"content": [as_dict(part) | {"cache_control": None} for part in parts]}
