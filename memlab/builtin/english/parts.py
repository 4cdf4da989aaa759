"""Cutting a sentence into parts that each tell one thing, so that one can be forgotten and the others stay.

A part may lean on the one before it. In "i like tea and coffee", the part "coffee" means "i like coffee".
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest
from typing import Literal

from memlab.base.text import sentences
from memlab.builtin.english.cues import speaks_of_self
from memlab.builtin.english.personal import LABEL, OTHERS, gives, is_person
from memlab.builtin.english.sentences import LONGEST_PIECE, NOT_AFTER_A_LINK
from memlab.builtin.english.vocabulary import content_of

GAP = "… "
"""It stands for the words that a part leans on, where those are not certain."""

_VERBS = (
    "live|work|study|studie|have|play|speak|drive|like|love|hate|enjoy|prefer|own|take|go|goe|do|doe|use|want|need|eat"
    "|drink|run|swim|cycle|teach|teache|earn|support|volunteer|rent|owe|pay|keep|wear|read|write|sing|cook|train|walk"
    "|show|answer|reply|avoid|suggest|dislike|cost|start|open|get|got|went|grew|bought|left|moved|failed|passed"
)
_ADVERBS = r"(?:(?:\w+ly|also|now|still|just|always|never|often|not|do(?:es)? ?n[o'’]?t|can['’]?t|please) )*"
_BE = "am|is|are|was|were"
_SPEAKER = r"i|i['’]?m|i['’]?ve"
_PRONOUNS = rf"{_SPEAKER}|we|you|they|(?:we|you|they)['’][rv]e|(?:he|she|it)(?:['’]?s)?|user"
_VERB = re.compile(
    rf"{_ADVERBS}(?!(?:{_PRONOUNS}) |\w+ (?:is|are|was) )"
    rf"(?:(?:{_VERBS})s? |(?:{_BE}|has|had|can|will) |\w+ (?:an?|my|our|the) |\w+ed (?:in|at|to|from) )",
    re.I,
)
_STATE = re.compile(
    rf"{_ADVERBS}(?:(?:allergic|scared|afraid|from|born|based|aged|\w+ing (?:in|at|as|for)|studying|learning|doing) "
    r"|(?:vegan|vegetarian|veggie|diabetic|dyslexic|single|married|pregnant|retired|left.handed)\b)",
    re.I,
)
_SUBJECT = re.compile(
    rf".*?(?:\b(?:{_PRONOUNS})(?= \w)|\w(?= (?:{_BE}|has|have|had|will|(?:{_VERBS})s) \S)"
    rf"|\b(?:{OTHERS})(?: \w+)??(?= (?!called|named)\w+(?:s|ed) ))",
    re.I,
)
# What the items of a list share, after their subject: "is allergic to", "really like", "work at".
_TO = "to|of|in|at|on|for|about|as|from|into|with"
_AFTER_BE = re.compile(rf" (?:(?:{_BE}) )?{_ADVERBS}(?:(?:\w+ )?(?:{_TO}) |called |named |got |\w+ing )?", re.I)
_AFTER_A_SUBJECT = re.compile(rf" ?{_ADVERBS}(?:ha(?:ve|s) (?=got))?\w+ (?:(?:{_TO}) )?", re.I)
_HAS_ITS_VERB = re.compile(r"(?:\bi['’]?(?:m|ve)|['’](?:s|re|ve)|\b(?:it|s?he)s|:)$", re.I)
_MAYBE = re.compile(r"\b(?:will|would|might|should|can|how|if|when|(?:used|going|want|hope|plan|need) to)\b", re.I)

_ADDS = r"and|nd|n|&|\+|but|or|plus|then|as well as"
_JOINT = re.compile(
    rf"(; |,? (?:{_ADDS})(?: also| then)? (?:btw )?"
    r"|,? (?:so|because|cos|though|while|also|btw) | [-–—] |, (?!who|which)|,? (?=(?:who|which) )"
    rf"|(?<=\w[.!?]) (?=(?:{_PRONOUNS}|my|our|the) )"  # a full stop after a figure or a short word
    r"|(?<=\d{3}) (?=[a-z]+ is \w)"
    rf"|(?<=\w){NOT_AFTER_A_LINK}(?<!\bme) (?=(?:i['’]?m|i (?:am|{_VERBS})|my (?:\w+ ){{1,2}}is) \w))",
    re.I,
)
_GOES_ON = re.compile(r" (?=(?:from|living|studying|working) )", re.I)
_INTRODUCTION = re.compile(r"\b(?:i['’]?m|i am|my name is) (?:an? [\w ]+|\d\d|(?P<name>\w+))$|^\d\d$", re.I)
_PERSON = (
    rf"(?:(?:my|our|his|her|an?) )?(?:\w+ )??(?:{OTHERS})s?(?: called| named)?(?: (?P<called>\w+))??|(?P<name>\w+)"
)
_COMPANY = re.compile(rf" (?:with|near|for|from) (?:{_PERSON})(?=[.!]?$| (?:{_TO}|every|last|next|this) )", re.I)
_OCCASION = re.compile(r" (?:for|after|before|during) (?:my|our) [^.!]+(?=[.!]?$)", re.I)
_TOGETHER = re.compile(rf"(?P<key>\w+: |)(?:me and )?(?P<who>{_PERSON})(?: and (?:i|me))? (?={_VERB.pattern})", re.I)
_AGE = re.compile(r"(?<=\ba )\d\d[ -]?(?:years?[ -]old|yo) (?=\w)", re.I)
_NAME_AND_AGE = re.compile(r"\b(?:i['’]?m|i am) (\w+)(?= \d\d\b)", re.I)
_AFTER_A_FIGURE = re.compile(r"\d\w*(?: (?:an?|per) \w+)?(?= (?:at|as|from|working) \D+$)", re.I)
_LONGEST_ITEM, _LONGEST_SUBJECT = 3, 5  # words


@dataclass(frozen=True)
class Phrase:
    """A part of a sentence that tells one thing."""

    joint: str
    """What joins it to the part before. The first part of a sentence has none."""
    said: str
    meant: str
    """With the words that it leans on."""
    kind: Literal["clause", "leaning", "aside"] = "clause"
    """A clause has a subject of its own. An aside is a phrase such as "with my flatmate tom"."""
    is_certain: bool = True

    @property
    def alone(self) -> str:
        """The part as it reads once the one before it is gone. No words are put into the user's mouth."""
        return self.meant if self.is_certain else GAP + self.said


