"""The self-improvement agent. It learns from the turns that just happened, or files a lesson that the user typed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from pydantic import BaseModel, Field
from pydantic_ai import Agent, ModelRetry, RunContext
from pydantic_ai.exceptions import UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.usage import UsageLimits

from memlab.base.errors import CallFailed, MemlabError
from memlab.builtin.masking import MASK, holds_secret
from memlab.builtin.reading import UNSURE, candidates_in, typed_lesson
from memlab.builtin.routing import kind_of
from memlab.builtin.search import content_of
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import clean_text
from memlab.engine.engine import Engine
from memlab.engine.jobs import MAX_OUTPUT_TOKENS, Job, Upkeep, quoted
from memlab.mental_model.changes import Change, PassedOver, Revision, changed, changes_between
from memlab.mental_model.document import DEFAULT_LINE_LIMIT, Document, parse, unfenced
from memlab.mental_model.ledger import Noticed
from memlab.mental_model.library import NamedModel
from memlab.mental_model.memory_file import MemoryFile
from memlab.mental_model.planning import KNOWN, LONGEST_ENTRY, Edit, Planner, as_edit, sections_prompt
from memlab.mental_model.sessions import PastSession, shortened, without_credentials
from memlab.mental_model.starting_points import StartingPoint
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
    """When the first of the exchanges was said. An edit that was made later outranks them."""
    done: Revision = field(default_factory=Revision)
    embedder: Embedder = field(default_factory=Embedder)
    seen: Document | None = None
    """The file as the model last read or wrote it."""
    refusal: str = ""
    """Why the model's last write was sent back."""

    def __post_init__(self) -> None:
        safe = without_credentials([*self.earlier, *self.exchanges])
        self.earlier, self.exchanges = safe[: len(self.earlier)], safe[len(self.earlier) :]

    @property
    def turns_prompt(self) -> str:
        unresolved = [turn for turn in self.earlier[-1:] if turn.tools and turn.tools[-1].failed]
        session, _ = shortened(PastSession("", [*unresolved, *self.exchanges]))
        return quoted("new_turns", session.text)

    def planner(self) -> Planner:
        return Planner(self.file.peek(), self.start, self.embedder)

    def checked(self, document: Document, changes: list[Change]) -> Revision:
        """Plan a model's changes, or send them back if the file would not stay whole and within its limit."""
        planner = self.planner()
        planner.check_entries(changes, self.exchanges)
        lost = sum(not change.new for change in changes) - sum(not change.old for change in changes)
        if lost > max(2, 2 * len(document.entries) / 3) and len(document.lines) < self.max_lines:
            raise ModelRetry("That would drop most of the file. Keep every entry that is not contradicted or merged.")
        try:
            lines = len(changed(document, changes).lines)
        except MemlabError as error:
            raise ModelRetry(str(error)) from None
        if lines >= self.max_lines and lines > len(document.lines):
            raise ModelRetry(f"That makes {lines} lines. Merge or drop entries to stay under {self.max_lines}.")
        return planner.from_model(changes, self.exchanges)

    def write(self, plan: Revision) -> None:
        self.done.passed_over += plan.passed_over
        if plan.changes:
            written = self.file.apply(plan.changes, "agent", "", self.max_lines, self.heard)
            self.done.changes += written.changes
            self.done.passed_over += written.passed_over
        self.file.redate(plan.said_again)

    def noticed(self, chat: str) -> list[Noticed]:
        """List what the user said in a finished round that may well last, and that left no entry."""
        held = [content_of(entry.text) for entry in self.file.peek().document.entries]
        reasons = {passed.text: passed.why for passed in self.done.passed_over}
        found = []
        for said in candidates_in(self.exchanges, self.earlier, self.embedder):
            why, content = reasons.get(said.text, "The model did not take it to last"), content_of(said.text)
            is_kept = why == KNOWN or any(3 * len(content & entry) > 2 * len(content) for entry in held)
            is_a_request = said.kind == "feedback" or kind_of(said.text) in ("doubtful", "unnamed")  # to forget
            may_last = said.told and said.certainty >= UNSURE and not is_a_request
            if may_last and not is_kept and MASK not in said.text:
                found.append(Noticed(text=said.text, why=why, certainty=round(said.certainty, 2), chat=chat))
        return found


def learn(learning: Learning, upkeep: Upkeep) -> Revision:
    """Do a round of learning. If it raises CallFailed, the file is as it was."""
    engine = upkeep.engine
    learning.embedder = engine.embedder
    if engine.builtin or engine.calls_tools is False or not _learned_with_tools(learning, upkeep):
        upkeep.do(job := _Learn(learning))
        learning.write(job.plan)
    return learning.done


def read_memory_file(context: RunContext[Learning]) -> str:
    """Read the mental model, as YAML."""
    context.deps.seen = context.deps.file.peek().document
    return context.deps.seen.text


