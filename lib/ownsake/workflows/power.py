"""Power: simulate people who differ, run the planned analysis, and count how often it finds the effect."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from math import isnan
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ownsake.declaration import Hierarchical, Model, Values
from ownsake.errors import InputError, NotComputableError, require_number, unknown
from ownsake.fitting import by_person
from ownsake.stats import share_interval
from ownsake.workflows.detection import SELECTION, Detection, of_result, of_selection
from ownsake.workflows.effects import Effect, everyone_has
from ownsake.workflows.people import Origin, People, people_from, under_pilots_design
from ownsake.workflows.planning import planning_of
from ownsake.workflows.sample import Sample
from ownsake.workflows.schedule import checksum, extent, for_analysis, play_schedule
from ownsake.workflows.simulate import play
from ownsake.workflows.sweep import candidates, record_of, require_size, sweep

if TYPE_CHECKING:
    from ownsake.verbs import Study

MOST_SIZES = 100
NO_NULL = "none is known for it"


@dataclass(frozen=True)
class _Plan:
    designs: dict[int, Study]  # by the number of trials
    schedule: pd.DataFrame | None
    sizes: list[int]
    detection: Detection
    people: People
    effect: Effect | None
    kept: float
    seed: int
    options: dict[str, Any]


def power(
    study: Study,
    result: str,
    participants: int | Sequence[int] | None = None,
    *,
    trials: int | Sequence[int] | None = None,
    schedule: pd.DataFrame | None = None,
    repeats: int | None = None,
    effect: float = 1,
    people: Origin | None = None,
    generate: str | None = None,
    absent: Mapping[str, float] | None = None,
    alpha: float | None = None,
    models: str | Sequence[str] | None = None,
    criterion: str | None = None,
    experiment: str | int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    resume: str | PathLike[str] | None = None,
    **options: Any,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """`Study.power`."""
    study = under_pilots_design(study, people)
    model, result = study.model(generate or study.cohorts.paper.model), str(result).lower()
    unused = {"alpha": alpha} if result == SELECTION else {"models": models, "criterion": criterion}
    if given := [name for name, value in unused.items() if value is not None]:
        raise InputError(f"{result} takes no {given[0]}.")
    if result == SELECTION:
        detection = of_selection(
            study, model, candidates(study, models), criterion, study.experiment_label(experiment)
        )
    else:
        detection = of_result(study, result, alpha)
    if experiment is not None and study.experiment_label(experiment) != detection.experiment:
        raise InputError(f"{result} is a result of experiment {detection.experiment}.")

    label = detection.experiment
    size, length = study.size(label), study.design(label).trials
    if schedule is not None:
        if trials is not None:
            raise InputError("Give numbers of trials or a schedule of your own, but not both.")
        schedule = for_analysis(study, schedule, model, label)
        size, length = extent(schedule, size)
    sizes = _counts("participants", size if participants is None else participants)
    designs = {length: study} if trials is None else _with_trials(study, label, _counts("trials", trials))
    require_size(sizes[-1], max(designs))
    require_number("effect", effect, 0, 1)
    null = _given_null(study, model, absent) if absent else _declared_null(study, result, model)
    if isinstance(null, str) and effect != 1:
        raise InputError(f"The effect cannot be shrunk without a population that lacks it, and {null}.")
    if isinstance(null, Effect) and effect != 1 and not (null.parameters or null.constants or null.scramble):
        raise InputError(f"There is no effect to shrink: {null.absent}.")

    group = people_from(study, model, "cohort" if people is None else people)
    options = {name: value for name, value in options.items() if value is not None}
    _require_of_a_fit(study, options)
    record = record_of(
        "power",
        study,
        label,
        detection.repeats if repeats is None else repeats,
        seed,
        paper=study.paper,
        result=result,
        analysis=detection.what,
        models=None if models is None else [found.name for found in candidates(study, models)],
        criterion=criterion,
        rule=detection.words,
        alpha=detection.alpha,
        claimed=detection.claimed,
        remark=None if result == SELECTION else _first_match(planning_of(study).remarks, result),
        generate=model.name,
        people=group.words,
        people_checksum=group.checksum,
        effect=effect,
        null=None if isinstance(null, str) else null.absent,
        why_no_null=null if isinstance(null, str) else None,
        participants=sizes,
        trials=list(designs),
        schedule_checksum=checksum(schedule),
        options=options,
    )
    absence = None if isinstance(null, str) else null
    plan = _Plan(designs, schedule, sizes, detection, group, absence, effect, seed, options)
    answers = sweep(partial(_repeat_once, plan), range(record["repeats"]), record, jobs, cluster, resume)

    columns = ["trials", "participants", "null", "found", "size", "size_name", "failure"]
    runs = pd.DataFrame([row for rows in answers for row in rows], columns=columns)
    failures = Counter(runs["failure"].dropna())
    if runs["failure"][~runs["null"]].notna().all():
        raise InputError(f"The analysis failed in every simulated study: {failures.most_common(1)[0][0]}.")
    rows = [
        _summarise(length, size, some) for (length, size), some in runs.groupby(["trials", "participants"])
    ]
    return pd.DataFrame(rows), record | {"failures": dict(failures.most_common(10))}


def _require_of_a_fit(study: Study, options: Mapping[str, Any]) -> None:
    """Most tests fit nothing, so a misspelt option would otherwise pass unseen."""
    known = [*by_person.OPTIONS]
    if options and isinstance(study.method, Hierarchical):
        from ownsake.fitting import hierarchical

        known += hierarchical.OPTIONS
    if strange := [name for name in options if name not in known]:
        raise unknown("option", strange[0], ["participants", *(power.__kwdefaults__ or ()), *known])


def _counts(name: str, given: int | Sequence[int]) -> list[int]:
    counts = list(np.atleast_1d(np.array(given, object)))
    require_number(f"The count of values of {name}", len(counts), 1, MOST_SIZES)
    for count in counts:
        require_number(name, count, 1, float("inf"), whole=True)
    return sorted(set(map(int, counts)))


def _with_trials(study: Study, experiment: str, wanted: list[int]) -> dict[int, Study]:
    """The designs that come nearest to these numbers of trials for each person."""
    length = planning_of(study).length
    fewest, following = (study.with_design(**{length: n}).design(experiment).trials for n in (1, 2))
    counts = dict.fromkeys(1 + round((count - fewest) / (following - fewest)) for count in wanted)
    if min(counts) < 1:
        raise InputError(
            f"With its other constants as they are, this design has {fewest:,} trials, {following:,}, and so on."
        )
    designs = [study.with_design(**{length: count}) for count in counts]
    return {design.design(experiment).trials: design for design in designs}


def _given_null(study: Study, model: Model, absent: Mapping[str, float]) -> Effect:
    study = study.hosting(model)
    for name, value in absent.items():
        if name not in model.parameters:
            raise InputError(f"Model {model.name} has {', '.join(model.parameters)}, but no {name!r}.")
        require_number(name, value, *study.parameters[study.slot(name)].domain)
    return everyone_has(**absent)


def _first_match[Entry](by_pattern: Mapping[str, Entry], result: str) -> Entry | None:
    return next((entry for pattern, entry in by_pattern.items() if fnmatchcase(result, pattern)), None)


def _declared_null(study: Study, result: str, model: Model) -> Effect | str:
    """A null that sets parameters was reasoned out for the paper's model, and may not hold for another."""
    null = _first_match(planning_of(study).effects, result) or NO_NULL
    if isinstance(null, Effect) and null.parameters and model.name != study.cohorts.paper.model:
        return f"none is known for model {model.name} (give one with the option 'absent')"
    return null


