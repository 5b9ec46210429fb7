"""A study, and what can be done with it. Each verb hands over to shared code that names no study."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ownsake.declaration import Cohorts, Column, Exhibit, Model, Parameter, Result
from ownsake.errors import unknown
from ownsake.fitting.fit import Fit, fit_models
from ownsake.trials.checking import check_trials
from ownsake.trials.reading import read_trials
from ownsake.workflows import simulate as simulation

if TYPE_CHECKING:
    from ownsake.fitting.objective import Objective


@dataclass(frozen=True, repr=False)
class Study:
    """A paper's task, models and results. Get one from `ownsake.study`."""

    name: str
    paper: str
    doi: str
    participants: int
    experiments: Mapping[str, Any]  # a frozen dataclass of design constants each, with a count of `trials`
    columns: Callable[[Any], list[Column]]
    response: str  # the column that is blank on a missed trial
    play: Callable[..., pd.DataFrame]
    experiment_of: Callable[[pd.DataFrame], str]
    excluded: Callable[[pd.DataFrame], dict[str, str]]
    parameters: tuple[Parameter, ...]
    models: tuple[Model, ...]
    criterion: str
    likelihood: Callable[[pd.DataFrame, np.ndarray, Any], Objective]
    probability: Callable[[pd.DataFrame, np.ndarray, np.ndarray, Any], np.ndarray]
    cohorts: Cohorts
    changes: Mapping[str, Any] = field(default_factory=dict)  # the user's design constants

    def __repr__(self) -> str:
        changes = "".join(f", {name}={value!r}" for name, value in self.changes.items())
        return f"ownsake.study({self.name!r}{changes})"

    def simulate(
        self,
        *,
        experiment: str | int | None = None,
        participants: int | None = None,
        seed: int | None = None,
        model: str | None = None,
        parameters: Mapping[str, Any] | pd.DataFrame | None = None,
    ) -> pd.DataFrame:
        """A trial table played by simulated people, by default in the paper's first experiment.

        People come from the calibrated cohort. `parameters` replaces any of their values, each with one
        number or one per person; a `model` other than the cohort's needs its own parameters given.
        """
        return simulation.simulate(self, experiment, participants, seed, model, parameters)

    def population(self, participants: int | None = None, *, seed: int | None = None) -> pd.DataFrame:
        """The parameters of the people whom `simulate` draws with this seed, a row each."""
        return simulation.population(self, participants, seed)

    def read(
        self,
        path: str | PathLike[str] | pd.DataFrame,
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, Mapping[Any, Any]] | None = None,
    ) -> pd.DataFrame:
        """A checked trial table from a text table, a folder of them, or a DataFrame.

        `columns` maps our names to yours, as in `{"participant": "subj"}`. `values` recodes yours as ours,
        as in `{"informative": {"f": 1, "j": 0}}`. The table's `attrs["reading"]` accounts for the rows.
        """
        return read_trials(self, path, columns or {}, values or {})

    def analyse(
        self,
        trials: pd.DataFrame,
        *,
        experiment: str | int | None = None,
        seed: int = 0,
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """The paper's results on these trials, a row each, beside the printed values.

        `experiment` says which of the paper's they are to be compared with, where the table does not.
        """
        from ownsake.workflows.analyse import analyse

        return analyse(self, check_trials(self, trials), experiment, seed, jobs)

    def fit(
        self,
        trials: pd.DataFrame,
        models: str | Sequence[str] | None = None,
        *,
        fixed: Mapping[str, float] | None = None,
        bounds: Mapping[str, tuple[float, float]] | None = None,
        criteria: str | Sequence[str] | None = None,
        starts: int | None = None,
        seed: int = 0,
        jobs: int | None = None,
    ) -> Fit:
        """Fit models to each person by maximum likelihood; by default the paper's, ranked as it ranked them.

        `fixed` holds parameters at given values, and `bounds` replaces their limits. One seed gives one
        result for any number of `jobs`, which defaults to every core.
        """
        checked = check_trials(self, trials)
        reading = trials.attrs.get("reading")
        return fit_models(self, checked, models, fixed, bounds, criteria, starts, seed, jobs, reading)

    def predict(self, trials: pd.DataFrame, parameters: Mapping[str, Any] | pd.DataFrame) -> np.ndarray:
        """The model's probability of a response of 1 on each trial. Parameters not given are zero.

        `parameters` is one number for each, or a table indexed by participant, such as `fit.estimates("up")`.
        """
        return simulation.predict(self, trials, parameters)

    def with_design(self, /, **changes: Any) -> Study:
        """This study with some design constants replaced, in all its experiments."""
        usual = self.design()
        for name, value in changes.items():
            if name not in (names := [constant.name for constant in fields(usual)]):
                raise unknown("design constant", name, names)
            if isinstance(getattr(usual, name), tuple):
                changes[name] = (
                    tuple(value) if np.iterable(value) and not isinstance(value, str) else (value,)
                )
        experiments = {label: replace(design, **changes) for label, design in self.experiments.items()}
        return replace(self, experiments=experiments, changes={**self.changes, **changes})

    def design(self, experiment: str | int | None = None) -> Any:
        """The design constants of an experiment, by default the first."""
        return self.experiments[self.experiment_label(experiment)]

    def experiment_label(self, experiment: str | int | None) -> str:
        label = next(iter(self.experiments)) if experiment is None else str(experiment)
        if label not in self.experiments:
            raise unknown("experiment", label, self.experiments)
        return label

    def model(self, name: str) -> Model:
        for model in self.models:
            if model.name == str(name).lower():
                return model
        raise unknown("model", name, [model.name for model in self.models])

    def slot(self, parameter: str) -> int:
        """A parameter's place among the kernel's inputs."""
        names = [known.name for known in self.parameters]
        if parameter not in names:
            raise unknown("parameter", parameter, names)
        return names.index(parameter)

    # These two load on first use, as simulating and fitting need neither scipy.stats nor matplotlib.
    @property
    def results(self) -> dict[str, Result]:
        return importlib.import_module(f"ownsake.studies.{self.name}.results").RESULTS

    @property
    def exhibits(self) -> dict[str, Exhibit]:
        return importlib.import_module(f"ownsake.studies.{self.name}.figures").EXHIBITS
