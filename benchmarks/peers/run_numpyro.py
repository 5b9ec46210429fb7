"""NumPyro's NUTS, with a whole chain compiled ahead of time. Such a program cannot recompile when called."""

from typing import Any

import jax
import numpy as np
from numpyro.infer import NUTS

from benchmarks.peers import jax_models
from benchmarks.peers.sampling import START_RADIUS, Effort, Sampled, cpu_clock

jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_enable_x64", True)

START_ATTEMPTS = 100


def sample(model: str, inputs: dict[str, Any], effort: Effort) -> Sampled:
    posterior = {"zhu": jax_models.zhu, "jiwa": jax_models.jiwa}[model](inputs)
    kernel = NUTS(potential_fn=lambda point: -posterior.log_density(point))

    def step(state: Any, _: None) -> tuple[Any, tuple[jax.Array, jax.Array]]:
        state = kernel.sample(state, (), {})
        return state, (state.z, state.diverging)

    def chain(key: jax.Array, start: jax.Array) -> tuple[dict[str, jax.Array], jax.Array]:
        state = kernel.init(key, effort.tune, start)
        points, diverging = jax.lax.scan(step, state, length=effort.tune + effort.draws)[1]
        return jax.vmap(posterior.outputs)(points[effort.tune :]), diverging[effort.tune :].sum()

    keys, starts = (
        list(jax.random.split(jax.random.key(effort.seed), effort.chains)),
        _starts(posterior, effort),
    )
    compiled = jax.jit(chain).lower(keys[0], starts[0]).compile()
    began = cpu_clock()
    runs = [jax.device_get(compiled(key, start)) for key, start in zip(keys, starts, strict=True)]
    seconds = cpu_clock() - began

    draws, divergences = zip(*runs, strict=True)
    return Sampled(
        seconds, int(sum(divergences)), {name: np.array([run[name] for run in draws]) for name in draws[0]}
    )


def _starts(posterior: jax_models.Posterior, effort: Effort) -> list[np.ndarray]:
    """Random points with a finite density and gradient, as the other peers find for themselves."""
    evaluate, generator = (
        jax.jit(jax.value_and_grad(posterior.log_density)),
        np.random.default_rng(effort.seed),
    )
    points = generator.uniform(-START_RADIUS, START_RADIUS, (START_ATTEMPTS * effort.chains, posterior.size))
    usable = [point for point in points if np.isfinite(np.append(*evaluate(point))).all()]
    if len(usable) < effort.chains:
        raise RuntimeError("NumPyro has too few starting points at which the posterior is finite.")
    return usable[: effort.chains]
