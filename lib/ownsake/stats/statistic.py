"""The one shape in which every test and descriptive is returned."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import nan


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
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return all(ours == theirs or (ours != ours and theirs != theirs) for ours, theirs in pairs)

    @property
    def effect(self) -> float:
        return next(iter(self.effects.values()), nan)

    def noting(self, note: str) -> Statistic:
        return replace(self, note="; ".join(filter(None, [self.note, note])))

    def within(self, low: float, high: float, kind: str) -> Statistic:
        """The same with a 95% interval, which the note then names and gives."""
        return replace(self, ci_low=low, ci_high=high).noting(f"95% {kind} interval {low:.3g} to {high:.3g}")
