"""YAML and its differences as wrapped, escaped HTML."""

import html
import re
from collections.abc import Collection
from difflib import SequenceMatcher, unified_diff

import streamlit as st

from memlab.base.formatting import counted
from memlab.conversation.context import notes_tokens
from memlab.mental_model.rendering import as_notes
from memlab.models.tokens import TokenCounter
from memlab.ui.shared.text import plain
from memlab.ui.sidebar.state import Shown

_BOX = (
    'font-family:"Source Code Pro",monospace;font-size:.82rem;line-height:1.4;overflow-y:auto;padding:.45rem 0;'
    "border-radius:.5rem;background:rgba(128,128,128,.1)"
)
_ADDED = "text-decoration:none;background:rgba(46,170,95,.24);box-shadow:inset 3px 0 #2EAA5F"
_REMOVED = "background:rgba(229,56,79,.16);box-shadow:inset 3px 0 #E5384F"
_KEY = re.compile(r"([^\s#-][^:]*:)(.*)")


def show_yaml(shown: Shown, cards_above: int = 0) -> None:
    file, marked = shown.file, set[int]()
    lines = file.text.splitlines()
    size = f"{counted(len(lines), 'line')} (limit {shown.max_lines})"
    if file.problem:
        st.error(plain(f"{file.problem} Until then the agent uses the last valid version."))
    else:
        count, marked = TokenCounter(), _new_lines(shown.previous.splitlines(), lines)
        tokens = notes_tokens(as_notes(file.document, count, None, file.ledger), count)
        size += f" · {counted(tokens, 'token')} a prompt"
    if shown.failure:
        st.warning(plain(shown.failure))
    dot = ":green[▍]" if marked else ""
    st.markdown(f":small[{dot}{plain(shown.news)}]  \n:small[:gray[{size}]]")
    st.html(_box(_yaml(lines, marked), "mental-model", f"max(9rem,100vh - {265 + 160 * cards_above}px)"))


def show_diff(before: str, after: str) -> None:
    styles = {"+": _ADDED, "-": _REMOVED}
    rows = [
        _line(text[1:], styles.get(text[0], "opacity:.7"), {"+": "ins", "-": "del"}.get(text[0], "div"))
        for text in line_diff(before, after)
    ]
    st.html(_box("".join(rows) or _line("No difference.", ""), "mental-model-diff", "300px"))


def line_diff(before: str, after: str) -> list[str]:
    """List the lines that differ, each after `+` or `-`, with one line around them. `⋯` stands for those between."""
    found = unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm="")
    return [" ⋯" if text.startswith("@@") else text for text in list(found)[3:]]


def _new_lines(before: list[str], after: list[str]) -> set[int]:
    """Find the lines that are new. A section's name is not new just because it lost its `[]`."""
    old, new = ([re.sub(r": (\[\]|\{\})$", ":", text) for text in side] for side in (before, after))
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return {n for kind, _, _, start, stop in edits if kind != "equal" for n in range(start, stop)}


def _yaml(lines: list[str], marked: Collection[int]) -> str:
    rows = [
        _line(text, f"{_ADDED};scroll-initial-target:nearest;scroll-margin-top:9rem", "mark")
        if n in marked
        else _line(text, "")
        for n, text in enumerate(lines)
    ]
    return "".join(rows) or _line("# Nothing has been learned yet.", "")


def _line(text: str, style: str, tag: str = "div") -> str:
    """Write a line that wraps under its own first word, as in an editor."""
    hang = min(len(text) - len(text.lstrip(" -")), 8)
    body = re.sub(r"^( *-) (?=\S{20})", "\\1\xa0", html.escape(text)).replace("(", "<wbr>(") or " "
    if text.lstrip().startswith("#"):
        body = f'<span style="opacity:.65">{body}</span>'
    elif key := _KEY.fullmatch(text):
        body = f'<b style="color:#8F66E0">{html.escape(key[1])}</b>{html.escape(key[2])}'
    layout = f"padding:0 .4rem 0 calc(.5rem + {hang}ch);text-indent:-{hang}ch;white-space:pre-wrap"
    return f'<{tag} style="display:block;color:inherit;overflow-wrap:anywhere;{layout};{style}">{body}</{tag}>'


def _box(rows: str, name: str, height: str) -> str:
    return f"<div class='{name}' tabindex='0' style='{_BOX};max-height:{height}'>{rows}</div>"
