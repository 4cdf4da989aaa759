"""What is worth keeping of a turn, in the user's own words: as memories, as facts, or as a mental model's entries.

All three are picked from the statements that the one reader finds. Memories err towards keeping, since ranking can pass
over a needless one and nothing brings back a missed one. Facts and entries go into every prompt, so they are only what
the reader takes to last.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from memlab.base.language import ENGLISH, language_of
from memlab.builtin.english.commands import names_no_topic, to_remember
from memlab.builtin.english.cues import (
    cue,
    is_instruction,
    is_question,
    is_request,
    normal,
    speaks_of_self,
    without_closing,
    without_filler,
)
from memlab.builtin.english.sentences import clauses, pieces
from memlab.builtin.english.vocabulary import PEOPLE, content_of, says_nothing
from memlab.builtin.english.voice import PLAY_TURNS, in_role_play, own_words, two_people
from memlab.builtin.english.wording import HEDGES, is_elliptical
from memlab.builtin.extraction.claims import StatedFact, as_a_note, claims, has_one_value, people_named
from memlab.builtin.extraction.lessons import Candidate, EntryKind, figures_in
from memlab.builtin.extraction.remedies import confirmed_remedy
from memlab.builtin.extraction.statements import (
    SHORT_MESSAGE,
    SURE,
    UNSURE,
    Statement,
    is_personal,
    points_back,
    read_turn,
    statement_of,
)
from memlab.builtin.extraction.tool_lessons import SQL, lessons_from_calls
from memlab.conversation.context import Exchange, cut
from memlab.conversation.lifetimes import FactType, Kind
from memlab.models.embeddings import Embedder

__all__ = [
    "PLAY_TURNS",
    "UNSURE",
    "Candidate",
    "EntryKind",
    "Statement",
    "as_a_note",
    "figures_in",
    "in_role_play",
    "own_words",
    "read_turn",
    "to_remember",
    "two_people",
]

EARLIER_TURNS = 3
"""How many turns before a round the learner needs to see."""
MOST_PER_MESSAGE = 12
NOT_SURE = "It may or may not be meant to last"
_LONGEST_MEMORY, _LONGEST_LEAD = 240, 130  # characters
_PLAINLY, _HEDGED = 0.8, 0.4
_SURELY_PASSING = 2 / 3  # more than likely, since a passing state is deleted within days

_YES_OR_NO = cue(r"yes|yeah|yep|no|nope|never|always|sure|not")
_KEPT_OPENING = cue(rf"{_YES_OR_NO.pattern}|also|actually")  # these tell an answer, an addition or a change
_TASTE = cue(r"like|love|enjoy|prefer|hate|dislike|favou?rite|fan")
_SOON = cue(r"tomorrow|(?:this|next) week(?:end)?")
_SOMEONE = cue(r"(?:\w+,? ){0,2}(?:he|hes|she|shes|his|her|him)")
_PERSON = cue(rf"(?:my|our) (?:\w+ )?(?:{PEOPLE})")
_ASIDE = cue(r"[\w-]+, (?:which|whom?|where) (?:i|we) [^,.?]+")  # "Does lithium, which I take, clash with tea?"
# A question, and how a bare answer to it would open as a whole sentence.
_ASKED = [
    (r"\b(?:what|when|who)(?:s| is| are) your ([\w -]+)", r"My \1 is "),
    (r"\bwhere (?:do you live|are you (?:based|living))", "I live in "),
    (r"\b(?:where do you work|who do you work for)", "I work at "),
    (r"\bwhat do you do\b", "I work as "),
    (r"\bhow old are you", "I am "),
]
_FACT_TYPES: dict[str, FactType] = {"preference": "preference", "goal": "goal"}
_ENTRY_KINDS: dict[str, EntryKind] = {"preference": "preference", "lesson": "lesson", "fact": "fact", "goal": "fact"}
_ONLY_SIGNALS = content_of("ever future reference forward every remember note rule general standing default lesson")
_ASKING = re.compile(
    r"(?i)^(?:(?:can|could|would|will) (?:you|u) (?!mind)(?:please |pls )?|(?:remember|note|keep in mind) that )"
)


def memories_in(turn: Exchange, earlier: Sequence[Exchange], embedder: Embedder) -> list[Statement]:
    """Give the statements of a turn that tell something, each with what it needs in order to make sense alone."""
    before = earlier[-1] if earlier and not turn.opens_session else Exchange(0)
    statements = read_turn(turn, earlier, embedder)
    replied = [said for said in statements if said.speaker == turn.speakers.assistant]
    opened = [said for said in statements if said not in replied]
    return _standing_alone(opened, before.assistant, before.user) + _standing_alone(
        replied, turn.user, before.assistant
    )


def text_of(memory: Statement) -> str:
    """Give a memory as it is stored."""
    return f"{memory.lead} {memory.said}".strip()


def lifetime_of(memory: Statement) -> Kind:
    """Say how long a memory holds. An allergy is a preference to the reader, but it does not fade as a taste does."""
    if memory.chances["passing"] >= _SURELY_PASSING:
        return "transient"
    if memory.kind == "preference" and _TASTE.search(memory.text):
        return "preference"
    if memory.kind == "goal":
        return "goal"
    return "other" if memory.certainty < SURE and _SOON.search(memory.text) else "profile"


def facts_in(memory: Statement, embedder: Embedder) -> list[StatedFact]:
    """Give the facts of a memory. What lasts, and no key says in full, is kept in the speaker's own words."""
    memory = _as_an_answer(memory, embedder)
    text = memory.text
    found = claims(text, embedder)
    single = [fact for fact in found if fact.is_single]
    if memory.certainty < SURE or not _is_about_the_user(memory):
        may_matter = memory.certainty >= UNSURE or memory.chances["detail"] >= SURE
        changed = [fact for fact in single if has_one_value(fact.key) and memory.certainty and memory.gives_a_new_value]
        found = (single if may_matter else changed) + people_named(text, embedder)
    elif any(_says_more(clause, found) for clause in clauses(text)):
        note = text_of(memory) if points_back(text) else text
        found = [*single, as_a_note(note.rstrip("."), _FACT_TYPES.get(memory.lasting_kind, "profile"))]
    certainty = _HEDGED if HEDGES.search(normal(text)) else round(max(memory.certainty, SURE), 2)
    return [replace(fact, certainty=certainty) for fact in found]


