"""Utilization, modified utilization and capture, with troops that divide freely.

The thesis names these cases; the definitions and closed forms are this project's. The aspect is
always spending everything or, under capture, always concentrating on one field.
"""

from dataclasses import dataclass
from typing import Literal

from sympy import Rational, S

from exactgame.balancing.aspects import Behaviour, Verdict
from exactgame.balancing.blotto.battle import Battle, Bounds
from exactgame.balancing.blotto.continuous import bounds

Case = Literal["utilization", "modified-utilization", "capture"]
SPENDING, CONCENTRATING = "spending everything", "concentrating"


@dataclass(frozen=True)
class CaseFinding:
    """`best` bounds the unrestricted payoff, and `restricted` the payoff with the aspect.

    The aspect is `essential` when every strategy without it earns less than `restricted`; None
    is for not known.
    """

    name: str
    behaviour: Behaviour
    best: Bounds
    restricted: Bounds
    essential: bool | None
    attained: bool = True

    @property
    def thresholds(self) -> tuple[Rational, Rational]:
        return self.behaviour.least(self.best.lower), self.behaviour.least(self.best.upper)

    @property
    def threshold(self) -> Rational | None:
        least, most = self.thresholds
        return least if least == most else None

    @property
    def verdict(self) -> Verdict | Literal["unknown"]:
        (least, most), best, restricted = self.thresholds, self.best, self.restricted
        if least > best.upper or (least == best.upper and not self.attained):
            return "vacuous"
        # With payoff to spare, a small chance of doing otherwise is still acceptable.
        if most < restricted.lower or (self.behaviour.within and restricted == best):
            return "optional"
        if best.value is None:
            return "unknown"
        if least > restricted.upper:
            return "excluded"
        if self.essential is None:
            return "unknown"
        return "forced" if self.essential else "optional"

    @property
    def cost(self) -> Rational | None:
        best, restricted = self.best.value, self.restricted.value
        return None if best is None or restricted is None else best - restricted

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "verdict": self.verdict,
            "attained": self.attained,
            "restricted_value": self.restricted.value,
            "cost": self.cost,
        }


def utilization(
    battle: Battle, reward: Rational, behaviour: Behaviour, uniform: bool
) -> CaseFinding:
    """On two fields, with `reward` for each troop withheld; `uniform` is the average case."""
    a, b = battle.a, battle.b
    if uniform:
        v = 2 * min(a, 2 * b) / b - 2
        spending = Bounds(v, v, "case", (((a / 2, a / 2), S.One),))
    else:
        spending = bounds(battle)
        v = spending.lower
    enough = b * (1 + v / 2)  # The infimum of the budgets that secure v.
    top = max(v + reward * (a - enough), reward * a - 2)
    attained = uniform or not (a > b and 0 < reward * b < 2)
    essential = bool(a == enough and reward * b < 2)
    return CaseFinding(SPENDING, behaviour, Bounds(top, top, "case"), spending, essential, attained)


def utilization_on_many_fields(battle: Battle, behaviour: Behaviour) -> CaseFinding:
    """With no reward, withholding never helps. Whether it must hurt is known for equal budgets."""
    value = bounds(battle)
    essential = True if battle.a == battle.b else None
    return CaseFinding(SPENDING, behaviour, value, value, essential)


def capture(battle: Battle, behaviour: Behaviour) -> CaseFinding:
    """On two fields. Concentrating on a random one wins it, and loses the bonus of the other."""
    a, b, best = battle.a, battle.b, bounds(battle)
    concentrated = b / 2 if a > b else best.lower
    mix = (((a, S.Zero), S.Half), ((S.Zero, a), S.Half))
    restricted = Bounds(concentrated, concentrated, "case", mix)
    return CaseFinding(CONCENTRATING, behaviour, best, restricted, bool(b <= a <= 2 * b))
