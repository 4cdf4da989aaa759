"""Pasted or saved transcripts: `User:` and `Assistant:` lines, plain or in Markdown."""

import re
import textwrap
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from memlab.base.formatting import listed
from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.dates import settled
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.fields import ends_sentence
from memlab.importers.pipeline.findings import Findings
from memlab.importers.pipeline.imported import Layout
from memlab.importers.pipeline.speakers import SIDE_OF_WORD, likely_side
from memlab.importers.pipeline.values import Record, keyword

# A transcript calls each side by one name. Other words for a side also start ordinary lines, so they count only
# where none of these is used.
_CLEAR = {"user", "human", "assistant", "ai", "bot", "chatbot", "chatgpt", "gpt", "claude", "gemini", "copilot"}
_STAMP = r"[\[(][^\[\]()]{0,40}?\d[:./-]\d[^\[\]()]{0,40}[\])]|\d{4}-\d\d-\d\d[ T][\d:.,]{4,15}Z?"
_STAMP += r"|\d\d?[./]\d\d?[./]\d{2,4},? [\d:]{4,8}(?:\s[APap][Mm])?"
_LOG_LEVEL = r"(?:[\w.]{1,30} - )?\[?(?:INFO|DEBUG)\]?(?::[\w.]{1,30}:|[\s:-]{1,4})"  # as Python's logging writes it
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u064b-\u065f\u0900-\u0eff])"  # with the vowel signs of Arabic, Indic and Thai
_BOLD = r"[*_]{0,3}"
_LABEL = re.compile(
    rf"(?P<indent>\s{{0,16}})(?P<lead>#{{1,6}}\s{{0,3}}|>\s?|[-*]\s|\d{{1,3}}[.)]\s)?(?:(?P<before>{_STAMP})[\s:-]{{0,3}})?"
    rf"(?:{_LOG_LEVEL})?"
    rf"(?P<bold>{_BOLD})(?:[^\w\s\"'`>*#|+\[(-]{{1,4}}\s?)?"  # an emoji
    rf"(?P<bracket>\[)?(?P<name>[^\W\d_]{_LETTER}{{0,19}}(?:[ .'-]{_LETTER}{{1,20}}){{0,2}})(?(bracket)\]){_BOLD}"
    rf"(?:\s?(?P<after>{_STAMP}|\([^()]{{1,40}}\)))?{_BOLD}\s?(?:(?P<colon>[:：]|(?<=\w)>(?= ))(?P=bold)?|$)(?!//)"
)
# After a date, as in WhatsApp, a name may be anything, such as a phone number.
_DATED = re.compile(rf"(?=.{{0,3}}\d+[./-]\d+[./-]\d)(?P<before>{_STAMP})[\s-]+(?:~ )?(?:(?P<name>[^:]{{1,40}}): )?")
_TERMINAL_CODES = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]+[0-~]|[78=>M])?|[\x00\x07\u200e]"
)
_FENCE = re.compile(r"(?:^|[:：*]\s?)\s{0,8}```[^`]*$")
_RULE = re.compile(r"-{3,}|\*{3,}|_{3,}|={3,}|\W{0,20}(?i:turn|round|exchange) #?\d+\W{0,20}")
_SAME_ROLE = re.compile(
    r"(q|a|question|answer) ?\d+|(?:ai )?(\w+) (?:said|input|message|response|reply)|ai (assistant)"
)
_ALSO_IN_PROSE = {"q", "a", "question", "answer", "prompt", "response", "model", "client", "input", "output", "request"}
_LONGEST_HEADING = 300
_TYPED = str.maketrans("\xa0\u202f–—", "  --")  # as a word processor or a phone writes them
_PREAMBLE = left_out.Reason("Lines before the first speaker", "nobody says them")
_LOGGED = left_out.Reason("Other lines of the log", "nobody says them")


class _Label(NamedTuple):
    """The start of a line that may name a speaker. `key` is the name in lower case, or the role that it stands for."""

    line: int
    name: str
    stamp: str
    text: str
    style: str
    key: str


