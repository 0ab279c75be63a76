"""Runs every example in the manual, page by page, in an empty folder.

A block fenced as `console` holds `$ exactgame …` commands, each followed by what it prints;
`pycon` is a doctest; and one marked `title="name"` is a file for later examples. In expected
output `...` stands for anything, and white space is free.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def has_examples(page):
    return re.search(r"^```(console|pycon)", page.read_text("utf-8"), re.MULTILINE)


def run_console(block, cli):
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        program, *arguments = shlex.split(command)
        assert program == "exactgame"
        status, out, err = cli(*arguments)
        assert (status == 2) == expected.startswith("exactgame:"), f"{command}\n{err}"
        shown = err if status == 2 else out
        assert doctest.OutputChecker().check_output(expected, shown, FLAGS), f"{command}\n{shown}"


@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.name)
def test_examples_print_what_the_page_says(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for language, title, block in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(block, "utf-8")
        elif language == "console":
            run_console(block, cli)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            report = []
            doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = test.globs
