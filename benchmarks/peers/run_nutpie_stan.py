"""nutpie on the Stan models. shim.cpp stands in for BridgeStan, which downloads its own source to build."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
import nutpie
import pyarrow
from nutpie import _lib
from nutpie.sample import CompiledModel

from benchmarks.peers import stan_build
from benchmarks.peers.sampling import START_RADIUS, Effort, Sampled, cpu_clock, stan_json, stan_variables

ADAPTATION: dict[str, Any] = {"zhu": "diag", "jiwa": "draw_diag"}  # on Jiwa the two are close


class _Posterior:
    def __init__(self, model: str, inputs: dict[str, Any]) -> None:
        shim = ctypes.CDLL(stan_build.library(model))
        shim.create.restype, shim.columns.restype = ctypes.c_void_p, ctypes.c_char_p
        self.address = shim.create(stan_json(inputs).encode())
        if self.address is None:
            raise ValueError(f"Stan refused the data for {model}.")
        self.size = shim.dimensions(ctypes.c_void_p(self.address))
        self.columns = shim.columns(ctypes.c_void_p(self.address)).decode().split()
        self.log_density = ctypes.cast(shim.log_density, ctypes.c_void_p).value
        self.expand = ctypes.cast(shim.expand, ctypes.c_void_p).value

    def start(self, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).uniform(-START_RADIUS, START_RADIUS, self.size)


@dataclass(frozen=True)
class _Compiled(CompiledModel):
    posterior: _Posterior

    @property
    def n_dim(self) -> int:
        return self.posterior.size

    def _make_sampler(self, settings: Any, _: Any, cores: int, *others: Any) -> Any:
        posterior, count = self.posterior, len(self.posterior.columns)
        sizes, dims = {"column": count}, {"draw": ["column"]}
        variables = _lib.PyVariable.new_variables(["draw"], ["float64"], [(count,)], sizes, dims)
        model = _lib.PyMcModel(
            _lib.LogpFunc(posterior.log_density, posterior.address, self),
            _lib.ExpandFunc(posterior.size, count, posterior.expand, posterior.address, self),
            *(variables, posterior.size, sizes, {}, posterior.start, None),
        )
        return _lib.PySampler.from_pymc(settings, cores, model, *others)


def sample(model: str, inputs: dict[str, Any], effort: Effort) -> Sampled:
    posterior = _Posterior(model, inputs)
    began = cpu_clock()
    sampler = nutpie.sample(
        _Compiled(None, posterior),
        chains=effort.chains,
        tune=effort.tune,
        draws=effort.draws,
        seed=effort.seed,
        cores=1,
        adaptation=ADAPTATION[model],
        progress_bar=False,
        return_raw_trace=True,
        blocking=False,  # a blocking call would pass off an interrupted run as a finished one
    )
    draws, statistics = sampler.wait().get_arrow_trace()
    seconds = cpu_clock() - began

    values = np.array([pyarrow.array(batch.column("draw")).flatten().to_numpy() for batch in draws])
    table = values.reshape(effort.chains, -1, len(posterior.columns))[:, effort.tune :]
    divergences = sum(batch.column("diverging").to_numpy()[effort.tune :].sum() for batch in statistics)
    return Sampled(seconds, int(divergences), stan_variables(posterior.columns, table))
