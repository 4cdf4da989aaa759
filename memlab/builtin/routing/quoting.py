"""Answering from the prompt, by finding the sentences that fit a question."""

import math
import re
from dataclasses import dataclass

from memlab.base.formatting import clipped
from memlab.base.text import keywords, sentences, stems
from memlab.builtin.english import personal
from memlab.builtin.english.cues import normal
from memlab.builtin.english.messages import NUMBER, is_follow_up, kind_of, subject_words, with_digits
from memlab.builtin.english.parts import parts_in
from memlab.builtin.english.vocabulary import stems_of, terms
from memlab.builtin.routing.prompt import ASSISTANT, MEMORY, RESULT, USER, SeenLine, SeenPrompt
from memlab.models.embeddings import Embedder

# Cosine similarities of MiniLM: two words that mean the same, and a question with its answer.
SAME_WORD, RELATED = 0.75, 0.3
CLOSE = 0.35  # for a question and something that the user said, where they share no word
SHORTLIST = 40
_EXACT = ("name", "age", "birthday", "phone", "email")  # nothing that is only near one of these answers it
_OWN_REPLY = re.compile(
    r"” \((?:turn|from memory)|^(?:“|Noted\.$|Hello\. Tell|You're welcome\.$|And \d+ more|I am memlab"
    r"|I don't know(?::|\.$| what “| anything about you)|I (?:did|could) not run"
    r"|I cannot (?:do arithmetic|tell whether|tell what))"
)
_LIKING = {"favourite", "favorite", "fave", "enjoy", "love", "hobby", "hobbies", "fun", "interests"}
_LIKES = re.compile(r"(?:\bi (?:\w+ )?|^)(?:like|love|enjoy|play)s?\b|\bi'?m (?:\w+ )?into\b", re.IGNORECASE)
# Phrases whose words, taken one by one, say little or something else.
_REWORDED = {
    "(?:free|spare) time": "hobby",
    "(?<=i )work out": "exercise",
    "(?<=i )work": "job",
    "don'?t (?:i )?like|can'?t stand": "hate",
    "(?<=i )(?:want|hope) to": "goal",
}
_TIME_UNITS = frozenset(stems(["second", "minute", "hour", "day", "week", "month", "quarter", "year"]))


@dataclass(frozen=True)
class Fit:
    line: SeenLine
    sentence: str
    covers: bool
    """It gives the detail that was asked for, or has every word of the question, or one that means the same."""
    score: float


