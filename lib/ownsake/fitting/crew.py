"""The threads of one sampled fit, which all its runs share."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event

from ownsake.progress import Counter, counter


@dataclass(frozen=True)
class Crew:
    """With no threads, it does everything in the caller's."""

    workers: Executor | None = None
    leaders: Executor | None = None
    count: Counter | None = None  # of draws, if anyone watches
    dismissed: Event = field(default_factory=Event)

    def map[Item, Answer](self, work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
        """For work that keeps a core busy with the GIL released. It may not itself call the crew."""
        return list((self.workers.map if self.workers else map)(work, items))

    def side_by_side[Item, Answer](
        self, work: Callable[[Item], Answer], items: Iterable[Item]
    ) -> list[Answer]:
        """For work that mostly waits on `map`, so that one run can use the cores that another leaves idle."""
        return list((self.leaders.map if self.leaders else map)(work, items))


@contextmanager
def crew_of(workers: int, label: str) -> Iterator[Crew]:
    with counter(label) as count:
        if workers == 1:
            yield Crew(count=count)
            return
        # A run has about four chains, and each one under way holds its draws in memory.
        pools = ThreadPoolExecutor(workers), ThreadPoolExecutor(2 + workers // 4)
        crew = Crew(*pools, count)
        try:
            yield crew
        finally:  # after an interruption, work may still be under way
            crew.dismissed.set()
            for pool in pools:
                pool.shutdown(cancel_futures=True)
