"""`exactgame solve`."""

from exactgame.cli.output import Output
from exactgame.cli.source import GameArgument, Reading
from exactgame.cli.unknowns import Unknowns


def run(game: GameArgument, reading: Reading, unknowns: Unknowns, output: Output) -> None:
    """Find the value of a game and an optimal strategy for each player."""
    from exactgame.api.solving import solve

    solution = solve(reading.load(game), **unknowns.given())
    output.deliver(
        solution.document,
        solution.as_json
        if not solution.game.is_rational
        else lambda: {
            "value": solution.value,
            "row": solution.row,
            "column": solution.column,
            "row_labels": solution.game.rows,
            "column_labels": solution.game.columns,
        },
        [game],
    )
