"""A second process that takes a share of long work, so that two cores are used. Results are the same without it.

It is a plain child on two pipes. The standard process pool would import a Python user's script again, and its workers
outlive a parent that is killed.
"""

import gc
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import GenericAlias
from typing import IO, Any, Generic, TypeVar, cast, get_args, get_type_hints

from msgspec import msgpack

K = TypeVar("K")
A = TypeVar("A")
R = TypeVar("R")
Work = Callable[[A], Iterator[R]]  # a module's function that depends only on its argument, in types that msgspec knows

WORTH_STARTING = 0.3  # seconds of work, which is about what the process takes to be of use
AHEAD = 16  # jobs that may be taken before the first of them is given back

_ROOT = str(Path(__file__).parents[1])


class Helper:
    """Its process lives only while some `map` is under way. It belongs to one thread."""

    def __init__(self, start_after: float = WORTH_STARTING, *, takes_back: bool = True) -> None:
        self._takes_back = takes_back
        self._start_after = start_after
        self._maps = 0
        self._process: _Process | None = None

    def map(self, work: Work[A, R], jobs: Iterable[tuple[K, A]]) -> Iterator[tuple[K, Iterable[R]]]:
        """`(kept, work(sent))` for each `(kept, sent)`, in order. With no process, the work stays lazy."""
        began = time.monotonic()
        waiting: deque[tuple[K, _Job[A, R]]] = deque()
        self._maps += 1
        try:
            for number, (kept, sent) in enumerate(jobs):
                spent = time.monotonic() - began if number else 0  # the first job may be the only one
                if not self._process and spent >= self._start_after and _cores() > 1:
                    with suppress(OSError):
                        self._process = _Process()
                waiting.append((kept, _Job(work, sent, self._process.submit(work, sent) if self._process else None)))
                if len(waiting) > (AHEAD if self._process else 0):
                    yield self._first(waiting)
            while waiting:
                yield self._first(waiting)
        finally:
            self._maps -= 1
            if self._process and not self._maps:
                self._process.close()
                self._process = None

    def _first(self, waiting: deque[tuple[K, "_Job[A, R]"]]) -> tuple[K, Iterable[R]]:
        """Rather than wait for it, do the jobs that the process has not reached."""
        kept, first = waiting[0]
        while self._takes_back and first.is_away and any(job.take_back() for _, job in waiting):
            pass
        waiting.popleft()
        return kept, first.result()


ALONE = Helper(start_after=math.inf)


@dataclass
class _Job(Generic[A, R]):
    work: Work[A, R]
    sent: A
    future: Future[list[R]] | None

    @property
    def is_away(self) -> bool:
        return self.future is not None and not self.future.done()

    def take_back(self) -> bool:
        """Do it here, unless the helper has begun."""
        if not (self.future and self.future.cancel()):
            return False
        self.future = Future()
        self.future.set_result(list(self.work(self.sent)))
        return True

    def result(self) -> Iterable[R]:
        """If the helper died, of this job or of anything else, the job is done here, and any error raised here."""
        with suppress(Exception):
            if self.future:
                return self.future.result()
        return self.work(self.sent)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Process:
    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P: no module is taken from the folder that the user is in
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([*filter(None, sys.path), _ROOT])},
        )
        self._threads = ThreadPoolExecutor(2, "helper")  # one job is on its way while another is worked on
        self._sending, self._receiving = threading.Lock(), threading.Lock()

    def submit(self, work: Work[A, R], sent: A) -> Future[list[R]]:
        return self._threads.submit(self._ask, work, sent)

    def close(self) -> None:
        with suppress(OSError), self._child:
            self._child.kill()
            self._threads.shutdown(cancel_futures=True)

    def _ask(self, work: Work[A, R], sent: A) -> list[R]:
        requests, replies = cast(tuple[IO[bytes], IO[bytes]], (self._child.stdin, self._child.stdout))
        with self._sending:
            _send((work, msgpack.encode(sent)), requests)
            self._receiving.acquire()  # replies come in the order of the requests
        try:
            reply = pickle.load(replies)
        except Exception:
            self._child.kill()
            replies.close()  # what is left in it could be taken for the next job's reply
            raise
        finally:
            self._receiving.release()
        results: list[R] = msgpack.decode(reply, type=GenericAlias(list, get_args(get_type_hints(work)["return"])))
        return results


def _send(message: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    """Until it is killed, or fails to read because its parent has died."""
    gc.disable()  # jobs leave no cycles
    while True:
        work, request = pickle.load(sys.stdin.buffer)
        sent = msgpack.decode(request, type=next(iter(get_type_hints(work).values())))
        _send(msgpack.encode(list(work(sent))), sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
