import io
import json
import subprocess
import sys
import time

import pandas as pd
import pytest

import ownsake
from ownsake.cli import main
from ownsake.progress import progress

HEADER = "participant,trial,cost,informative\n"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command):
    return main(command.split())


def test_the_verbs_give_what_python_gives(bennett):
    assert run("simulate bennett2016 --out t.csv --participants 6 --seed 2") == 0
    assert run("fit bennett2016 t.csv --out fit --seed 1 --jobs 2") == 0
    assert run("analyse bennett2016 t.csv --out r.csv") == 0
    trials = bennett.simulate(participants=6, seed=2)
    pd.testing.assert_frame_equal(pd.read_csv("fit/comparison.csv"), bennett.fit(trials, seed=1).comparison)
    pd.testing.assert_series_equal(pd.read_csv("r.csv")["value"], bennett.analyse(trials)["value"])


def test_mappings_and_design_reach_the_fit(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(
        "subj;trial;cost;key\n" + "".join(f"01;{n};30;{'fj'[n % 2]}\n" for n in range(6))
    )
    options = (
        "--column participant=subj --column informative=key --value informative:f=1 --value informative:j=0"
    )
    assert run(f"fit bennett2016 t.csv --out fit {options} --design prize=50 --model up --fix epsilon=0") == 0
    record = json.loads((tmp_path / "fit/run.json").read_text())
    assert (record["design"]["prize"], record["fixed"], record["source"]) == (50, {"epsilon": 0}, "user")
    assert list(record["input"]["files"]) == ["t.csv"] and list(record["models"]) == ["up"]
    assert "Read 6 trials" in capsys.readouterr().err


@pytest.mark.parametrize("verb", ["fit", "analyse", "read"])
@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("participant,trial,cost\na,1,0\n", "bad.csv, row 1: there is no column 'informative'"),
        (HEADER + "a,1,0,7\n", "bad.csv, row 2, column 'informative'"),
        (HEADER + "a,1,0,1\na,1,0,1\n", "bad.csv, row 3, column 'trial'"),
        ("", "bad.csv, row 1"),
    ],
)
def test_bad_input_gives_one_message_and_no_output(tmp_path, capsys, verb, text, place):
    (tmp_path / "bad.csv").write_text(text)
    assert run(f"{verb} bennett2016 bad.csv --out out") == 2
    printed = capsys.readouterr()
    assert place in printed.err and printed.err.count("\n") == 1 and not printed.out
    assert [path.name for path in tmp_path.iterdir()] == ["bad.csv"]


@pytest.mark.parametrize(
    "command", ["analyse bennett2016 scores.csv --out scores.csv", "fit bennett2016 . --out ."]
)
def test_an_input_is_never_overwritten(tmp_path, command):
    (tmp_path / "scores.csv").write_text(text := HEADER + "a,1,0,1\n")
    assert run(command) == 2
    assert (tmp_path / "scores.csv").read_text() == text


def test_a_fit_that_cannot_be_written_whole_changes_nothing(tmp_path):
    run("simulate bennett2016 --out t.csv --participants 2")
    (tmp_path / "fit/run.json").mkdir(parents=True)
    (tmp_path / "fit/scores.csv").write_text("earlier")
    assert run("fit bennett2016 t.csv --out fit") == 2
    assert sorted(path.name for path in (tmp_path / "fit").iterdir()) == ["run.json", "scores.csv"]
    assert (tmp_path / "fit/scores.csv").read_text() == "earlier"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import ownsake.cli", {"numpy", "pandas"}),
        (
            "import ownsake; s = ownsake.study('bennett2016'); s.fit(s.simulate())",
            {"scipy.stats", "scipy.optimize", "matplotlib", "rpy2"},
        ),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, unwanted):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True
    )
    assert not unwanted & set(loaded.split())


@pytest.mark.parametrize("watched", [True, False])
def test_long_work_shows_a_bar_on_a_terminal(monkeypatch, watched):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
    screen.isatty = lambda: watched
    for _ in progress(range(2), "counting"):
        time.sleep(0.6 * watched)
    assert ("counting" in screen.getvalue()) == watched


def test_a_study_with_published_trials_needs_no_path(real_data, capsys):
    real_data("nussenbaum2024")
    model = ownsake.study("nussenbaum2024").models[0].name
    assert run(f"fit nussenbaum2024 --out fit --model {model} --starts 1 --jobs 1") == 0
    fit = ownsake.load_fit("fit")
    assert (fit.run["source"], len(fit.scores)) == ("real", 92)
    assert run("fit bennett2016 --out fit") == 2 and "Give the PATH" in capsys.readouterr().err


def test_a_fit_of_48_models_is_told_briefly_and_opens_again(capsys):
    run("simulate munuera2023 --out t.csv --participants 3 --seed 1")
    assert run("fit munuera2023 --out fit --starts 1 --jobs 1 t.csv") == 0
    printed, fit = capsys.readouterr(), ownsake.load_fit("fit")
    assert "and 38 more in comparison.csv" in printed.out and fit.families["family"][0] in printed.out
    assert len((printed.out + printed.err).splitlines()) < 50 and len(fit.selection) == 48


def test_a_study_with_no_tests_writes_no_empty_table(tmp_path, capsys):
    assert main(["analyse", "nussenbaum2024", "--out", str(tmp_path / "results.csv")]) == 2
    assert "none of the tests" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_analyse_says_why_results_were_not_computed_and_how_many(capsys):
    run("simulate bennett2016 --out t.csv --participants 8 --seed 1")
    pd.read_csv("t.csv").drop(columns="block").to_csv("t.csv", index=False)
    assert run("analyse bennett2016 --out results.csv t.csv") == 0
    lacking = pd.read_csv("results.csv")["note"].str.contains("needs the column 'block'", na=False).sum()
    assert lacking and f"Not computed ({lacking}): needs the column 'block'" in capsys.readouterr().err
