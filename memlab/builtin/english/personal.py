"""Whom a clause is about, and which everyday detail of theirs it gives: a name, an age, a job.

Forgetting and the keyless chat both need this, since "im maya" shares no word with "my name".
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from memlab.base.text import STOP_WORDS
from memlab.builtin.classifier import sort_of
from memlab.builtin.english.cues import HELLO
from memlab.builtin.english.vocabulary import PEOPLE, content_of
from memlab.models.embeddings import Embedder
from memlab.models.tokens import TokenCounter

_PETS = "dog|cat|puppy|kitten|rabbit|hamster|guinea pig|parrot|budgie|tortoise|horse|goldfish|gecko|snake|ferret"
OTHERS = f"{PEOPLE}|{_PETS}|pet|mate"
_JOBS = (
    "nurse|teacher|engineer|developer|programmer|designer|manager|analyst|accountant|lawyer|chef|driver|consultant"
    "|technician|mechanic|doctor|dentist|vet|barista|waiter|waitress|cashier|electrician|plumber|scientist|librarian"
    "|pharmacist|architect|journalist|lecturer|paramedic|midwife|carer|cleaner|farmer|assistant|officer|tutor"
)
# A subject, in which "<others>" stands for other people where they may be meant. A note may leave its subject out.
_WHO = (
    r"(?:^(?=\w+(?:s|ed|ing)\b|born|grew)|\b(?:i|we|you|user|(?:<others>)(?: \w+)??) "
    r"(?:(?:am|is|are|was|ha(?:ve|s)|been|also|now|still|just|\w+ly) ){0,2}?)"
)
_IS = rf"{_WHO}(?:am|is|are) (?:\w+ly |also |now |still )?"
_REACHED = r"(?:^(?:number: )?|\b(?:me|us|i am|my number|write to|reached)\b\W*(?:(?:on|at|is) )?)"
# For each detail: its nouns, the other ways to ask for it, and the ways to give it without a noun.
_DETAILS = {
    "email": (r"e-?mail(?: address)?", "", rf"{_REACHED}[\w.+-]+@\w+\.\w"),
    "phone": (
        r"(?:phone|mobile|telephone|cell)(?: number)?",
        "my number$",
        rf"{_REACHED}\+?\d(?:[ ()-]?\d){{9,13}}\b",
    ),
    "name": ("name|nickname|surname", "who am i|who i am|am i called|call me", r"\bi go by|\b(?:i am|user is) called"),
    "age": (
        "age",
        "how old",
        rf"{_IS}\d\d?(?! ?[%:.\d]\d*\S| (?!and|now|years? old|i|my|from|btw)\w)\b|{_WHO}turned \d",
    ),
    "birthday": ("birthday|bday|date of birth", "when .*born", rf"{_WHO}born (?:on|in) (?:the )?(?:\d|\w+ \d)"),
    "origin": (
        "hometown|nationality",
        r"where .*\b(?:from|born|grow up|grew up)",
        rf"{_IS}from|{_WHO}(?:grew up|comes? from)",
    ),
    "home": (
        "address|home|location|city|town|postcode",
        r"(?:where|which|what) .*\b(?:live|lives|(?<!for a )living|based)",
        rf"{_WHO}(?:(?:lives?|living) (?:in|at|on|near|by)|based (?:in|at)"
        r"|moved (?:in)?to an? (?:\w+ )?(?:flat|house))\b",
    ),
    "job": (
        "job|employer|occupation|profession|career|workplace|work(?= is|:|$)",
        r"(?:where|who|what) .*\bworks?$|for a living|what (?:do |does )?(?:i|my \w+) do(?:es)?$",
        rf"{_WHO}teach(?:es)?\b|"
        rf"{_WHO}(?:works?|working) (?:at|as|for|in|part|full|nights|weekends)\b|{_IS}an? (?:\w+ )?(?:{_JOBS})\b",
    ),
    "salary": (
        "salary|income|wages?|pay",
        r"(?:how much|what) .*\b(?:earn|make)$",
        rf"{_WHO}(?:earns?|(?:am|get) paid)\b",
    ),
    "studies": (
        "degree|course|major|studies|subject",
        r"(?:where|what) .*\b(?:study|studying)$",
        rf"{_WHO}(?:stud(?:y|ies|ying)(?! in the| for| best| with)|majoring)\b"
        rf"|{_IS}(?:doing )?an? (?:\w+ ){{0,3}}(?:student|degree|course)\b",
    ),
    "car": ("car|vehicle", r"what .*\bdrive$", rf"{_WHO}drives? an?\b|\b(?:an?|the) (?:new )?car\b"),
    "pet": ("pets?", "", rf"\b(?:my|our|your|user|an?|two|three) (?:pet )?(?:{_PETS}|pet)s?\b|^(?:{_PETS}):"),
    "diet": ("diet", "", rf"{_IS}(?:an? )?(?:vegan|vegetarian|veggie|pescatarian)\b"),
    "allergy": ("allergy|allergies", r"what .*\ballergic to$", r"\ballerg(?:y|ies|ic)\b"),
    "medication": ("medications?|medicine|meds", "", r"\bprescri(?:bed|ption)|\d ?mg\b|\b(?:insulin|inhaler)\b"),
    "health": (
        "health|diagnosis|illness|condition",
        "",
        r"\bdiagnosed\b|\b(?:ha(?:ve|s)|my) (?:type \d )?(?:asthma|diabetes|epilepsy|adhd|arthritis|cancer|depression)",
    ),
}
_WHOSE = r"\b(?:my|our|your|user|<others>) (?:(?:own|new|old|current|full|first|last|home|work) )?"
_GIVES = {
    (detail, own): re.compile(rf"{_WHOSE}(?:{nouns})\b|^(?:{nouns})(?::| is\b)|{verbs}".replace("<others>", others))
    for detail, (nouns, _, verbs) in _DETAILS.items()
    for own, others in ((True, "(?!)"), (False, f"he|she|his|her|{OTHERS}"))
}
_MOVED_TO = re.compile(r"(?:^|\b(?:i|we|you|user) (?:\w+ )?)moved to (\w+)")
_ASKS = {
    detail: re.compile(rf"\b(?:{nouns}|{wordings or nouns})\b") for detail, (nouns, wordings, _) in _DETAILS.items()
}

LABEL = re.compile(r"^(?:- )?(?:\[[^]]*\] ?)?(?:(?:User|Assistant|Tool \w+|To do): )?")
_SOMEONES = re.compile(rf"(?=(?:\b(?:my|our|user'?s|an?) (?:\w+ )??|^)({OTHERS})s?\b)")
_CONTRACTED = {"im": "i am", "ive": "i have", "youre": "you are"}

_WORD = r"[\w@+'-]+(?:\.\w+)*"
_TITLE = r"(?:Mrs?|Ms|Miss|Dr|Prof)\.? "
_NAME = rf"(?P<name>(?-i:(?:{_TITLE})?(?=[A-Z0-9]){_WORD}(?: (?=[A-Z0-9]){_WORD}){{0,5}})|{_WORD})"
_INTRODUCTION = re.compile(
    rf"\b(?:i'?m|i am|(?:{HELLO}),? (?:it'?s|this is)|it'?s(?= \w+ here\b)"
    r"|(?P<sure>my name(?: is|'?s)|^name(?::|'?s)|i go by|call me))"
    rf"(?: called)? (?!\d){_NAME}",
    re.IGNORECASE,
)
_BEFORE_NO_NAME = re.compile(r"\b(?:an?|the|my|your|his|their|some|in|\d+(?:st|nd|rd|th)(?: of)?) $", re.IGNORECASE)
_NO_NAMES = STOP_WORDS.union(
    ["today", "yesterday", "tomorrow", "tonight", "later", "back", "well", "yes", "okay", "thanks", "sorry", "user"]
)


def gives(clause: str, detail: str, own: bool = True) -> bool:
    """Say whether a clause states a detail of the user's own or, without `own`, of anyone's."""
    said = _spelt_out(clause)
    if detail == "name" and _names_after(_INTRODUCTION, [clause]):
        return True
    if detail == "home" and any(sort_of(place, Embedder()) == "town" for place in _MOVED_TO.findall(said)):
        return True  # people move to Android, too
    return bool(_GIVES[detail, own].search(said))


def detail_asked_for(phrase: str) -> str:
    """Name the detail that a question or a topic asks for, as "where I live" asks for the home. There may be none."""
    said = re.sub(r"(?:,? (?:again|now|then|these days|currently|please|pls))*[ ?.!]*$", "", _spelt_out(phrase)[-200:])
    return next((detail for detail, pattern in _ASKS.items() if pattern.search(said)), "")


def words_for(detail: str) -> str:
    """List the words with which a detail is named or asked for."""
    return re.sub(r"\\b|s\?|-\?|\W", lambda sign: " " if len(sign[0]) == 1 else "", " ".join(_DETAILS[detail][:2]))


def other_person(clause: str) -> str:
    """Give the person or pet, other than the user, with whom a clause begins."""
    opening = rf"(?:(?:my|our|your|the user) (?:\w+ )??)?({OTHERS})s?\b(?! and i\b)|(he|she|his|her)\b"
    found = re.match(opening, _spelt_out(clause))
    return (found[1] or found[2]) if found else ""


def people_in(text: str) -> str:
    """Give the words of a text that name people and pets."""
    return " ".join(re.findall(rf"\b(?!pet)({OTHERS})s?\b", _spelt_out(text)))


def last_person_in(text: str) -> str:
    """Give the name of the last person whom a text mentions, or else words such as "my boss"."""
    names = [word for word in re.findall(r"[^\W\d]{3,}", text[-200:]) if is_person(word)]
    return "".join((names or re.findall(rf"(?i)\bmy (?:{OTHERS})\b", text))[-1:])


def own_names(texts: Iterable[str]) -> list[str]:
    return _names_after(_INTRODUCTION, texts)


def names_of(noun: str, texts: Iterable[str]) -> list[str]:
    """Find what the texts call something of the user's: "Ana" for "sister", "14 Elm Street" for "address"."""
    texts = [text for text in texts if noun.lower() in text.lower().replace("’", "'")]
    noun = re.escape(noun)
    mine = rf"(?:\b(?:my|our|user'?s|have an?|got an?) (?:\w+ )??|^){noun}"
    after = rf"{mine}(?:(?P<sure>'?s name(?: is|:)|(?: is|'?s|,)? named|(?: is|'?s) called|(?<!my {noun}) called)"
    before = rf"\b{_NAME}(?: is (?:my|our) {noun}\b(?!'| \w+ (?:is|was)\b)|(?:, | \()(?:my|our) {noun}[,)])"
    patterns = (rf"{after}| is|,|:)? {_NAME}", before)
    of_a_person = bool(re.search(rf"\b(?:{OTHERS})$", noun))
    return [name for text in patterns for name in _names_after(re.compile(text, re.I | re.M), texts, of_a_person)]


