"""What the peers' samplers share."""

import json
import resource
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

START_RADIUS = 2  # Stan's default, on the unconstrained scale


class Effort(NamedTuple):
    seed: int
    chains: int
    tune: int
    draws: int


class Sampled(NamedTuple):
    cpu_seconds: float
    divergences: int
    draws: dict[str, np.ndarray]  # each [chain, draw] or [chain, draw, person]


def cpu_clock() -> float:
    """User and system seconds of all this process's threads, and of its finished children."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def stan_json(inputs: dict[str, Any]) -> str:
    return json.dumps(inputs, default=np.ndarray.tolist)


def stan_variables(columns: Sequence[str], table: np.ndarray) -> dict[str, np.ndarray]:
    """Gather a table [chain, draw, column], whose columns are named like `alpha.1` or `alpha_sd`."""
    stems = np.array([column.partition(".")[0] for column in columns])
    return {
        stem: table[..., columns.index(stem) if stem in columns else stems == stem]
        for stem in set(stems.tolist())
    }
