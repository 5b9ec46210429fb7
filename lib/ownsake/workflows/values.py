"""Checking the parameters that simulated people are given."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ownsake.declaration import Values
from ownsake.errors import InputError, require_number

if TYPE_CHECKING:
    from ownsake.verbs import Study

type Given = Mapping[str, Any] | pd.DataFrame


def checked_values(study: Study, given: Given, people: int) -> Values:
    """A value for each person of every parameter of the study, zero if it is not given."""
    values = {parameter.name: np.zeros(people) for parameter in study.parameters}
    for name, value in given.items():
        parameter = study.parameters[study.slot(str(name))]
        try:
            values[parameter.name][:] = value
        except (TypeError, ValueError):
            raise InputError(f"{name} needs one number, or one for each of {people} people.") from None
        for extreme in (values[parameter.name].min(), values[parameter.name].max()):
            require_number(parameter.name, extreme, *parameter.domain)
    return values
