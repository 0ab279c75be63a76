"""Text to an exact number, or to an expression in unknowns."""

from fractions import Fraction

from sympy import Expr, Rational

from exactgame.errors import InputError


def read_number(text: str) -> Rational:
    try:
        return Rational(*Fraction(text).as_integer_ratio())
    except (ValueError, ZeroDivisionError):
        raise InputError(f'"{text}" is not a number. Write it as 3, -0.5 or 2/3.') from None


def read_entry(text: str) -> Expr:
    return read_number(text)
