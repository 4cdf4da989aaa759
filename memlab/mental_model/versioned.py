"""Reading the small JSON files that stand beside a mental model."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel
from pydantic_core import from_json

from memlab.base import formats
from memlab.base.errors import MemlabError
from memlab.base.files import set_aside, write_atomic

M = TypeVar("M", bound=BaseModel)


def read_versioned(path: Path, shape: type[M], mend: Callable[[M], None] = lambda _: None) -> M | None:
    """Read a file in today's form, or give None if there is no such file.

    A damaged file is set aside. What comes before the damage is given to `mend`, and then takes its place.
    """
    try:
        data = path.read_bytes()
        return parse_versioned(data, shape, path)
    except FileNotFoundError:
        return None
    except ValueError:
        found = _before_the_damage(data, shape, path)
    mend(found)
    replace_damaged(path, found.model_dump_json(), "its end is lost")
    return found


def replace_damaged(path: Path, content: str, consequence: str) -> None:
    copy = set_aside(path)
    write_atomic(path, content)
    logging.getLogger("memlab").warning(
        "%s was damaged, and %s. A copy is set aside as %s.", path, consequence, copy.name
    )


def parse_versioned(data: bytes | str, shape: type[M], path: Path) -> M:
    return shape.model_validate(formats.MENTAL_MODEL.upgraded(json.loads(data), path))


def _before_the_damage(data: bytes, shape: type[M], path: Path) -> M:
    """Read the start of a file. The record in which the damage lies is incomplete, and is left out."""
    start = data.partition(b"\0")[0].decode(errors="ignore")
    for text in (start, start.rpartition(",{")[0], start.rpartition(",[")[0], start.rpartition(":[")[0], "{}"):
        with suppress(ValueError):
            return shape.model_validate(formats.MENTAL_MODEL.upgraded(from_json(text, allow_partial=True), path))
    raise MemlabError(f"{path} is damaged. Move it away; the mental model itself is not in it.")
