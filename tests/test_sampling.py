"""The NUTS path and its criteria, on Jiwa's study because it samples quickly."""

import json
import time
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import arviz
import numpy as np
import pandas as pd
import pytest
from arviz_stats.base import array_stats
from scipy import stats

import ownsake
from jiwa2021 import oracle
from ownsake.cli import main
from ownsake.fitting import evidence, sampling
from ownsake.fitting.crew import Crew, crew_of
from ownsake.fitting.diagnostics import error_of_mean, summarise
from ownsake.fitting.evidence import Score
from ownsake.fitting.fit import make_request
from ownsake.fitting.hierarchical import Sampler, compare
from ownsake.fitting.truncated import truncated_normal
from ownsake.workflows.sample import Sample
from ownsake.writing import csv_text

MODEL = "agency-uncertainty"
STUDY = ownsake.study("jiwa2021", trials_per_cell=4)
HOPELESS = {"tune": 20, "draws": 20, "retries": 0}


@pytest.fixture(scope="module")
def bids():
    return STUDY.simulate(participants=12, seed=4)


@pytest.fixture(scope="module")
def fit(bids):
    return STUDY.fit(bids, [MODEL, "no-agency"], criteria=["waic", "loo", "wbic"], seed=1)


@pytest.mark.parametrize("memory", [-0.5, 0, 0.9])
def test_diagnostics_are_arvizs(memory):
    draws = np.random.default_rng(0).standard_t(3, (20, 4, 600))
    for step in range(1, 600):
        draws[:, :, step] += memory * draws[:, :, step - 1]
    draws[0, 0] += 1
    draws[1, 0] *= 3
    ours = summarise(draws)
    np.testing.assert_allclose(ours.r_hat, array_stats.rhat(draws), atol=1e-4)
    np.testing.assert_allclose(ours.ess_bulk, array_stats.ess(draws), rtol=0.02)
    assert error_of_mean(draws[5]) == pytest.approx(array_stats.mcse(draws[5]), rel=0.01)


def test_arviz_reads_the_posterior_and_agrees_with_our_tables(fit):
    theirs = arviz.summary(fit.posterior[MODEL], round_to="none").loc["beta_w_mean"]
    ours = fit.group.set_index(["model", "parameter"]).loc[MODEL, "beta_w_mean"]
    assert [ours["estimate"], ours["r_hat"], ours["ess_bulk"]] == pytest.approx(
        list(theirs[["mean", "r_hat", "ess_bulk"]]), rel=0.01
    )
    assert fit.posterior[MODEL].posterior["phi"].mean(
        ["chain", "draw"]
    ).to_pandas().to_dict() == pytest.approx(fit.estimates(MODEL)["phi"].to_dict())
    assert fit.posterior[MODEL].sample_stats["diverging"].sum() == fit.run["models"][MODEL]["divergences"]


def test_a_known_posterior_is_reached():
    """With sigma alone free and the limits far away, its posterior can be integrated directly."""
    study, truth = (
        ownsake.study("jiwa2021", trials_per_cell=1, likelihood="censored"),
        {"phi": 2.5, "beta_w": 0, "beta_u": 0},
    )
    trials = study.simulate(participants=1, seed=1, model="no-agency", parameters={**truth, "sigma": 0.4})
    grid = np.linspace(0.03, 6, 6000)
    likelihood = stats.norm.logpdf(trials["bid"].to_numpy()[:, np.newaxis], 2.5, grid).sum(axis=0)
    prior = stats.halfcauchy.pdf(grid, scale=2)
    fit = study.fit(trials, "no-agency", fixed=truth, criteria="wbic", draws=4000)
    assert fit.estimates("no-agency")["sigma"].item() == pytest.approx(
        np.average(grid, weights=prior * np.exp(likelihood)), abs=0.01
    )
    row, tempered = fit.comparison.iloc[0], prior * np.exp(likelihood / np.log(8))
    assert row["value"] == pytest.approx(
        -np.average(likelihood, weights=tempered), abs=4 * row["monte_carlo_error"]
    )


def test_waic_and_loo_match_a_direct_computation(bids, fit):
    posterior, columns = fit.posterior["no-agency"].posterior, []
    for row in bids.itertuples():
        draws = {
            name: posterior[name].sel(participant=row.participant).to_numpy()
            for name in ("phi", "beta_w", "beta_u", "sigma")
        }
        mean, sigma = oracle.mean_bid(row.p_win, row.agency, "no-agency", **draws), draws["sigma"]
        columns.append(
            stats.norm.logpdf(row.bid, mean, sigma)
            - np.log(stats.norm.cdf(5, mean, sigma) - stats.norm.cdf(0, mean, sigma))
        )
    pointwise, values = np.stack(columns, axis=-1), fit.comparison.set_index(["model", "criterion"])["value"]
    waic = -2 * (np.log(np.exp(pointwise).mean(axis=(0, 1))) - pointwise.var(axis=(0, 1), ddof=1)).sum()
    assert values["no-agency", "waic"] == pytest.approx(waic)
    data = arviz.from_dict({"posterior": {"sigma": sigma}, "log_likelihood": {"bid": pointwise}})
    assert values["no-agency", "loo"] == pytest.approx(-2 * arviz.loo(data, reff=1).elpd, abs=1e-6)


