"""Where a sweep's simulated people come from: the cohort, the priors, a table, or a pilot's fit."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ownsake import stored
from ownsake.declaration import Column, Hierarchical, Model, Parameter, Prior, Values
from ownsake.errors import InputError, unknown
from ownsake.fitting.fit import make_request
from ownsake.fitting.record import Fit
from ownsake.fitting.search import spread_over
from ownsake.fitting.truncated import truncated_normal
from ownsake.trials.cells import CellError, parse_cell
from ownsake.trials.reading import read_plain
from ownsake.workflows.journal import digest
from ownsake.workflows.planning import planning_of
from ownsake.workflows.values import checked_values

if TYPE_CHECKING:
    from ownsake.verbs import Study

type Origin = str | pd.DataFrame | Fit
POSTERIOR_DRAWS = 100  # of a pilot's, which the repeats take in turn


@dataclass(frozen=True)
class People:
    """People who follow one model. `draw` takes how many, the repeat's number and a generator."""

    model: Model
    draw: Callable[[int, int, np.random.Generator], Values]
    words: str
    checksum: str | None = None
    size: int | None = None  # of the table or the pilot


def people_from(study: Study, model: Model, origin: Origin, *, resample: bool = True) -> People:
    """Without `resample`, a table's or a pilot's people each take part once."""
    study = study.hosting(model)
    if isinstance(origin, str):
        if model.own and origin in ("cohort", "priors"):  # no cohort was calibrated for it
            return People(model, partial(_from_priors, study, model, None), "its priors and limits")
        if origin == "cohort":
            return People(model, partial(_from_cohort, study, model), "the calibrated cohort")
        if origin == "priors":
            return People(
                model, partial(_from_priors, study, model, _group_priors(study, model)), "the priors"
            )
        raise unknown("population", origin, ["cohort", "priors", "a table of parameters", "a pilot's fit"])
    caution = ""
    if isinstance(origin, Fit):
        rows, words = _pilot_rows(study, model, origin), "a pilot's fit"
        doubtful = origin.parameters.query("model == @model.name and flag not in ['', 'fixed']")
        if count := doubtful["participant"].nunique():
            caution = f", of whom {count:,} had an estimate that the fit flagged"
    elif isinstance(origin, pd.DataFrame):
        rows, words = _table_rows(study, model, origin), "a table of parameters"
    else:
        raise InputError(
            f"people must be 'cohort', 'priors', a table or a fit, not a {type(origin).__name__}."
        )
    draw = partial(_from_rows, study, model, rows, resample)
    return People(
        model, draw, f"{words} ({rows.shape[1]:,} people{caution})", digest(rows.tobytes()), rows.shape[1]
    )


def under_pilots_design(study: Study, origin: Origin | None) -> Study:
    """Estimates mean what they do under the constants of their fit, so those hold unless the user gives others."""
    if not isinstance(origin, Fit) or origin.run["study"] != study.name:
        return study
    usual = vars(study.design())
    return study.with_design(
        **{
            name: value
            for name, value in origin.run["design"].items()
            if name not in study.changes and not np.array_equal(value, usual[name])
        }
    )


def read_people(study: Study, path: Path) -> pd.DataFrame:
    """A file with a row for each participant, and a column for each parameter."""
    names = {name for model in study.models for name in model.parameters}
    cells = read_plain(path, names)
    numbers = pd.DataFrame(index=cells.index, columns=[name for name in cells if name in names], dtype=float)
    for name in numbers:
        for row, cell in cells[name].items():
            try:
                numbers.loc[row, name] = parse_cell(cell, Column(name, "", "number", low=-np.inf))
            except CellError as error:
                raise InputError(f"{path}, row {row}, column {name!r}: {error}") from None
    return numbers


def _from_cohort(study: Study, model: Model, people: int, repeat: int, rng: np.random.Generator) -> Values:
    """Repeats take the stored calibrations in turn, since any one hides how little the targets pin down."""
    account = "rival" if model.name == study.cohorts.rival.model != study.cohorts.paper.model else "paper"
    calibrations = stored.calibrations(study.name)[account]
    settings = calibrations[repeat % len(calibrations)]["settings"]
    drawn = getattr(study.cohorts, account).draw(settings, people, rng)
    lacking = tuple(name for name in model.parameters if name not in drawn)
    drawn |= (planning_of(study).typical or partial(_each_from_prior, study))(lacking, people, rng)
    return checked_values(study, {name: drawn[name] for name in model.parameters}, people)


