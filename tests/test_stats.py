import pickle
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from ownsake import stats
from ownsake.errors import NotComputableError


def long_table(values, *factors):
    index = pd.MultiIndex.from_product(map(range, values.shape), names=["participant", *factors])
    return pd.Series(values.ravel(), index, name="y").reset_index()


@pytest.mark.parametrize("seed", range(4))
def test_pairs_are_matched_by_person_in_any_order(seed):
    first, second = pd.Series({"A": 1, "B": 6, "C": 4}), pd.Series({"A": 5, "B": 2, "C": 3})
    test = stats.paired_t(
        first.sample(frac=1, random_state=seed), second.sample(frac=1, random_state=seed + 9)
    )
    assert (test.value, test.p) == pytest.approx((0.143, 0.899), abs=5e-4)


def test_both_kinds_of_d_are_named_and_power_uses_d_z():
    test = stats.paired_t(pd.Series([2, 3, 5, 5, 7, 7]), pd.Series([1, 2, 3, 4, 5, 6]))
    assert test.value == pytest.approx(6.325, abs=5e-4)
    assert test.effects == pytest.approx({"d_z": 2.582, "d_av": 0.681}, abs=5e-4)
    expected = scipy.stats.nct.sf(scipy.stats.t.ppf(0.975, 5), 5, test.value)
    assert stats.paired_power(test) == pytest.approx(expected, abs=1e-6)


def test_an_absent_cell_and_a_nan_give_the_same_anova():
    table = long_table(np.random.default_rng(0).normal(size=(4, 3)), "level")
    blank = table.assign(y=table["y"].mask(table.index == 4))
    before = blank.copy()
    absent, nan, without = (
        stats.rm_anova(stats.cell_means(rows, "y", ["level"]), "level")
        for rows in (table.drop(4), blank, table[table["participant"] != 1])
    )
    assert absent == nan and absent.value == without.value and absent.n == 3
    assert "left out for a missing value: 1" in absent.note
    pd.testing.assert_frame_equal(blank, before)


def test_holm_leaves_nan_out_of_the_family():
    np.testing.assert_allclose(stats.holm([0.04, 0.01, 0.03]), [0.06, 0.03, 0.06])
    np.testing.assert_allclose(stats.holm([0.04, np.nan, 0.01, 0.03]), [0.06, np.nan, 0.03, 0.06])


def test_sphericity_of_an_interaction():
    values = np.random.default_rng(0).standard_normal((40, 4, 7))
    values += 2 * np.random.default_rng(1).standard_normal((40, 4, 1))
    test = stats.rm_anova(stats.cell_means(long_table(values, "a", "b"), "y", ["a", "b"]), "a", "b")
    assert test.effects["sphericity epsilon"] == pytest.approx(0.676, abs=5e-4)
    assert (test.df1, test.df2) == pytest.approx((18 * 0.676, 18 * 39 * 0.676), rel=1e-3)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_anova_and_signed_rank_match_r(tmp_path):
    values = np.random.default_rng(2).normal(size=(12, 3, 4)) + np.arange(4) / 4
    table = long_table(values, "a", "b")
    table.to_csv(tmp_path / "table.csv", index=False)
    script = """d <- read.csv('table.csv'); for (f in c('participant', 'a', 'b')) d[[f]] <- factor(d[[f]])
        s <- summary(aov(y ~ a * b + Error(participant / (a * b)), d))
        for (e in 2:4) cat(format(unlist(s[[e]][[1]][1, 4:5]), digits = 12), '')
        cat(format(wilcox.test(round(d$y, 1), exact = FALSE, correct = FALSE)$p.value, digits = 12))"""
    printed = subprocess.run(
        ["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    cells = stats.cell_means(table, "y", ["a", "b"])
    tests = [stats.rm_anova(cells, *effect, correct=False) for effect in ("a", "b", "ab")]
    ours = [number for test in tests for number in (test.value, test.p)] + [
        stats.signed_rank(table["y"].round(1)).p
    ]
    np.testing.assert_allclose(ours, np.array(printed.stdout.split(), float), rtol=1e-8)


def test_z_keeps_its_sign_and_has_its_known_maximum():
    values = pd.Series(np.arange(1.0, 41))
    assert [stats.signed_rank(sign * values).value for sign in (1, -1)] == pytest.approx(
        [5.511, -5.511], abs=5e-4
    )


@pytest.mark.parametrize(
    "test",
    [
        lambda: stats.one_sample_t(pd.Series([1.0])),
        lambda: stats.one_sample_t(pd.Series([0.3, 0.1 + 0.2, 0.3])),
        lambda: stats.signed_rank(pd.Series([0.0, 0, 0])),
        lambda: stats.correlation(pd.Series([1.0, 2, 3]), pd.Series([1.0, 1, 1]), "spearman"),
        lambda: stats.rm_anova(stats.cell_means(long_table(np.ones((3, 2)), "a"), "y", ["a"]), "a"),
        lambda: stats.rm_anova(stats.cell_means(long_table(np.eye(3)[:, :1], "a"), "y", ["a"]), "a"),
    ],
)
def test_a_test_with_nothing_to_go_on_says_so(test):
    with pytest.raises(NotComputableError):
        test()


def test_a_statistic_equals_its_copy_from_a_worker_and_no_other():
    found = stats.Statistic("mean", 0.5, effects={"SD": np.nan})
    assert found == pickle.loads(pickle.dumps(found))
    assert found not in (replace(found, p=0.1), replace(found, value=np.nan), replace(found, effects={}), 0.5)