def test_waic_is_on_the_deviance_scale_and_says_so():
    scores = {}
    for name, total in [("worse", -20), ("better", -10)]:
        likelihood = SimpleNamespace(
            people=1, pointwise=lambda _, points, total=total: np.full((len(points), 5), total / 5)
        )
        draws = SimpleNamespace(
            setup=SimpleNamespace(likelihood=likelihood), inputs=lambda _: np.zeros((50, 1))
        )
        scores[name] = evidence.waic(draws, Crew()), True
    table = compare({"waic": scores})
    assert table[["model", "value", "scale"]].to_numpy().tolist() == [
        ["better", 20, "deviance"],
        ["worse", 40, "deviance"],
    ]


def test_differences_carry_their_errors_and_the_unconverged_are_not_ranked():
    first, second = np.array([1.0, 2, 3, 4]), np.array([2.0, 2, 5, 5])
    table = compare(
        {
            "waic": {
                "a": (Score(10, first), True),
                "b": (Score(14, second), True),
                "c": (Score(1, first), False),
            }
        }
    )
    assert table["model"].tolist() == ["a", "b", "c"] and np.isnan(table["difference"][2])
    assert table["difference_error"][1] == pytest.approx(np.sqrt(4 * np.var(second - first)))
    table = compare({"wbic": {"a": (Score(1000, None, 0.3), True), "b": (Score(10, None, 0.4), True)}})
    assert table.loc[1, ["log_bayes_factor", "difference_error"]].tolist() == pytest.approx([-990, 0.5])


def test_one_seed_gives_one_posterior_for_any_workers_and_chains_differ(bids):
    one, two, again, other = (
        STUDY.fit(bids, MODEL, criteria=[], draws=200, retries=0, seed=seed, jobs=jobs)
        .posterior[MODEL]
        .posterior["phi"]
        for seed, jobs in [(1, 1), (1, 2), (1, 1), (2, 1)]
    )
    assert one.equals(two) and one.equals(again) and not one.equals(other)
    assert len(np.unique(one[:, -1, 0])) == 4


def test_a_fit_that_has_not_converged_is_sampled_further(bids):
    record = STUDY.fit(bids, "no-agency", criteria=[], draws=100, retries=5).run["models"]["no-agency"]
    assert record["tries"] > 1 and record["draws"] > 100


def test_a_rough_fit_stops_at_a_lower_standard(bids):
    strict, rough = (
        STUDY.fit(bids, "no-agency", criteria=[], draws=200, retries=0, rough=rough).run["models"][
            "no-agency"
        ]
        for rough in (False, True)
    )
    assert rough["converged"] and not strict["converged"] and rough["worst_r_hat"] == strict["worst_r_hat"]


def test_wbic_takes_the_draws_asked_for_and_is_judged_by_its_log_likelihood(bids):
    request, _ = make_request(STUDY, bids, "no-agency", {"phi": 1, "beta_w": 2, "beta_u": 1}, jobs=1)
    draws = Sampler(STUDY, request, request.models[0], chains=2, draws=1600, retries=0).draws(Crew(), 0.2)
    assert draws.log_likelihood.shape == (2, 1600) and draws.converged
    assert not replace(draws, log_likelihood=draws.log_likelihood + np.array([[0], [100]])).converged


def test_people_who_are_all_alike_converge_at_the_first_try():
    alike = STUDY.simulate(
        participants=20, seed=1, parameters={"phi": 1, "beta_w": 2, "beta_u": 1, "beta_au": 0.5}
    )
    assert STUDY.fit(alike, MODEL, criteria=[], retries=0).run["converged"]


@pytest.mark.parametrize("people", [1, 3])
@pytest.mark.parametrize(("name", "model"), [("jiwa2021", MODEL), ("zhu2024", "model-2")])
def test_a_few_people_take_few_steps(name, model, people):
    study = ownsake.study(name)
    fit = study.fit(study.simulate(participants=people, seed=1), model, criteria=[], retries=1)
    assert fit.run["converged"] and fit.posterior[model].sample_stats["n_steps"].mean() < 25