def _from_priors(
    study: Study,
    model: Model,
    group: Mapping[str, Prior] | None,
    people: int,
    repeat: int,
    rng: np.random.Generator,
) -> Values:
    if group is None:
        return checked_values(study, _each_from_prior(study, model.parameters, people, rng), people)
    return checked_values(study, {name: _population(group[name], people, rng) for name in group}, people)


def _each_from_prior(study: Study, names: tuple[str, ...], people: int, rng: np.random.Generator) -> Values:
    return {name: _from_prior(study.parameters[study.slot(name)], people, rng) for name in names}


def _from_prior(parameter: Parameter, people: int, rng: np.random.Generator) -> np.ndarray:
    """Within the bounds of a fit. With no prior, values are spread over the range in which fits start."""
    from scipy import stats

    fractions = rng.random(1).repeat(people) if parameter.shared else rng.random(people)
    if parameter.levels:
        return np.take(parameter.levels, (fractions * len(parameter.levels)).astype(int))
    if parameter.prior is None:
        return spread_over(parameter, fractions)
    kind, first, second = parameter.prior
    family, shape = {
        "beta": (stats.beta, (first, second)),
        "gamma": (stats.gamma, (first, 0, second)),
        "normal": (stats.norm, (first, second)),
    }[kind]
    low, high = family.cdf(parameter.bounds, *shape)
    return family.ppf(low + fractions * (high - low), *shape).clip(*parameter.bounds)


def _group_priors(study: Study, model: Model) -> Mapping[str, Prior] | None:
    """A sampled model's priors depend on the trials' layout, so they are read from one simulated session."""
    if not isinstance(study.method, Hierarchical):
        return None
    request, _ = make_request(study, study.simulate(participants=4, seed=0), model.name)
    return study.method.setup(request.trials, request.person, model, study.design()).priors


def _population(prior: Prior, people: int, rng: np.random.Generator) -> np.ndarray:
    """A mean and an SD from their priors, and then people from the population that those describe."""
    if prior.kind == "scale":
        return prior.bounds[0] + prior.sd * np.abs(rng.standard_cauchy(people))
    if prior.mean is None:
        mean, sd = rng.uniform(*prior.bounds), rng.uniform(0, prior.sd)
    else:
        mean, sd = rng.normal(*prior.mean), prior.sd * abs(rng.standard_cauchy())
    if prior.kind == "normal":
        return rng.normal(mean, sd, people)
    return truncated_normal(mean, sd, *prior.bounds, rng.random(people))


def _table_rows(study: Study, model: Model, table: pd.DataFrame) -> np.ndarray:
    if missing := [name for name in model.parameters if name not in table]:
        raise InputError(
            f"The table of people has no column {missing[0]!r}. Model {model.name} needs "
            f"{', '.join(model.parameters)}; to simulate other models only, name them."
        )
    if not len(table):
        raise InputError("The table of people has no rows.")
    values = checked_values(study, table[list(model.parameters)], len(table))
    return _stack([values[name][np.newaxis] for name in model.parameters], len(table))


def _pilot_rows(study: Study, model: Model, pilot: Fit) -> np.ndarray:
    """Posterior draws where there are some, as posterior means are more alike than the people are."""
    if pilot.run["study"] != study.name:
        raise InputError(f"The pilot is a fit of {pilot.run['study']}, and not of {study.name}.")
    estimates = pilot.estimates(model.name)
    if not pilot.run["models"][model.name].get("converged", True):
        raise InputError(f"The pilot's fit of {model.name} has not converged. Fit it again with more draws.")
    if model.name not in pilot.posterior:
        return _table_rows(study, model, estimates)
    posterior = pilot.posterior[model.name].posterior

    def thinned(name: str) -> Any:
        if name not in posterior:  # it was held still
            return np.tile(estimates[name], (POSTERIOR_DRAWS, 1))
        draws = posterior[name].to_numpy().reshape(-1, len(estimates))
        return draws[np.linspace(0, len(draws) - 1, POSTERIOR_DRAWS).astype(int)]

    return _stack([thinned(name) for name in model.parameters], len(estimates))


def _stack(columns: list[np.ndarray], people: int) -> np.ndarray:
    """[draw, person, parameter]."""
    return np.stack(columns, axis=-1) if columns else np.empty((1, people, 0))


def _from_rows(
    study: Study,
    model: Model,
    rows: np.ndarray,
    resample: bool,
    people: int,
    repeat: int,
    rng: np.random.Generator,
) -> Values:
    chosen = rows[repeat % len(rows), rng.integers(rows.shape[1], size=people) if resample else slice(None)]
    return checked_values(study, dict(zip(model.parameters, chosen.T, strict=True)), people)
