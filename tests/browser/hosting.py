"""A built site, served as a static host would: compressed, and under a sub-path."""

import gzip
import mimetypes
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).parents[2]
CACHE = ROOT / ".cache" / "site"
MOUNT = "/some/sub-path/"
SETTINGS = {"SITE_URL": f"https://example.org{MOUNT}", "REPO_URL": "https://example.org/source"}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def chapter_files(pattern):
    files = sorted((ROOT / "docs").glob(pattern))
    return [file for file in files if re.search("^chapter:", file.read_text("utf-8"), re.MULTILINE)]


def build_site(folder, *options, project=ROOT):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", str(folder)]
    run = subprocess.run(
        [*command, *options],
        cwd=project,
        env=os.environ | SETTINGS,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stderr
    return folder


def file_at(folder, path):
    return folder / (f"{path}index.html" if not path or path.endswith("/") else path)


@contextmanager
def hosted(folder):
    """Yields the address of the site's root."""

    @cache
    def packed(file):
        return gzip.compress(file.read_bytes(), 6)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            file = file_at(folder, path.removeprefix(MOUNT))
            is_found = file.is_file()
            file = file if is_found else folder / "404.html"
            if not path.startswith(MOUNT) or not file.is_file():
                return self.send_error(404)
            self.send_response(200 if is_found else 404)
            self.send_header("Content-Type", mimetypes.guess_type(file)[0] or "font/woff2")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(packed(file))))
            self.end_headers()
            return self.wfile.write(packed(file))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a page that is closed drops its requests
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{MOUNT}"
        finally:
            server.shutdown()
