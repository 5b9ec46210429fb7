"""The command line. It imports the numerical libraries only once a verb needs them."""

from __future__ import annotations

import argparse
import ast
import json
import secrets
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ownsake
from ownsake.errors import InputError, listing, unknown

if TYPE_CHECKING:
    import pandas as pd

    from ownsake.fitting.record import Fit
    from ownsake.verbs import Study

EFFORTS = {
    "starts": "starting points for each person (fits made person by person)",
    "chains": "number of chains (sampled fits)",
    "tune": "warm-up draws in each chain",
    "draws": "kept draws in each chain",
    "retries": "how often to sample again, more carefully, if a fit has not converged",
}


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.verb(ownsake.study(options.study, **_literals(options.design)), options)
    except InputError as error:
        _say(f"ownsake: {error}")
        return 2
    except OSError as error:
        _say(f"ownsake: {error.filename}: {error.strerror}." if error.filename else f"ownsake: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def simulate(study: Study, options: argparse.Namespace) -> None:
    seed = secrets.randbelow(10**6) if options.seed is None else options.seed
    tables = study.simulate_tables(
        experiment=options.experiment,
        participants=options.participants,
        seed=seed,
        model=options.model,
        parameters=_literals(options.parameter),
    )
    if absent := [name for name, _ in options.table if name not in tables]:
        raise unknown("table", absent[0], tables)
    for name, path in [*options.table, ("trials", options.out)]:
        _write_table(tables[name], Path(path))
    trials = tables["trials"]
    people = trials["participant"].nunique()
    _say(f"Wrote {len(trials):,} trials of {people:,} simulated people to {options.out} (seed {seed}).")


def read(study: Study, options: argparse.Namespace) -> None:
    trials = _read(study, options, [options.out] if options.out else [])
    if options.out:
        _write_table(trials, options.out)
        _say(f"Wrote {options.out}.")


def analyse(study: Study, options: argparse.Namespace) -> None:
    trials = _read(study, options, [options.out])
    others = {}
    for name, path in options.table:
        _protect_input(Path(path), [options.out])
        known = {column.name for column in study.layout(name).columns}
        others[name] = study.read(
            path, {ours: theirs for ours, theirs in options.column if ours in known}, table=name
        )
    results = study.analyse(
        trials, experiment=options.experiment, seed=options.seed, jobs=options.jobs, **others
    )
    _write_table(results, options.out)
    _say_some([f"Note: {note}." for note in results.attrs["notes"]])
    computed = results["value"].notna().sum()
    _say(
        f"Wrote {options.out}: {computed} of {len(results)} results computed. Its notes say why others are not."
    )


def fit(study: Study, options: argparse.Namespace) -> None:
    from ownsake.fitting.record import TABLES

    found = study.fit(
        _read(study, options, [options.out / f"{name}.csv" for name in TABLES]),
        options.model,
        fixed=_literals(options.fix),
        bounds=_literals(options.bounds) or None,
        criteria=options.criterion,
        **{name: getattr(options, name) for name in EFFORTS},
        seed=options.seed,
        jobs=options.jobs,
    )
    found.save(options.out)
    shown = found.comparison.filter(
        ["model", "criterion", "value", "difference", "difference_error", "note", "source"]
    )
    print(shown.round(2).to_string(index=False))
    _report_flags(found)
    _say(f"Wrote {options.out}.")


def calibrate(study: Study, options: argparse.Namespace) -> None:
    from ownsake.workflows.calibrate import calibrate
    from ownsake.writing import write_files

    text = json.dumps(calibrate(study, jobs=options.jobs), indent=2) + "\n"
    write_files(options.out.parent, {options.out.name: text})
    _say(f"Wrote {options.out}.")


def _protect_input(path: Path, outputs: Iterable[Path]) -> None:
    from ownsake.trials.reading import find_files

    for output in outputs:
        if output.exists() and any(output.samefile(file) for file in find_files(path)[0]):
            raise InputError(f"{output} is an input, and would be overwritten. Choose another --out.")
        if output.parent.resolve() == path.resolve():
            raise InputError(
                f"{output} would be among the trials when that folder is next read. Choose another --out."
            )


def _read(study: Study, options: argparse.Namespace, outputs: Iterable[Path]) -> pd.DataFrame:
    _protect_input(options.path, outputs)
    values: dict[str, dict[str, str]] = {}
    for column_and_code, ours in options.value:
        column, colon, theirs = column_and_code.partition(":")
        if not colon:
            raise InputError(f"--value takes COLUMN:YOURS=OURS, as in {study.response}:f=1.")
        values.setdefault(column, {})[theirs] = ours
    trials = study.read(options.path, dict(options.column), values)
    account, people = trials.attrs["reading"], trials["participant"].nunique()
    _say(f"Read {account['trials']:,} trials. People: {people:,}. Missed trials: {account['missed']:,}.")
    lines = [
        f"Left out {entry['file']}{', row ' * bool(entry['rows'])}{listing(entry['rows'])}: {entry['reason']}."
        for entry in account["left_out"]
    ]
    _say_some(lines)
    return trials


def _report_flags(found: Fit) -> None:
    _say_some([f"Participant {who} {why}." for who, why in found.run["flagged"].items()])
    _say_some(found.run["warnings"])
    for (model, name), rows in found.parameters.groupby(["model", "parameter"], sort=False):
        counts = rows["flag"][~rows["flag"].isin(["", "fixed"])].value_counts()
        if len(counts):
            flags = ", ".join(f"{count} {flag}" for flag, count in counts.items())
            _say(f"Model {model}, {name}: of {len(rows)} estimates, {flags}.")


def _write_table(table: pd.DataFrame, path: Path) -> None:
    from ownsake.trials.reading import NOT_TEXT
    from ownsake.writing import csv_text, write_files

    if path.suffix.lower() in NOT_TEXT:
        raise InputError(f"Cannot write {path}: tables are written as CSV, so end the name in .csv.")
    write_files(path.parent, {path.name: csv_text(table)})


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _say_some(lines: list[str], most: int = 20) -> None:
    for line in lines[:most] + [f"... and {len(lines) - most:,} more like these."] * (len(lines) > most):
        _say(line)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} needs an equals sign")
    return name.strip(), value.strip()


