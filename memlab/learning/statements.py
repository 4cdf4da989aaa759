"""What lasts in a user's message: preferences, lessons and facts, without the one-time things said around them."""

import re
from dataclasses import dataclass

from memlab.context import Exchange, cut
from memlab.learning.candidates import LONGEST_CANDIDATE, Candidate, Reading
from memlab.learning.changes import PassedOver
from memlab.learning.classifier import classify
from memlab.learning.cues import CORRECTING, PROMISING, has, without_filler
from memlab.learning.figures import figures_in
from memlab.learning.starting_points import Kind
from memlab.models.embeddings import Embedder
from memlab.text import keywords, sentences, words
from memlab.upkeep.commands import to_remember

LASTING_FROM = 0.5
_WHEN_PROMISED = 0.15  # enough where the assistant took the message as a standing request
_BESIDE_LASTING = 0.3  # enough for a sentence next to one that lasts
_MOST_SENTENCES = 12
_STANDING = ("onward", "always", "whenever", "prefer", "rather", "stop", "dislikes", "remember", "habit")
_RULES = (*_STANDING, "should", "mechanism", "general", "contrast", "limit", "command", "dont")
_REQUESTS = ("likes", "suits", "constraint", "name", "so", "identifier")
_WITHOUT_FORM = 0.75  # with the square of its chance, what is left to a sentence that is worded as neither

_PASTED = re.compile(r"```.*?(?:```|$)|^>.*?$|[\"“][^\"“”]{120,}[\"”]", re.DOTALL | re.MULTILINE)
_ASIDE = re.compile(
    r"[,;]?\s+(?:(?:oh )?and\s+|but\s+)?(?=(?:btw|by the way|anyway)\b\W+\w+ \w)|[,;]?\s+oh and\s+|[,;]\s+(?:and )?also,?\s+"
    r"|(?<=[a-z\d)][.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)\s+",
    re.IGNORECASE,
)
_CLAUSE = re.compile(
    r"([,;:]\s+|\s+[—–-]+\s+|\s*[—–]\s*|\s+(?=\()|(?<=\))\s+|\s+(?=(?:but|so|because|since|also)\s)"
    r"|\s+(?=and\s+(?:i|we|it|the|my|our|from|going|please|always|never|can|could|don'?t|stop|then|for|in)\b))",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\W*(?:if|when\w*|unless|for (?:any|all|every|\w+s)|any\w*|like|e\.g|such as|as in|i\.e|not|never|at (?:most|least))\b",
    re.IGNORECASE,
)
_REPORTS = re.compile(
    r"\b(?:is|are|it'?s|that'?s|i'?m|we'?re|have|has|i'?ve|we'?ve|costs?|comes?|says?|shows?)\b", re.I
)
_POINTS_BACK = re.compile(
    r"\b(?:do(?:ing)?|like|use|remember|keep|make|avoid|want|prefer|hate|stick (?:to|with)|note) (?:that|this|it|those|them)"
    r"(?=\W*$|\W+(?:way|again|from|for|in|going|every|the default|please|format|style|layout|one|as)\b)"
    r"|\b(?:that|this|the same) (?:way|goes for|applies)\b|^(?:that|this)(?:'s| is) (?:how|the|a|my|our)\b",
    re.IGNORECASE,
)
_TAG = re.compile(
    r", (?:can|could|do|does|did|is|are|was|will|would|should)(?:n'?t)? (?:i|we|it|they|he|she)\W*$", re.I
)
_ONLY_SIGNALS = frozenset(
    keywords(
        "always never ever future reference going forward moving time next every please remember note keep mind thing "
        "one rule general standing request preference default okay thanks exceptions small quick lesson learned tip"
    )
)


@dataclass
class _Statement:
    text: str
    said: str
    chances: dict[str, float]

    @property
    def lasting(self) -> float:
        return self.chances.get("preference", 0) + self.chances.get("lesson", 0)

    @property
    def kind(self) -> Kind:
        return "lesson" if self.chances.get("lesson", 0) > self.chances.get("preference", 0) else "preference"


