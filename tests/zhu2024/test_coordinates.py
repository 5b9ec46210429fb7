"""The floors and polar coordinates that Zhu's models need: they reach the whole posterior, and they mix."""

import numpy as np
import pytest
from scipy import stats

import ownsake
from ownsake.fitting import sketch
from ownsake.fitting.crew import Crew
from ownsake.fitting.diagnostics import error_of_mean
from ownsake.fitting.fit import make_request
from ownsake.fitting.hierarchical import Sampler
from ownsake.fitting.sampling import make_posterior, places_of
from zhu2024 import oracle

STUDY = ownsake.study("zhu2024", reward_trials=0)


def sampler_of(trials, model, **effort):
    request, _ = make_request(STUDY, trials, model)
    return Sampler(STUDY, request, request.models[0], retries=0, **effort)


def weighted_prior(setup, temper, size=100_000):
    """Each population's mean and SD as its prior draws them, and each draw's share of the posterior."""
    rng, people = np.random.default_rng(0), setup.likelihood.people
    points, populations = np.tile(setup.held, (people, size, 1)), {}
    for name in setup.priors:
        prior = oracle.prior(name)
        mean, sd = populations[name] = rng.uniform(*prior["bounds"], size), rng.uniform(0, prior["sd"], size)
        limits = [(limit - mean) / sd for limit in prior["bounds"]]
        values = stats.truncnorm.rvs(*limits, mean, sd, (people, size), random_state=rng)
        points[..., list(setup.slots[name])] = values[..., np.newaxis]
    fit = temper * sum(setup.likelihood.pointwise(*own).sum(axis=1) for own in enumerate(points))
    weights = np.exp(fit - fit.max())
    return populations, weights / weights.sum()


@pytest.mark.parametrize("floor", [None, 0.6], ids=["found", "far too high"])
@pytest.mark.parametrize(("model", "temper"), [("model-d", 1), ("model-d", 0.2), ("model-1", 0.2)])
def test_populations_are_those_of_importance_sampling(model, temper, floor, monkeypatch):
    """A right Jacobian does not show that the coordinates leave no region out."""
    sampler = sampler_of(STUDY.simulate(participants=2, seed=1), model, draws=4000)
    if floor:
        floors = floor * np.array([prior.sd for prior in sampler.setup.priors.values()])
        monkeypatch.setattr(sketch, "_floors", lambda *_: floors)
    draws, (populations, weights) = sampler.draws(Crew(), temper), weighted_prior(sampler.setup, temper)
    for name, population in populations.items():
        for ours, theirs in zip(draws.values[draws.places(name)[1]], population, strict=True):
            expected = weights @ theirs
            error = np.hypot(error_of_mean(ours), np.linalg.norm(weights * (theirs - expected)))
            assert error < 0.1 * ours.std() and ours.mean() == pytest.approx(expected, abs=4 * error)


@pytest.mark.parametrize("model", ["model-1", "model-d"])
def test_a_wbic_run_of_hundreds_of_people_does_not_diverge(model):
    """In these data Model 1 diverges often if the coordinates ignore its wall."""
    trials = STUDY.simulate(participants=380, seed=2)
    draws = sampler_of(trials, model, chains=1).draws(Crew(), 1 / np.log(len(trials)))
    assert not draws.diverged and draws.summary.ess_bulk.min() > 200


def test_model_d_mixes_along_its_ridge():
    draws = sampler_of(STUDY.simulate(participants=100, seed=1), "model-d").draws(Crew())
    assert draws.converged and draws.summary.ess_bulk.min() > 800


@pytest.mark.parametrize("centre", [0.01, 0.5, 0.99])
def test_a_sketch_far_too_sharp_leaves_both_limits_in_reach(centre):
    setup = sampler_of(STUDY.simulate(participants=1, seed=1), "model-d").setup
    sharp, eta = sketch.flat_sketch(setup), places_of(setup)["eta"][0]
    posterior = make_posterior(setup, 1, sharp)
    point = np.append(np.ones(posterior.size - 1), 12)  # the last makes eta's population wide
    beta = posterior.evaluate(point)[2][places_of(setup)["beta"][0]].item()
    gain = beta / (beta + setup.priors["eta"].trade)
    sharp.terms[2, 2:, 0] = 1e15, 1e15 * gain * (centre - 0.5)
    posterior, reached = make_posterior(setup, 1, sharp), []
    for point[eta] in (-36, 0, 36):
        reached.append(posterior.evaluate(point)[2][eta].item())
    assert reached == pytest.approx([0, centre, 1], abs=0.02)
