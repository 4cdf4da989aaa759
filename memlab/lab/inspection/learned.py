"""What a run's record says about its mental model, and asking a question of two versions of one."""

from dataclasses import dataclass

from memlab.agent.ask import ask
from memlab.base.formatting import clipped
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


def learner_in(record: RunRecord | None) -> StrategyResult | None:
    return next((result for result in record.results if result.id == MentalModel.id), None) if record else None


def events_of(result: StrategyResult, kind: str) -> list[Event]:
    return [event for event in result.events[:] if event.kind == kind]


def versions_of(record: RunRecord, result: StrategyResult, position: int | None = None) -> list[Version]:
    """List the versions of a run's mental model up to the turn at `position`, or all that there are so far."""
    seed = record.settings.mental_model_name
    reason = f"Started from “{seed}”" if seed else "Nothing learned yet. Each comparison starts empty."
    found, causes = [(parse(record.settings.mental_model or "").text, reason)], []
    for event in result.events[:]:
        if event.kind == LEARNED:
            causes.append(event.turn)
        elif event.kind == MENTAL_MODEL and (position is None or event.turn <= position):
            reason = event.detail
            if causes:
                reason = f"Turn {max(causes) + 1}: “{clipped(record.exchanges[max(causes)].user, 70)}”"
            found.append((event.text, reason))
            causes = []
    return [Version(number=n, text=text, author="agent", reason=why, time=0) for n, (text, why) in enumerate(found, 1)]


@dataclass(frozen=True)
class AskedAgain:
    answer: str
    nearest: str = ""
    """The entry that is nearest to the question, if the built-in reader found no answer."""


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
