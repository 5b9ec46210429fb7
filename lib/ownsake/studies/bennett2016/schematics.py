"""Our drawings of the task and the models, each from a table of the design's values."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ownsake.publish.drawing import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    Point,
    arrow,
    box,
    canvas,
    label,
)
from ownsake.studies.bennett2016 import cards
from ownsake.studies.bennett2016.task import Design

OPTIONS = {"informative": BLUE, "uninformative": GREY}
FACES = {"B": INK, "R": ORANGE, "?": "#DDDDDD"}


def _hand(axes: Axes, centre: Point, faces: str, width: float = 3.2) -> None:
    for place, face in enumerate(faces):
        x = centre[0] + (place - (len(faces) - 1) / 2) * width * 1.2
        box(
            axes,
            (x, centre[1]),
            (width, width * 1.45),
            fill=FACES[face],
            colour=FACES[face],
        )


def payoffs(design: Design) -> pd.DataFrame:
    rows = [
        (
            "informative",
            "BRBBR",
            "mostly black:\nalways a win",
            f"{design.prize} cents\nless the price",
        ),
        ("informative", "RBRRB", "mostly red:\nalways a loss", "nothing"),
        ("uninformative", "RRBRB", "any colours,\nthen a win", f"{design.prize} cents"),
        ("uninformative", "BBRBR", "any colours,\nthen a loss", "nothing"),
    ]
    table = pd.DataFrame(rows, columns=["option", "example", "outcome", "payoff"])
    return table.assign(chance=[design.p_win, 1 - design.p_win] * 2)


def draw_payoffs(table: pd.DataFrame) -> Figure:
    figure, axes = canvas(60)
    box(axes, (50, 55), (30, 8), "Choose a set")
    for x, (option, colour) in zip((24.5, 75.5), OPTIONS.items(), strict=True):
        arrow(axes, (50, 51), (x, 46.5))
        box(axes, (x, 42.5), (44, 8), f"{option.capitalize()} cards", colour)
        for side, row in zip(
            (-12, 12), table[table["option"] == option].itertuples(), strict=True
        ):
            arrow(axes, (x, 38.5), (x + side, 30))
            label(axes, (x + side * 1.15, 34.5), f"{row.chance:.0%}")
            _hand(axes, (x + side, 26.5), row.example)
            label(axes, (x + side, 18.5), row.outcome, size=10.5)
            box(axes, (x + side, 6.5), (22.5, 10), row.payoff, colour)
    return figure


def screens(design: Design) -> pd.DataFrame:
    step = design.delays[0] / (design.cards + 1)
    rows = [
        ("Offer", "which set informs,\nand at what price", ""),
        ("Choice", "left or right key", "up to 2 s"),
        ("Confirmation", "the set chosen", "2 s"),
        (
            "Cards",
            f"face down, then one\nturned every {step:g} s",
            f"{design.delays[0]:g} s",
        ),
        ("Outcome", "win or loss", ""),
    ]
    return pd.DataFrame(rows, columns=["screen", "shows", "lasts"])


def draw_screens(table: pd.DataFrame) -> Figure:
    figure, axes = canvas(62)
    arrow(axes, (3, 61), (3, 1))
    label(axes, (0, 31), "time", rotation=90)
    for y, row in zip(range(56, 0, -12), table.itertuples(), strict=True):
        box(
            axes, (21, y), (28, 10), row.screen, BLUE if row.screen == "Cards" else GREY
        )
        label(axes, (38, y), row.shows, ha="left")
        label(
            axes,
            (100, y + 3.5 * (row.screen == "Cards")),
            row.lasts,
            ha="right",
            weight="bold",
        )
        if row.screen == "Cards":
            _hand(axes, (90, y - 2.5), "BRB??")
    return figure


def states(design: Design) -> pd.DataFrame:
    p_black = cards.chance_of_black(design.cards, design.p_win)
    rows = [
        (
            option,
            shown,
            black,
            cards.chance_of_majority(shown, black, design.cards, p_black),
        )
        for option in OPTIONS
        for shown in range(design.cards + 1)
        for black in range(shown + 1)
    ]
    table = pd.DataFrame(rows, columns=["option", "shown", "black", "p_win"])
    table.loc[table["option"] == "uninformative", "p_win"] = design.p_win
    return table.assign(entropy=table["p_win"].map(cards.entropy).abs())


def draw_states(table: pd.DataFrame) -> Figure:
    figure, axes = canvas(82)
    last = table["shown"].max()
    box(axes, (50, 78), (20, 6.5), "Choice")
    for middle, (option, colour) in zip((24.5, 75.5), OPTIONS.items(), strict=True):
        axes.plot(
            [50, middle, middle], [74.7, 70, 62], color=GREY, linewidth=1.2, zorder=0
        )
        axes.scatter(middle, 70, s=60, color=colour)
        label(
            axes,
            (middle + (middle - 50) * 0.35, 74),
            option,
            color=colour if colour == BLUE else INK,
        )
        for state in table[table["option"] == option].itertuples():
            x, y = (
                middle + 8.2 * (state.black - state.shown / 2),
                62 - 8.8 * state.shown,
            )
            moves = [((x - 4.1, y - 8.8), ORANGE), ((x + 4.1, y - 8.8), INK)]
            if state.shown == last:
                ends = [(-11, state.p_win < 1), (11, state.p_win > 0)]
                moves = [
                    ((middle + side, 6.5), "#BBBBBB")
                    for side, possible in ends
                    if possible
                ]
            for (to_x, to_y), line in moves:
                axes.plot([x, to_x], [y, to_y], color=line, linewidth=1.2, zorder=0)
            axes.scatter(
                x, y, s=560, color=str(1 - 0.22 * state.entropy), edgecolors=colour
            )
            label(axes, (x, y), f"{100 * state.p_win:.0f}", size=10)
        box(axes, (middle - 11, 3.5), (13, 6), "loss")
        box(axes, (middle + 11, 3.5), (13, 6), "win")
    return figure


def slip_paths(design: Design) -> pd.DataFrame:
    rows = [
        ("intended", "1 − ε", "informative", "P"),
        ("intended", "1 − ε", "uninformative", "1 − P"),
        ("slip", "ε", "informative", "½"),
        ("slip", "ε", "uninformative", "½"),
    ]
    return pd.DataFrame(rows, columns=["press", "chance", "option", "then"])


def draw_slip_paths(table: pd.DataFrame) -> Figure:
    figure, axes = canvas(46)
    box(axes, (9, 23), (17, 10), "A key\npress")
    for y, (press, paths) in zip(
        (35, 11), table.groupby("press", sort=False), strict=True
    ):
        arrow(axes, (17.5, 23), (33, y))
        label(axes, (22, 23 + (y - 23) * 0.8), paths["chance"].iloc[0])
        box(axes, (43, y), (20, 8), str(press))
        for shift, path in zip((6, -6), paths.itertuples(), strict=True):
            arrow(axes, (53, y), (71, y + shift))
            label(axes, (61, y + shift * 1.1), path.then)
            box(axes, (85, y + shift), (28, 8), path.option, OPTIONS[path.option])
    return figure
