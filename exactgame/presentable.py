"""What every result can do: become a document, in any format, or a notebook cell."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Protocol

if TYPE_CHECKING:
    from exactgame.document import Document
    from exactgame.files import FilePath


class Presenter(Protocol):
    def describe(self, result: Presentable) -> Document: ...
    def render(self, document: Document, format: str, fragment: bool) -> str: ...
    def preview(self, document: Document) -> str: ...
    def save(self, document: Document, path: FilePath, fragment: bool) -> None: ...


class Presentable:
    """Solvers know nothing of pages, so the package hands this class a presenter at import."""

    presenter: ClassVar[Presenter]

    def document(self) -> Document:
        return self.presenter.describe(self)

    def text(self) -> str:
        return self.presenter.render(self.document(), "text", False)

    def markdown(self) -> str:
        return self.presenter.render(self.document(), "markdown", False)

    def latex(self, fragment: bool = False) -> str:
        """LaTeX that compiles alone; a `fragment` has no preamble."""
        return self.presenter.render(self.document(), "latex", fragment)

    def html(self, fragment: bool = False) -> str:
        return self.presenter.render(self.document(), "html", fragment)

    def save(self, path: FilePath, fragment: bool = False) -> None:
        """Write a .txt, .tex, .md, .html, .pdf or .docx file."""
        self.presenter.save(self.document(), path, fragment)

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return self.presenter.preview(self.document())
