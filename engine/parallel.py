"""Work in other processes: a share of one long job, to use a second core, or whole jobs that must delay nothing else.

A worker is a plain child on two pipes. The standard process pool would import a Python user's script again, and its
workers outlive a parent that is killed.
"""

import gc
import logging
import math
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from types import GenericAlias
from typing import IO, Any, Generic, ParamSpec, TypeVar, cast, get_args, get_type_hints

from msgspec import msgpack

P = ParamSpec("P")
K = TypeVar("K")
A = TypeVar("A")
R = TypeVar("R")
Work = Callable[[A], Iterator[R]]  # a module's function that depends only on its argument, in types that msgspec knows

START_AFTER_SECONDS = 0.05  # of work; nothing waits for the process while it starts, so it is started early
MAX_JOBS_AHEAD = 16  # jobs that may be taken before the first of them is given back

_ROOT = str(Path(__file__).parents[1])


log = logging.getLogger("wiredesk.workers")


class ParallelMap:
    """Shares a series of jobs with a worker process, which lives only during `map`. It belongs to one thread."""

    def __init__(self, start_after: float = START_AFTER_SECONDS) -> None:
        self._start_after = start_after
        self._maps = 0
        self._process: WorkerProcess | None = None

    def map(
        self, work: Work[A, R], jobs: Iterable[tuple[K, A]], bytes_ahead: int = 0
    ) -> Iterator[tuple[K, Iterable[R]]]:
        """Yield `(kept, work(sent))` for each `(kept, sent)`, in order. With no process, the work stays lazy.

        More than MAX_JOBS_AHEAD are taken while what they send is less than `bytes_ahead`.
        """
        began = time.monotonic()
        waiting: deque[tuple[K, _MappedJob[A, R]]] = deque()
        self._maps += 1
        try:
            for number, (kept, sent) in enumerate(jobs):
                spent = time.monotonic() - began if number else 0  # the first job may be the only one
                if not self._process and spent >= self._start_after and _cores() > 1:
                    with suppress(OSError):
                        self._process = WorkerProcess(preload=work.__module__)
                packed = msgpack.encode(sent) if self._process else b""
                away = self._process.submit(_run_packed, work, packed) if self._process else None
                waiting.append((kept, _MappedJob(work, sent, away, len(packed))))
                if not away:
                    yield self._first(waiting)
                while len(waiting) > MAX_JOBS_AHEAD and sum(job.size for _, job in waiting) >= bytes_ahead:
                    yield self._first(waiting)
            while waiting:
                yield self._first(waiting)
        finally:
            self._maps -= 1
            if self._process and not self._maps:
                self._process.shutdown()
                self._process = None

    def _first(self, waiting: deque[tuple[K, "_MappedJob[A, R]"]]) -> tuple[K, Iterable[R]]:
        """The first job's results. Rather than wait for it, do the jobs that the process has not reached."""
        kept, first = waiting[0]
        while first.is_away and any(job.take_back() for _, job in waiting):
            pass
        waiting.popleft()
        return kept, first.result()


IN_PROCESS = ParallelMap(start_after=math.inf)


@dataclass
class _MappedJob(Generic[A, R]):
    work: Work[A, R]
    sent: A
    future: Future[bytes] | None
    size: int  # of what was sent, in bytes
    done_here: list[R] | None = None

    @property
    def is_away(self) -> bool:
        return self.future is not None and not self.future.done()

    def take_back(self) -> bool:
        """Do the job here, unless the worker has begun it."""
        if not (self.future and self.future.cancel()):
            return False
        self.future, self.done_here = None, list(self.work(self.sent))
        return True

    def result(self) -> Iterable[R]:
        """The job's results, or its own error. If the worker has died, the job is done here."""
        if self.future:
            with suppress(WorkerDiedError):  # it has been logged
                kind = GenericAlias(list, get_args(get_type_hints(self.work)["return"]))
                return cast(list[R], msgpack.decode(self.future.result(), type=kind))
        return self.work(self.sent) if self.done_here is None else self.done_here


def _run_packed(work: Work[A, R], packed: bytes) -> bytes:
    """Run a job whose argument and results cross as msgpack, which is several times faster than pickle."""
    return msgpack.encode(list(work(msgpack.decode(packed, type=next(iter(get_type_hints(work).values()))))))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerDiedError(RuntimeError):
    """A worker process ended before it had answered."""


class WorkerProcess(Executor):
    """One child process that runs module-level functions in turn, and ends the moment that its parent does."""

    def __init__(self, preload: str = __name__) -> None:
        """No job counts as begun, and so all can be cancelled, until the child has imported the module `preload`."""
        self._child = subprocess.Popen(
            # -P: no module is taken from the folder that the user is in.
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([*filter(None, sys.path), _ROOT])},
            start_new_session=True,  # Ctrl+C is for the parent
        )
        # One job is on its way while another is worked on.
        self._threads = ThreadPoolExecutor(2, "worker", self._wait_for_import, (preload,))
        self._sending, self._receiving = threading.Lock(), threading.Lock()
        self._has_ended = False

    def submit(self, fn: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Future[R]:
        return self._threads.submit(self._ask, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the process at once, whatever it is doing."""
        self._has_ended = True
        with suppress(OSError), self._child:
            self._child.kill()
            self._threads.shutdown(cancel_futures=True)

    def _wait_for_import(self, module: str) -> None:
        with suppress(WorkerDiedError):  # each job will find that out too
            self._ask(partial(_import, module))

    def _ask(self, job: Callable[[], R]) -> R:
        requests, replies = cast(tuple[IO[bytes], IO[bytes]], (self._child.stdin, self._child.stdout))
        request = pickle.dumps(job)
        try:
            with self._sending:
                _send(request, requests)
                self._receiving.acquire()  # replies come in the order of the requests
            try:
                reply = pickle.load(replies)
            finally:
                self._receiving.release()
        except (OSError, EOFError, pickle.UnpicklingError):
            raise self._died() from None
        value, error = pickle.loads(reply)
        if error:
            raise error
        return cast(R, value)

    def _died(self) -> WorkerDiedError:
        self._child.kill()
        error = WorkerDiedError(f"A worker process ended early, with status {self._child.wait()}.")
        with self._sending:
            if not self._has_ended:
                log.warning("%s", error)
            self._has_ended = True
        return error


def _import(module: str) -> None:
    import_module(module)


def _send(message: bytes, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    """The worker's own loop."""
    gc.set_threshold(200_000)  # posts hold no cycles, and looking for some among many is slow
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(2, sys.stdout.fileno())  # whatever a library prints must not be taken for a reply
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    sender = ThreadPoolExecutor(1)  # a busy parent is slow to take a long reply, and the next job need not wait
    while True:
        request = requests.get()
        try:
            reply = pickle.dumps((pickle.loads(request)(), None))
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            reply = pickle.dumps((None, error))
        sender.submit(_send, reply, replies)


def _listen(requests: "SimpleQueue[bytes]") -> None:
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:  # the parent has gone
        os._exit(0)


class UnawaitedThreads(ThreadPoolExecutor):
    """A thread for each job, which nobody joins. It is for calls that may hang and cannot be cancelled."""

    def submit(self, job: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        result: Future[R] = Future()

        def run() -> None:
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(job(*args, **kwargs))
                except BaseException as error:
                    result.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return result
