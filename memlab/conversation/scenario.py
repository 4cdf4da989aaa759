"""The scenario format: sessions of turns, and the probes that test what is remembered of them."""

import json
import unicodedata
from datetime import UTC, date, datetime, time
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from memlab.base import formats, safe_yaml
from memlab.base.errors import MemlabError, first_problem

END = "end"
MAX_ARGUMENT_DEPTH = 30  # keeps a saved scenario within the nesting that safe_yaml reads
Part = Literal["user", "tools", "assistant"]
PARTS: tuple[Part, ...] = ("user", "tools", "assistant")

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)
_DECODER = json.JSONDecoder(parse_constant=str)  # NaN is not JSON, and would be saved as null


def clean_text(text: str) -> str:
    """Trim a text, and give it plain line ends and no lone surrogate, which could not be saved."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return plain_line_ends(text).strip()


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _as_text(value: Any) -> Any:
    if isinstance(value, str):
        # Text that looks the same is the same, whether it was typed, saved on macOS or copied from a web page.
        return unicodedata.normalize("NFC", clean_text(value)).replace("\xa0", " ")
    if value is None:
        return ""
    return json.dumps(value) if isinstance(value, bool | int | float) else value


def _as_json_text(value: Any) -> Any:
    return _as_text(json.dumps(value, ensure_ascii=False) if isinstance(value, (dict, list)) else value)


def _as_list(value: Any) -> Any:
    if value is None:
        return []
    return value if isinstance(value, (list, tuple)) else [value]


def too_deep(value: Any) -> bool:
    """Tell whether lists and objects are nested more deeply than a call's arguments may be."""
    level = [value]
    for _ in range(MAX_ARGUMENT_DEPTH + 1):
        holders = [item for item in level if isinstance(item, (dict, list))]
        if not holders:
            return False
        level = [child for item in holders for child in (item.values() if isinstance(item, dict) else item)]
    return True


def _as_arguments(value: Any) -> Any:
    if too_deep(value):
        raise ValueError(f"the arguments are nested more than {MAX_ARGUMENT_DEPTH} levels deep; flatten them")
    return _DECODER.decode(clean_text(_ENCODER.encode(value or {})))


def _as_moment(value: Any) -> Any:
    if value is None or isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.combine(value, time())
    try:
        return datetime.fromisoformat(str(value).strip()) if str(value).strip() else None
    except ValueError:
        raise ValueError(
            f"{value!r} is not a date, or can be read two ways; write it as 2026-03-02 or 2026-03-02 14:30"
        ) from None


def _without_zone(moment: datetime | None) -> datetime | None:
    try:
        return moment.astimezone(UTC).replace(tzinfo=None) if moment and moment.tzinfo else moment
    except OverflowError:
        raise ValueError(f"{moment} is outside the calendar; correct the year") from None


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Annotated[Text, Field(min_length=1)], ...], BeforeValidator(_as_list)]
Moment = Annotated[datetime | None, BeforeValidator(_as_moment), AfterValidator(_without_zone)]


class _Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ToolCall(_Frozen):
    name: Text = Field(min_length=1)
    args: Annotated[dict[str, Any], BeforeValidator(_as_arguments)] = {}
    result: Annotated[str, BeforeValidator(_as_json_text)] = ""
    failed: bool = False
    parallel: bool = False
    """Made in the same request as the call before it, so it costs no further round."""


class ToolDefinition(_Frozen):
    name: Text = Field(min_length=1)
    description: Text = ""
    parameters: Annotated[dict[str, Any], BeforeValidator(_as_arguments)] = {}


class Usage(_Frozen):
    """What a provider billed for a request, in its own tokens."""

    input: int = Field(0, ge=0)
    """All of the prompt, with what was read from the cache or written to it."""
    cache_read: int = Field(0, ge=0)
    cache_write: int = Field(0, ge=0)
    cache_write_1h: int = Field(0, ge=0)
    """The part of `cache_write` that went to the one-hour cache, which has a rate of its own."""
    output: int = Field(0, ge=0)
    usd: float | None = Field(None, ge=0, allow_inf_nan=False)
    model: Text = ""


class Compaction(_Frozen):
    """How a log's agent shrank its own history: with a summary, or by clearing the results of some calls."""

    summary: Text = ""
    kept_steps: int | None = Field(None, ge=0)
    """How many of the newest steps stayed beside the summary. None means that no step was dropped."""
    cleared_calls: tuple[int, ...] = ()
    """The calls whose results were cleared, counted from 1 over the whole conversation."""


class LoggedRequest(_Frozen):
    """What a log knows of one request to the model."""

    said: Text = ""
    """The part of the turn's `assistant` text that came with this step's calls. What is left over is the reply."""
    time: Moment = None
    usage: Usage | None = None
    reasoning_chars: int = Field(0, ge=0)
    """The length of the reasoning that came with its reply. That was billed, though a scenario does not keep it."""
    compaction: Compaction | None = None
    """What the agent did to its history just before this request."""


class Turn(_Frozen):
    id: Text = ""
    user: Text = ""
    tools: Annotated[tuple[ToolCall, ...], BeforeValidator(_as_list)] = ()
    assistant: Text = ""
    requests: Annotated[tuple[LoggedRequest, ...], BeforeValidator(_as_list)] = ()
    """One for each step, then one for the reply unless the log shows that the model was not asked for it."""


class Session(_Frozen):
    date: Moment = None
    turns: tuple[Turn, ...] = Field(min_length=1)


class Speakers(_Frozen):
    user: Text = Field("User", min_length=1)
    assistant: Text = Field("Assistant", min_length=1)


