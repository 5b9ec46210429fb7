"""The one place that touches nutpie, whose private interface lets it call compiled functions directly."""

import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ownsake.errors import InputError
from ownsake.progress import counter

if sys.version_info < (3, 12):
    raise InputError("Sampling needs Python 3.12 or later, as nutpie does.")

import nutpie
import pyarrow
from nutpie import _lib
from nutpie.sample import CompiledModel

STATISTICS = ("diverging", "energy", "n_steps", "step_size", "logp")


@dataclass(frozen=True)
class Effort:
    chains: int = 4
    tune: int = 400
    draws: int = 1500
    target_accept: float = 0.8


class Chains(NamedTuple):
    draws: np.ndarray  # [quantity, chain, draw]
    statistics: dict[str, np.ndarray]  # each [chain, draw]

    def followed_by(self, later: "Chains") -> "Chains":
        statistics = {
            name: np.hstack([values, later.statistics[name]]) for name, values in self.statistics.items()
        }
        return Chains(np.concatenate([self.draws, later.draws], axis=2), statistics)


@dataclass(frozen=True)
class _Compiled(CompiledModel):
    posterior: Any
    start: Callable[[int], np.ndarray]

    @property
    def n_dim(self) -> int:
        return self.posterior.size

    def _make_sampler(self, settings: Any, _: Any, cores: int, *others: Any) -> Any:
        log_posterior, expand, user = self.posterior.addresses()
        sizes = {"quantity": self.n_dim + 1}
        variables = _lib.PyVariable.new_variables(
            ["draw"], ["float64"], [(self.n_dim + 1,)], sizes, {"draw": ["quantity"]}
        )
        model = _lib.PyMcModel(
            _lib.LogpFunc(log_posterior, user, self),
            _lib.ExpandFunc(self.n_dim, self.n_dim + 1, expand, user, self),
            *(variables, self.n_dim, sizes, {}, self.start, None),
        )
        return _lib.PySampler.from_pymc(settings, cores, model, *others)


def _report(count: Callable[[int], None], chains: list[Any]) -> None:
    count(sum(chain.finished_draws for chain in chains))


def sample(
    posterior: Any,
    start: Callable[[int], np.ndarray],
    effort: Effort,
    seed: int,
    workers: int,
    label: str,
) -> Chains:
    """Run the chains on threads. `start` gives a chain's first point from a seed of its own."""
    with counter(label, effort.chains * (effort.tune + effort.draws)) as count:
        sampler = nutpie.sample(
            _Compiled(None, posterior, start),
            **asdict(effort),
            seed=seed,
            cores=min(workers, effort.chains),
            progress_bar=False,
            progress_callback=partial(_report, count) if count else None,
            return_raw_trace=True,
            blocking=False,  # a blocking call would pass off an interrupted run as a finished one
        )
        draws, statistics = sampler.wait().get_arrow_trace()
    kept = np.empty((posterior.size + 1, effort.chains, effort.draws))
    for chain, batch in enumerate(draws):
        values = pyarrow.array(batch.column("draw")).flatten().to_numpy()
        kept[:, chain] = values.reshape(-1, len(kept))[effort.tune :].T
    return Chains(
        kept,
        {
            name: np.array([batch.column(name).to_numpy()[effort.tune :] for batch in statistics])
            for name in STATISTICS
        },
    )