def places_of(verb: str, texts: Iterable[str]) -> list[str]:
    """Find the names of the places at which the user is said to live or work."""
    pattern = re.compile(rf"\b(?:i|we|user) {verb}s? (?:(?P<sure>at|for)|in) {_NAME}", re.IGNORECASE)
    count = TokenCounter()  # an everyday word, as in "i work at school", is one token, and "greggs" is more
    return [
        name for name in _names_after(pattern, texts) if not name.islower() or _is_name(name) or count(f" {name}") > 1
    ]


class People:
    """The people and pets that some texts name, so that "jess lives in york" is known to be about the sister."""

    def __init__(self, texts: Iterable[str]) -> None:
        rows_by_noun: dict[str, list[str]] = {}
        for row in "\n".join(texts).split("\n"):
            for noun in dict.fromkeys(_SOMEONES.findall(row.lower().replace("’", "'"))):
                rows_by_noun.setdefault(noun, []).append(row)
        self.who: dict[str, str] = {}
        for noun, rows in rows_by_noun.items():
            for name in names_of(noun, rows):
                first = re.sub(_TITLE, "", name).split()[0]  # "Ana Silva" is "Ana" from then on
                self.who |= {known: noun for known in (name, first) if not known[0].isdigit()}
        self._patterns = {name: name_pattern(name) for name in self.who}

    def explained(self, clause: str) -> str:
        """Put before each name who that is."""
        clause = LABEL.sub("", clause)
        for name, pattern in self._patterns.items():
            may_need_it = name.lower() in (lower := clause.lower()) and self.who[name] not in lower
            if may_need_it and (found := next(filter(means_someone, pattern.finditer(clause)), None)):
                clause = f"{clause[: found.start()]}my {self.who[name]} {clause[found.start() :]}"
        return clause


