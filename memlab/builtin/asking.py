"""Questions without a model. They quote the conversation, so they need no grammar and work in any language.

One kind leaves a gap in a statement, one asks what was replied to a question, and one asks about a topic.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from memlab.base.text import mentions
from memlab.builtin.english.cues import cue, is_question, is_request, normal
from memlab.builtin.english.spans import FIGURE, NOUN, SPECIFIC, UNSPACED, Span, spans
from memlab.builtin.english.times import tells_when
from memlab.builtin.english.vocabulary import SMALL_TALK, stems_of, terms

GAP = "___"
FIRST_PERSON = cue("I|my|me|we|our")
CHANGES = cue(
    r"now|instead|actually|correction|no longer|any ?more|after all|make (?:it|that)|from (?:now|today)"
    r"|(?:mov|chang|switch|updat|replac|rais|lower|reschedul|postpon|renam|swapp)ed"
)
_OPENING = re.compile(r"Complete(?: what you said)?: ")
_ASKS_FOR_A_REPLY = re.compile(r"What (?:did you|was the) reply to: (?=“)")
_CLAUSE_BREAK = re.compile(r"[,;:]? (?:and|but|so|because) |[,;:] |[.!?] | ?[–—] ?| -+ ")
_OPENS_A_CLAUSE = cue(
    r"(?:i|we|you|he|she|they|it|that|there)(?:['’]\w+)?|im|my|our|your|his|her|their|which|what|how|can|should"
)
_ENDS_A_STATEMENT = re.compile(rf"(?:,? (?:and|but|so|because)|[;.!?]| -+|,(?= which)) {_OPENS_A_CLAUSE.pattern}", re.I)
_UNIT = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")
_MARKUP = re.compile(r"^[\s>#*•-]+|^\d+[.)] |\*\*|`")
_CODE_OR_TABLE = re.compile(r"[{}\[\]|=<>\\]|\w\(|_{3}|[“”]|_\w+_\w+_|\w['\"]:|^(?:from \S+ )?import ")
_SHORTEST_SENTENCE, _SHORTEST_PART, _LONGEST_QUOTATION, _LEAST_CUE_WORDS = 4, 5, 22, 2
_OPENING_SENTENCES, _LEAST_REPLY_WORDS, _NEW_SHARE = 3, 2, 2 / 3
_POINTS_AT = cue("it|its|this|that|these|those|them|they")
_OWN = re.compile(r"\b(?:my|our) $", re.IGNORECASE)
_WITHDRAWS = cue("forget|erase|scrap|ignore")
_FULL_STOPS = (".", "!", "。", "！", "।")
_SEEKS_ADVICE = cue(r"should|c(?:an|ould)|would|think|how (?:do|to)|best|good|some|any\w*|other|more|why|ever")
_SUPPOSES = cue(r"^(?:if|suppose|imagine|pretend)")
_POINTS_BACK = frozenset(
    stems_of("remind remember recall forgot say said tell told mention earlier gave give u one many")
)
_RECALLS = cue(
    r"remind me (?!to)\w+|(?:do|did|can) (?:you|u)(?: still)? (?:remember|recall)|from earlier|"
    r"i (?:forgot|forget|cant remember) (?:wh\w+|how|the|my)|at the (?:start|beginning)|"
    r"(?:did|had) (?:i|we|you|u)(?: \w+)? (?:say|tell|mention|suggest|recommend|give|decide|choose|pick|agree|call)|"
    r"(?<!have )(?:you|u|i|we)(?: \w+ly| just| had)? "
    r"(?:said|told|mentioned|suggested|recommended|gave|decided|chose|picked|agreed|listed|talked about)|"
    r"^(?:\w+ ){0,2}(?:what|which|who|where|when|how)\w* .*\bagain"
)


@dataclass(frozen=True)
class Gap:
    before: str
    answer: str
    after: str
    worth: float
    """How likely the answer is to be a fact that someone would ask for again."""

    @property
    def quotation(self) -> str:
        return f"{self.before}{GAP}{self.after}"

    @property
    def is_specific(self) -> bool:
        """Its answer is a name, a figure or an identifier."""
        return self.worth >= FIGURE

    @property
    def is_personal(self) -> bool:
        """Its answer is a thing, in a statement about its speaker."""
        return self.is_a_thing and bool(FIRST_PERSON.search(self.quotation))

    @property
    def is_a_thing(self) -> bool:
        """Its answer is specific, or surely a noun."""
        return self.worth >= NOUN

    @cached_property
    def cue(self) -> frozenset[str]:
        """The stems of the words around the gap that say what it is about."""
        return frozenset(stems_of(f"{self.before} {self.after}")) - SMALL_TALK


def gaps_in(sentence: str, by_assistant: bool = False) -> Iterator[Gap]:
    """Give each detail of a statement as a gap. A long sentence is cut, but only between its clauses.

    People leave out full stops, but an assistant does so only in headings and list items, which are no statements.
    """
    sentence = _MARKUP.sub("", sentence)
    is_heading = sentence.endswith(":") or (by_assistant and (": " in sentence or not sentence.endswith(_FULL_STOPS)))
    if is_heading or _CODE_OR_TABLE.search(sentence) or _SUPPOSES.search(sentence):
        return
    for span in spans(sentence):
        for start, end in _quotable(sentence, span):
            opening, closing = "…" if start else "", "…" if end < len(sentence) else ""
            before, after = opening + sentence[start : span.start], sentence[span.end : end] + closing
            gap = Gap(before, sentence[span.start : span.end], after, span.worth)
            is_plain = gap.is_specific and not (start or _POINTS_AT.search(before + after))  # as "I live in ___" is
            if len(gap.cue) >= (1 if is_plain else _LEAST_CUE_WORDS):
                yield gap
                break


def details_in(text: str, specific: bool = False) -> list[str]:
    """Give what could be an answer, the likeliest first. The `specific` ones are names, figures and identifiers."""
    found = sorted(spans(text), key=lambda span: -span.worth)
    return [text[span.start : span.end] for span in found if span.worth >= SPECIFIC or not specific]


def closing_question(message: Sequence[str]) -> str:
    """Give the last of a message's sentences if it asks something that can be understood by itself."""
    last = _MARKUP.sub("", message[-1]) if message else ""
    is_plain = len(_UNIT.findall(last)) <= _LONGEST_QUOTATION and not _CODE_OR_TABLE.search(last)
    names_its_subject = len(subject_of(last)) >= _LEAST_CUE_WORDS and not _POINTS_AT.search(last)
    return last if is_plain and names_its_subject and (is_question(last) or last.endswith("？")) else ""


