"""The paper's figures and tables: for each, a table of values from a sample, and a drawing of that table."""

from functools import partial

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ownsake.declaration import Exhibit
from ownsake.publish import drawing
from ownsake.publish.drawing import (
    BLUE,
    GREY,
    ORANGE,
    means_over_people,
    panels,
    with_means,
)
from ownsake.studies.bennett2016 import measures, schematics
from ownsake.studies.bennett2016.measures import share, share_by
from ownsake.workflows.sample import Sample

SHARE = "Share of informative choices"
K_LABEL, BETA_LABEL = "Penalty k (per bit and state)", "Inverse temperature β (1/cents)"
DISCOUNTED = ["evi-discounted", "up-discounted", "up-discounted-penalty"]


def _price_axes(axes: Axes, table: pd.DataFrame) -> None:
    axes.set(
        xlabel="Price of information (cents)",
        ylabel=SHARE,
        xticks=table["cost"].unique(),
        ylim=(-0.04, 1.04),
    )


def _shares(choices: pd.DataFrame, *factors: str) -> pd.DataFrame:
    people = (
        choices.groupby([*factors, "participant"])["informative"]
        .mean()
        .rename("share")
        .reset_index()
    )
    return with_means(people, "share", factors)


def shares(sample: Sample, factors: list[str]) -> pd.DataFrame:
    sample.require(*factors)
    return _shares(sample.choices, *factors)


def draw_by_price(table: pd.DataFrame) -> Figure:
    figure, axes = panels()
    means_over_people(axes, table, "cost", "share", BLUE, spread=0.15)
    _price_axes(axes, table)
    return figure


def overall_shares(sample: Sample) -> pd.DataFrame:
    return share(sample).rename("share").reset_index()


def draw_histogram(table: pd.DataFrame) -> Figure:
    figure, axes = panels(height=3.2)
    sns.histplot(
        table,
        x="share",
        bins=10,
        binrange=(0, 1),
        color=BLUE,
        edgecolor="white",
        ax=axes,
    )
    axes.set(xlabel=SHARE, ylabel="Number of people", xlim=(0, 1))
    axes.yaxis.get_major_locator().set_params(integer=True)
    return figure


def observed_and_fitted(sample: Sample) -> pd.DataFrame:
    series = {"Choices": sample.choices, "UP model": measures.predicted(sample, "up")}
    return pd.concat(
        [
            _shares(choices, "cost").assign(series=name)
            for name, choices in series.items()
        ]
    )


def draw_observed_and_fitted(table: pd.DataFrame) -> Figure:
    figure, axes = panels()
    for name, shift, colour, marker in [
        ("Choices", -0.14, BLUE, "o"),
        ("UP model", 0.14, ORANGE, "s"),
    ]:
        rows = table[table["series"] == name].assign(
            cost=lambda rows, shift=shift: rows["cost"] + shift
        )
        means_over_people(
            axes, rows, "cost", "share", colour, 0.08, label=name, marker=marker
        )
    _price_axes(axes, table)
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def fitted_shares(sample: Sample, model: str) -> pd.DataFrame:
    fitted = (
        measures.predicted(sample, model).groupby("participant")["informative"].mean()
    )
    return pd.DataFrame(
        {"model": model, "observed": share(sample), "fitted": fitted}
    ).reset_index()


def draw_fitted_shares(table: pd.DataFrame) -> Figure:
    figure, axes = panels()
    axes.scatter(
        table["observed"],
        table["fitted"],
        facecolors="none",
        edgecolors=BLUE,
        linewidths=1.5,
    )
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), aspect="equal", xlabel=SHARE)
    axes.set_ylabel(f"Share fitted by {table['model'].iloc[0].upper()}")
    drawing.identity_line(axes)
    return figure


def draw_within_prices(table: pd.DataFrame, factor: str, title: str) -> Figure:
    figure, axes = panels()
    prices, levels = sorted(table["cost"].unique()), sorted(table[factor].unique())
    shifts = np.linspace(-0.4, 0.4, 2 * len(levels) + 1)[1::2]
    for level, shift, colour in zip(
        levels, shifts, sns.color_palette("crest", len(levels)), strict=True
    ):
        rows = table[table[factor] == level]
        rows = rows.assign(place=rows["cost"].map(prices.index) + shift)
        means_over_people(
            axes,
            rows,
            "place",
            "share",
            colour,
            0.25 / len(levels),
            label=f"{level:g}",
            linestyle="",
        )
    _price_axes(axes, table)
    axes.set_xticks(range(len(prices)), [f"{price:g}" for price in prices])
    axes.set_xlim(-0.5, len(prices) - 0.5)
    figure.legend(
        title=title,
        loc="outside upper center",
        ncols=len(levels),
        columnspacing=0.6,
        handletextpad=0,
    )
    return figure


