"""Jiwa et al. (2021): people bid more to learn the outcome of a lottery that they chose themselves."""

from ownsake.declaration import Hierarchical
from ownsake.studies.jiwa2021 import bidder, cohort, models, task
from ownsake.verbs import Study

STUDY = Study(
    name="jiwa2021",
    paper="Jiwa et al. (2021)",
    doi="10.1038/s41598-021-88031-y",
    participants=39,
    experiments={"1": task.Design()},
    layouts=task.layouts,
    play=bidder.play,
    expect=bidder.expect,
    parameters=models.PARAMETERS,
    models=models.MODELS,
    method=Hierarchical(models.setup, bidder.respond, leave_out_unvarying=True),
    criterion="waic",
    cohorts=cohort.COHORTS,
    excluded=task.excluded,
)
