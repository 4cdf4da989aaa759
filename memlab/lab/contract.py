"""The promises that every strategy keeps, as checks that can be run on any of them."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from memlab.base.errors import explain
from memlab.base.formatting import clipped
from memlab.conversation.context import Context, Exchange, Note, call_line, notes_text
from memlab.conversation.scenario import ToolCall
from memlab.conversation.steps import steps_of
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.memory.open_memory import OpenMemory
from memlab.memory.store import folders
from memlab.memory.strategies.parts.catalogue import Spec
from memlab.memory.strategies.parts.kit import FAILURE, Kit
from memlab.memory.strategies.parts.plugins import check_shape

BUDGETS = (1, 40, 150, 600)
TURNS_IN_A_SESSION = 6
_SUBJECTS = ("dog", "street", "manager", "project", "boat", "dentist", "band", "village", "laptop", "sister", "team")
_QUESTIONS = ("What is my dog called?", "Which boat and which band did I mention?", "And that?", "")


class Broken(Exception):
    """A promise was not kept. The message says how."""


@dataclass(frozen=True)
class CheckOutcome:
    promise: str
    problem: str
    """Empty where the promise is kept."""


def name_in(position: int, family: str = "Zor") -> str:
    """Make up a name that only one turn holds, so that the turn's words can be traced."""
    return f"{family}{'bdfgklmnprstvw'[position % 14]}a{'lnr'[position // 14]}ix"


def conversation(family: str = "Zor") -> list[Exchange]:
    """Three sessions of facts, some with tool calls."""
    turns = []
    for position in range(3 * TURNS_IN_A_SESSION):
        session, within = divmod(position, TURNS_IN_A_SESSION)
        subject, name = _SUBJECTS[position % len(_SUBJECTS)], name_in(position, family)
        tools = (
            ToolCall(name="look_up", args={"entry": position}, result="Give the entry as text.", failed=True),
            ToolCall(name="look_up", args={"entry": f"n{position}"}, result=f"{name} is on file."),
            ToolCall(name="note_down", args={"line": position}, result=f"Line {position} is saved.", parallel=True),
        )
        user, assistant = f"My {subject} is called {name}.", f"Understood: your {subject} is {name}."
        when = datetime(2026, 3, 2) + timedelta(weeks=session)
        turns.append(Exchange(position, user, assistant, tools if within in (1, 5) else (), when, session, not within))
    return turns


class Subject:
    """A strategy on trial. Whatever it opens is closed and removed with `stack`."""

    def __init__(self, spec: Spec, engine: Engine, stack: ExitStack) -> None:
        self.spec, self.engine, self._stack = spec, engine, stack

    def open(
        self, folder: Path | None = None, user: str = "ada", budget: int | None = None, **options: bool
    ) -> OpenMemory:
        if folder is None:
            folder = Path(tempfile.mkdtemp(prefix="memlab-check-"))
            self._stack.callback(folders.remove, folder)
        spec = replace(self.spec, options=self.spec.strategy.Options.model_validate(self.spec.chosen | options))
        return self._stack.enter_context(OpenMemory(spec, Kit(folder, upkeep_for(self.engine), user, budget)))


def playing(memory: OpenMemory, turns: Sequence[Exchange]) -> Iterator[Exchange]:
    """Yields each turn once it is remembered."""
    for turn in turns:
        if turn.opens_session and turn.position:
            memory.end_session()
        memory.remember(turn)
        yield turn
    memory.end_session()
    if failures := [event.text for event in memory.kit.events if event.kind == FAILURE]:
        raise Broken(failures[0])


def played(memory: OpenMemory, family: str = "Zor") -> OpenMemory:
    list(playing(memory, conversation(family)))
    return memory


def sent(memory: OpenMemory, message: str) -> Context:
    """Give the strategy's own context, before the runner would cut it to the budget."""
    context = memory.strategy.context(message, None if memory.strategy.ignores_budget else memory.kit.budget)
    check_shape(context)
    return context


