"""The files that ship with the package: printed results, the list of figures and calibrated cohorts."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

_PACKAGE = Path(__file__).parent
# A wheel holds the folder inside the package; a checkout keeps it at the top.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1] / "data"


def printed_results(study: str) -> pd.DataFrame:
    """The paper's printed results by id, as text, so that each number keeps its printed digits."""
    return _rows_of("results.csv", study).copy()


def printed_figures(study: str) -> pd.DataFrame:
    """The paper's figures and tables by id."""
    return _rows_of("figures.csv", study).copy()


def printed_number(study: str, result: str, field: str = "value") -> float:
    return float(_rows_of("results.csv", study).loc[result, field])


@cache
def calibrations(study: str) -> dict[str, Any]:
    return json.loads((DATA / "cohorts" / f"{study}.json").read_text(encoding="utf-8"))


@cache
def _rows_of(file: str, study: str) -> pd.DataFrame:
    table = pd.read_csv(DATA / file, dtype=str, keep_default_na=False)
    return table[table["paper"] == study].set_index("id")
