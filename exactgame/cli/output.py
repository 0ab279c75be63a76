"""Where a command's result goes, and in what form."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from exactgame.files import FilePath, refuse_to_replace

if TYPE_CHECKING:
    from exactgame.document import Document


@dataclass(frozen=True)
class Output:
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON value.")] = False
    path: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a .txt .tex .md .html .pdf or .docx file."
        ),
    ] = None
    format: Annotated[
        Literal["text", "latex", "markdown", "html"], typer.Option(help="The format to print.")
    ] = "text"
    fragment: Annotated[
        bool, typer.Option("--fragment", help="Leave out the LaTeX or HTML preamble.")
    ] = False

    def deliver(
        self,
        document: Callable[[], Document],
        data: Callable[[], object],
        inputs: Iterable[FilePath] = (),
    ) -> None:
        """Build only what was asked for. sympy values in `data` become exact strings."""
        from exactgame import render
        from exactgame.scalars import exact_text

        if self.path is not None:
            refuse_to_replace(self.path, inputs)
            render.save(document(), self.path, self.fragment)
        if self.as_json:
            print(json.dumps(data(), default=exact_text))
        elif self.path is None:
            print(render.render(document(), self.format, self.fragment))
