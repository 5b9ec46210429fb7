"""The trials of one experiment, with the fits and summaries that several results share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from ownsake.errors import NotComputableError
from ownsake.fitting.fit import Fit, fit_models

if TYPE_CHECKING:
    from ownsake.verbs import Study

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Compute a function of a sample once for each sample and set of arguments."""

    @wraps(function)
    def recall(sample: Sample, *arguments: Any, **keywords: Any) -> Any:
        key = (function, arguments, tuple(keywords.items()))
        if key not in sample.memory:
            sample.memory[key] = function(sample, *arguments, **keywords)
        return sample.memory[key]

    return recall  # type: ignore[return-value]


@dataclass(eq=False, repr=False)
class Sample:
    """What every result and figure is a function of, whether its checked trials are simulated or real."""

    study: Study
    trials: pd.DataFrame
    experiment: str | None = None
    seed: int = 0
    jobs: int | None = 1
    memory: dict[Any, Any] = field(default_factory=dict)

    @property
    def design(self) -> Any:
        return self.study.design(self.experiment)

    @cached_property
    def choices(self) -> pd.DataFrame:
        """The trials that were not missed."""
        return self.trials[self.trials[self.study.response].notna()]

    def require(self, *columns: str) -> None:
        if missing := [name for name in columns if name not in self.trials]:
            raise NotComputableError(f"needs the column {' and '.join(map(repr, missing))}")

    @remembered
    def fit(self, *models: str, **fixed: float) -> Fit:
        """These models, or else the paper's, fitted with any parameters given here held still."""
        return fit_models(self.study, self.trials, models or None, fixed, seed=self.seed, jobs=self.jobs)

    def where(self, rows: pd.Series, what: str) -> Sample:
        """The sample of some of the trials; `what` names them, should there be none."""
        if not rows.any():
            raise NotComputableError(f"needs {what}")
        return Sample(self.study, self.trials[rows], self.experiment, self.seed, self.jobs)
