"""The grammar that needs no model: whether a sentence asks or tells, and whether it speaks of its speaker.

What a sentence means is the classifier's job. Every test here reads the `normal` form of a text, so letter case,
apostrophes and a closing full stop change nothing.
"""

import re


def cue(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that matches whole words, whatever their case."""
    return re.compile(rf"(?<![\w'])(?:{pattern})(?!\w)", re.IGNORECASE)


HELLO = r"hi|hiya|hello|hey|heya|(?:good )?(?:morning|afternoon|evening)|how (?:are you|is it going)"
THANKS = r"thanks|thank you|thx|cheers|bye|goodbye|good night|see you"
_AUXILIARY = "am|is|are|was|do|does|did|has|have|can|could|will|would|should|shall"

_QUESTION = cue(
    rf"(?:what|which|who|whose|where|why|how)(?:s|(?! (?:i|we|an?)\b))|when(?:s| were| (?:{_AUXILIARY}))|"
    rf"(?!do (?:it|that|this|the)\b|have (?:a|my|our|the)|am a)(?:{_AUXILIARY}) "
    r"(?:i|we|it|he|she|they|there|the|an?|my|our|that|this)|(?:in|on|at|for|to) which|"
    r"(?:do|did|are|were|have) (?:you|u)|any (?:tips|ideas)"
)
_TASK = cue(
    r"(?:(?:just|only|now) )*(?:give|tell|show|write|explain|suggest|recommend|list|summari[sz]e|translate|draft|"
    r"convert|define|describe|help|find|make|remind|calculate|rewrite|compare|(?:can|could|would|will) (?:you|u))"
)
_STANDING = cue(
    r"from (?:now|here|today) on\w*|(?:going|moving) forwards?|in (?:the )?future|henceforth|next time|by default|"
    r"whenever|(?:every|each|any) ?time|(?:i|we)(?: \w+ly| much)? (?:prefer|cant stand|dislike|always|never) \w+|"
    r"i like (?:my|it when)|(?:^|(?<=you )|(?<=: ))(?:always|never) (?!mind|good|nice|been|heard|seen|\w+ed\b|an? )\w+"
)
_SELF = cue(r"i|im|ive|id(?= (?:like|rather|love|prefer))|me|my|mine|we|weve|us|our|^were(?! you| there)")
_FILLER = re.compile(
    rf"(?:(?:{HELLO}|{THANKS}|ah|um|hmm+|yes|yeah|yep|no|nope|right|well|great|good|nice|cool|perfect|fine|sure|sorry|"
    r"wow|haha|again|wait|you know)[,.!:]+\s*|(?:hi|hiya|hello|hey|heya|oh|ok|okay|ugh|"
    r"and|but|so|also|btw|by the way|anyway|actually|"
    r"honestly|fyi|please|pls|plz|lol|just so you know|heads.up|for context|(?:as|like) i said|p\.?s\.?|"
    r"(?:one|another)(?: more| last)? thing(?=[,:])|speaking of [^,]{1,60}(?=,))\b[\s,.:!—–-]+(?=\w)|[-*•]\s+)+",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?i)(?:,? (?:please|pls|thanks|thx|though|tho|okay|lol|haha|tbh|sadly|btw|by the way))?[\s.!?,;]*$"
)


def plain(text: str) -> str:
    """Put the text on one line, with one kind of apostrophe."""
    return " ".join(text.replace("’", "'").split())


def normal(text: str) -> str:
    """Give the text as the reader sees it: on one line, in lower case, with no apostrophes or last full stop."""
    return plain(text).lower().replace("'", "").rstrip(".! ")


def without_filler(text: str) -> str:
    """Give the text without the greetings and linking words that open it."""
    text = plain(text)
    filler = _FILLER.match(text)
    return text[filler.end() :] if filler else text


def without_closing(text: str) -> str:
    """Give the text without the courtesy or aside, and the punctuation, that close it."""
    return _CLOSING.sub("", text)


def speaks_of_self(text: str) -> bool:
    return bool(_SELF.search(normal(text)))


def is_question(sentence: str) -> bool:
    return sentence.rstrip("!) ").endswith("?") or bool(_QUESTION.match(normal(without_filler(sentence))))


def is_instruction(sentence: str) -> bool:
    """Say whether it says in so many words how things are to be done from now on."""
    return bool(_STANDING.search(normal(without_filler(sentence)))) and not is_question(sentence)


def is_request(sentence: str) -> bool:
    """Say whether it is worded as a question, or as a request for one piece of work."""
    asks_for_work = _TASK.match(normal(without_filler(sentence))) and not is_instruction(sentence)
    return is_question(sentence) or bool(asks_for_work)
