"""Statistical tests that all return one shape, a `Statistic`.

They take tables indexed by participant, such as `cell_means` makes, and pair values by that index.
"""

from ownsake.stats.anova import rm_anova
from ownsake.stats.statistic import Statistic
from ownsake.stats.tables import cell_means
from ownsake.stats.tests import (
    correlation,
    describe,
    holm,
    likelihood_ratio,
    one_sample_t,
    paired_power,
    paired_t,
    share_interval,
    signed_rank,
)

__all__ = [
    "Statistic",
    "cell_means",
    "correlation",
    "describe",
    "holm",
    "likelihood_ratio",
    "one_sample_t",
    "paired_power",
    "paired_t",
    "rm_anova",
    "share_interval",
    "signed_rank",
]