def gist_of_reply(reply: Sequence[str], message: str) -> str:
    """Give a reply's first sentence after any greeting, unless it only echoes the message or leads into a list."""
    for sentence in reply[:_OPENING_SENTENCES]:
        words = subject_of(sentence)
        if len(words) > 1 or any(word.isdigit() for word in words) or sentence.endswith(":"):
            is_news = len(words - subject_of(message)) >= max(_LEAST_REPLY_WORDS, len(words) * _NEW_SHARE)
            leads_on = sentence.endswith(":") or _CODE_OR_TABLE.search(sentence) or is_question(sentence)
            return sentence if is_news and not leads_on else ""
    return ""


def only_reacts(reply: str) -> bool:
    """Tell whether an assistant's sentence is about itself or an exclamation, as "I cannot say" or "Great plan!" is."""
    return bool(FIRST_PERSON.search(reply)) or reply.endswith("!")


def topics_in(sentence: str) -> list[str]:
    """Give the names in a plain statement, and the things that its speaker calls their own."""
    if _CODE_OR_TABLE.search(sentence) or is_question(sentence):
        return []
    found = [
        sentence[span.start : span.end]
        for span in spans(sentence)
        if span.worth >= SPECIFIC or _OWN.search(sentence, max(span.start - 5, 0), span.start)
    ]
    return [text for text in found if subject_of(text) and not any(map(str.isdigit, text)) and not tells_when(text)]


def gap_question(gap: Gap, by_assistant: bool = False) -> str:
    """Word a gap as a question. It says "you" where needed, or the built-in reader would distrust the assistant."""
    opening = "Complete what you said" if by_assistant else "Complete"
    return f"{opening}: “{gap.quotation}”"


def reply_question(question: str, by_assistant: bool = False) -> str:
    opening = "What did you reply to" if by_assistant else "What was the reply to"
    return f"{opening}: “{question}”"


