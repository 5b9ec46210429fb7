"""Our drawings of the tasks, and the two tables that define the models."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ownsake.publish.drawing import BLUE, GREY, INK, Point, arrow, box, canvas, label
from ownsake.studies.zhu2024.measures import NAMES
from ownsake.studies.zhu2024.models import MODELS, fills, updated_kinds
from ownsake.studies.zhu2024.recovery import STARTING_VALUES, UPDATING
from ownsake.studies.zhu2024.task import Design

BY_NAME = {model.name: model for model in MODELS}


def _shape(
    axes: Axes, centre: Point, seed: int, size: float = 4, chosen: bool = False
) -> None:
    """A meaningless outline of our own."""
    angle, rng = np.linspace(0, 2 * np.pi, 200), np.random.default_rng(seed)
    radius = size * (
        1 + sum(0.16 * np.cos(k * angle + rng.uniform(0, 7)) for k in (2, 3, 5))
    )
    colour = BLUE if chosen else "white"
    axes.fill(
        centre[0] + radius * np.cos(angle),
        centre[1] + radius * np.sin(angle),
        facecolor=colour,
        edgecolor=INK,
    )


def screens(design: Design) -> pd.DataFrame:
    rows = [
        ("Reward task", design.reward_trials, "Which one is correct?", "+1 or 0"),
        (
            "Preference task",
            design.trials - design.reward_trials,
            "Which do you prefer?",
            "no feedback",
        ),
    ]
    return pd.DataFrame(rows, columns=["task", "trials", "question", "feedback"])


def draw_screens(table: pd.DataFrame) -> Figure:
    figure, axes = canvas(60)
    for y, other, row in zip((44, 14), (2, 5), table.itertuples(), strict=True):
        label(
            axes,
            (1, y + 12),
            f"{row.task}: {row.trials} trials",
            ha="left",
            weight="bold",
        )
        for x, width, text, under in [
            (10, 18, "+", "2 to 2.6 s"),
            (46, 38, "", row.question),
            (86, 26, row.feedback, ""),
        ]:
            box(axes, (x, y), (width, 16), text, GREY)
            label(axes, (x, y - 11), under)
        _shape(axes, (37, y), 1, chosen=True)
        _shape(axes, (55, y), other)
        arrow(axes, (19.5, y), (26.5, y))
        arrow(axes, (65.5, y), (72.5, y))
    return figure


def rating_scale(design: Design) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "rating": range(1, 6),
            "meaning": ["dislike\nextremely", "", "", "", "like\nextremely"],
        }
    )


def draw_rating_scale(table: pd.DataFrame) -> Figure:
    figure, axes = canvas(36)
    _shape(axes, (50, 28), 5, size=5.5)
    for x, row in zip(range(18, 90, 16), table.itertuples(), strict=True):
        box(axes, (x, 14), (9, 8), str(row.rating), GREY)
        label(axes, (x, 5), row.meaning)
    return figure


def starting_values(design: Design) -> pd.DataFrame:
    rows = []
    for name in STARTING_VALUES:
        free = {
            kind: parameter
            for parameter, kinds in fills(BY_NAME[name]).items()
            for kind in kinds
        }
        rows.append(
            {"model": name}
            | {title: free.get(kind, "0.5") for kind, title in NAMES.items()}
        )
    return pd.DataFrame(rows)


def updating(design: Design) -> pd.DataFrame:
    return pd.DataFrame(
        {"model": name}
        | dict(
            zip(
                NAMES.values(),
                np.where(updated_kinds(BY_NAME[name]), "updated", "fixed"),
                strict=True,
            )
        )
        for name in ("model-2", *UPDATING)
    )
