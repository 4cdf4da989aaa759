"""What some calls to a real model will cost, said before they are made."""

from dataclasses import dataclass

from memlab.formatting import counted, listed, money


@dataclass(frozen=True)
class Estimate:
    model: str
    calls: int
    tokens: int
    usd: float | None
    left_out: list[str]
    """Strategies that could not be rehearsed."""

    def __add__(self, other: "Estimate") -> "Estimate":
        usd = None if self.usd is None or other.usd is None else self.usd + other.usd
        left_out = list(dict.fromkeys(self.left_out + other.left_out))
        return Estimate(self.model, self.calls + other.calls, self.tokens + other.tokens, usd, left_out)

    def __str__(self) -> str:
        cost = f"about {money(self.usd)}" if self.usd is not None else "and no price is known for that model"
        rest = f" That leaves out {listed(self.left_out)}, which could not be rehearsed." if self.left_out else ""
        calls = counted(self.calls, "call")
        return f"This run makes about {calls} to {self.model} ({self.tokens:,} tokens), {cost}.{rest}"
