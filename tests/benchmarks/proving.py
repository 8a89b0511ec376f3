"""The prover against SymPy's `doit` and `simplify`. Both are timed in a worker, after imports."""

import time
from pathlib import Path

from derivations.checker import stages
from derivations.checker.executor import Stopped
from derivations.runtime.in_workers import InWorkers
from tests.benchmarks.measure import Row

CAP_SECONDS = 10


def against_simplify(folder):
    from derivations.checker.reading import read_steps
    from tests.support import read_file

    steps = read_steps(read_file(Path(__file__).with_name("steps.md")))
    with InWorkers(cache=False, jobs=1) as runner:
        import_all(runner)
        runner.submit(stages.import_deciders).result()
        proofs = [runner.submit(proving, step.claim).result() for step in steps]
    with InWorkers(cache=False, jobs=1) as runner:
        attempts = [simplified(runner, step.label) for step in steps]
    ours, proved = map(sum, zip(*proofs, strict=True))
    theirs, confirmed = map(sum, zip(*attempts, strict=True))
    work = f"{len(steps)} steps: the prover ({proved} proved) against `simplify` ({confirmed})"
    yield Row(work, ours, theirs, 1 / 40)


def import_all(runner):
    """SymPy imports a part of itself only when it first adds two terms."""
    from tests.benchmarks.baseline import sigmoid

    runner.submit(sigmoid, 0).result()


def simplified(runner, label):
    import_all(runner)
    try:
        return runner.submit(simplifying, label, seconds=CAP_SECONDS).result()
    except Stopped:
        return CAP_SECONDS, False


def proving(claim):
    from derivations.checker.prover.prove import prove
    from derivations.checker.sampler.trial import fails_at_once

    start = time.process_time()
    proof = prove(claim, fails=fails_at_once)
    return time.process_time() - start, proof.proved and not proof.missing


def simplifying(label):
    from sympy import ZeroMatrix, simplify

    from tests.benchmarks.baseline import DIFFERENCES, RIGHT_SIDES

    start = time.process_time()
    try:
        difference = DIFFERENCES[label].doit()
        rest = simplify(difference - RIGHT_SIDES[label] if label in RIGHT_SIDES else difference)
    except Exception:  # SymPy raises on some sums: its time counts until then
        rest = None
    return time.process_time() - start, rest == 0 or isinstance(rest, ZeroMatrix)