class AskedQuestion:
    def __init__(self, request: str, prompt: SeenPrompt, embedder: Embedder) -> None:
        self.request, self._prompt, self._embed = request, prompt, embedder
        self.thread = prompt.thread if is_follow_up(request) else []
        """The earlier requests that this one leans on, newest first."""
        self.text = " ".join([*reversed(self.thread), request])
        self.detail = personal.detail_asked_for(request)
        self._people = personal.People(line.text for line in prompt.lines)
        self._about = terms(personal.people_in(self._people.explained(request)), asking=True)
        self._own = _subject(request)
        of_the_detail = stems_of(personal.words_for(self.detail)) if self.detail else []
        self._other_words = set(stems_of(" ".join(self._own))).difference(of_the_detail)
        self.is_about_a_detail = bool(self.detail) and not self._other_words
        """It asks for one detail of the user's own, such as their name, and for nothing else."""
        by_age = reversed(list(enumerate([request, *self.thread])))
        self._weights = {word: 0.5**age for age, text in by_age for word in _subject(text)}

    def similarity(self, text: str, other: str) -> float:
        return float(self._embed(text) @ self._embed(other))

    def is_among(self, word: str, others: list[str], least: float = SAME_WORD) -> bool:
        """Whether one of `others` is this word, or is at least that near in meaning."""
        if set(stems_of(word) or stems([word])) & {*stems(others), *stems_of(" ".join(others))}:
            return True
        return bool((self._embed.many(others) @ self._embed(word)).max(initial=0) >= least)

    def is_about_something_told(self, tool_text: str) -> bool:
        """`My Q2 target` shares a value with a tool, but has words that only the conversation explains."""
        unknown = set(keywords(" ".join(subject_words(self.request)))) - set(keywords(tool_text))
        is_personal = unknown and re.search(r"(?i)\b(?:my|our|i)\b", self.request)
        return bool(is_personal) and any(fit.covers for fit in self.fitting(self._prompt.lines_of(USER)))

    def fitting(self, lines: list[SeenLine]) -> list[Fit]:
        """Give the sentences that fit, best first. Of things that the user said and that cover it, the later wins."""
        people = self._people
        wanted = terms(people.explained(self.text), asking=True)
        candidates = [(line, said, people.explained(said)) for line in reversed(lines) for said in statements(line)]
        candidates.sort(key=lambda found: (not self._is_given(found[2]), -len(wanted & terms(found[2]))))
        found = [fit for candidate in candidates[:SHORTLIST] if (fit := self._judge(*candidate))]

        def rank(fit: Fit) -> tuple[bool, int, float]:
            is_told = fit.covers and fit.line.is_told and not self.thread
            return fit.covers, max(fit.line.turns or [0]) if is_told else -1, fit.score

        return sorted(found, key=rank, reverse=True)

    def product(self, sentence: str, message: str) -> tuple[str, str]:
        """For `$20 per user` and a question about `5 users`, give the expression `20 * 5` and the currency sign."""
        rate = re.search(rf"([$£€]?)({NUMBER})((?: ?(?:per |an? |each |/)[a-z]+)+)", sentence.replace(",", ""), re.I)
        if not rate:
            return "", ""
        units = re.findall(r"(?:per |an? |each |/)([a-z]+)", rate[3].lower())
        amounts: dict[str, str] = {}
        for text in [*reversed(self.thread), message]:
            for number, word in re.findall(rf"(?<![\w.$£€])({NUMBER})(?:[ -]([a-z]+))?", with_digits(text).lower()):
                unit = next((unit for unit in units if self._same_unit(word, unit)), None)
                if unit := unit or (next(iter(amounts), None) if not subject_words(word) else None):
                    amounts[unit] = number
        factors = [number for number in amounts.values() if float(number) != 1]
        return (" * ".join([rate[2], *factors]), rate[1]) if factors else ("", "")

    def _same_unit(self, word: str, unit: str) -> bool:
        pair = stems([word, unit])
        if pair[0] == pair[1] or not subject_words(word) or _TIME_UNITS.intersection(pair):
            return pair[0] == pair[1]
        return word.endswith(("s", "people")) and self.is_among(word, [f"{unit}s"], RELATED / 2)

    def _is_given(self, sentence: str) -> bool:
        """Whether a clause gives the detail that was asked for, and of the right person."""
        if not self.detail or self._other_words - set(stems_of(sentence)):
            return False
        return any(personal.gives(clause, self.detail, not self._about) for clause in self._of_the_person(sentence))

    def _of_the_person(self, sentence: str) -> list[str]:
        """Give the clauses that are about whoever the question is about."""
        if self._about:
            return [sentence] if self._about & terms(sentence) else []
        if not self.detail or self.detail == "pet":
            return [sentence]
        return [part.meant for part in parts_in(sentence) if not personal.other_person(part.meant)]

    def _judge(self, line: SeenLine, sentence: str, explained: str) -> Fit | None:
        is_told = line.is_told
        parts = [explained, *(part.meant for part in parts_in(explained))] if is_told else [sentence]
        meaning = max(self.similarity(normal(self.text), normal(part)) for part in parts)
        if is_told and self._is_given(explained):
            return Fit(line, sentence, True, 1 + meaning)
        if (is_told and not self._of_the_person(explained)) or (self.is_about_a_detail and self.detail in _EXACT):
            return None
        return self._judge_by_words(line, sentence, self._words_in(explained, is_told), meaning)

    def _judge_by_words(self, line: SeenLine, sentence: str, held: set[str], meaning: float) -> Fit | None:
        """The more of the question's words a sentence holds, the less near in meaning it need be."""
        is_told = line.is_told
        borrowed = self._weights.keys() - self._own
        covers = bool(held) and held.issuperset(self._own) and not (borrowed and held.isdisjoint(borrowed))
        share = sum(self._weights[word] for word in held) / (sum(self._weights.values()) or 1)
        least = CLOSE if is_told else math.inf  # the instructions need all the question's words
        if covers:
            least = -1 if share == 1 else RELATED / 3
        elif (is_told or line.fetched) and not (held - _LIKING).isdisjoint(self._own or held):
            least = RELATED
        covers = covers and not (is_told and self.is_about_a_detail)
        return Fit(line, sentence, covers, share + meaning) if meaning >= least else None

    def _words_in(self, sentence: str, by_sign: bool) -> set[str]:
        """Give the question's words that the sentence has. With `by_sign`, "bass" will do for "instrument"."""
        has, signs = _subject(sentence), terms(sentence) if by_sign else frozenset()
        held = {word for word in self._weights if terms(word, asking=True) & signs or self.is_among(word, has)}
        return held | (_LIKING & self._weights.keys() if by_sign and _LIKES.search(sentence) else set())


def is_set_reply(text: str) -> bool:
    """Whether a line of a reply is one of the router's phrases or quotations, and so tells nothing of its own."""
    return bool(_OWN_REPLY.search(text))


def quoted(line: SeenLine, sentence: str) -> str:
    """Quote what was remembered, with its turn. A handbook, a tool and the instructions speak for themselves."""
    if line.source not in (USER, MEMORY) or (line.source == MEMORY and line.turns is None):
        return sentence
    where = f"turn {line.turns[-1] + 1}" if line.turns and len(line.turns) < 3 else "from memory"
    return f"“{clipped(sentence, 300)}” ({where})"


def statements(line: SeenLine) -> list[str]:
    """Give the sentences of a line that could answer something: no question, heading, error or router's reply."""
    if line.source not in (MEMORY, USER, ASSISTANT, RESULT) or line.text.startswith("#") or line.text.endswith(":"):
        return []
    if line.source == ASSISTANT and is_set_reply(line.text):
        return []
    found = [said for said in sentences(line.text) if not said.endswith("?")]
    return [said for said in found if line.source != USER or kind_of(said) == "statement"]


def _subject(text: str) -> list[str]:
    text = with_digits(text)
    for phrase, word in _REWORDED.items():
        text = re.sub(rf"\b(?:{phrase})\b", word, text, flags=re.IGNORECASE)
    found = subject_words(text) or subject_words(re.sub(r"(?i)(?<=\bi )like\b", "enjoy", text))
    return [word for word in dict.fromkeys(found) if not re.fullmatch(NUMBER, word)][:40]
