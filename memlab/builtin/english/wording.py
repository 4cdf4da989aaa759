"""A statement reduced to what it says, apart from how it says that this is news."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

from memlab.base.text import STOP_WORDS, canonical, stems
from memlab.builtin.english.cues import cue, normal, plain, without_filler
from memlab.builtin.english.sentences import LONGEST_PIECE, clauses
from memlab.builtin.english.times import CALENDAR_WORDS

HEDGES = cue(r"maybe|might|perhaps|probably|possibly|i (?:think|guess)|not sure")
FIGURE = "figure"

# "Now" may only add ("we now open on Fridays"); "instead" cannot.
_STATES_A_CHANGE = cue(
    r"instead(?! of)|changed? (?:of |my )(?:mind|plan)|scratch that|on second thoughts?|correction|make (?:that|it)|"
    r"(?:ha(?:s|ve) |was |been |got )*(?:changed|moved|switched|rescheduled|raised|lowered|increased|reduced|extended|"
    r"(?:gone|went) (?:up|down))(?= (?:to|from)\b)|any ?more|after all|^no(?=,)"
)
_HINTS_AT_A_CHANGE = cue(r"now|nowadays|these days|actually|update(?=[:,])|from (?:now|here|today) on|going forward")
_MAY_CHANGE = cue(
    r"(?:my|our|the) new|no longer|used to|(?:chang|mov|switch|swapp|replac|stopp|start|renam|upgrad|migrat|cancell?|"
    r"dropp|join|promot|retir|postpon|push|finish|end|clos|turn)ed|switch\w*|stop|quit|left|sold|lately|"
    r"gone off|rather|(?:gave|given) up|(?:took|taken) over|became|(?:as of|starting) (?:today|this|next|\w+day)"
)
_ADDS = cue(r"also|too$|as well|another|other|second|additional\w*|plus|both|either|besides")
_LIMITS = cue(
    r"if|unless|except|when|while|during|some\w*|often|occasionally|usually|mostly|not always|weekends?|summers?|"
    r"winters?|\w{3,6}days(?<!owadays)|part.time|on the side|for (?:now|an? \w+)|temporar\w+|this (?:once|time)|"
    rf"right now|once$|for \w+ (?:day|week|month|term)s?|(?:until|till) (?:next|{'|'.join(CALENDAR_WORDS)})"
)
_PAST = cue(r"was|had|did|didnt|went|got|(?:i|we|he|she|they|it) (?:just )?\w+ed")
_REFUSES = re.compile(
    r"(?:(?:,|(?<= now)) not|\binstead of|\brather than) ([^,;.]+)|\bfrom (?!now|here|today)(.+?)(?= to )"
)
_THE_USER = re.compile(r"(?i)^(?:the user|user(?= (?:is|has|\w+ed|likes|lives|works|no|does)\b))\b(?: (live|work)s)?")
_SPELLINGS = {
    r"\bcan(?:t|not) stand\b|\b(?:hate|dislike)s?\b": "not like",
    r"\b(?:love|enjoy)s?\b": "like",
    r"\b(?:cant|cannot)\b": "can not",
    r"\bwont\b": "will not",
    r"\b(do|does|did|is|are|was|has|have|should)nt\b": r"\1 not",
    r"\bno longer\b|\bnever\b|\bno\b(?! more than)|^(?:stop(?= \w+ing)|avoid)\b": " not",
    r"\b(i|we)ve\b": r"\1 have",
    r"\bim\b": "i",
    # What `canonical` would drop, though it tells two values apart.
    r"(?<=\d) ?am\b": " morning",
    r"(?<=[a-z+])\+": " plusplus",
    r"(?<=[a-z])#": " sharp",
    r"(?<!\w)-(?=\d)": "minus ",
    r"\$([\w.,]*\w)": r"$\1 dollars",
    r"£([\w.,]*\w)": r"£\1 pounds",
    r"€([\w.,]*\w)": r"€\1 euros",
}
_PADDING = frozenset("a an the am is are be do does really very just still please always so remember that".split())  # noqa: SIM905
_LINKS = frozenset(["to", "at", "on", "in", "of", "by"])
# Each line is a choice of which only one can hold for the same thing at the same time.
_CHOICES = """dollars usd euros eur pounds sterling gbp yen francs rupees
    metric imperial
    celsius fahrenheit kelvin
    kilometres kilometers km miles
    british american
    english spanish french german italian portuguese dutch japanese
    short brief concise long detailed
    formal casual informal
    tabs spaces"""
_CHOICE = {stem: f"choice {n}" for n, line in enumerate(_CHOICES.split("\n")) for stem in stems(line.split())}
_CALENDAR = frozenset(stems([*CALENDAR_WORDS, "pm", "morning"]))
_STOP_STEMS = frozenset(stems(sorted(STOP_WORDS)))


@dataclass(frozen=True, eq=False)
class Wording:
    said: str
    """As it was typed, but in the first person where a model wrote "the user"."""
    text: str
    """In normal form."""
    words: tuple[str, ...]
    """Its stems in order, without padding, signs of change, or what it refuses."""
    refused: tuple[str, ...]
    """The alternative that it names, as in "pounds instead of euros"."""
    states_change: bool
    hints_change: bool
    may_change: bool
    """It has any sign of being news, however weak."""
    adds: bool
    limited: bool
    """It is hedged, or holds only at some times."""
    past: bool

    @cached_property
    def clauses(self) -> list[str]:
        return clauses(self.text)

    @cached_property
    def denied(self) -> bool:
        return self.words.count("not") % 2 == 1

    @cached_property
    def content(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if word not in _STOP_STEMS)

    @cached_property
    def topic(self) -> tuple[str, ...]:
        """Its content without its values."""
        return tuple(word for word in self.content if not kind_of_value(word))

    @cached_property
    def values(self) -> list[tuple[str, ...]]:
        """Those that stand side by side count as one."""
        return [tuple(run) for is_value, run in groupby(self.words, lambda word: bool(kind_of_value(word))) if is_value]

    @cached_property
    def frame(self) -> tuple[str, ...]:
        """Equal for two statements that differ in nothing but their values."""
        return tuple(kind for kind, _ in groupby(kind_of_value(w) or w for w in self.words if w not in _LINKS))


def is_elliptical(text: str) -> bool:
    """Say whether it gives only the new value, as "make that three" does."""
    return bool(re.match(r"(?i)(?:actually,? )?(?:no,|make (?:that|it)) ", text))


def kind_of_value(stem: str) -> str:
    """Say what sort of value a word is, if any: a figure, which includes days and times, or one of a choice."""
    return FIGURE if stem in _CALENDAR or any(letter.isdigit() for letter in stem) else _CHOICE.get(stem, "")


@lru_cache(maxsize=4000)
def wording(statement: str) -> Wording:
    said = _THE_USER.sub(lambda found: f"I {found[1]}" if found[1] else "I", plain(statement))
    said = re.sub(r"(?i)\bthe user's\b|\bI's\b", "my", said)
    whole = normal(said)
    text = whole[: 2 * LONGEST_PIECE]
    states, hints = bool(_STATES_A_CHANGE.search(text)), bool(_HINTS_AT_A_CHANGE.search(text))
    refusal = next((found for found in _REFUSES.finditer(text) if found[1] or states), None)
    bare = without_filler(text.replace(refusal[0], " ") if refusal else text)
    bare = without_filler(_HINTS_AT_A_CHANGE.sub("", _STATES_A_CHANGE.sub("", bare)).lstrip(" ,:"))
    return Wording(
        said[: 2 * LONGEST_PIECE],
        text,
        words=(*_stems(bare), *canonical(whole[len(text) :]).split()),
        refused=_stems(refusal[1] or refusal[2]) if refusal else (),
        states_change=states or "no longer" in text,
        hints_change=hints or states,
        may_change=hints or states or bool(refusal or _MAY_CHANGE.search(text)),
        adds=bool(_ADDS.search(text)),
        limited=bool(HEDGES.search(text) or _LIMITS.search(text)),
        past=bool(_PAST.search(without_filler(text))),
    )


def _stems(text: str) -> tuple[str, ...]:
    for pattern, spelt in _SPELLINGS.items():
        text = re.sub(pattern, spelt, text)
    return tuple(stems([word for word in canonical(text).split() if word not in _PADDING]))
