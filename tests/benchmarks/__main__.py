"""The speed table: `python -m tests.benchmarks [ROW ...]`. Each row is a ratio from one run."""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

from derivations.runtime.pool import core_count
from tests.benchmarks import (
    command,
    growth,
    in_browser,
    proving,
    release,
    serving,
    suite,
    undeclared,
)
from tests.benchmarks.measure import ROOT

ROWS = {
    "release": release.chapters,
    "definitions": growth.definitions,
    "assumptions": growth.assumptions,
    "proving": proving.against_simplify,
    "start": command.start_up,
    "unchanged": command.unchanged,
    "serve": serving.preview,
    "pages": command.more_pages,
    "chain": command.longer_chain,
    "undeclared": undeclared.chapters,
    "browser": in_browser.warm_check,
    "suite": suite.cold,
}
USUAL = [name for name in ROWS if name != "suite"]  # that one takes most of an hour


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    names = parser.parse_args().rows or USUAL
    if unknown := set(names) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    compileall.compile_dir(ROOT / "derivations", quiet=1)  # as pip has done for SymPy
    print(f"{platform.platform()}, {core_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Measured | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    met = True
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["DERIVATIONS_CACHE"] = str(Path(folder, "cache"))
            for row in ROWS[name](Path(folder)):
                print(row, flush=True)
                met &= row.met
    return int(not met)


raise SystemExit(main())
