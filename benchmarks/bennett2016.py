"""Bennett's fit beside scipy, and a thousand repeats of experiment 1."""

import time
from collections.abc import Callable
from functools import partial

import pandas as pd
from threadpoolctl import threadpool_limits

import ownsake
from benchmarks import bennett_peers as peers
from benchmarks.timing import report, timed
from ownsake.workflows.repeat import repeat

STUDY = ownsake.study("bennett2016")
SEEDS = range(7000, 7010)


def ours(trials: pd.DataFrame) -> float:
    return -STUDY.fit(trials, jobs=1).scores["log_likelihood"].sum()


def both_models(peer: Callable[..., float], starts: int, trials: pd.DataFrame) -> float:
    return sum(peer(trials, penalty, starts) for penalty in (False, True))


def main() -> None:
    fitters: dict[str, Callable[[pd.DataFrame], float]] = {
        "ownsake, the whole fit call": ours,
        "scipy, person by person, 4 starts": partial(both_models, peers.person_by_person, 3),
        "scipy, all people at once, 1 start": partial(both_models, peers.all_at_once, 1),
        "scipy, all people at once, 16 starts": partial(both_models, peers.all_at_once, 16),
        "scipy, all people at once, 64 starts": partial(both_models, peers.all_at_once, 64),
    }
    rows = []
    with threadpool_limits(1):
        for seed in SEEDS:
            trials = STUDY.simulate(seed=seed)
            for name, fitter in fitters.items():
                rows.append((name, seed, *timed(partial(fitter, trials), clock=time.process_time)))
    runs = pd.DataFrame(rows, columns=["fitter", "seed", "seconds", "loss"])
    runs["behind"] = runs["loss"] - runs.groupby("seed")["loss"].transform("min")
    table = runs.groupby("fitter", sort=False).agg(
        **{
            "CPU seconds": ("seconds", "median"),
            "mean shortfall": ("behind", "mean"),
            "worst": ("behind", "max"),
        }
    )
    table.insert(1, "times ours", table["CPU seconds"] / table["CPU seconds"].iloc[0])
    report(
        f"EVI and UP on 40 people, {len(SEEDS)} data sets. Shortfall is from the best log likelihood.", table
    )

    names = [name for name, result in STUDY.results.items() if result.experiment == "1"]
    seconds, _ = timed(lambda: repeat(STUDY, names, 1000, seed=SEEDS[0], jobs=2))
    print(f"\n1,000 repeats of experiment 1, with all {len(names)} results, on two workers: {seconds:.1f} s")
