"""Write-ups of verdicts on answers, solvers and certificates."""
