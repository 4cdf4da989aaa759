"""A mental model as `MEMORY.md`, the file that many agents read at their start."""

import re

from memlab.base.text import without_controls
from memlab.builtin.search import dated
from memlab.mental_model.document import Document
from memlab.mental_model.ledger import Ledger
from memlab.mental_model.library import NamedModel
from memlab.mental_model.starting_points import StartingPoint

FILE_NAME = "MEMORY.md"
_MARKUP = re.compile(
    r"(\\*)(\](?=[(\[:])|<(?=[^\s=])|:(?=//)|(?<=\bwww)\.|^(?:[#>]|[-+*](?=[-+* ])|[`~](?=``|~~))"
    r"|(?:(?<=^\d)|(?<=^\d\d))[.)](?= ))"
)


def memory_md_of(model: NamedModel) -> str:
    found = model.file.peek()
    return as_memory_md(found.document, model.start, found.ledger)


def as_memory_md(document: Document, start: StartingPoint, ledger: Ledger | None = None) -> str:
    """With the ledger, the earlier side of a possible conflict is marked, as it is for memlab's own agent."""
    doubts = ledger.doubts if ledger else {}
    parts: dict[str, list[str]] = {"User Facts": [], "Agent Learnings": []}
    for name, section in document.sections.items():
        about_the_user = start.kind_of(name) in ("preference", "fact", "feedback")
        if section.entries:
            bullets = "".join(f"- {_inert(dated(e.text, None, doubts.get(e.id, '')))}\n" for e in section.entries)
            title = _inert(" ".join(name.replace("_", " ").split()).capitalize())
            parts["User Facts" if about_the_user else "Agent Learnings"].append(f"### {title}\n\n{bullets}")
    written = [f"## {title}\n\n" + ("\n".join(found) or "Nothing yet.\n") for title, found in parts.items()]
    return "\n".join(["# Memory\n", *written])


def _inert(text: str) -> str:
    """Escape only what a viewer would take for a link, a tag or a block, since a model reads the text too."""
    text = re.sub(r"\s+", " ", without_controls(text)).strip()
    return _MARKUP.sub(lambda found: f"{found[1] * 2}\\{found[2]}", text)
