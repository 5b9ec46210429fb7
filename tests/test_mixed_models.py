"""Mixed models and smooths against plain R, on examples that ship with lme4 and mgcv."""

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from ownsake import stats
from ownsake.errors import InputError, NotComputableError
from ownsake.stats import mixed, r

needs_r = pytest.mark.skipif(
    not (shutil.which("Rscript") and importlib.util.find_spec("pymer4")), reason="R or pymer4 is absent"
)
# R fits every row as it is, unscaled, and with `gam` where we use `bam`.
PLAIN_R = """
library(lme4); library(emmeans); library(mgcv)
options(warn = 2); careful <- glmerControl("bobyqa", tolPwrss = 1e-10)
keep <- function(x, name) write.csv(as.data.frame(x), paste0(name, ".csv"), row.names = FALSE)
d <- subset(VerbAgg, as.integer(id) <= 40)
d <- with(d, data.frame(participant = id, y = as.integer(r2 == "Y"), btype, own = as.integer(situ == "self")))
keep(d, "anger")
m <- glmer(y ~ btype * own + (1 + own | participant), d, binomial, careful)
keep(anova(update(m, . ~ . - btype:own), m), "interaction")
keep(emmeans(m, c("btype", "own"), at = list(own = c(0, 0.5))), "means")
keep(test(emtrends(m, "btype", var = "own")), "trends")
keep(pairs(emtrends(m, "btype", var = "own"), adjust = "tukey"), "pairs_of_trends")
keep(pairs(emmeans(m, "btype"), adjust = "tukey"), "pairs")
line <- glmer(y ~ own + (1 + own | participant), d, binomial, careful)
keep(cbind(fixef(line), as.matrix(vcov(line))), "line")

keep(with(cbpp, data.frame(participant = herd, period = letters[period], incidence, size)), "herds")
keep(coef(summary(glmer(cbind(incidence, size - incidence) ~ period - 1 + (1 | herd), cbpp, binomial))), "periods")

d <- with(sleepstudy, data.frame(participant = Subject, Reaction, Days))
keep(d, "sleep")
m <- lmerTest::lmer(Reaction ~ Days + (Days | participant), d)
keep(coef(summary(m)), "sleep_terms")
keep(coef(summary(lmer(Reaction ~ Days + (Days || participant), d))), "sleep_apart")
keep(anova(lmer(Reaction ~ 1 + (Days | participant), d), m), "sleep_test")

curve <- function(m, d, name, ...) {
  new <- data.frame(x2 = seq(min(d$x2), max(d$x2), length = 50), participant = d$participant[1])
  keep(d, name); keep(summary(m)$s.table, paste0(name, "_test"))
  keep(predict(m, new, se.fit = TRUE, ...), paste0(name, "_curve")); keep(coef(m), paste0(name, "_terms"))
}
set.seed(1)
d <- transform(gamSim(1, 200, verbose = FALSE), participant = factor(1:200))
curve(gam(y ~ s(x2, bs = "ts"), data = d, method = "REML"), d, "wave")
d <- transform(gamSim(6, 800, verbose = FALSE), participant = fac, x2 = round(x2 * 30))
d$y <- rbinom(800, 1, plogis((d$f - mean(d$f)) / 5))
m <- gam(y ~ s(x2, bs = "ts") + s(participant, bs = "re"), binomial, d, method = "REML")
curve(m, d, "groups", exclude = "s(participant)")
"""
FORMULA = "y ~ btype * own + (1 + own | participant)"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("r")
    subprocess.run(["Rscript", "-"], input=PLAIN_R, text=True, cwd=folder, check=True, capture_output=True)
    return {path.stem: pd.read_csv(path) for path in folder.glob("*.csv")}


@pytest.fixture(scope="module")
def anger(plain):
    return stats.mixed_model(FORMULA, plain["anger"])


