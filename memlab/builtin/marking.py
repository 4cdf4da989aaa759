"""The English that scoring needs: who said a line, whether it gives a value or denies it, and what a user directs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from memlab.base.language import holds_inflected
from memlab.base.text import canonical, mentions, stems
from memlab.builtin.english.dates import MONTHS, WEEKDAYS, read_day, times_meant, with_plain_dates
from memlab.builtin.english.directions import directions
from memlab.builtin.english.vocabulary import SMALL_TALK, stems_of, terms

__all__ = ["directions"]  # scoring counts which of them a context holds

# These are matched against canonical text, in which "don't" is "don t".
_ABSTAINS = re.compile(
    r"\b(?:(?:do|does|did|have|has|had|is|was|were|are|could|can|am|m)(?: ?n t| not| t|not)|never|unable to|not)"
    r"(?: \w+){0,3}? (?:know|known|sure|have|recall|remember|mention\w*|say|said|tell|told|see|find|aware|share\w*"
    r"|provide\w*|specif\w+|state\w*|discuss\w*|give\w*|available|determine|answer|access|come up)\b"
    r"|\bno (?:\w+ )?(?:information|record|mention|idea|details?|data|way)\b|\b(?:unknown|unanswerable)\b"
)
_PAST_BEFORE = re.compile(
    r"\b(?:was|were|had|from|not|no longer|used to|previous\w*|former\w*|original\w*|initial\w*|earlier|old|before"
    r"|instead of|rather than|replac\w+|left|first)\b(?: \w+){0,5} $"
)
_PAST_AFTER = re.compile(r"^ (?:\w+ ){0,2}?(?:before|previously|originally|initially|earlier|until|at first|was)\b")
_DENIAL = r"(?:\b(?:not|never|no|dont|instead of|rather than)|n t)\b"
_DENIED = re.compile(rf"{_DENIAL}(?: \w+){{0,5}} $")
_RULES_OUT = re.compile(rf"{_DENIAL}|\b(?:without|avoid\w*|stop|declin\w+|refus\w+)\b")

_CLAUSE_END = re.compile(r"[.,;!?](?=\s|$)|[()\n]|\b(?:but|now|currently)\b", re.IGNORECASE)
_FILLERS = frozenset({"a", "an", "the", "and"})
_YES_OR_NO = frozenset({"yes", "no"})
_FRAMING = SMALL_TALK | frozenset(stems_of("actually instead rather make meant said wait use include prefer change"))
"""Words with which a direction is given, and which say nothing of its subject."""
_CALENDAR = {"month": frozenset(stems(MONTHS)), "weekday": frozenset(stems(WEEKDAYS))}
_RESTATED_SHARE = 2 / 3
_STAMP = re.compile(r"\[(\d{1,2} \w+ \d{4})\] ?")
_LABEL = re.compile(r"(\w[\w.'’-]*(?: [\w.'’-]+){0,2}): ")


@lru_cache(maxsize=20_000)
def content_words(text: str) -> frozenset[str]:
    """Give the stems of the words that carry meaning."""
    return frozenset(stems_of(text))


def topic_of(question: str) -> frozenset[str]:
    """Give what a question is about, in the form that `is_about` takes."""
    return terms(question, asking=True)


def is_about(sentence: str, topic: frozenset[str]) -> bool:
    """Tell whether it has half of the topic's words, and at least two if there are. A related word counts as one."""
    wanted = {term for term in topic if not term.startswith("@")}
    shared = terms(sentence) & topic
    found = len(shared & wanted) or bool(shared)
    return bool(wanted) and found >= max(min(len(wanted), 2), len(wanted) / 2)


def gives(text: str, value: str, language: str | None = None) -> bool:
    """Tell whether the text holds the value as whole words, however its numbers and dates are spelt.

    In another language than English, their endings may differ too. Without `language`, the text must show it.
    """
    wanted = with_plain_dates(value)
    if mentions(text, value) or (wanted and f" {wanted} " in f" {with_plain_dates(text)} "):
        return True
    return holds_inflected(text, value, language)


def asserts(sentence: str, value: str) -> bool:
    """Tell whether the sentence states the value, and neither denies it nor only asks about it."""
    if not gives(sentence, value) or sentence.endswith("?") or canonical(value) in _YES_OR_NO:
        return False
    parts = (_padded(clause).partition(_padded(value)) for clause in _CLAUSE_END.split(sentence))
    return not any(found and _DENIED.search(f"{before} ") for before, found, _ in parts)


