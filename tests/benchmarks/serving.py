"""`mkdocs serve` on a copy of the site: from saving one edited formula to seeing its page."""

import re
import shutil
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException

from tests.benchmarks.measure import ROOT, Row

PAGE = "sigmoid"
EDITS = 3
PATIENCE_SECONDS = 900


def one_edit(folder):
    config = (ROOT / "mkdocs.yml").read_text("utf-8")
    config = config.replace("custom_dir: ", f"custom_dir: {ROOT.as_posix()}/")
    config = config.replace(
        "derivations/site/notebooks", f"{ROOT.as_posix()}/derivations/site/notebooks"
    )
    ours = rebuild_seconds(folder / "ours", config, 'data-verdict="refuted"')
    plain = rebuild_seconds(folder / "plain", without_us(config), "")
    yield Row("`mkdocs serve`, one edit, against the same without the plugin", ours, plain, 2)


def without_us(config):
    """Arithmatex then keeps the formulas from Markdown, as on any site with mathematics."""
    ours = (
        r"^  - (derivations|mkdocs-jupyter)\b.*\n(    .*\n)*|^hooks:.*\n( .*\n)*|^  custom_dir.*\n"
    )
    config = re.sub(ours, "", config, flags=re.MULTILINE)
    return config.replace(
        "markdown_extensions:\n", "markdown_extensions:\n  - pymdownx.arithmatex\n"
    )


def rebuild_seconds(folder, config, verdict):
    shutil.copytree(ROOT / "docs", folder / "docs")
    (folder / "mkdocs.yml").write_text(config, "utf-8")
    if verdict and (ROOT / ".cache").is_dir():  # what a first build has installed and run
        shutil.copytree(ROOT / ".cache", folder / ".cache", symlinks=True)
    page = folder / "docs" / f"{PAGE}.md"
    original, times = page.read_text("utf-8"), []
    with serving(folder) as fetch:
        before = fetch("</html>").count(verdict)
        for number in range(987650, 987650 + EDITS):
            time.sleep(1)
            start = time.perf_counter()
            page.write_text(original.replace("&= ", f"&= {number} + ", 1), "utf-8")
            assert fetch(str(number)).count(verdict) > before or not verdict
            times.append(time.perf_counter() - start)
    return statistics.median(times)


@contextmanager
def serving(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-a", f"127.0.0.1:{port}"]
    log = folder.with_suffix(".log")

    def fetch(wanted):
        """The page, once it holds `wanted`."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError, HTTPException):
                connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
                connection.request("GET", f"/{PAGE}/")
                if wanted in (html := connection.getresponse().read().decode()):
                    return html
            time.sleep(0.05)
        raise SystemExit(f"the page never held {wanted}:\n{log.read_text()[-2000:]}")

    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            yield fetch
        finally:
            server.terminate()
