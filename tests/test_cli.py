"""The public surface: the command, its JSON, the Python API and the pre-commit hook."""

import inspect
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import derivations
from derivations.cli import main

ROOT = Path(__file__).parents[1]
WRONG = "$$(x + 1)^2 = x^2 - 2x + 1$$\n"
GIVEN = "<!-- given: $x \\in \\mathbb{R}$ -->\n\n"
KEYS = (
    "id file line column latex label role verdict severity assumes message reading suggestion"
    " counterexample uses theorems"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path_factory.getbasetemp() / "cli-cache"))
    monkeypatch.chdir(tmp_path)
    Path("wrong.md").write_text(GIVEN + WRONG)


def blocks(page, language):
    text = (ROOT / "docs/manual" / page).read_text("utf-8")
    return re.findall(rf"^```{language}[^\n]*\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        (
            "check",
            "--notation --format --verbose --allow-empty --no-cache --jobs"
            " --fail-on --baseline --update-baseline",
        ),
        ("init", "--output"),
    ],
)
def test_the_flags_are_pinned_and_documented(capsys, command, flags):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) == {"--help", *flags.split()}
    for page in ("command.md", "command.zh.md"):
        assert all(
            flag in (ROOT / "docs/manual" / page).read_text("utf-8") for flag in flags.split()
        )


def test_the_json_is_pinned(capsys):
    assert main(["check", "wrong.md", "--format", "json"]) == 1
    report = json.loads(capsys.readouterr().out)
    (step,) = report["steps"]
    assert list(report) == ["steps", "summary", "errors"]
    assert list(step) == [*KEYS.split(), "guessed", "ignored"]
    assert list(step["counterexample"]) == ["values", "left", "right"]
    assert (step["id"], step["file"], step["line"]) == ("wrong.md:3:13", "wrong.md", 3)
    others = ["proved", "tested", "conditional", "unchecked", "cited", "skipped"]
    assert report["summary"] == {"refuted": 1} | dict.fromkeys(others, 0)


def test_the_python_api_is_pinned():
    assert derivations.__all__ == [
        "Instance",
        "Report",
        "StepResult",
        "Verdict",
        "check",
        "check_text",
    ]
    parameters = inspect.signature(derivations.check).parameters
    assert list(parameters) == ["paths", "notation", "cache", "jobs"]
    report = derivations.check(Path("wrong.md"))
    assert (report.exit_code, report.errors, report.summary["refuted"]) == (1, (), 1)
    assert all(hasattr(report.steps[0], key) for key in KEYS.split())


@pytest.mark.parametrize("call", ["", "check", "check a.md --format xml", "check a.md --jobs 0"])
def test_a_bad_call_exits_with_2(call):
    with pytest.raises(SystemExit, match="2"):
        main(call.split())


@pytest.mark.parametrize("call", ["check gone.md", "check . --notation gone.md", "init gone.md"])
def test_a_missing_file_is_named(capsys, call):
    assert main(call.split()) == 2
    assert capsys.readouterr().err.startswith("error: gone.md: ")


def test_colour_and_progress_are_for_terminals(capsys, monkeypatch):
    main(["check", "wrong.md"])
    assert "\x1b" not in "".join(capsys.readouterr())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    main(["check", "wrong.md", "--no-cache"])
    out, err = capsys.readouterr()
    assert "\x1b[1;31mrefuted" in out and "Checking: 1 of 1 files, 2 of 2 proofs and tests" in err


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("form", ["text", "github"])
def test_a_mistake_in_a_notebook_is_placed_in_its_cell(capsys, form, indent):
    cells = [
        {"cell_type": "markdown", "source": "$$1 + 1 = 2$$"},
        {"cell_type": "code", "source": "x = 1"},
        {"cell_type": "markdown", "source": ["So\n", "$$\n", "1 + 1 = 3\n", "$$"]},
    ]
    Path("notes.ipynb").write_text(json.dumps({"cells": cells}, indent=indent))
    assert main(["check", "notes.ipynb", "--format", form]) == 1
    assert "cell 3, line 3" in capsys.readouterr().out


