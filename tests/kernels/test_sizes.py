"""Each study's kernel against its oracle, from no trials to very many, and across the width of its lanes."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import ownsake
from bennett2016 import oracle as bennett
from daddaoua2016 import oracle as daddaoua
from jiwa2021 import oracle as jiwa
from munuera2023 import oracle as munuera
from nussenbaum2024 import oracle as nussenbaum
from ownsake.declaration import Hierarchical
from ownsake.errors import NotComputableError
from ownsake.fitting.sampling import make_posterior
from zhu2024 import oracle as zhu

# For each study: a design, a model, and the oracle's log likelihood of one person's trials.
CASES = {
    "bennett2016": (
        {"miss_rate": 0},
        "up-discounted-penalty",
        lambda trials, model, values: bennett.log_likelihood(trials, **values),
    ),
    "daddaoua2016": (
        {"sessions": [1], "search_trials": 30, "free_trials": 0},
        "all-three",
        lambda trials, model, values: -daddaoua.loss(trials, **values),
    ),
    "jiwa2021": (
        {"likelihood": "truncated"},
        "agency-uncertainty-uncentred",  # so that nobody's score depends on who else is there
        lambda trials, model, values: sum(jiwa.log_likelihoods(trials, model, **values)),
    ),
    "munuera2023": (
        {},
        "pessimistic-bonus-2rates-2temps-sticky",
        lambda trials, model, values: munuera.walk(trials.to_dict("records"), model, values)[0],
    ),
    "nussenbaum2024": (
        {},
        "fourAlpha_twoBeta_agencyBonus_pessimism",
        lambda trials, model, values: nussenbaum.walk(trials, model, values)[0],
    ),
    "zhu2024": (
        {"reward_trials": 0, "items": 18},  # more items than lanes
        "model-4",
        lambda trials, model, values: sum(zhu.log_likelihoods(trials, model, **values)),
    ),
}
CASES["zhu2024/counts"] = CASES["zhu2024"][0], "model-d", CASES["zhu2024"][2]  # which has a kernel of its own
LEARNERS = ["munuera2023", "nussenbaum2024", "zhu2024"]
LONG = 100_000


@cache
def case(name):
    """The study, its model, one person's answered trials, and values for the model's parameters."""
    design, model, _ = CASES[name]
    study, rng = ownsake.study(name.split("/")[0], **design), np.random.default_rng(1)
    model = study.model(model)
    trials = study.simulate(participants=1, seed=1).dropna(subset=study.response)
    values = {key: rng.uniform(0.05, 0.6) for key in model.parameters}
    return study, model, trials, values


def expected(name, trials):
    _, model, _, values = case(name)
    return CASES[name][2](trials, model.name, values)


def check(name, people, truth):
    """The kernel gives these people their true log likelihoods, and its gradient is their slope."""
    study, model, _, values = case(name)
    trials, person = pd.concat(people), np.arange(len(people)).repeat(list(map(len, people)))
    if isinstance(study.method, Hierarchical):
        setup = study.method.setup(trials, person, model, study.design())

        def inputs(given):
            points = np.tile(setup.held, (len(people), 1))
            for key, value in given.items():
                points[:, list(setup.slots[key])] = value
            return points

        evaluate = setup.likelihood.evaluate
        each = [setup.likelihood.pointwise(who, inputs(values)[:1]).sum() for who in range(len(people))]
        check_posterior(make_posterior(setup))
    else:
        kernel = study.method.likelihood(trials, person, study.design())

        def inputs(given):
            complete = model.complete({parameter.name: 0.0 for parameter in study.parameters} | given)
            return np.tile(list(complete.values()), (len(people), 1, 1))

        def evaluate(points):
            loss, gradient = kernel.evaluate(points)
            return -loss.sum(), -gradient

        each = -kernel.evaluate(inputs(values))[0][:, 0]
    np.testing.assert_allclose(each, truth, rtol=1e-9, atol=1e-12)
    assert evaluate(inputs(values))[0] == pytest.approx(sum(truth), rel=1e-9, abs=1e-12)
    for key in values.keys() - {"initial_value"}:
        check_slope(evaluate, inputs(values), inputs(values | {key: values[key] + 1e-7}) - inputs(values))


def check_posterior(posterior):
    point, step = np.random.default_rng(2).uniform(0.2, 0.9, (2, posterior.size))
    assert np.isfinite(posterior.evaluate(point)[2]).all()
    check_slope(posterior.evaluate, point, 1e-7 * step)


def check_slope(evaluate, point, step):
    height, gradient, *_ = evaluate(point)
    rise = evaluate(point + step)[0] - evaluate(point - step)[0]
    assert 2 * (gradient * step).sum() == pytest.approx(rise, rel=1e-4, abs=1e-13 * (1 + abs(height)))


@cache
def ragged(name):
    """People with from 1 to 17 trials, out of order, and their log likelihoods."""
    trials = case(name)[2]
    sizes = np.append(1, np.random.default_rng(3).permutation(np.arange(2, 18)))
    people = [trials.sample(size, random_state=size).sort_index() for size in sizes]
    return people, [expected(name, rows) for rows in people]


@pytest.mark.parametrize("count", [1, 2, 7, 8, 9, 16, 17])
@pytest.mark.parametrize("name", CASES)
def test_from_one_trial_to_more_people_than_lanes(name, count, instructions):
    people, truth = ragged(name)
    check(name, people[:count], truth[:count])


@cache
def long(name):
    """One person's trials over and over, and their log likelihood. Zhu's items are shown 11,000 times each."""
    trials = case(name)[2]
    repeats = LONG // len(trials) + 1
    many = trials.iloc[np.tile(np.arange(len(trials)), repeats)].reset_index(drop=True)
    many = many.assign(trial=many.index + 1, block=1)
    return many, expected(name, many) if name in LEARNERS else repeats * expected(name, trials)


@pytest.mark.parametrize("name", CASES)
def test_a_very_long_session_between_two_of_one_trial(name, instructions):
    (many, truth), ((one, *_), (small, *_)) = long(name), ragged(name)
    check(name, [one.assign(block=1), many, one.assign(block=1)], [small, truth, small])


@pytest.mark.parametrize("name", CASES)
def test_a_very_long_session_is_predicted(name):
    (study, model, _, values), (many, _) = case(name), long(name)
    predicted = study.predict(many, values, model.name)
    assert np.isfinite(predicted[many["phase"] == "test"] if "phase" in many else predicted).all()
    np.testing.assert_allclose(predicted[:50], study.predict(many[:50], values, model.name))


@pytest.mark.parametrize("name", CASES)
def test_no_trials_and_missed_trials_are_not_scored(name):
    study, model, trials, values = case(name)
    missed = trials.assign(participant="absent")
    for column in {study.response, "revealed"} & set(trials):
        missed[column] = missed[column].where(missed["trial"] < 0)
    with pytest.raises(ownsake.InputError, match=r"no (rows|trial)"):
        study.fit(trials[:0], model.name, fixed=values)
    with pytest.raises(NotComputableError, match="no trial"):
        study.fit(missed, model.name, fixed=values)
    assert len(study.predict(missed, values, model.name)) == len(missed)
    fit = study.fit(pd.concat([missed, trials]), model.name, fixed=values, jobs=1)
    assert fit.scores["log_likelihood"].tolist() == pytest.approx([expected(name, trials)])


@pytest.mark.parametrize("people", [1, 9])
@pytest.mark.parametrize("name", CASES)
def test_simulated_people_of_few_trials_are_fitted(name, people):
    """Through the optimiser or the sampler, which call the kernels in their own ways."""
    study, model, _, _ = case(name)
    trials = study.simulate(participants=people, seed=2).groupby("participant").tail(12)
    effort = {"tune": 20, "draws": 20, "retries": 0} if isinstance(study.method, Hierarchical) else {}
    estimates = study.fit(trials, model.name, jobs=1, **effort).estimates(model.name)
    assert len(estimates) == people and np.isfinite(estimates.to_numpy()).all()
