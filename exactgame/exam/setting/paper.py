"""Questions, the paper that pupils get, and its mark scheme."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from exactgame import files
from exactgame.document import Block, Document, Heading, PageBreak, Paragraph, Space, Text
from exactgame.exam.scheme import MarkScheme, scheme_of
from exactgame.methods import Request, Route, Whose
from exactgame.model import Game, Solution
from exactgame.presentable import Presentable
from exactgame.reports.phrases import counted

LINES_ON_A_PAGE = 25  # Beneath the title, the name and the first sentence.

_NAME = "Name: " + "_" * 36


@dataclass(frozen=True, repr=False)
class Question(Presentable):
    """Its document gives no answer away."""

    route: Route

    @property
    def game(self) -> Game:
        return self.route.game

    @property
    def request(self) -> Request:
        return self.route.request

    @property
    def player(self) -> Whose:
        return self.request.player

    @property
    def solution(self) -> Solution:
        return self.route.solution

    @cached_property
    def scheme(self) -> MarkScheme:
        return scheme_of(self.route)

    def document(self) -> Document:
        return Document("", self.scheme.question())

    def as_json(self) -> dict[str, object]:
        game, solution = self.game, self.solution
        return {
            "matrix": game.matrix,
            "row_labels": game.rows,
            "column_labels": game.columns,
            "players": game.players,
            "constant_sum": game.total,
            "board": self.request.board.name.lower(),
            "player": self.player,
            "marks": self.scheme.total,
            "value": solution.value,
            "row": solution.row,
            "column": solution.column,
        }

    def __repr__(self) -> str:
        return f"<Question for {counted(self.scheme.total, 'mark')}: {self.game!r}>"


@dataclass(frozen=True, repr=False)
class Worksheet(Presentable, Sequence[Question]):
    """A version for each pupil. The seed would give the answers away, so only the scheme has it."""

    questions: tuple[Question, ...]
    seed: str
    title: str

    def __getitem__(self, index: Any) -> Any:
        return self.questions[index]

    def __len__(self) -> int:
        return len(self.questions)

    def document(self) -> Document:
        blocks: list[Block] = []
        for name, question in self.versions():
            blocks += [Heading(name), *question.scheme.question()]
        return Document("", tuple(blocks))

    def paper(self) -> Document:
        """To print: a page for each pupil."""
        pages = ([Heading(name), *_page(question)] for name, question in self.versions())
        return Document("", _paged(pages))

    @property
    def scheme(self) -> "WorksheetScheme":
        return WorksheetScheme(self)

    def versions(self) -> Iterator[tuple[str, Question]]:
        for number, question in enumerate(self.questions, 1):
            yield self.title + f": version {number}" * (len(self) > 1), question

    def outputs(self, path: files.FilePath) -> list[Path]:
        """The files that `save` writes."""
        paper = Path(path)
        if paper.suffix.lower() == ".xml":
            return [paper]
        return [paper, paper.with_name(f"{paper.stem}-scheme{paper.suffix}")]

    def save(self, path: files.FilePath, fragment: bool = False) -> None:
        """Write the paper, and NAME-scheme beside it, or neither. A .xml file is a Moodle quiz."""
        if Path(path).suffix.lower() == ".xml":
            from exactgame.exam.setting.quiz import quiz

            return files.write(path, quiz(self.versions()))
        with files.together():
            self.presenter.save(self.paper(), path, fragment)
            return self.scheme.save(self.outputs(path)[1], fragment)

    def as_json(self) -> list[dict[str, object]]:
        return [
            {"version": number, "seed": self.seed, **question.as_json()}
            for number, question in enumerate(self.questions, 1)
        ]

    def __repr__(self) -> str:
        return f"<Worksheet of {counted(len(self), 'question')}, seed {self.seed}>"


@dataclass(frozen=True, repr=False)
class WorksheetScheme(Presentable):
    worksheet: Worksheet

    def document(self) -> Document:
        sheet = self.worksheet
        first, *rest = (
            [Heading(name), *question.scheme.question(), *question.scheme.marking()]
            for name, question in sheet.versions()
        )
        again = Paragraph(f"The same options with the seed {sheet.seed} make this set again.")
        pages = iter([[sheet[0].scheme.key(), again, *first], *rest])
        return Document(f"Mark scheme {sheet[0].scheme.style}", _paged(pages))

    def __repr__(self) -> str:
        return f"<Scheme of {self.worksheet!r}>"


def _page(question: Question) -> Iterator[Block]:
    """The lines that are left on the page go to the parts by their marks."""
    scheme = question.scheme
    asked = scheme.question()[len(scheme.setting) :]
    room = LINES_ON_A_PAGE - question.game.shape[0] - 2 * len(asked)
    yield from (Paragraph(_NAME), *scheme.setting)
    for words, part in zip(asked, scheme.parts, strict=True):
        yield from (words, Space(1 + (room - len(asked)) * part.total // scheme.total))
    yield Paragraph(Text(f"Total: {counted(scheme.total, 'mark')}", "strong"))


def _paged(pages: Iterator[list[Block]]) -> tuple[Block, ...]:
    return tuple(block for page in pages for block in (PageBreak(), *page))[1:]
