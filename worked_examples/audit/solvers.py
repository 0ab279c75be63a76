"""SciPy and Nashpy, each called as its manual suggests, in the form that `audit` takes."""

import nashpy
import numpy as np
from scipy.optimize import linprog


def scipy_highs(payoffs):
    """Maximise v subject to pᵀA ≥ v. The duals are the column player's strategy."""
    rows, columns = payoffs.shape
    result = linprog(
        c=[0] * rows + [-1],
        A_ub=np.hstack([-payoffs.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    if not result.success:
        raise RuntimeError(result.message)
    return result.x[:rows], -result.ineqlin.marginals, -result.fun


def scipy_highs_rescaled(payoffs):
    """The same, after moving the payoffs into [0, 1], which changes no optimal strategy."""
    least, spread = payoffs.min(), np.ptp(payoffs) or 1
    row, column, _ = scipy_highs((payoffs - least) / spread)
    return row, column


def nashpy_linear_program(payoffs):
    return nashpy.Game(payoffs).linear_program()


def nashpy_support_enumeration(payoffs):
    for equilibrium in nashpy.Game(payoffs).support_enumeration():
        return equilibrium
    raise RuntimeError("no equilibrium was found")
