"""Python's, numpy's and sympy's numbers as exact sympy values."""

import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

from flint import fmpq
from sympy import Expr, Float, Integer, Rational

from exactgame.errors import InputError
from exactgame.scalars.parse import read_entry, read_number

Floats = Literal["simplest", "binary"]

SIMPLE_DENOMINATOR = 1000


def ratio(numerator: Any, denominator: Any = 1) -> Rational:
    """The quotient of two Python or flint numbers; flint reduces long ones far faster."""
    quotient = fmpq(numerator) / denominator
    top, bottom = int(quotient.p), int(quotient.q)
    return Integer(top) if bottom == 1 else Rational.from_coprime_ints(top, bottom)


def to_fmpq(number: Any) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def exact(value: object, floats: Floats = "simplest") -> Expr:
    """A payoff as a sympy value, which may hold unknowns or surds."""
    if isinstance(value, str):
        return read_entry(value)
    if isinstance(value, Expr) and not isinstance(value, Float):
        if value.is_finite is False or value.is_real is False or value != value * 1 + 0:
            raise InputError(f"{value} is not a finite real number.")
        return value
    return exact_rational(value, floats)


def exact_rational(value: Any, floats: Floats = "simplest") -> Rational:
    if isinstance(value, Rational):
        return value
    if isinstance(value, str | Decimal):
        return read_number(str(value))
    if isinstance(value, numbers.Rational | fmpq):
        return ratio(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real | Float):
        return _from_float(float(value), floats)
    raise InputError(f"{value!r} is not a number.")


def _from_float(value: float, floats: Floats) -> Rational:
    if not math.isfinite(value):
        raise InputError(f"{value} is not a finite number.")
    if floats == "binary":
        return ratio(*value.as_integer_ratio())
    simple = Fraction(value).limit_denominator(SIMPLE_DENOMINATOR)
    return ratio(*simple.as_integer_ratio()) if float(simple) == value else read_number(repr(value))
