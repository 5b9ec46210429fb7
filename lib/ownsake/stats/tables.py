"""From rows of trials to a table with one row per person."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ownsake.errors import NotComputableError, listing


def cell_means(trials: pd.DataFrame, value: str, by: Sequence[str]) -> pd.DataFrame:
    """Each person's mean of `value` for every combination of the factors `by`; NaN where they have none."""
    trials = trials[["participant", *by, value]].dropna()
    codes, levels = zip(
        *(pd.factorize(trials[name], sort=True) for name in ["participant", *by]), strict=True
    )
    shape = [len(level) for level in levels]
    if np.prod(shape, dtype=float) > 10 * len(trials) + 10_000:
        raise NotComputableError(f"{' by '.join(by)} has too many levels to treat as conditions")
    if trials.empty:
        raise NotComputableError(f"no trial has a value of {value!r}")
    cell, size = np.ravel_multi_index(codes, shape), int(np.prod(shape))
    with np.errstate(invalid="ignore"):
        means = np.bincount(cell, trials[value].to_numpy(float), size) / np.bincount(cell, minlength=size)
    columns = pd.MultiIndex.from_product(levels[1:], names=by) if len(by) > 1 else levels[1].rename(by[0])
    return pd.DataFrame(means.reshape(shape[0], -1), levels[0].rename("participant"), columns)


def complete_cases[Table: (pd.Series, pd.DataFrame)](table: Table, fewest: int = 2) -> tuple[np.ndarray, str]:
    """The rows with no missing value, and a note that names the people left out."""
    values = table.to_numpy(float)
    whole = ~np.isnan(values.reshape(len(values), -1) if len(values) else np.empty((0, 1))).any(axis=1)
    if whole.sum() < fewest:
        rarest = ""
        if table.ndim == 2 and table.columns.names[0] and len(table) >= fewest:
            rarest = f"; the rarest is {listing(list(np.array(table.count().idxmin(), object, ndmin=1)))}"
        raise NotComputableError(f"needs at least {fewest} people with a value in every condition{rarest}")
    return values[
        whole
    ], "" if whole.all() else f"left out for a missing value: {listing(table.index[~whole])}"