class Need(_Frozen):
    """Where a log shows that its agent used a value. The probe's one answer is that value."""

    turn: Text
    step: int = Field(ge=1)
    """The request within the turn, from 1."""
    beside: Text = ""
    """The stems of words that stood near the value, and so tell what it means. Quoted lines have none."""


class Probe(_Frozen):
    id: Text = ""
    question: Text = Field(min_length=1)
    answers: Texts
    """Any one is right; none means that "not known" is right."""
    stale: Texts = ()
    evidence: Texts = ()
    kind: Text = "recall"
    after: Text = ""
    generated: bool = False
    need: Need | None = None
    match: Literal["words", "list", "rubric"] = "words"
    """A list's items, between commas, may come in any order. A rubric describes a good reply, for a judge."""
    date: Moment = None
    """When it is asked, if the model and the memory should know."""


class Scenario(_Frozen):
    """One conversation and its probes. Once built, every turn and probe has an id."""

    memlab: int = formats.SCENARIO.version
    title: Text = "Untitled"
    description: Text = ""
    instructions: Text = ""
    speakers: Speakers = Speakers()
    user_id: Text = Field("default", min_length=1)
    restart_between_sessions: bool = True
    toolset: Text = ""
    tool_definitions: Annotated[tuple[ToolDefinition, ...], BeforeValidator(_as_list)] = ()
    """Sent with every request."""
    starting_point: Text = ""
    """Which self-improvement prompt and sections the mental model starts from."""
    warnings: Texts = ()
    """What its import could not read, or had to guess. They stand in every verdict."""
    sessions: tuple[Session, ...] = Field(min_length=1)
    probes: Annotated[tuple[Probe, ...], BeforeValidator(_as_list)] = ()

    @property
    def turns(self) -> list[Turn]:
        return [turn for session in self.sessions for turn in session.turns]

    @property
    def messages(self) -> list[str]:
        """What the user said in each turn, or else the assistant: the text that tells its language."""
        return [turn.user or turn.assistant for turn in self.turns]

    @model_validator(mode="after")
    def _number_and_check(self) -> Self:
        sessions, count = [], 0
        for session in self.sessions:
            sessions.append(session.model_copy(update={"turns": _numbered(session.turns, "t", count)}))
            count += len(session.turns)
        # Frozen to its users; the ids are filled in once, here.
        self.__dict__.update(sessions=tuple(sessions), probes=_numbered(self.probes, "p", 0))
        ids = [turn.id for turn in self.turns]
        _check_unique("turn", [END, *ids])
        _check_unique("probe", [probe.id for probe in self.probes])
        positions = {turn_id: index for index, turn_id in enumerate(ids)}
        for probe in self.probes:
            _check_probe(probe, positions)
        return self

    def changed(self, **changes: Any) -> "Scenario":
        """Give a checked copy with some fields replaced."""
        return parse_scenario({**dict(self), **changes}, self.title)

    def to_yaml(self) -> str:
        fields = self.model_dump(mode="json", exclude_defaults=True)
        return safe_yaml.dump({**formats.SCENARIO.stamp, **fields})


def split_evidence(reference: str) -> tuple[str, tuple[Part, ...]]:
    """Split `t1.user` into the turn's id and the parts that are meant. A bare `t1` means all of them."""
    turn_id, _, suffix = reference.rpartition(".")
    named = tuple(part for part in PARTS if part == suffix)
    return (turn_id, named) if turn_id and named else (reference, PARTS)


def evidence_texts(turn: Turn, parts: tuple[Part, ...]) -> list[str]:
    """Give the words that must be in a context for this evidence to count as present."""
    texts = {"user": [turn.user], "tools": [call.result for call in turn.tools], "assistant": [turn.assistant]}
    return [text for part in parts for text in texts[part] if text]


def parse_scenario(data: Any, name: str) -> Scenario:
    data = formats.SCENARIO.upgraded(data, name)
    try:
        return Scenario.model_validate(data)
    except ValidationError as error:
        raise MemlabError(f"{name} is not a valid scenario. {first_problem(error)}.") from None
    except RecursionError:
        raise MemlabError(
            f"{name} is not a valid scenario. A tool's result is nested too deeply; flatten it."
        ) from None


def _numbered(items: tuple[Any, ...], prefix: str, before: int) -> tuple[Any, ...]:
    return tuple(
        item if item.id else item.model_copy(update={"id": f"{prefix}{number}"})
        for number, item in enumerate(items, before + 1)
    )


def _check_unique(noun: str, ids: list[str]) -> None:
    seen = set()
    for found in ids:
        if found in seen:
            raise ValueError(f"The {noun} id {found!r} is already taken; give each {noun} its own")
        seen.add(found)


def _check_probe(probe: Probe, positions: dict[str, int]) -> None:
    if probe.after not in ("", END) and probe.after not in positions:
        raise ValueError(f"Probe {probe.id}: `after` names {probe.after!r}; use a turn's id, or `end`")
    if probe.need and (probe.need.turn not in positions or len(probe.answers) != 1):
        raise ValueError(f"Probe {probe.id} is a need; give it one answer and a turn that exists, or delete it")
    asked_at = positions.get(probe.need.turn if probe.need else probe.after, len(positions))
    for reference in probe.evidence:
        turn_id, _ = split_evidence(reference)
        if turn_id not in positions:
            raise ValueError(
                f"Probe {probe.id}: the evidence {reference!r} names no turn; "
                "use a turn's id, alone or with .user, .assistant or .tools"
            )
        if positions[turn_id] > asked_at:
            raise ValueError(f"Probe {probe.id} is asked after {probe.after}, before its evidence {turn_id}; ask later")
