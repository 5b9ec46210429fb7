"""What `recover` and `power` share: their options, and resuming."""

from __future__ import annotations

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ownsake
from ownsake.cli._files import read_trials
from ownsake.cli._messages import say
from ownsake.cli._options import add_jobs, add_out, add_seed, add_trials
from ownsake.cli.fit import EFFORTS
from ownsake.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from ownsake.publish.power_curve import Power
    from ownsake.publish.recovery import Recovery
    from ownsake.verbs import Study
    from ownsake.workflows.people import Origin

UNFINISHED = ".unfinished"
TABLE = {"recovery": "parameters.csv", "power": "power.csv"}


def add_sweep(verb: ArgumentParser) -> None:
    add_out(verb, "folder; run the same command again to resume after an interruption")
    verb.add_argument(
        "--people",
        help="'cohort', 'priors', a table with a row for each participant and a column for each "
        "parameter, or the folder of a pilot's fit",
    )
    verb.add_argument("--experiment", help="which of the paper's designs")
    add_trials(verb, "--schedule", "a file of your own trials, which needs no responses")
    verb.add_argument("--criterion", help="to select models by (default: the paper's)")
    for name, meaning in EFFORTS.items():
        verb.add_argument(f"--{name}", type=int, help=meaning)
    add_seed(verb, "of the whole sweep")
    add_jobs(verb)
    verb.add_argument("--cluster", metavar="ADDRESS", help="run on the Dask scheduler at tcp://HOST:PORT")


def run_sweep[Found: (Recovery, Power)](
    kind: str, verb: Callable[..., Found], study: Study, options: Namespace, **own: Any
) -> Found:
    """Finished work is kept inside --out until the results have been written."""
    from ownsake.writing import require_free

    require_free(options.out, kind)
    shared = ["experiment", "criterion", "repeats", "seed", "jobs", "cluster", *EFFORTS]
    unfinished = options.out / UNFINISHED
    try:
        found = verb(
            people=_people(study, options),
            schedule=_schedule(study, options, kind),
            resume=unfinished,
            **{name: getattr(options, name) for name in shared},
            **own,
        )
    except KeyboardInterrupt:
        say("Interrupted. The same command will resume from here.")
        raise
    found.save(options.out)
    shutil.rmtree(unfinished)
    return found


def _schedule(study: Study, options: Namespace, kind: str) -> pd.DataFrame | None:
    from ownsake.workflows.schedule import for_schedules

    if options.path:
        return read_trials(for_schedules(study), options, [options.out / TABLE[kind]])
    if options.mapping or options.column or options.value:
        raise InputError("A mapping describes the files of a schedule, so give --schedule too.")
    return None


def _people(study: Study, options: Namespace) -> Origin | None:
    from ownsake.workflows.people import read_people

    if options.people in (None, "cohort", "priors"):
        return options.people
    path = Path(options.people)
    if not path.exists():
        raise InputError(
            f"--people takes 'cohort', 'priors', a table or a fit's folder, but there is no {path}."
        )
    if path.name in ("parameters.csv", "run.json") and path.with_name("scores.csv").is_file():
        raise InputError(f"{path} is part of a saved fit. Give --people its folder, {path.parent}.")
    return ownsake.load_fit(path) if path.is_dir() else read_people(study, path)
