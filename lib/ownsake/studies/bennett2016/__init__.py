"""Bennett et al. (2016): people pay to learn a lottery's outcome a few seconds early."""

from ownsake.studies.bennett2016 import cohort, models, task
from ownsake.verbs import Study

STUDY = Study(
    name="bennett2016",
    paper="Bennett et al. (2016)",
    doi="10.1371/journal.pcbi.1005020",
    participants=40,
    experiments=task.EXPERIMENTS,
    columns=task.columns,
    response="informative",
    play=task.play,
    experiment_of=task.experiment_of,
    excluded=task.excluded,
    parameters=models.PARAMETERS,
    models=models.MODELS,
    criterion="bic",
    likelihood=models.likelihood,
    probability=models.predict,
    cohorts=cohort.COHORTS,
)
