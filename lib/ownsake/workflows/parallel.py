"""The one parallel map. Each item carries its own seed, so the number of workers never changes a result."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed

from ownsake.cores import worker_count
from ownsake.progress import progress

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def parallel_map(
    work: Callable[[Item], Answer], items: Sequence[Item], jobs: int | None, label: str
) -> list[Answer]:
    answers = Parallel(worker_count(jobs), return_as="generator")(delayed(work)(item) for item in items)
    return list(progress(answers, label, len(items)))
