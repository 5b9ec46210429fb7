import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ownsake
from ownsake.cli import main
from ownsake.own import Free, model
from ownsake.own.playing import respond
from ownsake.studies.daddaoua2016.models import chances

FILE = Path(__file__).with_name("own_models.py")
TWINS = {
    "bennett2016": ("constant-bias", {}),
    "jiwa2021": ("no-agency", {}),
    "munuera2023": ("q", {"initial_value": 0}),
    "nussenbaum2024": ("oneAlpha_oneBeta", {}),
    "zhu2024": ("model-2", {}),
}


def with_own(name, **design):
    return ownsake.study(name, **design).with_model(FILE)


@pytest.mark.parametrize("name", TWINS)
def test_a_model_written_again_fits_and_predicts_like_the_compiled_one(name):
    study, (twin, fixed) = with_own(name), TWINS[name]
    trials = study.simulate(participants=2, seed=1)
    fit = study.fit(trials, [name, twin], fixed=fixed, jobs=1)
    assert fit.run["converged"] and fit.comparison["difference"].max() < 0.01
    ours, theirs = (study.predict(trials, fit.estimates(one)) for one in (name, twin))
    shown = ~np.isnan(ours + theirs)
    assert shown.sum() > 50
    np.testing.assert_allclose(ours[shown], theirs[shown], atol=0.01)


def test_censored_bids_are_scored_alike():
    study = with_own("jiwa2021", likelihood="censored")
    trials = study.simulate(participants=2, seed=1, parameters={"phi": -0.5})
    assert (trials["bid"] == 0).mean() > 0.1
    assert study.fit(trials, ["jiwa2021", "no-agency"], jobs=1).comparison["difference"].max() < 0.01


def test_a_search_is_scored_as_the_papers_models_score_it():
    study, cost = ownsake.study("daddaoua2016", sessions=1, cues=0.5), {"cost": 0.4}
    values = {name: np.array([cost.get(name, 0.0)]) for name in study.model("all-three").parameters}
    # Cue 2 is found at a given look in a third of the searches that would have gone that far.
    reach = 3 * chances(np.array([0]), np.array([0.5]), values, study.design())[0, 3:]

    @model()
    def operant_again(trials):
        return reach / [1, *reach[:2]]

    study = study.with_model(operant_again)
    trials = study.simulate(model="operant_again", seed=1)
    fit = study.fit(trials, ["operant_again", "operant"], fixed=cost, jobs=1)
    assert fit.comparison["difference"].max() < 1e-6


@pytest.mark.parametrize("name", ownsake.study_names())
def test_simulated_people_give_their_parameters_back(name):
    study = with_own(name, **({"sessions": 1} if name == "daddaoua2016" else {}))
    usual = {
        "bias": 2,
        "beta": 2,
        "epsilon": 0,
        "phi": 1,
        "beta_w": 2,
        "beta_u": 1,
        "sigma": 0.5,
        "alpha": 0.3,
        "eta": 0.7,
        "learning_rate": 0.3,
        "inverse_temperature": 5,
        "keenness": 0.5,
        "doubt": 1,
    }
    people = pd.DataFrame([usual | ({"beta": 6} if name == "zhu2024" else {})] * 4)
    fixed = {"epsilon": 0} if name == "bennett2016" else {}
    found = study.recover(name, people=people, fixed=fixed, starts=3, jobs=1).parameters
    medians = found.groupby("parameter")[["true", "estimate"]].median()
    np.testing.assert_allclose(medians["estimate"], medians["true"], rtol=0.45)


def test_simulating_is_the_same_as_playing_trial_by_trial():
    study = with_own("zhu2024", reward_trials=0)
    trials, own = study.simulate(participants=1, seed=1), study.model("zhu2024")
    values = {"alpha": np.array([0.4]), "beta": np.array([8.0]), "eta": np.array([0.5])}
    played = respond(study, trials, np.zeros(105, int), own, values, study.design(), np.random.default_rng(3))
    luck = np.random.default_rng(np.random.default_rng(3).integers(2**63)).random(105)
    worth, chosen = dict.fromkeys({*trials["left"], *trials["right"]}, 0.5), []
    for left, right, draw in zip(trials["left"], trials["right"], luck, strict=True):
        chosen.append(left if draw < stats.logistic.cdf(8 * (worth[left] - worth[right])) else right)
        for item in (left, right):
            worth[item] += 0.4 * ((item == chosen[-1]) - worth[item])
    assert played["chosen"].tolist() == chosen


def test_a_sampled_model_is_never_set_against_one_that_is_not():
    study = with_own("jiwa2021")
    trials = study.simulate(participants=2, seed=1)
    for options in ({"criteria": "waic"}, {"chains": 2}):
        with pytest.raises(ownsake.InputError, match="fitted person by person"):
            study.fit(trials, ["jiwa2021", "no-agency"], **options)


def peeking(trials, w):
    return 0.25 + w * trials.informative / 2


