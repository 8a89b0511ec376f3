"""The whole mutation study: `python -m tests.trust [PAGE ...]`."""

import argparse
from pathlib import Path

from derivations.runtime.in_workers import InWorkers
from tests.support import read_file
from tests.trust.mutants import chapters, mutants
from tests.trust.study import outcomes, table

LEAST_REFUTED = 0.98


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.trust", description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, metavar="PAGE", help="default: all")
    pages = parser.parse_args().pages or chapters()
    found = []
    with InWorkers() as runner:
        for each in outcomes(runner, [m for page in pages for m in mutants(read_file(page))]):
            found.append(each)
            if each.is_unsound or each.is_missed or each.is_disputed:
                print(each, flush=True)
    print(f"\n{len(found)} mutants of {len({each.step for each in found})} steps\n")
    print(*table(found), sep="\n")
    false = [each for each in found if each.truth == "false"]
    too_few = sum(not each.is_missed for each in false) < LEAST_REFUTED * len(false)
    return int(too_few or any(each.is_unsound for each in found))


raise SystemExit(main())
