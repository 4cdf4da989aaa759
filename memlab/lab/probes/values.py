"""Distinctive values in a text, told by their shape, and the words beside one that say what it means."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from memlab.base.text import keywords
from memlab.conversation.context import Note

CLOSE_BY = 120
"""Characters on each side of a value."""
_FARTHEST_KEY = 2000
_LETTER = "A-Za-z0-9_\u00c0-\u024f"
_TOKEN = re.compile(
    rf"(?:~?\.{{0,2}}/)?[{_LETTER}](?:[{_LETTER}]|[-./@]{{1,3}}(?=[{_LETTER}])|(?<=\d)(?::(?=\d)|,(?=\d{{3}}\b)))*"
)
_CODE = re.compile(r"[_@]|[a-z][A-Z]|\w\w\.[a-z]\w|^[~.]*/|/.*/")
_PLAIN_NUMBER = re.compile(r"(?:19|20)\d\d|[0.,]*\d[0.,]*|\d{1,2}(?:[a-z]{1,3}|:00|-[a-z]+)?")
"""A year, a round number, "20th" or "3-day": these turn up by chance."""
_KEY_END = re.compile(r"""\\?["']?\s?[:=]""")
_KEY = re.compile(r'(\w+)\\?":')
_ESCAPE = re.compile(r"\\[ntr]")
_JOINED_BEFORE = re.compile(rf"(?:[{_LETTER}](?<!\\[ntr])|\d[.,])\Z")
_JOINED_AFTER = re.compile(rf"[{_LETTER}]|[.,]\d")
_LABELS = frozenset(keywords("user assistant tool call result error"))


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Find the words and values. In a call's line a newline is `\\n`, whose letter is no part of the next word."""
    return _TOKEN.finditer(_ESCAPE.sub("  ", text))


@lru_cache(maxsize=50_000)
def is_distinctive(token: str) -> bool:
    """Tell whether the token is an identifier, a path, or a figure that would not turn up by chance."""
    if any(map(str.isdigit, token)):
        return sum(map(str.isalnum, token)) >= 3 and not _PLAIN_NUMBER.fullmatch(token)
    return len(token) >= 4 and len(token) <= 300 and bool(_CODE.search(token))


def places(value: str, text: str) -> Iterator[int]:
    """Give each place where the value stands as a whole, and not as a part of a longer one."""
    start = text.find(value)
    while start >= 0:
        end = start + len(value)
        if not (_JOINED_BEFORE.search(text, max(start - 2, 0), start) or _JOINED_AFTER.match(text, end)):
            yield start
        start = text.find(value, end)


def holds_value(pieces: Sequence[Note], value: str, meaning: frozenset[str]) -> bool:
    """Tell whether the value stands beside one of the words that give its meaning. Quoted lines need no such word."""
    if not meaning:
        return all(any(holds_line(quoted, piece.text) for piece in reversed(pieces)) for quoted in value.split("\n"))
    found = ((piece.text, start) for piece in reversed(pieces) for start in places(value, piece.text))
    return any(meaning & words_beside(text, start, len(value)) for text, start in found)


def holds_line(quoted: str, text: str) -> bool:
    """Tell whether the text holds the line, as it is or escaped as in a call's arguments."""
    return quoted in text or ((escaped := _escaped(quoted)) != quoted and escaped in text)


@lru_cache(maxsize=1000)
def _escaped(quoted: str) -> str:
    return json.dumps(quoted, ensure_ascii=False)[1:-1]


def words_beside(
    text: str, start: int, length: int, names: frozenset[str] = frozenset(), own_line: bool = False
) -> frozenset[str]:
    """Give the stems near a value, and of its JSON key. Other values do not count, unless they are keys."""
    before, after = text[max(start - CLOSE_BY, 0) : start], text[start + length : start + length + CLOSE_BY]
    # A word that the window cuts in two may be the rest of a value.
    before = re.sub(r"^[\w./@-]{0,60}", "", before, flags=re.ASCII) if start > CLOSE_BY else before
    after = re.sub(r"[\w./@-]{1,60}$", "", after, flags=re.ASCII) if len(after) == CLOSE_BY else after
    if own_line:
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    key_end = text.rfind('":', max(start - _FARTHEST_KEY, 0), start)
    key = "".join(_KEY.findall(text, max(key_end - 60, 0), key_end + 2)[-1:]) if key_end >= 0 else ""
    return _stems_without_values(f"{before} | {after}", key, names)


@lru_cache(maxsize=50_000)  # every strategy and budget is asked about the same places
def _stems_without_values(near: str, key: str, names: frozenset[str]) -> frozenset[str]:
    def word(found: re.Match[str]) -> str:
        is_value = is_distinctive(found[0]) or found[0] in names
        return " " if is_value and not _KEY_END.match(found.string, found.end()) else found[0]

    stems = keywords(f"{_TOKEN.sub(word, _ESCAPE.sub('  ', near))} {key}".replace("_", " "))
    return frozenset(stem for stem in stems if stem.isalpha() and (len(stem) > 1 or not stem.isascii())) - _LABELS
