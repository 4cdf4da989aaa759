"""What plainly is a topic that is to be forgotten, and what is only near it.

Words decide what plainly is the topic. Nearness in meaning never does, since tea is very near to coffee.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from memlab.base.language import ENGLISH, holds_inflected, language_of
from memlab.base.text import sentences
from memlab.builtin.english import personal
from memlab.builtin.english.commands import LIGHT
from memlab.builtin.english.parts import joined, parts_in
from memlab.builtin.english.vocabulary import NAMES, PEOPLE, SIGNS, stems_of, terms
from memlab.models.embeddings import Embedder

_VERBS = {"home": "live", "job": "work"}
_SAYS_I = re.compile(r"(?:i|im)\b", re.IGNORECASE)
_OF_A_THING = re.compile(r"(?:the|this|that|it)\b(?!.*\b(?:i|me|my|you|your|user)\b)", re.IGNORECASE)
_WHAT_I_AM = re.compile(rf"\b(?:i['’]?m|am|be|become|as) an? (?:\w+ )?(?:{PEOPLE})\b(?!['’])", re.IGNORECASE)
_SHORTEST_PART = 6  # a shorter word stands inside others by chance
# Cosine similarities of MiniLM: for any text, and for one that shares a word or a side of life with the topic.
_NEAR, _RELATED = 0.35, 0.15


@dataclass(frozen=True, eq=False)
class Topic:
    """Something to be forgotten. Calling it with a text tells whether any clause of that plainly is the topic."""

    names: tuple[str, ...]
    """The user's words for it, and then whatever else the conversation calls it."""
    _wanted: frozenset[str]
    _detail: str
    """The detail of the user's own, such as their job, if the topic is no more than that."""
    _people: personal.People
    _aliases: tuple[re.Pattern[str], ...]
    _judged: dict[str, bool] = field(default_factory=dict)
    """A memory holds most texts more than once."""

    @classmethod
    def named(cls, words: str, known: Iterable[str] = ()) -> "Topic":
        """`known` is what the user has said, which may tell that "my sister" is "jess"."""
        texts = [*known, words]
        wanted = frozenset(_stems(words) - LIGHT or _stems(words))
        detail = _own_detail(words, wanted)
        people = personal.People(texts)
        noun = re.sub(r"(?i)^(?:my|our|the)\s+", "", words.strip())
        aliases = personal.names_of(noun, texts) if wanted else []
        if detail == "name":
            aliases += personal.own_names(texts)
        elif detail in _VERBS:
            aliases += personal.places_of(_VERBS[detail], texts)
        aliases += [name for name, who in people.who.items() if _stems(who) == wanted]
        names = tuple(dict.fromkeys([words, *aliases]))
        patterns = tuple(personal.name_pattern(name, alone=detail == "home") for name in names[1:])
        return cls(names, wanted, detail, people, patterns)

    def __call__(self, text: str) -> bool:
        if text not in self._judged:
            self._judged[text] = self._is_in(text)
        return self._judged[text]

    def near(self, text: str, embedder: Embedder) -> bool:
        """Whether a text may have to do with the topic, though it is not plainly that."""
        if self(text):
            return False
        if any(alias.search(text) for alias in self._aliases):
            return True
        words = self._people.explained(self.names[0])
        least = _RELATED if (terms(words) - LIGHT) & terms(self._people.explained(text)) else _NEAR
        # To the English model, foreign words are alike for being foreign.
        is_english = words.isascii() and language_of([text]) == ENGLISH
        return is_english and float(embedder.english(words) @ embedder.english(text)) >= least

    def _is_in(self, text: str) -> bool:
        words = self.names[0].strip()
        if not (self._wanted or self._detail):
            return bool(words) and bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.I))
        # Most texts have no word of the topic, and need not be taken apart.
        may_be = self._detail or self._wanted & self._held(text) or any(name.search(text) for name in self._names)
        return bool(may_be and any(map(self._is_clause, self._readings(text)))) or _in_another_language(words, text)

    def _readings(self, text: str) -> Iterator[str]:
        """Yield each part of a text and each clause. A topic that itself has several parts may span a sentence."""
        for sentence in sentences(text):
            parts = parts_in(sentence)
            yield from (part.meant for part in parts)
            starts = [number for number, part in enumerate(parts) if part.kind == "clause"]
            yield from (joined(parts[a:b]) for a, b in pairwise([*starts, len(parts)]) if b - a > 1)
            if " and " in self.names[0] or len(parts_in(self.names[0])) > 1:
                yield sentence

    @cached_property
    def _names(self) -> list[re.Pattern[str]]:
        """Its aliases, and the names of the people whom it is about, as "jess" for "my sister's job"."""
        people = [name for name, who in self._people.who.items() if _stems(who) & self._wanted]
        return [*self._aliases, *map(personal.name_pattern, people)]

    def _is_clause(self, clause: str) -> bool:
        explained = self._people.explained(clause)
        names = [found for alias in self._aliases for found in alias.finditer(clause)]
        is_someone = self._detail == "name" or personal.people_in(self.names[0])
        is_named = any(map(personal.means_someone, names) if is_someone else names)
        return (is_named or self._is_described(explained)) and not self._is_someone_elses(explained)

    def _is_described(self, clause: str) -> bool:
        if self._detail:  # "my phone is cracked" is about the phone, and not its number
            lacks_the_number = "number" in self._wanted and not re.search(r"(?i)\d|number", clause)
            return personal.gives(clause, self._detail) and not lacks_the_number
        of_another = bool(personal.people_in(self.names[0]))
        is_mine = of_another and self.names[0].lower().startswith("my ")  # "my teacher" is not in "im a teacher"
        held = self._held(_WHAT_I_AM.sub("", clause) if is_mine else clause)
        missing = self._wanted - held
        detail = personal.detail_asked_for(self.names[0])
        if detail and (of_another or " is " in self.names[0]) and personal.gives(clause, detail, own=not of_another):
            missing -= _stems(personal.words_for(detail))  # "my sister's job" is in "my sister is a vet"
        # "My trip to Japan" is in "Flying to Japan": the particular word is there, and a sign of the general one.
        return not missing or (missing < self._wanted and all(_is_shown(stem, held) for stem in missing))

    def _held(self, text: str) -> set[str]:
        """Give a text's stems. "My locker is 318" also gives my locker's number."""
        text = text if "@" in self.names[0] else re.sub(r"(?<=\w)@[\w.-]+", "", text)  # "my uni" is no email address
        has_a_number = len(self._wanted) > 1 and re.search(r"\d{3}", text)
        return _stems(text) | _stems("number") if has_a_number else _stems(text)

    def _is_someone_elses(self, clause: str) -> bool:
        """My job is not the one that my mum has, and "I run" is not in "The tests run"."""
        person = personal.other_person(clause)
        if _SAYS_I.match(self.names[0]) and _OF_A_THING.match(clause):
            return True
        if not (person and re.search(r"(?i)\b(?:i|im|my)\b", self.names[0])) or _stems(person) & self._wanted:
            return False
        if self._detail == "pet" or any(alias.match(personal.LABEL.sub("", clause)) for alias in self._aliases):
            return False
        rest = clause.lower().partition(person)[2]
        mine = " ".join(re.findall(r"\b(?:my|our|the|and|me|i) (?=((?:\w+ ?){1,3}))", rest))
        return not (_stems(mine) & self._wanted or any(alias.search(mine) for alias in self._aliases))


