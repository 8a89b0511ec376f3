"""The `derivations` command."""

import argparse
import io
import os
import shlex
import sys
from collections.abc import Sequence
from importlib import metadata

from derivations.adoption.baseline import Baseline
from derivations.adoption.comments import with_comments
from derivations.checker.executor import JobFailed
from derivations.checker.pages.model import UnreadableFile
from derivations.reports.findings import counted, harmless
from derivations.reports.machine import github_lines, json_lines
from derivations.reports.review import LEVELS, Review
from derivations.reports.terminal import show, showing
from derivations.reports.text import text_lines
from derivations.runtime.check_files import check_files, draft_declarations
from derivations.runtime.files import find_files
from derivations.runtime.in_workers import InWorkers
from derivations.runtime.progress import Progress

EXIT_CODES = """exit codes:
  0  at least one step was checked, and none is amiss
  1  a step outside a pitfall is refuted, or a pitfall is not
  2  a bad call, or a file that cannot be read
  3  nothing is refuted, but a step is conditional or unchecked, or there is no step
A step does not count if the baseline or a comment ignores it, or it is milder than --fail-on."""
BAD_CALL, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="derivations", description="Check the mathematics in Markdown files and notebooks."
    )
    top.add_argument("--version", action="version", version=metadata.version("derivations"))
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    check = commands.add_parser(
        "check",
        help="prove and test each step",
        description="Prove each step with SymPy, and test it with NumPy.",
        epilog=EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    check.set_defaults(run=_check)
    check.add_argument("paths", nargs="+", metavar="PATH", help="a .md or .ipynb file, or a folder")
    check.add_argument(
        "--notation",
        action="append",
        default=[],
        metavar="FILE",
        help="Markdown whose givens apply before each page",
    )
    check.add_argument("--format", choices=["text", "json", "github"], default="text")
    check.add_argument("--verbose", action="store_true", help="show every step, and its reading")
    check.add_argument("--allow-empty", action="store_true", help="exit 0 if there is no step")
    check.add_argument(
        "--fail-on",
        choices=[*LEVELS, "never"],
        default="unchecked",
        help="the mildest finding that fails the run (%(default)s)",
    )
    check.add_argument("--baseline", metavar="FILE", help="ignore the findings that it lists")
    check.add_argument(
        "--update-baseline", action="store_true", help="first write today's findings to that file"
    )
    check.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    check.add_argument("--jobs", type=_count, metavar="N", help="workers (default: one a core)")
    init = commands.add_parser(
        "init",
        help="draft a notation file",
        description="Write down the types that are guessed for the notes, as a notation file.",
    )
    init.set_defaults(run=_init)
    init.add_argument("paths", nargs="+", metavar="PATH", help="a .md or .ipynb file, or a folder")
    init.add_argument(
        "--output", default="notation.md", metavar="FILE", help="never overwritten (%(default)s)"
    )
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = parser().parse_args(arguments)
    try:
        code = options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        return _complain(f"the report could not be written: {error.strerror}")
    return code


def _check(options: argparse.Namespace) -> int:
    baseline, progress = None, Progress()
    if options.baseline is not None:
        try:
            baseline = Baseline.read(options.baseline, may_be_new=options.update_baseline)
        except UnreadableFile as error:
            return _complain(str(error))
    elif options.update_baseline:
        return _complain("--update-baseline needs --baseline FILE")
    with InWorkers(not options.no_cache, options.jobs) as executor, showing(progress):
        report = check_files(executor, options.paths, options.notation, progress, examples=False)
    for message in report.errors:
        _complain(message)
    review, notes = with_comments(Review(report, {}, options.fail_on, options.allow_empty))
    if baseline:
        checked = find_files([*options.paths, *options.notation])
        if options.update_baseline and report.errors:
            notes.append(f"{baseline.path} is left as it is, because a file could not be read")
        elif options.update_baseline:
            baseline = baseline.updated(review, checked)
            try:
                baseline.write()
            except OSError as error:
                return _complain(f"{baseline.path}: {error.strerror}")
            notes.append(f"{baseline.path} now lists {counted(len(baseline.entries), 'finding')}")
        review, stale = baseline.applied(review, checked)
        notes += stale
    for note in notes:
        print(f"note: {harmless(note)}", file=sys.stderr)
    if options.format == "text":
        show(text_lines(review, options.verbose))
    else:
        for line in (json_lines if options.format == "json" else github_lines)(review):
            print(line)
    return review.exit_code


def _init(options: argparse.Namespace) -> int:
    from derivations.checker.advice.starter import notation_file

    output = options.output
    if os.path.lexists(output):
        return _complain(
            f"{output} exists already, and is left as it is: name another with --output"
        )
    try:
        with InWorkers() as executor:
            declarations, errors = draft_declarations(executor, options.paths)
        for error in errors:
            _complain(error)
        if declarations:
            with open(output, "x", encoding="utf-8") as file:
                file.write(notation_file(declarations))
            command = shlex.join(["derivations", "check", *options.paths, "--notation", output])
            count = len({*declarations.values()} - {""})
            print(harmless(f"Drafted {counted(count, 'declaration')} in {output}."))
            print(harmless(f"Correct them, then run: {command}"))
        elif not errors:
            print("No step uses an undeclared symbol, so nothing was written.")
    except JobFailed as failure:
        return _complain(f"no draft could be made: {failure}")
    except OSError as error:
        return _complain(f"{output}: {error.strerror}")
    return BAD_CALL if errors else 0


def _complain(message: str) -> int:
    print(f"error: {harmless(message)}", file=sys.stderr)
    return BAD_CALL


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, at least 1")
    return int(text)