def parts_in(text: str) -> list[Phrase]:
    return [part for sentence in sentences(text) for part in parts_of(LABEL.sub("", sentence))]


@lru_cache(maxsize=4000)
def parts_of(sentence: str) -> tuple[Phrase, ...]:
    (_, first), *others = _cut(_speaker_first(sentence))
    parts = [Phrase("", first, first)]
    for (joint, said), following in zip_longest(others, [said for _, said in others[1:]]):
        list_goes_on = following is not None and not _is_clause(following)
        if part := _next_part(parts[-1], joint, said, list_goes_on):
            parts.append(part)
        else:
            parts[-1] = replace(parts[-1], said=parts[-1].said + joint + said, meant=parts[-1].meant + joint + said)
    return tuple(piece for part in parts for piece in _without_insets(part))


def joined(parts: list[Phrase]) -> str:
    """Put neighbouring parts together again."""
    return parts[0].meant + "".join((part.joint or " ") + part.said for part in parts[1:])


def _cut(sentence: str) -> list[tuple[str, str]]:
    """Cut a sentence wherever a new part may begin, and give each piece with the joint before it."""
    sentence = _NAME_AND_AGE.sub(lambda who: f"{who[0]}," if is_person(who[1]) else who[0], sentence)
    found, pieces = [], ["", *_JOINT.split(sentence)]
    for joint, said in zip(pieces[::2], pieces[1::2], strict=True):
        who, *more = _GOES_ON.split(said, maxsplit=1)
        found += [(joint, who), (" ", more[0])] if more and _introduces(who) else [(joint, said)]
    return found


