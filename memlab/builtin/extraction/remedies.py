"""Which remedy resolved a complaint, going by what the user said next."""

import re
from collections.abc import Sequence

from memlab.base.formatting import clipped
from memlab.builtin.english.cues import is_question
from memlab.builtin.english.messages import requests_in
from memlab.builtin.english.sentences import pieces
from memlab.builtin.english.vocabulary import content_of
from memlab.builtin.extraction.lessons import Candidate, without_references
from memlab.builtin.extraction.statements import read
from memlab.conversation.context import Exchange
from memlab.models.embeddings import Embedder

_SENTENCES = 6
_CERTAINTY = 0.8


def confirmed_remedy(turn: Exchange, before: Sequence[Exchange], embedder: Embedder) -> list[Candidate]:
    """When the user confirms a fix, pair the complaint that began it with the last remedy offered."""
    if not before or _outcome(turn, embedder) != "worked":
        return []
    # The complaint is what the remedy answered, unless that was only word that an earlier remedy had failed.
    began = next((old for old in reversed(before) if _outcome(old, embedder) != "failed"), before[0])
    said = [statement.text for statement in read(began.user, embedder) if statement.kind != "worked"]
    complaint = max(said, key=lambda text: len(content_of(text)) - is_question(text), default="")
    advice = [text for text in pieces(before[-1].assistant)[:_SENTENCES] if not is_question(text)]
    remedy = " ".join(([text for text in advice if requests_in(text)] or advice)[:2])
    if min(len(content_of(complaint)), len(content_of(remedy))) < 2:
        return []
    text = f"{clipped(_anonymous(complaint), 110).rstrip('.!?')} → {clipped(_anonymous(remedy), 160)}"
    turns = tuple(dict.fromkeys((began.position, before[-1].position, turn.position)))
    return [Candidate("resolution", text.rstrip("."), turns, _CERTAINTY, turn.user)]


def _outcome(turn: Exchange, embedder: Embedder) -> str:
    """Say whether the user opens by telling that the last remedy worked or failed."""
    opening = [statement for statement in read(turn.user, embedder)[:2] if not statement.asks]
    return next((statement.kind for statement in opening if statement.kind in ("worked", "failed")), "")


def _anonymous(text: str) -> str:
    """Take this one customer's name, order and amounts out of a text."""
    text = re.sub(r"^(?:Mr|Mrs|Ms|Dr)\.? [A-Z]\w+", "A customer", re.sub(r"^Then (\w)", lambda m: m[1].upper(), text))
    text = re.sub(r"\b(?:Mr|Mrs|Ms|Dr)\.? [A-Z]\w+|(?<=[Cc]ustomer )[A-Z]\w+(?: [A-Z]\w+)?|\S+@\S+\.\w+", "…", text)
    text = re.sub(r"^[A-Z]\w+(?: [A-Z]\w+)?(?<![Cc]ustomer) (?=says|writes|reports|wrote)", "A customer ", text)
    return without_references(re.sub(r"[$£€]\d[\d,]*(?:\.\d+)?", "…", text))
