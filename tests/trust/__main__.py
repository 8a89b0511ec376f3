"""The mutation study: `python -m tests.trust [--sample N] [PAGE ...]`."""

import argparse
import random
from pathlib import Path

from derivations.runtime.in_workers import InWorkers
from tests.support import read_file
from tests.trust.mutants import chapters, mutants
from tests.trust.study import outcomes, table

LEAST_REFUTED = 0.98


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.trust", description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, metavar="PAGE", help="default: all")
    parser.add_argument("--sample", type=int, metavar="N", help="only N mutants, drawn at random")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    options = parser.parse_args()
    every = [each for page in options.pages or chapters() for each in mutants(read_file(page))]
    size = min(options.sample or len(every), len(every))
    chosen = sorted(random.Random(options.seed).sample(range(len(every)), size))
    found = []
    with InWorkers() as runner:
        for each in outcomes(runner, [every[at] for at in chosen]):
            found.append(each)
            if each.is_unsound or each.is_missed or each.is_disputed:
                print(each, flush=True)
    print(f"\n{size} of the {len(every)} mutants of {len({each.step for each in every})} steps\n")
    print(*table(found), sep="\n")
    false = [each for each in found if each.truth == "false"]
    too_few = sum(not each.is_missed for each in false) < LEAST_REFUTED * len(false)
    return int(too_few or any(each.is_unsound for each in found))


raise SystemExit(main())
