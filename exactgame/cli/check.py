"""`exactgame check`."""

import sys
from typing import Annotated

import typer

from exactgame.cli.output import Output


def run(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A certificate, or - for standard input.")
    ],
    output: Output,
) -> None:
    """Re-prove a stored certificate without solving. Exits with 1 if the proof does not hold."""
    from exactgame import certificate
    from exactgame.reports.auditing.certificates import CertificateCheck

    claim = certificate.parse(sys.stdin.buffer.read()) if file == "-" else certificate.load(file)
    checked = CertificateCheck(claim, certificate.fault(claim))
    output.deliver(checked.document, checked.as_json, [file])
    if not checked.valid:
        raise typer.Exit(1)
