"""Simulated people: Model 2's, a rival with fixed tastes, and those of the paper's own recovery study."""

from collections.abc import Mapping

import numpy as np

from ownsake.declaration import Cohorts, Population
from ownsake.fitting.truncated import truncated_normal

# The paper's recovery settings as (mean, SD, largest). It calls the second a variance, but the ranges that it
# prints fit only an SD, and their round ends only clipping.
RECOVERY = {"alpha": (0.16, 0.18, 1), "beta": (9.87, 6.48, 20), "eta": (0.5, 0.3, 1)}
SMALLEST = 0.01


def draw_for_recovery(
    parameters: tuple[str, ...], people: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    settings = {name: RECOVERY[name.split("_")[0]] for name in parameters}
    return {
        name: rng.normal(mean, sd, people).clip(SMALLEST, most)
        for name, (mean, sd, most) in settings.items()
    }


def _draw(
    name: str, settings: Mapping[str, float], people: int, rng: np.random.Generator
) -> np.ndarray:
    return truncated_normal(
        settings[f"{name}_mean"],
        settings[f"{name}_sd"],
        0,
        RECOVERY[name][2],
        rng.random(people),
    )


def draw_learners(
    settings: Mapping[str, float], people: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    return {
        name: _draw(name, settings, people, rng) for name in ("alpha", "beta", "eta")
    }


def draw_rivals(
    settings: Mapping[str, float], people: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Nobody learns. Each shape has a fixed value of its own, and the high-reward shapes a head start."""
    drawn = {name: _draw(name, settings, people, rng) for name in ("beta", "eta")}
    return {**drawn, "taste": np.full(people, settings["taste"])}


_FREE = {
    "beta_mean": (1, 7, 15),
    "beta_sd": (1, 4.5, 10),
    "eta_mean": (0.5, 0.58, 0.9),
    "eta_sd": (0.02, 0.1, 0.4),
}

COHORTS = Cohorts(
    paper=Population(
        "model-2", draw_learners, {"alpha_mean": (0.02, 0.07, 0.2), **_FREE}
    ),
    rival=Population("fixed-tastes", draw_rivals, {"taste": (0.05, 0.2, 0.8), **_FREE}),
    targets=(
        *(
            (f"fit-{name}-{end}", "value")
            for name in RECOVERY
            for end in ("min", "max")
        ),
        ("initial-hp-vs-half", "value"),
        ("initial-hp-vs-half", "effect"),
    ),
    # The fitted rates are pooled so strongly that they say little about how much people differ.
    guesses=({"alpha_sd": 0.01}, {"alpha_sd": 0.03}),
    studies=12,
    step=0.08,
)
