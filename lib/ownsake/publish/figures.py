"""Drawing a figure in the book's style, stamping its source inside the image, and saving it."""

import io
from collections.abc import Callable
from pathlib import Path

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure

from ownsake.declaration import Source
from ownsake.errors import InputError, unknown

STYLE = Path(__file__).with_name("book.mplstyle")
FORMATS = ("svg", "pdf", "png")
STAMPS = {
    "model": "MODEL: follows from the equations alone",
    "simulated": "SIMULATED: not data from people",
    "real": "REAL: people in the study by {credit}",
    "user": "USER: from the reader's own files",
    "printed": "PRINTED: the paper's own numbers",
    "schematic": "SCHEMATIC: drawn for this book",
}
STAMP_HEIGHT = 0.26  # inches


def stamp_text(source: Source, credit: str = "") -> str:
    if source not in STAMPS:
        raise unknown("source", source, STAMPS)
    if source == "real" and not credit:
        raise InputError("A figure of real people must name the study that they took part in.")
    return STAMPS[source].format(credit=credit)


def render(
    draw: Callable[[pd.DataFrame], Figure],
    values: pd.DataFrame,
    source: Source,
    credit: str = "",
    formats: tuple[str, ...] = FORMATS,
) -> dict[str, bytes]:
    """The stamped figure in each format. The same values give the same bytes."""
    with matplotlib.style.context(["default", STYLE]):
        figure = draw(values)
        strip = STAMP_HEIGHT / figure.get_figheight()
        figure.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))
        colour = "#9A3412" if source == "simulated" else "#444444"
        figure.text(
            0.99, strip / 2, stamp_text(source, credit), ha="right", va="center", size=10, color=colour
        )
        images = {}
        for kind in formats:
            undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
            figure.savefig(buffer := io.BytesIO(), format=kind, metadata=undated)
            images[kind] = buffer.getvalue()
        return images
