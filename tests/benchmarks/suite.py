"""The README's test command, cold, today and in the first release.

`python -m tests.benchmarks.suite FILE` shows where a run spent its time, from the file that
`pytest --junitxml FILE` wrote.
"""

import argparse
import os
import subprocess
import time
from collections import Counter
from xml.etree import ElementTree

from tests.benchmarks.measure import ROOT, Row
from tests.benchmarks.release import RELEASE

LONG = 0.02  # of the whole: a test or a setup that takes more gets a row of its own


def cold(folder):
    ours, theirs = (timed(commit, folder / commit) for commit in ("HEAD", RELEASE))
    yield Row(f"the README's test command, against that of {RELEASE}", ours, theirs, 0.5)
    print("", *profile(folder / "HEAD" / "junit.xml"), sep="\n")


def timed(commit, folder):
    """In a new clone, with an empty cache. Tests that fail have no time."""
    clone = folder / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", commit], check=True)
    lines = (clone / "README.md").read_text("utf-8").splitlines()
    command = next(line for line in lines if ".venv/bin/pytest" in line)
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    settings["DERIVATIONS_CACHE"] = str(folder / "cache")
    start = time.perf_counter()
    run = subprocess.run(
        f"{command} --junitxml ../junit.xml",
        shell=True,
        cwd=clone,
        env=settings,
        capture_output=True,
        text=True,
    )
    if run.returncode:
        raise SystemExit(f"the command failed at {commit}:\n{run.stdout[-4000:]}{run.stderr}")
    return time.perf_counter() - start


def profile(junit):
    """Seconds by the clock, summed over the processes that ran the tests."""
    parts = list(_parts(junit))
    whole, long = sum(seconds for *_, seconds in parts) or 1, Counter()
    for _, name, seconds in parts:
        long[name] += seconds
    rows = Counter()
    for folder, name, seconds in parts:
        rows[name if long[name] > LONG * whole else f"the rest of {folder}"] += seconds
    yield "| Tests | Seconds | Share |\n|---|--:|--:|"
    for name, seconds in [*rows.most_common(), ("all", whole)]:
        if seconds >= 0.005 * whole:
            yield f"| {name} | {seconds:.0f} | {seconds / whole:.0%} |"


def _parts(junit):
    """A folder, a name and the seconds, for each test and for each long setup."""
    for case in ElementTree.parse(junit).iter("testcase"):
        top, *inner = case.get("classname", "").split(".")
        folder = f"`{'/'.join([top, *inner[:-1][:1]] if top == 'tests' else [top])}/`"
        name = case.get("name", "").partition("[")[0].partition("@")[0]
        test = f"`{name}` in `{inner[-1]}.py`" if top == "tests" and inner else folder
        setup = sum(float(each.get("value")) for each in case.iterfind("*/*[@name='setup']"))
        yield folder, f"the fixtures of {test}", setup
        yield folder, test, float(case.get("time")) - setup


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.suite", description=__doc__)
    parser.add_argument("junit", metavar="FILE")
    print(*profile(parser.parse_args().junit), sep="\n")