def _speaker_first(sentence: str) -> str:
    """Turn "me and tom live in leeds" into "i live in leeds with tom", of which either half can go."""
    found = _TOGETHER.match(sentence)
    if not (found and " and " in found[0] and _names_a_person(found)):
        return sentence
    rest = re.sub(r"^are\b", "am", sentence[found.end() :])
    end = next((joint.start() for joint in _JOINT.finditer(rest)), len(rest.rstrip(".!")))
    return f"{found['key']}i {rest[:end]} with {found['who']}{rest[end:]}"


def _next_part(before: Phrase, joint: str, said: str, list_goes_on: bool) -> Phrase | None:
    """Make a part of what follows a joint, unless it only completes the part before."""
    link = joint.strip(", ").lower().partition(" ")[0]
    subject = _subject_of(before.meant)
    if link == ";" or len(before.meant) > LONGEST_PIECE or (link in ("and", "but") and re.match(r"(?i)i['’m ]", said)):
        return Phrase(joint, said, said)
    if _is_clause(said) or re.match(r"(?i)(?:who|which) ", said):
        return None if _only_leads_in(before.said, subject, joint) else Phrase(joint, said, said)
    if subject is None or not re.match(rf"(?i)(?:{_ADDS}|also)? ", joint.lstrip(", ") or " "):
        return None
    if found := _lead_of_a_predicate(before.meant, subject, joint, said):
        return Phrase(joint, said, f"{found[0]} {said}".strip(), "leaning", found[1])
    if joint == ", " and not list_goes_on and before.kind == "clause" and not subject.endswith(":"):
        return None  # "i have a dog, a labrador" is no list
    return _item(before.meant, subject, joint, said)


def _only_leads_in(said: str, subject: str | None, joint: str) -> bool:
    """Whether it tells nothing apart from the clause after it: "As for my salary, ..." or "Money is fine, ..."."""
    if subject is None:
        return not said.endswith((".", "!", "?"))
    return joint == ", " and not speaks_of_self(said) and not content_of(said[len(subject) :])


def _lead_of_a_predicate(before: str, subject: str, joint: str, said: str) -> tuple[str, bool] | None:
    """Give the words that go before "allergic to nuts" or "work at lidl", and whether they are certain."""
    is_speaker = bool(re.search(rf"(?i)\b(?:{_SPEAKER}|my name)$", subject))
    be = re.match(rf" (?:{_BE})\b", before[len(subject) :])
    says_what_i_am = is_speaker and bool(be or subject.lower().endswith("m")) and not before[-1:].isdigit()
    if (_STATE.match(said) and " or " not in joint) or (says_what_i_am and re.match(r"\d\d\W*$|\d\d years|an? ", said)):
        return ("im", True) if is_speaker else (subject + (be[0] if be else ""), bool(be) or not subject)
    if _VERB.match(said):
        return _lead_of_a_verb(before, subject, is_speaker)
    if joint == ", " and any(map(is_person, _INTRODUCTION.findall(before))):  # "im noor, second year medic"
        return "im", False
    if len(said.split()) > _LONGEST_ITEM and not re.match(r"(?i)(?:an?|the|two|three|\d+) ", said):
        return f"{subject} {GAP}", False
    return None


def _lead_of_a_verb(before: str, subject: str, is_speaker: bool) -> tuple[str, bool]:
    if maybe := _MAYBE.search(before):  # "i want to visit york and work at lidl"
        return before[: maybe.end()], False
    if subject.endswith(":") and not _VERB.match(before[len(subject) + 1 :]):  # "home: york and cycle to work"
        return "", False
    return "i" if is_speaker and subject != "I" else subject, True


