"""The paper's own simulations, which need no participants. A sample supplies only the seed."""

import zlib
from dataclasses import replace

import numpy as np
import pandas as pd

from ownsake.studies.zhu2024.cohort import draw_for_recovery
from ownsake.workflows.sample import Sample, remembered

STARTING_VALUES = ("model-1", "model-2", "model-3", "model-4")
UPDATING = ("model-a", "model-b", "model-c", "model-d")


def true_parameters(sample: Sample, model: str) -> pd.DataFrame:
    rng = np.random.default_rng([sample.seed, zlib.crc32(model.encode())])
    return pd.DataFrame(
        draw_for_recovery(
            sample.study.model(model).parameters, sample.study.participants, rng
        )
    )


@remembered
def simulated_from(sample: Sample, model: str) -> Sample:
    """One data set at the paper's settings."""
    study, seed = (
        sample.study.with_design(reward_trials=0),
        sample.seed + zlib.crc32(model.encode()),
    )
    trials = study.simulate(
        model=model, parameters=true_parameters(sample, model), seed=seed
    )
    return replace(sample, trials=trials, memory={})


def recovered(sample: Sample, model: str) -> pd.DataFrame:
    """A row for each person and parameter: the true value and the fitted one."""
    fitted = simulated_from(sample, model).fit(model, criteria=()).estimates(model)
    table = fitted.melt(var_name="parameter", value_name="fitted")
    return table.assign(
        model=model, true=true_parameters(sample, model).melt()["value"]
    )
