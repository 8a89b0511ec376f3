"""What the gate asks of a step, of a chapter and of the site."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from derivations.checker.evidence import StepResult
from derivations.checker.pages.model import UnreadableFile
from derivations.gate.chapters import Module, as_name
from derivations.gate.excuses import FILE
from derivations.gate.outline import Outline
from derivations.gate.report import CheckedStep, Comparison, Failure
from derivations.reports.findings import details

Excuses = Mapping[str, str] | UnreadableFile


def checked(
    result: StepResult,
    comparisons: Mapping[str, Comparison],
    modules: Mapping[str, Module | UnreadableFile],
    excuses: Excuses | None,
) -> CheckedStep:
    """With `excuses` None, `tested` needs none."""
    if result.verdict == "skipped":
        return CheckedStep(result)
    failures = []
    excuse = excuses.get(result.id, "") if isinstance(excuses, Mapping) else ""
    if result.severity != "ok":
        failures.append(f"{result.verdict}: {result.message}")
    elif result.verdict == "tested" and excuses is not None and not excuse:
        failures.append(f"tested: {result.message}. Add a line, or give a reason in {FILE}")
    elif result.verdict != "tested" and excuse:
        failures.append(f"it is {result.verdict} now: take it out of {FILE}")
    found: dict[str, Comparison] = {}
    for kind, module in modules.items() if result.label else ():
        if isinstance(module, UnreadableFile):  # a failure of the page, and told once
            found[kind] = Comparison("fails", message=str(module))
            continue
        function = module.checking(result.label or "")
        name = function.name if function else as_name(result.label or "")
        absent = Comparison("apart") if function else Comparison("fails", message="it is missing")
        found[kind] = replace(comparisons.get(kind, absent), function=function)
        if found[kind].outcome == "fails":
            failures.append(f"`{name}` in {kind}.py: {found[kind].message}")
    return CheckedStep(result, found.get("symbolic"), found.get("numeric"), excuse, tuple(failures))


def step_failures(file: str, steps: Iterable[CheckedStep]) -> Iterator[Failure]:
    """A wrong step comes with the reading, counterexample and hint that the command gives."""
    for step in steps:
        result, messages = step.result, list(step.failures)
        if messages and result.severity != "ok":
            messages[0] += "".join(f"\n    {name + ':':8} {text}" for name, text in details(result))
        yield from (Failure(file, result.line, message, result.id) for message in messages)


def chapter_failures(
    page: Outline, modules: Mapping[str, Module | UnreadableFile]
) -> Iterator[Failure]:
    has_steps = any(step.is_claim for step in page.steps)
    if has_steps and not page.chapter:
        yield Failure(page.file, 1, "it has derivations, so name its `chapter` in the front matter")
    if page.chapter and not has_steps:
        yield Failure(page.file, 1, "it names a chapter, but has no step to check")
    expected = {as_name(label) for label in page.derivations()}
    for module in modules.values():
        if isinstance(module, UnreadableFile):
            yield Failure(page.file, 1, str(module))
            continue
        for name, function in module.functions.items():
            if name not in expected:
                label = name.replace("_", "-")
                message = (
                    f"`{name}` has no derivation in {page.file}; a helper starts with `_`"
                    if name == function.name
                    else f"`{function.name}` checks {label}, which is no derivation of {page.file}"
                )
                yield Failure(function.file, function.line, message)


def site_failures(
    pages: Sequence[Outline], chapters: Sequence[str], docs: str
) -> Iterator[Failure]:
    """`pages` are the originals, without their translations."""
    homes: dict[str, str] = {}
    for page in pages:
        names = {f"the label `{step.label}`": step.line for step in page.steps[::-1] if step.label}
        if page.chapter:
            names[f"the chapter `{page.chapter}`"] = 1
        for name, line in names.items():
            if homes.setdefault(name, page.file) != page.file:
                yield Failure(page.file, line, f"{name} is already used in {homes[name]}")
    for chapter in chapters:
        if f"the chapter `{chapter}`" not in homes and all(page.is_read for page in pages):
            yield Failure(docs, 1, f"no page names the chapter `{chapter}`")


def excuse_failures(pages: Sequence[Outline], excuses: Excuses, file: str) -> Iterator[Failure]:
    if isinstance(excuses, UnreadableFile):
        yield Failure(file, 1, str(excuses))
        return
    steps = {step.id for page in pages for step in page.steps if step.is_claim}
    for step in excuses:
        if step not in steps:
            yield Failure(file, 1, f"there is no step `{step}`: take it out")
