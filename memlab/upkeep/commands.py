"""What a user can say to the memory itself: "remember X" and "forget X"."""

import re
from collections.abc import Iterable
from itertools import pairwise

from memlab.models.embeddings import Embedder
from memlab.text import STOP_WORDS, sentences, words
from memlab.upkeep.vocabulary import NAMES, PEOPLE_STEMS, SIGNS, stems_of

# A request opens its sentence or clause; "I always forget my keys" has a subject before the verb.
_OPENING = (
    r"(?:^|[,;:—–]\s*|\s-\s|\s(?=please\b))"
    r"(?:(?:please|pls|kindly|just|ok|okay|oh|and|but|also|now|so|actually|hey|then|do|always|btw)[,\s]+)*"
    r"(?P<ask>(?:(?:can|could|would|will) you|i(?: want| need|'d like| would like) you to"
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
_FORGET = re.compile(
    _OPENING + r"(?:(?:forget|stop remembering|(?P<negated>don'?t|do not) remember(?= any| that| my))\s+(?P<what>.+)"
    r"|(?:delete|erase|remove|wipe|clear|drop)\s+(?P<held>.+?)\s+from (?P<yours>your )?(?:memory|records)\b.*"
    r"|(?:delete|erase|wipe)\s+(?P<known>(?:everything|all|anything|what(?:ever)?) "
    r"(?:that )?(?:you|i)\b.{0,30}\babout .+))",
    re.IGNORECASE,
)
_WRAPPING = re.compile(
    r"^(?:(?:everything|all|anything|what(?:ever)?|the (?:stuff|things?|part|bit|details?|information|info))"
    r"(?: (?:that )?(?:you|i|we)\b[\w' ]{0,30}?)? (?:about|regarding|on|concerning|related to|to do with)"
    r"|(?:that )?i (?:ever )?(?:said|mentioned|told you)(?: anything)?(?: about| that)?|about|that(?= \w+ \w))\s+",
    re.IGNORECASE,
)
_TOPIC_END = re.compile(r"[,;:—–(]|\s-\s|\s(?:please|because|since|thanks|entirely|completely|for good|for me)\b", re.I)
# "Forget the train, let's drive" and "forget the budget for now" change the subject; they erase nothing.
_SETTING_ASIDE = re.compile(
    r"\bfor (?:now|today|tonight|the moment|a (?:moment|second|sec|minute|bit|while))\b|\binstead\b"
    r"|[,;—–-]\s*(?:let'?s|i'?ll|we'?ll|just|use|try|go|give|make|what|how)\b",
    re.IGNORECASE,
)
_MOVING_ON = re.compile(
    r"(?:let'?s|i'?ll|we'll|(?:i|we) (?:want|need)|just|now|instead|use|try|go|give|make|show|tell|focus)\b|.*\?$",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"\b(?:i|me|my|our)\b", re.IGNORECASE)
_NO_TOPIC = re.compile(r"(?:to|it|about it|i asked|me nots?)\b|.*\b(?:instructions|prompts?)\b", re.IGNORECASE)
_RECALLING = re.compile(r"(?:when|what|where|who|how|if|whether|the time|that time)\b", re.IGNORECASE)
_LIGHT = frozenset(
    stems_of(
        "everything anything thing stuff said told tell mention ask ever know like love enjoy prefer fact detail "
        "information info whole last earlier previous really got get message say one old former new current number"
    )
)
_NAME = r"[A-Z0-9][\w@+'-]*(?:\.\w+)*"
_SHAPES = {"email": re.compile(r"\w@\w+\.\w"), "phone": re.compile(r"\d(?:[ ()-]?\d){8,13}\b")}
_NEAR, _CLOSE, _RELATED = 0.62, 0.42, 0.15


def to_remember(message: str) -> str | None:
    """What the user asks to have remembered, if anything."""
    found = []
    said = sentences(_plain(message))
    for number, sentence in enumerate(said):
        if back := _REMEMBER_THAT.search(sentence):
            found.append(sentence[: back.start()] or " ".join(said[number - 1 : number] or said[1:2]))
        elif request := _REMEMBER.search(sentence):
            reminisces = sentence.endswith("?") and (not request["ask"] or _RECALLING.match(request["what"]))
            if not reminisces:
                found.append(request["what"].rstrip("?"))
    return " ".join(text for text in found if words(text)) or None


def to_forget(message: str) -> str | None:
    """The topic that the user asks to have forgotten, if any: the first, where there are several."""
    return next(iter(forget_requests(message)[0]), None)


def forget_requests(message: str) -> tuple[list[str], str]:
    """Every topic to forget, and the message without those requests."""
    if not re.search(r"forget|remember|delete|erase|remove|wipe|clear|drop", message, re.IGNORECASE):
        return [], message
    topics: list[str] = []
    rest = []
    for sentence, following in pairwise([*sentences(message), ""]):
        if topic := _topic(_plain(sentence), _plain(following)):
            topics += re.split(r",? and (?:also )?(?:forget |about |(?=my |where ))", topic)
        else:
            rest.append(sentence)
    return topics, " ".join(rest) if topics else message


def concerns(topic: str, text: str, embedder: Embedder) -> bool:
    """Whether `text` is about `topic`. Words decide and meaning confirms, since tea is very near to coffee."""
    wanted = set(stems_of(topic)) - _LIGHT or set(stems_of(topic))
    if not wanted:
        return bool(topic.strip()) and topic.strip().casefold() in text.casefold()
    held = set(stems_of(text)) | {stem for stem, shape in _SHAPES.items() if shape.search(text)}
    if wanted <= held:
        return True
    broad = {stem for stem in wanted if any(stem in names for names in NAMES.values())}
    shown = {stem for stem in broad if any(stem in NAMES[a] and held & SIGNS[a] for a in NAMES)}
    specific = wanted - broad
    names = set(stems_of(" ".join(re.findall(rf"(?<!\w){_NAME}", topic)))) & specific - PEOPLE_STEMS
    if (wanted & PEOPLE_STEMS) - held - shown and not names & held:
        return False
    if specific <= held and (shown == broad or specific - PEOPLE_STEMS):
        least = _RELATED
    elif names <= held and (names or 2 * len(specific & held) > len(specific) > 1):
        least = _CLOSE
    elif not names and len(stems_of(topic)) == 1:
        least = _NEAR
    else:
        return False
    return any(float(embedder(topic) @ embedder(sentence)) >= least for sentence in sentences(text))


def other_names(topic: str, texts: Iterable[str]) -> list[str]:
    """What the texts call the topic: "Ana" for "my sister", "14 Elm Street" for "my address"."""
    noun = re.escape(re.sub(r"(?i)^(?:my|our|the)\s+", "", topic.strip()))
    naming = re.compile(
        rf"(?i:(?:\b(?:my|our|user's|have an?|got an?) |^){noun}"
        rf"(?:'s name)?(?: is|'s|,|:)?(?: called| named)?) ({_NAME}(?: {_NAME})*)"
    )
    found = (name.removesuffix("'s") for text in texts for name in naming.findall(_plain(text)))
    return [name for name in dict.fromkeys(found) if len(name) > 2 and words(name)[0] not in STOP_WORDS]


def _topic(sentence: str, following: str) -> str | None:
    """Forgetting cannot be undone, so what may be a figure of speech is not a request."""
    request = _FORGET.search(sentence)
    if not request or (sentence.endswith("?") and not request["ask"]):
        return None
    what = request["what"] or request["held"] or request["known"]
    topic = _WRAPPING.sub("", what, count=1)
    about_memory = not request["what"] or re.match(r"(?i)everything|all|anything|what|that|i ", what)
    if not about_memory and _SETTING_ASIDE.search(what):
        return None
    # "I get distracted, forget my keys, and run late" goes on from an earlier subject.
    before = sentence[: request.start()]
    asks = request["ask"] or about_memory or re.search(r"(?i)\bplease\b", sentence)
    if not asks and re.match(r"(?i)(?:\w+ )?(?:i|we|they|people|you) \w", before):
        return None
    topic = _TOPIC_END.split(topic)[0].strip(" .!?\"'")
    moves_on, of_a_computer = not asks and _MOVING_ON.match(following), request["held"] and not request["yours"]
    if (moves_on or of_a_computer) and not _PERSONAL.search(topic):
        return None
    if request["negated"] and not (request["ask"] or re.search(r"(?i)\bplease\b", sentence)):
        return None  # "Sorry, don't remember my order number" has only lost its "I"
    return topic if set(stems_of(topic)) - _LIGHT and not _NO_TOPIC.match(topic) else None


def _plain(text: str) -> str:
    return text.replace("’", "'")
