"""The sentences in which a user directs the assistant, found by their wording alone so that long logs read fast."""

import re
from functools import lru_cache
from typing import Literal

from memlab.builtin.english.cues import cue, is_instruction, is_question, normal
from memlab.builtin.english.voice import own_words

DirectionKind = Literal["instruction", "refusal", "correction"]

_CLAUSE_OPENS = r"(?:^|(?<=[,;:] )|(?:and|but|so|please|pls|just|you|lets|should|must) )"
_WORDINGS: dict[DirectionKind, str] = {
    "correction": r"^(?:no|nope|actually|wait|sorry),? (?!problem|worries|thank)\w+ \w+ \w+|i (?:meant|said)|"
    r"(?:thats|that is|this is) (?:wrong|incorrect|not (?:right|correct|what))|instead|rather than|(?<=, )not \w+",
    "refusal": rf"{_CLAUSE_OPENS}(?:dont|do not|never|avoid|stop) (?!worry|know|mind|have|think|see|remember)\w+|"
    r"(?:i|we)(?: \w+)? (?:dont|do not|wont|will not)(?: \w+ly)? (?:want|need|like|wish|use)|no need|rather not|"
    r"(?:should|must) not|shouldnt|mustnt|(?:^|(?<=[,;:] )|(?<=and )|(?<=but )|(?<=so ))no (?!problem|worries|idea)\w+",
    "instruction": rf"{_CLAUSE_OPENS}(?:always|only) \w+|make sure|remember (?:to|that)|"
    r"(?:keep|bear) in mind|id (?:rather|prefer)|must \w+",
}
_CUES = {kind: cue(pattern) for kind, pattern in _WORDINGS.items()}


@lru_cache(maxsize=5_000)
def directions(message: str) -> list[tuple[str, DirectionKind]]:
    """Give the user's own instructions, refusals and corrections, each in the very words typed and with its kind.

    A one-time request, such as "run the tests", is none.
    """
    found = []
    for sentence in own_words(message):
        kinds = [kind for kind, wording in _CUES.items() if wording.search(normal(sentence))]
        if not kinds or is_question(sentence):
            kinds = ["instruction"] if is_instruction(sentence) else []
        words = max(sentence.split("…"), key=len).split()  # its spaces were evened out, and its quotations shortened
        if kinds and (typed := re.search(r"\s+".join(map(re.escape, words)).replace("'", "['’]"), message)):
            found.append((typed[0], kinds[0]))
    return found
