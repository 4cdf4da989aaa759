"""Forgetting, as the built-in engine does it: what a request names, and taking that out of turns and texts."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from memlab.base.text import sentences
from memlab.builtin.english.commands import doubtful_requests, forget_requests, with_requests_as
from memlab.builtin.english.parts import Phrase, joined, parts_in, parts_of
from memlab.builtin.english.personal import LABEL
from memlab.builtin.topics import Topic
from memlab.conversation.context import Exchange

__all__ = ["Topic", "doubtful_requests", "forget_requests"]

Unwanted = Callable[[str], bool]
"""It tells whether a text holds anything that is to go. `text_without` finds which parts those are."""

_A_PERSON = re.compile(r"(?:he|hes|she|shes|his|her|who)\b|.*\b(?:him|her)\W*$", re.IGNORECASE)
_A_THING = re.compile(r"(?:it|its|they|theyre|their|that|thats|which)\b", re.IGNORECASE)
_STOPS = (".", "!", "?")
_ASKED = "Forget that."
_REPLACES = re.compile(r"\b(?:now|new|instead)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Chosen:
    """A topic, with the parts of a preview that the user ticked or unticked. Their choice decides first."""

    topic: Unwanted
    take: Collection[str] = ()
    keep: Collection[str] = ()

    def __call__(self, text: str) -> bool:
        return bool(going(text, self))

    def decide(self, part: str, line: str, goes: bool) -> bool:
        for said in (part, line):
            if _is_among(said, self.keep):
                return False
            if _is_among(said, self.take):
                return True
        return goes


def _is_among(said: str, items: Collection[str]) -> bool:
    said = said.rstrip(".")
    return any(said == item.rstrip(".") or said.endswith(f": {item.rstrip('.')}") for item in items)


def spared(text: str, unwanted: Unwanted) -> bool:
    """Whether the user chose to keep it, so that it does not go along with what it follows from."""
    return isinstance(unwanted, Chosen) and text in unwanted.keep


def text_without(text: str, unwanted: Unwanted) -> str:
    """Give a text without its unwanted parts, and without those that go on about them ("It is 4417")."""
    lines = []
    for line in text.split("\n"):
        judged = _judged(line, unwanted)
        if not any(goes for _, goes in judged):
            lines.append(line)
        elif kept := _what_stays(judged):
            lines.append(line.removesuffix(LABEL.sub("", line)) + kept)
    return "\n".join(lines)


def going(text: str, unwanted: Unwanted) -> list[str]:
    """List the parts that `text_without` takes, each as it reads alone."""
    return [part.alone for line in text.split("\n") for part, goes in _judged(line, unwanted) if goes]


def _what_stays(judged: list[tuple[Phrase, bool]]) -> str:
    """Join the parts that stay. One that leaned on a part that went gets the words that it shared."""
    text, in_sentence, leans_on_a_gap = "", False, False
    for part, goes in judged:
        in_sentence = in_sentence and bool(part.joint)
        if goes:
            leans_on_a_gap = leans_on_a_gap or part.kind != "aside"
            if in_sentence and part.said.endswith(_STOPS) and not text.endswith(_STOPS):
                text += part.said[-1]
        else:
            joint = " and " if leans_on_a_gap and part.joint == " " and part.kind == "leaning" else part.joint
            text += (joint if in_sentence else " ") + (part.alone if leans_on_a_gap else part.said)
            in_sentence, leans_on_a_gap = True, False
    return text.strip()


def _judged(line: str, unwanted: Unwanted) -> list[tuple[Phrase, bool]]:
    """Give each part of a line, and whether it goes."""
    if isinstance(unwanted, Topic) and not unwanted(line):  # most lines need not be taken apart
        return []
    said = LABEL.sub("", line)
    if isinstance(unwanted, Chosen):
        by_topic = _judged(line, unwanted.topic) or _judged(line, lambda _: False)
        return [(part, unwanted.decide(part.alone, said, goes)) for part, goes in by_topic]
    by_sentence = [list(parts_of(sentence)) for sentence in sentences(said)]
    found = [part for own in by_sentence for part in own]
    named = [goes for own in by_sentence for goes in _named(own, unwanted)]
    if not any(named) and unwanted(line):
        named = [True] * len(found)
    return _with_those_that_go_on(found, named)


def _named(parts: list[Phrase], unwanted: Unwanted) -> list[bool]:
    """Tell which parts are unwanted. If none is so alone, as with "fish and chips", the fewest neighbours are."""
    named = [unwanted(part.meant) for part in parts]
    if any(named) or len(parts) < 2 or not unwanted(joined(parts)):
        return named
    start, end = 0, len(parts)
    while end - start > 2 and unwanted(joined(parts[start : end - 1])):
        end -= 1
    while end - start > 2 and unwanted(joined(parts[start + 1 : end])):
        start += 1
    return [start <= number < end for number in range(len(parts))]


def _with_those_that_go_on(parts: list[Phrase], named: list[bool]) -> list[tuple[Phrase, bool]]:
    """A part goes if its pronoun means what went: "he" for the last part, and "it" for the last but asides."""
    judged, person_went, thing_went = [], False, False
    for part, goes in zip(parts, named, strict=True):
        goes = goes or (person_went and bool(_A_PERSON.match(part.meant)))
        goes = goes or (thing_went and bool(_A_THING.match(part.meant)))
        judged.append((part, goes))
        person_went, thing_went = goes, thing_went if part.kind == "aside" else goes
    return judged


def turn_without(exchange: Exchange, unwanted: Unwanted, before: Exchange | None = None) -> Exchange:
    """Give a turn without what is unwanted, or the same object. A reply goes with the message that it may repeat."""
    asked = sentences(before.assistant)[-1:] if before and before.position == exchange.position - 1 else []
    answers = bool(asked) and asked[0].endswith("?") and not exchange.opens_session and unwanted(asked[0])
    user = text_without(_without_the_answer(exchange.user) if answers else exchange.user, unwanted)
    if user != exchange.user:
        return replace(exchange, user=user, tools=(), assistant="")
    tools = tuple(call for call in exchange.tools if not unwanted(f"{call.name} {call.args} {call.result}"))
    assistant = text_without(exchange.assistant, unwanted)
    same = tools == exchange.tools and assistant == exchange.assistant
    return exchange if same else replace(exchange, tools=tools, assistant=assistant)


def _without_the_answer(message: str) -> str:
    """Take out a message's first clause, which answers the question before it."""
    first, *others = sentences(message) or [""]
    parts = list(parts_of(first))
    second = next((number for number, part in enumerate(parts) if number and part.kind == "clause"), len(parts))
    return " ".join([joined(parts[second:]), *others] if parts[second:] else others)


