"""Finding what is worth keeping in one exchange: memories, facts, or both in one call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, Field, field_validator

from memlab.base.formatting import day
from memlab.base.text import canonical, words
from memlab.builtin.masking import masked_turns
from memlab.builtin.reading import Statement, facts_in, in_role_play, lifetime_of, memories_in, text_of, two_people
from memlab.builtin.search import stems_of
from memlab.conversation.context import Exchange, cut
from memlab.conversation.lifetimes import FactType, Kind
from memlab.conversation.scenario import clean_text
from memlab.engine.engine import Engine
from memlab.engine.jobs import OWN_WORDS_ONLY, Job, quoted
from memlab.memory.store.facts import Fact

_LONGEST_REPLY, _LONGEST_MESSAGE, _LONGEST_MEMORY = 600, 8000, 600  # characters


def at_most(**limit: int) -> Any:
    """Put a limit in the schema only. A local server then stops a small model from looping, and nothing is refused."""
    return Field(json_schema_extra=dict(limit))


class NewMemory(BaseModel):
    text: str = at_most(maxLength=240)
    type: Kind


class NewFact(BaseModel):
    type: FactType
    key: str = at_most(maxLength=60)
    value: str = at_most(maxLength=120)
    confidence: float = Field(ge=0, le=1)

    @field_validator("key")
    @classmethod
    def _one_spelling(cls, key: str) -> str:
        return " ".join(clean_text(key).replace("_", " ").split())


class Memories(BaseModel):
    memories: list[NewMemory] = at_most(maxItems=6)


class Facts(BaseModel):
    facts: list[NewFact] = at_most(maxItems=6)
    ended: list[str] = Field([], json_schema_extra={"maxItems": 4})


class Both(Facts, Memories):
    pass


_ABOUT = {
    Memories: "memories: short sentences that each make sense alone, with names in place of pronouns. Keep a "
    "denial as a denial. Type each by how long it holds: profile (who someone is, their people, health and "
    "history), preference, goal, transient (a few days) or other.",
    Facts: "facts: a key and a value each, with your confidence from 0 to 1. Reuse a known key only for a change; "
    "things that can both be true ('I also work at') get their own keys, as 'KEY (VALUE)'. ended: the known keys that "
    "were denied or no longer hold.",
}


@dataclass
class Extract(Job[Any]):
    exchange: Exchange
    earlier: Sequence[Exchange]
    """The turns just before it."""
    wanted: type[Memories] | type[Facts]
    known: Sequence[Fact] = ()
    """The stored facts that this exchange is most likely to change."""

    role = "extract"
    max_output_tokens = 1200

    def __post_init__(self) -> None:
        self.output = self.wanted
        speakers = self.exchange.speakers
        self._named = two_people(speakers)
        who = f"{speakers.user} and {speakers.assistant} (name whom each is about)" if self._named else "the user"
        self.instructions = " ".join(
            [
                f"From the exchange, note what is worth remembering about {who} in later conversations. Note only "
                "what was said; small talk gives empty lists, and a question is never a memory.",
                OWN_WORDS_ONLY,
                *(["A role-play is under way."] if in_role_play(self.exchange, self.earlier) else []),
                *(text for part, text in _ABOUT.items() if issubclass(self.wanted, part)),
            ]
        )

    @property
    def previous(self) -> Exchange:
        """Give the turn before, which is empty if there was none."""
        return self.earlier[-1] if self.earlier else Exchange(0)

    def mask_secrets(self) -> None:
        *self.earlier, self.exchange = masked_turns([*self.earlier, self.exchange])

    def prompt(self) -> str:
        turn = self.exchange
        reply = cut(turn.assistant, _LONGEST_MESSAGE if self._named else _LONGEST_REPLY)
        body = replace(turn, user=cut(turn.user, _LONGEST_MESSAGE), tools=(), assistant=reply).body
        parts = {
            "known_facts": "\n".join(f"{fact.key}: {fact.value}" for fact in self.known),
            "said_just_before": "" if turn.opens_session else self.previous.assistant[-_LONGEST_REPLY // 2 :],
            "exchange": (f"[{day(turn.when)}]\n" if turn.when else "") + body,
        }
        return "".join(quoted(name, text) for name, text in parts.items() if text)

    def extract(self, engine: Engine) -> Memories | Facts:
        found = memories_in(self.exchange, self.earlier, engine.embedder)
        memories = [NewMemory(text=label(new, ": ") + text_of(new), type=lifetime_of(new)) for new in found]
        if self.wanted is Memories:
            return Memories(memories=memories)
        facts = [
            NewFact(type=fact.type, key=label(new) + fact.key, value=fact.value, confidence=fact.certainty)
            for new in found
            for fact in facts_in(new, engine.embedder)
            if self.wanted is Facts or fact.label != "note"  # beside the facts, the memories hold it already
        ]
        return self.wanted.model_validate({"memories": memories, "facts": facts})

    def check(self, result: Any) -> Any:
        if isinstance(result, Memories):
            texts = [(cut(" ".join(clean_text(new.text).split()), _LONGEST_MEMORY), new) for new in result.memories]
            result.memories = [new.model_copy(update={"text": text}) for text, new in texts if text]
        if isinstance(result, Facts):
            for fact in result.facts:
                fact.value = cut(" ".join(clean_text(fact.value).split()), _LONGEST_MEMORY)
            result.facts = [fact for fact in result.facts if fact.key and self._has_ground(fact)]
            known = {fact.key.lower() for fact in self.known}
            result.ended = [key for key in result.ended if key.lower() in known]
        return result

    def _has_ground(self, fact: NewFact) -> bool:
        """Say whether a figure was really said, since small models make some up. Words pass as a paraphrase."""
        if any(letter.isalpha() for letter in fact.value):
            return True
        said = set(stems_of(canonical(f"{self.previous.assistant} {self.exchange.body}")))
        return bool(words(fact.value)) and not said.isdisjoint(stems_of(canonical(f"{fact.key} {fact.value}")))


def label(statement: Statement, separator: str = ", ") -> str:
    """Give the opening of a speaker's keys, or of their memories. It is empty unless two people talk."""
    return statement.speaker + separator if statement.speaker else ""
