"""Searching a memory: the words of a text, what a query asks for, and the days that it names."""

import re
from dataclasses import dataclass

from memlab.base.text import sentences, words
from memlab.builtin.english.cues import cue, is_instruction, is_request, normal, speaks_of_self
from memlab.builtin.english.times import asks_when, dated, periods, tells_when
from memlab.builtin.english.vocabulary import content_of, stems_of, terms

__all__ = [
    "Asked", "Told", "asked_in", "content_of", "dated", "periods", "stems_of", "tells_an_amount", "tells_when", "terms",
    "told_in",
]  # fmt: skip

_THE_PAST = cue(r"before|used to|previous(?:ly)?|former(?:ly)?|earlier|originally|(?:my|our) (?:old|last|first)")
_LAST_TIME = cue(
    r"last (?:time|session|chat|conversation|meeting|call)|previous (?:session|chat|conversation|meeting)"
    r"|we last|(?:leave|left) off|where were we"
)
_A_REPLY = cue(
    r"(?:did|had) you|you(?:ve| have| had)?(?: \w+ly| just| once| first)? (?:said|told|gave|given|wrote|written|made|"
    r"came up|\w+[^e]ed)|your (?:\w+ )?(?:advice|answer|reply|suggestion|recommendation|example|list|draft)s?|"
    r"(?:the|that) (?:advice|suggestion|recommendation)s?"
)
_OUR_TALK = cue(r"our (?:\w+ )?(?:chat|conversation|discussion)|we (?:discussed|talked about)")
_THE_ASKER = cue(r"(?:do|did|have|had|am|was) i|(?:is|are|was|were) my|i (?:told|said|mentioned)")
_ASKS_AN_AMOUNT = cue(r"how (?:many|much|long|old|often|far)|total|average|number of|amount|cost|price|percentage")
_AN_AMOUNT = re.compile(r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twice|dozen)\b")
_POINTING = frozenset("that it this those these them they he she him her his its their again just".split())  # noqa: SIM905
_GOES_ON = re.compile(r"\W*(?:and|but|so|then|(?:what|how) about)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Asked:
    """What a message asks of a memory, beyond its subject."""

    a_time: bool
    an_amount: bool
    the_past: bool
    """It asks how something was before it changed."""
    last_time: bool
    """It asks about the session before this one."""
    a_reply: bool
    """It asks what the assistant said, or what came up in a talk, unless that is something about the asker."""
    goes_on: bool
    """It continues the message before, as "and in May?" and "where is that?" do."""


@dataclass(frozen=True)
class Told:
    """What a message to an assistant tells. It is judged by wording alone, so that a long history is indexed fast."""

    an_instruction: bool
    about_self: bool
    only_asks: bool


def asked_in(message: str) -> Asked:
    said = normal(message)
    return Asked(
        a_time=asks_when(message),
        an_amount=bool(_ASKS_AN_AMOUNT.search(message)),
        the_past=bool(_THE_PAST.search(message)),
        last_time=bool(_LAST_TIME.search(message)),
        a_reply=bool(_A_REPLY.search(said) or (_OUR_TALK.search(said) and not _THE_ASKER.search(said))),
        goes_on=bool(_GOES_ON.match(message) or _POINTING.intersection(words(message))),
    )


def tells_an_amount(message: str) -> bool:
    return bool(_AN_AMOUNT.search(message.lower()))


def told_in(message: str) -> Told:
    said = sentences(message)
    statements = [sentence for sentence in said if not is_request(sentence)]
    return Told(any(map(is_instruction, said)), any(map(speaks_of_self, statements)), only_asks=not statements)
