"""A measured figure beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    baseline: str = ""  # The peer's figure, or what the target is based on.

    @property
    def met(self):
        too_low = self.at_least is not None and self.value < self.at_least
        too_high = self.at_most is not None and self.value > self.at_most
        return not (too_low or too_high)

    def __str__(self):
        bounds = {">=": self.at_least, "<=": self.at_most}
        target = " ".join(f"{sign} {bound:,}" for sign, bound in bounds.items() if bound is not None)
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        verdict = ("ok" if self.met else "MISSED") if target else ""
        return f"{self.name:<58} {value:>9} {self.unit:<14} {target:<12} {verdict:<6} {self.baseline}"
