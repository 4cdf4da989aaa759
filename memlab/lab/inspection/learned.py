"""What a run's record says about its mental model, and asking a question of two versions of one."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlab.agent.ask import ask
from memlab.base.text import keywords
from memlab.builtin.answering import DONT_KNOW
from memlab.conversation.context import Context
from memlab.engine.engine import Engine
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.memory.strategies.mental_model import LEARNED, PASSED_OVER, MentalModel
from memlab.memory.strategies.parts.kit import MENTAL_MODEL, Event
from memlab.mental_model.changes import changes_between
from memlab.mental_model.document import parse
from memlab.mental_model.ledger import Version
from memlab.mental_model.rendering import as_notes

_NEAR = 0.3


@dataclass(frozen=True)
class ModelAtTurn:
    """A comparison's mental model at some turn."""

    text: str
    previous: str
    reason: str
    cause: int | None
    """The position of the turn that taught the newest change."""


def learner_in(record: RunRecord | None) -> StrategyResult | None:
    return next((result for result in record.results if result.id == MentalModel.id), None) if record else None


def events_of(result: StrategyResult, kind: str) -> list[Event]:
    return [event for event in result.events[:] if event.kind == kind]


def model_at(record: RunRecord, result: StrategyResult, position: int | None = None) -> ModelAtTurn:
    """Give the mental model after the turn at `position`; None is the newest, even while the run goes on."""
    first = parse(record.settings.mental_model or "").text
    found, causes = ModelAtTurn(first, first, "", None), []
    for event in result.events[:]:
        if event.kind == LEARNED:
            causes.append(event.turn)
        elif event.kind == MENTAL_MODEL:
            if position is not None and event.turn > position:
                break
            found, causes = ModelAtTurn(event.text, found.text, event.detail, max(causes, default=None)), []
    return found


@dataclass(frozen=True)
class AskedAgain:
    answer: str
    nearest: str = ""
    """Where the built-in reader gave no answer: the entry nearest to the question, which it had before it."""


def ask_again(engine: Engine, question: str, before: str, after: str) -> tuple[AskedAgain, AskedAgain]:
    """Ask both versions as in a new session, since the old value would be read from any old turns in the prompt."""

    def reply(text: str) -> AskedAgain:
        document = parse(text)
        answer = ask(engine, "", Context(as_notes(document, engine.count)), question, [])
        if answer != DONT_KNOW or not engine.builtin or not document.entries:
            return AskedAgain(answer)
        embedder = engine.embedder.english
        nearness = embedder.many([entry.text for entry in document.entries]) @ embedder(question)
        return AskedAgain(answer, document.entries[int(nearness.argmax())].text if nearness.max() >= _NEAR else "")

    engine.get_ready()
    return reply(before), reply(after)


def around_the_edit(versions: Sequence[Version]) -> str:
    """Give the text before the user's newest edit or, if there is none, before the newest change."""
    edits = [n for n, version in enumerate(versions) if n and version.author == "you"]
    place = edits[-1] if edits else len(versions) - 1
    return versions[place - 1].text if place > 0 else ""


def questions_for(record: RunRecord | None, before: str, after: str) -> list[str]:
    """List the run's questions, beginning with those that share the most words with what changed."""
    changes = changes_between(parse(before), parse(after))
    changed = {word for change in changes for word in keywords(f"{change.entry.section} {change.entry.text}")}
    questions = dict.fromkeys(probe.question for probe in record.scenario.probes) if record else {}
    return sorted(questions, key=lambda question: -len(changed & set(keywords(question))))


def passed_over(record: RunRecord, result: StrategyResult) -> list[Event]:
    """List in order what the learner left out for a reason, and the turns from which it took nothing."""
    explained = events_of(result, PASSED_OVER)
    noted = {event.turn for event in [*explained, *events_of(result, LEARNED)]}
    failed = bool(result.failures)
    rest = [
        Event(turn=turn.position, kind=PASSED_OVER, text=turn.user, detail="Nothing was taken from it")
        for turn in record.exchanges[: len(result.turns)]
        if turn.position not in noted and turn.user and not failed
    ]
    return sorted([*explained, *rest], key=lambda event: event.turn)