def _literals(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    """Numbers and lists of numbers as such, and anything else as text."""

    def literal(text: str) -> Any:
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError):
            return text

    return {name: literal(text) for name, text in pairs}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ownsake", description="Simulate, analyse and fit the book's studies."
    )
    parser.add_argument("--version", action="version", version=f"ownsake {ownsake.__version__}")
    verbs = parser.add_subparsers(required=True, metavar="VERB")

    def pairs(verb: argparse.ArgumentParser, flag: str, shape: str, meaning: str) -> None:
        verb.add_argument(
            flag, type=_pair, action="append", default=[], metavar=shape, help=f"{meaning}; repeatable"
        )

    def add(function: Any, summary: str, out: str, *, reads: bool, works: bool) -> argparse.ArgumentParser:
        verb = verbs.add_parser(function.__name__, help=summary, description=summary)
        verb.set_defaults(verb=function)
        verb.add_argument("study", metavar="STUDY", help=", ".join(ownsake.study_names()))
        verb.add_argument("--out", type=Path, required=function is not read, help=out)
        pairs(verb, "--design", "NAME=VALUE", "replace a design constant, as in prize=50 or costs=0,2,4")
        if reads:
            verb.add_argument("path", type=Path, metavar="PATH", help="a text table, or a folder of them")
            pairs(verb, "--column", "NAME=YOURS", "map a column, as in participant=subj")
            pairs(verb, "--value", "COLUMN:YOURS=OURS", "recode a value, as in informative:f=1")
        if works:
            verb.add_argument(
                "--jobs", type=int, help="workers (default: every core); the result is the same"
            )
        if reads and works:
            verb.add_argument("--seed", type=int, default=0, help="for fitting (default: 0)")
        return verb

    verb = add(simulate, "write a trial table of simulated people", "CSV file", reads=False, works=False)
    verb.add_argument("--experiment", help="which of the paper's experiments (default: the first)")
    verb.add_argument("--participants", type=int, help="how many (default: as in the paper)")
    verb.add_argument("--seed", type=int, help="default: a new one, which is printed")
    verb.add_argument("--model", help="the model that people follow (default: the paper's)")
    pairs(verb, "--parameter", "NAME=VALUE", "give everyone this value in place of the cohort's")
    pairs(verb, "--table", "NAME=PATH", "also write a side table, as in ratings=ratings.csv")
    add(
        read,
        "check trials, and account for every row",
        "CSV file for the clean table",
        reads=True,
        works=False,
    )
    verb = add(analyse, "run the paper's tests on trials", "CSV file", reads=True, works=True)
    verb.add_argument(
        "--experiment", help="which of the paper's the trials are (default: judged from the table)"
    )
    pairs(verb, "--table", "NAME=PATH", "a side table, as in ratings=ratings.csv")
    verb = add(fit, "fit models to trials and rank them", "folder", reads=True, works=True)
    verb.add_argument("--model", action="append", help="a model to fit; repeatable (default: the paper's)")
    verb.add_argument(
        "--criterion", action="append", help="to rank models by; repeatable (default: the paper's)"
    )
    pairs(verb, "--fix", "NAME=VALUE", "hold a parameter still, as in epsilon=0")
    pairs(verb, "--bounds", "NAME=LOW,HIGH", "replace a parameter's limits")
    for name, meaning in EFFORTS.items():
        verb.add_argument(f"--{name}", type=int, help=meaning)
    add(calibrate, "remake a study's simulated cohorts", "JSON file", reads=False, works=True)
    return parser
