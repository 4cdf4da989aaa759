"""What kind of message this is, for the agent that must answer it: a greeting, a sum, a request or a statement."""

import re
from typing import Literal

from memlab.base.text import STOP_WORDS, canonical, words
from memlab.builtin.english.commands import doubtful_requests, forget_requests, names_no_topic
from memlab.builtin.english.cues import HELLO, THANKS, is_request, normal, without_filler
from memlab.builtin.english.sentences import pieces

Kind = Literal["greeting", "sum", "forget", "doubtful", "unnamed", "request", "statement"]

_PADDING = r"there|all|everyone|again|today|doing|a lot|so much|very much|many|ok|okay|great|perfect|later|for .*help"
_PLEASANTRY = re.compile(rf"\b(?:{HELLO}|{THANKS})\b")
_ONLY_PLEASANTRIES = re.compile(rf"(?:(?:{HELLO}|{THANKS}|{_PADDING}) )+")

_ABOUT_THE_AGENT = re.compile(r"help|(?:who|what) are you|what (?:can you do|tools .*)|how can you help(?: me)?")
_ABOUT_THE_USER = re.compile(
    r"(?:(?:can you )?(?:tell|show) me |list )?(?:(?:what|everything|anything|all|do you)"
    r"(?: (?:else|do|did|have|has|can|that|you|u|i|anything|things|facts))*"
    r" ?(?:know|remember|recall|learn\w+|told you|tell (?:me|you))(?: anything| so far)?"
    r"(?: about| abt)?|about|describe)(?: me| myself)?(?: so far| now)?"
)
_HAS_A_SUBJECT = re.compile(
    r"(?:(?:\S+ ){0,2}(?:i|im|ive)|id|my|we|our|the|a|an|it|its|this|that|he|she|they|his|her|their|you|your|by"
    r"|from now|for the record|going forward|remember|note|keep|forget|always|never|dont|do not|call me|fyi|yes|no"
    r"|sorry)\b|(?:\S+ ){1,3}(?:is|are|was|were|has|have|had|will|means|[a-z]{3,}ed)\b"
)
_NEEDS = re.compile(
    r"\b(?:id|wed|i|we)(?: would)? (?:like|want|need) to (?:know|see)\b|\b(?:i|we) (?:forgot|lost|wonder)"
)
_CONTINUES = re.compile(r"(?:and|but|or|what about|how about|same)\b", re.I)
_POINTS_BACK = re.compile(r"\b(?:that|those|them|these|it(?! possible| true))\b", re.I)

NUMBER = r"\d+(?:\.\d+)?"
_OPERATORS = (
    (r"(?<=\d),(?=\d{3})|[$£€]", ""),
    (rf"({NUMBER}) ?(?:%|percent) of", r"\1 / 100 *"),
    (r"\b(?:times|multiplied by)\b|×|(?<=\d) ?x ?(?=\d)", " * "),
    (r"\bdivided by\b|÷", " / "),
    (r"\bplus\b", " + "),
    (r"\bminus\b|−", " - "),
    (r"\bto the power of\b|\^", " ** "),
    (r" squared\b", " ** 2"),
    (rf"\badd ({NUMBER}) (?:and|to) ", r"\1 + "),
    (rf"\bmultiply ({NUMBER}) (?:and|by) ", r"\1 * "),
    (rf"\bdivide ({NUMBER}) by ", r"\1 / "),
)
_OPERAND = rf"(?:\( ?)*-?{NUMBER}(?: ?\))*"
_SUM = re.compile(rf"(?<![\w.]){_OPERAND}(?: ?(?:\*\*|[-+*/%]) ?{_OPERAND})+(?!\w)")
_LONGEST_SUM = 500
# Words that frame a question and say nothing of its subject.
_FRAME = frozenset(
    """please tell show give know much many get got let like want need could remind say said mention mentioned told
    earlier possible exactly calculate compute work equal equals result ok okay thanks hi hello
    whats wheres whos whens hows im ive u ur pls remember recall""".split()  # noqa: SIM905
)


def kind_of(message: str) -> Kind:
    """Tell what a message does. "Doubtful" is for what may be a request to forget, or a figure of speech."""
    if _is_greeting(message):
        return "greeting"
    if arithmetic_in(message, plain_only=True):
        return "sum"
    if forget_requests(message)[0]:
        return "forget"
    if not all(map(doubtful_requests, requests_in(message, fragments=False))):
        return "request"
    if names_no_topic(message):
        return "unnamed"
    return "doubtful" if doubtful_requests(message) else "statement"


