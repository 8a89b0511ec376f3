import os
import subprocess
import sys

import pytest

from derivations import check_text

BOTH = "docs/bowl*.md"
LAST_LINE = r"- y^{(i)}) x_j^{(i)} &&"
SPOILED = {
    "a changed sign": (BOTH, LAST_LINE, r"+ y^{(i)}) x_j^{(i)} &&", "bowl.md:18: refuted"),
    "a changed sign that a comment ignores": (
        *(BOTH, LAST_LINE, "+ y^{(i)}) x_j^{(i)} % derivations: ignore\n&&"),
        "bowl.md:18: refuted",
    ),
    "a sign changed in Chinese only": (
        *("docs/bowl.zh.md", r"z^2 + 1", r"z^2 - 1"),
        "docs/bowl.md does not have the formula",
    ),
    "a label changed in Chinese only": ("docs/bowl.zh.md", "square-slip", "slip", "bowl.zh.md"),
    "a wrong numeric.py": ("book/bowl/numeric.py", "xs.T @", "-xs.T @", "numeric.py: it returns"),
    "a numeric.py that is 0.1% off": (
        *("book/bowl/numeric.py", "xs.T @", "1.001 * xs.T @"),
        "`cost_gradient` in numeric.py: it returns",
    ),
    "a wrong module that it imports": ("book/shared.py", "- ys", "+ ys", "numeric.py: it returns"),
    "a wrong symbolic.py": ("book/bowl/symbolic.py", "/ 2", "/ 3", "symbolic.py: it returns"),
    "a function that returns the slip": (
        *("book/bowl/numeric.py", "(z + 1) ** 2", "z**2 + 1"),
        "`square_slip` in numeric.py",
    ),
    "a missing function": (
        *("book/bowl/numeric.py", "def square_slip", "def _square_slip"),
        "`square_slip` in numeric.py: it is missing",
    ),
    "a function without a derivation": (
        *("book/bowl/symbolic.py", "def square_slip", "def stray(): ...\ndef square_slip"),
        "`stray` has no derivation",
    ),
    "a function that raises": (
        *("book/bowl/numeric.py", "(z + 1) ** 2", "z / 0"),
        "it raises ZeroDivisionError at numeric.py:10",
    ),
    "a syntax error": ("book/bowl/numeric.py", "(z):", "(z)", "numeric.py:9: expected ':'"),
    "no label": (BOTH, r"\label{square-slip}", "", "has no label"),
    "a label used twice": (BOTH, "square-slip", "cost-gradient", "is already used on line"),
    "no chapter": (BOTH, "chapter: bowl", "title: bowl", "name its `chapter`"),
    "a true pitfall": (BOTH, "z^2 + 1", "z^2 + 2z + 1", "a pitfall needs a step"),
    "an undeclared name": (BOTH, LAST_LINE, r"- q) x_j^{(i)} &&", "unchecked"),
    "a summary that claims more": (BOTH, "-y^{(i)})x_j", "+y^{(i)})x_j", "repeats no checked step"),
}


def test_a_sound_site_passes_with_evidence_for_each_step(project):
    report = project.run()
    assert report.failures == ()
    assert list(report.pages) == ["bowl.md", "bowl.zh.md"]
    for page in report.pages.values():
        steps = {step.result.id: step for step in page.steps if step.result.label}
        assert [
            (id, step.result.verdict, step.symbolic.outcome, step.numeric.outcome)
            for id, step in steps.items()
        ] == [
            ("cost-gradient-1", "proved", "agrees", "agrees"),
            ("cost-gradient-2", "proved", "agrees", "agrees"),
            ("square-slip-1", "proved", "agrees", "agrees"),
            ("square-slip-2", "refuted", "apart", "apart"),
        ]
        numeric = steps["cost-gradient-2"].numeric
        assert (numeric.function.module, numeric.function.line) == ("book.bowl.numeric", 5)
        assert numeric.points >= 3 and numeric.largest_error < 1e-12
        assert "KroneckerDelta" in steps["cost-gradient-2"].symbolic.result
        assert [each.anchor for each in page.restatements] == ["cost-gradient"]
    assert "11 passed" in report.output
    assert project.run().pages == report.pages