def answers(memory: OpenMemory) -> list[str]:
    return [sent(memory, question).text for question in _QUESTIONS]


def keeps_the_budget(subject: Subject) -> None:
    """It keeps within the budget."""
    for budget in BUDGETS:
        memory = subject.open(budget=budget)
        for turn in playing(memory, conversation()):
            _within_budget(memory, turn.user, f"after turn {turn.position + 1}")


def context_changes_nothing(subject: Subject) -> None:
    """context() changes nothing."""
    asked, left_alone = subject.open(budget=150), played(subject.open(budget=150))
    for _ in playing(asked, conversation()):
        sent(asked, "What is my dog called? My cat is called Quendrel.")
    first = answers(asked)
    if "Quendrel" in "".join(first) + notes_text(asked.strategy.stored()):
        raise Broken("It kept a message that was only asked, and never remembered. Store in remember().")
    if first != answers(asked) or first != answers(left_alone):
        raise Broken("What it sends depends on the questions asked before. Change state only in remember().")


def is_deterministic(subject: Subject) -> None:
    """The same conversation gives the same contexts."""
    for budget in (None, 150):
        if answers(played(subject.open(budget=budget))) != answers(played(subject.open(budget=budget))):
            raise Broken("Two plays of one conversation differ. Seed what is random, and take the time from kit.now.")


def keeps_its_word_on_restarts(subject: Subject) -> None:
    """It survives a restart if, and only if, it says so."""
    memory = played(subject.open(persist=False))
    recent = {turn.position for turn in sent(memory, "").history}
    before = _turns_of(memory.strategy.stored())
    memory.restart()
    after = _turns_of([*memory.strategy.stored(), *sent(memory, _QUESTIONS[0]).pieces()])
    if subject.spec.strategy.survives_restart:
        if (lost := before - after - recent) or (before and not after):
            raise Broken(f"It says survives_restart, yet lost turn {min(lost or before) + 1}. Save in kit.folder.")
    elif after:
        raise Broken(f"It still had turn {min(after) + 1} after a restart. Set survives_restart = True.")


def persists(subject: Subject) -> None:
    """With persist=true, a restart changes nothing."""
    memory = played(subject.open(budget=600, persist=True))
    before = answers(memory)
    memory.restart()
    if answers(memory) != before:
        raise Broken("It sends something else after a restart. Build its state in remember(), or load it in open().")


def notes_know_their_turns(subject: Subject) -> None:
    """Every piece names the turns that it came from."""
    memory = subject.open()
    for turn in playing(memory, conversation()):
        so_far = range(turn.position + 1)
        for piece in [*sent(memory, turn.user).pieces(), *memory.strategy.stored()]:
            if strange := [n for n in piece.turns if n not in so_far]:
                raise Broken(f"“{clipped(piece.text, 60)}” names position {strange[0]}, which no turn has had yet.")
            if missing := [n for n in so_far if name_in(n) in piece.text and n not in piece.turns]:
                raise Broken(
                    f"“{clipped(piece.text, 60)}” holds words from position {missing[0]} and does not name it, so "
                    "its credit rests on a guess. Give Note(text, turns=(exchange.position,))."
                )


def users_never_mix(subject: Subject) -> None:
    """One user's turns never reach another."""
    for persist in (False, True):
        ada = played(subject.open(persist=persist))
        bob = played(subject.open(ada.kit.folder, "bob", persist=persist), "Quy")
        for restarted in (False, True):
            if restarted:
                ada.restart()
                bob.restart()
            for memory, others in ((ada, "Quy"), (bob, "Zor")):
                if others in "".join(answers(memory)) + notes_text(memory.strategy.stored()):
                    raise Broken("One user was sent another's words. Keep state on self, and files by kit.user_id.")


