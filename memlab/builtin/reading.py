"""The built-in learner. No model writes anything, so a mental model's entries are picked from the turns themselves."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memlab.builtin.english.cues import is_instruction, is_request
from memlab.builtin.english.directions import directions
from memlab.builtin.english.vocabulary import content_of
from memlab.builtin.english.voice import PLAY_TURNS, in_role_play, own_words, two_people
from memlab.builtin.english.wording import is_elliptical
from memlab.builtin.extraction.candidates import Candidate, EntryKind
from memlab.builtin.extraction.figures import figures_in
from memlab.builtin.extraction.remedies import confirmed_remedy
from memlab.builtin.extraction.statements import SURE, UNSURE, Statement, points_back, read, statement_of, telling_reply
from memlab.builtin.extraction.tool_lessons import SQL, lessons_from_calls
from memlab.conversation.context import Exchange
from memlab.models.embeddings import Embedder

__all__ = [
    "EARLIER_TURNS",
    "UNSURE",
    "Candidate",
    "EntryKind",
    "candidates_in",
    "directions",
    "figures_in",
    "own_words",
    "two_people",
    "typed_lesson",
]

EARLIER_TURNS = 3
NOT_SURE = "It may or may not be meant to last"

_KINDS: dict[str, EntryKind] = {"preference": "preference", "lesson": "lesson", "fact": "fact", "goal": "fact"}
_ONLY_SIGNALS = content_of("ever future reference forward every remember note rule general standing default lesson")
_ASKING = re.compile(
    r"(?i)^(?:(?:can|could|would|will) (?:you|u) (?!mind)(?:please |pls )?|(?:remember|note|keep in mind) that )"
)
_CLOSING = re.compile(r"(?i)(?:,? (?:please|pls|thanks|thx|though|okay|lol|btw|by the way))?[\s.!?,;]*$")


def candidates_in(turns: Sequence[Exchange], earlier: Sequence[Exchange], embedder: Embedder) -> list[Candidate]:
    """All that the turns may teach, oldest first. `earlier` are the turns just before them."""
    found = lessons_from_calls(turns, earlier)
    every = [*earlier, *turns]
    for place, turn in enumerate(turns, len(earlier)):
        before = every[max(place - EARLIER_TURNS, 0) : place]
        playing = in_role_play(old.user for old in every[max(place - PLAY_TURNS, 0) : place])
        found += _told_in(turn, before, embedder, playing) + confirmed_remedy(turn, before, embedder)
    days = {turn.position: turn.when for turn in turns}
    return sorted((replace(new, when=days[new.turns[-1]]) for new in found), key=lambda new: new.turns[-1])


def typed_lesson(text: str, embedder: Embedder) -> Candidate:
    """What the user typed in order to have it kept. Only its kind is left to decide."""
    kind = "query" if SQL.match(text) else _KINDS[statement_of(text, embedder).lasting_kind]
    return Candidate(kind, text, (), 1, text, told=True)


def _told_in(turn: Exchange, before: Sequence[Exchange], embedder: Embedder, playing: bool) -> list[Candidate]:
    statements = read(turn.user, embedder, telling_reply(turn, before[-1] if before else None), playing)
    follows_a_request = bool(before) and any(map(is_request, own_words(before[-1].user)))
    found = []
    for previous, statement in zip([None, *statements], statements, strict=False):
        text = _as_an_entry(statement.text)
        if previous and _needs(statement, previous):
            text = f"{_as_an_entry(previous.text)}. {text}"
        if not content_of(text) - _ONLY_SIGNALS or (follows_a_request and is_elliptical(statement.text)):
            continue  # after a request, "make that three" is about that request
        kind, certainty = _KINDS[statement.lasting_kind], statement.certainty
        if statement.kind == "feedback" and before:
            kind, certainty = "feedback", statement.chances["feedback"]
        if certainty >= SURE:
            found.append(Candidate(kind, text, (turn.position,), certainty, statement.said, told=True))
        elif statement.may_correct or not (statement.asks or statement.kind == "chatter"):
            candidate = Candidate(kind, text, (turn.position,), certainty, statement.said, told=statement.may_correct)
            found.append(replace(candidate, why_not=_why_not(statement)))
    return found


def _needs(statement: Statement, previous: Statement) -> bool:
    """Whether a rule says too little without the sentence before, as "Do it that way every time" does."""
    says_little = len(content_of(statement.text) - _ONLY_SIGNALS) < 2 and is_instruction(statement.text)
    points = points_back(statement.text) or "that" in statement.text
    return says_little and points and not (previous.asks or figures_in(previous.text))


def _why_not(statement: Statement) -> str:
    if statement.certainty >= UNSURE:
        return NOT_SURE
    return "It reads as a one-time fact or request" if statement.certainty else "It holds for this time only"


def _as_an_entry(text: str) -> str:
    """ "can you not use emojis pls" becomes "Do not use emojis"."""
    text = re.sub(r"(?i)^not\b(?= \w+ )", "do not", rest) if (rest := _ASKING.sub("", text)) != text else text
    text = _CLOSING.sub("", text)
    return text[:1].upper() + text[1:] if text.split(" ")[0].replace("'", "").isalpha() else text
