"""MathJax under Node, behind a cache by content. Node starts only for a formula that is new."""

import hashlib
import json
import re
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from derivations.site.errors import SiteError
from derivations.site.typeset.fonts import with_fonts, with_links
from derivations.site.typeset.packages import MANIFEST, node_modules, program

SCRIPT = MANIFEST / "typeset.cjs"


@dataclass(frozen=True)
class Typeset:
    html: str = ""
    width: float = 0.0  # in em
    error: str = ""


class Typesetter:
    def __init__(self, cache: Path) -> None:
        self._modules = node_modules(cache)
        version = hashlib.sha256(SCRIPT.read_bytes() + self._modules.parent.name.encode())
        self._file = cache / f"typeset-{version.hexdigest()[:16]}.json"
        try:
            stored = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            stored = {"formulas": {}, "rules": []}
        self._stored: dict[str, dict[str, Any]] = stored["formulas"]
        self._rules: list[str] = stored["rules"]
        self._used: dict[str, dict[str, Any]] = {}
        self._node: subprocess.Popen[str] | None = None
        self._asking = threading.RLock()  # a preview typesets while MkDocs builds
        self._lacks_rules = self._is_unsaved = False

    def typeset(self, latex: str, display: bool = False) -> Typeset:
        key = f"{display:d}{latex}"
        if key not in self._stored:
            with self._asking:
                self._stored[key] = self._ask({"latex": latex, "display": display})
                self._lacks_rules = self._is_unsaved = True
        self._used[key] = self._stored[key]
        return Typeset(**self._used[key])

    def style_sheet(self) -> str:
        """For all that was typeset, with the fonts."""
        if self._is_unsaved:
            self.count_rules()
            self._save(self._used)
        formulas = [formula.get("html", "") for formula in self._used.values()]
        css, subsets = "\n".join(self._rules), self._file.with_name("fonts")
        return with_fonts(css, formulas, self._modules, subsets)

    def linked_style_sheet(self) -> tuple[str, dict[str, Path]]:
        self.count_rules()
        return with_links("\n".join(self._rules), self._modules)

    def count_rules(self) -> int:
        """Of the style sheet, once it covers all that was typeset."""
        with self._asking:
            if self._lacks_rules:
                css = re.sub(r"\s+", " ", self._ask({"styles": True})["css"])
                rules = re.findall(r"[^{}]+\{(?:[^{}]|\{[^{}]*\})*\}", css)
                self._rules = list(dict.fromkeys([*self._rules, *map(str.strip, rules)]))
                self._lacks_rules = False
            return len(self._rules)

    def keep(self) -> None:
        """A preview has seen only some pages, so it adds to the cache and drops nothing."""
        with self._asking:
            if self._is_unsaved and not self._lacks_rules:
                self._save(self._stored)

    def close(self) -> None:
        with self._asking:
            if self._node:
                self._node.communicate()
                self._node = None

    def _save(self, formulas: dict[str, dict[str, Any]]) -> None:
        self._is_unsaved = False
        with tempfile.NamedTemporaryFile(dir=self._file.parent, delete=False) as scratch:
            scratch.write(json.dumps({"formulas": formulas, "rules": self._rules}).encode())
        Path(scratch.name).replace(self._file)

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        if self._node is None:
            command = [program("node"), str(SCRIPT), str(self._modules)]
            pipe = subprocess.PIPE
            self._node = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
        assert self._node.stdin and self._node.stdout
        print(json.dumps(request), file=self._node.stdin, flush=True)
        answer = self._node.stdout.readline()
        if not answer:
            raise SiteError(f"MathJax, which needs Node.js 20 or later, stopped at {request}")
        return json.loads(answer)
