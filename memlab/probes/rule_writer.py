"""Probes without a model: a telling detail is left out of something that was said, and asked for."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from memlab.probes.fairness import Concordance
from memlab.probes.spans import UNSPACED, Span, spans
from memlab.scenario import PARTS, Part, Probe, evidence_texts, split_evidence
from memlab.text import canonical, keywords, sentences

_TASK = "Complete: "
GAP = "___"
_UNIT = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]{{1,30}}")
_FIRST_PERSON = re.compile(r"\b(?:I|my|we|our|me)\b", re.IGNORECASE)
# A model knows much of what an assistant says without any memory; what the user said, it cannot know.
_PART_WORTH: dict[Part, float] = {"user": 1, "assistant": 0, "tools": -0.5}
_LUCK = 1  # enough for another seed to ask other questions, too little for a plain word to beat a name
_TURNS_TRIED, _SENTENCES_TRIED, _LONGEST_SENTENCE = 6, 30, 500
_WORDS_BEFORE, _WORDS_AFTER, _LEAST_CUE_WORDS = 10, 6, 2


@dataclass(frozen=True)
class _Detail:
    position: int
    part: Part
    sentence: str
    lead_in: str
    """What was said just before, for when the sentence alone fits several turns."""
    span: Span

    @property
    def answer(self) -> str:
        return self.sentence[self.span.start : self.span.end]


def by_rules(said: Concordance, count: int, seed: int, beside: Sequence[Probe] = ()) -> list[Probe]:
    """Up to `count` probes: the best detail of each equal stretch, from turns that `beside` does not ask about."""
    chance = random.Random(seed)
    total = len(said.turns)
    asked = {split_evidence(reference)[0] for probe in beside for reference in probe.evidence}
    answers = {canonical(answer) for probe in beside for answer in (*probe.answers, *probe.stale)}
    stretches = [
        [n for n in range(total * s // count, total * (s + 1) // count) if said.turns[n].id not in asked]
        for s in range(count)
    ]
    for stretch in stretches:
        chance.shuffle(stretch)
    found: dict[int, Probe] = {}
    # Later rounds make up for stretches of small talk, from wherever there is more to ask.
    while len(found) < count and (stretches := [stretch for stretch in stretches if stretch]):
        for stretch in chance.sample(stretches, len(stretches)):
            tried = stretch[-_TURNS_TRIED:]
            best = _best(said, tried, answers, chance) if len(found) < count else None
            if best:
                position, found[position] = best
                answers.add(canonical(best[1].answers[0]))
                stretch.remove(position)
            else:
                del stretch[-_TURNS_TRIED:]
    return [found[position] for position in sorted(found)]


def _best(said: Concordance, tried: list[int], answers: set[str], chance: random.Random) -> tuple[int, Probe] | None:
    details = [detail for position in tried for detail in _details(said, position)]
    for detail in sorted(details, key=lambda detail: -_worth(said, detail) - _LUCK * chance.random()):
        answer = detail.answer
        if canonical(answer) in answers or not said.is_fair(answer):
            continue
        question = _question(said, detail)
        if question and said.is_fair(answer, question) and detail.position in said.saying(answer):
            evidence = f"{said.turns[detail.position].id}.{detail.part}"
            kind = said.third(detail.position)
            return detail.position, Probe(
                question=question, answers=(answer,), evidence=(evidence,), kind=kind, generated=True
            )
    return None


def _details(said: Concordance, position: int) -> Iterator[_Detail]:
    turn = said.turns[position]
    turn = turn.model_copy(update={"tools": tuple(call for call in turn.tools if not call.failed)})
    for part in PARTS:
        lead_in = "" if part == "user" else turn.user
        for sentence in islice((s for text in evidence_texts(turn, (part,)) for s in _pieces(text)), _SENTENCES_TRIED):
            whole = f" {canonical(sentence)} "
            for span in spans(sentence):
                if f" {canonical(sentence[span.start : span.end])} " in whole:
                    yield _Detail(position, part, sentence, lead_in, span)
            lead_in = sentence


def _pieces(text: str) -> Iterator[str]:
    for sentence in sentences(text[: _SENTENCES_TRIED * _LONGEST_SENTENCE]):
        yield sentence if len(sentence) <= _LONGEST_SENTENCE else sentence[:_LONGEST_SENTENCE].rpartition(" ")[0]


def _worth(said: Concordance, detail: _Detail) -> float:
    sentence = detail.sentence
    prose = sum(character.isalnum() or character == " " for character in sentence) / len(sentence)
    repeats = len(said.saying(detail.answer, 3)) - 1
    return (
        detail.span.worth
        + _PART_WORTH[detail.part]
        + 0.4 * bool(_FIRST_PERSON.search(sentence))
        - 0.8 * sentence.endswith(("?", "？"))
        + 3 * prose
        - 0.4 * repeats
    )


def _question(said: Concordance, detail: _Detail) -> str:
    """Write a gap question, or nothing if the words around the gap do not single out this turn."""
    before = _last_words(detail.sentence[: detail.span.start], _WORDS_BEFORE)
    after = _first_words(detail.sentence[detail.span.end :], _WORDS_AFTER)
    lead_in = _last_words(detail.lead_in, _WORDS_BEFORE)
    for opening in ("", lead_in):
        cue = f"{opening} {before} {after}"
        if GAP not in cue and len(set(keywords(cue))) >= _LEAST_CUE_WORDS and len(said.fitting(cue, 2)) == 1:
            return _TASK + f"{opening} {before}{GAP}{after}".strip()
    return ""


def _last_words(text: str, count: int) -> str:
    text = text[-_LONGEST_SENTENCE:]
    starts = [found.start() for found in _UNIT.finditer(text)]
    return text if len(starts) <= count else f"…{text[starts[-count] :]}"


def _first_words(text: str, count: int) -> str:
    ends = [found.end() for found in _UNIT.finditer(text)]
    return text if len(ends) <= count else f"{text[: ends[count - 1]]}…"


def around_gap(question: str, characters: int) -> str:
    """Shorten a gap question for a label, starting near enough to its gap that this is not cut off."""
    if not (question.startswith(_TASK) and GAP in question):
        return question
    text = question.removeprefix(_TASK)
    start = text.index(GAP) + len(GAP) + 8 - characters
    return f"…{text[start:]}" if start > 0 and len(text) > characters else text
