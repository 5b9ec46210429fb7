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


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def time_verbs(name: str, people: int, folder: Path) -> dict[tuple[str, str], float]:
    study, file, out = ownsake.study(name), folder / "trials.csv", folder / "out"
    trials = study.simulate(participants=people, seed=people)
    verbs: dict[str, tuple[Callable[[], object], list[object]]] = {
        "simulate": (partial(study.simulate, participants=people), ["--participants", people, "--out", file]),
        "read": (partial(study.read, file), [file]),
        "analyse": (partial(study.analyse, trials), [file, "--out", out.with_suffix(".csv")]),
        "fit": (partial(study.fit, trials), [file, "--out", out]),
    }
    seconds = {}
    for verb, (call, arguments) in verbs.items():
        seconds["command line", verb] = timed(partial(command, "-m", "ownsake", verb, name, *arguments), 3)[0]
        seconds["Python", verb] = timed(call, 3)[0]
    return seconds


def main() -> None:
    for name in ownsake.study_names():
        usual = ownsake.study(name).participants
        with tempfile.TemporaryDirectory() as folder:
            table = {
                people: time_verbs(name, people, Path(folder))
                for people in (1, usual, 10 * usual, 100 * usual)
            }
        report(
            f"{name}: seconds on all cores, by the number of people", pd.DataFrame(table).sort_index(level=0)
        )
    for label, arguments in [
        ("import ownsake", ["-c", "import ownsake"]),
        ("--help", ["-m", "ownsake", "--help"]),
    ]:
        print(f"{label}: {timed(partial(command, *arguments), 5)[0]:.3f} s")
