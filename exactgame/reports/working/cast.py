"""What to call the players and their strategies."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from exactgame.document import Block, Line, Math, Paragraph, Table, line
from exactgame.methods import Board, View
from exactgame.methods.boards import TEXTBOOK
from exactgame.methods.view import opponent
from exactgame.model import Game, Mix, Player
from exactgame.reports.phrases import listed, payoff_table

_NUMERAL = re.compile(r"\d+")
# In a sentence, a label such as p, r2, 1/2 or −1 could pass for mathematics.
_LIKE_MATHEMATICS = re.compile(r"[a-z]\d*|[\d\W]+")


@dataclass(frozen=True)
class Cast:
    game: Game
    board: Board = TEXTBOOK

    def who(self, player: Player) -> str:
        return self.game.players[player == "column"]

    def rival(self, player: Player) -> str:
        return self.who(opponent(player))

    def labels(self, player: Player) -> tuple[str, ...]:
        return self.game.rows if player == "row" else self.game.columns

    def label(self, player: Player, strategy: int) -> str:
        """As it heads a row or column; a repeated label also gets its position."""
        labels = self.labels(player)
        label, position = labels[strategy], f"{player} {strategy + 1}"
        if not label.strip():
            return position
        return f"{label} ({position})" if labels.count(label) > 1 else label

    def name(self, player: Player, strategy: int) -> str:
        """As it reads in a sentence."""
        label = self.label(player, strategy)
        if _NUMERAL.fullmatch(label):
            return f"{player} {label}"
        return f"“{label}”" if _LIKE_MATHEMATICS.fullmatch(label) else label

    def names(self, player: Player, strategies: Iterable[int], last: str = "and") -> Line:
        return listed([self.name(player, strategy) for strategy in strategies], last)

    def reply(self, view: View, reply: int) -> str:
        return self.name(opponent(view.player), reply)

    def playing(self, player: Player, mix: Mix) -> Line:
        """A with probability 2/3 and B with probability 1/3; a pure strategy is its name."""
        if 1 in mix:
            return line(self.name(player, mix.index(1)))
        return listed(
            line(f"{self.name(player, strategy)} with probability ", Math(chance))
            for strategy, chance in enumerate(mix)
            if chance
        )

    def table(self, view: View) -> Table:
        rows = [self.label(view.player, strategy) for strategy in view.strategies]
        columns = [self.label(opponent(view.player), reply) for reply in view.replies]
        return payoff_table(Game(view.payoffs, rows, columns))

    def setting(self) -> tuple[Block, ...]:
        """The game as a question states it."""
        row, column = self.game.players
        kind: Line = line("a zero-sum game")
        if self.game.total:
            kind = line("a game in which their scores always total ", Math(self.game.total))
        shown = "scores" if self.game.total else "pay-offs"
        choosing = f"{row} chooses a row and {column} a column. " * (row != "Row")
        words = Paragraph(
            f"{row} and {column} play ", kind, f". {choosing}The table shows {row}'s {shown}."
        )
        return words, self.table(View.of(self.game))
