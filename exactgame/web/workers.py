"""Requests are answered in other processes, since only a process can be stopped part-way."""

import contextlib
import faulthandler
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

MOST_AT_ONCE = 6
READY_AT_START = 2

_SECONDS_TO_START = 120
# Quick work is left to finish even if nobody waits for it, as a new process costs more.
_SECONDS_BETWEEN_LOOKS = 0.5


class Unanswered(Exception):
    """Why there is no reply, in words for the user."""


class Workers:
    """Processes that have imported the package already, each doing one job at a time."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._lock = threading.Lock()
        self._idle = [_Worker() for _ in range(READY_AT_START)]
        self._busy: set[_Worker] = set()

    def ask(self, job: str, request: object, abandoned: Callable[[], bool]) -> Any:
        """What `jobs.answer` returns. Work stops at the time limit, or once `abandoned`."""
        worker = self._take()
        try:
            return worker.ask(job, request, self.seconds, abandoned)
        finally:
            with self._lock:
                self._busy.discard(worker)
                if worker.process.is_alive():
                    self._idle.append(worker)

    def close(self) -> None:
        with self._lock:
            for worker in (*self._idle, *self._busy):
                worker.stop()

    def _take(self) -> "_Worker":
        with self._lock:
            if len(self._busy) >= MOST_AT_ONCE:
                raise Unanswered("Several games are being solved already. Try again in a moment.")
            self._idle = [worker for worker in self._idle if worker.process.is_alive()]
            self._busy.add(worker := self._idle.pop() if self._idle else _Worker())
            if not self._idle and len(self._busy) < MOST_AT_ONCE:
                self._idle.append(_Worker())
            return worker


class _Worker:
    def __init__(self) -> None:
        # Forking is missing on Windows, and unsafe in a server that has threads.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_work, args=(far_end,), daemon=True)
        with _ctrl_c_held_back():
            self.process.start()
        far_end.close()
        self.started = False

    def ask(self, job: str, request: object, seconds: float, abandoned: Callable[[], bool]) -> Any:
        try:
            self.started = self.started or self._receive(_SECONDS_TO_START, lambda: False)
            self.pipe.send((job, request, seconds))
            return self._receive(seconds, abandoned)
        except TimeoutError:
            problem = (
                f"This was stopped after {seconds:g} s. Try a smaller game, "
                "or start again with more time: exactgame serve --seconds 300"
            )
        except (EOFError, OSError):
            problem = "The work ended early, perhaps for lack of memory. Try a smaller game."
        self.stop()
        raise Unanswered(problem)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()

    def _receive(self, seconds: float, abandoned: Callable[[], bool]) -> Any:
        deadline = time.monotonic() + seconds
        while not self.pipe.poll(min(seconds, _SECONDS_BETWEEN_LOOKS)):
            if time.monotonic() >= deadline or abandoned():
                raise TimeoutError
        return self.pipe.recv()


@contextlib.contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A new process inherits this, or Ctrl-C during its start-up would print a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends us.
    jobs = import_module("exactgame.web.jobs")
    jobs.warm_up()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    with contextlib.suppress(EOFError, OSError):
        pipe.send(True)
        while True:
            job, request, seconds = pipe.recv()
            # Should the server be killed, this still ends the work, even inside a C library.
            faulthandler.dump_traceback_later(seconds + 2, file=nowhere, exit=True)
            reply = jobs.answer(job, request)
            faulthandler.cancel_dump_traceback_later()
            pipe.send(reply)
