"""Simulated people: log-normal tastes for information, log-normal precision, and one slip rate."""

from collections.abc import Mapping

import numpy as np

from ownsake.declaration import Cohorts, Population
from ownsake.studies.bennett2016.models import PARAMETERS

LARGEST = {
    parameter.name: parameter.bounds[1] for parameter in PARAMETERS
}  # nobody is beyond a fit's reach


def draw_people(
    settings: Mapping[str, float], people: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    taste, noise = rng.standard_normal((people, 2)).T
    link = settings["correlation"]
    precision = link * taste + np.sqrt(1 - link**2) * noise
    return {
        "k": np.minimum(
            settings["taste_median"] * np.exp(settings["taste_spread"] * taste),
            LARGEST["k"],
        ),
        "beta": np.minimum(
            settings["beta_median"] * np.exp(settings["beta_spread"] * precision),
            LARGEST["beta"],
        ),
        "epsilon": np.full(people, settings["epsilon"]),
    }


def draw_rivals(
    settings: Mapping[str, float], people: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """The same shape of population, with the taste a fixed number of cents that information is worth."""
    drawn = draw_people(settings, people, rng)
    return {"bias": drawn.pop("k") * drawn["beta"], **drawn}


# The targets hardly tell slips from low precision. The paper calls the slip rate small; we read that as 0.1 at most.
_FREE = {
    "taste_spread": (0.1, 1, 3),
    "beta_median": (0.5, 5, 50),
    "epsilon": (0.001, 0.05, 0.1),
}

COHORTS = Cohorts(
    paper=Population("up", draw_people, {"taste_median": (0.002, 0.03, 0.3), **_FREE}),
    rival=Population(
        "constant-bias", draw_rivals, {"taste_median": (0.05, 0.7, 5), **_FREE}
    ),
    targets=(
        ("exp1-info-overall", "value"),
        ("exp1-info-overall", "effect"),
        ("exp1-sacrificed", "value"),
        ("exp1-sacrificed", "effect"),
        ("exp1-free-vs-half", "value"),
    ),
    guesses=tuple(
        {"beta_spread": spread, "correlation": link}
        for spread in (0.5, 1.0)
        for link in (0.0, -0.5, 0.5)
    ),
)
