"""Whether a context delivered a probe's fact, whatever a reader then makes of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from memlab.base.text import keywords, sentences
from memlab.builtin.marking import (
    PromptLine,
    asserts,
    content_words,
    dates_meant,
    gives,
    gives_outdated,
    is_about,
    prompt_lines,
    topic_of,
)
from memlab.conversation.context import Exchange, Note
from memlab.conversation.scenario import PARTS, Probe, Scenario, Turn, evidence_texts, split_evidence

_PHRASE_WORDS = 3


@dataclass(frozen=True)
class Evidence:
    """The words of one turn that answer a probe."""

    reference: str
    """Empty for a sentence that holds the answer of a probe which names no evidence."""
    position: int
    texts: list[str]

    def found_in(self, pieces: Sequence[Note]) -> bool:
        """Tell whether pieces from its own turn have it word for word. The same "Yes." from another turn is not it."""
        own = [piece.text for piece in pieces if not piece.turns or self.position in piece.turns]
        return all(any(text in piece for piece in own) for text in self.texts)


def items_of(answer: str, probe: Probe) -> list[str]:
    """Give what must all be said, in any order, for this answer to be given."""
    if probe.match != "list":
        return [answer]
    return [item.strip().removeprefix("and ") for item in answer.split(", ") if item.strip()]


def gives_answer(text: str, probe: Probe, language: str | None = None) -> bool:
    return any(all(gives(text, item, language) for item in items_of(answer, probe)) for answer in probe.answers)


def evidence_for(probe: Probe, turns: Sequence[Turn], positions: dict[str, int]) -> list[Evidence]:
    found = []
    for reference in dict.fromkeys(probe.evidence):
        turn_id, parts = split_evidence(reference)
        if texts := evidence_texts(turns[positions[turn_id]], parts):
            found.append(Evidence(reference, positions[turn_id], texts))
    return found


def sources_of(probe: Probe, scenario: Scenario, positions: dict[str, int]) -> list[Evidence]:
    """Give the named evidence, or else the sentences that say the answer: those about the question, if any are."""
    turns = scenario.turns
    if (named := evidence_for(probe, turns, positions)) or probe.need or not probe.answers:
        return named
    items = [item for answer in probe.answers for item in items_of(answer, probe)]
    days = [session.date and session.date.date() for session in scenario.sessions for _ in session.turns]
    found = [
        Evidence("", position, [sentence])
        for position, turn in enumerate(turns[: positions.get(probe.after, len(turns)) + 1])
        for sentence in _saying(turn, items, days[position])
    ]
    topic = topic_of(probe.question)
    return [item for item in found if is_about(item.texts[0], topic)] or found


def _saying(turn: Turn, values: list[str], day: date | None) -> Iterator[str]:
    """Give the turn's sentences that say one of the values, or a whole text where a value spans several."""

    def says(text: str) -> bool:
        return any(gives(said, value) for said in (text, *dates_meant(text, day)) for value in values)

    arguments = [str(value) for call in turn.tools for value in call.args.values()]
    for text in filter(says, [*evidence_texts(turn, PARTS), *arguments]):
        yield from [*filter(says, sentences(text))] or [text]


def lacks_answer(evidence: list[Evidence], probe: Probe) -> bool:
    """Tell whether named evidence is without the answer. One that joins several turns stands in none of them whole."""
    said = "\n".join(text for item in evidence for text in item.texts)
    if not (evidence and probe.answers) or probe.match == "rubric" or gives_answer(said, probe):
        return False
    if probe.generated and any(dates_meant(said, date(2000, 1, 1))):  # its answer is the date that "yesterday" meant
        return False
    return not (evidence[1:] and any(set() < set(keywords(answer)) <= set(keywords(said)) for answer in probe.answers))


@dataclass(frozen=True)
class Delivery:
    present: frozenset[str]
    """The references of the evidence that is there word for word."""
    delivered: bool
    recall: float | None = None
    conflicting: bool = False
    """An outdated value is there too, and nothing shows which of the two is current."""


def delivery(pieces: Sequence[Note], probe: Probe, sources: list[Evidence]) -> Delivery:
    named = [item for item in sources if item.reference]
    present = frozenset(item.reference for item in named if item.found_in(pieces))
    delivered = (bool(named) and len(present) == len(named)) or _Credit(pieces, probe, sources).is_due()
    conflicting = delivered and bool(probe.stale) and _conflicts(pieces, probe)
    return Delivery(present, delivered, len(present) / len(named) if named else None, conflicting)


