"""The first turns of an upload as memlab reads them, and pickers to correct the reading."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from memlab.base.formatting import clipped
from memlab.conversation.scenario import Scenario
from memlab.importers import Layout
from memlab.importers.pipeline.imported import Choices

_ONE, _BOTH = "One message", "Both sides"
_TURNS_SHOWN = 3


def corrected(key: str, choices: Choices, asked: Layout, is_guess: bool) -> Layout:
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


def first_turns(scenario: Scenario) -> None:
    turns = [(clipped(turn.user, 200), clipped(turn.assistant, 200)) for turn in scenario.turns[:_TURNS_SHOWN]]
    names = [f"{name} ({side})" if name.casefold() != side else name for side, name in scenario.speakers]
    st.dataframe(pd.DataFrame(turns, columns=names), hide_index=True, row_height=28)
