"""`exactgame serve`."""

import sys
from typing import Annotated

import typer

from exactgame.cli.output import show


def run(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 picks a free one.")
    ] = 8329,
    seconds: Annotated[
        int, typer.Option(min=1, max=3600, metavar="N", help="The time allowed for one request.")
    ] = 20,
    browser: Annotated[bool, typer.Option(help="Open a browser, if run from a terminal.")] = True,
) -> None:
    """Open a page for typing, pasting and practising games. It works offline."""
    import threading
    import webbrowser

    from exactgame.web.server import serve

    def announce(address: str) -> None:
        show(f"exactgame is at {address} (press Ctrl-C to stop it)")
        if browser and sys.stdin.isatty() and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(port, seconds, announce)
