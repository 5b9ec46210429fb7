"""Fitting a user's models beside the paper's, with every one fitted person by person and scored alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from ownsake.declaration import ByPerson, Hierarchical, Model, Parameter, Prior, Setup
from ownsake.errors import InputError, unknown
from ownsake.fitting import by_person
from ownsake.fitting.criteria import CRITERIA as CRITERIA
from ownsake.fitting.record import Fit, Request
from ownsake.own.calling import columns_of, places_of
from ownsake.own.declaring import within
from ownsake.own.differences import Loss, objective
from ownsake.own.playing import UNUSED, caller, host, refuse_peeking
from ownsake.workflows.parallel import parallel_map

if TYPE_CHECKING:
    from ownsake.verbs import Study

OPTIONS = by_person.OPTIONS
STARTS = 8
REACH = 10  # an unbounded parameter is searched within this many of its prior's SDs
FOOTING = (
    "A model written in Python is too slow to sample, so beside one every model is fitted person by person, "
    "with no population, and ranked by BIC or AIC."
)


def footing(study: Study, request: Request, criteria_given: bool, options: Mapping[str, Any]) -> Request:
    """In a sampled study, refuse whatever would set a sampled model against one that is not."""
    if not isinstance(study.method, Hierarchical):
        return request
    request = request if criteria_given else replace(request, criteria=["bic"])
    if strange := [name for name in [*request.criteria, *options] if name not in [*CRITERIA, *OPTIONS]]:
        raise InputError(
            f"{FOOTING} So {strange[0]!r} cannot be used. For that, fit the paper's models alone."
        )
    return request


def fit(
    study: Study,
    request: Request,
    bounds: Mapping[str, tuple[float, float]] | None = None,
    starts: int | None = None,
) -> Fit:
    bounds, sampled = bounds or {}, isinstance(study.method, Hierarchical)
    known = dict.fromkeys(name for model in request.models for name in model.parameters)
    if strange := [name for name in bounds if name not in known]:
        raise unknown("parameter", strange[0], known)
    # Taken first, so that code which cannot be pickled costs no fit.
    checksums = {model.name: model.own.checksum() for model in request.models if model.own}
    compiled, parts = [model for model in request.models if not (model.own or sampled)], []
    if compiled:
        theirs = {name: bounds[name] for model in compiled for name in model.parameters if name in bounds}
        parts.append(by_person.fit(study, replace(request, models=compiled, criteria=[]), theirs, starts))
    for model in request.models:
        if model not in compiled:
            limits = {name: bounds[name] for name in model.parameters if name in bounds}
            one = replace(request, models=[replace(model, own=None)], criteria=[])
            options = {"bounds": limits, "starts": STARTS if starts is None else starts}
            parts += (_fit_own if model.own else _fit_unpooled)(study, model, one, options)
    merged = _merge(parts, request)
    for name, checksum in checksums.items():
        merged.run["models"][name]["checksum"] = checksum
    merged.run["warnings"] += [f"{FOOTING} These scores cannot be set against a sampled fit's."] * sampled
    return merged


def _fit_own(study: Study, model: Model, request: Request, options: dict[str, Any]) -> list[Fit]:
    """Python runs on one core at a time, so people who share no parameter go to processes of their own."""
    call, alone, trials = caller(study, model, study.design()), host(study, model), request.trials
    refuse_peeking(call, trials[request.person == 0])
    observed, columns = call.answers.observe(trials, call.design), columns_of(trials)
    places = places_of(request.person)
    losses = [partial(call.loss, call.trials(columns, rows), observed[:, rows]) for rows in places.values()]
    if any(parameter.shared for parameter in alone.parameters):
        return [_fit_losses(alone, options, (request, losses))]
    singles = [
        (
            replace(request, trials=trials.iloc[rows], person=0 * rows, people=request.people[[who]]),
            [losses[who]],
        )
        for who, rows in places.items()
    ]
    return parallel_map(partial(_fit_losses, alone, options), singles, request.workers, model.name)


def _fit_unpooled(study: Study, model: Model, request: Request, options: dict[str, Any]) -> list[Fit]:
    """A sampled model's own likelihood, without its population."""
    setup = cast(Hierarchical, study.method).setup(request.trials, request.person, model, study.design())
    parameters = tuple(_unpooled(study, name, setup.priors[name]) for name in model.parameters)
    losses = [partial(_kernel_loss, setup, model.parameters, who) for who in range(len(request.people))]
    alone = replace(study, parameters=parameters or (UNUSED,), models=(model,))
    return [_fit_losses(alone, options, (request, losses))]


def _unpooled(study: Study, name: str, prior: Prior) -> Parameter:
    centre = prior.mean[0] if prior.mean else 0
    reach = np.nan_to_num(prior.bounds, neginf=centre - REACH * prior.sd, posinf=centre + REACH * prior.sd)
    return replace(within(name, *reach), domain=study.parameters[study.slot(name)].domain)


def _kernel_loss(setup: Setup, names: Sequence[str], person: int, point: Sequence[float]) -> float:
    inputs = setup.held.copy()
    for name, value in zip(names, point, strict=False):
        for slot in setup.slots[name]:
            inputs[slot] = value
    return -setup.likelihood.pointwise(person, inputs[np.newaxis]).sum()


def _fit_losses(study: Study, options: dict[str, Any], task: tuple[Request, Sequence[Loss]]) -> Fit:
    request, losses = task
    # A parameter that is held, or given new bounds, may lie anywhere in its domain.
    moved = options["bounds"].keys() | request.fixed.keys()
    bridge = objective(
        losses, [replace(p, bounds=p.domain) if p.name in moved else p for p in study.parameters]
    )
    method = ByPerson(lambda *_: bridge, getattr(study.method, "choices", None))
    found = by_person.fit(replace(study, method=method), request, **options)
    if bridge.error:
        raise bridge.error
    return found


def _merge(parts: list[Fit], request: Request) -> Fit:
    """Each part holds some models, or some people of one model."""
    names = [model.name for model in request.models]
    parameters, scores = (
        pd.concat([getattr(part, table) for part in parts]).sort_values(
            "model", key=lambda column: column.map(names.index), kind="stable", ignore_index=True
        )
        for table in ("parameters", "scores")
    )
    records: dict[str, Any] = {name: {"not_converged": []} for name in names}
    for part in parts:
        for name, record in part.run["models"].items():
            own = {key: part.run[key] for key in ("method", "priors", "starts")}
            records[name] = (
                record | own | {"not_converged": records[name]["not_converged"] + record["not_converged"]}
            )
    run = {
        "method": " and ".join(dict.fromkeys(record["method"] for record in records.values())),
        "priors": None,  # each model's are in its own record, as models may share the names of parameters
        "starts": parts[0].run["starts"],
        "models": records,
        "converged": all(part.run["converged"] for part in parts),
        "warnings": [warning for part in parts for warning in part.run["warnings"]],
    }
    by_model = [columns_of(rows) for _, rows in scores.groupby("model", sort=False)]
    comparison = by_person.compare(by_model, records, request.criteria, int(by_model[0]["choices"].sum()))
    ranked = by_person.select(by_model, request) if request.criteria else {"scores": scores}
    return Fit(parameters, comparison=comparison, run=run, **ranked)
