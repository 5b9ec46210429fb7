"""What every peer is given and must report. The keys of the inputs are the Stan models' data."""

from collections.abc import Mapping
from typing import Any

import numpy as np

ZHU_PARAMETERS = ("alpha", "beta", "eta")
JIWA_WEIGHTS = ("phi", "beta_w", "beta_u", "beta_au")
OUTPUTS = {
    "zhu": [name + suffix for suffix in ("", "_mean", "_sd") for name in ZHU_PARAMETERS],
    "jiwa": ["sigma", *(name + suffix for suffix in ("", "_mean", "_sd") for name in JIWA_WEIGHTS)],
}
HIGH_REWARD_ITEMS = 2
BID_STEP = 0.1


def inputs(model: str, data: Mapping[str, np.ndarray]) -> dict[str, Any]:
    return _zhu(data["chosen"], data["rejected"]) if model == "zhu" else _jiwa(data["bids"])


def _zhu(chosen: np.ndarray, rejected: np.ndarray) -> dict[str, Any]:
    """Each trial's value difference, as a polynomial in 1 - alpha plus eta - 0.5 times a second one."""
    people, trials = chosen.shape
    shown = np.hstack([chosen, rejected])
    terms = int(max(np.bincount(items).max() for items in shown))
    values = np.zeros((people, shown.max() + 1, 2, terms + 1))  # [person, item, polynomial, power]
    values[:, :, 0, 0] = 0.5
    values[:, :HIGH_REWARD_ITEMS, 1, 0] = 1
    differences = np.empty((people, trials, 2, terms))
    everyone = np.arange(people)
    for trial, (winners, losers) in enumerate(zip(chosen.T, rejected.T, strict=True)):
        differences[:, trial] = (values[everyone, winners] - values[everyone, losers])[..., :terms]
        # Both values are multiplied by 1 - alpha, and the chosen one gains 1 - (1 - alpha).
        for items in winners, losers:
            values[everyone, items] = np.roll(values[everyone, items], 1, axis=-1)
        values[everyone, winners, 0, :2] += 1, -1
    coefficients = differences.reshape(people, trials, 2 * terms)
    return {"people": people, "trials": trials, "terms": terms, "coefficients": coefficients}


def _jiwa(bids: np.ndarray) -> dict[str, Any]:
    people, cells, repeats = bids.shape
    p_win, approved = np.tile([0.2, 0.4, 0.6, 0.8], 2), np.repeat([0, 1], 4)
    entropy = -p_win * np.log2(p_win) - (1 - p_win) * np.log2(1 - p_win)
    entropy -= entropy.mean()
    return {
        "people": people,
        "cells": cells,
        "repeats": repeats,
        "design": np.array([np.ones(cells), p_win, entropy, entropy * approved]),
        "mean_bid": bids.mean(axis=2),
        "sum_of_squares": repeats * bids.var(axis=2).sum(axis=1),
        "least_sigma": BID_STEP / np.sqrt(12),  # the SD of rounding a bid
    }