def test_models_side_by_side_give_what_they_give_in_turn(bids):
    one, three = (
        STUDY.fit(bids, [MODEL, "no-agency"], criteria=["waic", "wbic"], draws=100, retries=0, jobs=jobs)
        for jobs in (1, 3)
    )
    assert one.comparison.equals(three.comparison) and one.parameters.equals(three.parameters)


def test_an_error_in_one_run_stops_the_others(bids):
    request, _ = make_request(STUDY, bids, MODEL)
    endless = Sampler(STUDY, request, request.models[0], tune=10**5, target_accept=0.999)
    began = time.process_time()
    with pytest.raises(ZeroDivisionError), crew_of(2, "") as crew:
        crew.side_by_side(lambda run: run(crew), [lambda _: time.sleep(0.2) or 1 / 0, endless.draws])
    assert time.process_time() - began < 3


def test_an_unconverged_fit_is_marked_in_every_output(bids, tmp_path, capsys):
    (tmp_path / "bids.csv").write_text(csv_text(bids))
    options = [f"--{name}={value}" for name, value in HOPELESS.items()]
    assert (
        main(["fit", "jiwa2021", str(tmp_path / "bids.csv"), "--out", str(tmp_path / "fit"), *options]) == 0
    )
    assert "NOT CONVERGED" in capsys.readouterr().err
    tables = {path.stem: pd.read_csv(path) for path in (tmp_path / "fit").glob("*.csv")}
    assert set(tables["parameters"]["flag"]) == set(tables["group"]["flag"]) == {"not converged"}
    assert not tables["scores"]["converged"].any() and tables["comparison"]["difference"].isna().all()
    assert json.loads((tmp_path / "fit/run.json").read_text())["converged"] is False

    sample = Sample(STUDY, bids, "1", effort=HOPELESS)
    names = ["waic-ranking", "bid-agency-p40", "shift-confidence-corr"]
    assert ["NOT CONVERGED" in sample.compute(STUDY.results[name].compute).note for name in names] == [
        True,
        False,
        True,
    ]


def test_predictive_draws_cover_the_bids_that_they_were_fitted_to(bids, fit):
    shuffled = bids.sample(frac=1, random_state=0)
    new = STUDY.replicate(shuffled, fit, MODEL, draws=200)
    low, high = new.quantile([0.05, 0.95], axis=1).to_numpy()
    assert 0.88 < shuffled["bid"][new.index].between(low, high).mean() < 0.98


@pytest.mark.parametrize("mean", [-40, -1, 2, 5.5, 60])
def test_our_truncated_normal_is_scipys(mean):
    quantiles = np.linspace(0.001, 0.999, 21)
    expected = stats.truncnorm.ppf(quantiles, -mean / 0.5, (5 - mean) / 0.5, mean, 0.5)
    np.testing.assert_allclose(truncated_normal(mean, 0.5, 0, 5, quantiles), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"starts": 5}, "no option for this study called 'starts'"),
        ({"criteria": "bic"}, "Choose from: waic, loo, wbic"),
        ({"draws": 20, "chains": 1, "criteria": "loo", "retries": 0}, "at least 25 draws"),
        ({"draws": 3}, "draws must be from 20"),
        ({"draws": 10**6, "chains": 64}, "over 2 GB"),
    ],
)
def test_bad_options_are_refused(bids, options, message):
    with pytest.raises(ownsake.InputError, match=message):
        STUDY.fit(bids, **options)


@pytest.mark.parametrize(
    ("name", "model", "changes", "expected"),
    [
        ("jiwa2021", MODEL, {}, []),
        ("jiwa2021", "probability-shifted", {}, []),
        ("jiwa2021", MODEL, {"agency": 0}, ["beta_au"]),
        ("jiwa2021", "agency-constant", {"agency": 1}, ["phi", "beta_ac"]),
        ("jiwa2021", "no-agency", {"p_win": 0.4}, ["phi", "beta_w", "beta_u"]),
        ("zhu2024", "model-1", {}, []),
        ("zhu2024", "model-4", {}, []),
        ("zhu2024", "model-2", {"left_kind": "novel", "right_kind": "novel"}, ["eta"]),
        ("zhu2024", "model-d", {}, ["alpha", "beta", "eta"]),
    ],
)
def test_what_the_trials_cannot_identify_is_named(name, model, changes, expected):
    study = ownsake.study(name)
    fit = study.fit(study.simulate(participants=3, seed=1).assign(**changes), model, criteria=[], **HOPELESS)
    assert sorted(fit.run["models"][model]["unidentified"]) == sorted(expected)


