"""Checking a trial table against a study's columns. Every table passes through here before it is used."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ownsake.declaration import Column, Source
from ownsake.errors import InputError
from ownsake.trials.cells import BLANK, CellError, parse_cell, spelling

if TYPE_CHECKING:
    from ownsake.verbs import Study

KEY_COLUMNS = [
    Column("participant", "the person's id, kept as text", "text", required=True),
    Column("experiment", "tells a person's experiments apart", "text"),
    Column("task", "tells a person's tasks apart", "text"),
    Column("block", "number of the block, in the order run", "whole", high=1e15),
    Column(
        "trial", "number of the trial, in the order run; may restart in each block", "whole", True, high=1e15
    ),
]
MOST_PROBLEMS_SHOWN = 8

# Gives the address of a row, by position, and optionally of a column in it.
Locate = Callable[[int, str | None], str]


def all_columns(study: Study) -> list[Column]:
    return KEY_COLUMNS + study.columns(study.design())


def column_order(study: Study, table: pd.DataFrame) -> list[str]:
    declared = [column.name for column in all_columns(study) if column.name in table]
    return declared + [name for name in table if name not in declared]


def source_of(trials: pd.DataFrame) -> Source:
    """Whether any of the trials are simulated, as `simulate` marks them."""
    return "simulated" if "source" in trials and (trials["source"] == "simulated").any() else "user"


def check_trials(study: Study, table: pd.DataFrame, locate: Locate | None = None) -> pd.DataFrame:
    """A new table with each declared column parsed and the rows in order, or an error that says what to mend."""
    locate = locate or _locate_in(table)
    trials = _parse_columns(table, all_columns(study), locate)
    keys = [column.name for column in KEY_COLUMNS if column.name in trials]
    codes = np.array([pd.factorize(trials[name], sort=True)[0] for name in keys])
    order = np.lexsort(codes[::-1])
    repeats = np.flatnonzero((np.diff(codes[:, order]) == 0).all(axis=0))
    if len(repeats):
        first, second = order[repeats[0] : repeats[0] + 2]
        key = ", ".join(f"{name} {trials[name].iloc[second]}" for name in keys)
        advice = (
            "" if "block" in keys else " If trial numbers restart in each block, a 'block' column is needed."
        )
        others = f" {len(repeats) - 1:,} more rows repeat a trial." if len(repeats) > 1 else ""
        raise InputError(
            f"{locate(second, 'trial')}: {key} is repeated; it is also at {locate(first, None)}.{others}{advice}"
        )
    _refuse_split_people(trials, keys, locate)
    if (np.diff(order) < 0).any():
        trials = trials.take(order).reset_index(drop=True)
    return trials[column_order(study, trials)]


def check_conditions(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """As `check_trials`, for rows to be predicted: they need no key and no response, and keep their order."""
    locate = _locate_in(table)
    columns = [column for column in study.columns(study.design()) if column.name != study.response]
    return _parse_columns(table, columns + KEY_COLUMNS[:1] * ("participant" in table), locate)


def missing_columns(missing: Iterable[str], present: Iterable[str]) -> str:
    """A sentence on absent columns that says how to map them."""
    missing, present = list(missing), [name for name in present if name]
    nearest = difflib.get_close_matches(missing[0], present, n=1)
    listed = ", ".join(name[:40] for name in present[:20]) + (", ..." if len(present) > 20 else "")
    return (
        f"there is no column {' or '.join(map(repr, missing))}."
        + (f" Did you mean {nearest[0]!r}?" if nearest else "")
        + f" The columns are: {listed}. Say which is which with --column NAME=YOURS (in Python, read(columns=))."
    )


def _locate_in(table: pd.DataFrame) -> Locate:
    if not isinstance(table, pd.DataFrame):
        raise InputError(
            f"Expected a DataFrame of trials, not a {type(table).__name__}. Files go through read()."
        )
    return lambda row, column: (
        f"The table, row {table.index[row]}" + (f", column {column!r}" if column else "")
    )


def _parse_columns(table: pd.DataFrame, columns: list[Column], locate: Locate) -> pd.DataFrame:
    if missing := [column.name for column in columns if column.required and column.name not in table]:
        raise InputError(f"The table: {missing_columns(missing, map(str, table))}")
    if table.columns.has_duplicates:
        raise InputError(
            f"The table has two columns called {table.columns[table.columns.duplicated()][0]!r}."
        )
    if table.empty:
        raise InputError("The table has no trials.")
    trials = {name: table[name].array for name in table}
    problems: list[tuple[int, str]] = []
    for column in columns:
        if column.name not in trials:
            continue
        # A column holds few distinct cells, so each is parsed once.
        codes, cells = pd.factorize(trials[column.name], use_na_sentinel=False)
        if not column.required and all(spelling(cell).lower() in BLANK for cell in cells):
            del trials[column.name]
            continue
        values = []
        for code, cell in enumerate(cells):
            try:
                values.append(parse_cell(cell, column))
            except CellError as error:
                rows = np.flatnonzero(codes == code).tolist()
                others = f" (and {len(rows) - 1:,} more rows)" if len(rows) > 1 else ""
                problems.append((rows[0], f"{locate(rows[0], column.name)}{others}: {error}"))
                if len(problems) > MOST_PROBLEMS_SHOWN:
                    break
        if not problems:
            kind = {"text": str, "whole": np.int64}.get(column.kind, float)
            trials[column.name] = pd.Index(values, dtype=kind).array.take(codes)
    if problems:
        shown = [message for _, message in sorted(problems)[:MOST_PROBLEMS_SHOWN]]
        raise InputError("\n".join(shown + ["There are more."] * (len(problems) > len(shown))))
    return pd.DataFrame(trials)


def _refuse_split_people(trials: pd.DataFrame, keys: list[str], locate: Locate) -> None:
    """Ids that differ only in case, and share no trial, may be one person typed in two ways."""
    names = pd.Series(trials["participant"].unique())
    if names.str.lower().is_unique:
        return
    for _, alike in names[names.str.lower().duplicated(keep=False)].groupby(names.str.lower()):
        rows = trials[trials["participant"].isin(alike)]
        if not rows.duplicated(keys[1:]).any():
            row = rows.index[rows["participant"] == alike.iloc[1]][0]
            raise InputError(
                f"{locate(row, 'participant')}: {alike.iloc[1]!r} and {alike.iloc[0]!r} differ only in letter "
                "case. Spell them alike if they are one person, or further apart if they are two."
            )
