"""The one reconciler: what a new statement does to those that a memory holds, whoever proposes the change.

A statement is replaced only by a later one that is plainly about the same thing and cannot be true beside it. That is
decided from the words alone. Nearness in meaning only guesses, so the most that it can do is raise a doubt.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal
from weakref import WeakKeyDictionary

from memlab.base.files import digest
from memlab.base.text import canonical
from memlab.builtin.classifier import sort_of
from memlab.builtin.english.cues import cue, speaks_of_self
from memlab.builtin.english.sentences import clauses
from memlab.builtin.english.times import needs_its_day
from memlab.builtin.english.vocabulary import PEOPLE, SMALL_TALK, content_of, stems_of
from memlab.builtin.english.wording import FIGURE, Wording, is_elliptical, kind_of_value, wording
from memlab.builtin.extraction.claims import StatedFact, as_sentence, claims, has_one_value, says_only
from memlab.models.embeddings import Embedder

__all__ = ["as_sentence", "says_only"]

NEW_VALUE, WITHDRAWN = "A later statement gave it a new value", "A later statement withdrew it"
PROPOSED = "The model takes the later one to replace the earlier, but they do not plainly clash"
OPPOSED = "They say different things about what may be one thing"
_CHANGED = "The later one reads as a change"
_WHICH = "The later one changes something, but it is not plain which entry"

# The nearness in meaning from which a doubt is raised, by how much else speaks for it.
_LOOSE, _NEAR, _CLOSE, _CLOSEST = 0.2, 0.4, 0.5, 0.67
_LONGEST_STATEMENT = 8  # words that carry meaning; a longer one is talk, which goes on without contradicting itself
_IMPLIED = frozenset(stems_of("use include add"))
_LIGHT = frozenset(stems_of("own use user say eat drink play train live work plan learn drive"))
_PERSON = cue(PEOPLE)
_SUBJECT = re.compile(r"(the [\w -]+?) (?:is|are) ")
_PRESENTS = cue(r"(?:(?:please|always) )*(?:use|show|give|answer|reply|write|report)")  # in one way at a time
# What stands before a figure that is set, and is not just a name ("room 12") or one of several ("open on Friday").
_SETS = r"is|costs?|within|under|at most|more than|up to|every|^(?:keep|round|limit) .* to"
_SETS_NOW = rf"{_SETS}|are|(?:is|are)(?: now)? (?:at|on|in|due(?: on| by)?)|(?:start|open|close|end)s? at|of|to"
_GIVES_UP = re.compile(
    r"(?:i|we)(?:ve| have)? (?:just )?(?:(?P<sold>sold)|(?:gave|given) up(?: on)?|quit|left|(?:moved|dropped) out of) "
    r"(?!an? |one |some )(?P<what>.+?)(?: (?:last|this|yesterday|today|now)\b.*)?$"
)
_CLAIMS: WeakKeyDictionary[Wording, list[StatedFact]] = WeakKeyDictionary()
"""An entry is compared with every new statement, but read once."""


@dataclass(frozen=True)
class Said:
    text: str
    when: datetime | None = None


@dataclass(frozen=True)
class Verdict:
    """What the later of two statements does to the earlier."""

    relation: Literal["unrelated", "repeats", "replaces", "doubt"]
    why: str = ""
    """It quotes neither statement, so that forgetting one leaves no trace of it here."""
    rest: str = ""
    """What is still true of a statement that is replaced in part."""
    if_alone: bool = False
    """It is plain only while no other entry could be meant."""
    nearness: float = 1.0
    held_is_later: bool = False
    """The new statement has the earlier date, so it is the one that is replaced or in doubt."""

    @property
    def removes(self) -> bool:
        """Say whether nothing of the earlier statement is still true."""
        return self.relation == "replaces" and not self.rest

    @property
    def corrects(self) -> bool:
        """Say whether the new statement is plainly meant to change the held one, even if it is not plain how."""
        return not self.held_is_later and (self.relation == "replaces" or self.why in (_CHANGED, _WHICH))


def reconcile(held: Sequence[Said], new: Said, embedder: Embedder) -> dict[int, Verdict]:
    """Give the verdicts on the held statements that the new one bears on, by their place. The later date wins.

    Of several doubts only the likeliest is given.
    """
    found = {}
    for place, old in enumerate(held):
        if is_later(old.when, new.when):
            found[place] = replace(compare(new.text, old.text, embedder), held_is_later=True)
        else:
            found[place] = compare(old.text, new.text, embedder)
    plain = {place: verdict for place, verdict in found.items() if verdict.relation in ("replaces", "repeats")}
    if sum(verdict.relation == "replaces" for verdict in plain.values()) > 1:
        return {n: replace(v, relation="doubt", why=_WHICH, rest="") if v.if_alone else v for n, v in plain.items()}
    doubts = sorted((verdict.nearness, place) for place, verdict in found.items() if verdict.relation == "doubt")
    return plain or {place: found[place] for _, place in doubts[-1:]}


def is_later(one: datetime | None, other: datetime | None) -> bool:
    """Say whether one date is after another. Without both, it is not, and so the later arrival wins."""
    return bool(one and other and one > other)


def compare(old: str, new: str, embedder: Embedder, proposed: bool = False) -> Verdict:
    """Say what a later statement does to an earlier one.

    `proposed` means that a model says that it replaces it, which counts as much as the word "now" does.
    """
    before, after = wording(old), wording(new)
    if (before.words, before.refused, before.past) == (after.words, after.refused, after.past):
        return Verdict("repeats")
    if plain := _by_wording(before, after, proposed) or _by_keys(before, after, embedder):
        return plain
    nearness = float(embedder.english(before.text) @ embedder.english(after.text))
    if proposed:
        return Verdict("doubt", PROPOSED, nearness=nearness)
    if nearness >= _nearness_for_doubt(before, after):
        return Verdict("doubt", _CHANGED if after.may_change else OPPOSED, nearness=nearness)
    return Verdict("unrelated", nearness=nearness)


def compare_values(key: str, old: str, new: str, said: str, embedder: Embedder) -> Verdict:
    """Say what a new value, given in the words `said`, does to the one that its key has."""
    sentence = wording(said)
    if wording(old).words == wording(new).words:
        return Verdict("repeats")
    if sentence.adds or " (" in key:
        return Verdict("unrelated")
    if key not in (fact.key for fact in claims(said, embedder)):  # a model chose the key, so its words stand in
        said = as_sentence(key, f"{new} now" if sentence.hints_change else new)
    if not sentence.limited and compare(as_sentence(key, old, said), said, embedder).removes:
        return Verdict("replaces", NEW_VALUE)
    return Verdict("doubt", "They give different values for the same thing, and both might be true")


def fingerprint(text: str) -> str:
    """Give a digest that two statements share if one only repeats the other."""
    said = wording(text)
    return digest(*said.words, "", *said.refused) if said.words else digest(text)


def keys_set_by(text: str, embedder: Embedder) -> list[str]:
    """List the keys with one value at a time, such as `home`, to which a statement gives a value."""
    return [fact.key for fact in claims(wording(text).said, embedder) if fact.is_single]


def may_be_a_change(text: str) -> bool:
    return wording(text).may_change


def covers(text: str, original: str) -> bool:
    """Say whether `text` says all that `original` does, so that nothing is lost if it stands for it."""
    kept, old = wording(text), wording(original)
    same_sign = ("not" in kept.words) == ("not" in old.words) and set(kept.refused).isdisjoint(old.content)
    return same_sign and content_of(" ".join(old.content)) - _LIGHT <= content_of(" ".join(kept.content))


def gist(lesson: str) -> str:
    """Give what a tool call's lesson teaches. Its figures, and the error that the mistake got, make no difference."""
    lesson = re.sub(r"^([\w.-]+ with .+? failed) \(.*\)(; .+ worked)", r"\1\2", lesson)
    return re.sub(r"\d{2,}", "0", lesson.casefold())


