"""The controls that several pages share: for a scenario, a budget, strategies, and one strategy's options."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from memlab.base.errors import MemlabError
from memlab.lab import library
from memlab.lab.results.names import short_name
from memlab.lab.view import MOST_BUDGET
from memlab.memory.strategies.parts.catalogue import parse_spec, spec_text, strategies
from memlab.ui.shared import state
from memlab.ui.shared.text import plain

_ABOUT_BUDGET = (
    "Strategies fill up to this many tokens of memory and history, in place of their default sizes, and so meet on "
    "equal terms. `full` and `serialized` ignore it."
)


@dataclass
class _Form:
    refusal: str = ""


def scenario_titles() -> dict[str, str]:
    """Give the title of each scenario in the library, by its name."""
    titles = {}
    for name, entry in library.listed().items():
        try:
            titles[name] = entry.load().title + ("" if entry.bundled else f" ({name})")
        except MemlabError:
            titles[name] = f"{name} (cannot be read)"
    return titles


def tokens_input(label: str, about: str, binding: dict[str, Any], empty: str = "none") -> None:
    st.number_input(f"{label} (tokens)", 1, MOST_BUDGET, None, 250, placeholder=empty, help=about, **binding)


def budget_input(binding: dict[str, Any]) -> None:
    tokens_input("Budget", _ABOUT_BUDGET, binding)


def titled(spec: str, budget: int | None = None) -> str:
    name = short_name(spec, budget)
    return spec if spec.startswith(name) else f"{name} · {spec}"


def strategies_input(label: str, offered: Iterable[str], binding: dict[str, Any], budget: int | None = None) -> None:
    """Draw the list of strategies. Besides those `offered`, it has every one that is installed."""
    st.multiselect(
        label,
        list(dict.fromkeys([*offered, *strategies()])),
        format_func=lambda spec: titled(spec, budget),
        placeholder="Choose the first strategy",
        accept_new_options=True,
        help="To compare a strategy with itself, type it with options, such as `window:turns=10`.",
        **binding,
    )


def options_form(
    name: str, key: str, rename: Callable[[str], None], taken: Collection[str] = (), budgeted: bool = False
) -> None:
    """Draw a widget for each option. `rename` gets the new `id:key=value` text, if that is valid and not `taken`."""
    spec, form = parse_spec(name), state.of(_Form)
    fields = type(spec.options).model_fields

    def change(option: str, value: Any) -> None:
        others = {known: given for known, given in spec.chosen.items() if known != option}
        short, explicit = (spec_text(spec.strategy.id, chosen) for chosen in (others, {**spec.chosen, option: value}))
        caps = type(value) is int and budgeted  # a budget lifts a default size, but not a chosen one
        is_default = value == fields[option].default and not caps and short not in taken
        new = short if is_default or value in (None, "") else explicit
        try:
            if new in taken:
                raise MemlabError(f"{new} is in the comparison already, so {name} stays as it is. Type another value.")
            rename(parse_spec(new).name)
        except MemlabError as error:
            form.refusal = str(error)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option, field in sorted(fields.items(), key=lambda entry: entry[1].annotation is bool):
            may_be_empty = budgeted and field.annotation is int
            unset = may_be_empty and option not in spec.chosen
            binding = state.synced(
                f"{key}:{spec.strategy.id}:{option}:{may_be_empty}",
                None if unset else _shown(getattr(spec.options, option), field),
                lambda value, option=option: change(option, value),  # type: ignore[misc]
            )
            _widget(option, field, binding | ({"value": None, "placeholder": "not set"} if may_be_empty else {}))
    if budgeted:
        st.caption("A size that is not set grows to fill the budget. Other options keep their defaults.")
    if form.refusal:
        st.error(plain(form.refusal))
        form.refusal = ""


def _shown(value: Any, field: FieldInfo) -> Any:
    """Give a value the type of its widget, since a plug-in's default may have another."""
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
