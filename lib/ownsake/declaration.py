"""The records from which a study is declared. The verbs, the book and the manual are driven by them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from matplotlib.figure import Figure

    from ownsake.fitting.group import GroupLikelihood
    from ownsake.fitting.objective import Objective
    from ownsake.own import OwnModel
    from ownsake.stats import Statistic
    from ownsake.workflows.sample import Sample

Source = Literal["model", "simulated", "real", "user", "printed", "schematic"]


def constant(default: Any, meaning: str, *, shapes_fit: bool = False) -> Any:
    """A field of a study's design, with its line in the manual. Most serve only the simulation."""
    return field(default=default, metadata={"meaning": meaning, "shapes_fit": shapes_fit})


@dataclass(frozen=True)
class Column:
    """A column of a table. A label is text in which 2.0 is the same as 2."""

    name: str
    meaning: str
    kind: Literal["text", "label", "number", "whole", "binary"]
    required: bool = False
    may_be_blank: bool = False
    low: float = 0
    high: float = math.inf
    levels: tuple[str, ...] = ()
    advice: str = ""  # added to the message about a value out of range
    alias: str = ""  # its name in the authors' own files, which then need no mapping


@dataclass(frozen=True)
class Layout:
    """The columns of a table, and what must hold between them."""

    columns: list[Column]
    key: tuple[str, ...]  # those of these that are present identify a row, and put the rows in order
    response: str  # the column that is blank on a missed trial
    # Of the parsed table: for each rule, the rows that break it, the column to blame and what to say.
    faults: Callable[[pd.DataFrame], Iterable[tuple[pd.Series, str, str]]] = lambda table: ()
    press: Callable[[pd.DataFrame], pd.Series] | None = None  # what was done, if not the response itself
    learning: bool = False  # whether a trial's prediction depends on the responses before it


class Density(NamedTuple):
    """A prior on one person's value: beta (two shapes), gamma (shape, scale) or normal (mean, SD)."""

    kind: Literal["beta", "gamma", "normal"]
    first: float
    second: float


@dataclass(frozen=True)
class Parameter:
    """Something that differs between people. `starts`, `knee`, `prior` and `levels` serve `ByPerson` fits."""

    name: str
    meaning: str
    bounds: tuple[float, float]  # the limits of a fit
    starts: tuple[float, float] = (0, 1)  # the range that starting points cover
    knee: float = 1  # the search takes linear steps below this size and logarithmic steps above it
    shared: bool = False  # one value for the whole group
    domain: tuple[float, float] = (0, 1e9)  # the values at which the model is defined
    prior: Density | None = None  # with one, the fit is maximum a posteriori
    levels: tuple[float, ...] = ()  # each is fitted, and the likeliest kept at no charge
    kinked: bool = False  # whether a max creases the likelihood, which standard errors must look past


@dataclass(frozen=True)
class Model:
    name: str
    meaning: str
    parameters: tuple[str, ...]
    ours: bool = False  # a variant of ours, fitted only when asked for
    contains: str | None = None  # the model that this one becomes when its extra parameters are zero
    task: str | None = None  # where a table holds several tasks, the one that this model describes
    family: str | None = None  # models that the data can hardly tell apart are also compared as one
    # What stands in for a parameter that it lacks, where not zero: a number, or the name of one of its own.
    stand_ins: Mapping[str, float | str] = field(default_factory=dict, hash=False)
    own: OwnModel | None = None  # the function, if a user wrote it

    def complete(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Values of all the study's parameters, with the stand-ins put in place."""
        return dict(values) | {
            name: values[stand_in] if isinstance(stand_in, str) else 0 * values[name] + stand_in
            for name, stand_in in self.stand_ins.items()
        }


Values = Mapping[str, "np.ndarray"]  # for each parameter, a value for each person


@dataclass(frozen=True)
class ByPerson:
    """Fitting by maximum likelihood or posterior. The kernel's inputs are the study's parameters, in order."""

    likelihood: Callable[[pd.DataFrame, np.ndarray, Any], Objective]
    choices: Callable[[pd.DataFrame], np.ndarray] | None = None  # how many each trial scores, if not one


@dataclass(frozen=True)
class Prior:
    """The population that a parameter is drawn from, and the priors on that population.

    A "normal" or "truncated" population has a normal prior on its mean, given as (centre, SD), and a half-Cauchy
    on its SD with scale `sd`. With no `mean`, the mean is uniform within `bounds` and the SD uniform up to `sd`.
    A "scale" has no population: each person's is half-Cauchy with scale `sd`, above the lower bound.

    The last four fields change only how fast the sampler mixes; fitting/sketch.py explains them.
    """

    kind: Literal["normal", "truncated", "scale"]
    sd: float
    mean: tuple[float, float] | None = None
    bounds: tuple[float, float] = (-math.inf, math.inf)
    origin: float = 0
    partner: str | None = None
    trade: float = 0
    only_a_gain: bool = False


class Setup(NamedTuple):
    """One hierarchical model on one set of trials."""

    likelihood: GroupLikelihood
    priors: Mapping[
        str, Prior
    ]  # of the model's parameters, with any scale first, and partners before their uses
    slots: Mapping[str, tuple[int, ...]]  # the kernel's inputs that each parameter fills
    held: np.ndarray  # the other inputs
    record: Mapping[str, Any]  # what the run's record should say of it


@dataclass(frozen=True)
class Hierarchical:
    """Fitting by NUTS, with each person's parameters drawn from a population."""

    setup: Callable[[pd.DataFrame, np.ndarray, Model, Any], Setup]
    # New responses to the same trials, for posterior predictive checks.
    respond: Callable[[pd.DataFrame, np.ndarray, Model, Values, Any, np.random.Generator], np.ndarray]
    leave_out_unvarying: bool = False  # whether someone who never varies would make the posterior improper


class Pool(NamedTuple):
    """Experiments that the paper analyses together: either the same people did each, or others did."""

    experiments: tuple[str, ...]
    same_people: bool = False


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
    targets: tuple[tuple[str, str], ...]  # result ids, and which of their printed numbers
    guesses: tuple[Mapping[str, float], ...]  # the first is the cohort that `simulate` draws from
    studies: int = 100  # simulated for each try of a calibration
    step: float = 0.02  # of its finite differences, as a share of each setting's range
    # For a result too slow to compute at every try: a quick estimate of its numbers, by their names.
    shortcuts: Mapping[str, Callable[[Sample], Mapping[str, float]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Conclusion:
    """What the paper concluded from a result, as a rule that any sample meets or does not."""

    rule: str
    holds: Callable[[Statistic], bool]


@dataclass(frozen=True)
class Result:
    """How to compute one printed result. With no experiment, `compute` simulates from its sample's seed."""

    compute: Callable[[Sample], Statistic] | None = None
    experiment: str | None = None
    conclusion: Conclusion | None = None
    derive: Callable[[], Statistic] | None = None  # the route that needs no participants
    derived_from: Source = "model"
    slow: bool = False  # it needs sampling or R, so only a full build repeats it
    log_scale: bool = False  # we compute the natural log of what the paper prints
    decided_by_guess: bool = False  # its outcome turns on a reading of ours, so the ledger says undecided


@dataclass(frozen=True)
class Exhibit:
    """A figure or, with nothing to draw, a table."""

    caption: str
    values: Callable[[Any], pd.DataFrame]  # of a sample; with no experiment, of the paper's design
    draw: Callable[[pd.DataFrame], Figure] | None = None
    experiment: str | None = None
    simulates: bool = False  # `values` takes a sample with no trials, and simulates from its seed
