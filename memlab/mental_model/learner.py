"""The self-improvement agent: it reads what just happened, and updates the mental-model file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic_ai import Agent, ModelRetry, RunContext
from pydantic_ai.exceptions import UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.usage import UsageLimits

from memlab.base.errors import CallFailed, MemlabError
from memlab.base.text import keywords
from memlab.builtin.reading import candidates_in
from memlab.conversation.context import Exchange
from memlab.engine.engine import Engine
from memlab.engine.jobs import MAX_OUTPUT_TOKENS, Job, Upkeep, quoted
from memlab.mental_model.changes import Change, Outcome, PassedOver, changes_between
from memlab.mental_model.document import DEFAULT_LINE_LIMIT, Document, parse
from memlab.mental_model.edits import Edits, as_changes, as_edits, check_changes, sections_prompt, unfenced
from memlab.mental_model.memory_file import MemoryFile
from memlab.mental_model.reconciling import by_the_rule, changes_for
from memlab.mental_model.starting_points import StartingPoint
from memlab.mental_model.traces import trace_of, without_credentials
from memlab.models.embeddings import Embedder
from memlab.models.failures import Rejected

ROLE = "learn"
_MOST_REQUESTS = 6
_WITH_TOOLS = (
    "Call read_memory_file first. If something is new, call write_memory_file once with the whole updated YAML. "
    "If nothing is, write nothing. End with one short sentence on what you passed over."
)
_TYPED = "Return only the edits that are needed, and none if nothing is new."


@dataclass
class Learning:
    """One round of learning. As the agent's deps, it decides which file the tools touch."""

    file: MemoryFile
    start: StartingPoint
    exchanges: Sequence[Exchange]
    earlier: Sequence[Exchange] = ()
    """The turns just before, in which a call that is mended now may have failed."""
    max_lines: int = DEFAULT_LINE_LIMIT
    heard: float = float("inf")
    """When the first of the exchanges was said; an edit made later outranks them."""
    outcome: Outcome = field(default_factory=Outcome)
    seen: Document | None = None
    refusal: str = ""
    embedder: Embedder = field(default_factory=Embedder)

    def __post_init__(self) -> None:
        safe = without_credentials([*self.earlier, *self.exchanges])
        self.earlier, self.exchanges = safe[: len(self.earlier)], safe[len(self.earlier) :]

    @property
    def instructions(self) -> str:
        return sections_prompt(self.start, self.max_lines)

    @property
    def turns_prompt(self) -> str:
        unresolved = [turn for turn in self.earlier[-1:] if turn.tools and turn.tools[-1].failed]
        return quoted("new_turns", trace_of([*unresolved, *self.exchanges]).text)

    def write(self, changes: Sequence[Change]) -> None:
        days = {turn.position: turn.when for turn in self.exchanges}
        changes = [replace(change, when=days.get(max(change.turns, default=-1))) for change in changes]
        done = self.file.apply(changes, "agent", reason_for, self.max_lines, self.heard)
        self.outcome.changes += done.changes
        self.outcome.passed_over += done.passed_over

    def checked(self, document: Document, changes: list[Change]) -> list[Change]:
        """A model's changes, each traced to the turns that taught it. Any fault goes back to the model."""
        check_changes(document, changes, self.max_lines, self.exchanges)
        changes, refused = by_the_rule(changes, [turn.user for turn in self.exchanges], self.embedder)
        self.outcome.passed_over += refused
        return [_traced(change, self.exchanges) for change in changes]


def learn(learning: Learning, upkeep: Upkeep) -> Outcome:
    """CallFailed means that the file is as it was."""
    engine = upkeep.engine
    learning.embedder = engine.embedder
    if engine.builtin or engine.calls_tools is False or not _learned_with_tools(learning, upkeep):
        job = _Learn(learning, learning.file.peek().document)
        upkeep.do(job)
        learning.outcome.passed_over += job.passed_over
        if job.changes:
            learning.write(job.changes)
    return learning.outcome


def reason_for(changes: Sequence[Change]) -> str:
    turns = sorted({change.turns[-1] + 1 for change in changes if change.turns})
    if not turns:
        return "Tidied"
    return f"Learned from {'turns' if len(turns) > 1 else 'turn'} {', '.join(map(str, turns))}"


