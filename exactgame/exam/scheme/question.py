"""A route becomes a question, and a scheme that marks its steps."""

from collections.abc import Callable
from typing import Any

from exactgame.document import Line, Math, line
from exactgame.exam.scheme import ending, mixing, opening, programme
from exactgame.exam.scheme.examiner import Examiner, Marks, spelt
from exactgame.exam.scheme.table import MarkScheme, SchemePart
from exactgame.games import is_only_optimum
from exactgame.methods import Part, Route, steps
from exactgame.methods.view import opponent
from exactgame.reports.phrases import listed

_RULES: dict[type, Callable[[Any, Examiner], Marks]] = {
    steps.ConstantSum: opening.constant_sum,
    steps.Extremes: opening.extremes,
    steps.SafeStrategies: opening.safe_strategies,
    steps.Stability: opening.stability,
    steps.BestReply: opening.best_reply,
    steps.Dominated: opening.dominated,
    steps.Undominated: opening.undominated,
    steps.Reduced: opening.reduced,
    steps.ColumnMatrix: opening.column_matrix,
    steps.Gains: mixing.gains,
    steps.Graph: mixing.graph,
    steps.Crossing: mixing.crossing,
    steps.Plateau: mixing.plateau,
    steps.Support: mixing.support,
    steps.Oddments: mixing.oddments,
    steps.Shift: programme.shift,
    steps.Programme: programme.formulation,
    steps.Slacks: programme.slacks,
    steps.Iteration: programme.iteration,
    steps.ReadOff: programme.read_off,
    steps.Check: ending.check,
    steps.Strategy: ending.strategy,
    steps.Value: ending.value,
}

_USING = {
    "graph": "Use a graph to find",
    "algebra": "Use algebra to find",
    "oddments": "Use oddments to find",
    "simplex": "Use the simplex method to find",
    "min-sum": "Solve it to find",
}


def scheme_of(route: Route) -> MarkScheme:
    parts = []
    for part in route.parts:
        by = Examiner(route, part.ask)
        lines = tuple(entry for step in part.steps for entry in _RULES[type(step)](step, by))
        parts.append(SchemePart(_question(part, by), lines))
    return MarkScheme(route.request.board, Examiner(route, None).cast.setting(), tuple(parts))


def _question(part: Part, by: Examiner) -> Line:
    cast, request = by.cast, by.route.request
    players = listed(map(cast.who, request.players))
    whom = line("each player") if request.player == "both" else players
    match part.ask:
        case "play-safe":
            return line("Find the play-safe strategies for ", whom, ".")
        case "stability":
            return line(f"Determine whether the game {by.board.stable}.")
        case "best-reply":
            if request.against is None:
                return line("Find the best reply for ", whom, " when the other player plays safe.")
            rival = opponent(request.players[0])
            playing = line(f"{cast.who(rival)} plays ", cast.playing(rival, request.against))
            return line(playing, ". Find the best reply for ", players, ".")
        case "dominance" if any(isinstance(step, steps.Reduced) for step in part.steps):
            return line("Use dominance to reduce the game as far as possible, giving reasons.")
        case "dominance" | "no-dominance":
            if request.compare:
                pair = cast.names(request.players[0], request.compare)
                return line("Determine whether either of ", pair, " dominates the other.")
            return line("For ", whom, ", determine whether any strategy dominates another.")
        case "column-matrix":
            return line(f"Write down the pay-off matrix for {cast.who('column')}.")
    return line(
        _stability_asked(part, by), _programme_asked(part, by), _solution_asked(part, whom, by)
    )


def _stability_asked(part: Part, by: Examiner) -> str:
    for step in part.steps:
        if isinstance(step, steps.Stability):
            verdict = by.board.stable if step.stable else by.board.unstable
            return (
                f"Show that the game {verdict}. " if by.wants_stability else f"The game {verdict}. "
            )
    return ""


def _programme_asked(part: Part, by: Examiner) -> Line:
    request = by.route.request
    for step in part.steps:
        if isinstance(step, steps.Programme):
            form = {
                "value": "",
                "reciprocal": " that maximises the reciprocal of the value",
                "min-sum": " that minimises the reciprocal of the value",
            }[step.form]
            words = line(f"Formulate the game as a linear programme for {by.cast.who(step.player)}")
            words += (form,)
            if request.add:
                words += line(", first adding ", Math(request.add), " to every entry")
            if step.equations or request.stop_after == "formulation":
                kind = "equations" if step.equations else "inequalities"
                words += (f". Write the constraints as {kind}",)
            return line(words, ".")
    return ()


def _solution_asked(part: Part, whom: Line, by: Examiner) -> Line:
    route, kinds = by.route, [type(step) for step in part.steps]
    gap = " " * (steps.Programme in kinds)
    wanted: list[Line] = []
    if steps.Strategy in kinds:
        strategy = "strategy" if route.method == "saddle" else "mixed strategy"
        players = route.request.players
        article = "the" if all(is_only_optimum(route.solution, p) for p in players) else "an"
        wanted.append(line(f"{article} optimal {strategy} for ", whom))
    if steps.Value in kinds and by.wants_value:
        wanted.append(line(f"the value of the game to {by.cast.who(route.request.players[0])}"))
    if wanted:
        named = route.method in (route.request.method, "simplex") and len(kinds) > 2
        both = line(wanted[0], *(line(", and ", more) for more in wanted[1:]))
        return line(gap, _USING[route.method] if named else "Find", " ", both, ".")
    if not (tableaux := kinds.count(steps.Iteration)):
        return ()
    pivoting = f", and perform {spelt(tableaux - 1, 'iteration')}" * (tableaux > 1)
    return line(gap, f"Write down an initial simplex tableau{pivoting}.")
