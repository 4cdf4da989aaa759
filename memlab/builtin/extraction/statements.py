"""The built-in engine's one reader: what the user says in a message, and how sure it is that each part lasts.

The mental model, facts, memories, episodes and summaries all start from `read_turn`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from memlab.base.text import words
from memlab.builtin.classifier import KINDS, Kind, classify
from memlab.builtin.english.cues import (
    cue,
    is_instruction,
    is_question,
    is_request,
    normal,
    speaks_of_self,
    without_filler,
)
from memlab.builtin.english.sentences import clause_spans
from memlab.builtin.english.vocabulary import PEOPLE
from memlab.builtin.english.voice import in_role_play, own_words, two_people
from memlab.builtin.english.wording import is_elliptical, wording
from memlab.conversation.context import Exchange
from memlab.models.embeddings import Embedder

LASTING: tuple[Kind, ...] = ("preference", "lesson", "fact", "goal")
SURE, UNSURE = 0.5, 0.25
"""From the first certainty a statement is kept. From the second it is worth asking the user about."""
MOST_SENTENCES = 24

_RULES = ("preference", "lesson")
SHORT_MESSAGE = 3  # sentences
_SHORTEST_STATEMENT = 5  # words, unless it speaks of the user
_SHORT_REPLY = 200  # characters
_PLAIN_SIGN, _WEAK_SIGN, _IMPERSONAL_ODDS, _LEAST_BY_REPLY = 3, 1.5, 0.1, 0.2
_BESIDE_A_REQUEST = 0.5  # what comes with a request is often only its brief
_PROMISES = cue(
    r"(?:ill|i will|i wont) (?!be\b|have\b|get\b|look\b|try\b)\w+|will do|good to know|from now on|"
    r"^(?:understood|got it|agreed|noted|fair enough)"
)
_ASKS_A_FAVOUR = cue(r"(?:can|could|would|will) (?:you|u)|is (?:there any way|it possible)")
_ABOUT_SELF = cue(r"i|im|ive|id|my|we|weve|our")  # not "me", as in "give me"
_TO_THE_ASSISTANT = cue(r"your?|ur?|please|pls|^(?:always|never|dont|do not|stop|use|keep|avoid|no)")
_PRONOUN = re.compile(
    r"^\W*(?:\w+\W+){0,3}?(?:it|its|they|theyre|their|mine|ours|both)\b|^(?:that|thats|those|these|this one|same)\b"
    r"|\b(?:he|she|hes|shes|him|her|his|them|there(?! is| are| was| were))\b|\b(?:it|that one)\W*$"
)
# The tastes of a child or a manager may well bind the user. Those of a friend, or of some "she", are facts about them.
_OF_SOMEONE_ELSE = cue(
    r"(?!.*\bso\b)(?:(?:my|our|an?) (?:\w+ )?(?:friend|mate|neighbou?r|cousin|ex)"
    rf"|(?!.*\b(?:i|im|me|you|{PEOPLE})\b).*\b(?:he|she)s?)"
)
_TELLS_NOTHING = cue(r"if|when\w*|unless|once|does|did|is|are|can|could|should|would|will")  # it supposes or asks
_ONCE = cue(
    r"(?:just|only)(?: for)? (?:this (?:once|time|one)|today|now)|this (?:once|time)|for (?:now|today|this one)|"
    r"for the (?:moment|time being)|one.off|as an exception"
)


@dataclass(frozen=True)
class Statement:
    """A sentence of the user's, or the part of one that can stand alone."""

    said: str
    """As it was typed. An opening such as "also" or "actually" bears on what it replaces."""
    chances: Mapping[Kind, float]
    speaker: str = ""
    """Who said it, where two people talk."""
    lead: str = ""
    """The question that it answers, or the sentence that it points back to, where it needs one to make sense."""

    @property
    def text(self) -> str:
        return without_filler(self.said)

    @property
    def certainty(self) -> float:
        """The chance that it will still matter in a later session."""
        return sum(self.chances[kind] for kind in LASTING)

    @property
    def lasting_kind(self) -> Kind:
        """What it is, supposing that it lasts."""
        return max(LASTING, key=self.chances.__getitem__)

    @property
    def kind(self) -> Kind:
        if self.certainty >= SURE:
            return self.lasting_kind
        return max((kind for kind in KINDS if kind not in LASTING), key=self.chances.__getitem__)

    @property
    def asks(self) -> bool:
        """Say whether it wants an answer or a piece of work. "Can you stop using emojis?" tells a preference."""
        return self.certainty < SURE and is_request(self.said)

    @property
    def may_correct(self) -> bool:
        """Say whether it may change what a memory holds, as "the limit is 20 now" may without lasting."""
        idle = self.asks or self.kind in ("request", "chatter", "material")
        is_news = not idle or is_elliptical(self.said) or self.gives_a_new_value
        return self.certainty >= UNSURE or (self.certainty > 0 and is_news)

    @property
    def gives_a_new_value(self) -> bool:
        """Say whether the speaker tells a changed value of their own, as in "i want long answers now"."""
        said = wording(self.said)
        return said.hints_change and bool(said.values) and speaks_of_self(self.said) and not self.asks


def read_turn(turn: Exchange, earlier: Sequence[Exchange], embedder: Embedder) -> list[Statement]:
    """Read what the user said, and the other speaker too if that is a person. `earlier` are the turns just before."""
    playing = in_role_play(turn, earlier)
    if two_people(turn.speakers):
        messages = [(turn.speakers.user, turn.user), (turn.speakers.assistant, turn.assistant)]
        return [replace(said, speaker=name) for name, text in messages for said in read(text, embedder, "", playing)]
    # An assistant that says "Noted." to everything shows nothing by saying it again.
    is_repeated = bool(earlier) and turn.assistant == earlier[-1].assistant
    return read(turn.user, embedder, "" if is_repeated else turn.assistant, playing)


