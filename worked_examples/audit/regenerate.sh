#!/bin/sh
# Audits each solver in solvers.py. Status 1 only says that the solver failed some game.
cd "$(dirname "$0")"
for solver in scipy_highs scipy_highs_rescaled nashpy_linear_program nashpy_support_enumeration; do
  exactgame audit solvers:$solver -o $solver.txt || [ $? = 1 ] || exit
done
exactgame audit solvers:scipy_highs -o scipy_highs.png || [ $? = 1 ]
