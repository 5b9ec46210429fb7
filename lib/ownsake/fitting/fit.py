"""Fitting a study's models person by person, and the record of such a fit."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import ownsake
from ownsake.cores import worker_count
from ownsake.declaration import Model, Parameter
from ownsake.errors import InputError, NotComputableError, require_number, require_seed, unknown
from ownsake.fitting.criteria import CRITERIA
from ownsake.fitting.kernels import instruction_set
from ownsake.fitting.search import STARTS, Optimum, Problem, search
from ownsake.fitting.uncertainty import Estimates, assess
from ownsake.trials.checking import source_of
from ownsake.writing import csv_text, write_files

if TYPE_CHECKING:
    from ownsake.verbs import Study

FORMAT_VERSION = 1
FILES = ("parameters.csv", "scores.csv", "comparison.csv", "run.json")


@dataclass(frozen=True, repr=False)
class Fit:
    """Estimates and scores for each model and person, the models ranked, and how the fit was run."""

    parameters: pd.DataFrame
    scores: pd.DataFrame
    comparison: pd.DataFrame
    run: dict[str, Any]

    def __repr__(self) -> str:
        people = self.scores["participant"].nunique()
        return f"<Fit of {', '.join(self.run['models'])} to {people} participants ({self.run['source']})>"

    def estimates(self, model: str) -> pd.DataFrame:
        """One model's estimates, with a row per participant and a column per parameter."""
        model = model.lower()
        if model not in self.run["models"]:
            raise unknown("fitted model", model, self.run["models"])
        rows = self.parameters[self.parameters["model"] == model]
        names, people = rows["parameter"].unique(), pd.Index(rows["participant"].unique(), name="participant")
        return pd.DataFrame(rows["estimate"].to_numpy().reshape(len(people), -1), people, names)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the three tables as CSV and the record of the run as JSON."""
        tables = map(csv_text, (self.parameters, self.scores, self.comparison))
        record = json.dumps(self.run, indent=2, ensure_ascii=False, default=lambda number: number.item())
        write_files(Path(folder), dict(zip(FILES, [*tables, record + "\n"], strict=True)))


def fit_models(
    study: Study,
    trials: pd.DataFrame,
    models: str | Sequence[str] | None = None,
    fixed: Mapping[str, float] | None = None,
    bounds: Mapping[str, tuple[float, float]] | None = None,
    criteria: str | Sequence[str] | None = None,
    starts: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Fit:
    """`Study.fit`, for trials that have been checked."""
    chosen = [study.model(name) for name in _names(models, [m.name for m in study.models if not m.ours])]
    ranked_by = _names(criteria, [study.criterion])
    fixed, starts = dict(fixed or {}), STARTS if starts is None else starts
    parameters = _with_bounds(study, bounds or {})
    _check_options(study, chosen, fixed, ranked_by, starts, seed)

    answered = trials[trials[study.response].notna()]
    if answered.empty:
        raise NotComputableError(f"Every trial is missed: column {study.response!r} is blank throughout.")
    person, people = pd.factorize(answered["participant"], sort=True)
    objective, workers = study.likelihood(answered, person, study.design()), worker_count(jobs)

    @cache
    def solve(model: Model) -> tuple[Problem, Optimum]:
        held = np.array([fixed.get(p.name, 0.0) if p.name in model.parameters else 0.0 for p in parameters])
        free = {
            study.slot(name): parameters[study.slot(name)] for name in model.parameters if name not in fixed
        }
        own, shared = ({slot: p for slot, p in free.items() if p.shared == kind} for kind in (False, True))
        problem = Problem(model.name, objective, held, own, shared, workers)
        simpler = solve(study.model(model.contains))[1] if model.contains else None
        if simpler:
            simpler = simpler._replace(points=np.where(held != 0, held, simpler.points))
        # A stream for each model, so that its fit does not depend on which others were asked for.
        rng = np.random.default_rng([seed, zlib.crc32(model.name.encode())])
        return problem, search(problem, starts, simpler, rng)

    choices, source = np.bincount(person), source_of(trials)
    parameter_rows, score_rows, records, warnings = [], [], {}, []
    for model in chosen:
        problem, optimum = solve(model)
        found = assess(problem, optimum)
        parameter_rows.append(_parameter_rows(model, problem, found, people, fixed))
        score_rows.append(_score_rows(model, found, len(problem.own), people, choices))
        warnings += _limit_warnings(model, problem, found)
        records[model.name] = {
            "bounds": {p.name: list(p.bounds) for p in (problem.own | problem.shared).values()},
            "shared": [p.name for p in problem.shared.values()],
            "not_converged": people[~optimum.converged].tolist(),
        }
    shaping = {constant.name for constant in fields(study.design()) if constant.metadata["shapes_fit"]}
    run = {
        "format_version": FORMAT_VERSION,
        "study": study.name,
        "source": source,
        "versions": _versions() | {"instructions": instruction_set()},
        "method": "maximum likelihood",
        "priors": None,
        "seed": seed,
        "starts": starts,
        "design": {name: value for name, value in asdict(study.design()).items() if name in shaping},
        "fixed": fixed,
        "models": records,
        "converged": not any(record["not_converged"] for record in records.values()),
        "input": reading
        if reading and reading["trials"] == len(trials)
        else None,  # else the table has changed
        "warnings": warnings,
        "trials": {"given": len(trials), "scored": len(answered), "missed": len(trials) - len(answered)},
        "flagged": _flagged_people(trials, answered[study.response].to_numpy(), person, people),
    }
    comparison = _compare(score_rows, records, ranked_by, len(answered))
    return Fit(
        _stack(parameter_rows, source), _stack(score_rows, source), comparison.assign(source=source), run
    )


def _names(given: str | Sequence[str] | None, default: list[str]) -> list[str]:
    names = default if given is None else [given] if isinstance(given, str) else given
    return list(dict.fromkeys(str(name).lower() for name in names))


def _with_bounds(study: Study, bounds: Mapping[str, tuple[float, float]]) -> list[Parameter]:
    parameters = list(study.parameters)
    for name, limits in bounds.items():
        parameter = parameters[study.slot(name)]
        if np.shape(limits) != (2,):
            raise InputError(f"The bounds of {name} must be two finite numbers, the lower and the upper.")
        for limit in limits:
            require_number(f"A bound of {name}", limit, *parameter.domain)
        if not limits[0] < limits[1]:
            raise InputError(f"The lower bound of {name} must be below the upper. To hold it still, fix it.")
        parameters[study.slot(name)] = replace(parameter, bounds=(float(limits[0]), float(limits[1])))
    return parameters


def _check_options(
    study: Study, models: list[Model], fixed: Mapping[str, float], criteria: list[str], starts: int, seed: int
) -> None:
    if not models:
        raise InputError("No model was asked for.")
    for name, value in fixed.items():
        require_number(name, value, *study.parameters[study.slot(name)].domain)
        if not any(name in model.parameters for model in models):
            raise InputError(f"{name} is fixed, but none of the models asked for has it.")
    for name in criteria:
        if name not in CRITERIA:
            raise unknown("criterion", name, CRITERIA)
    require_number("starts", starts, 1, 10_000, whole=True)
    require_seed(seed)


def _parameter_rows(
    model: Model, problem: Problem, found: Estimates, people: pd.Index, fixed: Mapping[str, float]
) -> dict[str, np.ndarray]:
    free = [parameter.name for parameter in (problem.own | problem.shared).values()]

    def by_person(estimated: np.ndarray, when_fixed: Mapping[str, object]) -> np.ndarray:
        columns = [
            estimated[:, free.index(name)]
            if name in free
            else np.full(len(people), when_fixed[name], estimated.dtype)
            for name in model.parameters
        ]
        return np.column_stack(columns).ravel()

    return {
        "model": np.full(len(people) * len(model.parameters), model.name, object),
        "participant": people.to_numpy().repeat(len(model.parameters)),
        "parameter": np.tile(np.array(model.parameters, object), len(people)),
        "estimate": by_person(found.values, fixed),
        "standard_error": by_person(found.errors, dict.fromkeys(fixed, np.nan)),
        "flag": by_person(found.flags, dict.fromkeys(fixed, "fixed")),
    }


def _limit_warnings(model: Model, problem: Problem, found: Estimates) -> list[str]:
    return [
        f"Model {model.name}: most people's {parameter.name} is at its limit of {parameter.bounds[1]:g}. "
        "Check that the table's units are those in the manual, or widen the bounds."
        for index, parameter in enumerate(problem.own.values())
        if (found.values[:, index] == parameter.bounds[1]).sum() > max(2, len(found.values) / 2)
    ]


def _score_rows(
    model: Model, found: Estimates, own: int, people: pd.Index, choices: np.ndarray
) -> dict[str, np.ndarray]:
    counts = found.counted[:, :own].sum(axis=1)
    return {
        "model": np.full(len(people), model.name, object),
        "participant": people.to_numpy(),
        "log_likelihood": -found.losses,
        "choices": choices,
        "parameters": counts,
        **{name: CRITERIA[name](-found.losses, counts, choices) for name in sorted(CRITERIA)},
    }


def _stack(tables: list[dict[str, np.ndarray]], source: str) -> pd.DataFrame:
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return pd.DataFrame({**columns, "source": source})


def _compare(
    scores: list[dict[str, np.ndarray]], records: dict[str, Any], criteria: list[str], choices: int
) -> pd.DataFrame:
    """Sum each criterion over people, and charge a shared parameter once, against everyone's choices."""
    rows = []
    for name in criteria:
        totals = {
            model: float(table[name].sum() + CRITERIA[name](0, len(record["shared"]), choices))
            for table, (model, record) in zip(scores, records.items(), strict=True)
        }
        ranked = sorted(totals, key=totals.__getitem__)
        rows += [(model, name, totals[model], totals[model] - totals[ranked[0]]) for model in ranked]
    return pd.DataFrame(rows, columns=["model", "criterion", "value", "difference"])


def _flagged_people(
    trials: pd.DataFrame, responses: np.ndarray, person: np.ndarray, people: pd.Index
) -> dict[str, str]:
    one_of_theirs = np.empty(len(people))
    one_of_theirs[person] = responses
    varies = np.bincount(person, responses != one_of_theirs[person]) > 0
    absent = pd.Index(trials["participant"].unique()).difference(people)
    return {
        **dict.fromkeys(people[~varies], "gave the same response on every trial"),
        **dict.fromkeys(absent, "missed every trial, and is not fitted"),
    }


@cache
def _versions() -> dict[str, str]:
    return {"ownsake": ownsake.__version__, "numpy": np.__version__, "pandas": pd.__version__}
