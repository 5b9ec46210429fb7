"""The posteriors of the Stan files in JAX, each over one flat vector, which spares NumPyro some work."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import erfc, ndtr, ndtri

from benchmarks.peers.models import JIWA_WEIGHTS, ZHU_PARAMETERS


class Posterior(NamedTuple):
    size: int
    log_density: Callable[[jax.Array], jax.Array]
    outputs: Callable[[jax.Array], dict[str, jax.Array]]


def zhu(inputs: dict[str, Any]) -> Posterior:
    limits, sd_limits = np.array([[1.0], [20], [1]]), np.array([[1.0], [10], [1]])
    exponents = np.arange(inputs["terms"])

    def constrain(point: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array]:
        means, sds = jax.nn.sigmoid(point[:6]).reshape(2, 3, 1) * np.array([limits, sd_limits])
        below = ndtr(-means / sds)
        mass = ndtr((limits - means) / sds) - below
        return means + sds * ndtri(below + mass * ndtr(point[6:].reshape(3, -1))), means[:, 0], sds[:, 0]

    def log_density(point: jax.Array) -> jax.Array:
        alpha, beta, eta = constrain(point)[0][..., np.newaxis]
        powers = beta * jnp.exp(jnp.log1p(-alpha) * exponents)
        log_odds = jnp.einsum(
            "ptk,pk->pt", inputs["coefficients"], jnp.hstack([powers, (eta - 0.5) * powers])
        )
        jacobian = jax.nn.log_sigmoid(point[:6]) + jax.nn.log_sigmoid(-point[:6])
        return _log_sigmoid(log_odds).sum() + jacobian.sum() - 0.5 * jnp.square(point[6:]).sum()

    return Posterior(
        6 + 3 * inputs["people"], log_density, lambda point: _named(ZHU_PARAMETERS, *constrain(point))
    )


def jiwa(inputs: dict[str, Any]) -> Posterior:
    prior_scales, people, repeats = np.array([2.0, 2, 2, 1]), inputs["people"], inputs["repeats"]

    def constrain(point: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array, jax.Array]:
        means, sds, rows = point[:4], jnp.exp(point[4:8]), point[8:].reshape(5, people)
        weights = jnp.vstack([rows[:3], means[3] + sds[3] * rows[3]])
        return inputs["least_sigma"] + jnp.exp(rows[4]), weights, means, sds

    def log_density(point: jax.Array) -> jax.Array:
        sigma, weights, means, sds = constrain(point)
        log_sds, rows = point[4:8], point[8:].reshape(5, people)
        group = log_sds - 0.5 * (means / prior_scales) ** 2 - jnp.log1p((sds / prior_scales) ** 2)
        scores = jnp.vstack([(rows[:3] - means[:3, np.newaxis]) / sds[:3, np.newaxis], rows[3]])
        person = rows[4] - jnp.log1p((sigma / 2) ** 2) - 0.5 * (scores**2).sum(axis=0) - log_sds[:3].sum()

        latent, scale = inputs["design"].T @ weights, np.sqrt(0.5) / sigma
        offcentre = jnp.abs(latent - 2.5)
        mass = erfc((offcentre - 2.5) * scale) - erfc((offcentre + 2.5) * scale)
        cells = ((latent - inputs["mean_bid"].T) * scale) ** 2 + jnp.log(sigma * mass)
        return (
            group.sum() + (person - inputs["sum_of_squares"] * scale**2 - repeats * cells.sum(axis=0)).sum()
        )

    def outputs(point: jax.Array) -> dict[str, jax.Array]:
        sigma, *others = constrain(point)
        return {"sigma": sigma} | _named(JIWA_WEIGHTS, *others)

    return Posterior(8 + 5 * people, log_density, outputs)


def _log_sigmoid(log_odds: jax.Array) -> jax.Array:
    """Cheaper than JAX's own, and safe because no log odds in Zhu's model exceeds 20 in size."""
    return -jnp.log(1 + jnp.exp(-log_odds))


def _named(
    names: tuple[str, ...], people: jax.Array, means: jax.Array, sds: jax.Array
) -> dict[str, jax.Array]:
    return {
        name + suffix: row
        for suffix, rows in (("", people), ("_mean", means), ("_sd", sds))
        for name, row in zip(names, rows, strict=True)
    }
