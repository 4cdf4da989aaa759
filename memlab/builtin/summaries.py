"""A running summary made of the conversation's own sentences."""

import re
from collections.abc import Mapping, Sequence

from memlab.builtin.english.cues import is_question
from memlab.builtin.english.directions import directions
from memlab.builtin.english.sentences import pieces
from memlab.builtin.english.times import dated, tells_when
from memlab.builtin.english.vocabulary import content_of
from memlab.builtin.english.voice import two_people
from memlab.builtin.extraction.statements import Statement, read, statement_of
from memlab.conversation.context import Count, Exchange, line
from memlab.models.embeddings import Embedder

_LINES_PER_REPLY = 4
_AGE_PENALTY = 0.2  # what the oldest line loses to the newest, so that a summary moves on
_REPLY_WORTH = 0.4
_MOST_NEW_WORDS = 4
_PARTICULAR = re.compile(r"\d|(?<=[\w,] )[A-Z][a-z]")
_LINE = re.compile(r"(?P<speaker>.*?): (?:\[[^]]*\] )?(?P<said>.*)")


def summary_of(summary: str, exchanges: Sequence[Exchange], room: int, embedder: Embedder, count: Count) -> str:
    """The old summary's lines and the new sentences that say most, in their order."""
    lines = [text for text in summary.split("\n") if text]
    people = {turn.speakers.user for turn in exchanges}
    people |= {turn.speakers.assistant for turn in exchanges if two_people(turn.speakers)}
    for turn in exchanges:
        told = [statement.said for statement in read(turn.user, embedder) if not is_question(statement.said)]
        replied = [text for text in pieces(turn.assistant) if not is_question(text)]
        best = sorted(replied, key=lambda text: not _PARTICULAR.search(text))[:_LINES_PER_REPLY]
        lines += [f"{turn.speakers.user}: {dated(text, turn.when)}" for text in told]
        lines += [f"{turn.speakers.assistant}: {dated(text, turn.when)}" for text in replied if text in best]
    weights, said = {}, {}
    for place, text in enumerate(lines):
        parts = _LINE.fullmatch(text)
        said[text] = parts["said"] if parts else text
        if parts and parts["speaker"] in people:
            weight = worth(statement_of(said[text], embedder))
        else:
            weight = _REPLY_WORTH * (1 + bool(_PARTICULAR.search(said[text])))
        if len(content_of(said[text])) > 1:
            weights[text] = weight * (1 - _AGE_PENALTY * (1 - place / len(lines)))
    return "\n".join(most_telling(weights, room, count, said))


def worth(statement: Statement) -> float:
    """What a summary should keep: what lasts, what was ruled out or decided, and dates and figures."""
    chances, text = statement.chances, statement.text
    idle = max(chances["chatter"] + chances["passing"] + chances["material"] + chances["request"], statement.asks)
    binding = max(statement.certainty, chances["decision"], bool(directions(statement.said)))
    return 1 - 0.7 * idle + 1.5 * binding + 0.5 * bool(_PARTICULAR.search(text)) + 0.5 * tells_when(text)


def most_telling(weights: Mapping[str, float], room: int, count: Count, said: Mapping[str, str]) -> list[str]:
    """The lines that say most that is new for their length, in their order. `said` has each one without its label."""
    left = {text: content_of(said[text]) for text in weights}
    size = {text: count(line(text)) for text in weights}
    covered: set[str] = set()
    chosen = set()

    def gain(text: str) -> float:
        return weights[text] * min(len(left[text] - covered), _MOST_NEW_WORDS) / (size[text] + 20)

    while left := {text: stems for text, stems in left.items() if size[text] <= room and stems - covered}:
        best = max(left, key=gain)
        covered |= left.pop(best)
        room -= size[best]
        chosen.add(best)
    return [text for text in weights if text in chosen]
