"""What one exchange does to the stored facts: which it adds, which it plainly replaces, and which it puts in doubt."""

from dataclasses import dataclass, field, replace

from memlab.base.text import mentions
from memlab.builtin.english.cues import speaks_of_self
from memlab.builtin.extraction.claims import as_sentence, whole
from memlab.builtin.extraction.statements import read
from memlab.builtin.reading import two_people
from memlab.builtin.reconciler import NEW_VALUE, PROPOSED, Said, Verdict, compare_values, reconcile
from memlab.builtin.search import stems_of
from memlab.memory.store.facts import Fact, FactShelf, key_beside
from memlab.memory.strategies.parts.kit import Kit
from memlab.memory.upkeep.extract import Extract, Facts


@dataclass(frozen=True)
class _Sentence:
    whose: str
    """How its speaker's keys begin. It is empty unless two people talk."""
    text: str


@dataclass
class FactUpdate:
    store: FactShelf
    kit: Kit
    job: Extract
    min_confidence: float
    _added: list[Fact] = field(default_factory=list)

    def make(self, found: Facts) -> None:
        said = self._sentences()
        verdicts = {old: (sentence, verdict) for sentence in said for old, verdict in self._verdicts(sentence)}
        for old in self.job.known:
            if said and old.key.lower() in map(str.lower, found.ended):
                verdicts.setdefault(old, (_nearest(old.text, said), Verdict("doubt", PROPOSED)))
        for old, (_, verdict) in verdicts.items():
            if verdict.removes and not verdict.held_is_later:
                self.store.end(old.key, verdict.why)
        for new in found.facts:
            fact = Fact(new.type, new.key, new.value, new.confidence, self.job.exchange.position, self.kit.now)
            self._add(fact, _nearest(new.value, said).text)
        for old, (sentence, verdict) in verdicts.items():
            self._settle(old, sentence, verdict)

    def _sentences(self) -> list[_Sentence]:
        """List what the people stated. A question, or what holds only once, changes no fact."""
        turn, speakers = self.job.exchange, self.job.exchange.speakers
        messages = {"": turn.user}
        if two_people(speakers):
            messages = {f"{speakers.user}, ": turn.user, f"{speakers.assistant}, ": turn.assistant}
        return [
            _Sentence(whose, statement.said)
            for whose, message in messages.items()
            for statement in read(message, self.kit.embedder, playing=self.job.playing)
            if statement.may_correct
        ]

    def _verdicts(self, sentence: _Sentence) -> list[tuple[Fact, Verdict]]:
        sure = [old for old in self.job.known if old.confidence >= self.min_confidence]
        own = [old for old in sure if old.key.startswith(sentence.whose)]
        held = [Said(as_sentence(old.key.removeprefix(sentence.whose), old.value), old.when) for old in own]
        found = reconcile(held, Said(sentence.text, self.kit.now), self.kit.embedder)
        return [(own[place], verdict) for place, verdict in found.items() if verdict.relation != "repeats"]

    def _add(self, fact: Fact, sentence: str) -> None:
        """Store a fact. If its key is taken by a value that may still be true, it gets a key of its own."""
        old, doubt = self.store.fact(fact.key), ""
        if old and old.confidence >= self.min_confidence:
            verdict = compare_values(fact.key, old.value, fact.value, sentence, self.kit.embedder)
            if verdict.relation != "repeats" and fact.confidence < self.min_confidence:
                return  # a guess neither replaces a fact nor disputes it
            if verdict.relation in ("doubt", "unrelated"):
                fact = replace(fact, key=key_beside(fact.key, fact.value))
                doubt = "" if self.store.fact(fact.key) else verdict.why
        self.store.set(fact, NEW_VALUE)
        if (stored := self.store.fact(fact.key)) and stored.turn == fact.turn:
            self._added.append(stored)
            if old and doubt:
                self.store.doubt(old.id, stored.id, doubt)

    def _settle(self, old: Fact, sentence: _Sentence, verdict: Verdict) -> None:
        """Carry out what is left of a verdict, now that the sentence's own facts are stored."""
        is_plain = verdict.removes or speaks_of_self(sentence.text)
        if ((verdict.corrects and is_plain) or verdict.why == PROPOSED) and not self._read_from(sentence):
            note = whole(sentence.text)  # so that the correction itself is remembered
            place = self.job.exchange.position, self.kit.now
            self._add(Fact(note.type, sentence.whose + note.key, note.value, self.min_confidence, *place), "")
        new = self._read_from(sentence)
        if not new or new.confidence < self.min_confidence or self.store.fact(old.key) != old:
            return
        if verdict.removes:  # the old one is still there, so it has the later date
            self.store.end(new.key, verdict.why)
        else:
            self.store.doubt(old.id, new.id, verdict.why)

    def _read_from(self, sentence: _Sentence) -> Fact | None:
        own = [fact for fact in self._added if fact.key.startswith(sentence.whose)]
        return next((f for f in own if mentions(sentence.text, f.value) or mentions(f.value, sentence.text)), None)


def _nearest(text: str, said: list[_Sentence]) -> _Sentence:
    wanted = set(stems_of(text))
    return max(said, key=lambda sentence: len(wanted & set(stems_of(sentence.text))), default=_Sentence("", ""))