def write_memory_file(context: RunContext[Learning], content: str) -> str:
    """Replace the mental model.

    Args:
        content: The whole file, as YAML.
    """
    learning, seen = context.deps, context.deps.seen
    try:
        if seen is None:
            raise ModelRetry("Call read_memory_file first, and keep what the file holds.")
        written = parse(unfenced(content))
        if lost := [name for name in seen.sections if seen.under(name) and name not in written.sections]:
            raise ModelRetry(f"Keep every section. These are missing: {', '.join(lost)}.")
        # Only the differences are written, which keeps the user's comments, order and newer edits.
        plan = learning.checked(seen, changes_between(seen, written))
    except (ModelRetry, MemlabError) as refusal:
        learning.refusal = str(refusal)
        raise ModelRetry(learning.refusal) from None
    learning.write(plan)
    learning.seen, learning.refusal = written, ""
    return "Saved." if plan.changes else "Nothing changed."


def _learned_with_tools(learning: Learning, upkeep: Upkeep) -> bool:
    """Let the model read and write the file itself. Give False if it turns out to call no tools."""
    engine = upkeep.engine
    agent = Agent(
        engine.model(ROLE, upkeep.calls, upkeep.owner),
        deps_type=Learning,
        instructions=f"{sections_prompt(learning.start, learning.max_lines)}\n{_WITH_TOOLS}",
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
    if learning.refusal and not learning.done.changes:
        raise CallFailed(f"The model's write was not valid, so the mental model is as it was. {learning.refusal}")
    if learning.seen is None and not engine.calls_tools:
        confused = failure and isinstance(failure.__cause__, UnexpectedModelBehavior | UsageLimitExceeded)
        if not failure or confused or isinstance(failure, Rejected):
            return False
    if failure and not learning.done.changes:
        raise failure
    engine.calls_tools = True
    if remark:
        last = learning.exchanges[-1].position
        learning.done.passed_over.append(PassedOver(remark, "The model's remark", last, keepable=False))
    return True


class Edits(BaseModel):
    edits: list[Edit]


class _Learn(Job[Edits]):
    """A round of learning as one typed call, for a model that calls no tools and for the built-in reader."""

    role, output = ROLE, Edits

    def __init__(self, learning: Learning) -> None:
        self.learning, self.planner, self.plan = learning, learning.planner(), Revision()
        self.instructions = f"{sections_prompt(learning.start, learning.max_lines)}\n{_TYPED}"

    def prompt(self) -> str:
        return quoted("mental_model", self.planner.file.document.text) + self.learning.turns_prompt

    def extract(self, engine: Engine) -> Edits:
        found = candidates_in(self.learning.exchanges, self.learning.earlier, engine.embedder)
        self.plan = self.planner.from_candidates(found)
        return Edits(edits=[as_edit(change) for change in self.plan.changes])

    def check(self, result: Edits) -> Edits:
        changes = dict.fromkeys(filter(None, map(self.planner.change_for, result.edits)))
        self.plan = self.learning.checked(self.planner.file.document, list(changes))
        return result


def record_lesson(model: NamedModel, text: str, upkeep: Upkeep) -> list[Change]:
    """File a lesson in the user's own words, and list what changed. Nothing does if it was known already."""
    text = " ".join(clean_text(text).split())
    if not 0 < len(text) <= LONGEST_ENTRY:
        raise MemlabError(f"Type the lesson in 1 to {LONGEST_ENTRY} characters. It goes into every prompt.")
    if holds_secret(text):
        raise MemlabError(
            "That seems to hold a password, a key or a card number, so it was not recorded. Leave it out."
        )
    max_lines = model.settings.max_lines
    upkeep.do(job := _FileLesson(text, Planner(model.file.peek(), model.start, upkeep.engine.embedder), max_lines))
    changes = [replace(change, when=datetime.now()) for change in job.plan.changes]
    return model.file.apply(changes, "you", "Recorded a lesson", max_lines).changes


class Filing(BaseModel):
    section: str
    replaces: str = Field("", description="The existing entry that the correction contradicts, word for word, if any.")


class _FileLesson(Job[Filing]):
    role, output = ROLE, Filing

    def __init__(self, text: str, planner: Planner, max_lines: int) -> None:
        self.text, self.planner, self.plan = text, planner, Revision()
        task = "The user typed a correction. Name the section that it belongs in."
        self.instructions = f"{sections_prompt(planner.start, max_lines)}\n{task}"

    def prompt(self) -> str:
        return quoted("mental_model", self.planner.file.document.text) + quoted("correction", self.text)

    def extract(self, engine: Engine) -> Filing:
        self.plan = self.planner.from_candidates([typed_lesson(self.text, engine.embedder)], with_facts=True)
        return Filing(section=self.plan.changes[-1].entry.section if self.plan.changes else "")

    def check(self, result: Filing) -> Filing:
        change = self.planner.change_for(Edit(section=result.section, entry=self.text, replaces=result.replaces))
        self.plan = self.planner.from_model([change] if change else [], [])
        return result
