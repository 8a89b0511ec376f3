"""Shows that each step gets the same verdict in the browser's runtime as from the command."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from os.path import realpath
from pathlib import Path

import derivations
from derivations.checker.evidence import StepResult, restore
from derivations.checker.pages.model import UnreadableFile
from derivations.reports.findings import NO_STEPS, counted, harmless
from derivations.runtime.files import find_files, read_text
from derivations.site.browser.bundling import bundle
from derivations.site.browser.under_node import UnderNode
from derivations.site.errors import SiteError


def differences(command: Sequence[StepResult], browser: Sequence[StepResult]) -> Iterator[str]:
    """A step that only one of them has is a difference too."""
    places: defaultdict[tuple[str, int, int], list[list[StepResult]]]
    places = defaultdict(lambda: [[], []])
    for side, steps in enumerate((command, browser)):
        for step in steps:
            places[step.file, step.line, step.column][side].append(step)
    for (file, line, column), sides in sorted(places.items()):
        here, there = (", ".join(step.verdict for step in side) or "no step" for side in sides)
        if here != there:
            why = "".join(f" ({step.message})" for step in sides[1] if step.message)
            yield f"{file}:{line}:{column}: {here} from the command, {there} in the browser{why}"


def compare(paths: Sequence[str], notation: Sequence[str], cache: Path) -> int:
    """Prints each difference, and counts them. Raises `SiteError` or `UnreadableFile`."""
    report = derivations.check(paths, notation=notation)
    if report.errors or not report.steps:
        raise UnreadableFile("\n".join(report.errors) or NO_STEPS)
    shared = [(read_text(file), file) for path in notation for file in find_files([path])]
    taken = {realpath(file) for _, file in shared}
    files = [file for file in find_files(paths) if realpath(file) not in taken]
    steps = different = 0
    with closing(UnderNode(bundle(cache))) as runtime:
        for file in files:
            expected = [step for step in report.steps if step.file == file]
            try:
                answer = runtime.call(
                    "notes.check", text=read_text(file), file=file, notation=shared
                )
                found = [restore(StepResult, s) for s in answer["steps"] if s["file"] == file]
                complaints = [*answer["errors"], *differences(expected, found)]
            except SiteError as error:
                complaints = [f"{file}: {error}"]
            for complaint in complaints:
                print(harmless(complaint), flush=True)
            steps, different = steps + len(expected), different + len(complaints)
    totals = counted(steps, "step"), counted(len(files), "file"), counted(different, "difference")
    print("{} in {}: {}".format(*totals))
    return different


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "python -m derivations.site.browser.compare", description=__doc__
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help="notes, or a folder of them")
    parser.add_argument(
        "--notation", action="append", default=[], metavar="FILE", help="as for the command"
    )
    parser.add_argument(
        "--packs", type=Path, default=Path(".cache/site"), help="their cache; default: %(default)s"
    )
    options = parser.parse_args(arguments)
    try:
        return int(bool(compare(options.paths, options.notation, options.packs)))
    except (SiteError, UnreadableFile) as error:
        print(*map(harmless, str(error).splitlines()), sep="\n", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