def add(text: str, found: Findings) -> bool:
    """Add the text as a conversation if it is a transcript, and tell whether it is."""
    lines = [line.rstrip() for line in textwrap.dedent(_TERMINAL_CODES.sub("", text)).strip().split("\n")]
    if len(lines) > 2 and lines[0].startswith("```") and lines[-1] == "```":
        lines = lines[1:-1]
    labels, speakers = _in_one_style(_labels(lines))
    if not speakers:
        return False
    opening = next(label.line for label in labels if label.key in speakers)
    spoken = [label for label in labels if label.key in speakers or (label.key == "system" and label.line < opening)]
    draft = _read(lines, spoken, found.layout)
    if missed := _missed([label for label in labels if label.line > opening and label.key not in speakers]):
        draft.warn(
            f"Lines that start with {listed(map(repr, missed[:4]))} were read as part of the message before them. "
            "If they are messages, give each side one name throughout."
        )
    found.read(lambda: draft)
    found.check(lines[: spoken[0].line])  # every later line is in a message, or listed
    return True


def _read(lines: list[str], spoken: list[_Label], layout: Layout) -> Draft:
    preamble = [line for line in lines[: spoken[0].line] if line]
    heading = preamble.pop(0) if preamble and preamble[0].startswith("#") else ""
    ends = [label.line for label in spoken[1:]] + [len(lines)]
    logged: list[str] = []
    # A time of day alone says nothing of the date.
    dates = settled([label.stamp if re.search(r"\d{4}|\d+[./]\d+[./]\d+", label.stamp) else "" for label in spoken])
    said = [
        _message(label, lines[label.line : end], logged) | {"timestamp": date, "seq": label.line}
        for label, end, date in zip(spoken, ends, dates, strict=True)
    ]
    draft = messages.read_named(said, layout, "Transcript", {"title": heading.lstrip("# ")})
    draft.left_out.put_aside(_LOGGED, *logged)
    draft.left_out.count(_PREAMBLE, len(preamble))
    # A long preamble, or one that a reply follows, may be messages that are labelled in another way.
    is_heading = len("".join(preamble)) <= _LONGEST_HEADING and likely_side(spoken[0].key) != "assistant"
    draft.left_out.excuse(heading, *(preamble if is_heading else []))
    return draft


def _message(label: _Label, lines: list[str], logged: list[str]) -> Record:
    """Make a message of its lines. Another line that is dated as the message is belongs to the log."""
    body, shape = [label.text], _shape_of_date(lines[0])
    for line in lines[1:]:
        (logged if shape and _shape_of_date(line) == shape else body).append(line)
    while body and (not body[-1] or _RULE.fullmatch(body[-1])):
        body.pop()
    return {"role": label.key if label.key in (*_CLEAR, "q", "a", "you") else label.name, "content": "\n".join(body)}


def _shape_of_date(line: str) -> str:
    dated = _DATED.match(line)
    return re.sub(r"\w+", "0", dated["before"]) if dated else ""


def _missed(others: list[_Label]) -> list[str]:
    """Give the names that were not taken for speakers, though they recur and name a side."""
    counts = Counter(label.name for label in others if _side(label.key) and label.key not in _ALSO_IN_PROSE)
    return [name for name, count in counts.items() if count > 1]


def _side(key: str) -> str:
    side = SIDE_OF_WORD.get(key, "")
    return side if side in ("user", "assistant") else ""


def _labels(lines: list[str]) -> list[_Label]:
    """Find every line outside a code block that might start a message."""
    labels: list[_Label] = []
    in_code: list[_Label] | None = None
    for number, line in enumerate(lines):
        if label := _label(number, line):
            (labels if in_code is None else in_code).append(label)
        if "```" in line and _FENCE.search(line):
            # Only a bare fence closes a block; one that opens another shows that the last was never closed.
            closes = in_code is not None and line.strip().strip("`") == ""
            labels += [] if closes else in_code or []
            in_code = None if closes else []
    return labels + (in_code or [])


