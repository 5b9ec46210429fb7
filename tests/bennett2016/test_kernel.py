import numpy as np
import pandas as pd
import pytest

import ownsake
from bennett2016 import oracle
from ownsake.fitting.processor import instruction_sets

DESIGNS = [
    {},
    {"prize": 12, "p_win": 0.3, "cards": 3},
    {"cards": 1, "p_win": 0.8},
    {"resolution": "instant", "prize": 6},
    {"resolution": "instant", "p_win": 0.25},
]
RANGES = {
    "k": (-0.03, 0.3),
    "beta": (0, 1.5),
    "epsilon": (0.01, 0.3),
    "bias": (-1, 1),
    "k_bonus": (-0.2, 0.2),
    "value_discount": (0, 0.05),
    "penalty_discount": (0, 0.2),
}


@pytest.fixture(params=instruction_sets(), autouse=True)
def instructions(request, monkeypatch):
    monkeypatch.setenv("OWNSAKE_INSTRUCTIONS", request.param)


def kernel_and_points(design, count):
    study = ownsake.study(
        "bennett2016", delays=[0, 2.5, 7, 24], blocks=4, trials_per_cost=2, miss_rate=0, **design
    )
    trials = study.simulate(participants=1, seed=3, parameters={"k": 0.02, "beta": 0.5})
    rng = np.random.default_rng(5)
    points = np.column_stack([rng.uniform(*RANGES[parameter.name], count) for parameter in study.parameters])
    return (
        trials,
        study.method.likelihood(trials, np.zeros(len(trials), int), study.design()),
        points[np.newaxis],
    )


@pytest.mark.parametrize("design", DESIGNS)
def test_loss_matches_the_oracle(design):
    trials, kernel, points = kernel_and_points(design, 11)
    expected = [
        -oracle.log_likelihood(trials, **design, **dict(zip(RANGES, p, strict=True))) for p in points[0]
    ]
    np.testing.assert_allclose(kernel.evaluate(points)[0][0], expected, rtol=1e-11)


@pytest.mark.parametrize("design", DESIGNS)
def test_gradient_matches_finite_differences(design):
    _, kernel, points = kernel_and_points(design, 20)
    gradient = kernel.evaluate(points)[1]
    for slot, step in enumerate(1e-6 * np.eye(len(RANGES))):
        difference = (kernel.evaluate(points + step)[0] - kernel.evaluate(points - step)[0]) / 2e-6
        np.testing.assert_allclose(gradient[:, :, slot], difference, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    ("k", "beta", "epsilon", "expected"),
    [
        (0, 1, 0, [0.500, 0.378, 0.182, 0.076]),
        (0.03, 5, 0.05, [0.933, 0.685, 0.049, 0.025]),
        (0.1, 1, 0, [0.814, 0.756, 0.607, 0.434]),
        (1, 5, 0.05, [0.830, 0.819, 0.793, 0.765]),
    ],
)
def test_reference_probabilities(bennett, k, beta, epsilon, expected):
    found = bennett.predict(pd.DataFrame({"cost": [0, 1, 3, 5]}), {"k": k, "beta": beta, "epsilon": epsilon})
    np.testing.assert_allclose(found, expected, atol=5e-4)


def test_instant_news_has_the_closed_form():
    study, delay = ownsake.study("bennett2016", resolution="instant", prize=1), np.array([1, 5, 80, 86_400])
    found = study.predict(pd.DataFrame({"cost": 0, "delay": delay}), {"k": 0.02, "beta": 3})
    np.testing.assert_allclose(found, 1 / (1 + np.exp(-1.5 * (1 - np.exp(-0.02 * (delay + 1))))), rtol=1e-12)


def test_an_all_but_impossible_choice_has_a_finite_log_likelihood():
    study = ownsake.study("bennett2016", prize=200)  # at the full price, the options are worth 0 and 100
    trial = pd.DataFrame({"participant": ["a"], "trial": 1, "cost": 200, "informative": 1})
    fit = study.fit(trial, "evi", fixed={"beta": 1000, "epsilon": 0})
    assert fit.scores["log_likelihood"].item() == pytest.approx(-100_000)


def test_extreme_parameters_stay_finite():
    study = ownsake.study("bennett2016", resolution="instant", delays=[1, 80, 86_400], miss_rate=0)
    trials = study.simulate(participants=1, seed=1)
    corners = np.array(np.meshgrid(*(p.bounds for p in study.parameters)), float).reshape(len(RANGES), -1).T
    loss, _ = study.method.likelihood(trials, np.zeros(len(trials), int), study.design()).evaluate(
        corners[np.newaxis]
    )
    assert np.isfinite(loss).all()
