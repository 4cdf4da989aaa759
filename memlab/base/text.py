"""Plain text: sentences, words, and comparing them with case, punctuation and number spelling aside."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import groupby, pairwise

import Stemmer

STOP_WORDS = frozenset(
    """a about above after again all also am an and any are as at be because been before being below between both
    but by can could d did do does doing don down during each few for from further had has have having he her here
    hers him his how i if in into is it its just ll m me more most my no nor not now of off on once only or other
    our ours out over own re s same she should so some such t than that the their theirs them then there these they
    this those through to too under until up us ve very was we were what when where which while who whom whose why
    will with would you your yours""".split()  # noqa: SIM905
)

_SMALL_NUMBERS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL_NUMBERS)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_HAS_A_FIGURE = re.compile(r"[\d%]").search
_SUFFIXES = {"k": "thousand", "m": "million", "bn": "billion"}

_IDEOGRAPHS = "\u3400-\u9fff"
# Scripts that do not mark where a word ends: Thai, Lao, Burmese, Khmer, kana, and Hangul, which joins its particles on.
_UNSPACED = f"{_IDEOGRAPHS}\u0e00-\u0eff\u1000-\u1049\u1780-\u17d3\u3040-\u30ff\uac00-\ud7a3"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff"  # vowel signs, which `\w` leaves out
_WORD = re.compile(rf"[{_UNSPACED}]|\d+(?:\.\d+)*(?!\w)|(?:(?![{_UNSPACED}])[\w{_MARKS}])+")
_IS_UNSPACED, _IS_IDEOGRAPH = re.compile(f"[{_UNSPACED}]").match, re.compile(f"[{_IDEOGRAPHS}]").match
_VOWEL_POINTS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670]")  # Hebrew and Arabic: optional
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])\s+(?=[\"'(\[$]?[^\sa-zß-öø-ÿа-я])|(?<=[a-zß-öø-ÿа-я]{3}[.!?])\s+"
    r"|(?<=[。！？؟۔।])(?![。！？」』”）])|(?<=[。！？][」』”）])"
)
# A title, an initial, "U.S." or a short form without a vowel ("Ft.", "Ltd."): its full stop may end no sentence.
_TITLE = re.compile(r"(?:^|\s)(?:Mr|Mrs|Ms|Dr|Prof|vs|e\.g|i\.e|approx)\.$")
_SHORT_FORM = re.compile(
    r"(?:^|[\s(])(?:(?:[A-Za-z]\.)*[A-Z]|[A-Z][b-df-hj-np-tv-xz]{1,3}|Inc|Co|Corp|Ave|Rev"
    r"|[А-ЯЁ]|г|ул|[zd]|bzw|Sra|(?:(?<!I )[aA]m|[iI]m|[dD]e[mnr]|[vV]om|[zZ]u[mr]) \d\d?)\.$"  # "г. Омск", "am 3. Mai"
)
_OPENERS = STOP_WORDS | {"always", "never", "please", "thanks"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_stemmers = threading.local()  # a Stemmer must not be shared between threads


def without_controls(text: str) -> str:
    """Put a space for each code that steers a terminal or reorders a line. Tabs and newlines stay."""
    return _CONTROL.sub(" ", text)


def sentences(text: str) -> list[str]:
    found: list[list[str]] = []
    for row in text.split("\n"):
        last = ""
        for piece in filter(None, map(str.strip, _SENTENCE_END.split(row))):
            if _TITLE.search(last[-8:]) or (_SHORT_FORM.search(last[-12:]) and not _opens_a_sentence(piece)):
                found[-1].append(piece)
            else:
                found.append([piece])
            last = piece
    return [" ".join(parts) for parts in found]


def _opens_a_sentence(piece: str) -> bool:
    first = re.split(r"[\s,'’]", piece, maxsplit=1)[0]
    return first[:1].isupper() and first.lower() in _OPENERS


def words(text: str) -> list[str]:
    """Split a text into words. In a script without spaces, each character counts as a word."""
    if not text.isascii():
        text = _VOWEL_POINTS.sub("", unicodedata.normalize("NFKC", text))
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return _WORD.findall(text.casefold())


def paired(found: list[str]) -> list[str]:
    """In a script without spaces, take each two neighbours for a word, and each ideograph as well."""
    if "".join(found).isascii():
        return found
    terms = []
    for unspaced, group in groupby(found, lambda word: bool(_IS_UNSPACED(word))):
        run = list(group)
        terms += [*filter(_IS_IDEOGRAPH, run), *map("".join, pairwise(run))] if unspaced and run[1:] else run
    return terms


def stems(tokens: list[str], language: str = "en") -> list[str]:
    """Stem words in the language with this ISO code. Where Snowball has no stemmer for it, they stay as they are."""
    stemmers = vars(_stemmers)
    if language not in stemmers:
        try:
            stemmers[language] = Stemmer.Stemmer(language).stemWords
        except KeyError:
            stemmers[language] = list
    return list(stemmers[language](tokens))


def keywords(text: str) -> list[str]:
    """Give the stems of the words that carry meaning, in order."""
    return stems([word for word in paired(words(text)) if word not in STOP_WORDS])


@lru_cache(maxsize=20_000)
def canonical(text: str) -> str:
    """Give lower-case words with one spelling per number: `$1,200.50` and `Twenty-one` become `1200.5` and `21`."""
    if text.isascii() and not _HAS_A_FIGURE(text) and _NUMBER_WORDS.keys().isdisjoint(plain := words(text)):
        return " ".join(plain)
    return " ".join(_in_digits(words(_with_plain_figures(text))))


def _with_plain_figures(text: str) -> str:
    """Part each figure from its unit, and spell out `%`, `k`, `M` and `bn`."""
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text).replace("%", " percent ")
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)
    text = re.sub(r"(?<=\d)([kK]|M|bn)\b", lambda found: f" {_SUFFIXES[found[1].lower()]}", text)
    text = re.sub(r"([$£€][\d.]+)m\b", r"\1 million", text)
    return re.sub(r"(?<=\d)(?=[^\W\d_])", " ", text)


def _in_digits(found: list[str]) -> list[str]:
    """Write each number among the words in digits, as one word."""
    out: list[str] = []
    spelt = False  # whether the last word was a number in letters, which the next may continue
    for word in found:
        number = _NUMBER_WORDS.get(word)
        may_go_on = out and (number or word in _SCALES)
        last = float(out[-1]) if may_go_on and re.fullmatch(r"\d{1,15}(\.\d+)?", out[-1], re.ASCII) else None
        if word in _SCALES and last is not None:
            out[-1] = _digits(last * _SCALES[word])
        elif number and spelt and last and last >= 20 and last % (10 if number < 10 else 100) == 0:
            out[-1] = _digits(last + number)
        elif number is not None:
            out.append(str(number))
        else:
            out.append(word.rstrip("0").rstrip(".") if "." in word and re.fullmatch(r"\d+\.\d+", word) else word)
        spelt = number is not None or (spelt and word in _SCALES)
    return out


def _digits(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def mentions(text: str, phrase: str) -> bool:
    """Say whether `text` holds `phrase` as whole words, ignoring case, punctuation and how numbers are written."""
    wanted = canonical(phrase)
    if not wanted:
        return bool(phrase.strip()) and phrase.strip() in text
    return f" {wanted} " in f" {canonical(text)} "
