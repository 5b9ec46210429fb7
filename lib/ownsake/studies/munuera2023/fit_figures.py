"""Figures and tables of the fitted learners: for each, a table of values and its drawing."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ownsake import stats
from ownsake.declaration import Exhibit
from ownsake.errors import NotComputableError
from ownsake.publish import planning
from ownsake.publish.drawing import BLUE, GREY, INK, MEAN, ORANGE, identity_line, panels
from ownsake.studies.munuera2023.fits import (
    FULLEST,
    best_of,
    lead_of_bonus,
    part,
    winners,
)
from ownsake.studies.munuera2023.learner import expect
from ownsake.studies.munuera2023.measures import by_condition, free_share
from ownsake.workflows.sample import Sample

OUTLOOKS = {"optimist": (BLUE, "o"), "pessimist": (ORANGE, "s")}
SHARE = "Share of free picks"


def _outlook(people: pd.DataFrame) -> pd.Series:
    return people["pessimist"].map({True: "pessimist", False: "optimist"})


def predictions(sample: Sample, experiment: str, people: pd.DataFrame) -> pd.DataFrame:
    """The test trials, with the chance of a free pick under each person's model."""
    trials = part(sample, experiment).choices
    person = people.index.get_indexer(trials["participant"])
    model = sample.study.model(FULLEST["bonus"])
    chances = expect(trials, person, model, dict(people.items()), sample.design)
    predicted = pd.Series(chances, trials.index)
    return by_condition(sample, experiment).assign(predicted=predicted)


def fitted_shares(sample: Sample, experiment: str) -> pd.DataFrame:
    people = winners(sample, experiment)
    blocks = predictions(sample, experiment, people).groupby(["participant", "level"])
    table = blocks[["free", "predicted"]].mean().dropna().reset_index()
    return table.assign(outlook=table["participant"].map(_outlook(people)))


def _dots(axes: Axes, table: pd.DataFrame, x: str, y: str, filled: bool = True) -> None:
    for outlook, (colour, marker) in OUTLOOKS.items():
        rows = table[table["outlook"] == outlook]
        face, label = (colour, outlook) if filled else ("none", None)
        axes.scatter(
            rows[x],
            rows[y],
            26,
            marker=marker,
            alpha=0.75,
            label=label,
            fc=face,
            ec=colour,
        )


def draw_fitted_shares(table: pd.DataFrame) -> Figure:
    figure, axes = panels(height=4.6)
    _dots(axes, table, "free", "predicted")
    identity_line(axes)
    axes.set(xlabel=f"{SHARE}, observed", ylabel=f"{SHARE}, fitted")
    axes.legend()
    return figure


def errors(sample: Sample) -> pd.DataFrame:
    people = winners(sample)
    table = people[["free", "bonus"]].assign(outlook=_outlook(people))
    without = best_of(sample.fit(), "^(?!.*bonus)")
    for name, models in [("error", people), ("error_without_bonus", without)]:
        fitted = predictions(sample, "1", models).groupby("participant")["predicted"]
        table[name] = fitted.mean() - table["free"]
    return table.reset_index()


def draw_errors(table: pd.DataFrame) -> Figure:
    figure, axes = panels(height=4.6)
    keen, others = table[table["bonus"]], table[~table["bonus"]]
    axes.axvline(0, color=GREY, linewidth=1)
    axes.hlines(keen["free"], keen["error"], keen["error_without_bonus"], GREY, lw=0.7)
    _dots(axes, keen, "error", "free")
    _dots(axes, keen, "error_without_bonus", "free", filled=False)
    axes.scatter(others["error"], others["free"], 26, INK, marker="x", label="no bonus")
    axes.set(xlabel="Fitted share less observed", ylabel=f"{SHARE}, observed")
    axes.locator_params(axis="x", nbins=5)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def bonuses(sample: Sample) -> pd.DataFrame:
    people = winners(sample)
    table = pd.DataFrame(
        {
            "free": free_share(sample, "1", "low"),
            "choice_bonus": best_of(sample.fit(), "bonus")["choice_bonus"],
            "in_best_model": people["bonus"],
            "outlook": _outlook(people),
        }
    )
    table = table.dropna().reset_index()
    try:
        smooth = stats.smooth(table, "choice_bonus", "free", "gaussian")
    except NotComputableError:  # the points need no R
        return table
    sample.doubts.update(["smooth"] * (not smooth.converged))
    curve = smooth.curve.rename(columns={"fitted": "choice_bonus"})
    return pd.concat([table, curve.assign(participant="smooth")], ignore_index=True)


def draw_bonuses(table: pd.DataFrame) -> Figure:
    figure, axes = panels()
    axes.axhline(0, color=GREY, linewidth=1)
    if len(curve := table[table["outlook"].isna()]):
        axes.fill_between(curve["free"], curve["low"], curve["high"], color="#E4E4E4")
        axes.plot(curve["free"], curve["choice_bonus"], color=INK)
    for kept in (True, False):
        _dots(axes, table[table["in_best_model"] == kept], "free", "choice_bonus", kept)
    axes.set(xlabel=f"{SHARE} when P = 0.5", ylabel="Fitted choice bonus (rewards)")
    axes.legend()
    return figure


