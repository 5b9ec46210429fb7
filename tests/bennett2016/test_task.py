import numpy as np
import pytest

import ownsake
from bennett2016 import oracle


@pytest.mark.parametrize(("experiment", "blocks", "per_cell"), [("1", 7, 4), ("2", 6, 3)])
def test_the_schedule_is_the_papers(bennett, experiment, blocks, per_cell):
    trials = bennett.simulate(experiment=experiment, seed=1)
    cells = trials.groupby(["participant", "block", "cost"]).size()
    assert len(cells) == 40 * blocks * 4 and (cells == per_cell).all()
    assert (trials.groupby(["participant", "cost"])["won"].mean() == 0.5).all()
    assert (trials.groupby("participant")["informative_key"].value_counts(normalize=True) == 0.5).all()
    assert trials["catch_passed"].notna().mean() == pytest.approx(0.1, abs=0.005)
    assert not bennett.excluded(trials, bennett.design())


def test_neighbouring_blocks_differ_in_speed(bennett):
    delays = (
        bennett.simulate(experiment=2, seed=1).groupby(["participant", "block"])["delay"].mean().unstack()
    )
    assert (np.diff(delays) != 0).all()
    assert (np.sort(delays) == [6, 6, 18, 18, 30, 30]).all()
    assert len(delays.drop_duplicates()) == 3


def test_other_chances_of_winning_and_missing_are_honoured():
    trials = ownsake.study("bennett2016", p_win=0.3, miss_rate=0.2).simulate(participants=300, seed=1)
    assert trials["won"].mean() == pytest.approx(0.3, abs=0.003)
    assert trials["informative"].isna().mean() == pytest.approx(0.2, abs=0.01)


def test_draws_follow_the_models_probability():
    study = ownsake.study("bennett2016", costs=0, blocks=1, trials_per_cost=10_000, miss_rate=0)
    trials = study.simulate(participants=1, seed=1, parameters={"k": 0.1, "beta": 100, "epsilon": 0.2})
    assert trials["informative"].mean() == pytest.approx(0.9, abs=0.01)


def test_simulated_and_scored_probabilities_agree_trial_by_trial(bennett):
    people = bennett.population(3, seed=4)
    trials = bennett.simulate(parameters=people, seed=5)
    cells = trials[["participant", "cost"]].drop_duplicates()
    expected = {
        (who, cost): oracle.p_informative(cost, 18, **people.loc[who]) for who, cost in cells.to_numpy()
    }
    by_trial = [expected[cell] for cell in zip(trials["participant"], trials["cost"], strict=True)]
    np.testing.assert_allclose(bennett.predict(trials, people), by_trial, rtol=1e-12)


def test_the_population_is_the_one_that_is_simulated(bennett):
    people, trials = bennett.population(200, seed=9), bennett.simulate(participants=200, seed=9)
    assert people["k"].corr(trials.groupby("participant")["informative"].mean(), method="spearman") > 0.8


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"cards": 4}, "must be odd"),
        ({"p_win": 50}, "p_win must be from"),
        ({"prize": "lots"}, "prize must be a number"),
        ({"resolution": "slow"}, "cards, instant"),
        ({"costs": []}, "at least one"),
        ({"prise": 20}, "no design constant called 'prise'"),
        ({"prize": 2}, "must not exceed the prize"),
        ({"blocks": 10**7}, "20,000,000 trials"),
    ],
)
def test_a_bad_design_is_refused(design, message):
    with pytest.raises(ownsake.InputError, match=message):
        ownsake.study("bennett2016", **design).simulate()
