"""Drawing simulated people, and letting them play a study's task."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from ownsake import stored
from ownsake.errors import InputError, require_number, require_seed
from ownsake.trials.checking import check_conditions, column_order

if TYPE_CHECKING:
    from ownsake.verbs import Study

MOST_TRIALS = 20_000_000
Values: TypeAlias = Mapping[str, Any] | pd.DataFrame


def simulate(
    study: Study,
    experiment: str | int | None,
    participants: int | None,
    seed: int | None,
    model: str | None,
    parameters: Values | None,
) -> pd.DataFrame:
    given = {} if parameters is None else dict(parameters.items())
    if participants is None:
        participants = next((len(values) for values in given.values() if np.ndim(values)), None)
    label, rng = study.experiment_label(experiment), _generator(seed)
    wanted = study.model(model or study.cohorts.paper.model)
    drawn = _draw_cohort(study, participants, label, rng, wanted.name)
    if extra := [name for name in given if name not in wanted.parameters]:
        raise InputError(f"Model {wanted.name} has {', '.join(wanted.parameters)}, but no {extra[0]!r}.")
    if missing := [name for name in wanted.parameters if name not in drawn and name not in given]:
        raise InputError(f"To simulate {wanted.name}, give a value for {', '.join(missing)}.")
    values = {name: given[name] if name in given else drawn[name] for name in wanted.parameters}
    return play(study, label, kernel_inputs(study, values, len(drawn)), rng)


def population(study: Study, participants: int | None, seed: int | None) -> pd.DataFrame:
    return _draw_cohort(study, participants, study.experiment_label(None), _generator(seed), None)


def play(study: Study, experiment: str, inputs: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """The trial table of people with these kernel inputs, a row each."""
    design = study.design(experiment)
    trials = study.play(
        design, len(inputs), lambda rows, person: study.probability(rows, person, inputs, design), rng
    )
    names = _names(experiment, len(inputs)).repeat(design.trials)
    trials = trials.assign(participant=names, experiment=experiment, source="simulated")
    return trials[column_order(study, trials)]


def predict(study: Study, trials: pd.DataFrame, parameters: Values) -> np.ndarray:
    conditions = check_conditions(study, trials)
    person, people = np.zeros(len(trials), np.int64), 1
    if isinstance(parameters, pd.DataFrame):
        if "participant" not in conditions:
            raise InputError(
                "A table of parameters by participant needs a 'participant' column in the trials."
            )
        person, people = parameters.index.get_indexer(conditions["participant"]), len(parameters)
        if (person < 0).any():
            raise InputError(
                f"There are no parameters for {conditions['participant'].iloc[person.argmin()]!r}."
            )
    return study.probability(conditions, person, kernel_inputs(study, parameters, people), study.design())


def kernel_inputs(study: Study, values: Values, people: int) -> np.ndarray:
    """Named values as an array [person, parameter] in the kernel's order."""
    inputs = np.zeros((people, len(study.parameters)))
    for name, value in values.items():
        slot = study.slot(str(name))
        try:
            inputs[:, slot] = value
        except (TypeError, ValueError):
            raise InputError(f"{name} needs one number, or one for each of {people} people.") from None
        for extreme in (inputs[:, slot].min(), inputs[:, slot].max()):
            require_number(str(name), extreme, *study.parameters[slot].domain)
    return inputs


def _draw_cohort(
    study: Study, participants: int | None, experiment: str, rng: np.random.Generator, model: str | None
) -> pd.DataFrame:
    people = study.participants if participants is None else participants
    require_number("participants", people, 1, float("inf"), whole=True)
    if people * study.design(experiment).trials > MOST_TRIALS:
        raise InputError(f"That would be more than {MOST_TRIALS:,} trials, the most that one table may hold.")
    account = "rival" if model == study.cohorts.rival.model else "paper"
    settings = stored.calibrations(study.name)[account][0]["settings"]
    return pd.DataFrame(
        getattr(study.cohorts, account).draw(settings, people, rng), _names(experiment, people)
    )


def _names(experiment: str, people: int) -> pd.Index:
    """Ids that say they are simulated, and that sort in the order drawn."""
    digits = max(2, len(str(people)))
    return pd.Index([f"sim{experiment}-{n:0{digits}}" for n in range(1, people + 1)], name="participant")


def _generator(seed: int | None) -> np.random.Generator:
    if seed is not None:
        require_seed(seed)
    return np.random.default_rng(seed)
