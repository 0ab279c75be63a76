"""The page's requests, from a running `exactgame serve`."""

import random
import time
from contextlib import closing
from functools import partial

from benchmarks.timing import Measurement, best_time
from tests.web.serving import endless_form, form, running_server, send


def random_cells(size):
    return [[str(random.randint(-9, 9)) for _ in range(size)] for _ in range(size)]


def ask(server, request, job="show"):
    with closing(send(server, request, job)) as connection:
        response = connection.getresponse()
        body = response.read()
    if response.status != 200:
        raise RuntimeError(body)


def measurements():
    start = time.perf_counter()
    with running_server() as server:
        ask(server, form())
        yield Measurement("From `serve` to the first answer", time.perf_counter() - start)
        for size, view in (3, "answer"), (3, "working"), (3, "scheme"), (30, "answer"):
            seconds = best_time(partial(ask, server, form(random_cells(size), view=view)))
            yield Measurement(f"{size}×{size} {view} for the page", seconds)
        pdf = form(random_cells(3), view="working", format="pdf")
        yield Measurement("3×3 working as PDF", best_time(partial(ask, server, pdf, "download")))
        with closing(send(server, endless_form())):
            seconds = best_time(partial(ask, server, form(random_cells(3))))
        yield Measurement("3×3 answer during a heavy request", seconds)
