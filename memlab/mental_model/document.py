"""A mental model's YAML as sections of entries, each of which knows its lines."""

import json
import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import yaml

from memlab.base import safe_yaml
from memlab.base.errors import MemlabError
from memlab.conversation.scenario import clean_text

NAME = "The mental model"
MAX_CHARACTERS = 60_000
MAX_LINES = 1000
DEFAULT_LINE_LIMIT = 50

_HASHED = re.compile(
    r" *+(?P<dash>- ++)?+(?P<key>[\w./][\w ./-]*+: ++)?+"
    r"""(?P<text>(?:(?![\"'\[{|>&*!#])(?:[^#]|(?<=\S)#)*+(?<=\S ))?#[^\s#](?:(?! +# ).)*+)(?<! )(?: +# .*)?"""
)
_Loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class Entry:
    """One item of a section's list, or one key of its mapping."""

    section: str
    text: str
    """All of it on one line, its key included."""
    key: str = field(default="", compare=False)
    value: Any = field(default=None, compare=False)
    lines: range = field(default=range(0), compare=False)

    @classmethod
    def of(cls, section: str, value: Any, key: str = "") -> "Entry":
        value = " ".join(clean_text(value).split()) if isinstance(value, str) else value
        return cls(section, f"{key}: {one_line(value)}".strip() if key else one_line(value), key, value)

    @property
    def id(self) -> str:
        return f"{self.section}: {self.text}"


@dataclass(frozen=True)
class Section:
    entries: list[Entry]
    lines: range
    in_blocks: bool
    """It has entries, and each has lines of its own, so that one can be changed without touching another."""


@dataclass(frozen=True)
class Document:
    text: str
    sections: dict[str, Section]
    comments: dict[int, str]
    """Each comment by its line, with the spaces before it."""
    in_blocks: bool = False
    """It has sections, and each has lines of its own."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for section in self.sections.values() for entry in section.entries]

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")[:-1]

    def under(self, name: str) -> list[Entry]:
        return self.sections[name].entries if name in self.sections else []


def one_line(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {one_line(inner)}" for key, inner in value.items())
    if isinstance(value, list):
        return ", ".join(map(one_line, value))
    return "" if value is None else " ".join(str(value).split())


def tidy(text: str) -> str:
    """Give a text one kind of line end, so that YAML and an editor number its lines alike."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").lstrip("\ufeff")
    text = re.sub("[\x85\u2028\u2029\xa0]", " ", re.sub("\r\n?", "\n", text)).rstrip()
    return f"{text}\n" if text else ""


def unfenced(text: str) -> str:
    """Take YAML out of the Markdown fence in which a model writes it."""
    fenced = re.fullmatch(r"\s*```\w*\r?\n(.*?)```\s*", text, re.DOTALL)
    return fenced[1] if fenced else text


def parse(text: str, name: str = NAME) -> Document:
    """Read a mental model. Anything that is not a small, plain mapping of sections is refused, with its line."""
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        raise MemlabError(
            f"{name} is too large: it goes into every prompt, so it may have {MAX_LINES:,} lines and "
            f"{MAX_CHARACTERS:,} characters. Keep only what the agent needs each time."
        )
    return _parse(_with_hashes_quoted(tidy(text)), name)


def _with_hashes_quoted(text: str) -> str:
    """Quote text such as `Post in #biology`. Here a comment needs a space after its hash, or two before."""
    lines = text.split("\n")
    try:
        commented = _comments(text)
    except yaml.YAMLError:
        return text  # loading it says what is wrong
    for number in commented:
        match = _HASHED.fullmatch(lines[number])
        if not (match and (match["dash"] or match["key"])):
            continue
        if match["dash"] or not match["text"].startswith("#") or not _opens_a_block(lines, number):
            quoted = json.dumps(match["text"], ensure_ascii=False)
            lines[number] = match.string[: match.start("text")] + quoted + match.string[match.end("text") :]
    return "\n".join(lines)


