"""A statement's keys and values, such as `home: Leeds`. The reader has already decided that it is worth keeping."""

import re
from dataclasses import dataclass, replace

from memlab.base.text import STOP_WORDS, words
from memlab.builtin.classifier import sort_of
from memlab.builtin.english.cues import cue, is_question, normal, speaks_of_self, without_closing, without_filler
from memlab.builtin.english.sentences import clauses
from memlab.builtin.english.times import needs_its_day, tells_when
from memlab.builtin.english.vocabulary import PEOPLE, content_of, stems_of
from memlab.conversation.lifetimes import FactType
from memlab.models.embeddings import Embedder

_ADVERBS = r"(?:(?:really|actually|currently|recently|finally|absolutely|just|now|still|also|already|been) )*"
_I = rf"(?:(?:i|we)(?:'?m|'?ve|'?re| am| are| have)? )?{_ADVERBS}"
_I_AM = rf"(?:i'?m|i am) {_ADVERBS}"
_JOB = r"(?:started|got|took|accepted|have) (?:a |my )?(?:new |part.time |full.time )?(?:job|role)"

# Keys that have one value at a time, each with a wording that gives it.
_SINGLE = [
    ("name", r"(?:my name(?:'?s| is)|name'?s|(?:you can )?call me|i go by|i'?m|i am) ([^\W\d]+(?: [^\W\d]+)?)(?:$|,)"),
    ("address", _I + r"(?:live|living|moved) (?:at|to|on) ((?:\w+ ){1,3}(?:road|street|lane|avenue|close))\b"),
    ("home", _I + r"(?:live|living|based|settled)(?: (?:at|on) [\w ]+?)? in (.+)"),
    ("home", _I + r"(?:moved|relocated)(?: house| back| over| here)?(?: from [\w ]+?)? to (.+)"),
    ("employer", _I + rf"(?:work|working|{_JOB})(?: as an? [\w -]+?)? (?:at|for) (.+)"),
    ("job", _I + rf"(?:work|working|{_JOB}) as (.+?)(?: at .*)?$"),
    ("age", rf"(?:{_I_AM}|i {_ADVERBS}turned )(\d\d)(?: years old| now| today| last \w+)?$"),
    ("car", _I + r"drive (an? (?:(?! at | for | on ).)+)$"),
]
# Keys that can have many values at once: the type, the key, a wording that gives it, and how to say it again.
_MANY: list[tuple[FactType, str, str, str]] = [
    ("profile", "no longer", r"(?:no longer|(?:don'?t|do not)(?=.* any ?more))", "I no longer"),
    ("profile", "allergic to", "allergic to", "I am allergic to"),
    ("goal", "goal", r"(?:(?:want|hope|plan|aim) to|(?=training for |saving for |learning ))", "My goal is"),
    ("preference", "dislikes", r"(?:hate|dislike|can'?t stand|(?:don'?t|do not) like)", "I dislike"),
    ("preference", "prefers", "prefer", "I prefer"),
    ("preference", "likes", "(?:like|love|enjoy)", "I like"),
    ("profile", "speaks", "speak", "I speak"),
    ("profile", "plays", "play", "I play"),
    ("profile", "has", r"(?:have got|got|have|own)(?= an? | \d| two | three )", "I have"),
]
_SAID_AS = {"home": "I live in", "employer": "I work at", "job": "I work as", "car": "I drive"}
_SAID_AS |= {key: opening for _, key, _, opening in _MANY}
_SAID_BY_KEYS = frozenset(stems_of("live work call like love enjoy hate prefer want drive years old name really"))
_SETTING = re.compile(
    r"(?:(?P<whose>my|our|the) |(?=fav|b(?:irth)?day))(?:new |current )?(?P<key>[\w'-]+(?: [\w'-]+){0,4}?)"
    rf"(?: is| are| (?:has |was |got )?(?:changed|moved) to) {_ADVERBS}(?:called |named )?(?P<value>.+)",
    re.IGNORECASE,
)
_RELATIVE = re.compile(rf"(?:my|our) (?:new )?((?:[\w-]+ )??(?:{PEOPLE}))(?:'?s name)?,? (.+)", re.IGNORECASE)
_NAMED = cue(rf"(?:my|our) ({PEOPLE}),? ([^\W\d]+)")
_ONLY_ONE = cue(r"wife|husband|partner|spouse|girlfriend|boyfriend|boss|manager|doctor|dentist|therapist|landlord")
_ONE_VALUE = cue(r"favou?rite .+|(?:home|city|age|birthday|(?<!mail )address|size|type|zone|pronouns)$")
_TAIL = re.compile(
    r"(?i),| (?:with|since|because|and|but|now|these days|last|this|next|for|as|after|yesterday|today|recently|"
    r"instead|any ?more|too)\b"
)
_SHORT_FORMS = {r"\bfav(?:e|orite)?\b": "favourite", r"\bbday\b": "birthday"}
_LONG_AGO = cue(r"(?:19|20)\d\d|years ago|when i was|as a (?:child|kid|teenager)|back then")
_LONGEST_VALUE = 4  # words; a longer one is a statement, which is better kept whole


