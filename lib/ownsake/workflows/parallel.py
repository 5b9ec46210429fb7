"""The one parallel map. Each item carries its own seed, so neither the workers nor a restart changes a result."""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from joblib import Parallel, parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError

from ownsake.cores import worker_count
from ownsake.errors import InputError
from ownsake.progress import progress
from ownsake.workflows.journal import Journal, code_digest, users_modules

CONNECT_SECONDS = 10
WORKER_SECONDS = 3600  # a batch queue can take this long to start the first worker
QUEUED = (
    10_000  # items that a cluster holds at once: more than it has cores, fewer than would swamp its scheduler
)
_cluster: ContextVar[Any] = ContextVar("cluster", default=None)


def parallel_map[Item, Answer](
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    jobs: int | None,
    label: str,
    journal: Journal | None = None,
) -> list[Answer]:
    """The answers, in the items' order. With a `journal`, each is kept as it arrives, and none is redone."""
    workers, client = worker_count(jobs), _cluster.get()
    answers = journal.finished() if journal else {}
    places = [place for place in range(len(items)) if place not in answers]
    code = code_digest() if client else None
    calls = (partial(_answer, work, place, items[place], code) for place in places)
    arriving = _by_dask(calls, client) if client else _by_joblib(calls, min(workers, len(places)))
    for place, answer in progress(arriving, label, len(places)):
        answers[place] = answer
        if journal:
            journal.keep(place, answer)
    return [answers[place] for place in range(len(items))]


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Inside, every sweep runs on the Dask cluster whose scheduler has this address. None changes nothing."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A cluster needs Dask: pip install 'ownsake[cluster]'.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address!r}; give its address as tcp://HOST:PORT. ({error})"
        ) from None
    with client:
        before = _cluster.set(client)
        try:
            yield
        finally:
            _cluster.reset(before)


def _by_joblib[Answer](calls: Iterator[Callable[[], Answer]], workers: int) -> Iterator[Answer]:
    if workers <= 1:
        yield from (call() for call in calls)
        return
    # joblib keeps its workers from one map to the next, and with them the modules that they have imported. It
    # starts new ones if their initialiser's arguments change, which is all that this initialiser is for.
    surroundings = [Path.cwd(), *sys.path, *((path, path.stat().st_mtime_ns) for path in users_modules())]
    with parallel_config("loky", inner_max_num_threads=1):
        pool = Parallel(workers, return_as="generator_unordered", initializer=len, initargs=[surroundings])
    # It also replaces a worker that has grown by 300 MB, as one does on loading R. No work is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given", module="joblib")
    try:
        yield from pool((call, (), {}) for call in calls)
    except TerminatedWorkerError:
        raise ChildProcessError(
            "A worker was killed, most likely for lack of memory. Try fewer jobs."
        ) from None


def _by_dask[Answer](calls: Iterator[Callable[[], Answer]], client: Any) -> Iterator[Answer]:
    """Not through joblib, which keeps to the workers that it finds at the start, or to this machine if it finds one."""
    from distributed import as_completed

    futures = (client.submit(call, pure=False) for call in calls)
    arriving = as_completed(list(islice(futures, QUEUED)), loop=client.loop, with_results=True)
    client.wait_for_workers(
        1, WORKER_SECONDS
    )  # only now, as an adaptive cluster starts none until it has work
    for _, answer in arriving:
        arriving.update(islice(futures, 1))
        yield answer


def _answer[Item, Answer](
    work: Callable[[Item], Answer], place: int, item: Item, code: str | None
) -> tuple[int, Answer]:
    if code and code != code_digest():
        raise InputError(
            "A worker has another version of ownsake, NumPy, SciPy or pandas than this machine. "
            "Install the same on every machine."
        )
    return place, work(item)
