"""Timing a call, and printing a table of timings."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import pandas as pd


def timed(
    call: Callable[[], Any], runs: int = 1, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, Any]:
    """The median seconds of some runs, and the last answer."""
    seconds = []
    for _ in range(runs):
        began = clock()
        answer = call()
        seconds.append(clock() - began)
    return statistics.median(seconds), answer


def report(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format=lambda value: f'{value:,.3f}')}", flush=True)
