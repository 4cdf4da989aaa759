"""What the user's reactions teach: which remedy resolved a complaint, and what they thought of a draft."""

import re
from collections.abc import Sequence

from memlab.context import Exchange
from memlab.formatting import clipped
from memlab.learning.candidates import Candidate
from memlab.learning.cues import has, without_filler
from memlab.learning.figures import without_references
from memlab.text import sentences

_COMPLAINT = re.compile(
    r"\b(?:can'?t|cannot|won'?t|doesn'?t|isn'?t|aren'?t|hasn'?t|haven'?t|didn'?t|not (?:work|load|arriv|show|"
    r"receiv)\w*|never (?:arrived|came|got|received)|keeps? \w+ing|stopped|broken|damaged|missing|late|wrong|twice|"
    r"stuck|locked|fail\w*|error|crash\w*|freez\w*|slow|blank|complain\w*|problem|issue|unable|overcharged)\b",
    re.IGNORECASE,
)
_RESOLVED = re.compile(
    r"\b(?:(?:that|it|this|which) (?:\w+ )?(?:worked|works|fixed|solved|sorted|resolved|did (?:it|the trick)|helped)|"
    r"(?:works?|working|fine|fixed|sorted|happy|back in|back to normal) (?:now|again)|(?:all|is|it's|problem) "
    r"(?:good|sorted|fixed|solved|resolved)|(?:is|was|are|were|'s|'re) (?:happy|satisfied|delighted))\b",
    re.IGNORECASE,
)
_UNRESOLVED = re.compile(
    r"\b(?:still|no (?:luck|change|difference)|(?:didn'?t|not|hasn'?t) (?:work|help|fix)\w*)\b", re.I
)
_REMEDY = re.compile(
    r"\b(?:try|ask|have (?:them|him|her)|tell|offer|send|sent|issue\w*|refund\w*|reset|restart|clear|turn|switch|hold|"
    r"replace\w*|reinstall|update|remove|re-?\w+|void|credit|check|open|go to)\b",
    re.IGNORECASE,
)
_VERDICT = re.compile(
    r"\b(?:too \w+|(?:sounds|reads|feels|comes across) \w+|"
    r"i (?:really )?(?:like|love|liked|loved|don'?t like|didn'?t like) (?:the|that|this|how)|spot on|nailed|"
    r"falls? flat)\b",
    re.IGNORECASE,
)


def resolution(turn: Exchange, before: Sequence[Exchange]) -> list[Candidate]:
    """When the user confirms a fix: the complaint that began it, and the last remedy offered."""
    said = turn.user.replace("’", "'")
    if not before or not _RESOLVED.search(said) or _UNRESOLVED.search(said):
        return []
    advice = sentences(before[-1].assistant)
    remedy = " ".join([text for text in advice if _REMEDY.search(text)][:2] or advice[-1:])
    for earlier in reversed(before):
        parts = [without_filler(text) for text in sentences(earlier.user)]
        complaint = next((t for t in parts if _COMPLAINT.search(t) and not _UNRESOLVED.search(t)), "")
        if complaint and remedy:
            text = f"{clipped(_anonymous(complaint), 110).rstrip('.!?')} → {clipped(_anonymous(remedy), 160)}"
            turns = (earlier.position, before[-1].position, turn.position)
            return [Candidate("resolution", text.rstrip("."), tuple(dict.fromkeys(turns)), 0.8, turn.user)]
        if _RESOLVED.search(earlier.user):
            break
    return []


def feedback(turn: Exchange, before: Sequence[Exchange], kept: Sequence[Candidate]) -> list[Candidate]:
    """Verdicts on the last reply that are not kept as preferences already."""
    found = []
    for sentence in sentences(turn.user)[:6] if before and before[-1].assistant else []:
        text = without_filler(sentence)
        verdict = _VERDICT.search(text) and not has("question", text) and not has("figure", text)
        if verdict and not has("once", text) and not any(sentence in other.evidence for other in kept):
            entry = clipped(text[:1].upper() + text[1:], 160).rstrip(".!")
            found.append(Candidate("feedback", entry, (turn.position,), 0.7, sentence, told=True))
    return found


def _anonymous(text: str) -> str:
    """Without this one customer's name, order and amounts."""
    text = re.sub(r"^(?:Mr|Mrs|Ms|Dr)\.? [A-Z]\w+", "A customer", re.sub(r"^Then (\w)", lambda m: m[1].upper(), text))
    text = re.sub(r"\b(?:Mr|Mrs|Ms|Dr)\.? [A-Z]\w+|(?<=[Cc]ustomer )[A-Z]\w+(?: [A-Z]\w+)?|\S+@\S+\.\w+", "…", text)
    text = re.sub(r"^[A-Z]\w+(?: [A-Z]\w+)?(?<![Cc]ustomer) (?=says|writes|reports|wrote)", "A customer ", text)
    return without_references(re.sub(r"[$£€]\d[\d,]*(?:\.\d+)?", "…", text))