def read_memory_file(context: RunContext[Learning]) -> str:
    """Read the mental model, as YAML."""
    context.deps.seen = context.deps.file.peek().document
    return context.deps.seen.text


def write_memory_file(context: RunContext[Learning], content: str) -> str:
    """Replace the mental model.

    Args:
        content: The whole file, as YAML.
    """
    learning = context.deps
    try:
        if learning.seen is None:
            raise ModelRetry("Call read_memory_file first, and keep what the file holds.")
        try:
            written = parse(unfenced(content))
        except MemlabError as error:
            raise ModelRetry(str(error)) from None
        if lost := [
            name for name, old in learning.seen.sections.items() if old.entries and name not in written.sections
        ]:
            raise ModelRetry(f"Keep every section. These are missing: {', '.join(lost)}.")
        changes = learning.checked(learning.seen, changes_between(learning.seen, written))
    except ModelRetry as refusal:
        learning.refusal = refusal.message
        raise
    # Only the differences are written, which keeps the user's comments, order and newer edits.
    learning.write(changes)
    learning.seen, learning.refusal = written, ""
    return "Saved." if changes else "Nothing changed."


def _learned_with_tools(learning: Learning, upkeep: Upkeep) -> bool:
    """False if the model turns out to call no tools."""
    engine = upkeep.engine
    agent = Agent(
        engine.model(ROLE, upkeep.calls, upkeep.owner),
        deps_type=Learning,
        instructions=f"{learning.instructions}\n{_WITH_TOOLS}",
        tools=[read_memory_file, write_memory_file],
        model_settings={"max_tokens": MAX_OUTPUT_TOKENS},
        retries=1,
    )
    run = agent.run(learning.turns_prompt, deps=learning, usage_limits=UsageLimits(request_limit=_MOST_REQUESTS))
    remark, failure = "", None
    try:
        remark = engine.wait(run).output.strip()
    except CallFailed as error:
        failure = error
    if learning.refusal and not learning.outcome.changes:
        raise CallFailed(f"The model's write was not valid, so the mental model is as it was. {learning.refusal}")
    if learning.seen is None and not engine.calls_tools:
        confused = failure and isinstance(failure.__cause__, UnexpectedModelBehavior | UsageLimitExceeded)
        if not failure or confused or isinstance(failure, Rejected):
            return False
    if failure and not learning.outcome.changes:
        raise failure
    engine.calls_tools = True
    if remark:
        learning.outcome.passed_over.append(
            PassedOver(remark, "The model's remark", learning.exchanges[-1].position, keepable=False)
        )
    return True


@dataclass
class _Learn(Job[Edits]):
    learning: Learning
    document: Document
    changes: list[Change] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)

    role = ROLE
    output = Edits

    def __post_init__(self) -> None:
        self.instructions = f"{self.learning.instructions}\n{_TYPED}"

    def prompt(self) -> str:
        return quoted("mental_model", self.document.text) + self.learning.turns_prompt

    def extract(self, engine: Engine) -> Edits:
        learning = self.learning
        found = candidates_in(learning.exchanges, learning.earlier, engine.embedder)
        planned = changes_for(found, learning.file.peek(), learning.start, engine.embedder)
        self.changes, self.passed_over = planned.changes, planned.passed_over
        return as_edits(self.changes)

    def check(self, result: Edits) -> Edits:
        changes = as_changes(result.edits, self.document, self.learning.start)
        self.changes = self.learning.checked(self.document, changes)
        return result


def _traced(change: Change, exchanges: Sequence[Exchange]) -> Change:
    said = set(keywords(change.entry.text))
    shared = {turn.position: len(said & set(keywords(turn.body))) for turn in exchanges}
    best = max(shared.values())
    turns = tuple(position for position, number in shared.items() if number == best)
    novel = said - set(keywords(change.old.text)) if change.old else said
    from_user = novel & {word for turn in exchanges for word in keywords(turn.user)}
    return replace(change, turns=turns, told=bool(from_user) and 2 * len(from_user) >= len(novel))
