"""Working for the value and strategies piece by piece, and for the questions that need them."""

from collections.abc import Iterable, Iterator, Sequence

from sympy import Expr, S, Symbol

from exactgame.document import Line, Lines, Math, Paragraph, line
from exactgame.methods import Board
from exactgame.methods.view import opponent
from exactgame.model import Player
from exactgame.reports.phrases import listed
from exactgame.reports.symbolic.answer import solved
from exactgame.reports.symbolic.graph import value_graph
from exactgame.reports.symbolic.stages import Section, Stage, stage
from exactgame.reports.symbolic.words import Words
from exactgame.reports.working.formulas import combination, joined
from exactgame.symbolic import Piece, Region
from exactgame.symbolic.data import piece_json
from exactgame.symbolic.formulas import Formula
from exactgame.symbolic.sweep import Stretch, earned
from exactgame.symbolic.targets import Target


def linear(terms: Iterable[tuple[Expr, Expr]]) -> Math:
    """4p − (k + 4)q: a coefficient with an unknown stays whole."""

    def split(coefficient: Expr, factor: Expr) -> tuple[Expr, Math | Expr]:
        if coefficient.is_Rational:
            return coefficient, factor
        sign = (
            S.NegativeOne
            if all(t.could_extract_minus_sign() for t in coefficient.as_ordered_terms())
            else S.One
        )
        return sign, Math(sign * coefficient, factor)

    return combination(split(*term) for term in terms)


def spare_name(words: Words, name: str) -> Symbol:
    """A variable of the working, renamed if an unknown has its name."""
    while name in map(str, words.solution.unknowns):
        name = (
            name.swapcase()
            if name.swapcase() not in map(str, words.solution.unknowns)
            else "w" + name
        )
    return Symbol(name)


def whole_solution(words: Words, board: Board, players: Sequence[Player]) -> Section:
    solution = words.solution
    stretches: Sequence[Stretch | None] = solution.stretches or [None] * len(solution.pieces)
    stages = [
        each
        for piece, stretch in zip(solution.pieces, stretches, strict=True)
        for each in _piece(words, board, players, piece, stretch)
    ]
    if len(solution.pieces) > 1:
        stages.append(stage("solution", Paragraph("Altogether:"), *solved(words, players)))
    whose = "each player" if len(players) > 1 else words.who(players[0])
    question = line(f"Find the value of the game and an optimal strategy for {whose}")
    question += line(words.when(words.space.domain), ".")
    return Section("The value and optimal strategies", question, tuple(stages))


def _played(piece: Piece, player: Player) -> list[int]:
    return [strategy for strategy, chance in enumerate(piece.mix(player)) if chance != 0]


def _piece(
    words: Words, board: Board, players: Sequence[Player], piece: Piece, stretch: Stretch | None
) -> Iterator[Stage]:
    everywhere = words.space.always(piece.where)
    opening = line("So ") if everywhere else line("So for ", words.condition(piece.where), ", ")
    result = Paragraph(opening, words.play(piece, players))
    rows, columns = _played(piece, "row"), _played(piece, "column")
    if len(rows) == len(columns) == 1:
        saddle = words.claim(words.cell(*rows, *columns), "a saddle point", piece.where)
        yield stage("piece", Paragraph(saddle, ". ", result.content), **piece_json(piece))
        return
    used = [listed(words.name(p, n) for n in s) for p, s in (("row", rows), ("column", columns))]
    trial = Paragraph(
        f"Suppose that {words.who('row')} plays only ",
        used[0],
        f", and {words.who('column')} only ",
        used[1],
        ". Each reply that is played must give the same expected pay-off, ",
        Math(spare_name(words, board.value)),
        ":",
    )
    equations = [each for p in players for each in _equations(words, board, piece, p)]
    yield stage("equations", trial, Lines(tuple(equations)), rows=rows, columns=columns)
    unplayed = tuple(_unplayed(words, piece, stretch)) if stretch else ()
    rule = "This is optimal while no probability is negative"
    rule += " and neither player does better with a strategy left out:" if unplayed else "."
    solved_for = [
        line(Math(chance, "=", piece.mix(player)[strategy]))
        for player in players
        for strategy, chance in _chances(words, board, piece, player).items()
    ]
    solved_for.append(line(Math(spare_name(words, board.value), "=", piece.value)))
    found = Paragraph("Solving gives ", listed(solved_for), f". {rule}")
    yield stage("piece", found, *[Lines(unplayed)] * bool(unplayed), result, **piece_json(piece))