def _opens_a_block(lines: list[str], number: int) -> bool:
    below = next((written for written in lines[number + 1 :] if written.strip()[:1] not in "#"), "")
    margin, depth = (len(written) - len(written.lstrip()) for written in (lines[number], below))
    return not margin or depth > margin or below.lstrip().startswith("-")


def _comments(text: str) -> dict[int, str]:
    """Find the comments, which are all that a line can hold after its last token."""
    if "#" not in text:
        return {}
    lines = text.split("\n")
    rests = dict(enumerate(lines))
    for token in yaml.scan(text, _Loader):
        start, end = token.start_mark, token.end_mark
        if end.index > start.index:
            rests |= dict.fromkeys(range(start.line, end.line), "") | {end.line: lines[end.line][end.column :]}
    return {number: rest for number, rest in rests.items() if rest.lstrip().startswith("#")}


@lru_cache(maxsize=128)
def _parse(text: str, name: str) -> Document:
    data = safe_yaml.load(text, name)
    comments = _comments(text)
    if data is None:
        return Document(text, {}, comments)
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent) or getattr(event, "value", None) == "<<":
            raise _refusal(name, event, "aliases and merge keys are not allowed. Write the text out")
    root: Any = yaml.compose(text, _Loader)
    if not isinstance(data, dict):
        raise _refusal(name, root, "it must be sections, such as `user_preferences:`, each with its entries below")
    lines = text.split("\n")
    written = [number for number, line in enumerate(lines) if line.strip() and line != comments.get(number)]
    spans = _spans([key.start_mark.line for key, _ in root.value], root.end_mark.line, written)
    sections = {}
    for (key, node, value), span in zip(_pairs(root, data, name), spans, strict=True):
        found = _entries(key.value, node, value, lines, name)
        places = _spans([line for line, _ in found], span.stop, written)
        entries = [replace(entry, lines=place) for (_, entry), place in zip(found, places, strict=True) if entry.text]
        in_blocks = isinstance(node, yaml.CollectionNode) and not node.flow_style and bool(entries)
        sections[key.value] = Section(entries, span, in_blocks)
    return Document(text, sections, comments, in_blocks=not root.flow_style)


def _entries(section: str, node: yaml.Node, value: Any, lines: list[str], name: str) -> list[tuple[int, Entry]]:
    """List a section's entries, each with its first line."""
    if isinstance(value, dict):
        return [(key.start_mark.line, Entry.of(section, item, key.value)) for key, _, item in _pairs(node, value, name)]
    if isinstance(value, list):
        return [(_dash(inner, lines), Entry.of(section, item)) for inner, item in zip(node.value, value, strict=True)]
    return [(node.start_mark.line, Entry.of(section, value))]


def _spans(starts: list[int], end: int, written: list[int]) -> list[range]:
    """Give the lines from each start to the last `written` one before the next start."""
    lasts = [written[bisect_left(written, following) - 1] for following in [*starts, end][1:]]
    return [range(start, max(start, last) + 1) for start, last in zip(starts, lasts, strict=True)]


def _pairs(node: yaml.Node, data: dict[Any, Any], name: str) -> list[tuple[Any, Any, Any]]:
    """List a mapping's keys, each with its node and its value."""
    if len(node.value) != len(data):
        raise _refusal(name, node, "two of the keys here mean the same. Rename one")
    return [(*nodes, value) for nodes, value in zip(node.value, data.values(), strict=True)]


def _dash(item: yaml.Node, lines: list[str]) -> int:
    """Find the line of a list item's dash, which may stand above its text."""
    line: int = item.start_mark.line
    return next((number for number in range(line, 0, -1) if lines[number].lstrip().startswith("-")), line)


def _refusal(name: str, place: Any, cause: str) -> MemlabError:
    return MemlabError(f"{name}, line {place.start_mark.line + 1}: {cause}.")