@pytest.mark.parametrize("case", SPOILED)
def test_a_spoiled_site_fails_even_with_a_warm_cache(project, case):
    *edit, complaint = SPOILED[case]
    assert project.run().passed
    project.edit(*edit)
    report = project.run()
    assert complaint in "\n".join(map(str, report.failures))
    assert " failed" in report.output


def test_an_edit_that_keeps_the_size_and_time_of_a_module_is_seen(project):
    module = project.root / "book/bowl/numeric.py"
    project.edit("book/bowl/numeric.py", "def square_slip", "# first\ndef square_slip")
    assert project.run().passed
    before = module.stat()
    project.edit("book/bowl/numeric.py", "z + 1", "z - 1")
    os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "`square_slip` in numeric.py" in project.complaints()


def test_a_page_needs_every_language_and_a_translation_its_original(project):
    project.write("docs/new.md", "# New\n")
    project.write("docs/old.zh.md", "# 旧\n")
    assert project.complaints().split("\n") == [
        "docs/new.md:1: its translation docs/new.zh.md is missing",
        "docs/old.zh.md:1: it translates docs/old.md, which is missing",
    ]


def test_labels_are_unique_on_the_site(project):
    for name in ("again.md", "again.zh.md"):
        project.write(f"docs/{name}", (project.root / "docs/bowl.md").read_text("utf-8"))
    assert "the label `cost-gradient` is already used in docs/again.md" in project.complaints()


def test_a_site_without_steps_fails(project):
    for name in ("bowl.md", "bowl.zh.md"):
        project.write(f"docs/{name}", "# Words only\n")
    complaints = project.complaints()
    assert "no step was found" in complaints
    assert "no page names the chapter `bowl`" in complaints


def test_the_projects_own_pytest_settings_leave_no_step_out(project, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    project.write("docs/conftest.py", "collect_ignore_glob = ['*.md']\n")
    project.write("pytest.ini", "[pytest]\naddopts = --ignore docs\n")
    assert "11 passed" in project.run().output


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('cost-gradient-1 = "too hard"', "it is proved now"),
        ('gone-1 = "too hard"', "there is no step `gone-1`"),
        ('cost-gradient-1 = " "', "give `cost-gradient-1` a reason"),
        ("cost-gradient-1", "line 1"),
    ],
)
def test_the_list_of_tested_steps_is_kept_exact(project, text, complaint):
    project.write("docs/.tested.toml", text + "\n")
    assert complaint in project.complaints()


def test_a_page_that_is_not_utf8_is_named_and_hides_no_other(project):
    (project.root / "docs/bowl.zh.md").write_bytes("# 碗".encode("gbk"))
    report = project.run()
    assert ["not UTF-8" in failure.message for failure in report.failures] == [True]
    assert report.pages["bowl.md"].steps


def test_python_is_parsed_on_one_thread_only(project):
    """In Python 3.11, `ast.parse` may raise `SystemError` when two threads are in it."""
    project.write(
        "spy.py",
        "import ast, threading\n"
        "threads, parse = set(), ast.parse\n"
        "def watched(*arguments, **options):\n"
        "    threads.add(threading.current_thread().name)\n"
        "    return parse(*arguments, **options)\n"
        "ast.parse = watched\n"
        "def pytest_unconfigure():\n"
        "    print('parsed on', *sorted(threads))\n",
    )
    project.write("pytest.ini", "[pytest]\nderivations_docs = docs\nderivations_chapters = book\n")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "spy"],
        cwd=project.root,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
    assert "parsed on MainThread\n" in done.stdout


def test_the_gate_accepts_no_guess(project):
    page = "# Sums\n\n$$ a + a = 2a \\label{double} $$\n"
    (step,) = check_text(page).steps
    assert (step.verdict, step.is_guessed) == ("conditional", True)
    for name in ("docs/sums.md", "docs/sums.zh.md"):
        project.write(name, page)
    assert "a is not declared" in project.complaints()
    project.edit("docs/sums*.md", "$$", "<!-- given: $a > 0$ -->\n\n$$")
    assert "not declared" not in project.complaints()
