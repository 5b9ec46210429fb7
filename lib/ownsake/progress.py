"""Progress bars that appear only on long work, and only where someone is watching."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    return _bar(items, label, total) if _watched() else items


@contextmanager
def counter(label: str, total: int) -> Iterator[Callable[[int], None] | None]:
    """For work that reports by a callback: gives the function to call with the count so far, if anyone watches."""
    if not _watched():
        yield None
        return
    with _bar(None, label, total) as bar:
        yield lambda done: bar.update(done - bar.n)


def _watched() -> bool:
    return sys.stderr.isatty() or "ipykernel" in sys.modules


def _bar(items: Iterable[Any] | None, label: str, total: int | None) -> Any:
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, delay=1, leave=False)
