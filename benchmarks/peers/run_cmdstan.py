"""CmdStan's own sampler, charged for reading its data and writing its draws, but not for our parsing."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.peers import stan_build
from benchmarks.peers.sampling import Effort, Sampled, cpu_clock, stan_json, stan_variables


def sample(model: str, inputs: dict[str, Any], effort: Effort) -> Sampled:
    program = stan_build.executable(model)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data.json").write_text(stan_json(inputs))
        command = [
            *(str(program), "sample", f"num_warmup={effort.tune}", f"num_samples={effort.draws}"),
            *(f"num_chains={effort.chains}", "random", f"seed={effort.seed}", "data", "file=data.json"),
            *("output", "file=draws.csv", "refresh=0"),
        ]
        began = cpu_clock()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds = cpu_clock() - began
        if done.returncode:
            raise RuntimeError(f"CmdStan failed:\n{done.stderr[-3000:]}")
        columns, tables = zip(*map(_read, sorted(Path(folder).glob("draws*.csv"))), strict=True)
    draws = stan_variables(columns[0], np.array(tables))
    return Sampled(seconds, int(draws["divergent__"].sum()), draws)


def _read(file: Path) -> tuple[list[str], np.ndarray]:
    header, *rows = (line for line in file.read_text().splitlines() if line and not line.startswith("#"))
    return header.split(","), np.loadtxt(rows, delimiter=",", ndmin=2)
