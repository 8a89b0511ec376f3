"""Text in, verdicts out. An executor runs the stages, and nothing here knows how."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from derivations.checker import guesses, stages
from derivations.checker.advice import advise
from derivations.checker.agreement import PendingReading, agreed
from derivations.checker.evidence import Proof, Report, StepResult, Trial, Verdict, restore
from derivations.checker.executor import Executor, JobFailed
from derivations.checker.pages.model import Page, Position, UnreadableFile
from derivations.checker.verdicts import STANDING, excuse, grade, in_doubt, judge, unread

if TYPE_CHECKING:
    from derivations.checker.pending import PendingStep


class Source(NamedTuple):
    text: str
    file: str  # its suffix tells how the text is read


def check_source(executor: Executor, source: Source, notation: Sequence[Source] = ()) -> Report:
    def check(page: Source, before: Sequence[Source]) -> list[StepResult]:
        return PageCheck.of(executor, page, before).results()

    steps = []
    try:
        steps += amiss_in_notation(check, notation)
        steps += check(source, notation)
    except UnreadableFile as error:
        return Report(tuple(steps), (str(error),))
    return Report(tuple(steps))


def amiss_in_notation(
    check: Callable[[Source, Sequence[Source]], list[StepResult]], notation: Sequence[Source]
) -> list[StepResult]:
    """A notation file is heard from only when something in it is amiss."""
    steps = (step for at, source in enumerate(notation) for step in check(source, notation[:at]))
    return [step for step in steps if step.severity != "ok"]


def read_page(executor: Executor, source: Source) -> Page:
    """The formulas of a text. Raises `UnreadableFile`."""
    job = executor.submit(stages.page, *source)
    executor.expect_claims()
    try:
        return job.result()
    except JobFailed as failure:
        raise UnreadableFile(f"{source.file}: {excuse('reading', failure)}") from None


@dataclass
class PageCheck:
    executor: Executor
    page: Page
    notation: Sequence[Page] = ()
    failures: list[JobFailed] = field(default_factory=list)  # with any, nothing may be cached
    watch: Callable[[Future[Any]], None] | None = None  # is shown each proof and test as it starts
    examples: bool = True  # whether a trial that holds also finds a worked example

    @classmethod
    def of(cls, executor: Executor, source: Source, notation: Sequence[Source]) -> PageCheck:
        *before, page = [read_page(executor, each) for each in (*notation, source)]
        return cls(executor, page, before)

    def results(self) -> list[StepResult]:
        """Of the steps and the flaws, in the order of the file, with advice on what is amiss."""
        page, seconds = self.page, self.executor.page_seconds
        job = self.executor.submit(stages.steps, page, self.notation, seconds=seconds)
        steps = self._outcome(job)
        if isinstance(steps, JobFailed):
            return [unread(page.file, Position(1, 1), excuse("reading the page", steps))]
        results = self.advised(steps, self._guessed(steps, self.decide(steps)))
        results += [unread(page.file, f.position, f.message, f.text.rstrip()) for f in page.flaws]
        if page.cell_lines:
            results = [replace(s, cell=page.cell_at(Position(s.line, s.column))) for s in results]
        return sorted(results, key=lambda step: (step.line, step.column))

    def decide(self, steps: Sequence[PendingStep]) -> list[StepResult]:
        """One result for each of `steps`, which must include those that they cite."""
        trials, proofs = self._start({step.key: step.claim for step in steps if step.claim})
        verdicts: defaultdict[str, list[Verdict]] = defaultdict(list)
        results, proved = [], set[Position]()
        for step in steps:
            result = step.result
            if step.claim:
                fallen = [name for name, ids in step.lemmas.items() if not _stand(ids, verdicts)]
                result = self._judge(result, trials[step.key], proofs.get(step.key), fallen)
                result = agreed(result, step.readings, partial(self._read, step.result, fallen))
            is_open = (step.doubt or step.probe[0]) and result.verdict in ("refuted", "skipped")
            if is_open and not (step.doubted_by and proved.issuperset(step.doubted_by)):
                result = in_doubt(result, step.doubt, self._probed(step))
            if result.verdict == "refuted" and (doubt := self._special_case(step)):
                result = in_doubt(result, doubt, None)
            verdicts[result.id].append(result.verdict)
            if result.verdict == "proved":
                proved.add(Position(result.line, result.column))
            results.append(result)
        return grade(results, [step.pitfall for step in steps])

    def _guessed(self, steps: Sequence[PendingStep], results: list[StepResult]) -> list[StepResult]:
        executor, page, notation = self.executor, self.page, self.notation
        places = [(step.formula, step.offset) for step in steps]
        if not (opened := guesses.open_to_guesses(page, notation, steps, results)):
            return results
        job = executor.submit(stages.questions, page, notation, seconds=executor.page_seconds)
        if isinstance(questions := self._outcome(job), JobFailed):
            return guesses.excused(results, opened, questions)

        def ask(asked: guesses.PendingQuestion, without: tuple[int, ...]) -> Future[Any]:
            job = executor.submit(stages.answer, asked.question, without, key=(asked.key, without))
            if self.watch:
                self.watch(job)
            return job

        return guesses.guessed(results, places, opened, questions, ask, self._outcome)

    def _read(self, step: StepResult, fallen: list[str], reading: PendingReading) -> StepResult:
        trials, proofs = self._start({reading.key: reading.claim})
        return self._judge(step, trials[reading.key], proofs.get(reading.key), fallen)

    def _probed(self, step: PendingStep) -> Trial | None:
        claim, key = step.probe
        if not claim:
            return None
        job = self.executor.submit(stages.trial, claim, False, False, key=(key, False, False))
        tested = self._outcome(job)
        if isinstance(tested, JobFailed) or (step.is_loose and tested["outcome"] == "undecided"):
            return None
        return restore(Trial, tested)

    def _special_case(self, step: PendingStep) -> str:
        unstated, key = step.unstated
        if not unstated:
            return ""
        found = self._outcome(self.executor.submit(stages.special_case, unstated, key=key))
        return excuse("the test of special cases", found) if isinstance(found, JobFailed) else found

    def _start(self, claims: dict[str, bytes]) -> tuple[dict[str, Future[Any]], ...]:
        """The trial and the proof of each claim, by its key."""

        def submit(stage: Callable[..., Any], key: str, *options: bool) -> Future[Any]:
            job = self.executor.submit(stage, claims[key], *options, key=(key, *options))
            if self.watch:
                self.watch(job)
            return job

        trials = {key: submit(stages.trial, key, False, self.examples) for key in claims}
        # Beside a counterexample, a proof could only reveal a bug: a brief search will do.
        proofs = {
            key: submit(stages.proof, key, trial.result()["outcome"] == "refuted")
            for key, trial in trials.items()
            if not trial.exception()
        }
        # Without a proof the verdict rests on the test alone, so that is repeated thoroughly.
        for key, proof in proofs.items():
            if _has_only_passed(trials[key], proof):
                trials[key] = submit(stages.trial, key, True, self.examples)
        return trials, proofs

    def advised(self, steps: Sequence[PendingStep], results: list[StepResult]) -> list[StepResult]:
        """With a hint for those that are amiss. `results` may stop short of `steps`."""
        executor, page, notation = self.executor, self.page, self.notation
        jobs = {
            at: executor.submit(stages.edit, context, *step, key=(advise.content(context), step))
            for at, context, step in advise.wrong_steps(page, notation, steps, results)
        }
        advice = {at: self._outcome(job) for at, job in jobs.items()}
        hints = self._hints(results)

        def with_advice(at: int, step: StepResult) -> StepResult:
            text, unlocks = hints.get(step.undeclared) or (advice.get(at), 0)
            is_found = isinstance(text, str) and text
            return replace(step, suggestion=str(text), unlocks=unlocks) if is_found else step

        return [with_advice(at, step) for at, step in enumerate(results)]

    def _hints(self, results: list[StepResult]) -> dict[str, tuple[str, int]]:
        """For each undeclared name, its hint and the number of steps that this unlocks."""
        executor, page, notation = self.executor, self.page, self.notation
        if not any(undeclared := [step.undeclared for step in results]):
            return {}
        guessed = advise.guesses_in(results) if any(step.is_guessed for step in results) else None
        prose = [(each.before, each.after) for each in page.formulas]  # it tells of types too
        asked = page, notation, undeclared, guessed
        key = advise.content([*notation, page]), prose, undeclared, guessed
        job = executor.submit(stages.hints, *asked, key=key, seconds=executor.page_seconds)
        return {} if isinstance(hints := self._outcome(job), JobFailed) else hints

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
            return replace(step, verdict="unchecked", message=excuse("the numeric test", tested))
        trial, proved = restore(Trial, tested), self._outcome(proving)
        if not isinstance(proved, JobFailed):
            return judge(step, restore(Proof, proved), trial, fallen)
        message = excuse("the proof", proved)
        result = judge(step, Proof(False, obstacle=message), trial)
        if result.verdict == "refuted":
            return result
        return replace(result, verdict="unchecked", message=message)


def _has_only_passed(trial: Future[Any], proof: Future[Any]) -> bool:
    is_unproved = not proof.exception() and not proof.result()["proved"]
    return is_unproved and trial.result()["outcome"] == "holds" and not trial.result()["undefined"]


def _stand(ids: Sequence[str], verdicts: dict[str, list[Verdict]]) -> bool:
    found = [verdict for id in ids for verdict in verdicts.get(id, ["unchecked"])]
    claimed = [verdict for verdict in found if verdict != "skipped"]
    return bool(claimed) and all(verdict in STANDING for verdict in claimed)
