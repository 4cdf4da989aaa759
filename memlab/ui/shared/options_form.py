"""A strategy's options as widgets, made from its options model."""

from collections.abc import Callable
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from memlab.errors import MemlabError
from memlab.strategies.parts.catalogue import parse_spec, spec_text
from memlab.ui.shared.state import synced, view
from memlab.ui.shared.text import plain


def options_form(name: str, key: str, rename: Callable[[str], None]) -> None:
    """`rename` is given the new `id:key=value` text whenever an option changes to something valid."""
    spec = parse_spec(name)
    fields = type(spec.options).model_fields

    def change(option: str, value: Any) -> None:
        chosen = {**spec.chosen, option: value}
        caps = type(value) is int and view().settings.budget  # a budget lifts a default size, but not a chosen one
        if value in (None, "") or (value == fields[option].default and not caps):
            del chosen[option]
        try:
            rename(parse_spec(spec_text(spec.strategy.id, chosen)).name)
        except MemlabError as error:
            st.session_state[f"{key}:refused"] = str(error)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option, field in sorted(fields.items(), key=lambda entry: entry[1].annotation is bool):
            binding = synced(
                f"{key}:{spec.strategy.id}:{option}",
                _shown(getattr(spec.options, option), field),
                lambda value, option=option: change(option, value),  # type: ignore[misc]
            )
            _widget(option, field, binding)
    if refused := st.session_state.pop(f"{key}:refused", None):
        st.error(plain(refused))


def _shown(value: Any, field: FieldInfo) -> Any:
    """A plug-in may give a float option a whole default, or have one that only a text box can show."""
    if field.annotation is float:
        return float(value)
    return value if value is None or isinstance(value, bool | int | float | str) else str(value)


def _widget(option: str, field: FieldInfo, binding: dict[str, Any]) -> None:
    shared = {"label": plain(option), "help": plain(field.description or ""), **binding}
    kinds = get_args(field.annotation) or (field.annotation,)
    if get_origin(field.annotation) is Literal:
        st.selectbox(options=kinds, width=150, **shared)
    elif bool in kinds:
        st.toggle(**shared)
    elif number := next((kind for kind in (int, float) if kind in kinds), None):
        least, most = (
            next((number(getattr(rule, bound)) for rule in field.metadata if hasattr(rule, bound)), None)
            for bound in ("ge", "le")
        )
        shared |= {"min_value": least, "max_value": most, "step": 1 if number is int else 0.05}
        shared |= {"value": None} if type(None) in kinds else {}
        st.number_input(width=150, **shared)
    else:
        st.text_input(width=180, **shared)
