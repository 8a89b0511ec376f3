"""Runs a chapter's function as a reader has edited it, and holds it to its derivation."""

import inspect
import io
import linecache
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import asdict, dataclass, field
from functools import wraps
from importlib import import_module
from typing import Any

from derivations.checker.stages import pages_and_steps
from derivations.gate import numeric, symbolic
from derivations.gate.chains import chain_of
from derivations.gate.errors import Mismatch

FILE = "<your code>"
LONGEST_OUTPUT = 20_000
_COMPARE = {"symbolic": symbolic.compare, "numeric": numeric.compare}


@dataclass
class Run:
    """What the code printed, and its first call. A NumPy function is called at several points."""

    printed: str = ""
    arguments: dict[str, str] = field(default_factory=dict)
    result: str | None = None
    error: str = ""
    mismatch: str = ""  # how it departs from the derivation
    points: int = 0


class _Output(io.StringIO):
    """A loop may print without end."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, LONGEST_OUTPUT + 1 - self.tell())])
        return len(text)


class _Raised(BaseException):
    """Carries the reader's error past the gate, which would put it into words of its own."""


def run(
    source: str, module: str, name: str, notes: str, label: str, wrong_step: int
) -> dict[str, Any]:
    """`source` defines `name`, and may use all that `module` has. `notes` hold the derivation.

    Its steps from `wrong_step` on are those of a pitfall, which the function need not follow.
    """
    _, steps = pages_and_steps((notes, "notes.md"), ())
    chain = chain_of([step for step in steps if step.label == label and step.claim])
    found, output = Run(), _Output()
    linecache.cache[FILE] = (len(source), None, source.splitlines(keepends=True), FILE)
    try:
        with _readers_code(found, output):
            names = dict(vars(import_module(module)))
            del names[name]
            exec(compile(source, FILE, "exec"), names)
            if not inspect.isfunction(names.get(name)):
                raise NameError(f"the code must define a function named {name}")
        compare = _COMPARE[module.rpartition(".")[2]]
        lines = compare(_recorded(names[name], found, output), chain, chain.before(wrong_step))
        found.mismatch = next((line.message for line in lines if line.outcome == "fails"), "")
        found.points = lines[0].points
    except Mismatch as mismatch:
        found.mismatch = _cut(str(mismatch))
    except _Raised:
        pass
    except Exception as error:  # it returned something that no formula stands for
        found.mismatch = _cut(f"what it returns can't be compared with the line: {error}")
    found.printed = _cut(output.getvalue())
    return asdict(found)


def _recorded(function: Callable[..., Any], found: Run, output: _Output) -> Callable[..., Any]:
    @wraps(function)
    def recording(**arguments: Any) -> Any:
        is_first = found.result is None
        if is_first:
            found.arguments = {name: _shown(value) for name, value in arguments.items()}
        with _readers_code(found, output if is_first else _Output()):
            result = function(**arguments)
            if is_first:
                found.result = _shown(result)
        return result

    return recording


@contextmanager
def _readers_code(found: Run, output: _Output) -> Iterator[None]:
    try:
        with redirect_stdout(output), redirect_stderr(output):
            yield
    except BaseException as error:  # `exit()` too
        described = traceback.TracebackException.from_exception(error)
        described.stack[:] = [frame for frame in described.stack if frame.filename == FILE]
        found.error = _cut("".join(described.format(chain=False)))
        raise _Raised from None


def _shown(value: Any) -> str:
    return "<function>" if inspect.isfunction(value) else _cut(str(value))


def _cut(text: str) -> str:
    return text[:LONGEST_OUTPUT] + "…" * (len(text) > LONGEST_OUTPUT)
