"""`ownsake report`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ownsake.cli._files import read_side_tables, read_trials
from ownsake.cli._messages import say, say_not_computed, say_some
from ownsake.cli._options import add_analysis

if TYPE_CHECKING:
    from ownsake.verbs import Study

SUMMARY = "write one web page of the paper's tests, figures and fits on trials"


def declare(verb: ArgumentParser) -> None:
    add_analysis(verb, "HTML file")


def run(study: Study, options: Namespace) -> None:
    trials = read_trials(study, options, [options.out])
    others = read_side_tables(study.for_trials(trials), options, [options.out])
    report = study.report(
        trials, options.out, experiment=options.experiment, seed=options.seed, jobs=options.jobs, **others
    )
    say_some([f"Participant {row.participant} {row.why}." for row in report.flagged.itertuples()])
    say_not_computed({reason: len(names) for reason, names in report.not_computed.items()})
    say(
        f"Wrote {report.path}: {report.results} of the paper's results, and {report.exhibits} figures and tables."
    )
