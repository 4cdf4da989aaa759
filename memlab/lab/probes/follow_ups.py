"""The probes that a chat already has: the user's later messages that ask about something said earlier."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from math import log

from memlab.base.text import mentions, sentences
from memlab.builtin.asking import asks, asks_for_a_fact, details_in, gives_away, recalls, subject_of, touches
from memlab.builtin.marking import content_words, is_about
from memlab.conversation.scenario import Part, Probe, Scenario, Turn

KIND = "follow-up"
_LONGEST_MESSAGE, _LONGEST_PLAIN_QUESTION, _LONGEST_SENTENCE = 600, 160, 500
_REPLY_READ, _EARLIER_READ = 200, 6000
"""Characters. A reply gives its answer first, and what follows may wander back to anything."""
_COMMONEST_WORD, _SENTENCES_TRIED, _FEW_TURNS = 200, 3, 3


@dataclass(frozen=True)
class _Sentence:
    position: int
    part: Part
    sentence: str


def follow_ups(scenario: Scenario) -> list[Probe]:
    """Give each follow-up as a probe whose question is the message itself, due after the turn before it."""
    earlier, found, turns = _Earlier(), [], scenario.turns
    for position, turn in enumerate(turns):
        may_ask = len(turn.user) <= _LONGEST_MESSAGE and not turn.tools  # a tool may have fetched the answer anew
        if may_ask and (asked_about := _asked_about(turn.user, turn.assistant[:_REPLY_READ], position, earlier)):
            said, answer = asked_about
            probe = Probe(
                question=turn.user,
                answers=(answer or said.sentence,),
                evidence=(f"{turns[said.position].id}.{said.part}",),
                kind=KIND,
                after=turns[position - 1].id,
                generated=True,
                match="words" if answer else "rubric",
            )
            found.append(probe)
        earlier.add(position, turn)
    return found


def own_turn(probe: Probe, scenario: Scenario, positions: dict[str, int]) -> int | None:
    """Give the position of the turn whose message this follow-up is. One that was reworded is a plain question."""
    if probe.kind != KIND or probe.after not in positions:
        return None
    position = positions[probe.after] + 1
    is_its_message = [turn.user for turn in scenario.turns[position : position + 1]] == [probe.question]
    return position if is_its_message else None


def as_probe(scenario: Scenario, question: str, answer: str = "") -> Probe:
    """Make a probe of a question that is asked at the end. With no answer, the closest sentence is looked for."""
    if answer.strip():
        return Probe(question=question, answers=(answer,))
    earlier, turns = _Earlier(), scenario.turns
    for position, turn in enumerate(turns):
        earlier.add(position, turn)
    subject = subject_of(question)
    said = next((said for said in earlier.best(subject, ()) if is_about(said.sentence, subject)), None)
    if said is None:
        return Probe(question=question, answers=(), match="rubric")
    evidence = (f"{turns[said.position].id}.{said.part}",)
    return Probe(question=question, answers=(said.sentence,), evidence=evidence, match="rubric")


def _asked_about(message: str, reply: str, position: int, earlier: "_Earlier") -> tuple[_Sentence, str] | None:
    """Find the earlier sentence that a message asks about, and the answer in it, which the logged reply repeats."""
    own = sentences(message)
    question = " ".join(sentence for sentence in own if asks(sentence) or recalls(sentence))
    if any(recalls(text) and any(map(asks, own[n : n + 2])) for n, text in enumerate(own)):
        return _pointed_to(question, message, reply, earlier)
    if len(message) <= _LONGEST_PLAIN_QUESTION and any(map(asks_for_a_fact, own)) and reply:
        return _settled_before(question, message, sentences(reply)[0], position, earlier)
    return None


def _pointed_to(question: str, message: str, reply: str, earlier: "_Earlier") -> tuple[_Sentence, str] | None:
    """Find the sentence for a message that points back in so many words. It may have no short answer."""
    subject = subject_of(question)
    fitting = earlier.best(subject, subject_of(reply) - content_words(message))
    is_short = len(message) <= _LONGEST_PLAIN_QUESTION
    # "You mentioned a dish. How is it made?" needs the earlier sentence, but no detail of that is the answer.
    wants_a_detail = is_short or any(asks(text) and recalls(text) for text in sentences(question))
    for said in fitting if wants_a_detail else ():
        is_close = is_about(said.sentence, subject) or (is_short and touches(question, said.sentence))
        answer = _repeated(said.sentence, message, reply, specific=not is_close)
        if answer and (is_close or is_short) and earlier.is_rare(answer):
            return said, answer
    return next(((said, "") for said in fitting if is_about(said.sentence, subject)), None)


def _settled_before(
    question: str, message: str, reply: str, position: int, earlier: "_Earlier"
) -> tuple[_Sentence, str] | None:
    """Find the sentence for a plain question. Most ask something new, so its reply must open with an old detail."""
    subject = subject_of(question)
    for said in earlier.best(subject, subject_of(reply) - content_words(message)):
        is_close, by_user = is_about(said.sentence, subject), said.part == "user"
        if said.position < position - 1 and (is_close or (by_user and touches(question, said.sentence))):
            answer = _repeated(said.sentence, message, reply, specific=not (is_close and by_user))
            if earlier.is_rare(answer) and (by_user or is_about(said.sentence, subject_of(reply))):
                return said, answer
    return None


def _repeated(sentence: str, message: str, reply: str, specific: bool) -> str:
    """Give the best detail of the sentence that the reply has, and the message has not."""
    details = [*details_in(sentence, specific), *details_in(reply, specific)]
    both = (text for text in details if mentions(sentence, text) and mentions(reply, text))
    return next((text for text in both if not gives_away(message, text)), "")


class _Earlier:
    """The sentences so far, by their words."""

    def __init__(self) -> None:
        self._with_word: defaultdict[str, list[_Sentence]] = defaultdict(list)
        self._count = 0

    def add(self, position: int, turn: Turn) -> None:
        texts: dict[Part, str] = {"user": turn.user, "assistant": turn.assistant}
        for part, text in texts.items():
            for sentence in sentences(text[:_EARLIER_READ]):
                if len(sentence) <= _LONGEST_SENTENCE:
                    self._count += 1
                    for word in content_words(sentence):
                        self._with_word[word].append(_Sentence(position, part, sentence))

    def best(self, subject: Iterable[str], reply: Iterable[str]) -> list[_Sentence]:
        """Give the sentences with the most rare words of the question and of its reply; of equals, the first said."""
        scores: defaultdict[_Sentence, float] = defaultdict(float)
        for word in (*sorted(subject), *sorted(reply)):
            holders = self._with_word.get(word, [])
            for said in holders if len(holders) <= _COMMONEST_WORD else ():
                scores[said] += log(1 + self._count / len(holders))
        ranked = sorted(scores, key=lambda said: (-scores[said], said.position, said.part != "user"))
        telling = (said for said in ranked if details_in(said.sentence) and not recalls(said.sentence))
        return list(islice(telling, _SENTENCES_TRIED))

    def is_rare(self, detail: str) -> bool:
        """Tell whether few turns have the detail. One that is said all over is repeated by chance."""
        turns = [{said.position for said in self._with_word.get(word, [])} for word in content_words(detail)]
        return bool(turns) and len(set.intersection(*turns)) <= _FEW_TURNS
