"""The chapters of the first release, checked by today's command and by that release's own."""

import compileall
import json
import shutil
import subprocess
import time

from tests.benchmarks.measure import CHECK, ROOT, Row

RELEASE = "0226c42"


def chapters(folder):
    archive = folder / "release.tar"
    subprocess.run(["git", "-C", ROOT, "archive", "-o", archive, RELEASE], check=True)
    shutil.unpack_archive(archive, folder)
    compileall.compile_dir(folder / "derivations", quiet=1)
    pages = sorted((folder / "docs").glob("*.md"))
    (ours, now), (theirs, then) = (checked(pages, code) for code in (ROOT, folder))
    yield Row(f"the {len(then)} steps of {RELEASE}, against its own checker", ours, theirs, 0.5)
    if worse := [place for place, verdict in then.items() if now.get(place) != verdict]:
        raise SystemExit(f"verdicts have changed since {RELEASE}, first at {worse[0]}")


def checked(pages, code):
    """The seconds, and the verdicts by place. `python -m` takes the package from `code`."""
    command = [*CHECK, "--no-cache", "--format", "json", *pages]
    start = time.perf_counter()
    output = subprocess.run(command, cwd=code, stdout=subprocess.PIPE).stdout
    seconds = time.perf_counter() - start
    steps = (step for step in json.loads(output)["steps"] if step["verdict"] != "skipped")
    return seconds, {(s["file"], s["line"], s["column"]): s["verdict"] for s in steps}
