"""Writing the same working in each format, and PDF against pdflatex."""

import random
import shutil
import subprocess
import tempfile
from pathlib import Path

import exactgame as eg
from benchmarks.timing import EXACTGAME, Measurement, best_time, process_time
from exactgame.render import EXTENSIONS, render, to_bytes


def random_game(size):
    return [[random.randint(-9, 9) for _ in range(size)] for _ in range(size)]


def pdflatex_time(source):
    command = ["pdflatex", "-interaction=batchmode", source.name]
    return best_time(
        lambda: subprocess.run(command, cwd=source.parent, check=True, capture_output=True)
    )


def measurements():
    game = random_game(3)
    while eg.solve(game).row.count(0):
        game = random_game(3)
    working = eg.explain(game, method="simplex").document()
    for extension in EXTENSIONS[:6]:
        if extension != ".docx" or shutil.which("pandoc"):
            seconds = best_time(lambda e=extension: to_bytes(working, e), patience=0.5)
            yield Measurement(f"3×3 simplex working as {extension}, repeated", seconds)
    for size in (40, 400):
        answer = eg.solve(random_game(size)).document()
        seconds = best_time(lambda a=answer: render(a, "text"), patience=0.5)
        yield Measurement(f"{size}×{size} answer as text", seconds)
    if shutil.which("pdflatex"):
        yield pdf_against_pdflatex("; ".join(" ".join(map(str, row)) for row in game))


def pdf_against_pdflatex(typed):
    """Whole processes, since Typst remembers its work within one."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "working.tex")
        command = [EXACTGAME, "explain", typed, "--method", "simplex", "-o"]
        start_up = process_time(*command, source)
        beyond = process_time(*command, source.with_suffix(".pdf")) - start_up
        work = "3×3 simplex working as PDF, beyond the same command writing LaTeX"
        return Measurement(work, max(beyond, 0.001), "pdflatex", pdflatex_time(source), target=1)
