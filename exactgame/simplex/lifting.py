"""Solving a well-conditioned integer system many digits at a time (Wan, 2006).

A float inverse guesses the next digits of the solution, and the residual is updated in whole
numbers below 2^53. Once there are enough digits, a continued fraction finds the denominator. This
is several times faster than p-adic lifting, and the checker still proves what it gives.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz, fmpz_mat
from numpy.typing import NDArray

from exactgame.scalars.convert import LONG_BITS

Array = NDArray[Any]

LONGEST_ENTRY = 200  # Bits. Beyond this flint is faster.
FEWEST_DIGIT_BITS = 8
GUARD_BITS = 40


class _Plan(NamedTuple):
    """Each step finds a digit of `bits` bits. An entry is split into `limbs` such digits."""

    bits: int
    limbs: int


def lift(matrix: Array, right: Array, left: Array) -> list[tuple[list[Any], Any]] | None:
    """x and y with matrix·x = right and y·matrix = left, each as numerators and a denominator.

    None if doubles are too coarse for this matrix.
    """
    sides = np.stack([right, left])
    entry_bits = max(int(abs(part).max()).bit_length() for part in (matrix, sides))
    if entry_bits > LONGEST_ENTRY:
        return None
    floats = matrix.astype(float)
    sign, log_determinant = np.linalg.slogdet(floats)
    if not sign:
        return None
    inverse = np.linalg.inv(floats)
    most_bits = max(int(log_determinant / math.log(2)), 0) + 2
    plan = _plan(floats, inverse, sides.astype(float), entry_bits)
    if plan is None:
        return None
    # The determinant bounds the denominators, but a patterned matrix's are often far shorter.
    short_bits = entry_bits + GUARD_BITS
    bounds = (short_bits, most_bits) if most_bits > 20 * short_bits else (most_bits,)
    coming, digits = _digits(matrix, sides, inverse, plan), list[Array]()
    for bound in bounds:
        # A fraction is fixed by twice its denominator's bits. `_assembled` takes digits in fours.
        steps = 4 * math.ceil((2 * bound + GUARD_BITS) / (4 * plan.bits))
        digits += islice(coming, steps - len(digits))
        if found := _both_solutions(np.array(digits)[:, :, 0], plan.bits, bound):
            return found
    return None


def _both_solutions(digits: Array, bits: int, most_bits: int) -> list[tuple[list[Any], Any]] | None:
    if not abs(digits).max() < 2.0 ** min(52, 4 * bits - 1):  # The residual ran away.
        return None
    found_bits, one = len(digits) * bits, fmpz(1) if most_bits > LONG_BITS else 1
    x = _fractions(_assembled(digits[:, 0], bits), found_bits, most_bits, one)
    # Both denominators divide the determinant, so the first is most of the second.
    y = x and _fractions(_assembled(digits[:, 1], bits), found_bits, most_bits, x[1])
    return [x, y] if x and y else None


def _plan(floats: Array, inverse: Array, sides: Array, entry_bits: int) -> _Plan | None:
    """The longest digits that the inverse can guess, and whose products doubles hold exactly."""
    size = len(floats)
    condition = size * _longest_line(floats) * _longest_line(inverse)
    largest = max(abs(inverse @ sides[0]).max(), abs(sides[1] @ inverse).max(), 1)
    if not math.isfinite(condition * largest):
        return None
    guessable = 50 - math.log2(condition)
    # A limb times a digit, summed along a row, must stay below 2^53. The first digit also holds
    # the whole part of the solution.
    room = 52 - size.bit_length() - math.ceil(math.log2(largest + 1))
    unsplit, split = room - entry_bits, room // 2
    bits = int(min(max(unsplit, split), guessable)) // 2 * 2  # Even, for `_assembled`.
    if bits < FEWEST_DIGIT_BITS:
        return None
    return _Plan(bits, 1 if bits <= unsplit else math.ceil(entry_bits / bits))


def _longest_line(floats: Array) -> float:
    squares = floats * floats
    return math.sqrt(max(squares.sum(0).max(), squares.sum(1).max()))


def _limbs(numbers: Array, bits: int, count: int) -> Array:
    """Lowest first. Only the highest has a sign."""
    low = [(numbers >> (bits * k)) & (2**bits - 1) for k in range(count - 1)]
    return np.array([*low, numbers >> (bits * (count - 1))], dtype=float)


def _digits(matrix: Array, sides: Array, inverse: Array, plan: _Plan) -> Iterator[Array]:
    """Signed digits in base 2^bits, for the system and its transpose side by side."""
    bits, limbs = plan
    size, base = len(matrix), 2.0**bits
    parts = _limbs(matrix, bits, limbs)
    matrices = np.stack([parts.transpose(2, 0, 1), parts.transpose(1, 0, 2)]).reshape(2, size, -1)
    inverses = np.stack([inverse.T, inverse]) * base
    residual = _limbs(sides, bits, limbs).transpose(1, 0, 2)
    # Multiplying by the base moves each limb up one place; the highest has nowhere to go.
    shift = np.eye(limbs, k=-1)
    shift[-1, -1] = base
    places = base ** np.arange(limbs)[None]
    while True:
        digit = np.rint((residual if limbs == 1 else places @ residual) @ inverses)
        yield digit
        residual = residual * base if limbs == 1 else shift @ residual
        residual -= (digit @ matrices).reshape(2, limbs, size)


def _assembled(digits: Array, bits: int) -> list[Any]:
    """The integer that each column of digits spells.

    Every fourth digit starts on a byte and clears the next, so each quarter of the digits, for
    all columns at once, is read as one long integer.
    """
    steps, size = digits.shape
    stride = bits // 2
    bias = 2 ** min(53, 4 * bits - 1)  # Makes every digit positive.
    biased = np.zeros((size, steps + 4), "<i8")
    biased[:, :steps] = digits[::-1].T
    biased[:, :steps] += bias
    total = 0
    for quarter in range(4):
        slots = np.zeros((size, steps // 4 + 1, max(stride, 8)), np.uint8)
        slots[..., :8] = biased[:, quarter::4, None].view(np.uint8)
        total += int.from_bytes(slots[..., :stride].tobytes(), "little") << (bits * quarter)
    span = (steps // 4 + 1) * stride
    data = total.to_bytes(size * span, "little")
    excess = bias * ((1 << bits * steps) // ((1 << bits) - 1))
    return [int.from_bytes(data[k * span : (k + 1) * span], "little") - excess for k in range(size)]


def _fractions(
    scaled: list[int], bits: int, most_bits: int, known: Any
) -> tuple[list[Any], Any] | None:
    """The fractions nearest to `scaled` / 2^bits, over a multiple of the denominator `known`.

    None if they need a denominator of more than `most_bits`.
    """
    denominator, unit = known, 1 << bits
    slack = type(known)(unit >> most_bits + 2)  # A wrong denominator misses by more than this.
    mask, twice = type(known)(unit - 1), 2 * slack
    numerators: list[Any] = []
    for number in scaled:
        product = denominator * number + slack
        if product & mask > twice:
            # Only the leading digits are needed once most of the denominator is known.
            missing = max(most_bits - denominator.bit_length() + 1, 1)
            dropped = max(bits - 2 * missing - GUARD_BITS, 0)
            rest = int((product - slack) & mask) >> dropped
            factor = _denominator_near(rest, unit >> dropped, missing)
            numerators = [numerator * factor for numerator in numerators]
            denominator *= factor
            product = denominator * number + slack
            if product & mask > twice or denominator.bit_length() > most_bits:
                return None
        numerators.append(product >> bits)
    return numerators, denominator


def _denominator_near(top: int, bottom: int, most_bits: int) -> int:
    """Of the simple fraction nearest to top / bottom: a short vector of the lattice below."""
    if most_bits <= LONG_BITS:
        return Fraction(top, bottom).limit_denominator(1 << most_bits).denominator
    weight = 1 << GUARD_BITS // 2
    return int(abs(fmpz_mat([[weight, top], [0, bottom]]).lll()[0, 0])) // weight or 1
