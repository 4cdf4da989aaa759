"""The sentences of a turn that are worth keeping, each made to stand alone and given a type.

It errs towards keeping, and towards the longer lifetime: ranking can pass over a needless memory, but nothing brings
back a missed one.
"""

import re
from dataclasses import dataclass, replace

from memlab.context import Exchange, cut
from memlab.english.commands import to_remember
from memlab.english.cues import cue
from memlab.english.vocabulary import PEOPLE, SMALL_TALK, stems_of
from memlab.scenario import Speakers
from memlab.stores.lifetimes import Kind, most_lasting
from memlab.text import sentences

MOST_PER_MESSAGE = 12
_LONGEST_SENTENCE, _LONGEST_MEMORY, _LONGEST_LEAD = 200, 240, 130  # characters


_MACHINE = cue(
    r"assistant|ai|a\.i|(?:chat|ro)?bot|(?-i:\w+Bot)|model|agent|system|\w*gpt[\w.-]*|claude|gemini|copilot|llm|llama"
)
_CODE = re.compile(r"```.*?(?:```|$)", re.DOTALL)
_FILLER = re.compile(
    r"^(?:(?:oh|ah|um|ugh|hmm|ok|okay|well|hi|hey|hello|thanks|right|lol|haha|sorry|great|cool|wow)[,!.:]+\s+"
    r"|(?:oh|so|and|also|anyway|btw|fyi|by the way|for context|just so you know|as i (?:said|mentioned)|like i said"
    r"|unrelated|heads up|p\.?s\.?|again)[,:—–\s-]+(?=\w))+",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"(?:please |pls )?(?:what|whats|which|where|who|why|how|when(?= (?:is|are|do|does|did|was|should|can|will)\b)"
    r"|(?:can|could|would|will|should|do|does|did|is|are) (?:you|u|i|we|there|it|the|a)|give|tell|show|write|explain"
    r"|suggest|recommend|list|summari[sz]e|translate|draft|convert|define|describe|help|find|make (?:me|it|a)|remind"
    r"|calculate|rewrite|compare|any (?:tips|ideas))\b",
    re.IGNORECASE,
)
_TESTS_MEMORY = re.compile(
    r"(?:(?:what|when|where|who)(?:'s|s| is| was| are| were) (?:my|our)|(?:do|can) you (?:remember|recall)"
    r"|remind me (?:wh|how)\w+|(?:wh\w+|how)(?: \w+){0,2} (?:did|do|am) (?:i|we))\b[^,;:(—–\d]*$",
    re.IGNORECASE,
)
_TELLS = cue(
    r"my|our|mine|i'?m|i'?ve|we're|we've|(?<!\bdo )(?<!can )(?<!ould )(?<!did )(?<!\bam )(?<!shall )(?:i|we)(?= \w)"
    rf"|since|given|because|seeing as|considering|as an?|being|(?:someone|somebody|people) (?:who|with)"
    rf"|\d+[ -]\w+[ -]old|for an? (?:[\w-]+ ){{0,2}}\w{{3,}}(?:er|ist|an|ic|ee)|{PEOPLE}"
)
_ASIDE = re.compile(r"[,;:(—–]|\s-\s")
_PARTICULAR = re.compile(r"\d|(?<=[\w,] )[A-Z][a-z]")
_NARROWS = cue(
    r"(?:help|cope|deal)\w* with|"
    r"(?:for|with|without|after|before|near|on|in|from|to) (?:an?|the|two|three) \w+"
    r"|without|\w+-\w+|(?:in|near|around) (?-i:[A-Z])\w+"
)
_OWN = cue(r"i|i'?m|i'?ve|my|we|our|me")
_POINTS_BACK = re.compile(
    r"^\W*(?:[\w']+\W+){0,3}?(?:it|its|they|their|mine|ours|both)\b|^(?:that|thats|those|these|this one|same)\b"
    r"|\b(?:he|she|hes|shes|him|her|his|them|there(?! is| are|'s| was| were))\b|\b(?:it|that one)\W*$",
    re.IGNORECASE,
)
# Across turns a pronoun more often points to nothing ("it's been years") or to the reply, so it takes more.
_A_THING = re.compile(
    r"(?:\w+,? )?(?:it(?:'?s| is| was)?|they(?:'re)?) (?!.*\b(?:been|time|raining|fine|possible|hard|worked)\b)", re.I
)
_A_PERSON = re.compile(r"(?:[\w']+,? ){0,2}(?:he|she|his|her|him)\b", re.IGNORECASE)
_PERSON = cue(PEOPLE)
_YES_OR_NO = re.compile(r"(?:yes|yeah|yep|yup|no|nope|nah|never|always|sure|not really|correct)\b", re.IGNORECASE)
_ACKNOWLEDGES = cue(
    r"(?:(?:no|yes),? )?(?:thank\w*|thx|cheers|ok|okay|bye|hi|hello|great|cool|nice|perfect|that'?s all)"
)
_INVITES = re.compile(r"(?:please )?(?:tell me|let me know|remind me|i(?:'ll| will| just)? need)\b", re.IGNORECASE)

