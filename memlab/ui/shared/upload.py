"""The one uploader: files, a folder or pasted text, with pickers to correct the reading, and masking."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd
import streamlit as st
from streamlit.errors import StreamlitAPIException

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped, counted
from memlab.builtin.masking import masked_scenario, secrets_notice
from memlab.conversation.scenario import Scenario, clean_text
from memlab.importers import MAX_BYTES, Imported, Layout, join, read_uploads
from memlab.importers.pipeline.files import MEGABYTE
from memlab.importers.pipeline.imported import CHOOSE_USER, NAME_FIELDS, Choices, NoConversation
from memlab.ui.shared import state
from memlab.ui.shared.text import guarded, plain, show_errors, warn

PRIVACY = "Nothing leaves this machine unless you choose a real model."
_FILE, _FOLDER, _PASTE = "Upload a file", "A folder", "Paste a transcript"
_FORMATS = (
    "A ChatGPT or Claude.ai export as downloaded; a session of Claude Code, Codex or another agent; messages saved "
    "from an SDK; your own JSON or CSV; a `User:` / `Assistant:` transcript; or a memlab scenario."
)
_ROWS_SHOWN, _ROW_PIXELS = 5, 35
_WARNINGS_SHOWN = _TURNS_SHOWN = 3
_ONE, _BOTH = "One message", "Both sides"


class Conversations(NamedTuple):
    scenarios: list[Scenario]
    name: str
    format: str = ""


@dataclass
class _Upload:
    """What was read, kept so that a rerun parses nothing again."""

    identity: Hashable = None
    layout: Layout = Layout()
    choices: Choices = field(default_factory=Choices)
    imported: Imported | None = None
    refusal: str = ""
    ticked: set[int] = field(default_factory=set)
    revision: int = 0
    _masked: dict[int, Scenario] = field(default_factory=dict)

    @property
    def scenarios(self) -> list[Scenario]:
        return self.imported.scenarios if self.imported else []

    @cached_property
    def listing(self) -> pd.DataFrame:
        """List the conversations newest first; the index is the position in `scenarios`."""
        entries = self.imported.listing() if self.imported else []
        rows = [(entry.title, entry.date.date().isoformat() if entry.date else "", entry.turns) for entry in entries]
        table = pd.DataFrame(rows, columns=["Title", "Date", "Turns"])
        return table.sort_values("Date", ascending=False, kind="stable")

    def matching(self, query: str) -> list[int]:
        terms, rows = query.casefold().split(), zip(self.listing.index, self.listing["Date"], strict=True)
        return [number for number, date in rows if _holds(self.scenarios[number], date, terms)]

    def masked(self, number: int) -> Scenario:
        """Give a conversation without its secrets. One that has none is given as it is."""
        if number not in self._masked:
            self._masked[number] = masked_scenario(self.scenarios[number])
        return self._masked[number]


class _Uploads(dict[str, _Upload]):
    """What each place that takes an upload has read."""


def choose_conversation(key: str, action: str = "Use this conversation") -> Scenario | None:
    """Take one conversation, or several joined. It comes back on the press of a button, after any warning."""
    upload = _uploader(key, keeps_last=False)
    if not upload.imported:
        return None
    if len(upload.scenarios) == 1:
        upload.ticked = {0}
    else:
        _picker(key, upload)
    _left_out(upload.imported)
    chosen = _screened(key, upload, sorted(upload.ticked))
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Join these {len(chosen):,}" if len(chosen) > 1 else action
        pressed = st.button(label, type="primary", disabled=not chosen, key=f"{key}-use")
        if chosen and len(upload.scenarios) > 1:
            st.button("Untick all", key=f"{key}-untick", on_click=_untick, args=(upload,))
        with st.container():
            st.caption(_about(chosen) if chosen else "Tick one at the left of its row, or several to join them.")
    if pressed:
        with guarded():
            scenario = join(chosen)
            del state.of(_Uploads)[key]  # an export may be large, and only this part is wanted
            return scenario
    return None


def choose_conversations(key: str) -> Conversations:
    """Take all the conversations of an upload, or those that are ticked. They outlast a visit to another page."""
    upload = _uploader(key, keeps_last=True)
    if not upload.imported:
        return Conversations([], "")
    count = len(upload.scenarios)
    if count > 1:
        with st.expander(f"All {count:,} conversations are used, unless you tick some"):
            _picker(key, upload)
    _left_out(upload.imported)
    chosen = _screened(key, upload, sorted(upload.ticked or range(count)))
    return Conversations(chosen, upload.imported.name, upload.imported.format)


def _uploader(key: str, keeps_last: bool) -> _Upload:
    """Draw the uploader, read what it holds, and show what went wrong beside the pickers that can mend it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        ways = [_FILE, _FOLDER, _PASTE]
        way = st.segmented_control(
            "Source", ways, default=_FILE, required=True, key=f"{key}-way", label_visibility="collapsed"
        )
        st.caption(f":material/lock: {PRIVACY}")
    identity, sources = _pasted(key) if way == _PASTE else _uploaded(key, way == _FOLDER)
    last = state.of(_Uploads).get(key, _Upload())
    if keeps_last and last.imported and not sources:  # Streamlit empties an uploader when its page is left
        st.caption(plain(f"Still using {last.imported.name}."))
        upload = last
    else:
        upload = _read_once(key, identity, sources)
    warnings = upload.imported.warnings if upload.imported else []
    if upload.refusal:
        show_errors(upload.refusal)
    warn("\n\n".join(warnings[:_WARNINGS_SHOWN]))
    if sources and (warnings or upload.choices.fields or upload.choices.speakers or upload.layout != Layout()):
        _ask(key, upload, warnings)
    return upload


