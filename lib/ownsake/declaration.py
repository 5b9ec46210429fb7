"""The records from which a study is declared. The verbs, the book and the manual are driven by them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from matplotlib.figure import Figure

    from ownsake.stats import Statistic
    from ownsake.workflows.sample import Sample

Source = Literal["model", "simulated", "real", "user", "printed", "schematic"]


def constant(default: Any, meaning: str, *, shapes_fit: bool = False) -> Any:
    """A field of a study's design, with its line in the manual. Most serve only the simulation."""
    return field(default=default, metadata={"meaning": meaning, "shapes_fit": shapes_fit})


@dataclass(frozen=True)
class Column:
    """A column of a trial table."""

    name: str
    meaning: str
    kind: Literal["text", "number", "whole", "binary"]
    required: bool = False
    may_be_blank: bool = False
    low: float = 0
    high: float = math.inf
    levels: tuple[str, ...] = ()
    advice: str = ""  # added to the message about a value out of range


@dataclass(frozen=True)
class Parameter:
    """An input of a study's kernel. A model that lacks it holds it at zero."""

    name: str
    meaning: str
    bounds: tuple[float, float]  # the limits of a fit
    starts: tuple[float, float]  # the range that starting points cover
    knee: float  # the search takes linear steps below this size and logarithmic steps above it
    shared: bool = False  # one value for the whole group
    domain: tuple[float, float] = (0, 1e9)  # the values at which the model is defined


@dataclass(frozen=True)
class Model:
    name: str
    meaning: str
    parameters: tuple[str, ...]
    ours: bool = False  # a variant of ours, fitted only when asked for
    contains: str | None = None  # the model that this one becomes when its extra parameters are zero


@dataclass(frozen=True)
class Population:
    """How a model's parameters vary between simulated people."""

    model: str
    draw: Callable[[Mapping[str, float], int, np.random.Generator], dict[str, np.ndarray]]
    free: Mapping[str, tuple[float, float, float]]  # calibrated settings: lowest, first try, highest


@dataclass(frozen=True)
class Cohorts:
    """The paper's model and a rival, each calibrated to the same printed numbers once per set of guesses."""

    paper: Population
    rival: Population
    targets: tuple[tuple[str, Literal["value", "effect"]], ...]  # result ids, and which of their numbers
    guesses: tuple[Mapping[str, float], ...]  # the first is the cohort that `simulate` draws from


@dataclass(frozen=True)
class Conclusion:
    """What the paper concluded from a result, as a rule that any sample meets or does not."""

    rule: str
    holds: Callable[[Statistic], bool]


@dataclass(frozen=True)
class Result:
    """How to compute one printed result."""

    compute: Callable[[Sample], Statistic] | None = None
    experiment: str | None = None
    conclusion: Conclusion | None = None
    derive: Callable[[], Statistic] | None = None  # the route that needs no participants
    derived_from: Source = "model"
    decided_by_guess: bool = False  # its outcome turns on a reading of ours, so the ledger says undecided


@dataclass(frozen=True)
class Exhibit:
    """A figure or, with nothing to draw, a table."""

    caption: str
    values: Callable[[Any], pd.DataFrame]  # of a sample; with no experiment, of the paper's design
    draw: Callable[[pd.DataFrame], Figure] | None = None
    experiment: str | None = None
