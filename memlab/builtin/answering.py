"""The built-in reader: it picks the best passages of a prompt, and RoBERTa marks the answer in one of them."""

import asyncio
import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from memlab.base.text import canonical, keywords, sentences, words
from memlab.builtin.asking import FIRST_PERSON, as_plain_question
from memlab.builtin.english.cues import cue
from memlab.builtin.english.dates import times_meant
from memlab.builtin.english.passages import SECOND_PERSON, Passage, best_passages, forget_passages
from memlab.builtin.english.times import tells_when
from memlab.conversation.scenario import Speakers
from memlab.models.downloads import load_once
from memlab.models.embeddings import Embedder
from memlab.models.encoders import ConvertedEncoder
from memlab.models.messages import instructions_of, message_lines, prompt_texts
from memlab.models.own_model import OwnModel

REPOSITORY, VOCABULARY_OF = "deepset/roberta-base-squad2", "FacebookAI/roberta-base"
DONT_KNOW = "I don't know."

PASSAGES = 4
QUESTION_TOKENS, LEAD_TOKENS, TEXT_TOKENS, ANSWER_TOKENS = 90, 90, 320, 24
AT_EASE = 0.5
"""The weight of the logits for "no answer". They sink on a text that puzzles the model, so they count for an answer."""
WRONG_KIND, BY_ASSISTANT = -1, -4
"""For an answer that is not the time, figure or name asked for, and for the assistant's words where none are asked."""
UPDATE = 4
"""For a new value, since the model is surer of "I live in Leeds" than of "I moved to Bristol"."""
LEAST_SCORE = 8.3
_START, _SEPARATOR = 0, 2
_SPANS_TRIED = 20
_ASKS_A_TIME = cue(r"when(?! (?:I|we|he|she|they|it)\b)|(?:what|which) (?:date|time|day|month|year|evening)")
_ASKS_A_FIGURE = cue(r"how (?:many|much|long|old|big|small|large|far|heavy|tall)|number|code|price|cost|budget")
_ASKS_A_NAME = cue(r"who|whom|whose|where|called|name|title|(?:what|which) (?:city|town|country|company)")
_CLOCK = cue(r"past|o'clock|noon|midnight|morning|evening|afternoon|summer|winter|spring|autumn|\d+(?:st|nd|rd|th)")


def load_reader(check: Callable[[], None] = lambda: None) -> "AnswerReader":
    return load_once(REPOSITORY, lambda: AnswerReader(check))


class AnswerReader:
    def __init__(self, check: Callable[[], None]) -> None:
        self._model = ConvertedEncoder(REPOSITORY, VOCABULARY_OF, check)
        self._tokenizer, self._start_and_end = self._model.tokenizer, self._model.head["qa_outputs.weight"].T
        Embedder(check).load()

    def answer(self, question: str, lines: list[str], check: Callable[[], None] = lambda: None) -> str:
        """Give a few words of the lines, whose newest comes last, or `DONT_KNOW`."""
        best, best_score = DONT_KNOW, LEAST_SCORE
        plain = as_plain_question(question)
        for passage in best_passages(question, lines, PASSAGES):
            check()
            sureness, answer = _read(self, plain, passage.lead, passage.text)
            unasked = passage.line.speaker == Speakers().assistant and not SECOND_PERSON.search(question)
            worth = passage.relevance + BY_ASSISTANT * unasked + UPDATE * passage.updates
            if worth + sureness > best_score:
                best, best_score = _reply(question, answer, passage), worth + sureness
        return best

    def read(self, question: str, lead: str, text: str) -> tuple[float, str]:
        """Give the logit and the words of the best answer in `text`. One of the question's own words is none."""
        asked = [_START, *self._ids(question)[-QUESTION_TOKENS:], _SEPARATOR, _SEPARATOR]
        before, ids = asked + self._ids(lead)[-LEAD_TOKENS:], self._ids(f" {text}")[:TEXT_TOKENS]
        states = self._model.states([*before, *ids, _SEPARATOR])
        logits = states @ self._start_and_end
        starts, ends = logits[len(before) : -1].T
        spans = starts[:, None] + ends[None, :] + AT_EASE * logits[0].sum()
        lengths = np.arange(len(ids))[None, :] - np.arange(len(ids))[:, None]
        spans[(lengths < 0) | (lengths >= ANSWER_TOKENS)] = -np.inf
        readings = [(-np.inf, "")]
        for flat in np.argsort(-spans, axis=None)[: min(_SPANS_TRIED, len(ids))]:
            first, last = divmod(int(flat), len(ids))
            answer = _whole_words(f" {text}", *(len(self._tokenizer.decode(ids[:n])) for n in (first, last + 1)))
            if set(keywords(answer)) - {*keywords(question), *words(question)}:
                misfit = 0 if _is_of_the_kind_asked(question, answer) else WRONG_KIND
                readings.append((float(spans[first, last]) + misfit, answer))
        return max(readings, key=lambda reading: reading[0])

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