def _label(number: int, line: str) -> _Label | None:
    start = line[:_LONGEST_HEADING].translate(_TYPED) + line[_LONGEST_HEADING:]
    found = _LABEL.match(start)
    if found and (style := _style(found)):
        stamp = found["before"] or found["after"] or ""
    elif (found := _DATED.match(start)) and found["name"]:
        style, stamp = "colon", found["before"]
    else:
        return None
    key = keyword(found["name"])
    if (role := _SAME_ROLE.fullmatch(key)) and _side(role[role.lastindex or 0]):
        key = role[role.lastindex or 0]
    return _Label(number, found["name"], stamp.strip("[]()"), line[found.end() :].strip(), style, key)


def _style(found: re.Match[str]) -> str:
    """Tell how a name is marked as one: as a heading, an item of a list, and so on. Empty if it is not."""
    lead = (found["lead"] or "").strip().lstrip("0123456789")
    if not (found["colon"] or found["bold"] or found["bracket"] or lead.startswith("#")):
        return ""
    if len(found["indent"].expandtabs()) > 1:
        return lead or "indented"
    return lead or ("colon" if found["colon"] else "alone")


def _in_one_style(labels: list[_Label]) -> tuple[list[_Label], set[str]]:
    """Give the labels in the transcript's own style, and its speakers. In another style, a role is just text."""
    for style in dict.fromkeys(label.style for label in labels if _side(label.key)):
        styled = [label for label in labels if label.style == style]
        if len(speakers := _speakers(styled)) >= 2:
            return styled, speakers
    return labels, _speakers(labels)


def _speakers(labels: list[_Label]) -> set[str]:
    """Choose the keys of those who speak: two roles, or else people."""
    user, assistant = _role(labels, "user"), _role(labels, "assistant")
    if user and assistant:
        return {user, assistant} | _other_models(labels, user, assistant)
    if len(dated := {label.key for label in labels if re.search(r"\d[:./-]\d", label.stamp)}) > 1:
        return dated
    named = [label for label in labels if label.key != "system" and (label.key in (user, assistant) or _is_name(label))]
    if people := _answered(named, assistant) if assistant else _people(named, user):
        return people
    return {user} if user in _CLEAR and {label.key for label in labels} <= {user, "system"} else set()


def _is_name(label: _Label) -> bool:
    return not label.name[0].islower()


def _role(labels: list[_Label], side: str) -> str:
    """Find the one word by which the transcript calls a side."""
    counts = Counter(label.key for label in labels)  # in order of first use
    if clear := [key for key in counts if key in _CLEAR and _side(key) == side]:
        return side if counts[side] >= counts[clear[0]] else clear[0]
    plausible = {label.key for label in labels if _is_name(label) or counts[label.key] > 1 or len(counts) == 2}
    return next((key for key, _ in counts.most_common() if _side(key) == side and key in plausible), "")


def _other_models(labels: list[_Label], user: str, assistant: str) -> set[str]:
    """Find further names of the assistant: each is the only reply between two of the user's messages, or the last."""
    keys = [label.key for label in labels if label.key in (user, assistant) or likely_side(label.name) == "assistant"]
    return {
        key for before, key, after in zip(keys, keys[1:], [*keys[2:], user], strict=False) if before == after == user
    }


def _answered(labels: list[_Label], assistant: str) -> set[str]:
    """Find the people whom an assistant talks to: the first to speak, and those whom it answers."""
    keys = [label.key for label in labels]
    answered = Counter(key for key, after in pairwise(keys) if after == assistant)
    between = {
        key for before, key, after in zip(keys, keys[1:], keys[2:], strict=False) if before == after == assistant
    }
    people = between | {key for key, count in answered.items() if count > 1 or key == keys[0]}
    people |= {key for key in keys[:1] if keys.count(key) > 1 or not people}  # else it may be a heading
    return {assistant, *people} if people - {assistant} else set()


def _people(labels: list[_Label], user: str) -> set[str]:
    """Find people who talk to each other. Unlike a form's fields, they come again or say whole sentences."""
    counts = Counter(label.key for label in labels)
    people = {label.key for label in labels if counts[label.key] > 1 or ends_sentence(label.text) or label.key == user}
    if user:
        return people | {key for key, _ in counts.most_common(2)} if len(counts) > 1 else set()
    lengths = [len(label.text.encode(errors="replace")) for label in labels if label.key in people]
    return people if sum(count > 1 for count in counts.values()) > 1 and median(lengths) >= 12 else set()
