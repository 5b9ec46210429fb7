import numpy as np
import pandas as pd
import pingouin
import pytest

import ownsake
from ownsake.cli import main
from zhu2024 import oracle

STUDY = ownsake.study("zhu2024")
PERSON = {"alpha": 0.2, "beta": 6, "eta": 0.7}
HEADER = "participant,trial,left,right,chosen"


@pytest.fixture(scope="module")
def tables():
    return STUDY.simulate_tables(participants=12, seed=2)


def test_the_schedules_are_the_papers(tables):
    trials = tables["trials"]
    preference, reward = (trials[trials["task"] == task] for task in ("preference", "reward"))
    pairs = preference.assign(
        pair=[frozenset(pair) for pair in zip(preference["left"], preference["right"], strict=True)]
    )
    assert set(pairs.groupby("participant")["pair"].agg(["size", "nunique"]).stack()) == {105}
    assert set(reward.groupby("participant").size()) == {204}
    assert set(reward["left_p_reward"] + reward["right_p_reward"]) == {1}
    chance = reward["left_p_reward"].where(reward["chosen"] == reward["left"], reward["right_p_reward"])
    assert reward["reward"].groupby(chance).mean()[[0.8, 0.9]].tolist() == pytest.approx([0.8, 0.9], abs=0.04)
    assert set(tables["ratings"].groupby("participant").size()) == {15}
    assert set(tables["ratings"]["rating"]) == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("model", ["model-1", "model-2", "model-c"])
def test_simulated_and_scored_probabilities_agree_trial_by_trial(model):
    trials = STUDY.with_design(reward_trials=0).simulate(
        participants=100, seed=1, model=model, parameters=PERSON
    )
    mixed = trials.sample(frac=1, random_state=0)
    p_left = pd.Series(STUDY.predict(mixed, PERSON, model), mixed.index).sort_index()
    left = trials["chosen"] == trials["left"]
    np.testing.assert_allclose(
        np.log(p_left.where(left, 1 - p_left))[:105], oracle.log_likelihoods(trials[:105], model, **PERSON)
    )
    for likely in (p_left > 0.6, p_left < 0.4):
        assert left[likely].mean() == pytest.approx(p_left[likely].mean(), abs=0.03)


def test_a_miss_teaches_nothing(tables):
    trials = tables["trials"].query("task == 'preference' and participant == 'sim1-01'").copy()
    trials.loc[trials.index[:30], "chosen"] = None
    np.testing.assert_allclose(STUDY.predict(trials, PERSON)[30:], STUDY.predict(trials[30:], PERSON))
    fit = STUDY.fit(trials, "model-2", fixed=PERSON)
    assert fit.scores["log_likelihood"].item() == pytest.approx(
        sum(oracle.log_likelihoods(trials[30:], "model-2", **PERSON))
    )
    assert fit.run["trials"] == {"given": 105, "scored": 75, "missed": 30}


def test_the_random_model_is_a_coin_toss_for_each_preference(tables):
    comparison = STUDY.fit(tables["trials"], "random", criteria=["wbic", "waic"]).comparison
    assert comparison["value"].tolist() == pytest.approx(np.array([1, 2]) * 12 * 105 * np.log(2))


def test_parameters_are_recovered_and_two_rates_told_apart():
    truth = {"alpha_chosen": 0.3, "alpha_rejected": 0.05, "beta": 5, "eta": 0.75}
    trials = STUDY.with_design(reward_trials=0).simulate(seed=1, model="two-rates", parameters=truth)
    fit = STUDY.fit(trials, "two-rates", criteria=[], draws=500, retries=0)
    found = fit.estimates("two-rates").mean()
    assert found.drop("beta").tolist() == pytest.approx([0.3, 0.05, 0.75], abs=0.08)
    assert found["beta"] == pytest.approx(5, rel=0.2)


