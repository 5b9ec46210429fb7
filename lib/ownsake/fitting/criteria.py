"""Information criteria. Both are on the deviance scale, where lower is better."""

import numpy as np
from numpy.typing import ArrayLike


def aic(log_likelihood: ArrayLike, parameters: ArrayLike, choices: ArrayLike) -> np.ndarray:
    return -2 * np.asarray(log_likelihood) + 2 * np.asarray(parameters)


def bic(log_likelihood: ArrayLike, parameters: ArrayLike, choices: ArrayLike) -> np.ndarray:
    return -2 * np.asarray(log_likelihood) + np.asarray(parameters) * np.log(np.asarray(choices))


CRITERIA = {"bic": bic, "aic": aic}