def candidates_in(turns: Sequence[Exchange], earlier: Sequence[Exchange], embedder: Embedder) -> list[Candidate]:
    """Give all that the turns may teach a mental model, oldest first. `earlier` are the turns just before them."""
    found = lessons_from_calls(turns, earlier)
    every = [*earlier, *turns]
    for place, turn in enumerate(turns, len(earlier)):
        before = every[max(place - PLAY_TURNS, 0) : place]
        found += _told_in(turn, before, embedder) + confirmed_remedy(turn, before[-EARLIER_TURNS:], embedder)
    days = {turn.position: turn.when for turn in turns}
    return sorted((replace(new, when=days[new.turns[-1]]) for new in found), key=lambda new: new.turns[-1])


def typed_lesson(text: str, embedder: Embedder) -> Candidate:
    """Make a candidate of what the user typed in order to have it kept. Only its kind is left to decide."""
    kind = "query" if SQL.match(text) else _ENTRY_KINDS[statement_of(text, embedder).lasting_kind]
    return Candidate(kind, text, (), 1, text, told=True)


def _standing_alone(statements: list[Statement], heard: str, said_before: str) -> list[Statement]:
    """Make the memories of one message, which answers the message `heard` and follows its sender's `said_before`."""
    found: list[Statement] = []
    question, last_kept = _question_in(heard), None
    for before, statement in zip([None, *statements], statements, strict=False):
        new = _what_it_tells(statement, may_be_pasted=len(statements) > SHORT_MESSAGE)
        answers = not before and bool(question) and _is_an_answer(statement, question)
        if not new or not (answers or content_of(new.said) or (before and before.asks and speaks_of_self(new.said))):
            continue
        if answers:
            new = replace(new, lead=f"{cut(question, _LONGEST_LEAD)} —")
        elif _leans(new.said) and before and before is last_kept:
            new = _joined(found.pop(), new) if len(text_of(found[-1]) + new.said) < _LONGEST_MEMORY else new
        elif _leans(new.said):
            new = replace(new, lead=cut(before.text if before else _subject(new.said, said_before), _LONGEST_LEAD))
        found.append(new)
        last_kept = statement
    return _most_telling([memory for memory in found if not says_nothing(text_of(memory))])


def _what_it_tells(statement: Statement, may_be_pasted: bool) -> Statement | None:
    """Give the part of a statement that could be a memory. A question or a paste has none, unless it names someone."""
    if wanted := to_remember(statement.said):
        return replace(statement, said=wanted, chances={**statement.chances, "passing": 0})
    if "," not in statement.text and names_no_topic(statement.text):
        return None
    if statement.asks and (aside := _ASIDE.search(statement.text)):
        return replace(statement, said=aside[0])
    names_someone = _PERSON.search(statement.text) and not is_question(statement.said)
    is_pasted = may_be_pasted and statement.chances["material"] >= _PLAINLY and language_of([statement.text]) == ENGLISH
    if not statement.text or ((statement.asks or is_pasted) and not names_someone):
        return None
    return statement if _KEPT_OPENING.match(statement.said) else replace(statement, said=statement.text)


def _joined(first: Statement, second: Statement) -> Statement:
    """Make one memory of two sentences. It is as lasting as the surer of them."""
    surer = max(first, second, key=lambda statement: statement.certainty)
    return replace(first, said=f"{first.said} {second.said}", chances=surer.chances)


def _most_telling(found: list[Statement]) -> list[Statement]:
    """Of a long message, keep the memories that are likeliest to last, and those whose words it does not repeat."""
    times = Counter(stem for memory in found for stem in content_of(memory.said))

    def worth(memory: Statement) -> float:
        rare = sum(times[stem] == 1 and not stem.isdigit() for stem in content_of(memory.said))
        return min(rare, 3) / 3 + memory.certainty - memory.chances["chatter"]

    best = sorted(found, key=worth, reverse=True)[:MOST_PER_MESSAGE]
    return [memory for memory in found if memory in best]


