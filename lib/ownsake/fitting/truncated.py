"""The truncated normal distribution for simulation, accurate however far the mean lies outside the limits."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtri_exp


def truncated_normal(
    mean: ArrayLike, sd: ArrayLike, low: float, high: float, quantile: np.ndarray
) -> np.ndarray:
    """Its quantiles. scipy's truncnorm gives the same, but is slow to load and to call."""
    mean, sd = np.asarray(mean, float), np.asarray(sd, float)
    side = np.where(mean < (low + high) / 2, -1, 1)  # reflect, so that the mass lies in the lower tail
    a, b = np.sort(np.broadcast_arrays(side * (low - mean) / sd, side * (high - mean) / sd), axis=0)
    quantile = np.where(side > 0, quantile, 1 - quantile)
    below = log_ndtr(b) + np.log(quantile + (1 - quantile) * np.exp(log_ndtr(a) - log_ndtr(b)))
    return np.clip(mean + side * sd * ndtri_exp(below), low, high)
