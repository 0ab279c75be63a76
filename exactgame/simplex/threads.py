"""BLAS threads cost our many small products far more than they save."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from threading import Lock
from typing import Any

import numpy  # noqa: F401 - its BLAS must be loaded before it can be found
from threadpoolctl import ThreadpoolController

MOST_CELLS_UNTHREADED = 2000  # BLAS starts no threads for so small a table, so we need no limit.


@cache
def _libraries() -> Any:
    return ThreadpoolController()


class _OneThread:
    """The limit is the whole process's, so the last solve to finish restores it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._solves = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._solves:
                self._limit = _libraries().limit(limits=1, user_api="blas")
            self._solves += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._solves -= 1
            if not self._solves:
                self._limit.restore_original_limits()


_one_thread = _OneThread()


def blas_threads_for(cells: int) -> AbstractContextManager[None]:
    return _one_thread if cells > MOST_CELLS_UNTHREADED else nullcontext()