@needs_r
def test_a_likelihood_ratio_test_of_shares_is_that_of_the_rows(plain, anger):
    found, expected = anger.test("btype:own"), plain["interaction"].iloc[1]
    assert len(anger.rows) == len(plain["anger"]) / 4 and anger.converged and found.n == 40
    assert_allclose([found.value, found.df1, found.p], expected[["Chisq", "Df", "Pr(>Chisq)"]], atol=2e-3)


@needs_r
def test_means_trends_and_tukey_contrasts(plain, anger):
    means = anger.means("btype", own=[0, 0.5])
    assert list(means.index) == list(zip(plain["means"]["btype"], plain["means"]["own"], strict=True))
    expected = plain["means"][["emmean", "SE", "asymp.LCL", "asymp.UCL"]]
    assert_allclose(means[["estimate", "se", "low", "high"]], expected, atol=3e-3)
    assert_allclose(anger.means("own", "btype").loc[0], means.xs(0, level="own"), atol=1e-9)
    for name, found in {
        "trends": anger.trends("own", by="btype"),
        "pairs": anger.contrasts("btype"),
        "pairs_of_trends": anger.contrasts("btype", trend="own"),
    }.items():
        assert list(found.index) == list(plain[name].iloc[:, 0])
        assert_allclose(found[["estimate", "se", "ratio", "p"]], plain[name].iloc[:, [1, 2, 4, 5]], atol=5e-3)


@needs_r
@pytest.mark.parametrize(("scale", "origin"), [(1, 0), (1000, 0), (0.001, 0), (1, 2000)])
def test_the_scale_and_origin_of_a_predictor_change_only_the_units(plain, scale, origin):
    table = plain["anger"].assign(own=plain["anger"]["own"] * scale + origin)
    model = stats.mixed_model("y ~ own + (1 + own | participant)", table)
    (intercept, slope), covariance = plain["line"].iloc[:, 0], plain["line"].iloc[:, 1:].to_numpy()
    assert model.converged
    assert model.trends("own").iloc[0]["estimate"] * scale == pytest.approx(slope, rel=2e-3)
    gradient, found = np.array([-1 / slope, intercept / slope**2]), model.crossing("own")
    expected = -intercept / slope + 1.96 * np.sqrt(gradient @ covariance @ gradient) * np.array([0, -1, 1])
    assert_allclose(
        (np.array([found.value, found.ci_low, found.ci_high]) - origin) / scale, expected, atol=3e-3
    )


@needs_r
def test_the_example_of_glmer_with_every_default(plain):
    cattle = plain["herds"].loc[plain["herds"].index.repeat(plain["herds"]["size"])]
    cattle = cattle.assign(ill=cattle.groupby(level=0).cumcount() < cattle["incidence"])
    found = stats.mixed_model("ill ~ period + (1 | participant)", cattle).means("period")
    assert_allclose(found[["estimate", "se"]], plain["periods"].iloc[:, :2], atol=5e-3)


@needs_r
def test_a_gaussian_model(plain):
    model = stats.mixed_model("Reaction ~ Days + (Days | participant)", plain["sleep"], "gaussian")
    found, expected = model.wald(model.trends("Days").iloc[0], "trend"), plain["sleep_terms"].iloc[1]
    assert_allclose([found.effect, found.df1, found.value, found.p], expected.iloc[[0, 2, 3, 4]], rtol=2e-3)
    assert model.test("Days").value == pytest.approx(plain["sleep_test"]["Chisq"][1], rel=1e-4)


@needs_r
def test_a_predictor_is_not_centred_where_that_would_change_the_model(plain):
    model = stats.mixed_model("Reaction ~ Days + (Days || participant)", plain["sleep"], "gaussian")
    assert model.trends("Days")["se"].item() == pytest.approx(plain["sleep_apart"].iloc[1, 1], rel=1e-4)


