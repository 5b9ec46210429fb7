"""Every hierarchical log density against plain Python, on each instruction set."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

import ownsake
from jiwa2021 import oracle as jiwa
from ownsake.fitting.fit import make_request
from ownsake.fitting.hierarchical import Sampler
from ownsake.fitting.processor import instruction_sets
from ownsake.fitting.sampling import make_posterior
from ownsake.fitting.sketch import flat_sketch
from zhu2024 import oracle as zhu

PEOPLE = 3
CASES = [
    ("zhu2024", m.name, None)
    for m in ownsake.study("zhu2024").models
    if m.name not in ("random", "fixed-tastes")
]
CASES += [
    ("jiwa2021", m.name, kind) for m in ownsake.study("jiwa2021").models for kind in ("truncated", "censored")
]


@pytest.fixture(params=instruction_sets(), autouse=True)
def instructions(request, monkeypatch):
    monkeypatch.setenv("OWNSAKE_INSTRUCTIONS", request.param)


@cache
def ragged_trials(name, likelihood, people=PEOPLE):
    """People with unequal numbers of trials, some of them missed."""
    if name == "zhu2024":
        study = ownsake.study(name, items=11, reward_trials=20)
        trials = study.simulate(participants=people, seed=1)
    else:
        study = ownsake.study(name, likelihood=likelihood, trials_per_cell=2)
        trials = study.simulate(participants=people, seed=1, parameters={"sigma": 2.5})
    trials = trials.sample(frac=0.85, random_state=0).sort_index()
    trials.loc[trials.index[::9], study.response] = None
    return study, study.read(trials)


def set_up(name, model, likelihood, people=PEOPLE):
    study, trials = ragged_trials(name, likelihood, people)
    request, _ = make_request(study, trials, model)
    return Sampler(study, request, request.models[0]).setup, request.trials


def oracle_log_posterior(name, model, likelihood, trials, order, draw, temper):
    oracle, options = (zhu, {}) if name == "zhu2024" else (jiwa, {"censored": likelihood == "censored"})
    total, people, values = 0, {}, iter(draw)
    for parameter in order:
        prior, people[parameter] = oracle.prior(parameter), [next(values) for _ in range(PEOPLE)]
        if prior["kind"] == "scale":
            total += stats.halfcauchy.logpdf(people[parameter], scale=prior["sd"]).sum()
            continue
        mean, sd = next(values), next(values)
        total += stats.truncnorm.logpdf(
            people[parameter], *(np.array(prior["bounds"]) - mean) / sd, mean, sd
        ).sum()
        if prior["kind"] == "uniform":
            assert prior["bounds"][0] < mean < prior["bounds"][1] and 0 < sd < prior["sd"]
        else:
            total += stats.norm.logpdf(mean, *prior["mean"]) + stats.halfcauchy.logpdf(sd, scale=prior["sd"])
    for person, (_, rows) in enumerate(trials.groupby("participant")):
        given = {parameter: column[person] for parameter, column in people.items()}
        total += temper * sum(oracle.log_likelihoods(rows, model, **options, **given))
    return total


def differences(function, point, step=1e-5):
    return np.array(
        [(function(point + e) - function(point - e)) / (2 * step) for e in step * np.eye(len(point))]
    )


@pytest.mark.parametrize("sketched", [False, True])
@pytest.mark.parametrize(("name", "model", "likelihood"), CASES)
def test_density_and_gradient(name, model, likelihood, sketched):
    """The density in coordinates must be the oracle's times the Jacobian, which is found numerically."""
    setup, trials = set_up(name, model, likelihood)
    sketch, rng, constants = flat_sketch(setup), np.random.default_rng(2), []
    if sketched:  # any sketch must give the same posterior
        terms, floors = sketch
        terms += rng.uniform(-1, 1, terms.shape)
        for level, prior in enumerate(setup.priors.values()):
            terms[level, level], floors[level] = rng.uniform(0, 3, PEOPLE), rng.uniform(0, 0.2 * prior.sd)
            if prior.kind == "truncated":  # even one far too sharp
                terms[level, [level, -1], 1] = 1e12, 2e11 * (np.mean(prior.bounds) - prior.origin)
        if name == "zhu2024":  # or far outside the limits
            terms[0, -1, [0, 2]] = 100, -100
    temper = 0.3 if sketched else 1
    posterior = make_posterior(setup, temper, sketch)
    for _ in range(3):
        point = rng.uniform(0.2, 0.9, posterior.size) * rng.choice([-1, 1], posterior.size)
        if sketched and name == "zhu2024":
            point[[1, PEOPLE + 1]] = 20, 3  # a rate far out in the sharp sketch's tail, in a wide population
        density, gradient, draw = posterior.evaluate(point)
        jacobian = differences(lambda x: posterior.evaluate(x)[2][:-1], point)
        expected = oracle_log_posterior(name, model, likelihood, trials, setup.priors, draw, temper)
        constants.append(density - expected - np.linalg.slogdet(jacobian)[1])
        np.testing.assert_allclose(
            gradient, differences(lambda x: posterior.evaluate(x)[0], point), 1e-5, 1e-5
        )
    assert np.ptp(constants) < 1e-5


