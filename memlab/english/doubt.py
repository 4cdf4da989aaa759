"""When two statements may clash, though their words do not prove it. A doubt is shown, and never deletes."""

import re
from difflib import SequenceMatcher

from memlab.english.contradiction import is_elliptical
from memlab.english.cues import cue, has
from memlab.english.vocabulary import PEOPLE
from memlab.english.wording import FIGURE, Wording, kind_of_value

OPPOSED = "They say different things about what may be one thing"
WHICH = "The later one changes something, but it is not plain which entry"
_CHANGED = "The later one reads as a change"
# The nearness in meaning from which a doubt is raised, by how much else speaks for it.
_AFTER_A_CHANGE, _ON_ONE_SUBJECT = 0.3, 0.5
_SOMEONE_ELSE = cue(rf"^(?:my|our) (?:\w+ )?({PEOPLE})(?:'s \w+| (?!is\b)\w+)")
_HOLDS_A_ROLE = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)? is (?:the|my|our) ")
_NUMBERED = re.compile(r"(?i)(?:the )?([a-z]+) (\d+) [a-z]")


def doubt(before: Wording, after: Wording, nearness: float) -> str:
    """Why the two may clash; empty if nothing suggests it."""
    old, new = set(before.topic), set(after.topic)
    if (after.adds and not after.denied) or not (before.content and after.words) or _two_things(before, after):
        return ""
    if is_elliptical(after.text) and new and new <= old:
        return WHICH
    if after.may_change and nearness >= _AFTER_A_CHANGE - 0.1 * bool(old & new and after.hints_change):
        return _CHANGED
    was, now = set(before.content), set(after.content)
    if before.denied == after.denied and (was <= now or now <= was):
        return ""  # one only says more than the other
    choices = {kind_of_value(value) for value in was - now} & {kind_of_value(value) for value in now - was} - {
        "",
        FIGURE,
    }
    # Two that each begin with a word that the other lacks are about two things: "staging" and "production".
    one_subject = _subject(before) in new or _subject(after) in old or bool(_HOLDS_A_ROLE.match(before.text))
    figures = FIGURE in before.frame and FIGURE in after.frame
    alike = one_subject or (before.directs and after.directs and not figures) or (figures and len(old & new) > 1)
    return OPPOSED if nearness >= (_AFTER_A_CHANGE if choices else _ON_ONE_SUBJECT if alike else 1) else ""


def _subject(said: Wording) -> str:
    """The first thing that it names, which in an order comes after the verb."""
    return "".join(said.topic[has("command", said.text.removeprefix("Always ")) :][:1])


def _two_things(before: Wording, after: Wording) -> bool:
    """Whether they plainly speak of different people, or say the like of different things."""
    people = [found and found[1].lower() for found in map(_SOMEONE_ELSE.match, (before.text, after.text))]
    if people[0] != people[1] and (all(people) or all(has("own", said.text[:4]) for said in (before, after))):
        return not any(who and who in said.text for who, said in zip(people, (after, before), strict=True))
    one, other = _NUMBERED.match(before.text), _NUMBERED.match(after.text)
    if (
        one
        and other
        and one[1] == other[1]
        and one[2] != other[2]
        and not before.directs
        and not has("own", before.text)
    ):
        return True  # room 12 and room 14
    # A change alters one part of a sentence. If a noun differs as well as the value, it is another matter.
    old, new = ([word for word in said.frame if word != "not"] for said in (before, after))
    edits = [edit for edit in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if edit[0] != "equal"]
    swaps_a_word = (
        len(edits) == 1 and edits[0][0] == "replace" and edits[0][2] - edits[0][1] == edits[0][4] - edits[0][3] == 1
    )
    if not swaps_a_word or (before.directs and edits[0][1] == 0) or (before.denied and after.may_change):
        return False
    return before.denied != after.denied or bool(before.values and after.values and before.values != after.values)
