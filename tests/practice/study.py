"""The judge on the book's own steps: `python -m tests.practice.study [--sample N] [--seed N]`.

Each step is given our line, the line before, and a mutant of our line.
"""

import argparse
from collections import Counter
from random import Random
from typing import NamedTuple

from derivations.practice.answers import Answer
from derivations.practice.judge import Task, judge
from tests.browser.hosting import chapter_files
from tests.practice.book import chapter
from tests.trust.mutations import mutations
from tests.trust.oracle import decide


class Trial(NamedTuple):
    step: str
    kind: str
    typed: str
    answer: Answer

    @property
    def is_amiss(self):
        outcome = self.answer.outcome
        return {
            "our line": self.answer.reached is None,
            "the line before": outcome != "no_progress",
            "false mutant": outcome == "follows",
        }.get(self.kind, False)


def trials(names, size, seed):
    steps = [(s, run, at) for name in names for s, run in chapter(name) for at in range(len(run))]
    for index in sorted(Random(seed).sample(range(len(steps)), min(size, len(steps)))):
        scratch, run, at = steps[index]
        before, ours = scratch.derivation.lines[at : at + 2]
        typed = {"our line": ours, "the line before": before}
        changes = [each for kind in mutations(ours, 0, len(ours)).values() for each in kind]
        if changes:
            mutant = Random(f"{seed} {run[at].id}").choice(changes).applied(ours)
            typed[f"{truth(scratch, at, mutant)} mutant"] = mutant
        for kind, line in typed.items():
            yield Trial(run[at].id, kind, line, judge(scratch, Task(at, at + 1), line))


def truth(scratch, at, line):
    """By the reference evaluator. Where our line is a strict bound, a weak one would do."""
    sign = scratch.derivation.relations[at]
    link = scratch.derivation.lines[at], {"<": r"\le", ">": r"\ge"}.get(sign, sign), line
    step = scratch.read([link])[link]
    return decide(step.claim) if step and step.claim else "ill-formed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=1000, metavar="N", help="steps to draw")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names = [file.stem for file in chapter_files("*.md") if "." not in file.stem]
    counts, amiss = Counter(), 0
    for trial in trials(names, options.sample, options.seed):
        counts[trial.kind, trial.answer.outcome] += 1
        amiss += trial.is_amiss
        # The evaluator tries few functions, so it may miss a counterexample that the sampler finds.
        is_disputed = (trial.kind, trial.answer.outcome) == ("true mutant", "wrong")
        if trial.is_amiss or is_disputed or trial.answer.outcome == "undecided":
            answer = trial.answer
            print(trial.step, trial.kind, trial.typed, answer.reason, answer.detail, sep=" | ")
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{kind:20}{outcome:12}{count:5}")
    return int(amiss > 0)


if __name__ == "__main__":
    raise SystemExit(main())
