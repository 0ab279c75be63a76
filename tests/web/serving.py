"""A real server for the tests, and the forms that its page sends."""

import json
import random
import re
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit


@contextmanager
def running_server(*options):
    """The process, with its `address`. It leads a process group, as in a terminal."""
    command = [sys.executable, "-m", "exactgame", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as server:
        try:
            server.address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            yield server
        finally:
            server.terminate()


def send(server, form, job="show"):
    """The connection, on which the response is still to come."""
    connection = HTTPConnection(urlsplit(server.address).netloc, timeout=120)
    connection.request(
        "POST", f"/api/{job}", json.dumps(form), {"Content-Type": "application/json"}
    )
    return connection


def form(matrix="2 1 -1; -3 -2 2", grid=None, **settings):
    cells = [row.split() for row in matrix.split(";")] if isinstance(matrix, str) else matrix
    return {"game": {"cells": cells, **(grid or {})}, **settings}


def endless_form():
    """The common denominator of these payoffs has hundreds of thousands of digits."""
    draw = random.Random(0).randrange
    return form([[f"{draw(10**40)}/{draw(1, 10**40)}" for _ in range(100)] for _ in range(100)])