def looking_ahead(trials, w):
    return np.full(len(trials), w * trials.informative.mean())


def too_sure(trials, w):
    return w + trials.cost


def too_short(trials, w):
    return [w]


def forgetful(trials, w):
    trials.cost * w


def misspelt(trials, w):
    return w * trials.price


def overwriting(trials, w):
    trials.cost[0] = w


def breaking_late(trials, w):
    return w if w < 0.6 else 1 / 0


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (peeking, "that trial's own response"),
        (looking_ahead, "from later ones"),
        (too_sure, "as a chance"),
        (too_short, "must return the chance of an informative choice"),
        (forgetful, "must return"),
        (misspelt, "no column called 'price'"),
        (overwriting, "read-only"),
        (breaking_late, r"for sim1-01 at w = .*ZeroDivisionError.*\(line \d+\)"),
    ],
)
def test_a_faulty_function_is_refused_with_its_cause(bennett, trials, function, message):
    with pytest.raises(ownsake.InputError, match=message):
        bennett.with_model(model(w=(0, 1))(function)).fit(trials, function.__name__, jobs=1)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"v": (0, 1)}, r"must take \(trials, v\)"),
        ({"w": (1, 0)}, "lower limit"),
        ({"w": (0, np.inf)}, "Each limit of w"),
        ({"w": 0.5}, "as .low, high."),
        ({"w": Free(0, 2, ("beta", 2, 2))}, "from 0 to 1"),
        ({"w": Free(0, 1, ("cauchy", 0, 1))}, "no prior called"),
    ],
)
def test_a_faulty_declaration_is_refused(declared, message):
    with pytest.raises(ownsake.InputError, match=message):
        model(**declared)(too_sure)


def test_an_edited_function_reuses_no_finished_work(bennett, tmp_path):
    def estimates(slope):
        @model(w=(0.1, 0.9))
        def falling(trials, w):
            return w / (1 + slope * trials.cost)

        options = {"participants": 2, "starts": 2, "resume": tmp_path, "jobs": 1}
        return bennett.with_model(falling).recover("falling", **options).parameters["estimate"].tolist()

    assert estimates(1) == estimates(1) != estimates(5)
    assert len(list(tmp_path.iterdir())) == 2


def test_the_command_line_on_two_processes(tmp_path, capsys):
    trials, own = str(tmp_path / "trials.csv"), ["--model-file", str(FILE), "--model", "zhu2024"]
    assert main(["simulate", "zhu2024", "--out", trials, "--participants", "2", "--seed", "1", *own]) == 0
    for jobs in "12":
        assert (
            main(
                [
                    "fit",
                    "zhu2024",
                    trials,
                    "--out",
                    str(tmp_path / jobs),
                    "--jobs",
                    jobs,
                    "--model",
                    "random",
                    *own,
                ]
            )
            == 0
        )
    assert (tmp_path / "1/parameters.csv").read_text() == (tmp_path / "2/parameters.csv").read_text()
    assert set(ownsake.load_fit(tmp_path / "2").comparison["model"]) == {"random", "zhu2024"}

    (tmp_path / "broken.py").write_text("import numpy\nnumpy.nothing\n")
    assert main(["simulate", "zhu2024", "--out", trials, "--model-file", str(tmp_path / "broken.py")]) == 2
    assert "(line 2)" in capsys.readouterr().err


NEVER = (
    "from ownsake.own import model\n@model(chance=(0, 1e-9))\ndef never(trials, chance):\n    return chance\n"
)


def test_a_model_file_is_what_simulate_follows(tmp_path):
    (tmp_path / "mine.py").write_text(NEVER)
    paths = ["--model-file", str(tmp_path / "mine.py"), "--out", str(tmp_path / "trials.csv")]
    assert main(["simulate", "bennett2016", "--participants", "2", *paths]) == 0
    assert pd.read_csv(tmp_path / "trials.csv")["informative"].max() == 0


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
@pytest.mark.parametrize(
    "code",
    [
        NEVER.replace("(trials,", "(trials: Trials,"),
        NEVER.replace("return chance", "return same(chance)")
        + "def same(chance: Trials):\n    return chance\n",
    ],
)
def test_an_annotation_of_something_never_imported_is_named(code, bennett, trials, tmp_path):
    (tmp_path / "mine.py").write_text(code)
    with pytest.raises(ownsake.InputError, match="names Trials, which is not defined"):
        bennett.with_model(tmp_path / "mine.py").fit(trials.head(8), jobs=1)


def test_a_pilot_that_cannot_be_used_as_given_says_what_to_give(bennett, trials, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(NEVER)
    bennett.with_model(tmp_path / "mine.py").fit(trials.head(8), jobs=1).save(tmp_path / "fit")
    for people, advice in [("fit", "Add it with --model-file"), ("fit/parameters.csv", "its folder")]:
        paths = ["--people", str(tmp_path / people), "--out", str(tmp_path / "out")]
        assert main(["recover", "bennett2016", *paths]) == 2
        assert advice in capsys.readouterr().err
