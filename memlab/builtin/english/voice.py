"""Which part of a message is its sender speaking, and not code, a paste, an exercise, a joke or a role."""

import re
from collections.abc import Sequence
from functools import lru_cache

from memlab.builtin.english.cues import cue, is_instruction, is_request, normal, speaks_of_self, without_filler
from memlab.builtin.english.sentences import pieces
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Speakers

PLAY_TURNS = 10
"""How long a role-play that nobody ends is taken to last."""

_MACHINE = cue(
    r"assistant|ai|a\.i|(?:chat|ro)?bot|(?-i:\w+Bot)|model|agent|system|\w*gpt[\w.-]*|claude|gemini|copilot|llm|llama"
)
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
# A quoted reply, a line of a pasted chat, a line of code, a bare address, and an exercise's gap or option.
_NOT_PROSE = re.compile(
    r"^\s*(?:>|\[[\d/., -]{0,12}\d:\d\d[^\]]{0,20}\] (?!me:)[\w ]{1,25}: |assistant: |//|/\*|</?\w+[ >]|[a-e]\) )"
    r"|[{}]\s*$|[\w)\]];\s*$|^\s*https?://\S+\s*$|_\\?_\\?_"
    r"|^[\w.]+(?: = [\w.]+)?\(.*\)$|^(?:def|for|while|class) .*\):$",
    re.IGNORECASE,
)
_QUOTED = re.compile(
    r"\"[^\"]{1,2000}\"|[“«][^“”«»]{1,2000}[”»]|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)"
)
_LETTER = re.compile(
    r"^(?:hi|hello|hey)(?: \w{1,20}){1,2},\s*$.{1,4000}?^\w{1,12}(?: \w{1,12}){0,2}, ?\r?\n[\w .-]{1,40}\r?$",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_DOCUMENT = (
    "e-?mails?|messages?|letters?|texts?|reviews?|posts?|tweets?|quot\\w+|transcripts?|sentences?|lines?|articles?|"
    "paragraphs?|passages?|essays?|story|poem|lyrics|cv|resume|bio|application|complaint|dialogue|examples?"
)
_REWORKS = "translate|proofread|rewrite|rephrase|reword|paraphrase|summari[sz]e|polish|(?:reply|respond) to"
_MENDS = "(?:fix|check|correct|edit|improve) (?:this|the|my)"
_SAYS = r"\b(?!i |we |its )\w+ (?:said|says|wrote|writes|told me|asked|texted|sent|forwarded)"
_INTRODUCES = cue(
    rf"{_DOCUMENT}|{_REWORKS}|{_SAYS}|following|(?:in|into|to) \w+(?:ish|ese|man|ian|nch)|"
    rf"{_MENDS}|(?:got|received|read|look at) this"
)
_HANDS_OVER = cue(
    rf"(?:{_REWORKS}) th(?:is|e following)|make this sound|(?:heres|here is|below is) (?:\S+ ){{0,3}}(?:{_DOCUMENT})"
)
_OPENS_A_LETTER = re.compile(r"dear \w|(?:from|subject|fwd?): |-* ?(?:original|forwarded) message")
_REPORTS = re.compile(rf"{_SAYS}, (?:i|im|my|we|our)\b|^(?:i|we)\b.*, {_SAYS}$")
_POINTS_UP = cue(rf"(?:(?:can|could) you )?(?:{_REWORKS}) (?:that|the above)|how do (?:you|i) say that")
_JOKES = cue(r"(?:(?:^|(?<=, )|lol )(?:i'?m )?(?:just|only) (?:kidding|joking)|jk)(?=\W*$|[,.!])")
_SUPPOSES = cue(
    r"^(?:(?:now|just|lets|let us) )*(?:suppose|supposing|imagine|pretend|(?:say|assume|assuming) (?:that|i|my|we))|"
    r"hypothetical\w*|^what if|for the sake of argument|(?:in|from) my (?:dream|novel|story)|(?:^|you to )act as"
)
_PLAYS = cue(
    r"(?:lets|we|i want to|time to|start\w*) (?:\w+ ){0,2}role.?play|^role.?play|lets pretend|(?:stay|be) in character|"
    r"(?:ill|i will|youll|you will|you) (?:play|be) (?:the|an?|my) [\w ]{1,30},? and (?:you|youll|i|ill)|"
    r"(?:im|i am) playing (?:a character|the (?:role|part))"
)
_ENDS_PLAY = cue(
    r"out of character|ooc|in (?:real life|reality)|for real|seriously|back to (?:reality|me|work)|"
    r"(?:stop|end|enough|done)(?: \w+){0,2} (?:role.?play\w*|pretending|game)|(?:game|role.?play)(?: is)? over"
)
_RESUMES = cue(r"by the way|btw|anyway|unrelated|separately")


def two_people(speakers: Speakers) -> bool:
    return not _MACHINE.search(speakers.assistant)


def own_words(message: str, playing: bool = False) -> list[str]:
    """Give the sentences in which the sender speaks for themselves. `playing` means that a role-play is under way."""
    own: list[str] = []
    for paragraph in _before_any_paste(_prose(message)):
        supposing = False
        for sentence in _without_jokes(paragraph):
            said = normal(without_filler(sentence))
            if _ENDS_PLAY.search(said):
                playing = supposing = False
            playing = playing or bool(_PLAYS.search(said))
            supposing = supposing or bool(_SUPPOSES.search(said))
            if _POINTS_UP.match(said):  # "Translate that": what came before was the text to work on
                own.clear()
            if not (playing or supposing or _REPORTS.search(said)):
                own.append(sentence)
    return own


def in_role_play(turn: Exchange, earlier: Sequence[Exchange]) -> bool:
    """Say whether a role-play was begun shortly before a turn, in its session, and has not been ended."""
    playing = False
    for old in earlier[-PLAY_TURNS:]:
        playing = old.session == turn.session and _plays_after(old.user, playing)
    return playing


@lru_cache(maxsize=4 * PLAY_TURNS)
def _plays_after(message: str, playing: bool) -> bool:
    """Say whether a role-play is on after a message. It is cached, since each of the next turns asks again."""
    for said in (normal(without_filler(piece)) for piece in pieces(message)):
        playing = not _ENDS_PLAY.search(said) and (playing or bool(_PLAYS.search(said)))
    return playing


def _prose(message: str) -> str:
    """Give the message without code, quoted speech, and a signed letter that the sender goes on to ask about."""
    if _QUOTED.fullmatch(message.strip()):  # with nothing around them, the marks set no other voice apart
        message = message.strip()[1:-1]
    if letter := _LETTER.search(message):
        after = message[letter.end() :]
        if any(map(is_request, pieces(after))) and "p.s" not in after.lower():
            message = message[: letter.start()] + after
    rows, in_code = [], False
    for row in _FENCED.sub("\n", message).split("\n"):  # code goes on through what is indented or a comment
        in_code = bool(_NOT_PROSE.search(row.strip()) or re.match(r"\s+[a-z#]|#" if in_code else r"\s+#", row))
        rows += [] if in_code else [row]
    return _QUOTED.sub(_unless_speech, "\n".join(rows))


def _unless_speech(quotation: re.Match[str]) -> str:
    """A short quotation names something. A long one, or one in the first person, is someone speaking."""
    length = len(quotation[0].split())
    return "…" if length > 20 or (length > 2 and speaks_of_self(quotation[0][1:])) else quotation[0]


def _before_any_paste(text: str) -> list[list[str]]:
    """Give each paragraph's sentences. A paste runs to the end, or to a paragraph that opens with "by the way"."""
    paragraphs: list[list[str]] = []
    pasted = False
    for paragraph in re.split(r"\n[ \t\r]*\n", text):
        pasted = pasted and not _RESUMES.match(paragraph.strip())
        paragraphs.append([])
        for sentence in pieces(paragraph):
            if not pasted:
                own, pasted = _up_to_a_paste(sentence)
                paragraphs[-1] += [own] if own else []
    return paragraphs


def _up_to_a_paste(sentence: str) -> tuple[str, bool]:
    """Give what the sender says in this sentence, and whether pasted material follows it."""
    if _OPENS_A_LETTER.match(normal(sentence)):
        return "", True
    before, colon, after = f"{sentence} ".replace("this - ", "this: ").partition(": ")
    if is_instruction(before):
        return sentence, False
    # "Rule for emails: no emojis" goes on in the sender's voice.
    presents = is_request(before) or not after or re.search(rf"\b(?:this|these|here|{_SAYS}|^{_MENDS})", normal(before))
    if colon and _INTRODUCES.search(normal(before)) and (presents or speaks_of_self(after)):
        return (sentence, False) if is_instruction(after) and not presents else (before, True)
    return sentence, bool(_HANDS_OVER.search(normal(sentence)))


def _without_jokes(sentences: list[str]) -> list[str]:
    """Leave out what a "just kidding" takes back."""
    meant: list[str] = []
    for sentence in sentences:
        said = without_filler(sentence)
        if not (joke := _JOKES.search(said)):
            meant.append(sentence)
            continue
        if not said[: joke.start()].strip():
            del meant[-1:]
        if rest := said[joke.end() :].lstrip(" ,.!:)"):
            meant.append(rest)
    return meant