def _screened(key: str, upload: _Upload, numbers: list[int]) -> list[Scenario]:
    """Give these conversations, with their secrets masked unless the user unticks that."""
    with st.spinner("Looking for passwords and keys…"):
        with_secrets = tuple(n for n in numbers if upload.masked(n) is not upload.scenarios[n])
    if with_secrets:
        request = upload.identity, upload.layout, with_secrets
        notice = state.remembered(
            f"{key}-secrets", request, lambda: secrets_notice([upload.scenarios[n] for n in with_secrets])
        )
        if not st.checkbox(plain(f"{notice} Mask them."), True, key=f"{key}-mask-{upload.revision}"):
            return [upload.scenarios[number] for number in numbers]
    return [upload.masked(number) for number in numbers]


def _ask(key: str, upload: _Upload, warnings: list[str]) -> None:
    is_guess = any(warning.endswith((NAME_FIELDS, CHOOSE_USER)) for warning in warnings)
    layout = _corrected(f"{key}-{upload.revision}", upload.choices, upload.layout, is_guess)
    if layout != upload.layout:
        # The choices stay, so that a layout which is refused can be corrected again.
        choices = replace(upload.choices, taken=layout)
        state.of(_Uploads)[key] = _Upload(upload.identity, layout, choices, revision=upload.revision + 1)
        with suppress(StreamlitAPIException):  # outside a dialog there is no fragment to run again
            st.rerun(scope="fragment")
        st.rerun()
    if upload.scenarios:
        _first_turns(upload.masked(min(upload.ticked, default=0)))


def _corrected(key: str, choices: Choices, asked: Layout, is_guess: bool) -> Layout:
    """Draw the pickers, and return the layout that they ask for now."""
    taken = replace(choices.taken, newest_first=asked.newest_first)
    key = f"{key}-{hash((taken, asked))}"  # each reading starts the pickers from what it took

    def pick(label: str, options: list[str], value: str, none: str = "Choose") -> str:
        index = options.index(value) if value in options else None
        return st.selectbox(label, options, index, placeholder=none, key=f"{key}-{label}") or ""

    wanted = taken
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(choices.lists) > 1 and (records := pick("List", choices.lists, taken.records)) != taken.records:
            return Layout(records=records)
        if fields := choices.fields:
            if pick("A record holds", [_ONE, _BOTH], _BOTH if taken.sides else _ONE) == _BOTH:
                user, assistant = taken.sides or ("", "")
                sides = pick("The user's field", fields, user), pick("The assistant's field", fields, assistant)
                wanted = replace(wanted, speaker="", text="", sides=sides)
            else:
                speaker, text = pick("Speaker", fields, taken.speaker), pick("Text", fields, taken.text)
                wanted = replace(wanted, speaker=speaker, text=text, sides=())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if choices.fields:
            wanted = replace(wanted, time=pick("Time", choices.fields, taken.time, "None"))
        if len(choices.speakers) > 1:
            wanted = replace(wanted, user=pick("Whose memory", choices.speakers, taken.user))
        wanted = replace(wanted, newest_first=st.checkbox("Newest first", taken.newest_first, key=f"{key}-order"))
        if is_guess and st.button("This is right", key=f"{key}-right", help="Drop the warning about this guess."):
            return taken
    if wanted == taken or not all(wanted.sides or ((wanted.speaker, wanted.text) if choices.fields else ())):
        return asked
    # A user that memlab guessed stays a guess, and names no one once another field is the speaker.
    is_same = (wanted.speaker, wanted.sides) == (taken.speaker, taken.sides)
    return replace(wanted, user=(wanted.user if wanted.user != taken.user else asked.user) if is_same else "")


def _first_turns(scenario: Scenario) -> None:
    turns = [(clipped(turn.user, 200), clipped(turn.assistant, 200)) for turn in scenario.turns[:_TURNS_SHOWN]]
    names = [f"{name} ({side})" if name.casefold() != side else name for side, name in scenario.speakers]
    st.dataframe(pd.DataFrame(turns, columns=names), hide_index=True, row_height=28)


