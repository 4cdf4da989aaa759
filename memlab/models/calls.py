"""The record of one model call."""

from pydantic import BaseModel


class Call(BaseModel):
    role: str
    """What it was for: `answer`, `reply`, or a kind of upkeep such as `summarise`."""
    input_tokens: int
    output_tokens: int
    reported_input: int | None = None
    reported_output: int | None = None
    """The provider's own figures, where a real model was called."""
    stand_in: bool = False
    """No call was made: extractive upkeep did the work, and this is what a model would have been sent."""
    resumed: bool = False
    """Paid for by an earlier run."""