@dataclass(frozen=True)
class StatedFact:
    """A key and its value, as a statement gives them."""

    type: FactType
    key: str
    """Where several values can be true at once, each has its own key: `likes (tea)`, `likes (coffee)`."""
    value: str
    clause: str = ""
    """The words that it was read from."""
    certainty: float = 1.0

    @property
    def label(self) -> str:
        return self.key.partition(" (")[0]

    @property
    def is_single(self) -> bool:
        return self.key == self.label


def claims(text: str, embedder: Embedder) -> list[StatedFact]:
    """Give the keys and values that a text states, clause by clause."""
    found = []
    of_the_speaker = True
    for clause in clauses(text):
        said = re.sub(r"(?i)^(?:update|correction|now|these days|i think)[,:]? ", "", without_filler(clause))
        # In "My parents retired and live in York", the second clause has the first one's subject.
        if re.match(r"(?:i|im|ive|we|my|our|the)\b", normal(said)):
            of_the_speaker = not re.match(r"(?:my|our|the) (?!name)", normal(said))
        elif not of_the_speaker:
            continue
        if not is_question(said):
            found += [replace(fact, clause=clause) for fact in _read(without_closing(said), embedder)]
    return found


def people_named(text: str, embedder: Embedder) -> list[StatedFact]:
    """Find the people whom a text names in passing, as "a poem for my wife Sara" does."""
    named = [found for found in _NAMED.finditer(text) if found[2].lower() not in STOP_WORDS]
    return [_person(found[1].lower(), found[2]) for found in named if sort_of(found[2], embedder) == "person"]


def as_a_note(text: str, fact_type: FactType = "profile") -> StatedFact:
    """Make a fact of a statement that has no key, in its own words."""
    return _one_of_many(fact_type, "note", text)


def has_one_value(key: str) -> bool:
    """Say whether nobody has two at once. Someone may well have two jobs, two names or two email addresses."""
    return bool(_ONE_VALUE.search(key))


def as_sentence(key: str, value: str, beside: str = "") -> str:
    """Put a fact as its owner might have said it. It says "the" for "my" if the sentence `beside` it does."""
    label = key.partition(" (")[0]
    whose = "The" if normal(without_filler(beside)).startswith("the ") else "My"
    if label in ("note", "asked to remember") or value.endswith((".", "!")) or speaks_of_self(value.partition(" ")[0]):
        return value
    return f"{_SAID_AS.get(label, f'{whose} {label} is')} {value}"


def says_only(text: str, facts: str) -> bool:
    """Say whether a text says no more than these facts, written as keys and values, do."""
    return set(stems_of(text)) <= _SAID_BY_KEYS.union(stems_of(facts))


