"""Feeds damaged formulas to the reader: `python -m tests.trust.fuzz [SECONDS]`."""

import itertools
import re
import sys
import time
import traceback
from functools import cache
from random import Random

from derivations.checker.pending import pending_steps
from derivations.checker.reading import read_steps
from derivations.checker.verdicts import BUG
from tests.support import page, read_file
from tests.trust.formulas import GIVENS
from tests.trust.mutants import DOCS

SETTING = [
    *GIVENS,
    r"x, \theta \in \mathbb{R}^n",
    r"z, \eta, \lambda, \sigma \in \mathbb{R}",
    r"x^{(i)} \in \mathbb{R}^n",
    r"f : \mathbb{R}^n \to \mathbb{R}",
    r"g(z) := \frac{1}{1 + e^{-z}}",
    r"J(\theta) := \|X \theta - y\|^2",
]
SLOW_SECONDS = 3


@cache
def corpus():
    """The site's formulas and the tests' own, each as a list of tokens."""
    texts = [f.latex for path in sorted(DOCS.glob("*.md")) for f in read_file(path).formulas]
    for table in sorted((DOCS.parent / "tests").rglob("pairs.txt")):
        lines = table.read_text("utf-8").splitlines()
        texts += [part for line in lines for part in line.partition(" ")[2].split(" ;; ")]
    texts += re.findall(r"`([^`\n]+)`", (DOCS / "manual/notation.md").read_text("utf-8"))
    split = (re.findall(r"\\[A-Za-z]+|\\.|.", text, re.DOTALL) for text in dict.fromkeys(texts))
    return [tokens for tokens in split if len(tokens) > 2]


def damaged(random):
    """A few times over, a stretch gives way to nothing, or to a stretch of any formula."""
    tokens = list(random.choice(corpus()))
    for _ in range(random.randint(1, 3)):
        donor = random.choice([tokens, random.choice(corpus())])
        at, start = random.randint(0, len(tokens)), random.randint(0, len(donor))
        cut, length = (random.choice((0, 1, 1, 2, 5, 12)) for _ in range(2))
        tokens[at : at + cut] = donor[start : start + length]
    return "".join(tokens)


def read(given, latex):
    """Only a crash raises: what cannot be read becomes a step with a problem."""
    written = page([*SETTING, given], latex)
    steps = read_steps(written)
    assert not [step.problem for step in steps if step.problem and BUG in step.problem.message]
    return pending_steps(written, steps)


def case(seed):
    random = Random(seed)
    return damaged(random) if seed % 3 == 0 else "s = s", damaged(random)


def main(seconds):
    deadline, places = time.monotonic() + seconds, set()
    for seed in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
        start = time.process_time()
        try:
            read(*case(seed))
            if time.process_time() - start > SLOW_SECONDS:
                raise TimeoutError
        except Exception as error:
            if (place := tuple(traceback.extract_tb(error.__traceback__)[-1])[:2]) not in places:
                places.add(place)
                print(*place, repr(error), *case(seed), sep="\n  ", flush=True)
    print(f"{seed + 1} inputs, {len(places)} distinct faults")
    return int(bool(places))


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 600))