def test_the_hook_fails_a_mistake_and_passes_a_file_without_mathematics():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    _, *call = shlex.split(hook["entry"])
    Path("README.md").write_text("No mathematics.")
    assert [main([*call, name]) for name in ("wrong.md", "README.md")] == [1, 0]
    assert main(["check", "README.md"]) == 3


def test_the_manuals_hook_sees_a_change_to_the_notation_alone():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    (used,) = yaml.safe_load(blocks("command.md", "yaml")[0])["repos"][0]["hooks"]
    assert used["pass_filenames"] is False
    Path("notes").mkdir()
    Path("notes/a.md").write_text("$$|x| = x$$")
    for given, code in [("x > 0", 0), ("x < 0", 1)]:
        Path("notation.md").write_text(f"<!-- given: ${given}$ -->")
        assert main([*shlex.split(hook["entry"])[1:], *used["args"]]) == code


def test_the_verbose_report_and_the_json_show_what_a_step_rests_on(capsys):
    Path("a.md").write_text("<!-- given: $x > 0$, $g(x) := x^2$ -->\n\n$$\\sqrt{g(x)} = x$$")
    assert main(["check", "a.md", "--verbose"]) == 0
    assert re.search(r"uses: +x > 0; +g\(x\) := x\^2", capsys.readouterr().out)
    main(["check", "a.md", "--format", "json"])
    step = json.loads(capsys.readouterr().out)["steps"][-1]
    assert "g(x) := x^2" in step["uses"] and step["theorems"] == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_a_full_disk_gets_a_message():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "derivations", "check", "wrong.md"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 2 and run.stderr.startswith("error: the report could not be written")


def test_init_turns_guesses_into_proofs_and_never_overwrites(capsys):
    steps = [r"w^T v = v^T w", r"\sqrt{s^2} = s", r"\mathbb{E}[2 Z + 1] = 2 \mathbb{E}[Z] + 1"]
    Path("wrong.md").write_text("\n\nSo\n\n".join(f"$${step}$$" for step in steps))
    assert main(["check", "."]) == 3
    assert "3 steps hold under guessed types" in capsys.readouterr().out
    assert main(["init", "."]) == 0
    for given in (r"w \in \mathbb{R}^n", "s > 0", r"Z \text{ a random variable}"):
        assert f"${given}$" in Path("notation.md").read_text()
    assert main(["check", ".", "--notation", "notation.md"]) == 0
    assert capsys.readouterr().out.endswith("3 proved\n")
    Path("notation.md").write_text("mine")
    assert main(["init", "."]) == 2
    assert Path("notation.md").read_text() == "mine"


@pytest.mark.parametrize("page", ["getting-started.md", "getting-started.zh.md"])
def test_the_manual_shows_what_the_command_prints(capsys, page):
    (wrong,) = blocks(page, "markdown")
    notes = [wrong, *[wrong.replace("(1 + g(z))", "(1 - g(z))")] * 3]
    for note, transcript, code in zip(notes, blocks(page, "console"), [1, 3, 0, 0], strict=True):
        Path("notes.md").write_text(note, "utf-8")
        call, *shown = transcript.splitlines()
        assert main(shlex.split(call)[2:]) == code
        assert capsys.readouterr().out.splitlines() == shown


@pytest.mark.parametrize("page", ["verdicts.md", "verdicts.zh.md"])
def test_the_manual_gives_the_right_verdicts(page):
    examples = [line.split("%") for line in blocks(page, "latex")[0].splitlines()]
    Path("a.md").write_text(GIVEN + "\n\nAnd\n\n".join(f"$${latex}$$" for latex, _ in examples))
    verdicts = [step.verdict for step in derivations.check("a.md").steps]
    assert verdicts == [verdict.strip() for _, verdict in examples]
    Path("a.md").write_text(blocks(page, "markdown")[0], "utf-8")
    assert derivations.check("a.md").exit_code == 0