def read_message(turn: Exchange, embedder: Embedder) -> Reading:
    found = [_weighed(part, embedder) for part in _parts(turn.user)]
    chosen = {n for n, statement in enumerate(found) if statement.lasting >= LASTING_FROM}
    if found and not chosen:
        best = max(range(len(found)), key=lambda n: found[n].lasting)
        promised = PROMISING.search(turn.assistant.replace("’", "'")[:200]) and not has("once", turn.assistant[:200])
        chosen = (
            {best} if promised and found[best].lasting >= _WHEN_PROMISED and not figures_in(found[best].text) else set()
        )
    chosen |= {n for n, s in enumerate(found) if {n - 1, n + 1} & chosen and s.lasting >= _BESIDE_LASTING}
    if _says_one_off(found):
        chosen = {n for n in chosen if _standing(found[n].text)}

    reading, place, used = Reading(), (turn.position,), set()
    corrects = bool(CORRECTING.search(turn.user))
    for n in sorted(chosen):
        if n not in used:
            group = _with_what_it_needs(found, n, chosen - used)
            used |= set(group)
            text = " ".join(_closed(found[m].text, m != group[-1]) for m in group)
            sure = max(found[n].lasting, LASTING_FROM)
            said = " ".join(found[m].said for m in group)
            if _content(text):
                reading.candidates.append(
                    Candidate(found[n].kind, _tidied(text), place, sure, said, told=True, corrects=corrects)
                )
    for n, statement in enumerate(found):
        if n not in used:
            reading += _the_rest(statement, turn, corrects and not _says_one_off(found))
    return reading


def kind_of_statement(text: str, embedder: Embedder) -> Kind:
    """The kind of something that is known to last."""
    plain = without_filler(text)
    found = _Statement(plain, text, classify(plain, embedder))
    return "fact" if found.chances["fact"] > max(found.lasting, found.chances["other"]) else found.kind


def _parts(message: str) -> list[str]:
    parts = [part for sentence in sentences(_PASTED.sub("\n", message)) for part in _ASIDE.split(sentence)]
    parts = [cut(part, 2 * LONGEST_CANDIDATE) for part in parts if words(without_filler(part))]
    if len(parts) > _MOST_SENTENCES:  # a long paste: read its ends, and whatever shows a sign
        signed = [part for part in parts[3:-3] if _standing(part)][: _MOST_SENTENCES - 6]
        return [*parts[:3], *signed, *parts[-3:]]
    return parts


def _weighed(said: str, embedder: Embedder) -> _Statement:
    whole = without_filler(said)
    text = without_filler(_without_one_time(whole))
    plain_question = has("asks", whole) and (has("question", text) or _TAG.search(text)) and not has("stop", text)
    if not text or plain_question or (len(words(text)) < 2 and not _standing(text)):
        return _Statement(text, said, {})
    found = _Statement(text, said, classify(text, embedder))
    if not _has_the_form(found):
        doubt = _WITHOUT_FORM * found.lasting
        found.chances |= {kind: doubt * found.chances[kind] for kind in ("preference", "lesson")}
    if found.lasting < LASTING_FROM:  # a request may hide behind a clause of small talk
        pieces = _CLAUSE.split(text)
        for start in range(2, min(len(pieces), 10), 2):
            rest = without_filler("".join(pieces[start:]))
            if _standing(pieces[start]) and (part := _Statement(rest, said, classify(rest, embedder))).lasting > 0.7:
                return part
    if (has("onward", text) or to_remember(said)) and not has("lets", text) and not _is_data(text):
        found.chances[found.kind] += max(0.8 - found.lasting, 0) * (found.chances["fact"] < 0.5)
    return found


def _has_the_form(statement: _Statement) -> bool:
    """Whether it is worded as a request or a rule. Meaning alone takes too much shop talk for one."""
    text = statement.text
    if figures_in(text) and not any(has(cue, text) for cue in _RULES):
        return False
    if has("the_object", text) and has("this", text) and not _standing(text):
        return False
    return any(has(cue, text) for cue in (*_RULES, *_REQUESTS))


def _without_one_time(sentence: str) -> str:
    """Without the clauses that report a figure, ask a question, or hold for this time only."""
    pieces = _CLAUSE.split(sentence)
    clauses, joints = pieces[::2], ["", *pieces[1::2]]
    standing = [_standing(clause) for clause in clauses]
    kept, for_once = [], False
    for n, clause in enumerate(clauses):
        plain = without_filler(clause)
        if has("once", plain) and not has("onward", plain) and not re.search(r"\bnot (?:just|only)\b", plain):
            # What it covers comes after it when it opens the sentence, and before it when it is a tag.
            if len(words(plain)) <= 5 and not _REPORTS.search(plain) and not has("past", plain):
                for_once = True
                kept = [m for m in kept if any(standing[: m + 1])] if n == len(clauses) - 1 else kept
            continue
        for_once = for_once and not (has("onward", plain) or has("always", plain) or has("whenever", plain))
        task = any(standing) and not standing[n] and _is_task(plain, follows_standing=any(standing[:n]))
        if not (for_once or task or (len(clauses) > 1 and _is_data(plain) and not _CONDITION.match(plain))):
            kept.append(n)
    return "".join((joints[n] if n != kept[0] else "") + clauses[n] for n in kept)