def outlooks(sample: Sample) -> pd.DataFrame:
    blocks = by_condition(sample, "1").groupby(["participant", "condition"])
    people = blocks[["level", "free"]].mean().dropna().reset_index()
    people["outlook"] = people["participant"].map(_outlook(winners(sample)))
    means = []
    for (outlook, condition), rows in people.groupby(["outlook", "condition"]):
        row = {"participant": MEAN, "outlook": outlook, "condition": condition}
        row |= rows[["level", "free"]].mean().to_dict() | {
            "low": np.nan,
            "high": np.nan,
        }
        if rows["free"].nunique() > 1:
            found = stats.bootstrap_mean(rows["free"], sample.seed)
            row |= {"low": found.ci_low, "high": found.ci_high}
        means.append(row)
    return pd.concat([pd.DataFrame(means), people], ignore_index=True)


def draw_outlooks(table: pd.DataFrame) -> Figure:
    figure, axes = panels()
    axes.axhline(0.5, color=GREY, linewidth=1)
    for shift, (outlook, (colour, marker)) in zip(
        (-1, 1), OUTLOOKS.items(), strict=True
    ):
        rows = table[table["outlook"] == outlook]
        x, mean = rows["level"] + 0.012 * shift, rows["participant"] == MEAN
        axes.scatter(
            x[~mean], rows["free"][~mean], 12, colour, marker=marker, alpha=0.3, lw=0
        )
        axes.vlines(x[mean], rows["low"][mean], rows["high"][mean], colour)
        axes.plot(
            x[mean], rows["free"][mean], marker=marker, color=colour, label=outlook
        )
    axes.set(xlabel="Best chance of reward", ylabel=SHARE, ylim=(-0.03, 1.03))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def lead_of_q(sample: Sample) -> pd.DataFrame:
    sarsa, q = (best_of(sample.fit(), rule)["bic"] for rule in ("^sarsa", "^q"))
    return (sarsa - q).rename("lead").reset_index()


def bonus_or_bias(sample: Sample) -> pd.DataFrame:
    return lead_of_bonus(sample).rename("lead").reset_index()


def lead_of_zero(sample: Sample) -> pd.DataFrame:
    zero, half = (best_of(sample.fit(initial_value=at))["bic"] for at in (0, 0.5))
    return (half - zero).rename("lead").reset_index()


def draw_leads(table: pd.DataFrame, ahead: str, behind: str) -> Figure:
    figure, axes = panels(height=3.6)
    leads = table["lead"].sort_values().to_numpy()
    for side, colour, name in [(leads > 0, BLUE, ahead), (leads <= 0, ORANGE, behind)]:
        places = np.flatnonzero(side) + 1
        axes.bar(places, leads[side], color=colour, label=f"{name} fits better")
    axes.axhline(0, color=GREY, linewidth=1)
    axes.set(xlabel="People, in order", ylabel="Difference in BIC")
    axes.legend()
    return figure


def best_models(sample: Sample, experiment: str) -> pd.DataFrame:
    people = winners(sample, experiment)
    starts = {f"starting at {at:g}": people["initial_value"] == at for at in (0, 0.5)}
    table = pd.DataFrame({"people": 1, **starts}).groupby(people["model"]).sum()
    return table.sort_values("people", ascending=False, kind="stable").reset_index()


def confusion(sample: Sample) -> pd.DataFrame:
    rules = ("sarsa", "q", "pessimistic")
    models = [rule + taste for taste in ("", "-bonus") for rule in rules]
    recovery = sample.study.recover(
        models, people="priors", participants=100, repeats=1, seed=sample.seed
    )
    return recovery.confusion().reset_index()


_FITTED = (
    "Each person's share of free picks in each block of experiment {}, and what their "
    "best model gives."
)
_BEST = (
    "The models that fit people best in experiment {}, and from which starting value."
)
EXHIBITS = {
    "fig5a": Exhibit(
        _FITTED.format(1),
        partial(fitted_shares, experiment="1"),
        draw_fitted_shares,
        "1",
    ),
    "fig5b": Exhibit(
        "How far each person's best model misses their share of free picks. Where it has "
        "a bonus, a line joins it to the best model without one (open).",
        errors,
        draw_errors,
        "1",
    ),
    "fig5c": Exhibit(
        "Fitted bonus against free picks, with a smooth and its 95% band where R is at "
        "hand. Open marks: the best model has no bonus, so this is the best that has.",
        bonuses,
        draw_bonuses,
        "1",
    ),
    "fig5d": Exhibit(
        "Free picks by the outlook of each person's best model. Bars are bootstrap 95% "
        "intervals of the means.",
        outlooks,
        draw_outlooks,
        "1",
    ),
    "s1-figd": Exhibit(
        "Which of six simple learners BIC selects, for 100 people of each, drawn from the "
        "priors. The settings are ours.",
        confusion,
        planning.confusion,
        simulates=True,
    ),
    "s1-fige": Exhibit(
        "Each person's best Q-learner against their best SARSA learner.",
        lead_of_q,
        partial(draw_leads, ahead="Q-learning", behind="SARSA"),
        "1",
    ),
    "s1-figf": Exhibit(
        _FITTED.format(2),
        partial(fitted_shares, experiment="2"),
        draw_fitted_shares,
        "2+3",
    ),
    "s1-figg": Exhibit(
        "The fullest model with a choice bonus, against the same with a first-stage bias.",
        bonus_or_bias,
        partial(draw_leads, ahead="The bonus", behind="The bias"),
        "1",
    ),
    "s1-figi": Exhibit(
        "Each person's best model with values that start at 0, against that at 0.5.",
        lead_of_zero,
        partial(draw_leads, ahead="Starting at 0", behind="Starting at 0.5"),
        "1",
    ),
    "s1-tablea": Exhibit(
        _BEST.format(1), partial(best_models, experiment="1"), None, "1"
    ),
    "s1-tableb": Exhibit(
        _BEST.format(2), partial(best_models, experiment="2"), None, "2+3"
    ),
}
