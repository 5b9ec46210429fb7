"""The models: which starting values each one frees, which items it updates, and their layout for the kernel."""

import numpy as np
import pandas as pd

from ownsake.declaration import Model, Parameter, Prior, Setup
from ownsake.errors import InputError
from ownsake.fitting.kernels import load_kernel
from ownsake.studies.zhu2024.task import (
    KINDS,
    Design,
    chose_left,
    item_kinds,
    number_items,
    rewards,
)

PARAMETERS = (
    Parameter("alpha", "learning rate (Eq 1)", (0, 1), domain=(0, 1)),
    Parameter("beta", "inverse temperature (Eq 2)", (0, 20)),
    Parameter(
        "eta", "starting value of the items that the model frees", (0, 1), domain=(0, 1)
    ),
    Parameter(
        "eta_high", "starting value of the high-reward items", (0, 1), domain=(0, 1)
    ),
    Parameter(
        "eta_low", "starting value of the low-reward items", (0, 1), domain=(0, 1)
    ),
    Parameter(
        "alpha_chosen", "learning rate of the chosen item", (0, 1), domain=(0, 1)
    ),
    Parameter(
        "alpha_rejected", "learning rate of the rejected item", (0, 1), domain=(0, 1)
    ),
    Parameter(
        "taste",
        "SD of a person's fixed starting values (simulation only)",
        (0, 1),
        domain=(0, 100),
    ),
)

_USUAL, PREFERENCE = ("alpha", "beta", "eta"), "preference"
MODELS = (
    Model("model-1", "all items start at one free value", _USUAL, task=PREFERENCE),
    Model(
        "model-2", "high-reward items start at a free value", _USUAL, task=PREFERENCE
    ),
    Model("model-3", "low-reward items start at a free value", _USUAL, task=PREFERENCE),
    Model(
        "model-4",
        "both start at free values",
        ("alpha", "beta", "eta_high", "eta_low"),
        task=PREFERENCE,
    ),
    Model(
        "model-a",
        "Model 2, with high-reward items not updated",
        _USUAL,
        task=PREFERENCE,
    ),
    Model("model-b", "Model 2, with only novel items updated", _USUAL, task=PREFERENCE),
    Model("model-c", "Model 2, with novel items not updated", _USUAL, task=PREFERENCE),
    Model(
        "model-d",
        "Model 2, with nothing updated, so that alpha does nothing",
        _USUAL,
        task=PREFERENCE,
    ),
    Model("random", "a coin toss", (), task=PREFERENCE),
    Model(
        "two-rates",
        "Model 2, with one rate for chosen and one for rejected items",
        ("alpha_chosen", "alpha_rejected", "beta", "eta"),
        ours=True,
        task=PREFERENCE,
    ),
    Model(
        "fixed-tastes",
        "likings that never change; it can be simulated, but not fitted",
        ("beta", "eta", "taste"),
        ours=True,
        task=PREFERENCE,
    ),
    Model(
        "reward-chosen",
        "reward task: the chosen item moves toward its reward",
        ("alpha", "beta"),
        ours=True,
        task="reward",
    ),
    Model(
        "reward-both",
        "reward task: the other also moves toward the opposite",
        ("alpha", "beta"),
        ours=True,
        task="reward",
    ),
)

# The kernel's inputs, and their values where no parameter fills them.
INPUTS = {
    "alpha_chosen": 0.0,
    "alpha_rejected": 0.0,
    "beta": 0.0,
    **dict.fromkeys(KINDS, 0.5),
}
FREE_START = {
    "model-1": KINDS,
    "model-3": ("low",),
}  # elsewhere eta is the high-reward items'
UPDATED = {
    "model-a": ("low", "novel"),
    "model-b": ("novel",),
    "model-c": ("high", "low"),
    "model-d": (),
}


def fills(model: Model) -> dict[str, tuple[str, ...]]:
    """The kernel's inputs that each of a model's parameters fills."""
    inputs = {
        "alpha": ("alpha_chosen",)
        if model.name == "reward-chosen"
        else ("alpha_chosen", "alpha_rejected"),
        "eta": FREE_START.get(model.name, ("high",)),
        "eta_high": ("high",),
        "eta_low": ("low",),
        "taste": (),
    }
    return {name: inputs.get(name, (name,)) for name in model.parameters}


def updated_kinds(model: Model) -> np.ndarray:
    return np.isin(KINDS, UPDATED.get(model.name, KINDS))


