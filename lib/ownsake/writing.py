"""Writing results so that a failure leaves nothing behind and a spreadsheet runs nothing."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ownsake.errors import InputError

# Spreadsheets run text that starts like a formula unless an apostrophe comes first. A plain number is safe.
_FORMULA = re.compile(r"(?![+-]?[\d.]+(e[+-]?\d+)?\Z)'*[=+@\t\r-]")


def protect_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def restore_text(cell: str) -> str:
    """Undo `protect_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def csv_text(table: pd.DataFrame) -> str:
    safe = table.rename(columns=protect_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map({cell: protect_text(cell) for cell in safe[name].dropna().unique()})
    for name in safe.select_dtypes("float"):  # a blank makes floats of a column of 1s and 0s
        if ((known := safe[name].dropna()) % 1 == 0).all() and (known.abs() < 1e15).all():
            safe[name] = safe[name].astype("Int64")
    return safe.to_csv(index=False, lineterminator="\n")


def write_files(folder: Path, contents: Mapping[str, str]) -> None:
    """Write every file beside its destination first, and move them into place only once all are whole."""
    for name in contents:
        if (folder / name).exists() and not (folder / name).is_file():
            raise InputError(f"Cannot write {folder / name}: it exists, and is not an ordinary file.")
    if folder.is_file():
        raise InputError(f"Cannot write into {folder}: it is a file, and a folder is needed.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as scratch:
        for name, text in contents.items():
            Path(scratch, name).write_text(text, encoding="utf-8", newline="")
        for name in contents:
            Path(scratch, name).replace(folder / name)
