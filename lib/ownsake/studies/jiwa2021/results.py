"""The paper's printed results, each a short function of a sample, and the conclusion drawn from each."""

from functools import partial

import pandas as pd

from ownsake import stats
from ownsake.declaration import Conclusion, Result
from ownsake.errors import NotComputableError
from ownsake.stats import Statistic
from ownsake.stats.conclusions import significant
from ownsake.workflows.sample import Sample, remembered

FACTORS = ["agency", "p_win"]


@remembered
def means(sample: Sample, measure: str) -> pd.DataFrame:
    """Each person's mean at each win probability, vetoed and approved."""
    sample.require(measure)
    table = stats.cell_means(sample.trials, measure, FACTORS)
    if table.columns.levshape[0] < 2:
        raise NotComputableError("needs both approved and vetoed trials")
    return table


def anova(sample: Sample, measure: str, effect: list[str]) -> Statistic:
    return stats.rm_anova(means(sample, measure), *effect, correct=False)


def confidence_gain(sample: Sample) -> pd.Series:
    confidence = means(sample, "confidence")
    return (confidence[1] - confidence[0]).mean(axis=1)


def mean_confidence_gain(sample: Sample) -> Statistic:
    return stats.describe(confidence_gain(sample), "percent")


def agency_at(sample: Sample, p_win: float) -> Statistic:
    bids = means(sample, "bid")
    if p_win not in bids[1]:
        raise NotComputableError(f"needs trials whose p_win is {p_win}")
    test = stats.paired_t(bids[1, p_win], bids[0, p_win])
    return test.noting(
        f"with Bonferroni's correction for four tests, p = {min(4 * test.p, 1):.3g}"
    )


def waic_ranking(sample: Sample) -> Statistic:
    """How far the null model is behind, with the order of all five in the note."""
    behind = sample.fit().comparison.set_index("model")["difference"]
    order = list(behind.index)
    as_printed = (order[0], order[-1]) == (
        "agency-uncertainty",
        "no-agency",
    ) and behind.notna().all()
    note = "best first: " + ", ".join(order)
    return Statistic(
        "ΔWAIC of the null model",
        behind["no-agency"],
        direction=1 if as_printed else -1,
        note=note,
    )


def shift_with_confidence(sample: Sample) -> Statistic:
    gain = confidence_gain(sample)
    shift = sample.fit().estimates("probability-shifted")["beta_prob"]
    return stats.correlation(shift, gain, "pearson")


RISES, RAISES = (
    significant(+1, "it rises with the chance"),
    significant(+1, "agency raises it"),
)
BONFERRONI = 0.05 / 4
NO_EFFECT = Conclusion(
    "no effect is found (p ≥ .0125)", lambda found: found.p >= BONFERRONI
)

# The paper's whole-number degrees of freedom show that it did not correct for sphericity.
RESULTS = {
    "confidence-probability-anova": Result(
        partial(anova, measure="confidence", effect=["p_win"]), "1", RISES
    ),
    "confidence-agency-anova": Result(
        partial(anova, measure="confidence", effect=["agency"]), "1", RAISES
    ),
    "confidence-agency-gain": Result(mean_confidence_gain, "1"),
    "bid-probability-anova": Result(
        partial(anova, measure="bid", effect=["p_win"]), "1", RISES
    ),
    # The model's main effect comes only from the limits of the scale, so from our guess of where bids lie.
    "bid-agency-anova": Result(
        partial(anova, measure="bid", effect=["agency"]),
        "1",
        RAISES,
        decided_by_guess=True,
    ),
    "bid-interaction-anova": Result(
        partial(anova, measure="bid", effect=FACTORS), "1", significant()
    ),
    **{
        f"bid-agency-p{n}": Result(partial(agency_at, p_win=n / 100), "1", conclusion)
        for levels, conclusion in [
            ((40, 60), significant(+1, "agency raises it", BONFERRONI)),
            ((20, 80), NO_EFFECT),
        ]
        for n in levels
    },
    "waic-ranking": Result(
        waic_ranking,
        "1",
        Conclusion(
            "agency-uncertainty is best and the null model worst",
            lambda found: found.direction > 0,
        ),
        slow=True,
    ),
    "shift-confidence-corr": Result(shift_with_confidence, "1", slow=True),
}
