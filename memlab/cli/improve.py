"""`memlab improve` improves a named mental model from past sessions."""

import argparse
import json
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic
from memlab.base.formatting import clipped, counted
from memlab.cli.inputs import (
    check_output,
    confirm_spending,
    open_engine,
)
from memlab.cli.terminal import say, showing_progress
from memlab.engine.jobs import upkeep_for
from memlab.importers import read_file
from memlab.lab.library import find
from memlab.mental_model import library
from memlab.mental_model.improving import Proposal, Report, apply_proposals, improving_estimate, propose
from memlab.mental_model.library import NamedModel
from memlab.mental_model.planning import as_edit
from memlab.mental_model.session_log import tool_log_in
from memlab.mental_model.sessions import PastSession, sessions_in


def execute(args: argparse.Namespace) -> int:
    if args.export and args.dry_run:
        raise MemlabError("--dry-run writes nothing, so it cannot go with --export. Leave one of them out.")
    check_output("--export", args.export, args.sources)
    sessions = [session for source in args.sources for session in _sessions(source, args.conversation)]
    engine = open_engine(args)
    model = library.target(args.into, args.dry_run or not args.sources)
    sessions = sessions or model.log.sessions()
    confirm_spending(args, engine, lambda: improving_estimate(model, sessions, args.from_summaries, engine))
    status = [""]
    with showing_progress(lambda: status[-1]):
        report = propose(model, sessions, upkeep_for(engine), args.from_summaries, status.append)
    if engine.account.refused:
        raise MemlabError(report.last_error)
    least = model.settings.confidence if args.confidence is None else args.confidence
    outcomes = _applied(model, report, least, args.dry_run)
    if args.export:
        write_atomic(args.export, model.memory_md())
    print(json.dumps(_summary(report, outcomes, model.name)) if args.json else _text(report, outcomes))
    written = counted(sum(outcome == "applied" for outcome in outcomes.values()), "change")
    say("Dry run: nothing was written." if args.dry_run else f"{written} written to {model.file.path}")
    return 1 if report.failed or report.unfinished else 0


def _applied(model: NamedModel, report: Report, least: float, dry_run: bool) -> dict[Proposal, str]:
    """Write the proposals that are sure enough, and say what became of each."""
    chosen = report.confident(least)
    refusals = [] if dry_run else apply_proposals(model, report, chosen).passed_over
    reasons = {passed.text: passed.why.lower() for passed in refusals}
    outcomes = dict.fromkeys(report.proposals, "below the threshold")
    for found in chosen:
        outcomes[found] = reasons.get(found.change.entry.text, "would apply" if dry_run else "applied")
    return outcomes


def _sessions(source: str, conversation: int | None) -> list[PastSession]:
    if not Path(source).is_file():
        return sessions_in([find(source, conversation)])
    if logged := tool_log_in(Path(source).read_bytes(), Path(source).name):
        return logged
    imported = read_file(Path(source))
    return sessions_in([imported.pick(conversation)] if conversation else imported.scenarios)


def _text(report: Report, outcomes: dict[Proposal, str]) -> str:
    lines = [f"{report.headline} (upkeep: {report.upkeep})", *report.cuts]
    for found, outcome in outcomes.items():
        lines += [
            f"[{found.confidence:.2f}, {outcome}] {found.change if outcome == 'applied' else found.change.proposal}",
            *(f"    together with: {earlier.entry.text}" for earlier in found.corrected),
            f"    evidence: {clipped(found.change.evidence, 160)}",
        ]
    lines += [f"[left out] {passed.text} ({passed.why.lower()})" for passed in report.passed_over]
    return "\n".join("".join(filter(str.isprintable, text)) for text in lines)


def _summary(report: Report, outcomes: dict[Proposal, str], name: str) -> dict[str, object]:
    changes = [
        as_edit(found.change).model_dump()
        | {"confidence": found.confidence, "evidence": found.change.evidence, "fate": outcome}
        | {"together_with": [earlier.entry.text for earlier in found.corrected]}
        for found, outcome in outcomes.items()
    ]
    counts = {"sessions": report.sessions, "failed": report.failed, "last_error": report.last_error or None}
    left_out = [{"text": passed.text, "why": passed.why} for passed in report.passed_over]
    found = {"cut": report.cuts, "changes": changes, "left_out": left_out}
    return {"mental_model": name, "upkeep": report.upkeep, **counts, **found}