@pytest.mark.parametrize(("name", "model", "likelihood"), CASES)
def test_each_trial_matches_the_oracle_and_they_sum_to_the_total(name, model, likelihood):
    setup, trials = set_up(name, model, likelihood, people=10)  # more people than lanes
    oracle, options = (zhu, {}) if name == "zhu2024" else (jiwa, {"censored": likelihood == "censored"})
    points, rng, total = np.tile(setup.held, (10, 1)), np.random.default_rng(3), 0
    for person, (_, rows) in enumerate(trials.groupby("participant")):
        given = {key: rng.uniform(0.05, 0.15 if key == "beta_prob" else 0.9) for key in setup.priors}
        for key, value in given.items():
            points[person, list(setup.slots[key])] = value
        expected = oracle.log_likelihoods(rows, model, **options, **given)
        np.testing.assert_allclose(
            setup.likelihood.pointwise(person, points[[person] * 9]), [expected] * 9, 1e-10
        )
        total += sum(expected)
    assert setup.likelihood.evaluate(points)[0] == pytest.approx(total, rel=1e-11)


@pytest.mark.parametrize("likelihood", ["truncated", "censored"])
@pytest.mark.parametrize(("phi", "sigma"), [(-44, 0.5), (49, 0.5), (-300, 0.03), (2, 400), (2, 0.03)])
def test_bids_far_outside_the_limits_stay_accurate(likelihood, phi, sigma):
    setup, trials = set_up("jiwa2021", "no-agency", likelihood, people=1)
    point = np.array([[phi, 0, 0, 0, 0, 0, 0, sigma]], float)
    total, gradient = setup.likelihood.evaluate(point)

    def expected(phi):
        given = {"phi": phi, "beta_w": 0, "beta_u": 0, "sigma": sigma}
        return sum(jiwa.log_likelihoods(trials, "no-agency", likelihood == "censored", **given))

    assert total == pytest.approx(expected(phi), rel=1e-8)
    assert gradient[0, 0] == pytest.approx(
        (expected(phi + 0.01) - expected(phi - 0.01)) / 0.02, rel=1e-3, abs=1e-6
    )


def test_items_shown_thousands_of_times():
    study = ownsake.study("zhu2024", items=4, rounds=1500, reward_trials=0)
    trials = study.simulate(participants=1, seed=1, parameters={"beta": 0.5})
    request, _ = make_request(study, trials, "model-2")
    total, _ = Sampler(study, request, request.models[0]).setup.likelihood.evaluate(
        [[0.1, 0.1, 0.2, 0.7, 0.5, 0.5]]
    )
    assert total == pytest.approx(sum(zhu.log_likelihoods(trials, "model-2", alpha=0.1, beta=0.2, eta=0.7)))
