"""Splitting a text table into a header and numbered rows of cells."""

import csv
import hashlib
import io
import itertools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from ownsake.errors import InputError

SEPARATORS = ",;\t| "
MOST_TITLE_ROWS = 50


@dataclass(frozen=True)
class Sheet:
    path: Path
    checksum: str
    separator: str
    header: list[str]
    header_row: int
    rows: list[list[str]]
    row_numbers: list[int]  # the line on which each row starts, counting from 1


def plain_name(name: str) -> str:
    """A column's name without regard to case, spaces or hyphens."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def read_sheet(path: Path, wanted: Collection[str]) -> Sheet:
    """The header is the row, and the separator the one, that gives most of the wanted column names."""
    content = path.read_bytes()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, row {row}: this is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    if not text.strip():
        raise InputError(f"{path}, row 1: the file is empty. It needs a header with {', '.join(wanted)}.")
    separator, header_row = _find_header(text, {plain_name(name) for name in wanted})
    numbered = _numbered_rows(path, text, separator, header_row)
    header = [name.strip() for name in next(numbered)[1]]
    rows, row_numbers = [], []
    for number, cells in numbered:
        if len(cells) > len(header) and "".join(cells[len(header) :]).strip():
            raise InputError(
                f"{path}, row {number}, column {len(header) + 1}: the row has more cells than the header's "
                f"{len(header)}. A cell that holds {separator!r} needs quotes around it."
            )
        if "".join(cells).strip():
            rows.append(cells if len(cells) == len(header) else (cells + [""] * len(header))[: len(header)])
            row_numbers.append(number)
    return Sheet(path, hashlib.sha256(content).hexdigest(), separator, header, header_row, rows, row_numbers)


def _find_header(text: str, wanted: set[str]) -> tuple[str, int]:
    best, most = (SEPARATORS[0], 1), (0, 0)
    for number, line in enumerate(
        itertools.islice(io.StringIO(text[:1_000_000], newline=""), MOST_TITLE_ROWS), 1
    ):
        for separator in SEPARATORS:
            cells = {plain_name(cell.strip().strip('"')) for cell in line.split(separator)} - {""}
            found = len(cells & wanted)
            if found == len(wanted):
                return separator, number
            # With no name to go by, the widest row is the likeliest header; but any sentence holds spaces.
            merit = (found, 0) if found > 1 or separator != " " else (0, 0)
            merit = merit if found else (0, len(cells) * (separator != " "))
            if merit > most:
                best, most = (separator, number), merit
    return best


def _numbered_rows(path: Path, text: str, separator: str, first: int) -> Iterator[tuple[int, list[str]]]:
    lines = itertools.islice(io.StringIO(text, newline=""), first - 1, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}, row {number}: the row cannot be read ({error}). Is a quote left open?"
        ) from None
