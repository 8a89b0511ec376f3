"""The givens of a page, and which of them a symbol answers to at a given place."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from markupsafe import Markup

from derivations.checker.pages.model import Formula
from derivations.site.pages.glyphs import alone, parse
from derivations.site.pages.symbols.names import in_mid_sentence
from derivations.site.pages.symbols.spelling import Spelling, Subject, spelling, subjects


@dataclass(frozen=True)
class Meaning:
    name: str
    symbol: Markup
    statement: Markup = field(default_factory=Markup)  # the given that says it
    shape: Markup = field(default_factory=Markup)
    kind: Literal["declared", "defined", "index", "constant"] = "declared"


@dataclass(frozen=True)
class _Entry:
    given: Formula
    meaning: Meaning
    is_function: bool = False
    is_implied: bool = False  # as the vector s is by `s_i := …`; any declaration outranks it
    is_local: bool = False  # to the given itself


@dataclass
class Declarations:
    words: dict[str, str]
    meanings: list[tuple[Formula, Meaning]] = field(default_factory=list)
    _entries: dict[str, list[_Entry]] = field(default_factory=dict)

    def add(self, given: Formula, name: str, html: str, shape: Markup) -> None:
        """Givens come in the order of the page. `html` is one statement of `given`, typeset."""
        for subject in subjects(parse(html)):
            earlier = self._entry(subject.spelling, given)
            is_known = earlier and not earlier.is_implied
            is_known = is_known and earlier and earlier.is_function == subject.is_function
            if is_known and not subject.is_declared:
                continue
            meaning = Meaning(
                name or (earlier.meaning.name if earlier and is_known else ""),
                alone(html, *subject.spelling.whole),
                Markup(html),
                shape,
                "defined" if subject.is_defined else "declared",
            )
            self.meanings.append((given, meaning))
            for key, entry in self._spread(subject, _Entry(given, meaning), html):
                self._entries.setdefault(key, []).append(entry)

    def _spread(self, subject: Subject, entry: _Entry, html: str) -> Iterator[tuple[str, _Entry]]:
        """A given also says what its name means with other indices, and what its letters are."""
        spelled, name = subject.spelling, in_mid_sentence(entry.meaning.name)
        entry = replace(entry, is_function=subject.is_function)
        yield spelled.exact, entry
        if (
            spelled.lower
            and not spelled.lower.isdigit()
            and (spelled.indices() or subject.is_function)
        ):
            yield spelled.with_any_index, entry
            yield replace(spelled, lower="").exact, replace(entry, is_implied=True)
        for role, letters in (("index_of", spelled.indices()), ("argument", subject.arguments)):
            for letter in letters if name else ():
                said = Meaning(
                    self.words[role].format(name=name), alone(html, letter), kind="index"
                )
                implied = _Entry(entry.given, said, is_implied=True, is_local=role == "argument")
                yield spelling(letter).exact, implied

    def find(self, spelled: Spelling, place: Formula, anywhere: bool = False) -> Meaning | None:
        """With `anywhere`, a name that is out of scope keeps the last meaning that it had."""
        entry = self._entry(spelled, place) or (anywhere and self._entry(spelled, place, True))
        return entry.meaning if entry else None

    def _entry(self, spelled: Spelling, place: Formula, anywhere: bool = False) -> _Entry | None:
        implied = None
        for key in spelled.candidates():
            entries = [e for e in self._entries.get(key, ()) if _reaches(e, place, anywhere)]
            if stated := [entry for entry in entries if not entry.is_implied]:
                values = [entry for entry in stated if not entry.is_function]
                return (stated if spelled.is_applied else values or stated)[-1]
            implied = implied or next(iter(entries), None)
        return implied


def _reaches(entry: _Entry, place: Formula, anywhere: bool) -> bool:
    if entry.is_local:
        return entry.given == place
    scopes = [block for block in entry.given.blocks if block.kind == "suppose"]
    is_open = anywhere or all(scope in place.blocks for scope in scopes)
    return is_open and entry.given.position() <= place.position()