def _uploaded(key: str, is_folder: bool) -> tuple[Hashable, list[tuple[str, bytes]]]:
    files = st.file_uploader(
        "An export, a message dump or a transcript",
        accept_multiple_files="directory" if is_folder else True,
        max_upload_size=MAX_BYTES // MEGABYTE,
        label_visibility="collapsed",
        key=f"{key}-folder" if is_folder else f"{key}-files",
        on_change=_forget,
        args=(key,),
    )
    if not files:
        st.caption(_FORMATS)
    return tuple(file.file_id for file in files), [(file.name, file.getvalue()) for file in files]


def _pasted(key: str) -> tuple[Hashable, list[tuple[str, bytes]]]:
    text = st.text_area(
        "A transcript, with each message after its speaker's name",
        placeholder="User: I moved to Porto in May.\nAssistant: How do you like it?",
        height=160,
        key=f"{key}-text",
        on_change=_forget,
        args=(key,),
    )
    # A text area sends its text when it loses the focus, so any button will do.
    st.button("Read it", key=f"{key}-read")
    return text, [("Pasted text", clean_text(text).encode())] if text.strip() else []


def _forget(key: str) -> None:
    if upload := state.of(_Uploads).get(key):
        state.of(_Uploads)[key] = _Upload(revision=upload.revision)


def _read_once(key: str, identity: Hashable, sources: list[tuple[str, bytes]]) -> _Upload:
    uploads = state.of(_Uploads)
    upload = uploads.get(key)
    if upload is None or upload.identity != identity:
        # Stored first and filled after: a click during the reading ends this rerun at its next call to Streamlit.
        upload = uploads[key] = _Upload(identity, revision=upload.revision + 1 if upload else 0)
    if sources and not (upload.imported or upload.refusal):
        with st.spinner("Reading…", show_time=True):
            try:
                upload.imported = read_uploads(sources, upload.layout)
                upload.choices = upload.imported.choices
            except MemlabError as error:
                upload.choices = error.choices if isinstance(error, NoConversation) else upload.choices
                upload.refusal = str(error)
    return upload


def _picker(key: str, upload: _Upload) -> None:
    query = st.text_input(
        "Search the conversations",
        placeholder=f"Search {len(upload.scenarios):,} conversations by title, message or date (2026-03)",
        label_visibility="collapsed",
        icon=":material/search:",
        key=f"{key}-search",
    )
    about = upload.identity, upload.layout, query
    shown = state.remembered(f"{key}-matches", about, lambda: upload.matching(query))
    if shown:
        rows = st.dataframe(
            upload.listing.loc[shown],
            height=_ROW_PIXELS * (min(len(shown), _ROWS_SHOWN) + 1) + 2,
            hide_index=True,
            column_config={
                "Title": st.column_config.TextColumn(width="large"),
                "Turns": st.column_config.NumberColumn(format="localized"),
            },
            on_select="rerun",
            selection_mode="multi-row",
            selection_default={"selection": {"rows": [row for row, n in enumerate(shown) if n in upload.ticked]}},
            key=f"{key}-picker-{upload.revision}-{query}",
        ).selection.rows
        # What a search hides stays chosen, so conversations from several searches can be joined.
        upload.ticked = upload.ticked.difference(shown) | {shown[row] for row in rows}
    else:
        st.info("No conversation holds all of those words. Try fewer.")


def _untick(upload: _Upload) -> None:
    upload.ticked = set()
    upload.revision += 1


def _holds(scenario: Scenario, date: str, terms: list[str]) -> bool:
    missing = [term for term in terms if term not in f"{scenario.title} {date}".casefold()]
    if not missing:
        return True
    said = "\n".join(f"{turn.user}\n{turn.assistant}" for turn in scenario.turns).casefold()
    return all(term in said for term in missing)


def _left_out(imported: Imported) -> None:
    if not imported.skipped:
        st.caption(plain(f"Read as {imported.format}."))
        return
    with st.expander(plain(f"Read as {imported.format}. What was left out ({len(imported.skipped):,})")):
        st.markdown("\n".join(f"- {plain(clipped(line, 400))}" for line in imported.skipped))


def _about(chosen: list[Scenario]) -> str:
    titles = ", ".join(clipped(scenario.title, 50) for scenario in chosen[:2])
    if len(chosen) > 2:
        titles += ", …"
    turns, probes = sum(len(scenario.turns) for scenario in chosen), sum(len(scenario.probes) for scenario in chosen)
    asked = counted(probes, "probe") if probes else "probes will be generated"
    return plain(f"{titles}: {counted(turns, 'turn')}; {asked}.")
