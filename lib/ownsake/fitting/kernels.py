"""Loading the build of a study's kernel that suits this processor."""

import importlib
import os
from types import ModuleType

from ownsake.errors import unknown
from ownsake.fitting.processor import instruction_sets


def instruction_set() -> str:
    """The fastest that this processor runs, unless OWNSAKE_INSTRUCTIONS names another."""
    available = instruction_sets()
    chosen = os.environ.get("OWNSAKE_INSTRUCTIONS") or available[0]
    if chosen not in available:
        raise unknown("instruction set on this processor", chosen, available)
    return chosen


def load_kernel(package: str, instructions: str | None = None) -> ModuleType:
    return importlib.import_module(f"{package}.kernel_{instructions or instruction_set()}")
