"""The packs that a reader downloads, run under Node."""

import json
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Timer
from typing import Any

from derivations.site.browser.bundling import MANIFEST
from derivations.site.errors import SiteError
from derivations.site.typeset.packages import program

SECONDS = 1800  # for one call, which may check a whole chapter
_PACKS = ("python", "libraries", "checker")


class UnderNode:
    """Close it when done. After a failure, the next call starts Python anew."""

    def __init__(self, bundle: Mapping[str, Path]) -> None:
        by_name = {name.partition("-")[0]: file for name, file in bundle.items()}
        self._packs = [by_name[name] for name in _PACKS]
        self._node: subprocess.Popen[str] | None = None
        self._cleanup = ExitStack()

    def call(self, name: str, **parameters: object) -> Any:
        """A function of `calls/`. Raises `SiteError`."""
        node = self._node or self._start()
        assert node.stdin and node.stdout
        limit = Timer(SECONDS, node.kill)
        limit.start()
        try:
            with suppress(BrokenPipeError):
                print(json.dumps({"name": name, "parameters": parameters}), file=node.stdin)
            if line := node.stdout.readline():
                return json.loads(line)
        finally:
            limit.cancel()
        said = self._log.read_text("utf-8", "replace").splitlines()
        self.close()
        cause = next((line for line in reversed(said) if "Error" in line[:40]), "it gave no answer")
        raise SiteError(f"the browser's runtime stopped: {cause[:300]}")

    def close(self) -> None:
        self._node = None
        with suppress(BrokenPipeError):
            self._cleanup.close()

    def _start(self) -> "subprocess.Popen[str]":
        enter = self._cleanup.enter_context
        scratch = Path(enter(tempfile.TemporaryDirectory()))
        self._log = scratch / "errors.txt"
        command = [program("node"), *map(str, [MANIFEST / "answer.mjs", scratch, *self._packs])]
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}
        log = enter(self._log.open("wb"))
        self._node = enter(subprocess.Popen(command, stderr=log, encoding="utf-8", **pipes))
        self._cleanup.callback(self._node.kill)
        return self._node
