"""Whether a new statement repeats an old one, overrules it, or is just alike: "likes tea" leaves "likes coffee" be."""

import re
from functools import lru_cache

from memlab.models.embeddings import Embedder
from memlab.text import canonical, keywords, mentions

_SAME_MEANING, _SAME_SUBJECT = 0.8, 0.6
_RELATED = 0.3
_kept = lru_cache(maxsize=1000)  # each new statement is held against every entry

# Settings that have one value at a time. Each alternative between spaces is a value, and `|` joins its spellings.
_SETTINGS = {
    "currency": r"dollars?|usd euros?|eur sterling|gbp|pounds?(?!.*\b(?:kilo|kg|weight|ounce)) yen|jpy francs?|chf "
    r"rupees?|inr yuan|cny pesos? kron(?:a|e|or|er)",
    "system": r"metric imperial",
    "temperature": r"celsius|centigrade fahrenheit kelvin",
    "distance": r"kilomet(?:er|re)s?|km miles?",
    "weight": r"kilo(?:gram)?s?|kg|grams? lbs?|ounces?|pounds?|cups",
    "spelling": r"(?:british|uk)\s(?:english|spellings?) (?:american|us)\s(?:english|spellings?)",
    "language": r"in\senglish in\sspanish in\sfrench in\sgerman in\sitalian in\sportuguese in\sdutch in\sjapanese",
    "clock": r"24\s(?:hour|h) 12\s(?:hour|h)|am\spm",
    "zone": r"utc|gmt cet|cest eastern|est|edt pacific|pst|pdt central\stime|cst",
    "dates": r"iso|yyyy\smm\sdd dd\smm\syyyy|day\sfirst mm\sdd\syyyy|month\sfirst",
    "length": r"short(?:er)?|brief|concise|terse long(?:er)?|detailed|thorough",
    "register": r"formal casual|informal|chatty",
    "layout": r"bullets?|bulleted prose|paragraphs tables? numbered",
    "chart": r"bar\s(?:charts?|graphs?) line\s(?:charts?|graphs?) pie\scharts? scatter",
    "file": r"csv xlsx|excel pdfs? json markdown",
    "indent": r"tabs spaces",
    "seat": r"aisle window\sseats?",
    "daytime": r"mornings? afternoons? evenings?",
}
_VALUES = {name: [re.compile(rf"\b(?:{value})\b") for value in values.split()] for name, values in _SETTINGS.items()}
_AMOUNT = re.compile(r"\b(\d+(?:\.\d+)?) ([a-z]{3,})")
_CALLED = re.compile(r"\b(?:call me|go by|address me as) (\w+)")
_REFUSED = re.compile(
    r"\b(?:not|never|no(?! more than)|don'?t|stop|avoid|without|instead of|rather than|hate|dislike|can'?t stand|drop|"
    r"skip|scrap|ditch|(?:switch\w*|chang\w+|mov\w+|away) from|i said|i asked for|used to)\b"
    r"(.*?)(?=[,;.:—–]|\b(?:but|and|use|to use|just|only|so|go with)\b| to (?!\w+ (?:me|you)\b)|$)",
    re.IGNORECASE,
)
_SCOPE = re.compile(r"\b(?:for|in|on|when|with) (?:the |my |our |all |any |you |i )*(\w+)", re.IGNORECASE)
_FRAME = frozenset(
    keywords(
        "always never please prefer like want need use keep give show put make going forward future default rather "
        "actually instead switch change mind every time everything things really much would let stick remember anymore "
        "longer back fine okay said know see get"
    )
)


def repeats(old: str, new: str, embedder: Embedder) -> bool:
    """It says nothing that the old one does not."""
    (old_wanted, old_refused), (wanted, refused) = _sides(old), _sides(new)
    if _differs_on_a_setting(old, new) or _subject(wanted) & (_subject(old_refused) - _subject(old_wanted)):
        return False
    if _subject(refused) & (_subject(old_wanted) - _subject(old_refused) - _subject(wanted)):
        return False
    novel = _subject(new) - _subject(old)
    return not novel and (_subject(new) == _subject(old) or _nearness(old, new, embedder) >= _SAME_SUBJECT)


def restates(old: str, new: str, embedder: Embedder) -> bool:
    """It says what the old one does, and perhaps more."""
    return bool(_subject(old)) and _subject(old) <= _subject(new) and _nearness(old, new, embedder) >= _SAME_MEANING


def overrules(old: str, new: str, as_correction: bool, embedder: Embedder) -> bool:
    (old_wanted, old_refused), (wanted, refused) = _sides(old), _sides(new)
    if _differs_on_a_setting(old, new):
        rest, old_rest = _beside_settings(wanted), _beside_settings(old_wanted)
        scope, old_scope = _scope(wanted) & rest, _scope(old_wanted) & old_rest
        if scope and old_scope and not scope & old_scope:
            return False
        alone = not (scope or old_scope) and not (rest and old_rest)
        return as_correction or alone or bool(rest & old_rest) or _nearness(old, new, embedder) >= _SAME_MEANING
    turned = [
        (_subject(refused) - _subject(wanted), _subject(old_wanted) - _subject(old_refused)),
        (_subject(old_refused) - _subject(old_wanted), _subject(wanted) - _subject(refused)),
    ]
    for against, formerly in turned:
        shared = against & formerly
        whole = shared and (shared == formerly or (as_correction and shared == against))
        if whole and _nearness(old, new, embedder) >= _RELATED:
            return True
    shared = _subject(old) & _subject(new)
    return as_correction and len(shared) >= 2 and _nearness(old, new, embedder) >= _SAME_SUBJECT + 0.1


@_kept
def _sides(text: str) -> tuple[str, str]:
    """What it asks for, and what it refuses."""
    return _REFUSED.sub(" ", text), " ".join(_REFUSED.findall(text))


@_kept
def _subject(text: str) -> set[str]:
    return set(keywords(canonical(text))) - _FRAME


@_kept
def _settings(text: str) -> dict[str, set[object]]:
    plain, found = canonical(text), dict[str, set[object]]()
    for name, values in _VALUES.items():
        if present := {n for n, value in enumerate(values) if value.search(plain)}:
            found[name] = set(present)
    for number, unit in _AMOUNT.findall(plain):
        if stem := keywords(unit):
            found.setdefault(f"number of {stem[0]}", set()).add(number)
    return found | ({"name": set(names)} if (names := _CALLED.findall(plain)) else {})


def _differs_on_a_setting(old: str, new: str) -> bool:
    before, after = _settings(_sides(old)[0]), _settings(_sides(new)[0])
    return any(name in before and not values & before[name] for name, values in after.items())


def _beside_settings(text: str) -> set[str]:
    plain = _CALLED.sub(" ", re.sub(r"\b\d+(?:\.\d+)?\b", " ", canonical(text)))
    for values in _VALUES.values():
        for value in values:
            plain = value.sub(" ", plain)
    return _subject(plain)


def _scope(text: str) -> set[str]:
    return _subject(" ".join(_SCOPE.findall(text)))


def _nearness(old: str, new: str, embedder: Embedder) -> float:
    return 1.0 if mentions(old, new) else float(embedder(old) @ embedder(new))
