"""What recovery and power share: the record of a sweep, running it resumably, and its limits."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from typing import TYPE_CHECKING, Any

import ownsake
from ownsake.declaration import Model
from ownsake.errors import InputError, require_number, require_seed
from ownsake.fitting.fit import models_named
from ownsake.workflows.journal import Journal, code_digest
from ownsake.workflows.parallel import on_cluster, parallel_map
from ownsake.workflows.planning import planning_of
from ownsake.workflows.simulate import MOST_TRIALS

if TYPE_CHECKING:
    from ownsake.verbs import Study

FORMAT_VERSION = 1
MOST_REPEATS = 1_000_000


def record_of(
    kind: str, study: Study, experiment: str, repeats: int, seed: int, **settings: Any
) -> dict[str, Any]:
    """Everything that decides a sweep's numbers. It is saved as run.json, and names the unfinished work."""
    require_number("repeats", repeats, 1, MOST_REPEATS, whole=True)
    require_seed(seed)
    return {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "study": study.name,
        "source": "simulated",
        "versions": {"ownsake": ownsake.__version__, "code": code_digest()},
        "experiment": experiment,
        "design": asdict(study.design(experiment)),
        "changes": dict(study.changes),
        "own_models": {model.name: model.own.checksum() for model in study.own_models if model.own},
        "repeats": repeats,
        "seed": seed,
        **settings,
    }


def sweep[Item](
    work: Callable[[Item], Any],
    items: Sequence[Item],
    record: Mapping[str, Any],
    jobs: int | None,
    cluster: str | None,
    resume: str | PathLike[str] | None,
) -> list[Any]:
    """`work` must answer in what JSON holds: numbers, text, lists and mappings."""
    journal = None if resume is None else Journal(resume, record)
    with on_cluster(cluster):
        return parallel_map(work, items, jobs, "simulated studies", journal)


def candidates(study: Study, names: str | Sequence[str] | None) -> list[Model]:
    """By default a user's own models, which are slow to fit, meet only the paper's best."""
    own = [model.name for model in study.own_models]
    usual = [study.cohorts.paper.model, *own] if own else planning_of(study).models
    return models_named(study, usual if names is None else names)


def require_size(participants: int, trials: float, fewest: int = 1) -> None:
    require_number("participants", participants, fewest, float("inf"), whole=True)
    if participants * trials > MOST_TRIALS:
        raise InputError(f"One study would have over {MOST_TRIALS:,} trials, the most that a table may hold.")