def model_fits(sample: Sample) -> pd.DataFrame:
    by_model = {model: measures.scores(sample, model) for model in ("evi", "up")}
    best = pd.DataFrame(
        {model: scores["bic"] for model, scores in by_model.items()}
    ).idxmin(axis=1)
    columns = {
        model.upper(): {
            "Parameters per person": scores["parameters"].max(),
            "Shared slip rate ε": sample.fit().estimates(model)["epsilon"].iloc[0],
            "Log likelihood of the trials": scores["log_likelihood"].sum(),
            "BIC of the trials": (bic := measures.total_bic(sample, model)),
            "BIC with the binomial coefficient": bic
            - 2 * measures.log_binomial_coefficient(sample),
            "People best fitted": (best == model).sum(),
        }
        for model, scores in by_model.items()
    }
    return pd.DataFrame(columns).rename_axis("measure").reset_index()


def individual_estimates(sample: Sample) -> pd.DataFrame:
    rows = sample.fit().parameters.query("model == 'up'")
    flags = rows.pivot(index="participant", columns="parameter", values="flag")[
        ["k", "beta"]
    ]
    people = sample.fit().estimates("up")[["k", "beta"]].assign(share=share(sample))
    return people.join(flags.add_suffix("_flag")).reset_index()


def estimates_and_correlations(sample: Sample) -> pd.DataFrame:
    people = individual_estimates(sample)
    with_share = people[["k", "beta"]].corrwith(people["share"], method="spearman")
    first = {
        "participant": "ρ with share",
        **with_share,
        "share": np.nan,
        "k_flag": "",
        "beta_flag": "",
    }
    return pd.concat([pd.DataFrame([first]), people], ignore_index=True)


def draw_estimates(
    table: pd.DataFrame, parameter: str, name: str, linear_below: float
) -> Figure:
    figure, axes = panels()
    flagged = table[f"{parameter}_flag"] != ""
    for rows, fill, kind in [
        (table[~flagged], BLUE, "estimated"),
        (table[flagged], "none", "bound or unidentified"),
    ]:
        axes.scatter(
            rows[parameter], rows["share"], facecolors=fill, edgecolors=BLUE, label=kind
        )
    drawing.signed_log_axis(axes, "x", linear_below)
    axes.set(xlabel=name, ylabel=SHARE, ylim=(-0.04, 1.04))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def with_and_without_slips(sample: Sample) -> pd.DataFrame:
    tables = []
    for slips, fit in [("fitted", sample.fit()), ("none", sample.fit(epsilon=0))]:
        totals = fit.comparison.set_index("model")["value"]
        people = fit.estimates("up").reset_index()
        tables.append(
            people.assign(
                slips=slips, total_bic_up=totals["up"], total_bic_evi=totals["evi"]
            )
        )
    return pd.concat(tables)


def draw_slips(table: pd.DataFrame) -> Figure:
    figure, (left, right) = panels(2, height=3.8)
    fitted, without = (table[table["slips"] == slips] for slips in ("fitted", "none"))
    for rows, shift, colour in [(fitted, -0.2, BLUE), (without, 0.2, ORANGE)]:
        totals, rate = (
            rows[["total_bic_evi", "total_bic_up"]].iloc[0],
            rows["epsilon"].iloc[0],
        )
        name = f"with slips (UP: ε = {rate:.3f})" if rows is fitted else "ε = 0"
        left.bar_label(
            left.bar(np.arange(2) + shift, totals, 0.38, color=colour, label=name),
            fmt="%.0f",
            size=9,
        )
    left.set(
        xticks=[0, 1], xticklabels=["EVI", "UP"], ylabel="Total BIC (lower is better)"
    )
    right.scatter(fitted["k"], without["k"], facecolors="none", edgecolors=BLUE)
    for which in "xy":
        drawing.signed_log_axis(right, which, 0.01)
    right.set(xlabel="k, with slips", ylabel="k, with ε = 0")
    drawing.identity_line(right)
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def discounted_fits(sample: Sample) -> pd.DataFrame:
    fit, by_delay = sample.fit("evi", "up", *DISCOUNTED), share_by(sample, "delay")
    bic = fit.scores.pivot(index="participant", columns="model", values="bic")
    gains = {
        f"gain {model}": bic[sample.study.model(model).contains] - bic[model]
        for model in DISCOUNTED
    }
    rate = fit.estimates("up-discounted-penalty")["penalty_discount"]
    speed_effect = by_delay.iloc[:, 0] - by_delay.iloc[:, -1]
    return pd.DataFrame(
        {**gains, "penalty_discount": rate, "speed_effect": speed_effect}
    ).reset_index()


