"""Progress bars that appear only on long work, and only where someone is watching."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

Counter = Callable[..., None]


def progress[Item](items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    return _bar(items, label, total) if _watched() else items


@contextmanager
def counter(label: str) -> Iterator[Counter | None]:
    """For threads that find their work as they go: the function that adds to the counts, if anyone watches."""
    if not _watched():
        yield None
        return
    with _bar(None, label, 0) as bar:

        def count(done: int = 0, total: int = 0) -> None:
            with bar.get_lock():
                bar.total += total
                bar.update(done)

        yield count


def _watched() -> bool:
    return sys.stderr.isatty() or "ipykernel" in sys.modules


def _bar(items: Iterable[Any] | None, label: str, total: int | None) -> Any:
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, delay=1, leave=False)