def _own_detail(words: str, wanted: frozenset[str]) -> str:
    """Name the user's own detail that a topic is. "My sister's job" and "my job interview" are more than one."""
    detail = personal.detail_asked_for(words)
    return detail if detail and not wanted - _stems(personal.words_for(detail)) else ""


def _stems(text: str) -> set[str]:
    """C# is not C++, and vitamin D is not vitamin C, though the usual words of a text leave such signs out."""
    text = re.sub(r"(?<=\w)\+\+", "plusplus", re.sub(r"(?<=\w)#", "sharp", text))
    return set(stems_of(re.sub(r"(?i)(?<![\w'’])[b-hj-z](?!\w)", r"\g<0>letter", text)))


def _is_shown(stem: str, held: set[str]) -> bool:
    """Whether a text has this word, or a sign of the side of life that the word names."""
    return stem in held or any(stem in NAMES[aspect] and held & SIGNS[aspect] for aspect in NAMES)


def _in_another_language(words: str, text: str) -> bool:
    """Other languages change a word's ending, or join words that English keeps apart, as in "Reisepassnummer"."""
    in_a_compound = len(words) >= _SHORTEST_PART and words.casefold() in text.casefold()
    return holds_inflected(text, words) or (in_a_compound and language_of([text]) != ENGLISH)
