"""The one place that touches nutpie, whose private interface lets it call compiled functions directly."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import nutpie
import pyarrow
from nutpie import _lib
from nutpie.sample import CompiledModel

from ownsake.fitting.crew import Crew

# By ArviZ's name, nutpie's.
STATISTICS = {name: name for name in ("diverging", "energy", "n_steps", "step_size", "logp")} | {
    "reached_max_treedepth": "maxdepth_reached"
}
Start = Callable[[int], np.ndarray]  # a chain's first point, from a seed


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
    start: Start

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


def sample(
    posterior: Any, start: Start, effort: Effort, rng: np.random.Generator, crew: Crew, depth: int = 10
) -> Chains:
    """Each chain is a job of its own, with a seed of its own. A draw takes under 2 ** `depth` steps."""
    kept = np.empty((posterior.size + 1, effort.chains, effort.draws))
    seeds = rng.integers(2**63, size=effort.chains).tolist()
    if crew.count:
        crew.count(total=effort.chains * (effort.tune + effort.draws))

    def run(chain: int) -> list[np.ndarray]:
        [draws], [statistics] = _trace(
            _Compiled(None, posterior, start), replace(effort, chains=1), seeds[chain], crew, depth
        )
        values = pyarrow.array(draws.column("draw")).flatten().to_numpy()
        kept[:, chain] = values.reshape(-1, len(kept))[effort.tune :].T
        return [statistics.column(name).to_numpy()[effort.tune :].copy() for name in STATISTICS.values()]

    by_statistic = zip(*crew.map(run, range(effort.chains)), strict=True)
    return Chains(kept, dict(zip(STATISTICS, map(np.array, by_statistic), strict=True)))


def _trace(model: _Compiled, effort: Effort, seed: int, crew: Crew, depth: int) -> Any:
    sampler = nutpie.sample(
        model,
        **asdict(effort),
        progress_callback=partial(_report, crew, [0]) if crew.count else None,
        maxdepth=depth,
        seed=seed,
        cores=1,
        progress_bar=False,
        return_raw_trace=True,
        blocking=False,  # a blocking call would pass off an interrupted run as a finished one
    )
    while not crew.dismissed.is_set():
        with suppress(TimeoutError):
            return sampler.wait(timeout=0.1).get_arrow_trace()
    sampler.cancel()
    raise CancelledError


def _report(crew: Crew, reported: list[int], chains: list[Any]) -> None:
    crew.count(done=chains[0].finished_draws - reported[0])  # type: ignore[misc]
    reported[0] = chains[0].finished_draws