def test_an_unidentified_parameter_is_flagged_in_every_table(bids):
    fit = STUDY.fit(bids.assign(agency=0), MODEL)
    assert set(fit.parameters.query("flag == 'unidentified'")["parameter"]) == {"beta_au"}
    assert list(fit.group.query("flag != ''")["parameter"]) == ["beta_au_mean", "beta_au_sd"]
    assert "cannot identify beta_au" in fit.comparison["note"].item() and "beta_au" in fit.run["warnings"][0]


def test_someone_the_paper_would_exclude_is_named(bids):
    odd = bids.assign(confidence=bids["confidence"].mask(bids["participant"] == "sim1-02", 5))
    assert "misjudged" in STUDY.fit(odd, MODEL, **HOPELESS).run["flagged"]["sim1-02"]


@pytest.mark.parametrize(("shortfall", "length"), [(1.1, 400), (1.9, 600), (1000, 800)])
def test_a_slow_run_is_kept_and_lengthened_as_far_as_it_falls_short(bids, monkeypatch, shortfall, length):
    fit = partial(STUDY.fit, bids, "no-agency", criteria=[], draws=200)
    monkeypatch.setattr(sampling, "WORST_R_HAT", 2)
    monkeypatch.setattr(sampling, "MOST_DIVERGENT", 1)
    first = fit(retries=0)
    reached = first.run["models"]["no-agency"]["least_ess_bulk"]
    monkeypatch.setattr(sampling, "FEWEST_EFFECTIVE", shortfall * reached)
    once, longer = (each.posterior["no-agency"].posterior["phi"] for each in (first, fit(retries=1)))
    assert longer.sizes["draw"] == length and once.equals(longer[:, :200])
    assert not np.array_equal(longer[:, :200], longer[:, 200:400])


def scripted_tries(bids, monkeypatch, outcomes, **effort):
    """The efforts asked of the sampler, when each try's R-hat and whether it diverged are as given."""
    asked, sample, left = [], sampling.sample, iter(outcomes)
    now = SimpleNamespace()

    def scripted(posterior, start, effort, *others):
        if effort is not sampling.PILOT:
            asked.append((effort.draws, effort.target_accept))
            now.r_hat, now.diverged = next(left)
        return sample(posterior, start, effort, *others)

    def summary(values, *_):
        found = summarise(values)
        return found._replace(r_hat=np.full(len(values), now.r_hat), ess_bulk=found.ess_bulk + 400)

    monkeypatch.setattr(sampling, "sample", scripted)
    monkeypatch.setattr(sampling, "summarise", summary)
    monkeypatch.setattr(sampling.Draws, "diverged", property(lambda _: now.diverged))
    STUDY.fit(bids, "no-agency", criteria=[], tune=20, draws=20, retries=len(outcomes) - 1, **effort)
    return asked


@pytest.mark.parametrize(
    ("outcomes", "efforts"),
    [
        ([(1, True), (1, True), (1, False)], [(20, 0.8), (20, 0.92), (20, 0.98)]),
        ([(1.1, False), (1, False)], [(20, 0.8), (80, 0.8)]),  # too far apart to be kept
        ([(2, False), (np.nan, False), (2, False), (1, False)], [(20, 0.8), (40, 0.8), (60, 0.8), (60, 0.8)]),
        ([(1.04, False), (1.04, True), (1, False)], [(20, 0.8), (60, 0.8), (80, 0.92)]),
    ],
)
def test_each_retry_answers_what_went_wrong(bids, monkeypatch, outcomes, efforts):
    assert scripted_tries(bids, monkeypatch, outcomes) == efforts


def test_a_retry_never_takes_larger_steps(bids, monkeypatch):
    asked = scripted_tries(bids, monkeypatch, [(1, True)] * 3, target_accept=0.99)
    assert [accept for _, accept in asked] == [0.99, 0.995, 0.995]


def test_a_slow_run_stops_growing_at_the_limit_on_memory(bids, monkeypatch):
    quantities = 4 * bids["participant"].nunique() + 13
    monkeypatch.setattr(sampling, "MOST_VALUES", 4 * quantities * 100)
    assert scripted_tries(bids, monkeypatch, [(1.04, False)] * 5) == [(20, 0.8), (60, 0.8)]


@pytest.mark.parametrize("seed", [27, 33])
def test_hundreds_of_people_take_few_steps(seed):
    """In these data a short pilot strands someone at a large noise, which spoils the coordinates."""
    study = STUDY.with_design(trials_per_cell=20)
    trials = study.simulate(participants=390, seed=seed)
    fit = study.fit(trials, MODEL, criteria=[], chains=1, tune=150, draws=20, retries=0)
    assert fit.posterior[MODEL].sample_stats["n_steps"].mean() < 32