def _is_task(clause: str, follows_standing: bool) -> bool:
    if has("question", clause) and not follows_standing:
        return True
    names_one = has("the_object", clause) and (has("command", clause) or has("asks", clause))
    return (names_one and not follows_standing and has("figure", clause)) or bool(
        follows_standing and re.match(r"(?:now|what|how|which|where|who)\b", clause, re.IGNORECASE)
    )


def _is_data(clause: str) -> bool:
    if not re.search(r"\d", clause) or has("limit", clause):
        return False
    if has("past", clause) or has("dated", clause):
        return not (has("always", clause) or has("whenever", clause))
    rule = any(has(cue, clause) for cue in (*_STANDING[:7], "should", "mechanism", "general", "contrast", "habit"))
    return bool(figures_in(clause)) and not rule and bool(_REPORTS.search(clause) or has("the_object", clause))


def _standing(text: str) -> bool:
    plain = without_filler(text)
    return any(has(cue, plain) for cue in _STANDING)


def _says_one_off(found: list[_Statement]) -> bool:
    """A sentence such as "Just this once." limits the ones around it."""
    return any(has("once", s.said) and len(words(s.said)) <= 6 and not has("asks", s.said) for s in found)


def _content(text: str) -> set[str]:
    return set(keywords(text)) - _ONLY_SIGNALS


def _with_what_it_needs(found: list[_Statement], n: int, chosen: set[int]) -> list[int]:
    """A sentence, with the neighbours without which it says too little."""

    def usable(m: int) -> bool:
        if not 0 <= m < len(found) or not _content(found[m].text) or _is_data(found[m].text):
            return False
        return not has("question", found[m].text)

    text, group = found[n].text, [n]
    bare = not _content(text)
    if (bare or _POINTS_BACK.search(text)) and not text.endswith(":") and n - 1 not in chosen and usable(n - 1):
        group.insert(0, n - 1)
    if usable(n + 1):
        following = found[n + 1].text
        fragment = len(words(following)) <= 8 and found[n + 1].lasting >= _WHEN_PROMISED
        refers = re.search(r"\b(?:it|them|that|they|instead|otherwise)\b", following, re.IGNORECASE)
        if (bare and len(group) == 1) or (fragment and n + 1 not in chosen) or (n + 1 in chosen and refers):
            group.append(n + 1)
    return group


def _the_rest(statement: _Statement, turn: Exchange, corrects: bool) -> Reading:
    place, text = (turn.position,), _tidied(statement.text)
    if statement.chances.get("fact", 0) >= LASTING_FROM:
        return Reading([Candidate("fact", text, place, statement.chances["fact"], statement.said, told=True)])
    if corrects and statement.chances and CORRECTING.search(statement.said) and not _is_data(text):
        maybe = Candidate("preference", text, place, 0.7, statement.said, told=True, corrects=True, only_corrects=True)
        return Reading([maybe])
    if has("once", statement.said) and not has("question", statement.said):
        return Reading([], [PassedOver(statement.said, "It holds for this time only", turn.position)])
    if figures_in(statement.said):
        return Reading([], [PassedOver(statement.said, "A one-time figure", turn.position)])
    return Reading()


def _closed(text: str, needs_stop: bool) -> str:
    return f"{text}." if needs_stop and text[-1] not in ".!?:" else text


def _tidied(text: str) -> str:
    text = re.sub(r"^(?:can|could|would|will) you (?:please |pls )?", "", text, flags=re.IGNORECASE)
    text = re.sub(r"(?:,? (?:please|pls|thanks|thx|though|okay))?[\s.!?,;]*$", "", text, flags=re.IGNORECASE)
    text = re.sub(r"^not\b", "do not", text)
    first = text.split(" ", 1)[0]
    return cut(text[:1].upper() + text[1:] if first.replace("'", "").isalpha() else text, LONGEST_CANDIDATE)