def takes_odd_turns(subject: Subject) -> None:
    """It takes no turns, empty sides and huge turns."""
    huge = " ".join(f"Row {n} of the report holds the figure {n * n}." for n in range(1500))
    odd = [
        Exchange(0, "", "Hello, how can I help?", opens_session=True),
        Exchange(1, "Nobody answered this.", ""),
        Exchange(2),
        Exchange(3, "<|endoftext|> 日本語 🙂 {braces} $5 'quotes\" \\ \x00", "?"),
        Exchange(4, huge, "That is long."),
        Exchange(5, "Fetch the report.", "", (ToolCall(name="fetch", result=huge),), session=1, opens_session=True),
    ]
    for budget in (None, 150):
        memory = subject.open(budget=budget)
        _within_budget(memory, "Anything yet?", "before the first turn")
        memory.end_session()
        for turn in playing(memory, odd):
            for message in ("", "What does row 12 hold?", turn.user):
                _within_budget(memory, message, f"after an odd turn ({clipped(turn.text, 30)!r})")


def keeps_calls_with_results(subject: Subject) -> None:
    """A tool call is never parted from its result."""
    turns = conversation()
    for budget in (None, 40, 150):
        memory = subject.open(budget=budget)
        for turn in playing(memory, turns):
            context = sent(memory, turn.user)
            for kept in context.history:
                if any(not call.result for call in kept.tools):
                    raise Broken(f"Turn {kept.position + 1} was sent with a call whose result was taken out.")
            notes = notes_text([*context.stable, *context.retrieved])
            for call in (call for earlier in turns[: turn.position + 1] for call in earlier.tools):
                _, found, rest = notes.partition(call_line(call.name, call.args))
                if found and call.result not in rest and "…" not in rest:
                    raise Broken(f"A note holds a call of {call.name} without its result.")


def takes_steps(subject: Subject) -> None:
    """With steps=true, it keeps within the budget at every step, and a persisted restart changes nothing."""
    memory = subject.open(budget=150, persist=True)
    steps = [step for turn in conversation() for step in steps_of(turn)]
    for step in playing(memory, [replace(step, position=number) for number, step in enumerate(steps)]):
        _within_budget(memory, step.body, f"after step {step.position + 1}")
        if any(not call.result for kept in sent(memory, step.body).history for call in kept.tools):
            raise Broken(f"After step {step.position + 1} it sent a call without a result or a marker.")
    before = answers(memory)
    memory.restart()
    if answers(memory) != before:
        raise Broken("Given steps, it sends something else after a restart. Build its state in remember().")


CHECKS: tuple[Callable[[Subject], None], ...] = (
    keeps_the_budget,
    context_changes_nothing,
    is_deterministic,
    keeps_its_word_on_restarts,
    persists,
    notes_know_their_turns,
    users_never_mix,
    takes_odd_turns,
    keeps_calls_with_results,
)


def checks_for(spec: Spec) -> tuple[Callable[[Subject], None], ...]:
    return (*CHECKS, takes_steps) if spec.options.governs_steps() else CHECKS


def run_check(check: Callable[[Subject], None], spec: Spec, engine: Engine) -> CheckOutcome:
    try:
        with ExitStack() as stack:
            check(Subject(spec, engine, stack))
    except Exception as error:
        return CheckOutcome(check.__doc__ or "", str(error) if isinstance(error, Broken) else explain(error))
    return CheckOutcome(check.__doc__ or "", "")


def _within_budget(memory: OpenMemory, message: str, when: str) -> None:
    budget, tokens = memory.kit.budget, sent(memory, message).tokens(memory.kit.count)
    if budget and tokens > budget and not memory.strategy.ignores_budget:
        raise Broken(f"It sent {tokens:,} tokens under a budget of {budget:,}, {when}.")


def _turns_of(pieces: Sequence[Note]) -> set[int]:
    return {position for piece in pieces for position in piece.turns}
