"""Bennett et al. (2016): people pay to learn a lottery's outcome a few seconds early."""

from functools import partial

from ownsake.declaration import ByPerson
from ownsake.studies.bennett2016 import cohort, models, task
from ownsake.verbs import Study

STUDY = Study(
    name="bennett2016",
    paper="Bennett et al. (2016)",
    doi="10.1371/journal.pcbi.1005020",
    participants=40,
    experiments=task.EXPERIMENTS,
    layouts=task.layouts,
    play=partial(task.play, models.expect),
    expect=models.expect,
    parameters=models.PARAMETERS,
    models=models.MODELS,
    method=ByPerson(models.likelihood),
    criterion="bic",
    cohorts=cohort.COHORTS,
    experiment_of=task.experiment_of,
    excluded=task.excluded,
)
