"""A chapter's modules as text: their functions, what they import, and running exactly that text."""

import ast
import site
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module, metadata
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, resolve_name, spec_from_file_location
from pathlib import Path
from threading import Lock
from types import CodeType
from typing import Any

from derivations.checker.pages.model import UnreadableFile
from derivations.gate.report import Function
from derivations.runtime.files import read_text

KINDS = ("symbolic", "numeric")
# Every key of the cache covers these already. The empty name is the parent of a top-level module.
COVERED = {"", "derivations", *sys.stdlib_module_names}


@dataclass(frozen=True)
class Source:
    module: str
    file: str
    text: str


@dataclass(frozen=True)
class Module:
    name: str
    functions: dict[str, Function]  # by each label that they check, spelled with underscores
    sources: tuple[Source, ...]  # its own, and those of the project's modules that it imports
    libraries: tuple[str, ...]  # the versions of what else they import

    @property
    def content(self) -> object:
        return [(source.module, source.text) for source in self.sources], self.libraries

    def checking(self, label: str) -> Function | None:
        return self.functions.get(as_name(label))


def as_name(label: str) -> str:
    return label.replace("-", "_")


class Chapters:
    """The package that holds a folder for each chapter. Nothing in it is run here."""

    def __init__(self, package: str) -> None:
        self.package = package
        self.folder: Path | None = None
        with suppress(ImportError):
            spec = find_spec(package)
            if spec and spec.submodule_search_locations:
                self.folder = Path(next(iter(spec.submodule_search_locations)))

    def names(self) -> list[str]:
        files = self.folder.glob("*/symbolic.py") if self.folder else ()
        return sorted(file.parent.name for file in files)

    def module(self, chapter: str, kind: str) -> Module:
        """With all that it imports from the project. Raises `UnreadableFile`."""
        name = f"{self.package}.{chapter}.{kind}"
        if self._file(name) is None:
            raise UnreadableFile(f"the module {name} does not exist")
        sources: dict[str, Source] = {}
        functions, outside, pending = {}, set(), [name]
        while pending:
            module = pending.pop()
            if module in sources or not (file := self._file(module)):
                outside.add(module.partition(".")[0])
                continue
            sources[module] = Source(module, str(file), read_text(file))
            parent = module.rpartition(".")[0]
            package = module if file.stem == "__init__" else parent
            syntax, imported = _contents(sources[module], package)
            pending += [parent, *imported]
            if module == name:
                functions = _functions(syntax, sources[name])
        ordered = tuple(sources[module] for module in sorted(sources))
        libraries = sorted(outside - COVERED - sources.keys())
        return Module(name, functions, ordered, tuple(map(_version, libraries)))

    def _file(self, module: str) -> Path | None:
        top, *rest = module.split(".")
        if self.folder and f"{module}.".startswith(f"{self.package}."):
            paths = [self.folder.joinpath(*module.removeprefix(self.package).split("."))]
        else:
            paths = [home.joinpath(*rest) for home in _homes(top)]
        files = (file for path in paths for file in (path / "__init__.py", path.with_suffix(".py")))
        return next((file for file in files if file.is_file()), None)


def load(function: Function, sources: Sequence[Source]) -> Callable[..., Any]:
    """Import from the text that the cache's key was made of.

    Python's own bytecode cache would miss a sign changed within a second of the last save, and a
    worker that outlives a save still holds the modules as they were.
    """
    wanted = {source.module: source for source in sources}
    if wanted != _FINDER.sources:
        for module in (*_FINDER.sources, *wanted):
            sys.modules.pop(module, None)
        _FINDER.sources = wanted
    if _FINDER not in sys.meta_path:  # it stays, for what a function imports as it runs
        sys.meta_path.insert(0, _FINDER)
    return getattr(import_module(function.module), function.name)


@dataclass
class _Finder:
    sources: dict[str, Source]

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        source = self.sources[name]

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return compile(source.text, source.file, "exec")

        return spec_from_file_location(name, source.file, loader=Loader(name, source.file))


_FINDER = _Finder({})
_PARSING = Lock()  # Python 3.11's `ast.parse` may fail if two threads are in it


@lru_cache(maxsize=512)
def _contents(source: Source, package: str) -> tuple[ast.Module, tuple[str, ...]]:
    """Its syntax, and what it may import."""
    try:
        with _PARSING:
            syntax = ast.parse(source.text)
        return syntax, tuple(_imports(syntax, package))
    except SyntaxError as error:
        raise UnreadableFile(f"{source.file}:{error.lineno}: {error.msg}") from None


def _functions(syntax: ast.Module, source: Source) -> dict[str, Function]:
    found: dict[str, Function] = {}
    for node in syntax.body:
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            function = Function(
                source.module, node.name, source.file, first, node.end_lineno or node.lineno
            )
            for label in _labels(node, source):
                if (rival := found.get(as_name(label), function)).name != node.name:
                    message = f"`{rival.name}` checks {label} already"
                    raise UnreadableFile(f"{source.file}:{first}: {message}")
                found[as_name(label)] = function
    return found


def _labels(function: ast.FunctionDef, source: Source) -> Iterator[str]:
    """Those that it declares with `checks`; else its name, unless it is a helper."""
    declared = [
        argument
        for call in function.decorator_list
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] == "checks"
        for argument in call.args
    ]
    for label in declared:
        if not isinstance(label, ast.Constant) or not isinstance(label.value, str):
            raise UnreadableFile(f"{source.file}:{label.lineno}: write each label as a string")
        yield label.value
    if not declared and not function.name.startswith("_"):
        yield function.name


def _imports(syntax: ast.Module, package: str) -> Iterator[str]:
    """Every name that may be a module that it imports."""
    for node in ast.walk(syntax):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # it is reported when the module runs
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def _homes(top: str) -> list[Path]:
    """Where a top-level module of the project lies. An installed library has a version instead."""
    spec = None if top in COVERED else find_spec(top)
    if spec is None:
        return []
    homes = spec.submodule_search_locations or [(spec.origin or "").removesuffix(".py")]
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    return [home for home in map(Path, homes) if not any(map(home.is_relative_to, installed))]


@cache
def _version(library: str) -> str:
    try:
        return f"{library} {metadata.version(library)}"
    except metadata.PackageNotFoundError:  # sklearn comes from scikit-learn; this search is slow
        return " ".join(map(metadata.version, metadata.packages_distributions().get(library, ())))