def draw_discounted_fits(table: pd.DataFrame) -> Figure:
    figure, (top, bottom) = panels(rows=2, height=6.2, height_ratios=[2, 3])
    for place, model in enumerate(DISCOUNTED):
        top.scatter(
            table[f"gain {model}"],
            place + np.linspace(-0.25, 0.25, len(table)),
            s=14,
            color=BLUE,
        )
    top.axvline(0, color=GREY, linewidth=1)
    top.set(
        yticks=range(3),
        yticklabels=["EVI, value", "UP, value", "UP, penalty"],
        ylim=(2.5, -0.5),
    )
    top.set(xlabel="BIC gained by discounting", title="What is discounted")
    bottom.scatter(
        table["penalty_discount"],
        table["speed_effect"],
        facecolors="none",
        edgecolors=BLUE,
    )
    drawing.signed_log_axis(bottom, "x", 0.01)
    bottom.set(
        xlabel="Discount rate of the penalty (per second)",
        ylabel="Share when fast,\nless share when slow",
    )
    return figure


MEANS = "Means with standard errors; each faint dot is a person."
EXHIBITS = {
    "fig1a": Exhibit(
        "The two sets of cards. Only one foretells the lottery, and neither changes it.",
        schematics.payoffs,
        schematics.draw_payoffs,
    ),
    "fig1b": Exhibit(
        "One trial of experiment 1, from top to bottom.",
        schematics.screens,
        schematics.draw_screens,
    ),
    "fig2a": Exhibit(
        f"Informative choices at each price. {MEANS}",
        partial(shares, factors=["cost"]),
        draw_by_price,
        "1",
    ),
    "fig2b": Exhibit(
        "How the overall share varies between people.",
        overall_shares,
        draw_histogram,
        "1",
    ),
    "table1": Exhibit(
        "Both models fitted to experiment 1. A lower BIC is better.",
        model_fits,
        None,
        "1",
    ),
    "fig3": Exhibit(
        f"Choices beside the fitted UP model. {MEANS}",
        observed_and_fitted,
        draw_observed_and_fitted,
        "1",
    ),
    **{
        name: Exhibit(
            f"Each person's share against the share that {model.upper()} fits. On the line, the two agree.",
            partial(fitted_shares, model=model),
            draw_fitted_shares,
            "1",
        )
        for name, model in [("fig4a", "up"), ("fig4b", "evi")]
    },
    "fig5": Exhibit(
        f"Informative choices by block, from left to right within each price. {MEANS}",
        partial(shares, factors=["cost", "block"]),
        partial(draw_within_prices, factor="block", title="Block"),
        "1",
    ),
    "fig6": Exhibit(
        f"Informative choices in experiment 2, from fast cards to slow within each price. {MEANS}",
        partial(shares, factors=["cost", "delay"]),
        partial(draw_within_prices, factor="delay", title="Seconds to the outcome"),
        "2",
    ),
    "fig7": Exhibit(
        "A trial as a decision process. Each circle is a state, marked with its per cent chance of a win and "
        "shaded by its uncertainty. A red card leads down and left, and a black card down and right.",
        schematics.states,
        schematics.draw_states,
    ),
    "fig8": Exhibit(
        "A key press is a slip with probability ε, and then goes either way. P is the softmax probability.",
        schematics.slip_paths,
        schematics.draw_slip_paths,
    ),
    "s1-text": Exhibit(
        "Each person's UP estimates and share of informative choices, under their rank correlations.",
        estimates_and_correlations,
        None,
        "1",
    ),
    "s1-fig": Exhibit(
        "Fitted k against each person's share of informative choices.",
        individual_estimates,
        partial(draw_estimates, parameter="k", name=K_LABEL, linear_below=0.01),
        "1",
    ),
    "s2-fig": Exhibit(
        "Fitted β against each person's share of informative choices.",
        individual_estimates,
        partial(draw_estimates, parameter="beta", name=BETA_LABEL, linear_below=1),
        "1",
    ),
    "s2-text": Exhibit(
        "Both models refitted without slips. Left, the total BIC of the trials; right, each person's k.",
        with_and_without_slips,
        draw_slips,
        "1",
    ),
    "s3-text": Exhibit(
        "Our discounted models in experiment 2. Top: each person's gain in BIC, where above zero favours "
        "discounting. Bottom: their fitted rate against their own effect of speed.",
        discounted_fits,
        draw_discounted_fits,
        "2",
    ),
}
