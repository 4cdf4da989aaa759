"""Forgetting a topic: `plan` finds what would go, and `apply` removes it. Every caller goes through these two."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from memlab.base.errors import StoreDown
from memlab.base.text import keywords
from memlab.builtin.redact import Chosen, Topic, Unwanted, things_told
from memlab.models.embeddings import Embedder

_MOST_COMPARED = 400

Found = dict[str, list[str]]
"""Clauses or items, each with the places that hold it."""


class Holder(Protocol):
    """Something that holds a user's words: a strategy in use, all their conversations, or a mental model."""

    def texts(self) -> list[str]:
        """List all that it holds."""

    def going(self, unwanted: Unwanted) -> list[str]:
        """List the clauses that `erase` would take."""

    def erase(self, unwanted: Unwanted, names: Sequence[str]) -> None:
        """Remove what is unwanted for good. A plug-in, which takes only a text, is given each of `names`."""


@dataclass
class Plan:
    topic: Topic
    holders: Sequence[tuple[str, Holder]]
    """Each with the name of its place."""
    texts: list[tuple[str, str]]
    """What they hold, by place."""

    @cached_property
    def going(self) -> Found:
        """What plainly is the topic. It goes unless the user keeps it."""
        return _by_text((place, text) for place, holder in self.holders for text in holder.going(self.topic))

    def related(self, embedder: Embedder) -> Found:
        """Find what is only near the topic. It stays unless the user takes it.

        Each clause must be embedded for this, so in a large memory only the likeliest and the newest are looked at.
        """
        clauses = _by_text((place, clause) for place, text in self.texts for clause in _clauses(text))
        wanted = set(keywords(" ".join(self.topic.names)))
        newest_first = [clause for clause in reversed(clauses) if clause not in self.going]
        likeliest = sorted(newest_first, key=lambda clause: wanted.isdisjoint(keywords(clause)))[:_MOST_COMPARED]
        return {clause: clauses[clause] for clause in likeliest if self.topic.near(clause, embedder)}


def plan(words: str, holders: Sequence[tuple[str, Holder]], known: Iterable[str] = ()) -> Plan:
    """Plan to forget the topic with these words. `known` is what else the user said, which may give it other names.

    The names are worked out once, from all holders: one that holds "Asha" may not hold that she is the daughter.
    """
    texts = list(dict.fromkeys((place, text) for place, holder in holders for text in holder.texts()))
    return Plan(Topic.named(words, dict.fromkeys([*(text for _, text in texts), *known])), holders, texts)


def apply(plan: Plan, take: Collection[str] = (), keep: Collection[str] = ()) -> list[str]:
    """Carry out a plan, and list the clauses that went. `take` and `keep` are the user's changes to it.

    A store deletes its text before it asks its index, so an index that is down stops none of the other holders.
    """
    unwanted = Chosen(plan.topic, take, keep) if take or keep else plan.topic
    down = None
    for _, holder in plan.holders:
        try:
            holder.erase(unwanted, [*plan.topic.names, *take])
        except StoreDown as error:
            down = error
    if down:
        raise down
    before = dict.fromkeys(text for _, text in plan.texts)
    left = {text for _, holder in plan.holders for text in holder.texts()}
    # A part that has stayed may now stand alone, so what is left of a text is compared part by part.
    stayed = "\n".join([*left, *(part for text in left - set(before) for part in _clauses(text))])
    parts = dict.fromkeys(part for text in before if text not in left for part in _clauses(text))
    return [part for part in parts if part.rstrip(".") not in stayed]


def _clauses(text: str) -> list[str]:
    return [clause for clause in things_told(text) if not clause.endswith(":")]


def _by_text(found: Iterable[tuple[str, str]]) -> Found:
    places: Found = {}
    for place, text in dict.fromkeys(found):
        places.setdefault(text, []).append(place)
    return places