def test_analyse_matches_plain_counts_and_pingouin(tables):
    results = STUDY.analyse(**tables).set_index("id")
    trials = tables["trials"].query("task == 'preference'")
    showings = pd.concat(
        trials.assign(kind=trials[f"{side}_kind"], picked=trials["chosen"] == trials[side])
        for side in ("left", "right")
    )
    shares = showings.groupby(["participant", "kind"])["picked"].mean().reset_index()
    theirs = pingouin.pairwise_tests(
        shares, "picked", within="kind", subject="participant", padjust="holm", effsize="cohen"
    )
    row = theirs.query("A == 'low' and B == 'novel'").iloc[0]
    assert results.loc["idm-freq-lp-vs-novel", ["value", "p", "effect"]].tolist() == pytest.approx(
        [row["T"], row["p_corr"], row["cohen"]]
    )
    assert results.loc["idm-freq-hp", "value"] == pytest.approx(
        shares.query("kind == 'high'")["picked"].mean()
    )
    uses_trials = [name for name, result in STUDY.results.items() if result.experiment]
    assert results.loc[uses_trials, "value"].notna().all()
    assert results.loc["fit-bf-2-vs-random", "printed_ln"] == pytest.approx(590.88, abs=0.01)


def test_ratings_travel_in_a_side_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        main(["simulate", "zhu2024", "--out=t.csv", "--participants=2", "--seed=1", "--table=ratings=r.csv"])
        == 0
    )
    expected = STUDY.simulate_tables(participants=2, seed=1)["ratings"]
    assert STUDY.read("r.csv", table="ratings")["rating"].tolist() == expected["rating"].tolist()


def test_numbered_items_match_however_they_are_spelt(tmp_path):
    (tmp_path / "t.csv").write_text(f"{HEADER}\na,1,1,2,2.0\na,2,1,3,NA\n")
    assert STUDY.read(tmp_path / "t.csv")["chosen"].fillna("missed").tolist() == ["2", "missed"]


def test_someone_who_always_presses_left_is_named(tables):
    trials = tables["trials"]
    trials = trials.assign(chosen=trials["chosen"].mask(trials["participant"] == "sim1-03", trials["left"]))
    assert list(STUDY.fit(trials, "random").run["flagged"]) == ["sim1-03"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\na,1,x,y,left\n", "row 2, column 'chosen': 'left' is neither of the trial's two items"),
        ("\na,1,x,x,x\n", "row 2, column 'right': 'x' is shown on both sides"),
        (",task\na,1,x,y,x,IDM\n", "row 2, column 'task': 'IDM' is not preference or reward"),
        (
            ",task,reward\na,1,x,y,x,reward,\na,2,x,y,x,reward,1\n",
            "row 2, column 'task': 'reward' trials need a 1 or 0",
        ),
        (",left_kind\na,1,x,y,x,high\n", "column 'left_kind': 'high' is given for one side only"),
        (
            ",left_kind,right_kind\na,1,x,y,x,high,low\na,2,x,z,x,low,novel\n",
            "column 'left_kind': 'high' differs",
        ),
    ],
)
def test_a_table_that_contradicts_itself_is_refused(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(HEADER + text)
    with pytest.raises(ownsake.InputError, match=message):
        STUDY.read(tmp_path / "t.csv")


def test_models_of_different_tasks_are_not_compared(tables):
    with pytest.raises(ownsake.InputError, match="different tasks"):
        STUDY.fit(tables["trials"], ["model-2", "reward-chosen"])


def test_estimates_are_predicted_under_the_model_that_gave_them(tables):
    trials = tables["trials"]
    estimates = STUDY.fit(trials, "model-3", fixed=PERSON).estimates("model-3")
    np.testing.assert_array_equal(STUDY.predict(trials, estimates), STUDY.predict(trials, PERSON, "model-3"))
    with pytest.raises(ownsake.InputError, match="model-2 does not have all of eta_low"):
        STUDY.predict(trials, {"eta_low": 0.1}, "model-2")
