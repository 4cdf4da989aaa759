"""A turn's memories and facts.

Memories err towards keeping, and towards the longer lifetime: ranking can pass over a needless one, but nothing brings
back a missed one. Facts go into every prompt, so they are only what the reader takes to last.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace

from memlab.base.language import ENGLISH, language_of
from memlab.builtin.english.commands import names_no_topic, to_remember
from memlab.builtin.english.cues import HELLO, THANKS, cue, is_question, normal, speaks_of_self, without_filler
from memlab.builtin.english.sentences import clauses, pieces
from memlab.builtin.english.vocabulary import PEOPLE, content_of, says_nothing
from memlab.builtin.english.voice import own_words, two_people
from memlab.builtin.english.wording import HEDGES
from memlab.builtin.extraction.claims import Claim, claims, people_named, whole
from memlab.builtin.extraction.statements import (
    SURE,
    UNSURE,
    Statement,
    is_personal,
    points_back,
    read,
    statement_of,
    telling_reply,
)
from memlab.conversation.context import Exchange, cut
from memlab.conversation.lifetimes import FactType, Kind, most_lasting
from memlab.models.embeddings import Embedder

MOST_PER_MESSAGE = 12
_LONGEST_MEMORY, _LONGEST_LEAD = 240, 130  # characters
_PLAINLY = 0.8
_HEDGED = 0.4

_YES_OR_NO = cue(r"yes|yeah|yep|no|nope|never|always|sure|not")
_KEPT_OPENING = cue(rf"{_YES_OR_NO.pattern}|also|actually")  # these tell an answer, an addition or a change
_ACKNOWLEDGES = cue(rf"(?:(?:no|yes),? )?(?:{HELLO}|{THANKS}|ok|okay|great|cool|nice|perfect|thats all)")
_TASTE = cue(r"like|love|enjoy|prefer|hate|dislike|favou?rite|fan")
_SOON = cue(r"tomorrow|(?:this|next) week(?:end)?")
_SOMEONE = cue(r"(?:\w+,? ){0,2}(?:he|hes|she|shes|his|her|him)")
_PERSON = cue(rf"(?:my|our) (?:\w+ )?(?:{PEOPLE})")
_ASIDE = cue(r"[\w-]+, (?:which|whom?|where) (?:i|we) [^,.?]+")  # "Does lithium, which I take, clash with tea?"
_FACT_TYPES: dict[str, FactType] = {"preference": "preference", "goal": "goal"}
# A question, and how a bare answer to it would open as a whole sentence.
_ASKED = [
    (r"\b(?:what|when|who)(?:s| is| are) your ([\w -]+)", r"My \1 is "),
    (r"\bwhere (?:do you live|are you (?:based|living))", "I live in "),
    (r"\b(?:where do you work|who do you work for)", "I work at "),
    (r"\bwhat do you do\b", "I work as "),
    (r"\bhow old are you", "I am "),
]


@dataclass(frozen=True)
class Memory:
    speaker: str
    said: str
    lifetime: Kind
    statements: tuple[Statement, ...] = ()
    lead: str = ""
    """The question that it answers, or the sentence that it points back to."""

    @property
    def text(self) -> str:
        return f"{self.lead} {self.said}".strip()


def memories_in(turn: Exchange, previous: Exchange | None, embedder: Embedder, playing: bool = False) -> list[Memory]:
    """What the user said, and the other speaker too if that is a person. `playing` means that a role-play is on."""
    before = previous if previous and not turn.opens_session else Exchange(0)
    if not two_people(turn.speakers):
        said = read(turn.user, embedder, telling_reply(turn, previous), playing)
        return _of_message(turn.speakers.user, said, before.assistant, before.user)
    first, second = (read(message, embedder, playing=playing) for message in (turn.user, turn.assistant))
    return [
        *_of_message(turn.speakers.user, first, before.assistant, before.user),
        *_of_message(turn.speakers.assistant, second, turn.user, before.assistant),
    ]


def facts_in(memory: Memory, embedder: Embedder) -> list[tuple[Claim, float]]:
    """Each fact with the reader's certainty. What no key says in full is kept in the speaker's own words."""
    statements = [_as_an_answer(statement, memory.lead, embedder) for statement in memory.statements]
    surest = max(statements, key=lambda statement: statement.certainty)
    text = " ".join(statement.text for statement in statements)
    keyed = claims(text, embedder)
    if surest.certainty >= SURE and _is_about_the_user(surest, text):
        found = _in_full(text, keyed, _FACT_TYPES.get(surest.lasting_kind, "profile"))
    else:
        may_matter = surest.certainty >= UNSURE or surest.chances["detail"] >= SURE
        found = [claim for claim in keyed if claim.is_single and may_matter] + people_named(text, embedder)
    certainty = _HEDGED if HEDGES.search(normal(surest.text)) else round(max(surest.certainty, SURE), 2)
    return [(claim, certainty) for claim in found]


def _is_about_the_user(statement: Statement, text: str) -> bool:
    """A fact speaks of the user or to the assistant. Any other sentence must leave the reader in no doubt."""
    if statement.lasting_kind == "lesson":
        return speaks_of_self(text)
    return is_personal(text) or statement.certainty >= _PLAINLY or statement.lasting_kind == "fact"


def _in_full(text: str, keyed: list[Claim], fact_type: FactType) -> list[Claim]:
    read_from = {claim.clause for claim in keyed}
    if all(clause in read_from or not content_of(clause) for clause in clauses(text)):
        return keyed
    return [*(claim for claim in keyed if claim.is_single), whole(text.rstrip("."), fact_type)]


def _as_an_answer(statement: Statement, question: str, embedder: Embedder) -> Statement:
    """ "Porto" says nothing without "Where do you live?"."""
    if speaks_of_self(statement.text) or _YES_OR_NO.match(statement.said):
        return statement
    for wording, opening in _ASKED:
        if asked := re.search(wording, normal(question)):
            answer = re.sub(r"(?i)^(?:it'?s|it is|that'?s|in|at) ", "", statement.text)
            return statement_of(asked.expand(opening) + answer, embedder)
    return statement


def _of_message(speaker: str, statements: list[Statement], heard: str, said_before: str) -> list[Memory]:
    found: list[Memory] = []
    question = _question_in(heard)
    for before, statement in zip([None, *statements], statements, strict=False):
        new = _memory_of(speaker, statement)
        answers = not before and bool(question) and _is_an_answer(statement, question)
        if not new or not (answers or content_of(new.said) or (before and before.asks and speaks_of_self(new.said))):
            continue
        if answers:
            new = replace(new, lead=f"{cut(question, _LONGEST_LEAD)} —")
        elif _leans(new.said) and found and found[-1].statements[-1] is before:
            new = _joined(found.pop(), new) if len(found[-1].text + new.said) < _LONGEST_MEMORY else new
        elif _leans(new.said):
            new = replace(new, lead=cut(before.text if before else _subject(new.said, said_before), _LONGEST_LEAD))
        found.append(new)
    found = [memory for memory in found if not says_nothing(memory.text)]
    return _most_telling(found)


def _most_telling(found: list[Memory]) -> list[Memory]:
    """Of a long message, the memories that are likeliest to last, and those whose words it does not repeat."""
    times = Counter(stem for memory in found for stem in content_of(memory.said))

    def worth(memory: Memory) -> float:
        rare = sum(times[stem] == 1 and not stem.isdigit() for stem in content_of(memory.said))
        return min(rare, 3) / 3 + max(said.certainty - said.chances["chatter"] for said in memory.statements)

    best = sorted(found, key=worth, reverse=True)[:MOST_PER_MESSAGE]
    return [memory for memory in found if memory in best]


def _memory_of(speaker: str, statement: Statement) -> Memory | None:
    if wanted := to_remember(statement.said):
        return Memory(speaker, wanted, "profile", (statement,))
    if "," not in statement.text and names_no_topic(statement.text):
        return None
    if statement.asks and (aside := _ASIDE.search(statement.text)):
        return Memory(speaker, aside[0], "profile", (statement,))
    names_someone = _PERSON.search(statement.text) and not is_question(statement.said)
    is_pasted = statement.chances["material"] >= _PLAINLY and language_of([statement.text]) == ENGLISH
    if (statement.asks or is_pasted) and not names_someone:
        return None
    said = statement.said if _KEPT_OPENING.match(statement.said) else statement.text
    return Memory(speaker, said, _lifetime(statement), (statement,)) if said else None


def _lifetime(statement: Statement) -> Kind:
    """An allergy is a preference to the reader, but it does not fade as a taste does."""
    if statement.chances["passing"] >= SURE:
        return "transient"
    if statement.kind == "preference" and _TASTE.search(statement.text):
        return "preference"
    if statement.kind == "goal":
        return "goal"
    return "other" if statement.certainty < SURE and _SOON.search(statement.text) else "profile"


def _joined(first: Memory, second: Memory) -> Memory:
    lifetime: Kind = first.lifetime if second.lifetime == "other" else most_lasting(first.lifetime, second.lifetime)
    return replace(
        first, said=f"{first.said} {second.said}", lifetime=lifetime, statements=first.statements + second.statements
    )


def _leans(sentence: str) -> bool:
    """Whether it means little without the sentence before."""
    is_fragment = len(content_of(sentence)) <= 4 and not re.match(r"(?i)the .* (?:is|are) ", sentence)
    return points_back(sentence) or (is_fragment and not speaks_of_self(sentence))


def _question_in(heard: str) -> str:
    """The last thing that the other speaker asked, unless it was only "anything else?"."""
    asked = [text for text in pieces(heard)[-3:] if text.endswith("?")]
    return next((without_filler(text) for text in reversed(asked) if content_of(text) or "you" in text[:12]), "")


def _is_an_answer(statement: Statement, question: str) -> bool:
    """Whether it needs the question in order to be understood."""
    said, content = statement.said, content_of(statement.text)
    if _ACKNOWLEDGES.match(normal(said)) and not content:
        return False
    if _YES_OR_NO.match(said) or points_back(statement.text) or not speaks_of_self(said):
        return True
    return len(content) <= 2 and content.isdisjoint(content_of(question))


def _subject(sentence: str, message: str) -> str:
    """The sentence of the speaker's last message that names the "he" or "she" of this one."""
    people = [without_filler(old) for old in own_words(message) if _PERSON.search(old) and not is_question(old)]
    return people[-1] if people and _SOMEONE.match(normal(sentence)) else ""
