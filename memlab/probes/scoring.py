"""Fidelity in two layers: whether the context delivered the fact, and whether the reply gave it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from memlab.context import Note
from memlab.probes.result import ProbeResult
from memlab.scenario import Probe, Turn, evidence_texts, split_evidence
from memlab.text import canonical, mentions, stems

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
_CLAUSE_END = re.compile(r"[.,;!?](?=\s|$)|[()\n]|\b(?:but|now|currently)\b", re.IGNORECASE)
_ARTICLES = {"a", "an", "the"}


@dataclass(frozen=True)
class Evidence:
    reference: str
    position: int
    texts: list[str]

    def found_in(self, pieces: Sequence[Note]) -> bool:
        """Word for word, in pieces that came from its turn: the same "Yes." from another turn is not it."""
        own = [piece.text for piece in pieces if not piece.turns or self.position in piece.turns]
        return all(any(text in piece for piece in own) for text in self.texts)


def evidence_for(probe: Probe, turns: Sequence[Turn], positions: dict[str, int]) -> list[Evidence]:
    found = []
    for reference in dict.fromkeys(probe.evidence):
        turn_id, parts = split_evidence(reference)
        if texts := evidence_texts(turns[positions[turn_id]], parts):
            found.append(Evidence(reference, positions[turn_id], texts))
    return found


@dataclass(frozen=True)
class Delivery:
    present: frozenset[str]
    """The references of the evidence that is there word for word."""
    holds_answer: bool
    delivered: bool
    recall: float | None


def delivery(pieces: Sequence[Note], probe: Probe, evidence: list[Evidence]) -> Delivery:
    present = frozenset(item.reference for item in evidence if item.found_in(pieces))
    # Only in a piece from an evidence turn, since a short answer such as "two" turns up by chance.
    sources = (p for p in pieces if not evidence or any(item.position in p.turns for item in evidence))
    holds_answer = any(mentions(piece.text, answer) for piece in sources for answer in probe.answers)
    whole = bool(evidence) and len(present) == len(evidence)
    return Delivery(present, holds_answer, whole or holds_answer, len(present) / len(evidence) if evidence else None)


def mark(result: ProbeResult, probe: Probe, answer: str) -> None:
    """Give a probe's result its answer, and the verdict on it."""
    stale = gives_stale(answer, probe)
    if not probe.answers:
        result.verdict = "right" if abstains(answer) and not stale else "invented"
    elif any(mentions(answer, accepted) for accepted in probe.answers) and not stale:
        result.verdict = "right"
    else:
        result.verdict = result.cause or ("stale" if stale else "misread")
    result.f1 = max((token_f1(answer, accepted) for accepted in probe.answers), default=None)
    result.answer = answer


def abstains(reply: str) -> bool:
    return bool(_ABSTAINS.search(canonical(reply)))


def gives_stale(reply: str, probe: Probe) -> bool:
    """Whether an outdated value is offered as current. Beside the right one, "it was X" only tells its history."""
    has_current = any(mentions(reply, accepted) for accepted in probe.answers)
    for clause in _CLAUSE_END.split(reply):
        text = f" {canonical(clause)} "
        for old in filter(None, map(canonical, probe.stale)):
            rest = text
            for accepted in map(canonical, probe.answers):
                rest = rest.replace(f" {accepted} ", " _ ") if f" {old} " in f" {accepted} " else rest
            before, found, after = rest.partition(f" {old} ")
            if found and not (has_current and (_PAST_BEFORE.search(f"{before} ") or _PAST_AFTER.search(f" {after}"))):
                return True
    return False


def token_f1(reply: str, expected: str) -> float:
    said, wanted = (Counter(stems([w for w in canonical(t).split() if w not in _ARTICLES])) for t in (reply, expected))
    shared = (said & wanted).total()
    return 2 * shared / (said.total() + wanted.total()) if shared else 0.0