def name_pattern(name: str, alone: bool = False) -> re.Pattern[str]:
    """Match a name in any case, unless it is also an ordinary word: Dr Green is not in "green tea".

    With `alone` it must not begin a longer name, as "leeds" does in "leeds united".
    """
    ordinary = name.isalpha() and name.istitle() and not _is_name(name.lower())
    longer = r"(?! (?i:uni|university|college|united|city|fc)\b)" if alone else ""
    return re.compile(rf"(?<!\w)(?<!\ba ){re.escape(name)}s?(?![\w@]){longer}", re.NOFLAG if ordinary else re.I)


def means_someone(name: re.Match[str]) -> bool:
    """Tell whether a name is used as one. Lower case hides that "my mark", "in may" and "rose tea" mean nobody."""
    before, after = name.string[: name.start()], name.string[name.end() :]
    if not name[0].islower() or not re.search(r"\w $", before):  # it has a capital, or opens its clause
        return True
    noun = re.match(r" [a-z]+(?<!s)(?<!ed)(?<!ly)(?=[.!]?$| (?:is|was|are) )", after)
    describes_it = noun and content_of(noun[0]) and sort_of(name[0] + noun[0], Embedder()) == "thing"
    return not (describes_it or _BEFORE_NO_NAME.search(before))


def _names_after(pattern: re.Pattern[str], texts: Iterable[str], of_a_person: bool = True) -> list[str]:
    """A word is taken for a name if the wording says that it is one, or it has a capital, or it is like one."""
    found = []
    for match in (match for text in texts for match in pattern.finditer(text.replace("’", "'"))):
        name = match["name"].removesuffix("'s")
        if len(name) < 2 or name.lower() in _NO_NAMES or re.fullmatch(r"\d\d?|\w+day", name):
            continue
        capital = ("@" in name or not name.islower()) and not re.fullmatch(r"\w+(?:ish|ese|an|ic|ch|im|ing)", name)
        if match.groupdict().get("sure") or capital or (of_a_person and _is_name(name.lower())):
            found.append(name)
    return list(dict.fromkeys(found))


@lru_cache(maxsize=2000)
def is_person(word: str) -> bool:
    """Tell whether a word is someone's name, whatever its case."""
    word = word.lower()
    is_a_word = word.isalpha() and word not in _NO_NAMES and not re.fullmatch(OTHERS, word)
    return is_a_word and sort_of(word, Embedder()) == "person"


@lru_cache(maxsize=2000)
def _is_name(word: str) -> bool:
    """Tell whether a word names a person or a town. Lower case hides what sets "im maya" apart from "im tired"."""
    return sort_of(word, Embedder()) != "thing"


def _spelt_out(clause: str) -> str:
    """Give a clause in lower case, without its label, its apostrophes or the "s" of a possessive."""
    said = re.sub(r"['’]s\b|['’]", "", LABEL.sub("", clause).lstrip("“").lower())
    return re.sub(r"\b(?:im|ive|youre)\b", lambda short: _CONTRACTED[short[0]], said)