def read(message: str, embedder: Embedder, reply: str = "", playing: bool = False) -> list[Statement]:
    """Give the sender's own statements and requests, in order.

    `reply` is what the message got, and `playing` means that a role-play is under way.
    """
    sentences = [sentence for sentence in own_words(message, playing) if words(sentence)]
    only_once = any(_ONCE.search(normal(sentence)) and len(words(sentence)) <= 6 for sentence in sentences)
    parts = [part for sentence in _worth_reading(sentences) for part in _parts(sentence, embedder)]
    requests = set(filter(is_request, parts))
    found = []
    for part in parts:
        odds = _odds_by_wording(part, only_once) * _odds_by_setting(part, len(sentences), reply)
        if requests - {part} and not is_instruction(part):
            odds *= _BESIDE_A_REQUEST
        found.append(statement_of(part, embedder, odds))
    return found


def statement_of(said: str, embedder: Embedder, odds: float = 1) -> Statement:
    """Read one sentence alone. `odds` multiplies the odds that it lasts."""
    chances = classify(without_filler(said), embedder)
    if _OF_SOMEONE_ELSE.match(normal(without_filler(said))):
        chances |= {"fact": chances["fact"] + chances["preference"], "preference": 0}
    weighed = {kind: chance * odds if kind in LASTING else chance for kind, chance in chances.items()}
    total = sum(weighed.values())
    return Statement(said, {kind: weight / total for kind, weight in weighed.items()})


def points_back(sentence: str) -> bool:
    """Say whether it has a pronoun for something that an earlier sentence named."""
    text = normal(sentence)
    pronoun = _PRONOUN.search(text)
    return bool(pronoun) and not re.search(rf"\b(?:{PEOPLE})\b", text[: pronoun.end() if pronoun else 0])


def _worth_reading(sentences: list[str]) -> list[str]:
    """Of a very long message, pick the sentences about the user and those nearest to its two ends."""

    def priority(place: int) -> tuple[bool, int]:
        return not is_personal(sentences[place]), min(place, len(sentences) - 1 - place)

    return [sentences[place] for place in sorted(sorted(range(len(sentences)), key=priority)[:MOST_SENTENCES])]


def _odds_by_wording(said: str, only_once: bool) -> float:
    """A question never lasts, nor does what is said to hold just this once, and a request for work seldom does."""
    if is_instruction(said):
        return _PLAIN_SIGN
    text = normal(without_filler(said))
    if only_once or _ONCE.search(text):
        return 0
    if is_request(said) and not _ASKS_A_FAVOUR.match(text):
        return 0 if is_question(said) else 1 / _PLAIN_SIGN
    return 1


def _odds_by_setting(said: str, sentences: int, reply: str) -> float:
    """A long message is more often a paste or the brief for one task. A task gets an answer, a rule only a nod."""
    odds = 1.0
    if sentences > SHORT_MESSAGE:
        odds = (SHORT_MESSAGE / sentences) ** 2 * (1 if is_personal(said) else _IMPERSONAL_ODDS)
    if len(reply) > _SHORT_REPLY:
        stands_alone = _ABOUT_SELF.search(normal(said)) or is_instruction(said)
        return odds * max(_SHORT_REPLY / len(reply), _LEAST_BY_REPLY) / (1 if stands_alone else _PLAIN_SIGN)
    if _PROMISES.search(normal(reply)):
        return odds * _PLAIN_SIGN
    return odds * _WEAK_SIGN if reply else odds


def is_personal(text: str) -> bool:
    """Say whether it speaks of the user, or to the assistant."""
    return speaks_of_self(text) or is_instruction(text) or bool(_TO_THE_ASSISTANT.search(normal(text)))


def _parts(sentence: str, embedder: Embedder) -> list[str]:
    """Cut a sentence in two where it tells and then asks, or sets a rule beside something that holds only once."""
    spans = clause_spans(sentence)
    for (_, end), (start, _) in pairwise(spans):
        first, second = sentence[:end], sentence[start:]
        has_a_subject = speaks_of_self(second.partition(" ")[0]) or is_instruction(second)
        if _stand_apart(first, second, embedder) or (has_a_subject and _stand_apart(second, first, embedder)):
            if is_request(first) and not is_request(second.rstrip("?")):  # the question mark is the first part's
                first, second = first + second[len(second.rstrip("?")) :], second.rstrip("?")
            return [first, *_parts(second, embedder)]
    return [sentence]


def _stand_apart(told: str, other: str, embedder: Embedder) -> bool:
    """Say whether `told` says something that `other`, the rest of its sentence, should not be kept with."""
    told, other = without_filler(told), without_filler(other)
    if len(words(told)) < 2 or is_request(told.rstrip("?")) or _TELLS_NOTHING.match(told):
        return False
    if is_request(other):
        supposes = not {"if", "whether", "right"}.isdisjoint(words(other)[-2:] + words(other)[:1])
        has_substance = speaks_of_self(told) or len(words(told)) >= _SHORTEST_STATEMENT
        return has_substance and not supposes and statement_of(other, embedder).certainty < SURE
    if not (_ONCE.search(normal(other)) or re.search(r"\d", other)) or len(words(other)) < 4:
        return False
    one_time = _ONCE.search(normal(other)) or statement_of(other, embedder).kind not in _RULES
    return bool(one_time) and (is_instruction(told) or statement_of(told, embedder).kind in _RULES)
