"""Each verb of each study, from Python and from the command line, on small and large tables."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

import ownsake
from benchmarks.timing import report, timed
from ownsake.declaration import Hierarchical


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def time_verbs(name: str, people: int, folder: Path) -> dict[tuple[str, str], float]:
    """Of a sampled study we fit only the paper's best model, and leave `analyse` to the paper's size."""
    study, file, out = ownsake.study(name), folder / "trials.csv", folder / "out"
    sampled = isinstance(study.method, Hierarchical)
    trials, model = (
        study.simulate(participants=people, seed=people),
        study.cohorts.paper.model if sampled else None,
    )
    verbs: dict[str, tuple[Callable[[], object], list[object]]] = {
        "simulate": (
            partial(study.simulate, participants=people),
            ["--participants", people, "--seed", people, "--out", file],
        ),
        "read": (partial(study.read, file), [file]),
        "fit": (partial(study.fit, trials, model), [file, "--out", out, *["--model", model] * sampled]),
    }
    if not sampled or people == study.participants:
        verbs["analyse"] = partial(study.analyse, trials), [file, "--out", out.with_suffix(".csv")]
    seconds = {}
    for verb, (call, arguments) in verbs.items():
        runs = 1 if sampled and verb in ("fit", "analyse") else 3
        seconds["command line", verb] = timed(
            partial(command, "-m", "ownsake", verb, name, *arguments), runs
        )[0]
        seconds["Python", verb] = timed(call, runs)[0]
    return seconds


def main() -> None:
    for name in ownsake.study_names():
        usual = ownsake.study(name).participants
        with tempfile.TemporaryDirectory() as folder:
            table = {people: time_verbs(name, people, Path(folder)) for people in (1, usual, 10 * usual)}
        report(
            f"{name}: seconds on all cores, by the number of people", pd.DataFrame(table).sort_index(level=0)
        )
    for label, arguments in [
        ("import ownsake", ["-c", "import ownsake"]),
        ("--help", ["-m", "ownsake", "--help"]),
    ]:
        print(f"{label}: {timed(partial(command, *arguments), 5)[0]:.3f} s")
