"""Checking a paper's printed numbers against one another, allowing for the digits that were printed."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import stats

from ownsake import stored
from ownsake.publish.cards import printed_text

# For each statistic: the printed fields that it needs, and its two-tailed p from them.
P_VALUES: dict[str, tuple[list[str], Callable[..., float]]] = {
    "t": (["value", "df1"], lambda t, df: 2 * stats.t.sf(abs(t), df)),
    "F": (["value", "df1", "df2"], stats.f.sf),
    "chi2": (["value", "df1"], stats.chi2.sf),
    "Z": (["value"], lambda z: 2 * stats.norm.sf(abs(z))),
}


def rounds_from(printed: str) -> tuple[float, float]:
    """The range of values that would be printed so."""
    digits, _, exponent = printed.lower().partition("e")
    half = 0.5 * 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    return float(printed) - half, float(printed) + half


def possible_mean(printed: str, people: int) -> bool:
    """Whether so many whole numbers can have this mean (the GRIM test)."""
    low, high = rounds_from(printed)
    return bool(np.ceil(low * people - 1e-9) <= high * people + 1e-9)


def check_printed(study: str) -> pd.DataFrame:
    """Each printed p value and partial eta squared, beside what the printed statistic implies."""
    rows = [
        {
            "id": name,
            "printed": printed_text(row),
            "quantity": quantity,
            "implied": implied,
            "verdict": verdict,
        }
        for name, row in stored.printed_results(study).iterrows()
        for quantity, implied, verdict in check_row(row)
    ]
    return pd.DataFrame(rows)


def check_row(row: Mapping[str, str]) -> Iterator[tuple[str, float, str]]:
    """The quantity, its implied value and a verdict, for each check that the row allows."""
    fields, p_value = P_VALUES.get(row["statistic"], ([], float))
    if not fields or not all(row[field] for field in fields):
        return
    numbers = [float(row[field]) for field in fields]
    # Whole-number degrees of freedom are exact.
    ranges = [rounds_from(row[f]) if f == "value" or "." in row[f] else (float(row[f]),) for f in fields]
    corners = list(itertools.product(*ranges))
    if row["p"]:
        implied = np.array([p_value(*corner) for corner in corners])
        allowed = {"<": (0, float(row["p"])), ">": (float(row["p"]), 1)}.get(
            row["p_relation"], rounds_from(row["p"])
        )
        one_tailed = row["statistic"] in ("t", "Z") and _overlap(implied / 2, allowed)
        verdict = (
            "agrees" if _overlap(implied, allowed) else "agrees if one-tailed" if one_tailed else "differs"
        )
        if row["p_relation"] == "=" and re.search("Holm|Bonferroni", row.get("note", "")):
            verdict = "possible once adjusted" if implied.min() <= allowed[1] else "differs"
        yield "p", p_value(*numbers), verdict
    if row["statistic"] == "F" and row["effect_name"] == "partial eta squared":
        agrees = _overlap(np.array([_eta_squared(*corner) for corner in corners]), rounds_from(row["effect"]))
        yield "partial eta squared", _eta_squared(*numbers), "agrees" if agrees else "differs"


def _eta_squared(f_ratio: float, df1: float, df2: float) -> float:
    return f_ratio * df1 / (f_ratio * df1 + df2)


def _overlap(values: np.ndarray, allowed: tuple[float, float]) -> bool:
    return bool(values.min() <= allowed[1] and values.max() >= allowed[0])
