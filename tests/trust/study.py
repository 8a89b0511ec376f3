"""Each mutant before the independent evaluator, the whole checker, and the prover alone."""

import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from derivations.checker import stages
from derivations.checker.check import PageCheck
from derivations.checker.executor import JobFailed
from derivations.checker.pending import pending_steps
from tests.trust.oracle import decide

EVALUATOR_SECONDS = 60
NOT_TRUE = ("false", "undefined")


class Outcome(NamedTuple):
    step: str
    kind: str
    latex: str
    truth: str  # as `oracle.decide` has it; or `misshapen`; or `unread`, with nothing to evaluate
    verdict: str
    proved_alone: bool = False

    @property
    def is_unsound(self):
        accepted = self.verdict in ("proved", "tested", "cited") or self.proved_alone
        return self.truth in NOT_TRUE and accepted

    @property
    def is_missed(self):
        return self.truth == "false" and self.verdict != "refuted"

    @property
    def is_disputed(self):
        """The evaluator tries fewer corners than the sampler, so either may be wrong."""
        return self.truth == "true" and self.verdict == "refuted"


def outcomes(runner, mutants):
    with ThreadPoolExecutor(runner.jobs) as threads:
        yield from threads.map(lambda mutant: outcome(runner, mutant), mutants)


def outcome(runner, mutant):
    page, steps = runner.submit(reading, mutant).result()
    names = mutant.step, mutant.mutation.kind
    if not steps or steps[-1].id != mutant.step:
        return Outcome(*names, "", "unread", "unchecked")
    check = PageCheck(runner, page, examples=False)
    step, result = steps[-1], check.decide(pending_steps(page, steps))[-1]
    if not step.claim:
        truth = "misshapen" if result.verdict == "refuted" else "unread"
        return Outcome(*names, step.latex, truth, result.verdict)
    try:
        job = runner.submit(decide, step.claim, seconds=EVALUATOR_SECONDS)
        truth = job.result()
    except JobFailed:
        truth = "unknown"
    return Outcome(*names, step.latex, truth, result.verdict, _proved_alone(runner, step, result))


def reading(mutant):
    """The changed step last, after the steps that it cites."""
    page, steps = mutant.read()
    changed = [step for step in steps if step.id == mutant.step]
    lemmas = changed[0].claim.lemmas if changed and changed[0].claim else ()
    cited = {name for lemma in lemmas for name in lemma.step_ids} - {mutant.step}
    return page, [step for step in steps if step.id in cited] + changed


def _proved_alone(runner, step, result):
    """With all its patience, which the checker does not spend on a step that is refuted."""
    if result.verdict != "refuted" and result.proof:
        return result.proof.proved and not result.proof.missing
    try:
        proof = runner.submit(stages.proof, pickle.dumps(step.claim), False).result()
    except JobFailed:
        return False
    return proof["proved"] and not proof["missing"]


def table(found):
    verdicts = ("proved", "tested", "cited", "conditional", "unchecked", "refuted")
    yield f"| Mutants | All | {' | '.join(verdicts)} | Proved by the prover alone |"
    yield "|---" * (len(verdicts) + 3) + "|"
    for truth in ("false", "undefined", "true", "unknown", "misshapen", "unread"):
        row = [each for each in found if each.truth == truth]
        counts = Counter(each.verdict for each in row)
        cells = [len(row), *(counts[v] for v in verdicts), sum(each.proved_alone for each in row)]
        yield f"| {truth} | {' | '.join(map(str, cells))} |"