def _repeat_once(plan: _Plan, repeat: int) -> list[list[Any]]:
    """The smaller studies are parts of the largest, which saves time and makes the curve smoother."""
    rows, effect = [], plan.effect or Effect("")
    for length, study in plan.designs.items():
        rng = np.random.default_rng([plan.seed, repeat, length])
        values, tables = plan.people.draw(plan.sizes[-1], repeat, rng), None
        for null, kept in [(False, plan.kept), (True, 0)][: 1 + bool(plan.effect)]:
            if tables is None or effect.parameters or effect.constants:
                tables = _play(plan, effect.in_design(study, kept), effect.in_people(values, kept), rng)
            weakened = effect.in_tables(tables, kept, rng)
            for size, sample in _samples(plan, study, weakened, int(rng.integers(2**32))):
                rows.append([length, size, null, *_analyse(plan.detection, sample, null)])
    return rows


def _play(plan: _Plan, study: Study, values: Values, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    if plan.schedule is None:
        return play(study, plan.detection.experiment, plan.people.model, values, rng)
    experiment = plan.schedule["experiment"].iloc[0]
    return {"trials": play_schedule(study, plan.schedule, plan.people.model, values, rng, experiment)}


def _samples(
    plan: _Plan, study: Study, tables: dict[str, pd.DataFrame], seed: int
) -> Iterator[tuple[int, Sample]]:
    """A study of each size, less the people whom the paper's rules exclude."""
    label, everyone = plan.detection.experiment, pd.Index(tables["trials"]["participant"].unique())
    excluded = everyone.isin(study.excluded(tables["trials"], study.design(label)))
    owners = {name: everyone.get_indexer(table["participant"]) for name, table in tables.items()}
    in_groups = label in study.pools and not study.pools[label].same_people
    for size in plan.sizes:
        taken = np.zeros(len(everyone), bool)
        taken[np.arange(size) * len(everyone) // size if in_groups else slice(size)] = True
        parts = {name: table[(taken & ~excluded)[owners[name]]] for name, table in tables.items()}
        yield size, Sample(study, parts.pop("trials"), label, seed, side_tables=parts, effort=plan.options)


def _analyse(detection: Detection, sample: Sample, null: bool) -> list[Any]:
    try:
        if sample.trials.empty:
            raise NotComputableError("everyone is excluded")
        found = sample.compute(detection.compute)
        if sample.doubts or "NOT CONVERGED" in found.note:
            raise NotComputableError("a fit did not converge")
        if isnan(found.value) and isnan(found.p):
            raise NotComputableError("the statistic has no value")
    except NotComputableError as reason:
        return [False, np.nan, None, str(reason)]
    name, size = next(iter(found.effects.items()), (found.statistic, found.value))
    return [detection.finds(found, either_way=null), float(size), name, None]


def _summarise(trials: int, participants: int, runs: pd.DataFrame) -> dict[str, Any]:
    """Failures can flatter neither rate: they count against power, and are left out of the false positives."""
    real, null = runs[~runs["null"]], runs[runs["null"] & runs["failure"].isna()]
    power, alarms = (
        (some["found"].mean(), *share_interval(some["found"].sum(), len(some))) if len(some) else [np.nan] * 3
        for some in (real, null)
    )
    return {
        "participants": participants,
        **dict(zip(["power", "low", "high"], power, strict=True)),
        "false_positive_rate": alarms[0],
        "repeats": len(real),
        "failed": real["failure"].count(),
        "trials": trials,
        "false_positive_low": alarms[1],
        "false_positive_high": alarms[2],
        "failed_under_null": runs["failure"][runs["null"]].count(),
        "effect_size": real["size"].dropna().median(),
        "effect_name": next(iter(real["size_name"].dropna()), None),
    }