def _item(before: str, subject: str, joint: str, said: str) -> Phrase:
    """Make a part of the next item of a list."""
    company = _company_in(before)
    if company and company.end() == len(before) and _company_in(f" with {said}"):  # "with my mum and dad"
        return Phrase(joint, said, f"{company[0].split()[0]} {said}", "aside", is_certain=False)
    rest = before[len(subject) :]
    has_its_verb = _HAS_ITS_VERB.search(subject) or re.match(rf" (?:{_BE}) ", rest)
    shared = (_AFTER_BE if has_its_verb else _AFTER_A_SUBJECT).match(rest)
    lead = subject + (shared[0] if shared else " ")
    # After "i work at tesco on mondays", one word may go with either "at" or "on".
    is_certain = " " in said or not re.search(rf" (?:{_TO}) ", before[len(lead) :])
    return Phrase(joint, said, lead + (said if is_certain else GAP + said), "leaning", is_certain)


def _without_insets(part: Phrase) -> list[Phrase]:
    """Take out what a part tells in passing: with whom, where or for what, and the age in "im a 19 year old nurse"."""
    if part.kind == "aside":
        return [replace(part, joint=" ", said=part.meant)]
    if (age := _AGE.search(part.said)) and _introduces(part.meant.replace(age[0], "").rstrip(".!")):
        return [_less(part, age[0]), Phrase(", ", age[0].strip(), f"im {age[0].strip()}", "leaning")]
    if (figure := _AFTER_A_FIGURE.search(part.said)) and gives(part.meant, "salary"):  # "i earn 24k at the council"
        where = part.said[figure.end() :]
        return [_less(part, where), Phrase(" ", where.strip(), where.strip(), "aside", is_certain=False)]
    # With a figure, as in "i use 4412 for my locker", the phrase says what the figure is, and so is no second thing.
    company = _company_in(part.said) or (None if re.search(r"\d", part.said) else _OCCASION.search(part.said))
    subject = company and _subject_of(part.meant[: part.meant.rfind(company[0])] + " it")
    if not company or subject is None or re.search(rf"(?i)(?:\b(?:{_BE}|i['’]?m)|:)$", part.said[: company.start()]):
        return [part]
    whose = subject if re.search(rf"(?i)\b(?:{OTHERS}|he|she|it|they)s?\b", subject) else ""
    host, stop = _less(part, company[0]), part.said[len(part.said.rstrip(".!")) :]
    host = replace(host, said=host.said.removesuffix(stop), meant=host.meant.removesuffix(stop))
    return [host, Phrase(" ", company[0].strip() + stop, (whose + company[0]).strip(), "aside", is_certain=False)]


def _less(part: Phrase, inset: str) -> Phrase:
    return replace(part, said=part.said.replace(inset, "", 1), meant=part.meant.replace(inset, "", 1))


def _subject_of(text: str) -> str | None:
    """Give the words before a text's verb. A note such as "Likes tea" has none, and a text with no verb gives None."""
    found, label = _SUBJECT.match(text), re.match(r"[\w ]{1,40}:(?= )", text)
    if label and not (found and found.end() > label.end()):
        return label[0]
    if _VERB.match(text) or _STATE.match(text):
        return ""
    return found[0] if found else None


def _is_clause(text: str) -> bool:
    subject = _subject_of(text)
    if subject:
        return len(subject.split()) <= _LONGEST_SUBJECT
    return bool(re.match(r"(?i)(?:my|our|his|her)(?: \S+){3}", text))


def _introduces(text: str) -> bool:
    """Whether it says who the user is, so that "from leeds" after it is a second thing about them."""
    found = _INTRODUCTION.search(text)
    return bool(found and (not found["name"] or is_person(found["name"])))


def _company_in(text: str) -> re.Match[str] | None:
    return next((found for found in _COMPANY.finditer(text) if _names_a_person(found)), None)


def _names_a_person(found: re.Match[str]) -> bool:
    """ "My sister jess" is a person, and "my dog food" is not."""
    name = found["name"] or found["called"]
    return not name or bool(re.search(r"(?i)\b(?:called|named) ", found[0])) or is_person(name)
