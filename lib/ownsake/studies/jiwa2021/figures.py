"""The paper's figures and table: for each, a table of values from a sample, and a drawing of that table."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Wedge

from ownsake.declaration import Exhibit
from ownsake.publish.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    Point,
    arrow,
    box,
    canvas,
    label,
    means_over_people,
    panels,
    with_means,
)
from ownsake.studies.jiwa2021.results import FACTORS
from ownsake.studies.jiwa2021.task import Design
from ownsake.workflows.sample import Sample

WINNER = "agency-uncertainty"
CONDITIONS = [(1, "Approved", BLUE, "o"), (0, "Vetoed", ORANGE, "s")]
SYMBOLS = {
    "phi": "φ",
    "beta_w": "β win",
    "beta_u": "β unc.",
    "beta_au": "β agency\n× unc.",
    "sigma": "σ",
}


def screens(design: Design) -> pd.DataFrame:
    rows = [
        ("Choose", "one of three wheels\nwith the same odds"),
        ("Approval\nor veto", "half the time, the computer\nswaps it for another"),
        ("Confidence", "from sure loss to sure win"),
        ("Bid", f"{design.lowest_bid} to {design.highest_bid} points to see the spin"),
        ("Outcome", "shown if the bid meets\na random price"),
    ]
    return pd.DataFrame(rows, columns=["screen", "shows"])


def _wheel(
    axes: Axes, centre: Point, turn: int, colours: tuple[str, str] = (BLUE, ORANGE)
) -> None:
    for segment, wins in enumerate([1, 0, 1, 1, 0, 1, 0, 1, 1, 0]):
        axes.add_patch(
            Wedge(
                centre,
                3.4,
                turn + 36 * segment,
                turn + 36 * segment + 36,
                color=colours[1 - wins],
                linewidth=0,
            )
        )


def draw_screens(table: pd.DataFrame) -> Figure:
    figure, axes = canvas(62)
    arrow(axes, (2, 61), (2, 1))
    for y, row in zip(range(56, 0, -12), table.itertuples(), strict=True):
        box(axes, (16, y), (22, 10), row.screen, GREY)
        label(axes, (29, y), row.shows, ha="left")
    for y, picked in [(56, 0), (44, 2)]:
        for place in range(3):
            _wheel(axes, (76 + 9.5 * place, y), 120 * place)
        axes.add_patch(
            Circle(
                (76 + 9.5 * picked, y),
                4.3,
                fill=False,
                color=GREEN,
                linewidth=2,
                clip_on=False,
            )
        )
    for y, mark in [(32, 88), (20, 81)]:
        axes.plot([74, 98], [y, y], color=GREY)
        axes.plot(mark, y, "v", color=BLUE)
    _wheel(axes, (78, 8), 240)
    label(axes, (86, 8), "or")
    _wheel(axes, (94, 8), 0, (GREY, GREY))
    return figure


def cell_means(sample: Sample, measure: str) -> pd.DataFrame:
    sample.require(measure)
    people = sample.trials.groupby([*FACTORS, "participant"])[measure].mean()
    return with_means(people.rename("value").reset_index(), "value", FACTORS)


def draw_cell_means(table: pd.DataFrame, name: str) -> Figure:
    figure, axes = panels()
    for agency, condition, colour, marker in CONDITIONS:
        rows = table[table["agency"] == agency]
        rows = rows.assign(place=rows["p_win"] + 0.03 * (agency - 0.5))
        means_over_people(
            axes, rows, "place", "value", colour, 0.009, label=condition, marker=marker
        )
    axes.set(xlabel="Chance of winning", ylabel=name, xticks=table["p_win"].unique())
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def waic_table(sample: Sample) -> pd.DataFrame:
    names = {
        "model": "model",
        "value": "WAIC",
        "difference": "behind the best",
        "difference_error": "its standard error",
    }
    return sample.fit().comparison[list(names)].rename(columns=names)


def predictive_check(sample: Sample) -> pd.DataFrame:
    """Mean bids by condition and the spread of all bids, in the data and in 500 posterior predictive draws."""
    new = sample.study.replicate(sample.trials, sample.fit(), WINNER, seed=sample.seed)
    rows = sample.trials.loc[new.index]
    bids = new.assign(observed=rows["bid"])
    edges = np.linspace(sample.design.lowest_bid, sample.design.highest_bid, 11)
    spread = bids.apply(
        lambda column: np.histogram(column.round(9), edges)[0] / len(column)
    )
    parts = {
        "mean": bids.groupby([rows[name] for name in FACTORS]).mean(),
        "spread": spread.set_axis(pd.Index((edges[1:] + edges[:-1]) / 2, name="bid")),
    }
    return pd.concat(
        part[["observed"]]
        .assign(
            panel=panel,
            low=part[new.columns].quantile(0.025, axis=1),
            high=part[new.columns].quantile(0.975, axis=1),
        )
        .reset_index()
        for panel, part in parts.items()
    )


def draw_predictive_check(table: pd.DataFrame) -> Figure:
    figure, (left, right) = panels(2, height=3.8)
    for agency, condition, colour, marker in CONDITIONS:
        rows = table[table["agency"] == agency]
        left.fill_between(
            rows["p_win"],
            rows["low"],
            rows["high"],
            color=colour,
            alpha=0.25,
            linewidth=0,
        )
        left.plot(
            rows["p_win"], rows["observed"], marker, color=colour, label=condition
        )
    left.set(
        xlabel="Chance of winning",
        ylabel="Mean bid (points)",
        xticks=table["p_win"].dropna().unique(),
    )
    rows = table[table["panel"] == "spread"]
    right.fill_between(
        rows["bid"], rows["low"], rows["high"], color=GREY, alpha=0.4, linewidth=0
    )
    right.plot(rows["bid"], rows["observed"], "o", color="black", markersize=4)
    right.set(xlabel="Bid (points)", ylabel="Share of bids")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def estimates(sample: Sample) -> pd.DataFrame:
    fit, columns = sample.fit(), ["parameter", "estimate", "low", "high"]
    people = fit.parameters[fit.parameters["model"] == WINNER][
        ["participant", *columns]
    ]
    group = pd.DataFrame(fit.group).query(
        "model == @WINNER and parameter.str.endswith('_mean')"
    )
    return pd.concat([group[columns].assign(participant="population"), people])


def draw_estimates(table: pd.DataFrame) -> Figure:
    figure, axes = panels()
    axes.axhline(0, color=GREY, linewidth=1)
    for place, name in enumerate(SYMBOLS):
        people, group = (
            table[table["parameter"] == name],
            table[table["parameter"] == f"{name}_mean"],
        )
        axes.scatter(
            place + np.linspace(-0.3, 0.05, len(people)),
            people["estimate"],
            s=12,
            color=BLUE,
            alpha=0.5,
            linewidths=0,
        )
        reach = [group["estimate"] - group["low"], group["high"] - group["estimate"]]
        axes.errorbar(
            [place + 0.2] * len(group),
            group["estimate"],
            reach,
            fmt="o",
            color=ORANGE,
            capsize=3,
        )
    axes.set(
        xticks=range(len(SYMBOLS)),
        xticklabels=SYMBOLS.values(),
        ylabel="Estimate (points)",
    )
    return figure


MEANS = "Means with standard errors; each faint dot is a person."
EXHIBITS = {
    "fig1a": Exhibit(
        "One trial, from top to bottom. This player's choice was vetoed.",
        screens,
        draw_screens,
    ),
    "fig1b": Exhibit(
        f"Confidence of a win. {MEANS}",
        partial(cell_means, measure="confidence"),
        partial(draw_cell_means, name="Confidence (0 to 100)"),
        "1",
    ),
    "fig1c": Exhibit(
        f"Bids to learn the outcome. {MEANS}",
        partial(cell_means, measure="bid"),
        partial(draw_cell_means, name="Bid (points)"),
        "1",
    ),
    "table1": Exhibit(
        "The five models by WAIC, on the deviance scale. Lower is better.",
        waic_table,
        None,
        "1",
    ),
    "figs1": Exhibit(
        "Posterior predictive check of the agency-uncertainty model. Points are the bids, and "
        "bands hold 95% of new data sets drawn from the fit.",
        predictive_check,
        draw_predictive_check,
        "1",
    ),
    "figs2": Exhibit(
        "Estimates of the agency-uncertainty model: a dot for each person, "
        "beside the population's mean with its 95% interval.",
        estimates,
        draw_estimates,
        "1",
    ),
}
