"""The findings that a book had when it took up the checker, known by their text and not by line."""

import json
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from derivations.checker.pages.model import UnreadableFile
from derivations.reports.findings import counted
from derivations.reports.review import LEVELS, Level, Review, level, rank
from derivations.runtime.files import read_text

VERSION = 1


class Entry(NamedTuple):
    file: str  # from the baseline's folder, with forward slashes
    level: Level
    latex: str

    @property
    def key(self) -> tuple[str, str]:
        return _composed(self.file), _composed("".join(self.latex.split()))


@dataclass(frozen=True)
class Baseline:
    path: str
    entries: tuple[Entry, ...] = ()

    @classmethod
    def read(cls, path: str, may_be_new: bool = False) -> Self:
        """Raises `UnreadableFile`."""
        if not os.path.lexists(path):
            if may_be_new:
                return cls(path)
            raise UnreadableFile(f"{path}: there is no such file; --update-baseline writes it")
        try:
            data = json.loads(read_text(path))
        except json.JSONDecodeError as error:
            raise UnreadableFile(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            data = None
        return cls(path, tuple(_entries(data, path)))

    def write(self) -> None:
        """One entry to a line, in an order that no edit of the notes disturbs."""
        rows = (json.dumps(entry._asdict(), ensure_ascii=False) for entry in sorted(self.entries))
        body = ",".join(f"\n  {row}" for row in rows)
        target = Path(self.path).resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            text = f'{{"version": {VERSION}, "findings": [{body}\n]}}\n'
            draft.write_text(text, "utf-8", errors="backslashreplace", newline="\n")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def updated(self, review: Review, checked: Iterable[str]) -> Self:
        """With today's findings. Those of a file that was not checked are kept while it exists."""
        renewed = self._answered_for(checked)
        kept = [entry for entry in self.entries if entry.key[0] not in renewed]
        return replace(self, entries=(*kept, *self._found(review).values()))

    def applied(self, review: Review, checked: Iterable[str]) -> tuple[Review, list[str]]:
        """An entry excuses one finding that is no graver. A note tells of those left over."""
        unused: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for entry in self.entries:
            unused[entry.key].append(LEVELS.index(entry.level))
        ignored, steps, found = dict(review.ignored), review.report.steps, self._found(review)
        for at in sorted(found, key=lambda at: rank(steps[at])):
            ranks = unused[found[at].key]
            if fitting := [each for each in ranks if each <= rank(steps[at])]:
                ranks.remove(max(fitting))
                ignored[at] = "baseline"
        files = self._answered_for(checked)
        stale = sum(len(ranks) for (file, _), ranks in unused.items() if file in files)
        note = f"{self.path}: {counted(stale, 'finding')} no longer found; use --update-baseline"
        is_told = stale and not review.report.errors
        return replace(review, ignored=ignored), [note] if is_told else []

    def _found(self, review: Review) -> dict[int, Entry]:
        name = cache(self._name)
        return {
            at: Entry(name(step.file), level(step), " ".join(step.latex.split()) or step.message)
            for at, step in review.amiss.items()
        }

    def _answered_for(self, checked: Iterable[str]) -> set[str]:
        """The files that were checked, and those that are gone."""
        listed = {entry.file for entry in self.entries}
        gone = (file for file in listed if not os.path.exists(self._folder / file))
        return set(map(_composed, [*map(self._name, checked), *gone]))

    @property
    def _folder(self) -> Path:
        return Path(self.path).parent.resolve()

    def _name(self, file: str) -> str:
        real = os.path.realpath(file)
        is_same_drive = Path(real).drive == self._folder.drive
        return Path(os.path.relpath(real, self._folder) if is_same_drive else real).as_posix()


def _entries(data: Any, path: str) -> Iterable[Entry]:
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is int and version > VERSION:
        raise UnreadableFile(f"{path}: a baseline of version {version} needs a newer `derivations`")
    if version != VERSION or not isinstance(data.get("findings"), list):
        raise UnreadableFile(f'{path}: not a baseline, which has "version": 1 and "findings"')
    for number, row in enumerate(data["findings"], 1):
        for name in Entry._fields:
            if not isinstance(row, dict) or not isinstance(row.get(name), str):
                raise UnreadableFile(f'{path}: finding {number} needs a text as its "{name}"')
        if row["level"] not in LEVELS:
            levels = ", ".join(LEVELS)
            raise UnreadableFile(f'{path}: the "level" of finding {number} is none of {levels}')
        yield Entry(row["file"].replace("\\", "/"), row["level"], row["latex"])


def _composed(text: str) -> str:
    """macOS spells an accented name in another way."""
    return unicodedata.normalize("NFC", text)
