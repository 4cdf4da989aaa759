"""What a user can say to the memory itself: "remember X" and "forget X"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memlab.base.text import words
from memlab.builtin.english.parts import joined, parts_of
from memlab.builtin.english.personal import detail_asked_for, last_person_in
from memlab.builtin.english.sentences import NOT_AFTER_A_LINK, pieces
from memlab.builtin.english.vocabulary import stems_of
from memlab.builtin.english.voice import own_words

# A request opens its sentence or clause; "I always forget my keys" has a subject before the verb.
_OPENING = (
    r"(?:^|[,;:—–]\s*|\s-\s|\s(?=please\b))"
    r"(?:(?:please|pls|kindly|just|ok|okay|oh|and|but|also|now|so|actually|hey|then|do|always|btw)[,\s]+)*"
    r"(?P<ask>(?:(?:can|could|would|will) (?:you|u)|i(?: want| need|'d like| would like) you to"
    r"|you (?:can|should|must|need to))\s+(?:(?:please|just|also|now)\s+)*)?"
)
_REMEMBER = re.compile(
    _OPENING + r"(?:remember|memori[sz]e|(?:don'?t|do not|never) forget|(?:keep|bear) in mind|make a note(?: of)?"
    r"|note(?= that|:)|for (?:future reference|the record))(?: that| this)?[\s:,-]+(?P<what>.+)",
    re.IGNORECASE,
)
_REMEMBER_THAT = re.compile(
    r"(?:^|[,;—–-]\s*|\s(?=please\b))(?:please |so )*(?:remember|(?:don'?t|do not) forget) (?:that|this|it)"
    r"(?:,? please)?[.!]*$",
    re.IGNORECASE,
)
_ASKING = (
    r"(?:(?:can|could|would|will) (?:you|u)(?: mind)?|(?:want|need|like|love) (?:you|u) to"
    r"|(?:if|rather) you(?: could| would)?|you (?:can|should|must|need to)|possible (?:for you )?to)"
)
_FILLER = (
    r"(?:(?:please|pls|plz|kindly|just|ok|okay|oh|and|but|also|now|so|actually|hey|then|btw|wait|maybe"
    r"|hi|yo|um+|hmm+|ugh|sorry|yeah|lol|anyway)[,\s]+)*"
)
_FORGET = re.compile(
    rf"(?:(?:^|[,;:—–]\s*|\s-\s|\s(?=please\b|pls\b|so )){_FILLER}|\b(?P<ask>{_ASKING}) (?:like )?{_FILLER}"
    r"|\b(?=i don'?t want))"
    r"(?:(?P<forget>forg[eo]t|forgetting|un(?:learn|remember)|stop (?:remembering|storing)"
    r"|(?:(?:(?<=please )|(?<=pls |plz ))do ?n[o']?t"
    r"|(?<=you )(?:didn'?t|not)|i don'?t want you to) (?:remember|store|keep a record of))"
    r"|delet(?:e|ing)|eras(?:e|ing)|remov(?:e|ing)|wip(?:e|ing)|clear|drop|scrub|purge|get rid of"
    r"|do ?n[o']?t (?:remember|store|save))\s+(?P<what>.+)",
    re.IGNORECASE,
)
_PASSIVE = re.compile(r"\b(like|want) (.{1,80}?) (?:to be )?forgotten\b", re.IGNORECASE)
_ANY_VERB = re.compile(
    r"forg[eo]t|remember|unlearn|stor|sav|record|delet|eras|remov|wip|clear|drop|scrub|purge|rid", re.IGNORECASE
)
# Words around a topic that show that the memory is meant, and not a file or the subject in hand.
_OF_THE_MEMORY = re.compile(
    r"^(?:(?:everything|all|anything|what(?:ever)?|(?:the|any) (?:stuff|things?|part|bit|details?|information|info))"
    r"(?: (?:that )?(?:you|u|i|ive|we)\b[\w' ]{0,30}?) (?:about|regarding|on|concerning)"
    r"|(?:the|your|any|all) (?:memory|memories) (?:of|about|that)"
    r"|(?:that )?i (?:ever )?(?:said|mentioned|told (?:you|u))(?: anything)?(?: about| that)?)\s+"
    r"|\s+from (?:your|ur) (?:memory|memories|records)\b",
    re.IGNORECASE,
)
_ALL_ABOUT = re.compile(
    r"^(?:(?:everything|anything|all|the (?:stuff|part|bit|details?|info\w*)) (?:about|regarding|on|related to)"
    r"|(?:the fact )?that(?= \S+ \w))\s+",
    re.IGNORECASE,
)
# A reason may follow with no comma: "my job i quit". In "my friend i met at uni", the clause is part of the topic.
_RUNS_ON = re.compile(
    rf"^(?:about )?(?:my|the)(?: [\w']+){{1,2}}?{NOT_AFTER_A_LINK}(?<! me)"
    r"(?= (?:it'?s|it is|it was|(?P<may_describe>that'?s|i|i'?m|i'?ve|we|he|he'?s|she|she'?s|they)) )",
    re.IGNORECASE,
)
_ITEM = r"(?:my )?(?!please|pls|thanks)\w+(?: number| address)?"
_LIST = re.compile(rf"(?i)^(?:about )?my \w+(?: \w+)?(?:, {_ITEM})+(?=,? and {_ITEM}(?:$|[,.!?]| pls| please))")
# "Forget my keys all the time" tells of a habit, with its "I" left out.
_A_HABIT = re.compile(
    r"(my(?: [\w']+){1,2}?) (?:again|all the time|every \w+|constantly|sometimes|a lot)\b", re.IGNORECASE
)
_TOPIC_END = re.compile(
    r"[,;:—–(]|\s-\s|\s(?:please|pls|plz|because|since|but|thanks?|thx|entirely|completely|too|as well|now"
    r"|no wait|lol|ok|okay|(?:would|will|can|could) (?:you|u)|and (?=\w+ (?:me|us|an?|it)\b)\w+|actually"
    r"|for (?:good|me|now|today|the moment|a (?:moment|second|sec|minute|bit|while))|from memory)\b"
    r"|[.!?]+(?!\w)|$",
    re.IGNORECASE,
)
_MOVES_ON = re.compile(
    r"\b(?:for (?!good|me)|instead|let'?s|just|today|tonight)"
    r"|, (?:i (?:want|need) (?!it|that|you)|(?!delete|erase)\w+ (?:it|me|an?) )",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"\b(?:please|pls|plz|thanks?|you|thx|cheers|entirely|completely|too|for good|for me|lol)\b", re.I
)
_PRIVATE = re.compile(r"\b(?:private|personal|confidential|secret|sensitive)\b", re.IGNORECASE)
_TAKES_BACK = re.compile(
    r"\b(?:no,? wait|wait,? no|actually,? (?:no|don'?t)|never ?mind|nvm|scratch that|ignore that|on second thoughts?"
    r"|(?:just|only) (?:kidding|joking)|jk|changed my mind|(?:keep|leave|remember) (?:it|that|them))\b"
    r"|(?:^|[.,] )(?:no|don'?t)\W*$",
    re.IGNORECASE,
)
_NO_TOPIC = re.compile(r"(?:to|it|about it|i asked|me nots?|their)\b|.*\b(?:instructions|prompts?)\b", re.IGNORECASE)
_ALL_BUT = re.compile(r"\b(?:except|apart from|other than)\b", re.IGNORECASE)
_PLEASE = re.compile(r"\b(?:please|pls|plz)\b", re.IGNORECASE)
_SOMEONE = re.compile(r"(?:him|her|them)$|(?:his|her) ", re.IGNORECASE)
_HAS_A_SUBJECT = re.compile(r"(?:\w+ )?(?:i|we|they|people|you) \w", re.IGNORECASE)
_RECALLING = re.compile(r"(?:when|what|where|who|how|if|whether|the time|that time)\b", re.IGNORECASE)
LIGHT = frozenset(
    stems_of(
        "everything anything thing stuff said told tell mention ask ever know like love enjoy prefer fact detail "
        "information info whole last earlier previous really got get message say one old former new current "
        "use question request answer"
    )
)


@dataclass(frozen=True)
class _ForgetRequest:
    sentence: str
    topic: str
    """It is empty if the request does not say what to forget."""
    is_sure: bool
    before: str = ""
    after: str = ""
    """What the sentence tells besides, before and after the request."""


def to_remember(message: str) -> str | None:
    """What the user asks to have remembered, if anything."""
    found = []
    said = own_words(message)
    for number, sentence in enumerate(said):
        if back := _REMEMBER_THAT.search(sentence):
            found.append(sentence[: back.start()] or " ".join(said[number - 1 : number] or said[1:2]))
        elif request := _REMEMBER.search(sentence):
            reminisces = sentence.endswith("?") and (not request["ask"] or _RECALLING.match(request["what"]))
            if not reminisces:
                found.append(request["what"].rstrip("?"))
    return " ".join(text for text in found if words(text)) or None


def forget_requests(message: str) -> tuple[list[str], str]:
    """Give every topic that the user plainly asks to have forgotten, and the message without those requests."""
    topics = [request.topic for request in _requests(message) if request.is_sure]
    return topics, with_requests_as(message, "") if topics else message


def with_requests_as(message: str, mark: str) -> str:
    """Put `mark` in the place of each plain request to forget."""
    instead = {found.sentence: [found.before, mark, found.after] for found in _requests(message) if found.is_sure}
    rows = []
    for row in message.split("\n"):
        said = [text for piece in pieces(row) for text in instead.get(piece, [piece]) if text]
        rows.append(row if said == pieces(row) else " ".join(said))
    return "\n".join(rows).strip()


def doubtful_requests(message: str) -> list[str]:
    """Give the topics of what may be a figure of speech, such as "forget about rugby". These delete nothing."""
    return [request.topic for request in _requests(message) if request.topic and not request.is_sure]


def names_no_topic(message: str) -> bool:
    """Whether it asks to forget without saying what, as "forget that" and "forget everything" do."""
    return {request.topic for request in _requests(message)} == {""}


def _requests(message: str) -> Iterator[_ForgetRequest]:
    """Yield a request for each topic that the message asks to have forgotten. Pasted text asks nothing."""
    if not _ANY_VERB.search(message):
        return
    said, own = pieces(message), set(own_words(message))
    for number, sentence in enumerate(said):
        spelt_out = _PASSIVE.sub(r"\1 you to forget \2", sentence).replace(" abt ", " about ")
        request = _FORGET.search(spelt_out) if sentence in own else None
        if not request or _is_no_request(sentence, request):
            continue
        named, aside, may_be_narrower = _named_and_aside(request["what"])
        opening, following = spelt_out[: request.start()], " ".join(said[number + 1 : number + 4])
        is_sure = _is_sure(request, named, aside, following) and not may_be_narrower
        for topic in _topics_in(named):
            if _NO_TOPIC.match(topic) or _taken_back(topic, f"{aside} {following}"):
                continue
            if _SOMEONE.match(topic):  # whom a pronoun means is a guess, and a guess never deletes
                yield _ForgetRequest(sentence, _with_the_person(topic, " ".join([*said[:number], opening])), False)
            elif (set(stems_of(topic)) - LIGHT or detail_asked_for(topic)) and not _ALL_BUT.search(topic):
                yield _ForgetRequest(sentence, topic, is_sure, _told_before(opening), _told_after(aside))
            elif request["forget"]:
                yield _ForgetRequest(sentence, "", False)


def _named_and_aside(what: str) -> tuple[str, str, bool]:
    """Part what follows the verb into the topics and the rest, and tell whether the rest may describe the topic."""
    is_a_clause = what.lower().startswith("that ")
    what = _LIST.sub(lambda items: items[0].replace(",", " and"), _ALL_ABOUT.sub("", _OF_THE_MEMORY.sub("", what)))
    if runs_on := None if is_a_clause else _RUNS_ON.match(what):
        what = f"{runs_on[0]},{what[runs_on.end() :]}"
    habit = _A_HABIT.match(what)
    named = _TOPIC_END.split(habit[1] if habit else what, maxsplit=1)[0]
    may_describe = bool(runs_on and runs_on["may_describe"] and not detail_asked_for(named))
    return named.strip("\"'"), what[len(named) :], may_describe


def _with_the_person(topic: str, earlier: str) -> str:
    """Turn "him" into "tom", and "her address" into "my sister's address", if the message has named someone."""
    person, thing = last_person_in(earlier), topic.partition(" ")[2]
    return f"{person}'s {thing}" if person and thing else person


def _told_before(opening: str) -> str:
    """Give the clauses before a request but the last. That one is often its reason, which gives the topic away."""
    parts = list(parts_of(opening))
    last = max(number for number, part in enumerate(parts) if part.kind == "clause")
    return f"{joined(parts[:last])}." if last else ""


def _told_after(aside: str) -> str:
    """Give the news after a request: "..., i live in york now" or "... but my phone is the same"."""
    found = re.match(r"(?i)(?:,? (?:but|and|also) |, (?=.*\b(?:now|new|instead)\b))((?:i|im|my) .+)", aside)
    return found[1] if found else ""


def _topics_in(named: str) -> list[str]:
    """Split "my name and age" or "my job and where I live" into its topics."""
    named = re.sub(r"(?i)^about ", "", named)
    if named.lower().startswith("my "):
        named = re.sub(r"(?i) and (?!my )(?=\w+(?: number| address)?(?:$| and ))", " and my ", named)
    return re.split(r",? and (?:also )?(?:forget |about |(?=my |where |how old ))", named)


def _is_no_request(sentence: str, request: re.Match[str]) -> bool:
    """Whether it asks about forgetting, supposes it, or tells of it."""
    if request["ask"]:
        is_question = re.search(r"(?i)\b(?:why|how|when|what)\b", sentence[: request.start()])
        is_condition = request["ask"].lower() == "if you" and not re.match(r"(?i)i'?d|i would|it'?d|it would", sentence)
        return bool(is_question or is_condition)
    return request["forget"].lower() in ("forgot", "forgetting") if request["forget"] else _only_asks(request)


def _only_asks(request: re.Match[str]) -> bool:
    return request.string.endswith("?") and not (request["ask"] or _PLEASE.search(request.string))


def _is_sure(request: re.Match[str], named: str, aside: str, following: str) -> bool:
    """Neither "Forget the train. Let's drive" nor "delete my booking" need be meant for the memory."""
    has_a_subject = _HAS_A_SUBJECT.match(request.string[: request.start()]) and not request["ask"]
    is_a_habit = _A_HABIT.match(request["what"]) and not request["ask"]
    if (has_a_subject or is_a_habit) and not _PLEASE.search(request.string):  # "I get distracted, forget my keys"
        return False
    if _only_asks(request):
        return False
    if _OF_THE_MEMORY.search(request["what"]):
        return True
    is_own = bool(re.search(r"(?i)\b(?:i|im|my|we|our)\b", named))
    if not request["forget"]:
        return is_own and "from memory" in aside.lower()
    if _PRIVATE.search(f"{aside} {following}"):
        return True
    if _MOVES_ON.search(aside):
        return False
    if _ALL_ABOUT.match(request["what"]):
        return True
    is_idiom = named.lower().startswith("about ")
    if is_own:
        return not (is_idiom and words(_COURTESY.sub("", aside)))
    return not is_idiom and not words(_COURTESY.sub("", f"{aside} {following}"))


def _taken_back(topic: str, afterwards: str) -> bool:
    """Whether the message goes on "No, wait, keep it", or asks to keep this topic by name."""
    afterwards = re.sub(r"(?i)\b(?:don'?t|not|never)(?: \w+){0,3} (?:keep|remember)\b", "", afterwards)
    if kept := re.findall(r"(?i)\b(?:keep|don'?t forget|do not forget) ((?:my|the|our) [\w ]+)", afterwards):
        return bool(set(stems_of(topic)) - LIGHT & set(stems_of(" ".join(kept))))
    return bool(_TAKES_BACK.search(afterwards))
