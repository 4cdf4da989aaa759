"""Guessing which fields of a home-made file are the speaker, the text and the time, or which are the two sides."""

import re
from collections.abc import Iterable
from dataclasses import replace

from memlab.importers.pipeline.dates import parse_date, settled
from memlab.importers.pipeline.imported import Layout
from memlab.importers.pipeline.speakers import SIDE_OF_WORD, likely_side
from memlab.importers.pipeline.values import Record, as_text, dicts, prose_size, squeezed

_SPEAKER = re.compile(
    r"role|speaker|sender|author|from$|who|participant|person|name$|^user$|^is(user|bot|ai|human|me)"
    r"|^r[oô]l(?:l?e)?$|sprecher|auteur|autor|роль|автор|角色|说话人|話者|역할"
)
_TEXT = re.compile(
    r"text|content|message|msg|body|utterance|said|says|line$|value$"
    r"|inhalt|nachricht|contenu|contenido|mensa[jg]e|текст|сообщение|内容|消息|本文|내용"
)
_TIME = re.compile(
    r"time|date|created|^sent|^when$|^ts$|^at$|^(?:datum|zeit|fecha|hora|heure|дата|время|时间|日期|日時)$"
)
_SENTENCE = re.compile(r"[.?!。？！।؟]\W*$")
_MOST_ROLES, _LONGEST_NAME = 12, 40


def fields_of(rows: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(key for row in rows for key in row))


def is_field_name(cell: object) -> bool:
    """Tell whether a cell is one word such as people call a column of a chat."""
    word = squeezed(cell)
    is_known = likely_side(word) or word == "id" or any(kind.search(word) for kind in (_SPEAKER, _TEXT, _TIME))
    return isinstance(cell, str) and cell.isidentifier() and bool(is_known)


def guess(rows: list[Record], asked: Layout) -> Layout | None:
    """Fill in what the user did not say, from the names of the fields and the roles in them. None means: ask."""
    columns = {key: _column(rows, key) for key in fields_of(rows)}
    times = [key for key in columns if _is_time(key, columns[key])]
    asked = replace(asked, time=asked.time or next(iter(times), ""))
    if asked.sides:
        return replace(asked, speaker="", text="")
    columns = {key: values for key, values in columns.items() if values and key not in times}
    sizes = {key: prose_size(list(filter(_is_text, (row.get(key) for row in rows)))) for key in columns}
    wordiest = sorted(columns, key=lambda key: -sizes[key])
    speaker = asked.speaker or _field_of_roles(columns)
    if not speaker and (sides := _sides(wordiest, sizes)):
        return replace(asked, sides=sides)
    speaker = speaker or _field_of_names(columns)
    text = asked.text or _field_of_text([key for key in wordiest if key != speaker], columns, sizes)
    return replace(asked, speaker=speaker, text=text) if speaker and text else None


def ends_sentence(text: str) -> bool:
    return len(text) > 4 and bool(_SENTENCE.search(text[-20:]))


def _column(rows: list[Record], key: str) -> list[str]:
    return [text for row in rows if (text := as_text(row.get(key)).strip())]


def _is_text(cell: object) -> bool:
    return isinstance(cell, str) or any("type" in part for part in dicts(cell))


def _field_of_roles(columns: dict[str, list[str]]) -> str:
    """Find the field whose few values name both sides, as `me` and `bot` do, or as true and false do in `is_bot`."""
    for key, values in columns.items():
        names = {value.casefold() for value in values}
        flag = key if len(names) == 2 else ""  # a user may also just say yes and no
        sides = {likely_side(name, flag) for name in names} if len(names) <= _MOST_ROLES else set()
        if sides >= {"user", "assistant"} and _are_names(names):
            return key
    return ""


def _field_of_names(columns: dict[str, list[str]]) -> str:
    """Find a field that is called as speakers are, and in which a name comes again or one is an assistant's."""
    for key, values in sorted(columns.items(), key=lambda column: squeezed(column[0]).endswith("id")):
        names = {value.casefold() for value in values}
        is_talk = len(names) < len(values) or (len(names) > 1 and "assistant" in map(likely_side, values))
        if _SPEAKER.search(squeezed(key)) and _are_names(names) and is_talk:
            return key
    return ""


def _field_of_text(wordiest: list[str], columns: dict[str, list[str]], sizes: dict[str, int]) -> str:
    named = [key for key in wordiest if _TEXT.search(squeezed(key)) and (sizes[key] or not any(sizes.values()))]
    sentences = [key for key in wordiest if sizes[key] and any(map(ends_sentence, columns[key]))]
    return next(iter(named + sentences), "")


def _sides(wordiest: list[str], sizes: dict[str, int]) -> tuple[str, ...]:
    """Find the two fields that are called as the two sides are, or the two of a plain pair."""
    if sorted(wordiest) == ["1", "2"] and all(sizes.values()):
        return "1", "2"
    # A field such as `is_bot` or `reply_count` holds no reply.
    replies = [key for key in wordiest if _side_of_field(key) == "assistant"]
    replies = [key for key in replies if sizes[key] or squeezed(key) in SIDE_OF_WORD]
    asks = [key for key in wordiest if _side_of_field(key) == "user"]
    asks += [key for key in wordiest if key not in replies and _TEXT.search(squeezed(key))]
    # Beside a field of words, one called `user` that has none holds a name.
    return (max(asks, key=lambda key: sizes[key] > 0), replies[0]) if asks and replies else ()


def _side_of_field(key: str) -> str:
    """Give the side that a word of the name stands for, as in `bot_reply` or `userMessage`."""
    words = re.findall(r"[A-Z]?[a-zß-ÿ]+|[A-Z]+|[^\W\d_]+", key)
    if squeezed(words[-1] if words else "") in ("id", "name", "tokens", "time", "ms") or squeezed(key) == "model":
        return ""
    return next(filter(None, (likely_side(word) or likely_side(word.removesuffix("s")) for word in words)), "")


def _is_time(key: str, values: list[str]) -> bool:
    sample = values[:20]
    is_named = any(_TIME.search(squeezed(part)) for part in key.split("."))
    if is_named and not any(_SENTENCE.search(value) and " " in value for value in sample):
        return any(parse_date(value) or re.search(r"\d[/.-]\d+[/.-]\d|\d:\d\d", value) for value in settled(sample))
    return bool(sample) and all(re.match(r"\d{4}-\d\d-\d\d", value) and parse_date(value) for value in sample)


def _are_names(names: set[str]) -> bool:
    return all(len(name) <= _LONGEST_NAME for name in names) and 2 * sum(map(ends_sentence, names)) < len(names)