def setup(
    trials: pd.DataFrame, person: np.ndarray, model: Model, design: Design
) -> Setup:
    if "taste" in model.parameters:
        raise InputError(f"Model {model.name} can be simulated, but not fitted.")
    owner, shown, _ = number_items(trials, person)
    pairs = np.where(
        chose_left(trials).to_numpy()[:, np.newaxis], shown, shown[:, ::-1]
    )
    outcome = rewards(trials) if model.task == "reward" else np.ones(len(trials))
    kinds = item_kinds(trials, shown)
    updated, kernel = updated_kinds(model)[kinds], load_kernel(__package__)
    layout = _lay_out(person, owner, pairs, outcome, kinds, updated, kernel.WIDTH)
    learns = bool(model.parameters and updated.any())
    likelihood = (
        kernel.Likelihood(*layout)
        if learns
        else kernel.Unlearned(_wins(person, kinds[pairs]), *layout)
    )

    # Choices mostly reveal beta times how far values have moved, which levels off as the rate grows, and beta times
    # an item's head start. Model 1 gives no item one.
    kinds_of_prior = {
        "alpha": Prior("truncated", sd=1, bounds=(0, 1)),
        "beta": Prior(
            "truncated",
            sd=design.largest_beta / 2,
            bounds=(0, design.largest_beta),
            partner=model.parameters[0] if learns else None,
            trade=2 * len(owner) / len(trials),
            only_a_gain=not learns,
        ),
        "eta": Prior(
            "truncated",
            sd=1,
            bounds=(0, 1),
            origin=0.5,
            partner=None if model.name == "model-1" else "beta",
            trade=1000
            * design.largest_beta,  # so that the gain is in proportion to beta
        ),
    }
    priors = {name: kinds_of_prior[name.split("_")[0]] for name in model.parameters}
    slots = {
        name: tuple(map(list(INPUTS).index, inputs))
        for name, inputs in fills(model).items()
    }
    return Setup(likelihood, priors, slots, np.array(list(INPUTS.values())), {})


def _lay_out(
    person: np.ndarray,
    owner: np.ndarray,
    pairs: np.ndarray,
    outcome: np.ndarray,
    kinds: np.ndarray,
    updated: np.ndarray,
    lanes: int,
) -> tuple[np.ndarray, ...]:
    """The kernel's arguments, from each trial's (chosen, rejected) in order, and each item's owner, kind and updating.

    A person's items go into groups of one item per lane, the most often shown first so that little is wasted.
    A group has as many rows as its first item has showings.
    """
    showings = np.bincount(pairs.ravel())
    rank = _places_within(owner, np.lexsort([-showings, owner]))
    first_group = _offsets(-(-np.bincount(owner) // lanes))
    group, lane = first_group[owner] + rank // lanes, rank % lanes
    depth = np.zeros(first_group[-1], np.int64)
    depth[group[lane == 0]] = showings[lane == 0]
    first_row, first_trial = _offsets(depth), _offsets(np.bincount(person))

    row = first_row[group[pairs]] + _places_within(
        pairs.ravel(), pairs.ravel().argsort(kind="stable")
    ).reshape(-1, 2)
    rows = np.zeros((first_row[-1], 2, lanes))
    rows[row, 0, lane[pairs]] = updated[pairs] * [1, -1]
    rows[row, 1, lane[pairs]] = np.column_stack([outcome, 1 - outcome])
    group_kinds = np.zeros((len(depth), lanes), np.int32)
    group_kinds[group, lane] = kinds
    places = (row - first_row[first_group[person], np.newaxis]) * lanes + lane[pairs]
    return (
        rows,
        group_kinds,
        places.astype(np.int32),
        first_row,
        first_group,
        first_trial,
    )


def _wins(person: np.ndarray, pairs_of_kinds: np.ndarray) -> np.ndarray:
    """Counts [chosen kind, rejected kind, person]."""
    wins = np.zeros((len(KINDS), len(KINDS), person.max() + 1))
    np.add.at(wins, (*pairs_of_kinds.T, person), 1)
    return wins


def _offsets(counts: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], counts.cumsum()]).astype(np.int64)


def _places_within(groups: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each element's place in its group, under an order that sorts the groups."""
    places = np.empty(len(groups), np.int64)
    places[order] = (
        np.arange(len(groups)) - _offsets(np.bincount(groups))[groups[order]]
    )
    return places
