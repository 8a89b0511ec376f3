"""One typed line -> one of four answers: it follows, it is wrong, no progress, or undecided."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from derivations.checker.elaborate.steps import Step
from derivations.checker.evidence import StepResult
from derivations.checker.executor import JobFailed
from derivations.checker.tree import nodes as t
from derivations.checker.tree.printer import to_latex
from derivations.practice.answers import Answer, Undecided
from derivations.practice.mistakes import by_hand, is_slow_to_test
from derivations.practice.progress import LEVELS, READ, RESPELLED, TIDIED, Line, makes_the_move
from derivations.practice.relations import IFF, IMPLIES, RELATIONS, joined
from derivations.practice.scratch import Link, Scratch
from derivations.practice.typed import Typed, read_typed

MOST_LINES = 20  # of a student's own


@dataclass(frozen=True)
class Task:
    """To get from line `start` of a derivation to line `goal`."""

    start: int
    goal: int
    is_to_show: bool = False  # the question states the last line, so that alone is no answer


def judge(scratch: Scratch, task: Task, typed: str, own: Sequence[str] = ()) -> Answer:
    """`own` holds the student's lines so far, each as an earlier answer gave it back."""
    attempt = _Attempt(scratch, task)
    try:
        return attempt.judge(typed, own)
    except Undecided as stop:
        return attempt.say(stop.reason, formula=stop.formula, detail=stop.detail)
    except JobFailed as failure:
        return attempt.say("unsupported", detail=str(failure))