def _read(clause: str, embedder: Embedder) -> list[StatedFact]:
    """Give the facts of one clause, by the first kind of wording that fits it."""
    single: dict[str, StatedFact] = {}
    for key, wording in _SINGLE:
        if (found := re.match(wording, clause, re.IGNORECASE)) and (fact := _single(key, found, embedder)):
            single.setdefault(key, fact)
    if single:
        return list(single.values())
    for fact_type, key, wording, _ in _MANY:
        if found := re.match(rf"(?=i|we|allergic|love|hate){_I}{wording} ?\b(.+)", clause, re.IGNORECASE):
            value = re.sub(r"(?i),? (?:too|as well|any ?more|now)$", "", found[1])
            is_a_value = content_of(value) and len(value.split()) <= _LONGEST_VALUE
            return [_one_of_many(fact_type, key, value)] if is_a_value else []
    if found := _RELATIVE.match(clause):
        return [_relative(found[1].lower(), found[2], embedder)]
    return _setting(clause)


def _single(key: str, found: re.Match[str], embedder: Embedder) -> StatedFact | None:
    """A vague value, such as "a small flat", gets a key of its own, so that it replaces no town or employer."""
    value = _TAIL.split(found[1])[0]
    if not words(value):
        return None
    plain = words(value)[0] not in STOP_WORDS
    if key == "name":
        announced = re.match(r"(?:my )?name|i go by", normal(found[0]))  # "call me crazy" gives no name
        is_a_name = plain and (announced or sort_of(value, embedder) == "person")
        return StatedFact("profile", key, value) if is_a_name else None
    if key == "home":
        plain = plain and sort_of(value, embedder) != "thing" and not _LONG_AGO.search(found[1])
        if not plain and re.search(r"(?i)\bmoved\b", found[0]):
            return None  # people move to Android, too
    if key in ("home", "employer") and not plain:
        return _one_of_many("profile", key, found[1])
    return StatedFact("profile", key, value)


def _relative(who: str, rest: str, embedder: Embedder) -> StatedFact:
    named = re.fullmatch(r"(?i)is (called |named )?((?:\w+\.? )?\w+)(?: now)?", rest)
    if named and (named[1] or sort_of(named[2], embedder) == "person"):
        return _person(who, named[2])
    return _one_of_many("relationship", who, rest)


def _person(who: str, name: str) -> StatedFact:
    if _ONLY_ONE.fullmatch(who):
        return StatedFact("relationship", who, name)
    return _one_of_many("relationship", who, name)


def _setting(clause: str) -> list[StatedFact]:
    """Read a clause such as "My locker code is 7351". A remark, as in "My birthday is next week", gives no value."""
    if not (found := _SETTING.match(clause)):
        return []
    key, value = found["key"].lower(), re.sub(r"(?i) now$", "", found["value"])
    for short, in_full in _SHORT_FORMS.items():
        key = re.sub(short, in_full, key)
    has_figure = any(letter.isdigit() for letter in value)
    if (found["whose"] or "").lower() != "the" and (has_one_value(key) or key.endswith(("email", "username"))):
        own_words = words(re.sub(r"(?i)^(?:on )?the (?=\d)", "", value))[has_figure:]
        is_a_value = (STOP_WORDS - {"of"}).isdisjoint(own_words) and not needs_its_day(value)
    else:
        is_a_value = has_figure or tells_when(value) or needs_its_day(value)
    if not is_a_value or len(stems_of(value)) > _LONGEST_VALUE:
        return []
    return [StatedFact("preference" if "favourite" in key else "profile", key, value)]


def _one_of_many(fact_type: FactType, label: str, value: str) -> StatedFact:
    qualifier = " ".join([word for word in words(value) if stems_of(word)][:6])
    return StatedFact(fact_type, f"{label} ({qualifier})", value)