def is_from_a_call(entry: str) -> bool:
    return bool(re.match(r"[\w.-]+(?: with .*)? (?:failed \(|found nothing)", entry))


def _by_wording(before: Wording, after: Wording, proposed: bool) -> Verdict | None:
    if after.adds or after.limited or not before.content or before.words[0] in ("it", "he", "she", "they", "this"):
        return None
    old, new = ([word for word in side.words if word not in _IMPLIED and word != "not"] for side in (before, after))
    if before.denied != after.denied:
        opposite = old == new and before.past == after.past and not (before.limited or needs_its_day(after.text))
        return Verdict("replaces", "A later statement says the opposite") if opposite else None
    if before.denied:
        return None
    if _refuses(before, after):
        return Verdict("replaces", "A later statement names it as what no longer holds")
    return _by_value(before, after, proposed)


def _refuses(before: Wording, after: Wording) -> bool:
    """Say whether the later one is the earlier with one thing put for another: "tea instead of coffee"."""
    old, new = set(before.content) - _IMPLIED, set(after.content) - _IMPLIED
    refused = set(stems_of(" ".join(after.refused))) - new
    same_setting = before.words[:1] == after.words[:1] and len(new - old) <= len(refused)
    return bool(refused) and old - new == refused and (same_setting or (after.hints_change and bool(old & new)))


