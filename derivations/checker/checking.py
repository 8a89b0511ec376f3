"""One page, to the results of its steps."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

from derivations.checker import limits
from derivations.checker.advice import advise
from derivations.checker.elaborate.steps import Step
from derivations.checker.evidence import Proof, StepResult, Trial, Verdict, restore
from derivations.checker.pages.model import Page, Position, UnreadableFile
from derivations.checker.runner import Runner
from derivations.checker.tasks import Task, flaws_of, tasks_of, unread
from derivations.checker.verdicts import BUG, STANDING, grade, judge
from derivations.checker.workers import JobFailed, Stopped

JOBS = "derivations.checker.jobs"


def check_steps(runner: Runner, page: Page, steps: Sequence[Step]) -> list[StepResult]:
    """One result for each of `steps`, which are all those of `page`, in order."""
    return PageCheck(runner, page).decide(tasks_of(page, steps))


def read_page(runner: Runner, text: str, file: str) -> Page:
    """Raises `UnreadableFile`."""
    job = runner.submit(f"{JOBS}:page", text, file)
    runner.expect_claims()
    try:
        page = job.result()
    except JobFailed as failure:
        raise UnreadableFile(f"{file}: {_excuse('reading', failure)}") from None
    if isinstance(page, UnreadableFile):
        raise page
    return page


@dataclass
class PageCheck:
    runner: Runner
    page: Page
    notation: Sequence[Page] = ()
    failures: list[JobFailed] = field(default_factory=list)  # with any, nothing may be cached

    def results(self) -> list[StepResult]:
        """Of the steps and the flaws, in the order of the file, with advice on what is amiss."""
        job = self.runner.submit(
            f"{JOBS}:tasks", self.page, self.notation, seconds=limits.PAGE_SECONDS
        )
        tasks = self._outcome(job)
        if isinstance(tasks, JobFailed):
            return [unread(self.page.file, Position(1, 1), _excuse("reading the page", tasks))]
        results = self._advised(tasks, self.decide(tasks)) + flaws_of(self.page)
        return sorted(results, key=lambda step: (step.line, step.column))

    def decide(self, tasks: Sequence[Task]) -> list[StepResult]:
        claims = {task.key: task.claim for task in tasks if task.claim}
        trials = {key: self._submit("trial", key, claim) for key, claim in claims.items()}
        proofs = {
            key: self._submit(_proof_job(trials[key].result()), key, claim)
            for key, claim in claims.items()
            if not trials[key].exception()
        }
        for key, proof in proofs.items():
            if _has_only_passed(trials[key], proof):
                trials[key] = self._submit("long_trial", key, claims[key])
        verdicts: defaultdict[str, list[Verdict]] = defaultdict(list)
        results = []
        for task in tasks:
            result = task.result
            if task.claim:
                fallen = [name for name, ids in task.lemmas.items() if not _stand(ids, verdicts)]
                result = self._judge(result, trials[task.key], proofs.get(task.key), fallen)
            verdicts[result.id].append(result.verdict)
            results.append(result)
        return grade(results, [task.pitfall for task in tasks])

    def _advised(self, tasks: Sequence[Task], results: list[StepResult]) -> list[StepResult]:
        jobs = dict(advise.repairs(self.runner, self.page, self.notation, tasks, results))
        advice = {at: self._outcome(job) for at, job in jobs.items()}
        if any(step.undeclared for step in results):
            hints = self._outcome(advise.declarations(self.runner, self.page, self.notation))
            if not isinstance(hints, JobFailed):
                advice |= {
                    at: hints.get(s.undeclared) for at, s in enumerate(results) if s.undeclared
                }
        found = {at: text for at, text in advice.items() if isinstance(text, str)}
        return [replace(step, suggestion=found.get(at, "")) for at, step in enumerate(results)]

    def _submit(self, job: str, key: str, claim: bytes) -> Future[Any]:
        return self.runner.submit(f"{JOBS}:{job}", claim, key=key)

    def _outcome(self, job: Future[Any]) -> Any:
        try:
            return job.result()
        except JobFailed as failure:
            self.failures.append(failure)
            return failure

    def _judge(
        self, step: StepResult, testing: Future[Any], proving: Future[Any] | None, fallen: list[str]
    ) -> StepResult:
        tested = self._outcome(testing)
        if proving is None or isinstance(tested, JobFailed):
            return replace(step, verdict="unchecked", message=_excuse("the numeric test", tested))
        trial, proved = restore(Trial, tested), self._outcome(proving)
        if not isinstance(proved, JobFailed):
            return judge(step, restore(Proof, proved), trial, fallen)
        excuse = _excuse("the proof", proved)
        result = judge(step, Proof(False, obstacle=excuse), trial)
        if result.verdict == "refuted":
            return result
        return replace(result, verdict="unchecked", message=excuse)


def _proof_job(trial: dict[str, Any]) -> str:
    return "brief_proof" if trial["outcome"] == "refuted" else "proof"


def _has_only_passed(trial: Future[Any], proof: Future[Any]) -> bool:
    is_unproved = not proof.exception() and not proof.result()["proved"]
    return is_unproved and trial.result()["outcome"] == "holds" and not trial.result()["undefined"]


def _stand(ids: Sequence[str], verdicts: dict[str, list[Verdict]]) -> bool:
    found = [verdict for id in ids for verdict in verdicts.get(id, ["unchecked"])]
    claimed = [verdict for verdict in found if verdict != "skipped"]
    return bool(claimed) and all(verdict in STANDING for verdict in claimed)


def _excuse(work: str, failure: JobFailed) -> str:
    if isinstance(failure, Stopped):
        return f"{work} was stopped: {failure}"
    return f"{work} failed ({failure}): {BUG}"