class _Credit:
    """Decides whether a context has the answer in other words than those of the evidence.

    The answer must stand in a sentence that comes from the evidence or is about the question: "July" alone is chance.
    """

    def __init__(self, pieces: Sequence[Note], probe: Probe, sources: list[Evidence]) -> None:
        self.pieces, self.probe, self.sources = pieces, probe, sources
        self.positions = {item.position for item in sources}
        self.quoted = [sentence for item in sources for text in item.texts for sentence in sentences(text)]
        self.lines = list(prompt_lines(piece.text for piece in pieces))
        names = content_words(" ".join({line.speaker for line in self.lines}))
        self.topic = topic_of(probe.question) - names  # a name stands in every greeting

    def is_due(self) -> bool:
        return any(all(map(self._has, items_of(answer, self.probe))) for answer in self.probe.answers)

    def _has(self, value: str) -> bool:
        own = unsaid = content_words(value)
        telling = [sentence for sentence in self.quoted if gives(sentence, value)] or self.quoted
        evidence_words = self.topic.union(*map(content_words, telling))
        for line in self.lines:
            from_evidence = self._may_be_from_evidence(line)
            if not (from_evidence or gives(line.text, value)):
                continue
            for sentence in sentences(line.text):
                echoes = from_evidence and self._echoes(sentence, own, evidence_words)
                if self._gives(sentence, line, value, echoes):
                    return True
                if echoes and len(own) >= _PHRASE_WORDS:  # a longer answer may stand there in another order
                    unsaid -= content_words(sentence)
        return bool(own) and not unsaid

    def _gives(self, sentence: str, line: PromptLine, value: str, echoes: bool) -> bool:
        if gives(sentence, value) and (echoes or not self.sources or self._is_only_from_evidence(line)):
            return True
        if echoes and gives(line.speaker, value):
            return True
        if not is_about(sentence, self.topic - content_words(value)):
            return False
        dates = dates_meant(sentence, line.day) if self._may_be_from_evidence(line) else ()
        return asserts(sentence, value) or any(gives(meant, value) for meant in dates)

    def _echoes(self, sentence: str, answer_words: frozenset[str], evidence_words: frozenset[str]) -> bool:
        """Tell whether the sentence is one of the evidence, or shares enough words with it besides the answer."""
        rest = content_words(sentence) - answer_words
        shared = len(rest & evidence_words)
        return sentence in self.quoted or shared >= 2 or 2 * shared >= len(rest) > 0

    def _may_be_from_evidence(self, line: PromptLine) -> bool:
        turns = self.pieces[line.source].turns
        return not turns or any(position in turns for position in self.positions)

    def _is_only_from_evidence(self, line: PromptLine) -> bool:
        """Tell whether it comes from the evidence and at most one more turn, which leaves little room for chance."""
        turns = self.pieces[line.source].turns
        if not turns or len(turns) > len(self.positions) + 1:
            return False
        return self._may_be_from_evidence(line) and len({*turns} - self.positions) <= 1


def _conflicts(pieces: Sequence[Note], probe: Probe) -> bool:
    """Tell whether an outdated value is offered, with no date or order to show that the answer came after it."""
    lines = list(enumerate(prompt_lines(piece.text for piece in pieces)))
    current = [(n, line) for n, line in lines if gives_answer(line.text, probe)]
    outdated = [(n, line) for n, line in lines if any(gives(line.text, old) for old in probe.stale)]
    if not current or any(pair in current for pair in outdated):  # "42, not 40" settles it for the whole context
        return False

    def is_earlier(old: tuple[int, PromptLine], new: tuple[int, PromptLine]) -> bool:
        if old[1].day and old[1].day != new[1].day:
            return new[1].day is None or old[1].day < new[1].day
        return old[0] < new[0] and bool(old[1].day or (old[1].speaker and new[1].speaker))  # in a transcript's order

    return any(
        gives_outdated(old[1].text, probe.stale, probe.answers, history_allowed=True)
        and not any(is_earlier(old, new) for new in current)
        for old in outdated
    )


def still_sends(pieces: Sequence[Note], probe: Probe) -> bool:
    """Tell whether a context offers a value that has lapsed or was to be forgotten, for a probe with no answer."""
    lines = prompt_lines(piece.text for piece in pieces)
    return any(gives(line.text, value) for line in lines for value in probe.stale)


class Tracer:
    """Finds where a note came from, for a strategy that cannot say. It is then scored as one that can."""

    def __init__(self, turns: Sequence[Exchange]) -> None:
        self._turns = turns
        self._traced: dict[str, Note] = {}

    def traced(self, notes: Sequence[Note], turns_so_far: int) -> list[Note]:
        """Give each note without turns those that have the most of its sentences' rare words."""
        for note in notes:
            if not note.turns and note.text not in self._traced:
                self._traced[note.text] = Note(note.text, self._sources(note.text, turns_so_far))
        return [note if note.turns else self._traced[note.text] for note in notes]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for turn in self._turns:
            for word in set(keywords(turn.body)):
                holders[word].append(turn.position)
        return holders

    def _sources(self, text: str, turns_so_far: int) -> tuple[int, ...]:
        """Give the best turn for each sentence. Where several fit equally, the rest of the note decides."""
        whole, found = self._scores(text, turns_so_far), set[int]()
        for sentence in sentences(text):
            fits = {n: (score, whole.get(n, 0)) for n, score in self._scores(sentence, turns_so_far).items()}
            best = max(fits.values(), default=None)
            found.update(position for position, fit in fits.items() if fit == best)
        return tuple(sorted(found))

    def _scores(self, text: str, turns_so_far: int) -> dict[int, float]:
        scores: defaultdict[int, float] = defaultdict(float)
        for word in sorted(set(keywords(text))):
            holders = [n for n in self._holders.get(word, []) if n < turns_so_far]
            for position in holders:
                scores[position] += 1 / len(holders)
        return scores
