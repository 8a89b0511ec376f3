"""Text in, verdicts out: the same report as for files, with nothing but this process."""

import json
import os
import subprocess
import sys
from dataclasses import asdict

import pytest

from derivations import check, check_text
from derivations.checker import pending
from derivations.checker.prover import prove
from derivations.checker.sampler import trial

NOTATION = r"<!-- given: $x \in \mathbb{R}$, $g(x) := \frac{1}{1 + e^{-x}}$, $y \in (0$ -->"
TRUE = "$$(x + 1)^2 = x^2 + 2x + 1$$\n\nThen\n\n"
PAGE = TRUE + "\n\nThen\n\n".join(
    [r"$$g'(x) = g(x) (1 + g(x))$$", r"$$\frac{x^2}{x} = x$$", "$$w^T w + x = x$$", "$$ x"]
)
# An audit hook hears of every process and every opened file, whichever library asks for it.
SEALED = """
import _thread, json, os, sys
sys.modules["psutil"] = sys.modules["platformdirs"] = None
heard = []
def listen(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("subprocess.Popen", "os.fork", "os.posix_spawn", "os.mkdir"):
        heard.append([event, str(arguments[0])])
sys.addaudithook(listen)
_thread.start_new_thread = _thread.start_joinable_thread = lambda *_, **__: heard.append("thread")
sys.modules.pop("threading", None)
import derivations
print(json.dumps([[s.verdict for s in derivations.check_text(*sys.argv[1:]).steps], heard]))
"""


def verdicts(text):
    return [s.verdict for s in check_text(text, r"<!-- given: $x \in \mathbb{R}$ -->").steps]


def test_the_report_is_that_of_the_same_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.md").write_text(PAGE)
    (tmp_path / "notation.md").write_text(NOTATION)
    report = check_text(PAGE, NOTATION)
    spelled = json.dumps(asdict(report))
    named = spelled.replace("<text>", "page.md").replace("<notation>", "notation.md")
    assert named == json.dumps(asdict(check("page.md", notation="notation.md", jobs=1)))
    assert {step.verdict for step in report.steps if step.suggestion} == {"refuted", "unchecked"}


def test_it_needs_no_process_thread_file_or_psutil():
    command = [sys.executable, "-B", "-c", SEALED, PAGE, NOTATION]
    found, heard = json.loads(subprocess.check_output(command, env=os.environ))
    assert {"proved", "refuted", "conditional", "unchecked"} <= set(found)
    assert heard == []


def test_text_past_the_limit_is_an_error_in_the_report():
    report = check_text("a" * 2_000_001)
    assert report.exit_code == 2 and "limit" in report.errors[0]


@pytest.mark.parametrize(
    "latex",
    [
        "9^{9^9} = 1",
        "(" * 5_000 + "x" + ")" * 5_000 + " = x",
        "-" * 500 + "x = 2x",
        r"\sin " * 3_000 + "x = x",
        r"\newcommand{\again}{\again\again} \again = x",
        "(10^{9})! = 1",
        r"\sum_{i=1}^{10^9} \sin(i x) = x",
    ],
    ids=["tower", "brackets", "signs", "functions", "macro", "factorial", "sum"],
)
def test_counted_work_ends_a_monster(latex):
    limit = sys.getrecursionlimit()
    monster, after = verdicts(f"$${latex}$$\n\nThen\n\n{TRUE}")
    assert monster in ("unchecked", "refuted") and after == "proved"
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize("error", [KeyError, RecursionError, MemoryError])
@pytest.mark.parametrize("stage", [(prove, "prove"), (trial, "sample"), (pending, "renumbered")])
def test_a_crash_on_one_step_leaves_only_that_step_unchecked(monkeypatch, stage, error):
    real = getattr(*stage)

    def failing(claim, *rest, **named):
        if "77" in repr(claim):
            raise error
        return real(claim, *rest, **named)

    monkeypatch.setattr(*stage, failing)
    assert verdicts(f"$$77 x = x + 76 x$$\n\nThen\n\n{TRUE}") == ["unchecked", "proved"]
