"""The cache saves work, and can never keep a stale green."""

import os
import shutil
import subprocess
import sys
import time
from importlib import metadata

import pytest

import derivations
from derivations.runtime import cache, limits
from derivations.runtime.pool import Pool

PAGE = r"""
!!! given
    $x > 0$, $f(x) := x^2$

$$\sqrt{f(x)} = x$$

Also

$$\frac{d}{dx} f(x) = 2x$$
"""
CHECK = [sys.executable, "-m", "derivations", "check", "--format", "json"]


@pytest.fixture(autouse=True)
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "page.md").write_text(PAGE)
    return tmp_path / "page.md"


@pytest.fixture
def jobs(monkeypatch):
    """The name of each job that reaches a worker."""
    names, submit = [], Pool.submit

    def recording(self, function, *rest):
        names.append(function.__name__)
        return submit(self, function, *rest)

    monkeypatch.setattr(Pool, "submit", recording)
    return names


def verdicts(page, **options):
    return [s.verdict for s in derivations.check(page, **options).steps if s.verdict != "skipped"]


def entries(page):
    return list(page.parent.glob("cache/*/*"))


def test_only_what_changed_is_checked_again(page, jobs):
    first = derivations.check(page)
    assert jobs.count("proof") == 2
    jobs.clear()
    assert derivations.check(page) == first and not jobs
    translation = page.with_name("page.zh.md")
    translation.write_text("# 标题\n" + PAGE.replace("Also", "还有"), "utf-8")
    assert verdicts(translation) == ["proved", "proved"] and "proof" not in jobs
    page.write_text(PAGE.replace(r"\sqrt{f(x)} = x", r"\sum_{i=1}^2 f(x) = 2x^2"))
    assert verdicts(page) == ["proved", "proved"] and jobs.count("proof") == 1


def test_a_change_to_a_given_a_definition_or_the_notation_is_seen(page):
    assert verdicts(page) == ["proved", "proved"]
    page.write_text(PAGE.replace("x > 0", "x < 0"))
    assert verdicts(page) == ["refuted", "proved"]
    page.write_text(PAGE.replace("x^2", "x^4"))
    assert verdicts(page) == ["refuted", "refuted"]
    page.write_text("$$|x| = x$$")
    notation = page.with_name("notation.md")
    for given, verdict in [("x > 0", "proved"), ("x < 0", "refuted")]:
        notation.write_text(f"<!-- given: ${given}$ -->")
        assert verdicts(page, notation=notation) == [verdict]


@pytest.mark.parametrize("name", ["verdicts.py", "prover/prove.py", "syntax/grammar.lark"])
def test_a_change_to_the_checker_starts_a_new_cache(tmp_path, monkeypatch, name):
    source = shutil.copytree(cache.SOURCE, tmp_path / "checker")
    monkeypatch.setattr(cache, "SOURCE", source)
    cache.Cache(tmp_path).put("key", 1)
    assert cache.Cache(tmp_path).get("key") == 1
    with (source / name).open("a") as file:
        file.write("\n")
    assert cache.Cache(tmp_path).get("key") is None


@pytest.mark.parametrize("library", ["sympy", "numpy", "mpmath", "lark", "markdown-it-py"])
def test_a_new_version_of_a_library_starts_a_new_cache(tmp_path, monkeypatch, library):
    cache.Cache(tmp_path).put("key", 1)
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: version(name) + "1" * (name == library))
    assert cache.Cache(tmp_path).get("key") is None


def test_a_damaged_entry_is_a_miss(page):
    page.write_text(PAGE.replace("2x", "3x"))
    first = derivations.check(page)
    for damage in (lambda data: data[:-9], lambda data: data.replace(b"refuted", b"proved")):
        for entry in entries(page):
            entry.write_bytes(damage(entry.read_bytes()))
        assert derivations.check(page) == first


def test_a_file_with_a_stopped_step_is_not_kept(page, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MEMORY_BYTES", 25_000_000)
        assert "proved" not in verdicts(page)
    assert verdicts(page) == ["proved", "proved"]


def test_no_cache_and_a_cache_that_cannot_be_written_change_nothing(page):
    uncached = derivations.check(page, cache=False)
    assert not entries(page)
    page.with_name("cache").write_text("a file where the folder should be")
    assert derivations.check(page) == uncached


def test_a_killed_run_and_then_two_at_once_agree_with_no_cache(page):
    with subprocess.Popen([*CHECK, page], stdout=subprocess.DEVNULL) as killed:
        while killed.poll() is None and not entries(page):
            time.sleep(0.005)
        killed.kill()
    options = [[], [], ["--no-cache"]]
    runs = [subprocess.Popen([*CHECK, page, *more], stdout=subprocess.PIPE) for more in options]
    assert len({run.communicate()[0] for run in runs}) == 1
    assert [run.returncode for run in runs] == [0, 0, 0]


def test_an_unchanged_run_imports_no_heavy_library(page):
    derivations.check(page)
    run = subprocess.run(
        [*CHECK, page], env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, capture_output=True
    )
    imported = {line.split("|")[-1].strip() for line in run.stderr.decode().splitlines()}
    assert run.returncode == 0 and "derivations.cli" in imported
    assert not imported & {"sympy", "numpy", "lark", "markdown_it", "rich", "mkdocs"}


def test_an_entry_that_cannot_be_stored_leaves_no_draft(tmp_path):
    store = cache.Cache(tmp_path)
    (folder,) = tmp_path.glob("checker-*")
    (folder / "key").mkdir()
    store.put("key", 1)
    assert os.listdir(folder) == ["key"] and store.get("key") is None


def test_old_versions_are_dropped_and_nothing_else(tmp_path):
    old, foreign = tmp_path / f"checker-{'0' * 32}", tmp_path / "checker-notes"
    for folder in (old, foreign):
        folder.mkdir()
        os.utime(folder, (0, 0))
    cache.Cache(tmp_path)
    assert foreign.exists() and not old.exists()


def test_results_depend_on_no_hash_seed_order_or_number_of_workers(tmp_path):
    files = []
    for number in range(2, 22):
        files.append(tmp_path / f"{number}.md")
        files[-1].write_text(
            PAGE.replace("x^2", f"x^{number % 3 + 1}") + f"\n$$f({number}x) = {number}^2 f(x)$$"
        )
    outputs = [
        subprocess.run(
            [*CHECK, "--no-cache", "--jobs", jobs, *paths],
            env=os.environ | {"PYTHONHASHSEED": jobs},
            capture_output=True,
        ).stdout
        for jobs, paths in [("1", files), ("3", files[::-1])]
    ]
    assert outputs[0] == outputs[1]
    assert b'"verdict": "refuted"' in outputs[0] and b'"verdict": "proved"' in outputs[0]
