"""The one shape in which every test and descriptive is returned."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import nan
from typing import Any


@dataclass(frozen=True)
class Statistic:
    """A named value with whatever else applies to it. `p` is two-tailed."""

    statistic: str
    value: float
    df1: float = nan
    df2: float = nan
    p: float = nan
    effects: dict[str, float] = field(default_factory=dict)  # by name; the first is the one papers print
    direction: float = nan  # positive or negative as the effect is
    n: float = nan
    note: str = ""
    ci_low: float = nan  # a 95% interval: of the effect if there is one, and else of the value
    ci_high: float = nan

    def __eq__(self, other: object) -> bool:
        """NaN stands for "does not apply", so here it equals itself."""
        if not isinstance(other, Statistic):
            return NotImplemented
        return _without_nan(vars(self)) == _without_nan(vars(other))

    @property
    def effect(self) -> float:
        return next(iter(self.effects.values()), nan)

    def noting(self, note: str) -> Statistic:
        return replace(self, note="; ".join(filter(None, [self.note, note])))

    def within(self, low: float, high: float, kind: str) -> Statistic:
        """The same with a 95% interval, which the note then names and gives."""
        return replace(self, ci_low=low, ci_high=high).noting(f"95% {kind} interval {low:.3g} to {high:.3g}")


def _without_nan(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _without_nan(value) if isinstance(value, dict) else value if value == value else None
        for name, value in values.items()
    }