def _by_value(before: Wording, after: Wording, proposed: bool) -> Verdict | None:
    """Give a verdict if the two differ in just one value, of one kind."""
    changed = [(was[0], now[0]) for was, now in zip(before.values, after.values, strict=False) if was != now]
    if len(before.values) != len(after.values) or len(changed) != 1 or len(set(map(kind_of_value, changed[0]))) != 1:
        return None
    if not _is_set(changed[0][1], after, proposed or after.hints_change):
        return None
    if before.frame == after.frame:
        return Verdict("replaces", NEW_VALUE)
    return Verdict("replaces", NEW_VALUE, if_alone=True) if _shortens(before, after) else None


def _is_set(value: str, after: Wording, signalled: bool) -> bool:
    if after.states_change:
        return True
    if _PERSON.search(after.text) and not signalled:  # there may be two sons
        return False
    if kind_of_value(value) != FIGURE:
        return bool(_PRESENTS.match(after.text)) or (signalled and not speaks_of_self(after.text))
    setters = _SETS_NOW if signalled else _SETS
    return bool(re.search(rf"\b(?:{setters}) (?:now )?{re.escape(value[:6])}", canonical(after.text)))


def _shortens(before: Wording, after: Wording) -> bool:
    """Say whether the later one changes the same thing, named in fewer words."""
    is_simple = len(before.values) == 1 and len(before.clauses) == 1 and "and" not in before.words
    if not (is_simple and after.hints_change and set(after.topic) <= set(before.topic)):
        return False
    if is_elliptical(after.text):
        return bool(after.topic) or kind_of_value(after.values[0][0]) != FIGURE
    same_owner = ("my" in before.words) == ("my" in after.words) and not _PERSON.search(before.text)
    return same_owner and len(after.topic) >= (2 if after.states_change else 3)


def _by_keys(before: Wording, after: Wording, embedder: Embedder) -> Verdict | None:
    """Give the verdict that follows from the keys that the two give values to, such as where the speaker lives."""
    earlier = _claims(before, embedder)
    if not earlier:
        return None
    later = _claims(after, embedder)
    if later and {_gist(claim) for claim in later} <= set(map(_gist, earlier)) and not _rest(after.said, later):
        return Verdict("repeats")
    if after.adds or after.limited:
        return None
    rivals = _rivals(earlier, later)
    changed = [old for old, new in rivals if old.is_single and _takes_over(old, new, after, embedder)]
    gone = changed + [old for old in earlier if _withdraws(after, old)]
    if gone and (rest := _rest(before.said, gone)) != before.said:
        certain = gone == changed and all(has_one_value(claim.key) for claim in gone)
        return Verdict("replaces", NEW_VALUE if changed else WITHDRAWN, rest, if_alone=not certain)
    return Verdict("doubt", OPPOSED) if any([rivals, gone, _employers_differ(earlier, later)]) else None


def _employers_differ(earlier: list[StatedFact], later: list[StatedFact]) -> bool:
    """A vague one such as "a bakery" has its own key, since it may describe the known one. It may also be another."""
    old, new = ({_gist(claim) for claim in side if claim.label == "employer"} for side in (earlier, later))
    return bool(old and new and old != new)


def _rivals(earlier: list[StatedFact], later: list[StatedFact]) -> list[tuple[StatedFact, StatedFact]]:
    return [(old, new) for old in earlier for new in later if old.key == new.key and _gist(old) != _gist(new)]


def _claims(said: Wording, embedder: Embedder) -> list[StatedFact]:
    if (found := _CLAIMS.get(said)) is None:
        found = _CLAIMS[said] = claims(said.said, embedder) if speaks_of_self(said.text) else []
    return found


def _gist(claim: StatedFact) -> tuple[str, ...]:
    return claim.key, *wording(claim.value).words