_read = lru_cache(maxsize=5_000)(AnswerReader.read)


def forget_readings() -> None:
    """Empty the caches, which hold the text that was read."""
    _read.cache_clear()
    forget_passages()


def _whole_words(text: str, start: int, end: int) -> str:
    """Widen a span to whole words, since the model's pieces may begin or end inside one."""
    start += text[start : start + 1].isspace()
    for word in re.finditer(r"[$£€]?[A-Za-zÀ-ɏ\d]+(?:[-_.,:/@][A-Za-zÀ-ɏ\d]+)*%?", text):
        if word.start() < end and word.end() > start:
            start, end = min(start, word.start()), max(end, word.end())
    answer = text[start:end].strip(" .,;:!?")
    return answer.replace('"', "") if answer.count('"') % 2 else answer.strip('"')


def _reply(question: str, answer: str, passage: Passage) -> str:
    """Give the answer, with a date for "yesterday". What another speaker says of themselves is no answer."""
    if passage.by_another and any(answer in said and FIRST_PERSON.search(said) for said in sentences(passage.text)):
        return DONT_KNOW
    said_on = passage.line.day
    meant = next(times_meant(answer, said_on), None) if said_on and _ASKS_A_TIME.search(question) else None
    return meant[0] if meant else answer


class BuiltinModel(OwnModel):
    """The reader as a pydantic-ai model. Like any other model, it sees only the prompt."""

    def __init__(self, check: Callable[[], None] = lambda: None) -> None:
        super().__init__()
        self.check = check

    @property
    def model_name(self) -> str:
        return REPOSITORY

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        question, lines = question_and_rest(messages, model_request_parameters)
        answer = await asyncio.to_thread(self.read, question, lines)
        return ModelResponse([TextPart(answer)], model_name=self.model_name)

    def read(self, question: str, lines: list[str]) -> str:
        return load_reader(self.check).answer(question, lines, self.check)


def question_and_rest(messages: list[ModelMessage], parameters: ModelRequestParameters) -> tuple[str, list[str]]:
    """Give the user's newest message, and every other line of the prompt, with the latest turn last."""
    prompts = [part for message in messages for part in message.parts if isinstance(part, UserPromptPart)]
    *retrieved, question = (prompt_texts(prompts[-1]) if prompts else []) or [""]
    lines = message_lines(messages)
    asked = max((n for n, text in enumerate(lines) if text == f"User: {question}\n"), default=len(lines))
    history = lines[: asked - len(retrieved)] + lines[asked + 1 :]
    return question, [*instructions_of(parameters).splitlines(), *"\n".join(retrieved).splitlines(), *history]


def _is_of_the_kind_asked(question: str, answer: str) -> bool:
    """Tell whether the answer is a time, a figure or a name, where the question asks for one."""
    if _ASKS_A_TIME.search(question):
        return bool(_CLOCK.search(answer)) or tells_when(answer)
    if _ASKS_A_FIGURE.search(question):
        return any(character.isdigit() for character in canonical(answer))
    if _ASKS_A_NAME.search(question):
        return answer[1:] != answer[1:].lower() or (answer[:1].isupper() and len(answer.split()) < 3)
    return True