def turns_without(exchanges: list[Exchange], unwanted: Unwanted) -> list[Exchange]:
    """Give the turns without what is unwanted. Every turn keeps its place, even one of which nothing is left."""
    kept, cut = [], False
    for before, turn in zip([None, *exchanges], exchanges, strict=False):
        if cut and before and _is_next_step(turn, before):  # a turn's later steps go with its message, as a reply does
            kept.append(replace(turn, tools=(), assistant=""))
        else:
            kept.append(turn_without(turn, unwanted, before))
            cut = kept[-1].user != turn.user
    return kept


def _is_next_step(step: Exchange, before: Exchange) -> bool:
    unanswered = before.mid_turn or not before.assistant
    return unanswered and not (step.user or step.opens_session) and step.position - before.position <= 1


def things_told(text: str) -> list[str]:
    """List the things that a text tells, each as it reads alone."""
    return [part.alone for part in parts_in(text) if part.said]


def things_lost(text: str, left: str) -> list[str]:
    """List the things that a text tells, and what is left of it does not."""
    stayed = {thing.rstrip(".") for thing in things_told(left)}
    return [thing for thing in things_told(text) if thing.rstrip(".") not in stayed]


def topics_asked_for(message: str, known: Callable[[], Iterable[str]]) -> list[Topic]:
    """Give what a message plainly asks to have forgotten. `known` gives the earlier texts, which may name it."""
    return [Topic.named(words, known()) for words in forget_requests(message)[0]]


def request_taken_back(message: str) -> str:
    """Give a message as it would have been without its requests to forget."""
    return forget_requests(message)[1]


def without_requests(exchange: Exchange) -> Exchange:
    """A request to forget names its topic, as do the reply and often the sentences around it: none is kept."""
    names, rest = forget_requests(exchange.user)
    if not names:
        return exchange
    topics = [Topic.named(name, [rest]) for name in names]

    def unwanted(text: str) -> bool:
        return text == _ASKED or (not _REPLACES.search(text) and any(topic(text) for topic in topics))

    marked = with_requests_as(exchange.user, _ASKED)  # so that "It is 4417" after a request goes with it
    return replace(exchange, user=text_without(marked, unwanted), tools=(), assistant="")