def topic_question(who: str, topic: str) -> str:
    return f"What did {who} say about “{topic}”?"


def gives_away(question: str, answer: str) -> bool:
    """Tell whether the question holds the answer, even inside a longer word, as `cart_total` holds `cart`."""
    return answer.casefold() in question.casefold() or mentions(question, answer)


def is_gap(question: str) -> bool:
    return GAP in question and bool(_OPENING.match(question))


def as_plain_question(question: str) -> str:
    """Give a generated question as the built-in reader was taught to read questions. Others stay as they are."""
    opening = _OPENING.match(question) if is_gap(question) else _ASKS_FOR_A_REPLY.match(question)
    if not opening:
        return question
    return question[opening.end() :].replace(GAP, "what").strip("“”….!?") + "?"


def around_gap(question: str, characters: int) -> str:
    """Shorten a gap question for a label, starting near enough to its gap that this is not cut off."""
    if not is_gap(question):
        return question
    text = _OPENING.sub("", question, count=1)
    start = text.index(GAP) + len(GAP) + 8 - characters
    return f"…{text[start:]}" if start > 0 and len(text) > characters else text


def announces_change(text: str) -> bool:
    return bool(CHANGES.search(text) or _WITHDRAWS.search(text))


def may_replace(later: str, about: str, answer: str) -> bool:
    """Tell whether a later sentence may have given a subject another value, so that it is unfair to ask for the old."""
    if not announces_change(later):
        return False
    subject, said = terms(about, asking=True) - SMALL_TALK, terms(later)
    same_side_of_life = any(term.startswith("@") for term in subject & said)
    names_it = 3 * len(subject & said) >= len(subject) or set(stems_of(answer)) <= said
    return same_side_of_life or names_it or bool(_shapes(answer) & _shapes(later))


def asks(sentence: str) -> bool:
    """Tell whether the sentence is a question or a request."""
    return is_request(sentence) or sentence.endswith("？")


def asks_for_a_fact(question: str) -> bool:
    """Tell whether it is a question that the conversation may have settled, and no request for advice or work."""
    return (is_question(question) or question.endswith("？")) and not _SEEKS_ADVICE.search(question)


def recalls(sentence: str) -> bool:
    """Tell whether its wording points to something that was said before, as "What did you suggest?" does."""
    return bool(_RECALLS.search(normal(sentence)))


def touches(question: str, sentence: str) -> bool:
    """Tell whether the sentence has a word of the question's subject, or a related one: "budget" for "money"."""
    return bool((terms(question, asking=True) - SMALL_TALK - _POINTS_BACK) & terms(sentence))


def subject_of(question: str) -> frozenset[str]:
    """Give the stems that say what a question is about, without those that only ask or point back."""
    return frozenset(stems_of(question)) - SMALL_TALK - _POINTS_BACK


def _quotable(sentence: str, span: Span) -> Iterator[tuple[int, int]]:
    """Give the runs of clauses around a span that can stand alone as a statement, the shortest first."""
    breaks = [found.span() for found in _CLAUSE_BREAK.finditer(sentence)]
    starts = [0, *(end for _, end in breaks if end <= span.start)]
    ends = [*(start for start, _ in breaks if start >= span.end), len(sentence)]
    for start, end in sorted(product(starts, ends), key=lambda run: run[1] - run[0]):
        text = sentence[start:end]
        words = len(_UNIT.findall(text))
        has_subject = not start or _OPENS_A_CLAUSE.match(text)
        is_complete = end == len(sentence) or _ENDS_A_STATEMENT.match(sentence, end)
        is_long_enough = words >= (_SHORTEST_SENTENCE if text == sentence else _SHORTEST_PART)
        stands_alone = has_subject and is_complete and is_long_enough and not text.count('"') % 2
        if stands_alone and words <= _LONGEST_QUOTATION and not asks(text):
            yield start, end


def _shapes(text: str) -> set[str]:
    """Give the look of each figure that has one, such as `$0M` or `0,0`, so that its successor can be recognised."""
    return {re.sub(r"\d+", "0", figure) for figure in re.findall(r"[$£€]?\d+(?:[.,:]\d+)*[%A-Za-z]*", text)} - {"0"}
