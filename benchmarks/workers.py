"""What a second worker gains, on each kind of parallel work."""

import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from joblib.externals.loky import get_reusable_executor

import ownsake
from benchmarks.timing import report, timed

SEED = 5150


def fit_of(name: str, *models: str) -> Callable[..., Any]:
    study = ownsake.study(name)
    return partial(study.fit, study.simulate(seed=SEED), models or None)


def pair_of(call: Callable[..., Any]) -> list[float]:
    """Seconds with one worker, and with two that have yet to be started."""
    seconds = [timed(partial(call, jobs=jobs))[0] for jobs in (1, 2)]
    get_reusable_executor(reuse=True).shutdown()
    return seconds


def main() -> None:
    bennett = ownsake.study("bennett2016")
    # Each call, and how many pairs of runs it gets.
    calls: dict[str, tuple[Callable[..., Any], int]] = {
        "Munuera's grid": (fit_of("munuera2023"), 15),
        "sampling Zhu's Model 2, with WBIC": (fit_of("zhu2024", "model-2"), 5),
        "sampling Jiwa's five models": (fit_of("jiwa2021"), 7),
        "Bennett's recovery, 200 repeats": (partial(bennett.recover, repeats=200), 3),
        "Bennett's power, 4 sizes of 1,000": (partial(bennett.power, "exp1-cost-anova", (10, 20, 40, 80)), 3),
    }
    bennett.power("exp1-cost-anova", repeats=1)  # so that the one worker is not charged for imports
    rows = {}
    for label, (call, runs) in calls.items():
        pairs = [pair_of(call) for _ in range(runs)]
        one, two = map(statistics.median, zip(*pairs, strict=True))
        rows[label] = {"one worker, s": one, "two, s": two, "gain": one / two}
        rows[label] |= {"least": min(a / b for a, b in pairs), "most": max(a / b for a, b in pairs)}
    report(
        "Whole calls from Python, with starting the workers: medians, and the range of gains",
        pd.DataFrame(rows).T,
    )