def _takes_over(old: StatedFact, new: StatedFact, after: Wording, embedder: Embedder) -> bool:
    """Say whether a key's new value plainly leaves no room for its old one."""
    was, now = set(stems_of(old.value)), set(stems_of(new.value))
    if was < now or now < was:  # "Leeds" and "north Leeds" are both true
        return False
    if old.key == "home":  # someone who lives in Lisbon still lives in Portugal, and a firm's seat is no home
        was_wide, is_wide = (sort_of(claim.value, embedder) == "country" for claim in (old, new))
        return "based" not in after.text and (was_wide == is_wide or (after.may_change and is_wide))
    return has_one_value(old.key) or after.hints_change or bool(re.search(r"\b(?:my|our|a) new\b", after.text))


def _withdraws(after: Wording, claim: StatedFact) -> bool:
    """Say whether the speaker has given up or sold the very thing that the fact names."""
    for stop in filter(None, map(_GIVES_UP.match, after.clauses)):
        held = [stem for stem in stems_of(claim.value) if stem not in _LIGHT]
        ends = ("has", "car") if stop["sold"] else ("goal", "plays", "employer", "home")
        what = [stem for stem in stems_of(stop["what"]) if stem not in _LIGHT]
        if claim.label in ends and what and held[-len(what) :] == what and not re.search(r"\d| and ", claim.value):
            return True
    return False


def _rest(text: str, gone: Sequence[StatedFact]) -> str:
    """Give the text without these facts, or all of it where they cannot be taken out cleanly."""
    kept = []
    for clause in clauses(text):
        own = [claim for claim in gone if claim.clause == clause]
        besides = clause
        for claim in own:
            besides = re.sub(rf"(?: (?:at|for|as))? {re.escape(claim.value)}", "", besides)
        if not own or (own[0].key in ("employer", "job") and re.search(r" (?:as|at) \w", besides)):
            kept.append(besides)  # "a nurse at Mercy" is still a nurse
        elif len(content_of(besides) - content_of(f"{own[0].key} part time job") - _LIGHT) > 1:
            return text
    return " ".join(f"{part.rstrip('.,')}." for part in kept if content_of(part))


def _nearness_for_doubt(before: Wording, after: Wording) -> float:
    """Say how near in meaning the two must be for a possible conflict. At 1, they are taken never to conflict."""
    old, new = set(before.topic), set(after.topic)
    if (after.adds and not after.denied) or not (before.content and after.words) or _two_things(before, after):
        return 1
    if is_elliptical(after.text) and new and new <= old:
        return -1
    is_talk = max(len(old), len(new)) > _LONGEST_STATEMENT
    if not after.may_change:
        return 1 if is_talk else _nearness_without_a_change(before, after)
    if is_talk:
        return _CLOSE if old & new else 1
    return _LOOSE if old & new - _LIGHT - SMALL_TALK else _NEAR


def _nearness_without_a_change(before: Wording, after: Wording) -> float:
    was, now = set(before.content), set(after.content)
    only_says_more = before.denied == after.denied and (was <= now or now <= was)
    if only_says_more or before.past:
        return 1
    one, other = (_SUBJECT.match(side.text) for side in (before, after))
    if one and other and one[1] == other[1]:
        return _NEAR  # two answers to "where is it?"
    same_subject = set(before.topic[:1]) & set(after.topic) or set(after.topic[:1]) & set(before.topic)
    return _CLOSE if same_subject else _CLOSEST


def _two_things(before: Wording, after: Wording) -> bool:
    """Say whether they plainly speak of different people, or say the like of different things."""
    if before.denied and after.denied and len(set(before.topic) & set(after.topic) - _LIGHT - SMALL_TALK) < 2:
        return True  # two bans leave room for each other
    one, other = (set(_PERSON.findall(side.text[:30])) for side in (before, after))
    if one != other and one.isdisjoint(other) and all(speaks_of_self(side.text[:4]) for side in (before, after)):
        return True
    old, new = ([word for word in side.frame if word != "not"] for side in (before, after))
    swapped = [place for place, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]]
    if len(old) != len(new) or len(swapped) != 1:
        return False
    # A change alters one part of a sentence. If its subject, its sign or a value differs too, it is another matter.
    is_a_list = not after.may_change and re.search(r"\b(?:like|love|enjoy|hate|allergic|speak|play|keep)\b", after.text)
    return swapped == [0] or before.denied != after.denied or before.values != after.values or bool(is_a_list)
