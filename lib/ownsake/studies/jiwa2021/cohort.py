"""Simulated bidders. The paper prints no bid and no estimate, so most of this population is guessed."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ownsake.declaration import Cohorts, Population

GUESSED = {
    "level_sd": 0.9,
    "beta_w_sd": 1.3,
    "beta_u_mean": 1.0,
    "beta_u_sd": 1.2,
    "sigma_spread": 0.35,
}
AGENCY_SPREAD = (
    0.75  # the SD of an agency effect between people, as a multiple of its mean
)


def draw_bidders(
    effect: str, settings: Mapping[str, float], people: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """`level` is the latent bid at even odds and average uncertainty."""
    level, beta_w, beta_u, sigma, agency = rng.standard_normal((people, 5)).T
    beta_w = settings["beta_w_mean"] + GUESSED["beta_w_sd"] * beta_w
    return {
        "phi": settings["level"] + GUESSED["level_sd"] * level - beta_w / 2,
        "beta_w": beta_w,
        "beta_u": GUESSED["beta_u_mean"] + GUESSED["beta_u_sd"] * beta_u,
        effect: settings["agency_mean"] * (1 + AGENCY_SPREAD * agency),
        "sigma": settings["sigma"] * np.exp(GUESSED["sigma_spread"] * sigma),
    }


_WEIGHT = {"beta_w_mean": (0.3, 1.5, 8)}
COHORTS = Cohorts(
    paper=Population(
        "agency-uncertainty",
        partial(draw_bidders, "beta_au"),
        {**_WEIGHT, "agency_mean": (0.05, 0.5, 6)},
    ),
    rival=Population(
        "agency-constant",
        partial(draw_bidders, "beta_ac"),
        {**_WEIGHT, "agency_mean": (0.01, 0.2, 1)},
    ),
    targets=(("bid-probability-anova", "value"), ("bid-interaction-anova", "value")),
    # Whether bids lie mid-scale or against the floor matters most, since the floor hides falls and not rises.
    guesses=tuple(
        {"level": level, "sigma": sigma}
        for level in (2.0, 1.0, 0.0)
        for sigma in (0.6, 1.0)
    ),
    studies=60,
)