class _Attempt:
    def __init__(self, scratch: Scratch, task: Task) -> None:
        self.scratch, self.task, self.answer = scratch, task, Answer("empty")
        lines, signs = scratch.derivation.lines, scratch.derivation.relations
        sign = joined(signs[task.start : task.goal])
        assert sign, "a task's steps go in one direction"
        self.sign, self.relation, self.ours = sign, RELATIONS[sign], lines[task.goal]
        self.last = task.goal  # of the lines that say the same as ours
        while signs[self.last : self.last + 1] == (self.relation.same,):
            self.last += 1

    def say(self, reason: str, **parts: object) -> Answer:
        return replace(self.answer, reason=reason, **parts)  # type: ignore[arg-type]

    def judge(self, text: str, own: Sequence[str]) -> Answer:
        if len(own) >= MOST_LINES:
            raise Undecided("too_many", str(MOST_LINES))
        lines, typed = self.scratch.derivation.lines, self._typed(text)
        own = [self._typed(each).line for each in own]
        left = [self._typed(typed.left).line] if typed.left else []
        self.answer = Answer("empty", typed.line, typed.relation or self.sign)
        self.typed, self.previous = typed.line, (lines[self.task.start], *own)[-1]
        self.signs = [typed.relation] if typed.relation else [self.sign, self.relation.weak]
        self._read([*own, *left])
        self.own = [self.lines[each] for each in own]
        if left and not self._is_above(self.lines[left[0]]):
            raise Undecided("one_line")
        return self._judged(self.lines[typed.line])

    def _typed(self, text: str) -> Typed:
        return read_typed(text, self.relation, self.scratch.macros, self.scratch.commands)

    def _read(self, others: list[str]) -> None:
        scratch, relation = self.scratch, self.relation
        lines, signs = scratch.derivation.lines[: self.last + 1], scratch.derivation.relations
        places = range(self.task.start, self.last)
        proved = [(lines[at], signs[at], lines[at + 1]) for at in places]
        written = [*lines, *others, self.typed]
        following = [*self.signs, *[IMPLIES] * (self.sign == IFF)]
        self.steps = scratch.read(
            [
                *proved,
                *map(scratch.alone, written),
                *((self.previous, sign, self.typed) for sign in following),
                (self.ours, relation.same, self.typed),
                (self.typed, relation.weak, self.ours),
            ]
        )
        self.known = []
        for at, link in zip(places, proved, strict=True):
            step = self.steps[link]
            if step and step.reading == scratch.derivation.readings[at]:
                self.known.append(scratch.require(step))
            elif at < self.task.goal:
                raise Undecided("setting")
        self.lines = {each: scratch.line(each, self.steps[scratch.alone(each)]) for each in written}
        self.book = [self.lines[each] for each in lines]

    def _is_above(self, line: Line) -> bool:
        """Whether a left side that was written out says the same as the last line."""
        start, signs = self.task.start, self.scratch.derivation.relations
        equal = [self.lines[self.previous]]
        if not self.own or self.sign == self.relation.same:
            first = max(
                (at + 1 for at in range(start) if signs[at] != self.relation.same), default=0
            )
            equal += [*self.own, *self.book[first : start + 1]]
        return any(line.is_like(each, RESPELLED) for each in equal)

    def _judged(self, line: Line) -> Answer:
        step = self.scratch.require(self.steps[self.previous, self.signs[0], self.typed])
        self._refuse_strange_names(step)
        if step.claim or (step.problem and step.problem.kind == "shape"):
            reading = to_latex(line.tree) if line.tree and line.is_plain else line.latex
            self.answer = replace(self.answer, reading=reading)
        place = self._place(line)
        if isinstance(place, str):
            return self.say(place)
        for sign in dict.fromkeys(self.signs):
            result = self._decide((self.previous, sign, self.typed))
            if result.verdict == "proved":
                self.answer = replace(self.answer, relation=sign)
                return self._how_far(line, place)
        if result.verdict == "refuted":
            return self._wrong(result, sign)
        raise _undecided(result, step)

    def _refuse_strange_names(self, step: Step) -> None:
        """The reader makes an index of a letter that nothing declares. Here it is a slip."""
        ours = [each.claim.statement for each in self.known if each.claim]
        declared = (name.value for name in self.known[0].names)
        known = {symbol.name for symbol in t.free_symbols(*ours, *declared)}
        for symbol in t.free_symbols(step.claim.statement) if step.claim else ():
            if symbol.name not in known:
                raise Undecided("undeclared", symbol.name)

    def _place(self, line: Line) -> int | str | None:
        """Which of our lines it is by its looks, or else why it is no progress."""
        start, goal = self.task.start, self.task.goal
        before, ours = self.book[start], self.book[goal]
        for level in LEVELS:
            behind = [before, *self.own]
            if level < TIDIED and any(line.repeats(each, level) for each in behind):
                return "copied" if line.repeats(behind[-1], level) else "earlier"
            is_apart = not line.is_like(before, level)
            if is_apart and line.is_like(ours, level):
                return goal
            if level < TIDIED and any(line.repeats(each, level) for each in self.book[:start]):
                return "earlier"
            for at in range(self.last, start, -1) if is_apart else ():
                if line.is_like(self.book[at], level):
                    return at
        if line.is_empty_truth:
            return "empty_truth"
        is_padded = line.pads(self.lines[self.previous]) and not ours.is_like(before, TIDIED)
        return "padded" if is_padded else None

    def _how_far(self, line: Line, place: int | None) -> Answer:
        task, relation = self.task, self.relation
        before, ours = self.book[task.start], self.book[task.goal]
        is_ours = place is not None and place >= task.goal
        seems_there = is_ours or (
            not line.pads(before) and (relation.is_bound or makes_the_move(line, before, ours))
        )
        if seems_there and self._says_what_ours_does(line):
            if task.is_to_show and not self.own and task.goal - task.start > 1:
                return self.say("to_be_shown")
            if place is not None and place > task.goal:
                return self.say("ahead", reached=place)
            is_same = line.is_like(ours, RESPELLED)
            return self.say("ours" if is_same else "like_ours", reached=task.goal)
        if relation.weak != relation.same:
            onward = self._decide((self.typed, relation.weak, self.ours))
            if onward.verdict == "refuted":
                return self.say("too_weak")
        return self.say("on_the_way")

    def _says_what_ours_does(self, line: Line) -> bool:
        """Of a line that follows. Both may equal the line before, and so each other."""
        same, ours = self.relation.same, self.book[self.task.goal]
        if line.is_like(ours, READ) or (self.sign == same and not self.own and line.is_plain):
            return True
        return self._decide((self.ours, same, self.typed)).verdict == "proved"

    def _wrong(self, result: StepResult, sign: str) -> Answer:
        reason, found = "false" if result.counterexample else "shape", result.counterexample
        if found and self.sign == IFF:
            forward = self._decide((self.previous, IMPLIES, self.typed)).counterexample
            reason, sign, found = (
                (reason, IMPLIES, forward) if forward else ("one_way", sign, found)
            )
        claim = self.scratch.require(self.steps[self.previous, sign, self.typed]).claim
        if claim and found:
            found = by_hand(claim, found)
        is_slow = bool(claim and is_slow_to_test(claim))
        slip, place = self.scratch.slip(self.ours, self.typed, is_slow)
        detail = result.message if reason == "shape" else ""
        return self.say(reason, counterexample=found, slip=slip, formula=place, detail=detail)

    def _decide(self, link: Link) -> StepResult:
        return self.scratch.decide(self.scratch.require(self.steps[link]), self.known)


def _undecided(result: StepResult, step: Step) -> Undecided:
    if result.undeclared in ("+", "-"):  # an exponent without its braces
        return Undecided("syntax")
    if result.undeclared:
        return Undecided("undeclared", result.undeclared)
    if result.verdict == "tested":
        return Undecided("no_proof")
    if result.verdict == "conditional":
        missing = result.proof.missing if result.proof and result.proof.proved else ()
        return Undecided("needs", r",\ ".join(missing)) if missing else Undecided("undefined")
    if result.counterexample and step.doubt:
        return Undecided("rounded")
    if step.problem and step.problem.kind == "syntax":
        return Undecided("syntax", detail=result.message)
    reason = "ambiguous" if step.claim and step.claim.readings else "unsupported"
    return Undecided(reason, detail=result.message)
