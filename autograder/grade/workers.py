"""Where submissions are graded: on this machine's threads, or on a Dask cluster's. Both call `grade_here`."""

import contextlib
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass

from autograder.basics.errors import CourseError, GraderFault, Unusable
from autograder.basics.files import Files, is_out_of_space
from autograder.run.sandbox import Sandbox
from autograder.score.submission import Graded, Job, grade_files

_lock = threading.Lock()
_sandboxes: dict[str, dict[int, Sandbox] | None] = {}  # by run, then by thread; None once the run has ended


@dataclass
class Workers:
    count: int
    submit: Callable[[str, Files], "Future[Graded | Unusable]"]


def grade_here(run: str, job: Job, student: str, files: Files) -> Graded | Unusable:
    give_up = time.monotonic() + job.limits.submission_seconds
    try:
        return grade_files(
            job, student, files, lambda beside, requests: _sandbox(run, job).run(beside, requests, give_up)
        )
    except Unusable as problem:
        return problem
    except CourseError:
        raise
    except Exception as error:
        if is_out_of_space(error):
            raise
        return GraderFault(f"the grader failed on it ({type(error).__name__}: {error})")


def _sandbox(run: str, job: Job) -> Sandbox:
    with _lock:
        if (ours := _sandboxes.setdefault(run, {})) is None:
            raise CourseError("Grading was interrupted.")
        if (thread := threading.get_ident()) not in ours:
            ours[thread] = Sandbox(job.setup())
        return ours[thread]


def end_run(run: str, wait: Callable[[], None] = lambda: None) -> None:
    with _lock:
        sandboxes = list((_sandboxes.get(run) or {}).values())
        _sandboxes[run] = None
    for sandbox in sandboxes:
        sandbox.launcher.interrupt()
    wait()
    for sandbox in sandboxes:
        sandbox.close()


@contextlib.contextmanager
def local_workers(job: Job, count: int) -> Iterator[Workers]:
    """Threads are enough: each spends most of its time waiting for its student's process."""
    run, threads = uuid.uuid4().hex, ThreadPoolExecutor(count)
    try:
        yield Workers(count, lambda student, files: threads.submit(grade_here, run, job, student, files))
    finally:
        end_run(run, lambda: threads.shutdown(cancel_futures=True))


@contextlib.contextmanager
def cluster_workers(job: Job, address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ModuleNotFoundError:
        raise CourseError('--scheduler needs the extra "cluster". In the checkout: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler with workers answers at {address}: {error}") from error
    run, executor = uuid.uuid4().hex, client.get_executor(pure=False)
    try:
        # Sent once, as a task, so that the scheduler can make it again for a worker that replaces a dead one.
        shared = client.submit(lambda: job, pure=False)
        threads = sum(client.nthreads().values())
        yield Workers(threads, lambda student, files: executor.submit(grade_here, run, shared, student, files))
    except (CancelledError, ImportError, KilledWorker) as error:
        raise CourseError(f"The cluster failed: {error!r}. Run this again to go on from here.") from error
    finally:
        executor.shutdown(wait=False)
        with contextlib.suppress(OSError):
            client.run(end_run, run, on_error="ignore")
        client.close()