def _leans(sentence: str) -> bool:
    """Say whether a sentence means little without the one before."""
    is_fragment = len(content_of(sentence)) <= 4 and not re.match(r"(?i)the .* (?:is|are) ", sentence)
    return points_back(sentence) or (is_fragment and not speaks_of_self(sentence))


def _question_in(heard: str) -> str:
    """Give the last thing that the other speaker asked, unless it was only "anything else?"."""
    asked = [text for text in pieces(heard)[-3:] if text.endswith("?")]
    return next((without_filler(text) for text in reversed(asked) if content_of(text) or "you" in text[:12]), "")


def _is_an_answer(statement: Statement, question: str) -> bool:
    """Say whether a statement needs the question in order to be understood."""
    said, content = statement.said, content_of(statement.text)
    if not content and not _YES_OR_NO.match(said):
        return False
    if _YES_OR_NO.match(said) or points_back(statement.text) or not speaks_of_self(said):
        return True
    return len(content) <= 2 and content.isdisjoint(content_of(question))


def _subject(sentence: str, message: str) -> str:
    """Give the sentence of the speaker's last message that names the "he" or "she" of this one."""
    people = [without_filler(old) for old in own_words(message) if _PERSON.search(old) and not is_question(old)]
    return people[-1] if people and _SOMEONE.match(normal(sentence)) else ""


def _as_an_answer(memory: Statement, embedder: Embedder) -> Statement:
    """Make a whole sentence of a bare answer, since "Porto" says nothing without "Where do you live?"."""
    if not (speaks_of_self(memory.text) or _YES_OR_NO.match(memory.said)):
        for wording, opening in _ASKED:
            if asked := re.search(wording, normal(memory.lead)):
                answer = re.sub(r"(?i)^(?:it'?s|it is|that'?s|in|at) ", "", memory.text)
                return statement_of(asked.expand(opening) + answer, embedder)
    return memory


def _says_more(clause: str, facts: list[StatedFact]) -> bool:
    """Say whether a clause tells what no fact holds, as "im priya, 20, doing pharmacy" does after its first comma."""
    own = " ".join(f"{fact.key} {fact.value}" for fact in facts if fact.clause == clause)
    return bool(content_of(clause.partition(", ")[2] if own else clause) - content_of(own))


def _is_about_the_user(memory: Statement) -> bool:
    """A fact speaks of the user or to the assistant. Any other sentence must leave the reader in no doubt."""
    if memory.lasting_kind == "lesson":
        return speaks_of_self(memory.text)
    return is_personal(memory.text) or memory.certainty >= _PLAINLY or memory.lasting_kind == "fact"


def _told_in(turn: Exchange, before: Sequence[Exchange], embedder: Embedder) -> list[Candidate]:
    """Make a candidate of each thing that the user tells. One that is not to be an entry says why."""
    statements = [said for said in read_turn(turn, before, embedder) if said.speaker != turn.speakers.assistant]
    follows_a_request = bool(before) and any(map(is_request, own_words(before[-1].user)))
    found = []
    for previous, statement in zip([None, *statements], statements, strict=False):
        text = _as_an_entry(statement.text)
        if previous and _needs(statement, previous):
            text = f"{_as_an_entry(previous.text)}. {text}"
        if not content_of(text) - _ONLY_SIGNALS or (follows_a_request and is_elliptical(statement.text)):
            continue  # after a request, "make that three" is about that request
        kind, certainty = _ENTRY_KINDS[statement.lasting_kind], statement.certainty
        if statement.kind == "feedback" and before:
            kind, certainty = "feedback", statement.chances["feedback"]
        candidate = Candidate(kind, text, (turn.position,), certainty, statement.said, told=True)
        if certainty >= SURE:
            found.append(candidate)
        elif statement.may_correct or not (statement.asks or statement.kind == "chatter"):
            found.append(replace(candidate, told=statement.may_correct, why_not=_why_not(statement)))
    return found


def _needs(statement: Statement, previous: Statement) -> bool:
    """Say whether a rule says too little without the sentence before, as "Do it that way every time" does."""
    says_little = len(content_of(statement.text) - _ONLY_SIGNALS) < 2 and is_instruction(statement.text)
    points = points_back(statement.text) or "that" in statement.text
    return says_little and points and not (previous.asks or figures_in(previous.text))


def _why_not(statement: Statement) -> str:
    if statement.certainty >= UNSURE:
        return NOT_SURE
    return "It reads as a one-time fact or request" if statement.certainty else "It holds for this time only"


def _as_an_entry(text: str) -> str:
    """Word a statement as an entry: "can you not use emojis pls" becomes "Do not use emojis"."""
    text = re.sub(r"(?i)^not\b(?= \w+ )", "do not", rest) if (rest := _ASKING.sub("", text)) != text else text
    text = without_closing(text)
    return text[:1].upper() + text[1:] if text.split(" ")[0].replace("'", "").isalpha() else text
