"""Other samplers on Zhu's and Jiwa's posteriors, each tuned, and timed in a process of its own."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.peers import environment
from benchmarks.peers.models import OUTPUTS

PEERS: list[str] = ["numpyro", "cmdstan", "nutpie-stan"]


@dataclass(frozen=True)
class PeerRun:
    cpu_seconds: float  # of warm-up, sampling and diagnostics; not of imports or compiling
    least_ess: float  # bulk
    worst_r_hat: float
    divergences: int
    draws: dict[str, np.ndarray]  # each [chain, draw] or [chain, draw, person]


def run_peer(
    peer: str, model: str, data: dict[str, np.ndarray], *, seed: int, chains: int, tune: int, draws: int
) -> PeerRun:
    """Run the chains one after another on one core, first installing and compiling whatever is missing.

    The model "zhu" takes `chosen` and `rejected` [person, trial], and "jiwa" `bids` [person, cell, repeat].
    """
    if peer not in PEERS:
        raise ValueError(f"There is no peer {peer!r}. Choose from {PEERS}.")
    if model not in OUTPUTS:
        raise ValueError(f"There is no model {model!r}. Choose from {list(OUTPUTS)}.")
    environment.set_up()
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "data.npz"), allow_pickle=False, **data)
        arguments = [peer, model, folder, *map(str, (seed, chains, tune, draws))]
        subprocess.run(
            [environment.PYTHON, "-E", "-s", "-m", "benchmarks.peers.worker", *arguments],
            cwd=environment.ROOT,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            check=True,
        )
        with np.load(Path(folder, "result.npz")) as result:
            return PeerRun(
                cpu_seconds=float(result["cpu_seconds"]),
                least_ess=float(result["least_ess"]),
                worst_r_hat=float(result["worst_r_hat"]),
                divergences=int(result["divergences"]),
                draws={name: result[name] for name in OUTPUTS[model]},
            )
