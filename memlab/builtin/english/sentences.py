"""Cutting a message into sentences, and a sentence into its clauses, whatever their letter case."""

import re

from memlab.base.text import sentences
from memlab.builtin.english.cues import plain

LONGEST_PIECE = 300
_RUN = re.compile(r".{1,300}$|.{60,300}[,;](?= )|.{60,300}(?= (?:and|but|so) )|.{1,300}(?= )|.{1,300}")
_STOP = re.compile(r"(?<=[\w)][.!?]) (?=[a-z])")
_SHORT_FORM = re.compile(
    r"(?:^|[\s(])(?:(?:[a-z]\.)*[a-z]|mrs?|ms|dr|prof|st|mt|ft|rd|ave|jr|sr|rev|vs|etc|inc|ltd|co|corp|dept|approx|"
    r"incl|excl|esp|min|max|fig|vol|pp|ch|hrs?|oz|lbs?|tbsp|tsp|jan|feb|aug|sept?|oct|nov|dec)\.$",
    re.IGNORECASE,
)
_OPENS_A_SENTENCE = re.compile(r"(?i)(?:i|im|ive|my|we|our|it|its|the|this|they|always|never|please|don'?t|what|how)\b")

_SUBJECT = r"(?:i|im|ive|my|we|our)\b"
# After a comma, "which is by the river" and "who lives in York" go on describing. They ask nothing.
_ASKS = (
    r"(?:what|how|why|where(?! i\b| we\b)|which(?! (?:is|was|i|we|has|had|means|makes)\b)|who(?= should| can| do))s?\b"
    r"|whos\b|(?:can|could|should|do|does|is|are) (?:you|i|we|it|there|the)\b|any\b"
)
_LINKS = (  # noqa: SIM905
    "that if when where while what which whom how because since as and but so or like think thinks said says say know"
).split()
NOT_AFTER_A_LINK = "".join(rf"(?<!\b{word})" for word in _LINKS)
_JOINT = re.compile(
    r" ?(?:[;:] |[()—–]| - ) ?"
    rf"|,? (?:and|but|so|because|since|though|as|given(?: that)?|now that) "
    rf"(?={_SUBJECT}|from now|going for|for (?:this|now))"
    rf"|, (?:and |but |so )?(?={_SUBJECT}|{_ASKS}|from now|always|never)|, (?=so\b|[^,]*\?$)"
    r"|,? and (?=(?:live|work|have|love|like|hate|prefer|drive|play|speak|want|am|own|take) )"
    r"|,? (?:oh )?(?:and |but )?(?:btw|by the way),? (?=\w+ \w)(?!so\b)"
    rf"|{NOT_AFTER_A_LINK} (?:so )?(?=(?:i'?m|i (?:am|live|work)|what'?s|(?:what|how) (?:should|can|do) i) )",
    re.IGNORECASE,
)


def pieces(message: str) -> list[str]:
    """Give a message's sentences. One that runs on is cut, at a comma if it has one, so that reading stays fast."""
    return [
        run.strip() for row in message.split("\n") for sentence in _sentences(row) for run in _RUN.findall(sentence)
    ]


def _sentences(row: str) -> list[str]:
    """The dot of a short form, such as "Dr." or "etc.", ends a sentence only if a new one plainly begins after it."""
    found: list[list[str]] = []
    for part in (part for sentence in sentences(row) for part in _STOP.split(plain(sentence))):
        if found and _SHORT_FORM.search(found[-1][-1][-12:]) and not _OPENS_A_SENTENCE.match(part):
            found[-1].append(part)
        else:
            found.append([part])
    return [" ".join(parts) for parts in found]


def clause_spans(sentence: str) -> list[tuple[int, int]]:
    """Find where each clause starts and ends. A clause has a subject of its own, or shares the speaker."""
    edges = [0, *(edge for joint in _JOINT.finditer(sentence) for edge in joint.span()), len(sentence)]
    return [
        (start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if sentence[start:end].strip(".?!")
    ]


def clauses(text: str) -> list[str]:
    return [piece[start:end] for piece in pieces(text) for start, end in clause_spans(piece)]
