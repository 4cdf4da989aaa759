"""Whether a text is about a topic that is to be forgotten, and what else the topic is called."""

import calendar
import re
from collections.abc import Iterable, Mapping

from memlab.english.commands import LIGHT
from memlab.english.vocabulary import NAMES, PEOPLE_STEMS, SIGNS, stems_of
from memlab.language import ENGLISH, holds_inflected, language_of
from memlab.models.embeddings import Embedder
from memlab.text import STOP_WORDS, sentences, words

_NAME = r"[A-Z0-9][\w@+'-]*(?:\.\w+)*"
_SHAPES = {"email": re.compile(r"\w@\w+\.\w"), "phone": re.compile(r"\d(?:[ ()-]?\d){8,13}\b")}
# Capitalised at the start of a sentence, or by the calendar.
_NO_NAMES = (
    STOP_WORDS
    | {"today", "yesterday", "tomorrow", "well", "yes", "okay", "thanks", "sorry", "user"}
    | {day.lower() for day in calendar.day_name}
)
_LATIN = re.compile("[A-Za-z]")
_SHORTEST_PART = 6  # a shorter word stands inside others by chance
_NEAR, _CLOSE, _RELATED = 0.62, 0.42, 0.15


class Topic(str):
    """One name of what is to be forgotten. It is a text, since that is what a strategy's `forget` takes."""

    ticks: Mapping[str, bool] = {}
    """Whether the user chose to erase each item of a preview."""


def concerns(topic: str, text: str, embedder: Embedder) -> bool:
    """Whether `text` is about `topic`. Words decide and meaning confirms, since tea is very near to coffee."""
    wanted = set(stems_of(topic)) - LIGHT or set(stems_of(topic))
    if not wanted:
        return bool(topic.strip()) and topic.strip().casefold() in text.casefold()
    held = set(stems_of(text)) | {stem for stem, shape in _SHAPES.items() if shape.search(text)}
    if wanted <= held or holds_inflected(text, topic) or _in_a_compound(topic, text):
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
    embed = embedder.english
    near = any(float(embed(topic) @ embed(sentence)) >= least for sentence in sentences(text))
    # To the English model, foreign words are alike for being foreign.
    return near and bool(_LATIN.search(topic) or topic.isascii()) and language_of([text]) == ENGLISH


def _in_a_compound(topic: str, text: str) -> bool:
    """Other languages join words that English keeps apart, as in "Reisepassnummer"."""
    word = topic.strip().casefold()
    return len(word) >= _SHORTEST_PART and word in text.casefold() and language_of([text]) != ENGLISH


def with_other_names(topic: str, texts: Iterable[str]) -> list[Topic]:
    """The topic, and what the texts call it: "Ana" for "my sister", "14 Elm Street" for "my address"."""
    if isinstance(topic, Topic):
        return [topic]
    noun, name = re.escape(re.sub(r"(?i)^(?:my|our|the)\s+", "", topic.strip())), rf"{_NAME}(?: {_NAME}){{0,5}}"
    naming = re.compile(
        rf"(?i:(?:\b(?:my|our|user's|have an?|got an?) |^){noun}"
        rf"(?:'s name)?(?: is|'s|,|:)?(?: called| named)?) ({name})"
        rf"|\b({name})(?i: is (?:my|our) {noun}\b(?!'| \w+ (?:is|was)\b)|(?:, | \()(?:my|our) {noun}[,)])",
        re.MULTILINE,
    )
    pairs = (pair for text in texts for pair in naming.findall(text.replace("’", "'")))
    found = dict.fromkeys((after or before).removesuffix("'s") for after, before in pairs)
    names = [name for name in found if len(name) > 2 and words(name)[0] not in _NO_NAMES]
    return [Topic(name) for name in [topic, *names]]
