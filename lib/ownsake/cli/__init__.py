"""The command line. It imports the numerical libraries only once a verb needs them.

Each module here whose name has no leading underscore is a verb. It has a `SUMMARY` for the help, a
`declare(parser)` that adds its options, and a `run(study, options)`.
"""

import argparse
import importlib
import pkgutil
from collections.abc import Sequence

import ownsake
from ownsake.cli._messages import say
from ownsake.cli._options import add_pairs, literals
from ownsake.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        study = ownsake.study(options.study, **literals(options.design))
        options.run(study.with_model(*options.model_file) if options.model_file else study, options)
    except InputError as error:
        say(f"ownsake: {error}")
        return 2
    except BrokenPipeError:  # as under `head`; the files are written before anything is printed
        return 141
    except OSError as error:
        say(f"ownsake: {error.filename}: {error.strerror}." if error.filename else f"ownsake: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


class _VerbParser(argparse.ArgumentParser):
    """Lets an optional PATH come after options, where early Python 3.13 would take it as absent."""

    mixing = False

    def parse_known_args(self, args=None, namespace=None):  # type: ignore[no-untyped-def]
        if self.mixing:
            return super().parse_known_args(args, namespace)
        self.mixing = True
        return self.parse_known_intermixed_args(args, namespace)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ownsake", description="Simulate, analyse and fit the book's studies."
    )
    parser.add_argument("--version", action="version", version=f"ownsake {ownsake.__version__}")
    verbs = parser.add_subparsers(required=True, metavar="VERB", parser_class=_VerbParser)
    studies = ", ".join(ownsake.study_names())
    for name in [found.name for found in pkgutil.iter_modules(__path__) if not found.name.startswith("_")]:
        module = importlib.import_module(f"{__name__}.{name}")
        verb = verbs.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        verb.set_defaults(run=module.run, model_file=[])
        verb.add_argument("study", metavar="STUDY", help=studies)
        module.declare(verb)
        add_pairs(verb, "--design", "NAME=VALUE", "replace a design constant, as in prize=50 or costs=0,2,4")
        if name in ("fit", "simulate", "report", "recover", "power"):
            verb.add_argument(
                "--model-file", action="append", metavar="FILE.py", help="run it, and add its models"
            )
    return parser
