"""`ownsake analyse`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ownsake.cli._files import read_side_tables, read_trials, write_table
from ownsake.cli._messages import say, say_not_computed, say_some
from ownsake.cli._options import add_analysis
from ownsake.errors import InputError

if TYPE_CHECKING:
    from ownsake.verbs import Study

SUMMARY = "run the paper's tests on trials"


def declare(verb: ArgumentParser) -> None:
    add_analysis(verb, "CSV file")


def run(study: Study, options: Namespace) -> None:
    if not study.results:
        raise InputError(f"We have none of the tests of {study.paper}. Use fit or report for its models.")
    trials = read_trials(study, options, [options.out])
    others = read_side_tables(study.for_trials(trials), options, [options.out])
    results = study.analyse(
        trials, experiment=options.experiment, seed=options.seed, jobs=options.jobs, **others
    )
    write_table(results, options.out)
    say_some([f"Note: {note}." for note in results.attrs["notes"]])
    say_not_computed(results.attrs["not_computed"])
    say(f"Wrote {options.out}: {results['value'].count()} of {len(results)} results computed.")