@pytest.fixture(scope="module")
def uneven():
    """Eight people who differ in slope, and whose trials mostly have x = 0."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"participant": np.arange(3200) % 8, "kind": rng.choice(["a", "b"], 3200)})
    table["x"] = rng.choice([0, 1, 5], 3200, p=[0.8, 0.1, 0.1])
    slopes, levels = rng.normal(0.3, 0.2, (2, 8))[:, table["participant"]]
    table["z"] = levels + slopes * table["x"] + (table["kind"] == "b") + rng.normal(size=3200)
    return table.assign(y=table["z"] > 1)


@needs_r
def test_thousands_of_rows_of_eight_people_still_have_seven_degrees_of_freedom(uneven):
    model = stats.mixed_model("z ~ x + (x | participant)", uneven, "gaussian")
    assert model.trends("x")["df"].item() == pytest.approx(7, abs=0.1)


@needs_r
def test_a_covariate_is_held_at_the_mean_of_the_trials_and_its_levels_keep_their_units(uneven):
    model = stats.mixed_model("y ~ kind + x + (1 | participant)", uneven)
    assert_allclose(model.means("kind"), model.means("kind", x=[uneven["x"].mean()]))
    by_level = model.means("x")["estimate"]
    assert list(by_level.index) == [0, 1, 5] and by_level.is_monotonic_increasing
    assert_allclose(model.means(x=[5, 0, 5])["estimate"], by_level[[5, 0]])
    assert model.contrasts("x").loc["1 - 5", "estimate"] == pytest.approx(by_level[1] - by_level[5])


@needs_r
@pytest.mark.parametrize("name", ["df", "next", "p.win", "_kind", "n_trials", "`kind (of cue)`"])
def test_names_and_levels_that_mean_something_to_r(uneven, name):
    usual = stats.mixed_model("y ~ kind + (1 | participant)", uneven).contrasts("kind")
    table = uneven.assign(**{name.strip("`"): pd.Categorical(uneven["kind"].map({"a": 9, "b": 10}))})
    found = stats.mixed_model(f"y ~ {name} + (1 | participant)", table).contrasts(name.strip("`"))
    assert list(found.index) == ["9 - 10"]
    assert_allclose(found, usual)


@needs_r
def test_a_users_own_settings_in_r_change_nothing_and_are_kept(uneven):
    def results():
        model = stats.mixed_model("y ~ kind + (1 | participant)", uneven)
        return [
            model.test("kind").direction,
            *model.means("kind")["low"],
            stats.smooth(uneven, "y", "x").test.p,
        ]

    usual = results()
    with r.session("base") as session:
        run = session.objects.r
    run("summary <- c <- 0; before <- options(contrasts = c('contr.sum', 'contr.poly'))")
    run("emmeans::emm_options(emmeans = list(level = 0.5))")
    try:
        assert results() == usual and run("getOption('contrasts')")[0] == "contr.sum"
    finally:
        run("options(before); options(emmeans = NULL); rm(summary, c, before)")


@needs_r
def test_ctrl_c_stops_r_and_is_not_taken_for_a_failed_fit():
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt), r.session("base") as session:
        threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
        session.function("local({ end <- Sys.time() + 20; while (Sys.time() < end) sum(runif(1000)) })")
    assert time.monotonic() - began < 20
    with r.session("base") as session:
        assert session.function("sum")(1, 2)[0] == 3


@needs_r
@pytest.mark.parametrize("term", ["btype", "own", "btype * own", "age", "1"])
def test_only_a_term_that_can_be_dropped_alone_is_tested(anger, term):
    with pytest.raises(InputError, match=r"part of an interaction|not a fixed term"):
        anger.test(term)


@needs_r
def test_a_failed_fit_is_refitted_or_else_flagged(plain, anger, monkeypatch, capfd):
    monkeypatch.setattr(mixed, "MOST_STEPS", 15)
    refitted = stats.mixed_model(FORMULA, plain["anger"])
    assert refitted.converged and refitted.fit.log_likelihood == pytest.approx(anger.fit.log_likelihood)
    monkeypatch.setattr(mixed, "OPTIMISERS", mixed.OPTIMISERS[:2])
    failed = stats.mixed_model(FORMULA, plain["anger"])
    results = [failed.test("btype:own"), failed.wald(failed.trends("own").iloc[0], "trend")]
    assert not failed.converged and all("NOT CONVERGED: lme4 says" in found.note for found in results)
    assert capfd.readouterr() == ("", "")


@needs_r
@pytest.mark.parametrize(("rows", "predictors", "family"), [(10_020, 1, "gaussian"), (600, 21, "binomial")])
def test_a_large_model_is_checked_like_a_small_one(rows, predictors, family, monkeypatch):
    rng, names = np.random.default_rng(5), [f"x{number}" for number in range(predictors)]
    table = pd.DataFrame(rng.normal(size=(rows, predictors)), columns=names)
    table["participant"] = np.arange(rows) % 20
    latent = rng.normal(size=20)[table["participant"]] + table["x0"] + rng.normal(size=rows)
    table["y"] = latent if family == "gaussian" else latent > 0
    control = r.Session.function
    # An optimiser that stops far too soon, and says that all is well.
    hasty = "function(..., optCtrl) lme4::{}(..., optCtrl = list(rhobeg = 0.2, rhoend = 0.19))"
    monkeypatch.setattr(
        r.Session,
        "function",
        lambda self, code: control(self, hasty.format(code[6:]) if code.endswith("merControl") else code),
    )
    monkeypatch.setattr(mixed, "OPTIMISERS", ("bobyqa",))
    model = stats.mixed_model(f"y ~ {' + '.join(names)} + (1 | participant)", table, family)
    assert not model.converged and "max|grad|" in model.note


@needs_r
def test_a_gradient_that_only_just_fails_is_no_failure_if_optimisers_agree(uneven, monkeypatch):
    usual, control = stats.mixed_model("y ~ x + (1 | participant)", uneven), r.Session.function
    strict = "function(...) lme4::glmerControl(..., check.conv.grad = lme4::.makeCC('warning', 1e-14))"
    monkeypatch.setattr(
        r.Session, "function", lambda self, code: control(self, code.replace("lme4::glmerControl", strict))
    )
    model = stats.mixed_model("y ~ x + (1 | participant)", uneven)
    assert model.converged and model.note.endswith("optimisers agree on the estimates")
    assert_allclose(model.fit.coefficients, usual.fit.coefficients, atol=1e-3)


@needs_r
def test_a_cell_of_all_ones_leaves_the_likelihood_ratio_standing():
    rng = np.random.default_rng(3)
    table = pd.DataFrame({"participant": np.arange(1200) // 40, "x": rng.integers(2, size=1200)})
    table["y"] = rng.random(1200) > table["x"] * rng.uniform(0, 0.1, 30)[table["participant"]] ** 0.8
    found = stats.mixed_model("y ~ x + (1 | participant)", table).test("x")
    # In the limit, the rows of all ones add nothing to the larger model's log likelihood.
    rest = stats.mixed_model("y ~ 1 + (1 | participant)", table[table["x"] == 1])
    smaller = stats.mixed_model("y ~ x - x + (1 | participant)", table)
    assert found.value == pytest.approx(2 * (rest.fit.log_likelihood - smaller.fit.log_likelihood), abs=0.01)
    assert "NOT CONVERGED" not in found.note and found.direction < 0


@needs_r
def test_a_singular_fit_says_so_from_any_thread():
    alike = pd.DataFrame(
        {
            "participant": np.arange(40) // 8,
            "x": [0, 1] * 20,
            "y": [0, 1, 0, 1, 0, 1, 1, 0] * 4 + [0, 1, 0, 1, 1, 1, 1, 0],
        }
    )
    with ThreadPoolExecutor(2) as threads:
        tests = threads.map(lambda _: stats.mixed_model("y ~ x + (1 | participant)", alike).test("x"), "ab")
    assert [found.note for found in tests] == ["lme4 says: boundary (singular) fit"] * 2


@needs_r
def test_a_smooth_of_independent_rows(plain):
    found, (middle, error) = (
        stats.smooth(plain["wave"], "y", "x2", "gaussian"),
        plain["wave_curve"].T.to_numpy(),
    )
    assert_allclose([found.test.effect, found.test.value], plain["wave_test"].loc[0, ["edf", "F"]], rtol=1e-3)
    band = [middle, middle - 1.96 * error, middle + 1.96 * error]
    assert_allclose(found.curve[["fitted", "low", "high"]].T, band, atol=5e-3)


@needs_r
def test_a_binomial_smooth_with_random_intercepts(plain):
    found, (middle, error) = stats.smooth(plain["groups"], "y", "x2"), plain["groups_curve"].T.to_numpy()
    assert_allclose(
        [found.test.effect, found.test.value], plain["groups_test"].loc[0, ["edf", "Chi.sq"]], rtol=0.03
    )
    log_odds = np.add.outer([middle, middle - 1.96 * error], plain["groups_terms"].to_numpy()[-4:, 0])
    assert_allclose(found.curve[["fitted", "low"]].T, (1 / (1 + np.exp(-log_odds))).mean(axis=2), atol=0.01)


@needs_r
def test_a_smooth_of_a_perfect_step_is_flagged(capfd):
    step = pd.DataFrame({"participant": range(40), "x": range(40), "y": [0] * 20 + [1] * 20})
    found = stats.smooth(step, "y", "x")
    assert not found.converged and found.test.note.startswith("NOT CONVERGED: mgcv says")
    assert capfd.readouterr() == ("", "")


@needs_r
def test_a_smooth_shrinks_to_flat_however_people_slope():
    rows = pd.MultiIndex.from_product([range(8), range(9)], names=["participant", "x"]).to_frame(index=False)
    noise = np.tile(np.random.default_rng(0).normal(size=36), 2)
    rows["y"] = np.repeat([1, -1], 36) * (rows["x"] + noise)
    found = stats.smooth(rows, "y", "x", "gaussian", slopes=True)
    assert found.test.effect < 0.01 and np.ptp(found.curve["fitted"]) < 0.01


@needs_r
@pytest.mark.parametrize(
    ("formula", "change", "error", "words"),
    [
        (FORMULA, {"participant": "a"}, NotComputableError, "at least 3 people"),
        (FORMULA, {"y": 1}, NotComputableError, "more than one value of 'y'"),
        (FORMULA, {"y": lambda t: 2 * t["y"]}, InputError, "1 or 0"),
        (
            "y ~ own + twin + (1 | participant)",
            {"twin": lambda t: t["own"]},
            NotComputableError,
            "rank deficient",
        ),
        (FORMULA, {"y": lambda t: t["btype"]}, InputError, "must be a number"),
        (FORMULA, {"own": lambda t: t["own"].replace(1, np.inf)}, InputError, "infinite"),
        ("y ~ I(own - 1) + (1 | participant)", {}, InputError, "no function"),
        ("y ~ age + (1 | participant)", {}, InputError, "no column called 'age'"),
    ],
)
def test_what_cannot_be_fitted_is_explained(plain, formula, change, error, words):
    with pytest.raises(error, match=words):
        stats.mixed_model(formula, plain["anger"].assign(**change))


WITHOUT_R = """
import sys
import pandas as pd
from ownsake import stats
from ownsake.errors import NotComputableError
assert not {"rpy2", "pymer4"} & set(sys.modules)
sys.modules.update(dict.fromkeys(sys.argv[1:]))
table = pd.DataFrame({"participant": list("abc") * 4, "x": range(12), "y": [0, 1] * 6})
try:
    stats.mixed_model("y ~ x + (1 | participant)", table)
except NotComputableError as reason:
    print(reason)
"""


@pytest.mark.parametrize("absent", ["R", "rpy2", "pymer4"])
def test_without_r_a_model_says_how_to_get_it(absent, tmp_path):
    nowhere = {"PATH": str(tmp_path), "R_HOME": str(tmp_path)} if absent == "R" else {}
    run = subprocess.run(
        [sys.executable, "-c", WITHOUT_R, absent], env=os.environ | nowhere, capture_output=True, text=True
    )
    assert "`./run` installs them all" in run.stdout and not run.stderr
