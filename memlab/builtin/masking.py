"""Finding passwords, API keys and card numbers in a conversation, and masking them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from memlab.base.formatting import counted, listed
from memlab.base.text import STOP_WORDS
from memlab.builtin.redact import text_without
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Scenario, Turn

T = TypeVar("T")

MASK = "[secret]"
PASSWORD, KEY, CARD = "password", "API key", "card number"

# Every repeat is bounded, or starts only where a word does, so that the time is linear.
_KEY_SHAPE = re.compile(
    r"(?:(?<![\w-])|(?<=\\[nrt]))"  # in JSON, a line may start after the letters of an escape
    r"(?:(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|xai-|gsk_|hf_|npm_|pypi-|pplx-|whsec_"
    r"|shpat_|dop_v1_|AIza|ya29\.|SG\.)[\w.-]{15,}\w|A[KS]IA[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"
    r"|(?<=Bearer )[\w.~+/-]{15,}[\w=]+|(?<=hooks\.slack\.com/services/)[\w/]{20,}",
    re.ASCII,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w+/=\s\\]*-----END [A-Z ]{11,31}-----|\s*\S*)")
_IN_ADDRESS = re.compile(r"://[^\s:/@]{0,100}:([^\s/@]{3,100})@")
_DIGITS = re.compile(r"(?<![\w.-])(?:\d{13,19}|\d{4}([ -])\d{4,6}\1\d{4,5}(?:\1\d{4})?)(?![\w-]|\.\d)", re.ASCII)
_ISSUED = re.compile(r"(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12}")
_CARD_WORD = re.compile(r"\b(?:card|visa|mastercard|amex)", re.IGNORECASE)
_NAME = (
    r"(?:(?P<password>pass(?:word|wd|phrase|code)|pwd?|(?:card|bank) pin|cv[vc]2?|(?<=fi )pass)"
    r"|(?:api|access|secret|private|licen[cs]e)[ _-]?key|(?-i:[A-Z]{1,30}_KEY)|(?:my|our) \w{2,20} key"
    r"|(?<!page)(?<!page_)(?<!next)(?<!next_)token|secret)"
)
_QUOTED = r"""\\?["'`“‘](?P<quoted>[^"'`”’\n\\]{3,200})\\?["'`”’]"""
_WHICH = r"(?: (?:for|to|of|on|at|in|that|i|we)(?: [\w@.'’-]{1,40}){1,5}?)?"
_NAMED = re.compile(
    rf"(?<![a-z]){_NAME}(?![a-z])(?=(?P<link>\\?[\"'*]{{0,2}} ?[:=]\*{{0,2}}\s{{0,3}}"
    rf"|{_WHICH}(?:(?: is| was|['’]s| to)(?: now| still| set to)?:?|:| -) "
    rf"| )(?:{_QUOTED}|(?P<bare>\S{{3,200}})(?P<rest>(?: [a-z]{{2,20}}){{0,7}})(?P<end>[.,;!]|[ \t]{{0,3}}(?:\n|$))?))",
    re.IGNORECASE,
)
_NAMED_AFTER = re.compile(
    rf"(?<!\S)(?:{_QUOTED}|(?P<bare>\S{{4,200}})) (?:is|as) (?:my|our|the) "
    rf"(?:[\w-]{{1,20}} ){{0,2}}{_NAME}\b(?! [a-z]{{5}})",
    re.IGNORECASE,
)
_CODE_NAME = r"pin(?: (?:number|code))?|otp|(?:2fa|backup|recovery|one.time|verification|security) code"
_CODE = re.compile(
    rf"\b(?:{_CODE_NAME})(?:{_WHICH}(?: is| was|['’]s| to)(?: now| still)?:?| ?[:=])? ?"
    r"(\d{4,8}(?:[ -]\d{4})?|\d{3}[ -]\d{3})(?![\w-]|[.,]\d)",
    re.IGNORECASE,
)
_SEED = re.compile(r"(?i:\b(?:recovery|seed) phrase(?: is)?:?) ((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b")
# Letters, digits and a sign in one word: a password when it stands alone, or soon after a word for signing in.
_SCRAMBLED = re.compile(
    r"(?<![^\s\"'`])(?=\S{0,40}\d)(?=[a-z\d]{1,40}[!@#$%^&*])(?=\S{0,40}[a-z]{2})"
    r"[a-z\d!@#$%^&*]{8,40}(?=[\"'`.,;]{0,2}(?:\s|$))",
    re.IGNORECASE,
)
_SIGNING_IN = re.compile(r"(?i)\b(?:pass(?:word)?s?|(?:log|sign)(?:g?ed)? ?in|credentials)\b[^.?\n]*$")
_CHANGES = re.compile(r"\b(?:changed?|(?:re)?set|updated?) (?:\w+ ){1,3}$", re.IGNORECASE)
_ASKS_FOR_ONE = re.compile(rf"\b(?:{_NAME}|(?P<code>{_CODE_NAME}))\b[^.?!\n]{{0,40}}[?:]$", re.IGNORECASE)
# What is said about a password, or stands for one in code, and is not one.
_STATE = re.compile(
    r"\w+(?:ed|ing|ly|less|able)|wrong|(?:in)?correct|(?:in)?valid|weak|strong|short|long|empty|blank|missing|safe|fine"
    r"|(?:in)?secure|secret|private|hidden|unknown|forgotten|stolen|lost|gone|reset|set|new|old|different|optional"
    r"|mandatory|simple|easy|good|bad|okay|due|case-\w+|str|string|text|none|null|true|false|password",
    re.IGNORECASE,
)
_STAND_IN = re.compile(r"\$[{(A-Z_]\D*|[<{\[%].*|[*x.•]+|[a-z_.]+[(\[].*|[a-z_]+(?:[._][a-z_]+)+|\w+://.*|[~.]?/.*")


@lru_cache(maxsize=4096)
def secrets_in(text: str) -> Mapping[str, str]:
    """Give the kind of each secret in a text, by its value."""
    found = dict(_named(text))
    found |= {key: KEY for key in _KEY_SHAPE.findall(text) if re.search(r"\d|[a-z][A-Z]|^A[KS]IA", key)}
    found |= dict.fromkeys(_PRIVATE_KEY.findall(text), KEY)
    found |= {value: PASSWORD for value in _IN_ADDRESS.findall(text) if not _stands_in(value)}
    found |= dict.fromkeys(_CODE.findall(text) + _SEED.findall(text), PASSWORD)
    for word in _SCRAMBLED.finditer(text):
        alone = len(text) < 50 and word[0] == text.strip() and not re.fullmatch(r"\w+(?:#\d+|!+)", word[0])
        if alone or _SIGNING_IN.search(text, max(word.start() - 70, 0), word.start()):
            found[word[0]] = PASSWORD
    for number in _DIGITS.finditer(text):
        digits = re.sub(r"\D", "", number[0])
        called_one = _CARD_WORD.search(text, max(number.start() - 30, 0), number.start())
        if len(digits) >= 13 and (called_one or (_ISSUED.fullmatch(digits) and _passes_luhn(digits))):
            found[number[0]] = CARD
    return found


def holds_secret(text: str) -> bool:
    """Say whether a text has a secret, or the mask where one stood."""
    return MASK in text or bool(secrets_in(text))


def masked(text: str) -> str:
    return with_masks(text, secrets_in(text))


def without_secrets(text: str) -> str:
    """Give the text without the clauses that hold a secret, which say nothing once it is masked."""
    return text_without(masked(text), lambda part: MASK in part) if holds_secret(text) else text


def masked_turns(turns: Sequence[Exchange]) -> list[Exchange]:
    """Mask the secrets of some turns wherever they repeat them, as a reply often does."""
    found = secrets_of(turns)
    return [masked_turn(turn, found) for turn in turns]


def masked_turn(turn: Exchange, secrets: Mapping[str, str]) -> Exchange:
    """Mask these secrets in a turn. One that holds none of them comes back as it is."""
    said: dict[str, Any] = {"user": turn.user, "assistant": turn.assistant, "tools": turn.tools}
    safe = with_masks(said, secrets)
    return turn if safe == said else replace(turn, original="", **safe)


def masked_scenario(scenario: Scenario) -> Scenario:
    """Mask the secrets wherever the scenario holds them. A probe that asks for one goes, since its answer does."""
    found = _secrets_of_scenario(scenario)
    if not found:
        return scenario
    names = ("title", "description", "instructions", "tool_definitions", "warnings", "sessions")
    fields = {name: getattr(scenario, name) for name in names}
    probes = [probe for probe in scenario.probes if with_masks(probe.answers, found) == probe.answers]
    return scenario.changed(**with_masks({**fields, "probes": probes}, found))


def secrets_notice(scenarios: Sequence[Scenario]) -> str:
    """Write a sentence that counts their secrets and repeats none. It is empty if there are none."""
    kinds = list({value: kind for one in scenarios for value, kind in _secrets_of_scenario(one).items()}.values())
    counts = [counted(kinds.count(kind), kind) for kind in (PASSWORD, KEY, CARD) if kind in kinds]
    subject = "This conversation seems" if len(scenarios) == 1 else "These conversations seem"
    return f"{subject} to hold {listed(counts)}." if counts else ""


def _secrets_of_scenario(scenario: Scenario) -> dict[str, str]:
    """Find a scenario's secrets. A password or card number that the author's probes name is the test, and is none."""
    logged = [request.compaction for turn in scenario.turns for request in turn.requests]
    beside = [scenario.title, scenario.description, scenario.instructions, *map(str, scenario.tool_definitions)]
    found = secrets_of(scenario.turns)
    for text in (*beside, *(compaction.summary for compaction in logged if compaction)):
        found |= secrets_in(text)
    written = [probe for probe in scenario.probes if not (probe.generated or probe.need)]
    tested = {value for probe in written for value in (*probe.answers, *probe.stale)}
    return {value: kind for value, kind in found.items() if kind == KEY or value not in tested}


def secrets_of(turns: Sequence[Exchange] | Sequence[Turn]) -> dict[str, str]:
    """Give the kind of each secret in these turns, by its value. A bare answer to "Your PIN?" counts too."""
    found: dict[str, str] = {}
    asked = ""
    for turn in turns:
        for text in (turn.user, turn.assistant, *(part for c in turn.tools for part in (str(c.args), c.result))):
            found |= secrets_in(text)
        if (name := _ASKS_FOR_ONE.search(asked[-200:])) and len(turn.user) < 300:
            answer = re.sub(r"(?i)^(?:\w+, )?it(?: is|['’]s) ", "", turn.user).rstrip(".")
            if (name["password"] or name["code"]) and re.fullmatch(r"\d{4,8}", answer):
                found[answer] = PASSWORD
            elif " " not in answer and _looks_made_up(answer, bool(name["password"])):
                found[answer] = PASSWORD if name["password"] else KEY
        asked = turn.assistant
    return found


def _named(text: str) -> Iterator[tuple[str, str]]:
    """Find the values that the words around them call a password or a key."""
    for found in (*_NAMED.finditer(text), *_NAMED_AFTER.finditer(text)):
        is_password, bare = bool(found["password"]), found["bare"] or ""
        value = found["quoted"] or bare.strip("\"'`*").rstrip(".,;)}\"'`")
        link = (found.groupdict().get("link") or "").strip() if is_password else ""  # such as "is" or "="
        if _stands_in(value) or bare.endswith("?"):
            continue
        if _looks_made_up(value, is_password) or (link and found["quoted"]):
            yield value, PASSWORD if is_password else KEY
        elif link and (words := _in_plain_words(found, value, link)):
            yield words, PASSWORD


def _in_plain_words(found: re.Match[str], value: str, link: str) -> str:
    """Give a password of plain words or digits. Words are one only if they end their clause and describe none."""
    is_changed = link == "to" and _CHANGES.search(found.string, max(found.start() - 50, 0), found.start())
    if link.endswith(("to", "-")) and not is_changed:
        return ""
    has_stop = found["bare"] != value
    rest = [] if has_stop else re.split(r" (?:and|but|so|if)\b", found["rest"])[0].split()
    ends = has_stop or found["end"] is not None or len(rest) < len(found["rest"].split())
    words = [value, *rest]
    if not ends or STOP_WORDS & set(map(str.lower, words)):
        return value if value.isdigit() and len(value) > 3 else ""
    is_stated = (len(words) == 1 or link.endswith("is:")) and not any(map(_STATE.fullmatch, words))
    return " ".join(words) if len(words) > 2 or is_stated else ""


def _stands_in(value: str) -> bool:
    return len(value) < 3 or value.lower() in ("password", "pass") or bool(_STAND_IN.fullmatch(value))


def _looks_made_up(value: str, password: bool) -> bool:
    """Say whether a value mixes letters with digits or signs as no word does. A key is long as well."""
    odd = r"\d|\w[!@#$%^&*+]+\w|[a-z][A-Z].*[!#$]" if password else r"(?=[a-zA-Z]*\d)[^\W_]{8}"
    mixed = re.search(r"[^\W\d]", value) and re.search(odd, value)
    return bool(mixed) and len(value) >= (5 if password else 12) and not re.fullmatch(r"\d+-?[a-z]{1,10}", value)


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + n % 2), 10)) for n, digit in enumerate(reversed(digits))) % 10 == 0


def with_masks(value: T, secrets: Mapping[str, str]) -> T:
    """Mask the secrets in every text that a value holds, at any depth."""
    if not secrets:
        return value
    values = "|".join(map(re.escape, sorted(secrets, key=len, reverse=True)))
    pattern = re.compile(rf"(?:(?<![^\W_])|(?<=\\[nrt]))(?:{values})(?![^\W_])")

    def within(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: within(inner) for key, inner in part.items()}
        if isinstance(part, list | tuple):
            return type(part)(map(within, part))
        if hasattr(part, "model_copy"):
            return part.model_copy(update=within({key: inner for key, inner in part if key not in ("id", "name")}))
        if isinstance(part, str):
            return pattern.sub(MASK, part)
        return MASK if isinstance(part, int) and str(part) in secrets else part

    result: T = within(value)
    return result
