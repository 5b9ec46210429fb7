"""Turning a function and the ranges of its parameters into a model, and adding it to a study."""

from __future__ import annotations

import importlib.util
import inspect
import pickle
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ownsake.declaration import Density, Model, Parameter
from ownsake.errors import InputError, require_number, unknown

if TYPE_CHECKING:
    from ownsake.verbs import Study

MOST_PARAMETERS = 12  # the optimiser's
LARGEST = 1e9
# For each kind of prior: the least values of its two numbers, and the values that it covers. A shape below 1 has
# an infinite density at the edge, and so no maximum.
PRIORS = {
    "beta": ((1, 1), (0, 1)),
    "gamma": ((1, 1e-9), (0, LARGEST)),
    "normal": ((-LARGEST, 1e-9), (-LARGEST, LARGEST)),
}


@dataclass(frozen=True)
class Free:
    """A parameter's limits. `prior` is ("beta", a, b), ("gamma", shape, scale) or ("normal", mean, SD)."""

    low: float
    high: float
    prior: tuple[str, float, float] | None = None
    shared: bool = False  # one value for the whole group


@dataclass(frozen=True, eq=False)
class OwnModel:
    """Made by `model`. It can still be called like the function."""

    name: str
    function: Callable[..., Any]
    parameters: tuple[Parameter, ...]

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def checksum(self) -> str:
        """Of the function with all that it refers to, and of every loaded module that is not installed."""
        from joblib import wrap_non_picklable_objects

        from ownsake.workflows.journal import digest, users_modules

        with _evaluating_annotations():
            pickled = pickle.dumps((wrap_non_picklable_objects(self.function), self.parameters))
        return digest(pickled + b"".join(path.read_bytes() for path in users_modules()))


def model(**parameters: Free | tuple[float, float]) -> Callable[[Callable[..., Any]], OwnModel]:
    """Decorate `function(trials, **parameters)`, giving each parameter as (low, high) or as a `Free`."""
    declared = tuple(_parameter(name, given) for name, given in parameters.items())
    require_number("The count of parameters", len(declared), 0, MOST_PARAMETERS)
    if sum(parameter.shared for parameter in declared) > 1:
        raise InputError("At most one parameter can be shared by the group.")

    def decorate(function: Callable[..., Any]) -> OwnModel:
        try:
            with _evaluating_annotations():
                inspect.signature(function).bind("trials", **parameters)
        except TypeError as error:
            raise InputError(
                f"{function.__name__} must take ({', '.join(['trials', *parameters])}), as declared: {error}."
            ) from None
        return OwnModel(function.__name__, function, declared)

    return decorate


@contextmanager
def _evaluating_annotations() -> Iterator[None]:
    """Python 3.14 lets an annotation name what is never imported, but inspecting or pickling then fails."""
    try:
        yield
    except NameError as error:
        raise InputError(
            f"An annotation in your model's code names {error.name}, which is not defined when it runs. "
            "Import it, or put the annotation in quotes."
        ) from None


def _parameter(name: str, given: Free | tuple[float, float]) -> Parameter:
    if isinstance(given, tuple | list) and len(given) == 2:
        given = Free(*given)
    if not isinstance(given, Free):
        raise InputError(f"Give {name} as (low, high) or as Free(low, high, prior=...), not as {given!r}.")
    prior, covered = None, (-LARGEST, LARGEST)
    if given.prior is not None:
        if given.shared or not isinstance(given.prior, tuple | list) or len(given.prior) != 3:
            raise InputError(f"{name} can have a prior if it is not shared, written as in ('gamma', 2, 3).")
        if (prior := Density(*given.prior)).kind not in PRIORS:  # type: ignore[arg-type]
            raise unknown("prior", prior.kind, PRIORS)
        least, covered = PRIORS[prior.kind]
        for number, lowest in zip(prior[1:], least, strict=True):
            require_number(f"Each number of {name}'s {prior.kind} prior", number, lowest, LARGEST)
    for limit in (given.low, given.high):
        require_number(f"Each limit of {name}", limit, *covered)
    if not given.low < given.high:
        raise InputError(f"The lower limit of {name} must be below the upper.")
    return within(name, given.low, given.high, prior=prior, shared=given.shared)


def within(name: str, low: float, high: float, **more: Any) -> Parameter:
    """A parameter of which we know only the limits."""
    margin, limits = (high - low) / 200, (float(low), float(high))
    return Parameter(
        name, "", limits, (low + margin, high - margin), (high - low) / 30, domain=limits, **more
    )


def with_models(study: Study, given: Iterable[OwnModel | str | PathLike[str]]) -> Study:
    """A model of the user's replaces an earlier one of theirs of the same name."""
    models = {known.name.lower(): known for known in study.models}
    for entry in given:
        for own in _in_file(Path(entry)) if isinstance(entry, str | PathLike) else [entry]:
            if not isinstance(own, OwnModel):
                raise InputError(
                    "Declare the function's parameters first, with @ownsake.own.model(name=(low, high))."
                )
            if own.name.lower() in models and not models[own.name.lower()].own:
                raise InputError(f"{study.name} has a model called {own.name!r}. Rename your function.")
            meaning = (inspect.getdoc(own.function) or "your own model").splitlines()[0]
            names = tuple(parameter.name for parameter in own.parameters)
            models[own.name.lower()] = Model(
                own.name, meaning, names, True, task=study.models[0].task, own=own
            )
    return replace(study, models=tuple(models.values()))


def _in_file(path: Path) -> list[OwnModel]:
    """Runs the file. It stays out of sys.modules, so that workers are sent its functions and need not find it."""
    spec = importlib.util.spec_from_file_location(f"own_model_{path.stem}", path)
    if path.suffix != ".py" or not path.is_file() or not spec:
        raise InputError(f"{path} is not a Python file that exists.")
    names = vars(importlib.util.module_from_spec(spec))
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), names)
    except Exception as error:
        raise InputError(f"Cannot load {path}: {described(error, str(path))}") from error
    if not (found := [value for value in names.values() if isinstance(value, OwnModel)]):
        raise InputError(f"{path} has no function decorated with @model, from ownsake.own.")
    return found


def described(error: Exception, file: str) -> str:
    """An error in a user's code, with the last line of their file that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{kind}{error}" + (f" (line {lines[-1]})" if lines else "")
