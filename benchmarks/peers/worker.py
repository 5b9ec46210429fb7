"""One timed run, inside the peers' environment. `run_peer` starts it."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from arviz_stats.base import array_stats

from benchmarks.peers import models
from benchmarks.peers.sampling import Effort, cpu_clock


def diagnose(draws: list[np.ndarray]) -> tuple[float, float]:
    """The least bulk ESS and the worst rank R-hat, by ArviZ's array interface, which spares it xarray."""
    quantities = np.ascontiguousarray(np.moveaxis(np.dstack(draws), 2, 0))
    return array_stats.ess(quantities, method="bulk").min(), array_stats.rhat(quantities, method="rank").max()


def main(peer: str, model: str, folder: str, *effort: str) -> None:
    # Before the peer is imported, as XLA and Arrow size their thread pools by the cores that they may use.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    sampler = importlib.import_module(f"benchmarks.peers.run_{peer.replace('-', '_')}")
    with np.load(Path(folder, "data.npz")) as data:
        inputs = models.inputs(model, data)
    sampled = sampler.sample(model, inputs, Effort(*map(int, effort)))
    result: dict[str, Any] = {name: sampled.draws[name] for name in models.OUTPUTS[model]}

    diagnose([np.random.default_rng(0).normal(size=(2, 20))])  # for whatever ArviZ imports on first use
    began = cpu_clock()
    result["least_ess"], result["worst_r_hat"] = diagnose(list(result.values()))
    result["cpu_seconds"] = sampled.cpu_seconds + cpu_clock() - began
    np.savez(Path(folder, "result.npz"), divergences=sampled.divergences, **result)


if __name__ == "__main__":
    main(*sys.argv[1:])