def gives_outdated(text: str, outdated: Sequence[str], current: Sequence[str], history_allowed: bool) -> bool:
    """Tell whether an outdated value is offered. Where history is allowed, "it was X" does not offer X."""
    if history_allowed and "may be outdated" in text:  # a memory marks the whole line so
        return False
    for clause in _CLAUSE_END.split(text):
        for old in (_padded(value) for value in outdated if with_plain_dates(value)):
            rest = _padded(clause)
            for value in map(_padded, current):
                if old in value:  # "York" is no outdated value within "New York"
                    rest = rest.replace(value, " _ ")
            before, found, after = rest.partition(old)
            is_history = _PAST_BEFORE.search(f"{before} ") or _PAST_AFTER.search(f" {after}")
            if found and not (history_allowed and is_history):
                return True
    return False


def abstains(reply: str) -> bool:
    """Tell whether the reply says that the answer is not known."""
    return bool(_ABSTAINS.search(canonical(reply)))


def answer_words(text: str) -> list[str]:
    """Give the words on which an answer's F1 is counted. As in LoCoMo, they are stems, without articles."""
    return stems([word for word in with_plain_dates(text).split() if word not in _FILLERS])


def dates_meant(sentence: str, said_on: date | None) -> Iterator[str]:
    """Give the dates that "yesterday" and its like stand for, where it is known when they were said."""
    if said_on:
        for namings in times_meant(sentence, said_on):
            yield from namings


def restates(sentence: str, original: str) -> bool:
    """Tell whether a summary's sentence has most of the original's subject, and is as positive or negative."""
    wanted = content_words(original) - _FRAMING
    if not wanted or len(wanted & content_words(sentence)) < _RESTATED_SHARE * len(wanted):
        return False
    return bool(_ruled_out(sentence)) == bool(_ruled_out(original))


def overrules(correction: str, earlier: str) -> bool:
    """Tell whether the earlier sentence states what the correction rules out, or gives its subject another value."""
    said, ruled_out = content_words(earlier), _ruled_out(correction)
    if earlier.endswith("?"):
        return False
    if ruled_out:
        stated = ruled_out & said - _ruled_out(earlier)
        return len(stated) >= max(min(len(ruled_out), 2), len(ruled_out) / 2)
    new, old = _values(correction), _values(earlier)
    subject = content_words(correction) - _FRAMING - new.keys()
    differs = bool({*new.values()} & {*old.values()}) and not new.keys() <= old.keys()
    return differs and 2 * len(subject & said) >= len(subject) > 0


@lru_cache(maxsize=20_000)
def _ruled_out(sentence: str) -> frozenset[str]:
    """Give the words that follow a denial within its clause."""
    denied = ["".join(_RULES_OUT.split(canonical(clause))[1:]) for clause in _CLAUSE_END.split(sentence)]
    return content_words(" ".join(denied)) - _FRAMING


def _values(sentence: str) -> dict[str, str]:
    """Give the sentence's figures, months and weekdays, each with its kind."""
    found = {word: "figure" for word in content_words(sentence) if word[0].isdigit()}
    return found | {word: kind for kind, names in _CALENDAR.items() for word in names & content_words(sentence)}


def _padded(text: str) -> str:
    """Give canonical text between spaces, so that `in` finds whole words only."""
    return f" {with_plain_dates(text)} "


@dataclass(frozen=True)
class PromptLine:
    """A line of a prompt, with who said it and when, as far as the prompt itself shows."""

    text: str
    speaker: str = ""
    day: date | None = None
    source: int = 0
    """Which of the given texts it is part of."""


def prompt_lines(texts: Iterable[str]) -> Iterator[PromptLine]:
    """Give the lines without the headings. A date holds for the lines after it, up to the next date or heading."""
    day = None
    for source, text in enumerate(texts):
        for line in map(str.strip, text.split("\n")):
            if stamp := _STAMP.match(line):
                day, line = read_day(stamp[1]), line[stamp.end() :]
            line = line.removeprefix("- ")
            label = _LABEL.match(line)
            # A fact's label, such as `city: `, is no speaker: it says what the value means.
            speaker = label[1] if label and not label[1][0].islower() else ""
            if line.endswith(":") and line == text:
                day = None
            elif line:
                yield PromptLine(line[len(speaker) + 2 :] if speaker else line, speaker, day, source)
