"""Timing a verb from Python and from the command line: for one person, the paper's number and ten times that."""

import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import ownsake
from benchmarks import alone
from ownsake.verbs import Study

SEED = 46_811
# Designs that are not the papers', and that nothing was tuned to.
DESIGNS: dict[str, dict[str, Any]] = {
    "bennett2016": {"blocks": 8, "prize": 25},
    "daddaoua2016": {"search_trials": 100, "discount": 0.85},
    "jiwa2021": {"trials_per_cell": 20},
    "munuera2023": {"training_trials": 40, "test_trials": 60},
    "nussenbaum2024": {"trials_per_cell": 16},
    "zhu2024": {"reward_trials": 180, "largest_beta": 25},
}
SIZES = ("1", "paper", "10×")
SINGULAR = {"models": "model", "parameters": "parameter", "criteria": "criterion"}
TAKE_TRIALS = ("analyse", "fit", "report")


@dataclass(frozen=True)
class Job:
    """One verb at one size, as Python's options and as the command line's."""

    name: str
    folder: Path  # which holds the trials
    verb: str
    options: dict[str, Any] = field(default_factory=dict)
    flags: list[object] = field(default_factory=list)

    def prepare(self) -> Callable[[], Any]:
        given: list[Any] = [self.folder / "trials.csv"] * (self.verb == "read")
        if self.verb in TAKE_TRIALS:
            given = [pd.read_pickle(self.folder / "trials.pickle")]
        return partial(getattr(study_of(self.name), self.verb), *given, **self.options)

    def costs(self) -> dict[str, alone.Cost]:
        with tempfile.TemporaryDirectory() as results:
            return {
                "Python": alone.of_call(self.prepare),
                "command": alone.of_command(*self.arguments(Path(results))),
            }

    def arguments(self, results: Path) -> list[object]:
        given = [self.folder / "trials.csv"] * (self.verb in ("read", *TAKE_TRIALS))
        ending = {"simulate": ".csv", "analyse": ".csv", "report": ".html"}.get(self.verb, "")
        out = ["--out", results / f"{self.verb}{ending}"] * (self.verb != "read")
        return [
            "-m",
            "ownsake",
            self.verb,
            self.name,
            *given,
            *out,
            *self.flags,
            *pairs("--design", DESIGNS[self.name]),
        ]


def study_of(name: str) -> Study:
    return ownsake.study(name, **DESIGNS[name])


def pairs(flag: str, values: dict[str, Any]) -> list[object]:
    return [word for name, value in values.items() for word in (flag, f"{name}={value}")]


def plain_job(name: str, folder: Path, verb: str, **options: Any) -> Job:
    """For options that the command line takes too."""
    flags: list[object] = []
    for option, value in options.items():
        flag = f"--{SINGULAR.get(option, option)}"
        flags += pairs(flag, value) if isinstance(value, dict) else [flag, value]
    return Job(name, folder, verb, options, flags)


def measure(
    name: str, jobs: Callable[[str, int, Path], Iterable[tuple[str, Job]]], at_once: int = 1
) -> pd.DataFrame:
    """A row for each job and interface, with seconds and megabytes at each size."""
    study, rows = study_of(name), []
    for size, people in zip(SIZES, (1, study.participants, 10 * study.participants), strict=True):
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(at_once) as threads:
            trials = study.simulate(participants=people, seed=SEED + people)
            trials.to_pickle(Path(folder, "trials.pickle"))
            trials.to_csv(Path(folder, "trials.csv"), index=False)
            labelled = dict(jobs(name, people, Path(folder)))
            for label, costs in zip(labelled, threads.map(Job.costs, labelled.values()), strict=True):
                rows += [(label, interface, size, *cost) for interface, cost in costs.items()]
    table = pd.DataFrame(rows, columns=["job", "from", "size", "seconds", "MB"])
    table = table.pivot_table(index=["job", "from"], columns="size", sort=False)
    for what in ("seconds", "MB"):
        table["growth", what] = table[what, "10×"] / table[what, "paper"]
    return table.astype({("MB", size): int for size in SIZES})
