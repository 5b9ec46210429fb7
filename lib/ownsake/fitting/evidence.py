"""Criteria for sampled models. Each gives a `Score`, on which lower is better."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ownsake.fitting.diagnostics import error_of_mean
from ownsake.fitting.sampling import Draws

SCALES = {"waic": "deviance", "loo": "deviance", "wbic": "minus log evidence"}
MOST_VALUES = 20_000_000  # of one person's log likelihoods at a time; a longer table is thinned


class Score(NamedTuple):
    value: float
    by_trial: np.ndarray | None = None  # WAIC and LOO: the terms of the sum
    monte_carlo_error: float = 0  # WBIC
    note: str = ""


def waic_terms(log_likelihood: np.ndarray) -> np.ndarray:
    """From [draw, trial]: minus twice each trial's log mean likelihood less its variance (Watanabe, 2010)."""
    mean = log_likelihood.mean(axis=0)
    centred = log_likelihood - mean
    variance = np.einsum("dt,dt->t", centred, centred) / (len(centred) - 1)
    highest = centred.max(axis=0)
    centred -= highest
    return -2 * (mean + highest + np.log(np.exp(centred, out=centred).mean(axis=0)) - variance)


def waic(draws: Draws) -> Score:
    by_trial = np.concatenate([waic_terms(values) for values in _each_person(draws)])
    return Score(by_trial.sum(), by_trial)


def loo(draws: Draws) -> Score:
    """Leaving out one trial at a time, by Pareto-smoothed importance sampling (Vehtari et al., 2017)."""
    from arviz_stats.base import array_stats
    from scipy.special import logsumexp

    terms, shapes = [], []
    for values in _each_person(draws):
        varies = np.ptp(values, axis=0) > 1e-9  # a trial that no parameter touches has no tail to smooth
        term = values[0].copy()
        if varies.any():
            log_weights, shape = array_stats.psislw(values.T[varies])  # it negates them itself
            term[varies] = logsumexp(log_weights + values.T[varies], axis=1) - logsumexp(log_weights, axis=1)
            shapes += list(shape)
        terms.append(-2 * term)
    by_trial, doubtful = np.concatenate(terms), int(np.sum(np.array(shapes) > 0.7))
    return Score(
        by_trial.sum(), by_trial, note=f"Pareto k is above 0.7 for {doubtful} trials" * bool(doubtful)
    )


def wbic(tempered: Draws) -> Score:
    """Minus the mean log likelihood, with the likelihood raised to 1 / log(trials) (Watanabe, 2013)."""
    values = tempered.log_likelihood
    return Score(-values.mean(), monte_carlo_error=error_of_mean(values) if np.ptp(values) else 0)


def error_of_difference(first: Score, second: Score) -> float:
    """Over trials for WAIC and LOO; from the sampling alone for WBIC."""
    if first is second:
        return 0
    if first.by_trial is None or second.by_trial is None:
        return float(np.hypot(first.monte_carlo_error, second.monte_carlo_error))
    return float(np.sqrt(len(first.by_trial) * np.var(first.by_trial - second.by_trial)))


def _each_person(draws: Draws) -> Iterator[np.ndarray]:
    likelihood = draws.setup.likelihood
    for person in range(likelihood.people):
        points = draws.inputs(person)
        values = len(points) * likelihood.pointwise(person, points[:1]).size
        yield likelihood.pointwise(person, points[:: max(1, min(values // MOST_VALUES, len(points) // 500))])