PREFERS = cue(
    r"(?<!'d )(?<!would )(?:love|like)s?(?= \w)|enjoys?|prefer\w*|hates?|dislikes?|adores?|favou?rite|fan of|rather"
    r"|can'?t stand|keen on|obsessed|go-to"
)
AIMS = cue(
    r"goal|aim(?:ing)?|(?:hop(?:e|ing)|plan(?:ning)?|want|intend|trying|'d like|would like|'d love|determined) to"
    r"|(?:training|saving(?: up)?|preparing|studying|revising) (?:for|to)|working towards?|resolution|signed up"
)
_LASTS = cue(
    r"always|never|every|usually|since|years?|months|born|grew|live[sd]?|moved?|allerg\w+|diagnos\w+|chronic|named?"
    r"|called|birthday|anniversary|married|job|works? (?:as|at|for|in)|new|from now on|these days|started|i'?m an?"
    rf"|i am an?|own|bought|adopted|pregnant|first day|promot\w+|an? (?:day|week|month)|{PEOPLE}"
)
_FLEETING = cue(
    r"(?:i'?m|i am|feel(?:ing)?)(?: (?:so|really|very|a bit|pretty|quite|kind of|super))? (?:tired|exhausted|sleepy"
    r"|hungry|starving|bored|sick|ill|unwell|stressed|grumpy|busy|hungover|knackered|running late|in a rush"
    r"|stuck in traffic)"
    r"|(?:a|this) (?:\w+ )?(?:headache|cold|hangover|fever)(?= ?(?:[,.!]|$|today|this|and))"
    r"|(?:it'?s|it is) (?:raining|pouring|snowing|freezing|boiling|sunny)"
)
_JUST_NOW = cue(r"today|tonight|right now|this (?:morning|afternoon|evening)")
_GOING_ON = cue(r"(?:i'?m|i am|we're|we are) (?:\w+ing|at|in|on|out|off)|\w+ is (?:\w+ing|closed|down|late|delayed)")
_SOON = cue(r"tomorrow|this (?:week|weekend)|next (?:week|weekend)")


@dataclass(frozen=True)
class Statement:
    speaker: str
    said: str
    lead: str = ""
    """The question that it answers, or the sentence that it points back to."""
    kind: Kind = "profile"
    asked_for: bool = False
    """The speaker said to remember it."""

    @property
    def text(self) -> str:
        return f"{self.lead} {self.said}".strip()


def two_people(speakers: Speakers) -> bool:
    return not _MACHINE.search(speakers.assistant)


def statements(exchange: Exchange, previous: Exchange | None = None) -> list[Statement]:
    """What the user said, and the other speaker too if that is a person."""
    before = previous if previous and not exchange.opens_session else Exchange(0)
    found = _of_message(exchange.speakers.user, exchange.user, before.assistant, before.user)
    if two_people(exchange.speakers):
        found += _of_message(exchange.speakers.assistant, exchange.assistant, exchange.user, before.assistant)
    return found


def kind_of(text: str) -> Kind:
    """A statement with no sign of being short-lived is taken to last."""
    if _LASTS.search(text):
        return "profile"
    if PREFERS.search(text):
        return "preference"
    if AIMS.search(text):
        return "goal"
    if len(clauses := [part for part in re.split(r"[,;—–]| - | because | and my ", text) if _content(part)]) > 1:
        return most_lasting(*map(kind_of, clauses))
    if _FLEETING.search(text) or (_JUST_NOW.search(text) and _GOING_ON.search(text)):
        return "other" if _PARTICULAR.search(text) or len(_content(text)) > 4 else "transient"
    return "other" if _SOON.search(text) else "profile"


def is_question(sentence: str) -> bool:
    return sentence.rstrip("!) ").endswith("?") or bool(_ASKS.match(sentence))


def pieces(message: str) -> list[str]:
    """Its sentences, without code or opening filler. One that runs on is cut at its commas."""
    found = []
    for sentence in sentences(_CODE.sub("\n", message)):
        parts = [sentence] if len(sentence) <= _LONGEST_SENTENCE else _runs(sentence)
        found += [_FILLER.sub("", part).strip() for part in parts]
    return [part for part in found if part]


def _runs(sentence: str) -> list[str]:
    return re.findall(
        r"(?s).{1,200}$|.{60,200}[,;](?=\s)|.{60,200}(?= (?:and|but|so) )|.{1,200}(?=\s)|.{1,200}", sentence
    )


