"""Fitting a study's models to each person by maximum likelihood."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from ownsake.declaration import ByPerson, Model, Parameter
from ownsake.errors import InputError, require_number
from ownsake.fitting.criteria import CRITERIA
from ownsake.fitting.record import Fit, Request, stack
from ownsake.fitting.search import STARTS, Optimum, Problem, search
from ownsake.fitting.uncertainty import Estimates, assess

if TYPE_CHECKING:
    from ownsake.verbs import Study

OPTIONS = ("bounds", "starts")


def fit(
    study: Study,
    request: Request,
    bounds: Mapping[str, tuple[float, float]] | None = None,
    starts: int = STARTS,
) -> Fit:
    require_number("starts", starts, 1, 10_000, whole=True)
    parameters, fixed, people = _with_bounds(study, bounds or {}), request.fixed, request.people
    objective = cast(ByPerson, study.method).likelihood(request.trials, request.person, study.design())

    @cache
    def solve(model: Model) -> tuple[Problem, Optimum]:
        held = np.array([fixed.get(p.name, 0.0) if p.name in model.parameters else 0.0 for p in parameters])
        free = {
            study.slot(name): parameters[study.slot(name)] for name in model.parameters if name not in fixed
        }
        own, shared = ({slot: p for slot, p in free.items() if p.shared == kind} for kind in (False, True))
        problem = Problem(model.name, objective, held, own, shared, request.workers)
        simpler = solve(study.model(model.contains))[1] if model.contains else None
        if simpler:
            simpler = simpler._replace(points=np.where(held != 0, held, simpler.points))
        # A stream for each model, so that its fit does not depend on which others were asked for.
        rng = np.random.default_rng([request.seed, zlib.crc32(model.name.encode())])
        return problem, search(problem, starts, simpler, rng)

    choices = np.bincount(request.person)
    parameter_rows, score_rows, records, warnings = [], [], {}, []
    for model in request.models:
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
    run = {
        "method": "maximum likelihood",
        "priors": None,
        "starts": starts,
        "models": records,
        "converged": not any(record["not_converged"] for record in records.values()),
        "warnings": warnings,
    }
    comparison = _compare(score_rows, records, request.criteria, len(request.trials))
    return Fit(stack(parameter_rows), stack(score_rows), comparison, run)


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