def _chances(words: Words, board: Board, piece: Piece, player: Player) -> dict[int, Symbol]:
    letter = board.letters[player == "column"]
    return {n: spare_name(words, f"{letter}{n + 1}") for n in _played(piece, player)}


def _equations(words: Words, board: Board, piece: Piece, player: Player) -> Iterator[Line]:
    chances, rival = _chances(words, board, piece, player), opponent(player)
    lines, value = words.solution.sides[player].lines, spare_name(words, board.value)
    names = listed(words.name(player, strategy) for strategy in chances)
    total = Math(joined(chances.values(), "+"), "=", 1)
    yield line(f"{words.who(player)}'s probabilities for ", names, ": ", total)
    for reply in _played(piece, rival):
        gain = linear((lines[strategy][reply], chance) for strategy, chance in chances.items())
        yield line(f"Against {words.name(rival, reply)}: ", Math(gain, "=", value))


def _unplayed(words: Words, piece: Piece, stretch: Stretch) -> Iterator[Line]:
    payoffs = words.solution.line.payoffs
    columns = list(zip(*payoffs.cells, strict=True))
    for player, weights, lines in (
        ("row", stretch.column, payoffs.cells),
        ("column", stretch.row, columns),
    ):
        for strategy, cells in enumerate(lines):
            if piece.mix(player)[strategy] == 0:
                gain = Formula(earned(weights, cells), sum(weights) * payoffs.scale)
                written = payoffs.algebra.expression_on(gain, stretch.span)
                test = Math(written, "≤" if player == "row" else "≥", piece.value)
                yield line(f"{words.name(player, strategy)}: ", test)


def _target(words: Words, wanted: Line, target: Target, equations: list[Line]) -> Section:
    """`equations` is what each piece's formulas would have to meet."""
    tried = tuple(
        line(_for(words, piece), equation, _outcome(words, piece, met), ".")
        for piece, equation, met in zip(
            words.solution.pieces, equations, target.by_piece, strict=True
        )
    )
    explained = words.space.implies(target.where, words.space.any_of(target.by_piece))
    note = [
        Paragraph("Other strategies are optimal too, and some of them have these probabilities.")
    ]
    answers = map(Paragraph, words.target(wanted, target))
    stages = (
        stage("value-equations", Lines(tried), *note * (not explained)),
        stage("target", *answers, where=str(words.space.relation(target.where))),
    )
    question = line("Find any values of ", words.unknowns, " for which ", wanted, ".")
    return Section(f"Finding {words.unknown}", question, stages)


def _for(words: Words, piece: Piece) -> Line:
    return (
        () if words.space.always(piece.where) else line("For ", words.condition(piece.where), ": ")
    )


def _outcome(words: Words, piece: Piece, met: Region) -> Line:
    if met and not words.space.implies(piece.where, met):
        return line(" gives ", words.condition(met))
    return line(" throughout" if met else " is impossible")


def stated_value(words: Words, target: Target) -> Section:
    value = words.solution.questions.value
    equations = [line(Math(piece.value, "=", value)) for piece in words.solution.pieces]
    return _target(words, words.value_wanted(), target, equations)


def stated_probability(words: Words, target: Target) -> Section:
    player, given = words.solution.questions.probability or ("row", ())
    equations = [
        listed(
            (Math(piece.mix(player)[strategy], "=", chance) for strategy, chance in given), "with"
        )
        for piece in words.solution.pieces
    ]
    return _target(words, words.probability_wanted(), target, equations)


def sketch(words: Words) -> Section:
    question = line("Sketch the value of the game against ", words.unknowns, ".")
    return Section("The graph of the value", question, (stage("graph", value_graph(words)),))
