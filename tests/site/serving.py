"""`mkdocs serve` on a project, for a test to ask for its pages."""

import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

PATIENCE_SECONDS = 300


def verdicts(html):
    return dict(re.findall(r'id="([\w-]+)" data-role="\w+" data-verdict="(\w+)"', html))


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    log: Path

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}/"

    def get(self, path):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        try:
            connection.request("GET", f"/{path}")
            answer = connection.getresponse()
            assert answer.status in (200, 404), self.log.read_text("utf-8")
            return answer.read().decode(errors="replace") if answer.status == 200 else ""
        finally:
            connection.close()

    def page_when(self, path, condition):
        return self._await(lambda: self.get(path), condition)

    def log_when(self, condition):
        return self._await(lambda: self.log.read_text("utf-8"), condition)

    def _await(self, look, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError, HTTPException):
                if (text := look()) and condition(text):
                    return text
            time.sleep(0.1)
        raise AssertionError(f"it never came:\n{self.log.read_text('utf-8')[-3000:]}")


@contextmanager
def serving(folder, reload="--livereload"):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "mkdocs", "serve", reload, "-a", f"127.0.0.1:{port}"]
    log = folder / "serve.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            yield Server(process, port, log)
        finally:
            process.terminate()
