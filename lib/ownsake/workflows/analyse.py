"""Running a paper's results on a trial table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ownsake import stored
from ownsake.cores import worker_count
from ownsake.declaration import Result
from ownsake.errors import InputError, NotComputableError, listing, require_seed
from ownsake.progress import progress
from ownsake.stats import Statistic
from ownsake.trials.checking import check_table, source_of
from ownsake.workflows.sample import Sample

if TYPE_CHECKING:
    from ownsake.verbs import Study


class Analysis:
    """A user's tables, checked, as a sample for each of the paper's experiments."""

    def __init__(
        self,
        study: Study,
        trials: pd.DataFrame,
        side_tables: Mapping[str, pd.DataFrame],
        experiment: str | int | None = None,
        seed: int = 0,
        jobs: int | None = None,
        effort: Mapping[str, int] | None = None,
    ) -> None:
        require_seed(seed)
        study = study.for_trials(trials)
        trials = check_table(study.layout(), trials)
        side_tables = {name: check_table(study.layout(name), table) for name, table in side_tables.items()}
        if trials[study.response].isna().all():
            raise InputError(f"Every trial is missed: column {study.response!r} is blank throughout.")
        if experiment is not None:
            trials = _labelled(study, trials, study.experiment_label(experiment))
        self.study, self.source = study, source_of(trials)
        self.whole = Sample(study, trials, None, seed, worker_count(jobs), side_tables, effort or {})
        parts, self.judged = _split(study, trials)
        self.excluded = {label: study.excluded(part, study.design(label)) for label, part in parts.items()}
        self.samples = {
            label: replace(
                self.whole,
                trials=part[~part["participant"].isin(self.excluded[label])],
                experiment=label,
                memory={},
            )
            for label, part in parts.items()
        }

    def note(self, experiment: str) -> str:
        """How an experiment's sample was made, where that is not plain from the table."""
        left_out = [f"{who} is excluded, having {why}" for who, why in self.excluded[experiment].items()]
        return "; ".join([f"the trials are taken as experiment {experiment}"] * self.judged + left_out)

    def sample(self, experiment: str) -> Sample:
        if experiment not in self.samples:
            raise NotComputableError(f"needs trials of experiment {experiment}")
        if self.samples[experiment].choices.empty:
            raise NotComputableError("no answered trial is left")
        return self.samples[experiment]

    def compute(self, result: Result) -> Statistic:
        if result.compute is None and result.derive:
            return result.derive()
        if result.compute is None:
            raise NotComputableError("quoted from the paper")
        if result.experiment is None:
            raise NotComputableError("it is a simulation that uses no trials, and the book runs it")
        return self.sample(result.experiment).compute(result.compute)


def analyse(
    study: Study,
    trials: pd.DataFrame,
    side_tables: dict[str, pd.DataFrame],
    experiment: str | int | None,
    seed: int,
    jobs: int | None,
) -> pd.DataFrame:
    analysis = Analysis(study, trials, side_tables, experiment, seed, jobs)
    printed, results, rows = stored.printed_results(study.name), study.results, []
    not_computed: Counter[str] = Counter()
    for name, paper in progress(printed.iterrows(), "results", len(printed)):
        result = results.get(name, Result())
        sample = analysis.samples.get(result.experiment or "")
        source = source_of(sample.trials) if sample else result.derived_from
        try:
            found = analysis.compute(result)
        except NotComputableError as reason:
            found = Statistic(paper["statistic"], np.nan, note=f"not computed: {reason}")
            not_computed[str(reason)] += 1
        if sample and result.compute:
            found = found.noting(analysis.note(result.experiment or ""))
        rows.append(
            {"id": name, **statistic_row(found), "printed": float(paper["value"] or "nan")}
            | {"source": None if np.isnan(found.value) else source}
            | {"printed_ln": np.log(float(paper["value"])) if result.log_scale else np.nan}
            | {"description": paper["description"], "note": found.note}
        )
    first = ["id", "statistic", "value", "df1", "df2", "p", "printed"]
    table = pd.DataFrame(rows, columns=list(dict.fromkeys(first + [name for row in rows for name in row])))
    table.attrs["notes"] = [note for note in dict.fromkeys(map(analysis.note, analysis.samples)) if note]
    table.attrs["not_computed"] = dict(not_computed.most_common())
    return table


def _labelled(study: Study, trials: pd.DataFrame, label: str) -> pd.DataFrame:
    """The trials as those of one experiment. In a pool, they keep the labels that tell its parts apart."""
    pool = study.pools.get(label)
    if pool and "experiment" in trials and trials["experiment"].isin(pool.experiments).all():
        return trials
    if pool and pool.same_people:
        raise InputError(
            f"Experiment {label} needs a column 'experiment' that marks each trial as "
            f"{' or '.join(pool.experiments)}. Otherwise, name one of those."
        )
    return trials.assign(experiment=label)


def _split(study: Study, trials: pd.DataFrame) -> tuple[dict[str, pd.DataFrame], bool]:
    """The trials of each experiment and pool, and whether we had to judge which experiment they are."""
    parts = dict(iter(trials.groupby("experiment"))) if "experiment" in trials else {"": trials}
    if judged := len(parts) == 1 and not parts.keys() <= study.experiments.keys():
        parts = {(label := study.experiment_of(trials)): trials.assign(experiment=label)}
    if strange := [label for label in parts if label not in study.experiments]:
        raise InputError(
            f"Column 'experiment' holds {strange[0]!r}, but the paper's are {', '.join(study.experiments)}. "
            "Map yours to those with --value (in Python, read(values=)), or analyse one at a time."
        )
    for label, pool in study.pools.items():
        if present := [parts[name] for name in (label, *pool.experiments) if name in parts]:
            parts[label] = pd.concat(present).sort_index()
            people = pd.concat(part["participant"].drop_duplicates() for part in present)
            if not pool.same_people and (twice := people[people.duplicated()].unique().tolist()):
                raise InputError(
                    f"Experiments {' and '.join(pool.experiments)} are analysed together, as different people, but "
                    f"share the ids {listing(twice)}. Give each person an id of their own, or analyse one at a time."
                )
    return parts, judged and len(study.experiments) > 1


def statistic_row(found: Statistic) -> dict[str, Any]:
    names = ["statistic", "value", "df1", "df2", "p", "n", "effect"]
    return {name: getattr(found, name) for name in names} | {"effect_name": next(iter(found.effects), None)}