def _is_greeting(message: str) -> bool:
    """Whether it is hello, thanks or goodbye, and nothing else."""
    said = "".join(f"{word} " for word in words(message))
    return len(said) < 80 and bool(_PLEASANTRY.search(said) and _ONLY_PLEASANTRIES.fullmatch(said))


def is_thanks(message: str) -> bool:
    return bool(re.search(rf"\b(?:{THANKS})\b", message, re.I))


def asks_about_the_agent(message: str) -> bool:
    return bool(_ABOUT_THE_AGENT.fullmatch(" ".join(words(message))))


def asks_for_everything(request: str) -> bool:
    """Whether it is "what do you know about me", or means the same."""
    return bool(_ABOUT_THE_USER.fullmatch(" ".join(words(without_filler(request)))))


def earlier_message_asked_for(message: str) -> int | None:
    """Give 0 for `What did I ask first?`, -1 for `What did I just say?`, and None for a question about a subject."""
    said = set(words(message))
    about_asking = {"ask", "asked", "question", "message", "say", "said"}
    rest = set(subject_words(message)) - about_asking - {"first", "last", "previous", "thing"}
    if rest or not ("what" in said and said & {"i", "my"} and said & about_asking):
        return None
    return 0 if "first" in said else -1


def requests_in(message: str, fragments: bool = True) -> list[str]:
    """Give the sentences and clauses that ask for something. What is left only tells.

    A fragment such as "Q1 and Q2 revenue" asks only where there are tools, so it can be left out.
    """
    found = []
    for sentence in pieces(message):
        said = without_filler(sentence)
        if not words(said) or _is_greeting(sentence):
            continue
        asks = is_request(said) or _NEEDS.search(normal(said)) or asks_for_everything(said)
        if asks or (fragments and not _HAS_A_SUBJECT.match(normal(said))):
            link = _CONTINUES.match(sentence) if not _CONTINUES.match(said) else None  # it marks a follow-up
            found += re.split(r",? (?:and )?then (?=\w)", f"{link[0]} {said}" if link else said)
    return found


def is_follow_up(request: str) -> bool:
    main_clause = re.split(r"(?<=\w) (?:if|unless|because) ", request)[0]  # a later "it" may point into this one
    return bool(_CONTINUES.match(request) or (_POINTS_BACK.search(main_clause) and len(subject_words(request)) <= 3))


def dangling(request: str) -> str:
    """Give the words of a follow-up that mean nothing without the message before, if it has any."""
    if not is_follow_up(request):
        return ""
    if pointer := re.search(
        r"\b(?:that|those|them|these)\b|(?:(?<=\bis )|(?<=\bdoes )|(?<=\bwould ))it\b", request, re.I
    ):
        return pointer[0]
    return request if _CONTINUES.match(request) and len(subject_words(request)) <= 1 else ""


def subject_words(text: str) -> list[str]:
    """Give the words that say what a question is about."""
    return [word for word in words(text) if word not in STOP_WORDS and word not in _FRAME]


def with_digits(text: str) -> str:
    return re.sub(
        r"\b[a-z]+(?:-[a-z]+)?\b", lambda w: n if (n := canonical(w[0])).isdigit() else w[0], text, flags=re.I
    )


def arithmetic_in(message: str, plain_only: bool = False, last_reply: str = "") -> str:
    """Give the sum that a message asks for, as an expression. `24/7` or a date amid other words is none."""
    if len(message) > _LONGEST_SUM:
        return ""
    text = with_digits(message.lower())
    if figure := re.search(rf"(?<![\w.]){NUMBER}", last_reply):  # for "that times 12"
        text = re.sub(r"\b(?:that|it)\b", figure[0], text, count=1)
    for spoken, written in _OPERATORS:
        text = re.sub(spoken, written, text)
    text = " ".join(text.split())
    if not (found := _SUM.search(text)):
        return ""
    plain = not subject_words(text.replace(found[0], " "))
    return found[0] if plain or (not plain_only and re.search(r"[*+]| [-/] ", found[0])) else ""
