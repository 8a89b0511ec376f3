import os
import subprocess
import sys
import time

import psutil
import pytest

from derivations.checker.executor import Crashed, Stopped
from derivations.runtime import limits
from derivations.runtime.in_workers import InWorkers


@pytest.fixture
def runner(tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path / "cache"))
    with InWorkers(jobs=2) as runner:
        yield runner


def test_a_job_that_holds_the_interpreter_is_stopped_and_the_run_goes_on(runner):
    with pytest.raises(Stopped, match="limit of 0.2 seconds"):
        runner.submit(pow, 9, 9**9, seconds=0.2).result()
    assert runner.submit(pow, 9, 2).result() == 81


def test_a_job_that_takes_too_much_memory_is_stopped(runner, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 100_000_000)
    hoard = "import time; kept = b'x' * 150_000_000; time.sleep(60)"
    with pytest.raises(Stopped, match="100 MB"):
        runner.submit(exec, hoard, {}).result()


def test_waiting_for_a_busy_machine_does_not_count_as_time(runner):
    assert runner.submit(time.sleep, 0.5, seconds=0.3).result() is None


@pytest.mark.parametrize(("job", "words"), [((int, "x"), "ValueError"), ((os._exit, 1), "died")])
def test_a_crash_is_reported_and_the_run_goes_on(runner, job, words):
    with pytest.raises(Crashed, match=words):
        runner.submit(*job).result()
    assert runner.submit(print, "noise").result() is None


def test_closing_ends_a_worker_in_the_middle_of_a_job():
    with InWorkers(cache=False, jobs=1) as runner:
        worker = psutil.Process(runner.submit(os.getpid).result())
        runner.submit(pow, 9, 9**9)
    worker.wait(30)
    assert not worker.is_running()


def test_a_module_beside_the_notes_is_never_imported(tmp_path):
    (tmp_path / "fractions.py").write_text("raise SystemExit")
    script = (
        "from derivations.runtime.in_workers import InWorkers\n"
        "from fractions import Fraction\n"
        "with InWorkers(cache=False) as r: print(r.submit(Fraction, 1, 2).result())"
    )
    run = subprocess.run([sys.executable, "-P", "-c", script], cwd=tmp_path, capture_output=True)
    assert run.stdout.strip() == b"1/2"


def test_a_result_is_cached_and_a_failure_never(runner, tmp_path):
    folder = tmp_path / "made"
    with pytest.raises(Crashed):
        runner.submit(os.listdir, folder, key="same").result()
    folder.mkdir()
    for name in ("a", "b"):
        (folder / name).touch()
        with InWorkers() as later:
            assert later.submit(os.listdir, folder, key="same").result() == ["a"]
    with InWorkers(cache=False) as later:
        assert sorted(later.submit(os.listdir, folder, key="same").result()) == ["a", "b"]
    assert os.listdir(tmp_path / "cache")