def _of_message(speaker: str, message: str, heard: str, said_before: str) -> list[Statement]:
    found: list[Statement] = []
    said = pieces(message)
    last = ""  # the sentence before, if it had something in it
    kept_last = False
    for number, sentence in enumerate(said):
        plain = sentence.replace("’", "'")
        question = _question(heard) if not (found or last) and not is_question(plain) else ""
        answers = question and number == 0 and not _ACKNOWLEDGES.match(plain)
        explains = last and not kept_last and _OWN.search(plain) and _POINTS_BACK.search(plain)
        if not (_content(plain) or answers or explains):
            continue
        new = Statement(speaker, sentence, kind=kind_of(plain))
        leans = _leans(plain)
        if question and _needs_question(plain, question):
            new = replace(new, lead=f"{cut(question, _LONGEST_LEAD)} —")
        elif leans and kept_last and len(found[-1].text) + len(sentence) <= _LONGEST_MEMORY:
            new = _joined(found.pop(), new)
        elif is_question(plain) and not (kind := _kind_of_question(plain)):
            last, kept_last = sentence, False
            continue
        elif leans and last:
            new = replace(new, lead=cut(sentences(found[-1].said)[0] if kept_last else last, _LONGEST_LEAD))
        elif leans and (subject := _subject(plain, said_before)):
            new = replace(new, lead=cut(subject, _LONGEST_LEAD))
        elif is_question(plain):
            new = replace(new, kind=kind or "other")
        found.append(new)
        last, kept_last = sentence, True
    if len(found) > MOST_PER_MESSAGE:  # a pasted document
        best = sorted(found, key=lambda new: (not _OWN.search(new.said), not _PARTICULAR.search(new.said)))
        found = [new for new in found if new in best[:MOST_PER_MESSAGE]]
    return _with_request(found, speaker, to_remember(message))


def _with_request(found: list[Statement], speaker: str, wanted: str | None) -> list[Statement]:
    """ "Remember X" is always kept, and never as something short-lived."""
    for part in sentences(wanted or ""):
        holders = [n for n, old in enumerate(found) if part.rstrip(".!") in old.text.replace("’", "'")]
        if not holders:
            holders, found = [len(found)], [*found, Statement(speaker, part)]
        old = found[holders[0]]
        said = to_remember(old.said) if re.match(r"(?i)(?:please |can you |could you )*remember", old.said) else None
        kind = old.kind if old.kind in ("preference", "goal") else "profile"
        said = said if said and len(sentences(old.said)) == 1 else old.said
        found[holders[0]] = replace(old, said=said, kind=kind, asked_for=True)
    return [old for old in found if old.asked_for or stems_of(old.said) not in (["rememb"], ["pleas", "rememb"])]


def _content(text: str) -> list[str]:
    return [stem for stem in stems_of(text) if stem not in SMALL_TALK]


def _leans(sentence: str) -> bool:
    """Whether it means little without the sentence before."""
    if pronoun := _POINTS_BACK.search(sentence):
        return not _PERSON.search(sentence[: pronoun.end()])
    return len(_content(sentence)) <= 4 and not _OWN.search(sentence) and not is_question(sentence)


def _joined(first: Statement, second: Statement) -> Statement:
    kind = first.kind if is_question(second.said) or second.kind == "other" else most_lasting(first.kind, second.kind)
    return replace(first, said=f"{first.said} {second.said}", kind=kind)


def _question(heard: str) -> str:
    """The last thing that the other speaker asked, unless it was only "anything else?"."""
    asked = [text for text in sentences(heard)[-3:] if text.endswith("?") or _INVITES.match(text)]
    return next((_FILLER.sub("", text) for text in reversed(asked) if _content(text) or "you" in text[:12]), "")


def _needs_question(answer: str, question: str) -> bool:
    if _YES_OR_NO.match(answer) or _POINTS_BACK.search(answer) or not _OWN.search(answer):
        return True
    return len(_content(answer)) <= 2 and not set(_content(answer)) & set(_content(question))


def _subject(sentence: str, message: str) -> str:
    """The sentence of the speaker's last message that a pronoun most likely points to."""
    said = [old for old in pieces(message) if _content(old)]
    if _A_PERSON.match(sentence):
        said = [
            old for old in said if _PERSON.search(old) or re.search(r"\b[A-Z][a-z]+(?:'s| is| has)| [A-Z][a-z]", old)
        ]
    elif not _A_THING.match(sentence):
        return ""
    return next((s for s in reversed(said) if not _POINTS_BACK.search(s)), said[0] if said else "")


def _kind_of_question(question: str) -> Kind | None:
    """A question is kept only for what it lets slip about the one who asks."""
    if _TESTS_MEMORY.match(question) and not _PARTICULAR.search(question):
        return None
    if _TELLS.search(question) or _ASIDE.search(question):
        return most_lasting(kind_of(question), "other")
    return "other" if _NARROWS.search(question) else None
