"""Puts a preview in front of the server of MkDocs, which answers nothing while it builds."""

import json
import mimetypes
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qs

from mkdocs.livereload import LiveReloadServer

from derivations.site.preview.preview import Preview

SINCE = "dv-since"  # in the query of a page that asks for news of itself
_TYPES = {"js": "text/javascript", "html": "text/html; charset=utf-8", "css": "text/css"}


def attach(preview: Preview, server: LiveReloadServer) -> None:
    _ignore_bytecode(server)
    stock = server.get_app()
    assert stock
    # It is never bound and never builds, so it hands out the folder's files without waiting.
    steady = LiveReloadServer(lambda: None, "127.0.0.1", 0, server.root, server.mount_path)
    steady.server_close()
    steady.error_handler = server.error_handler

    def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
        file = path.removeprefix(server.mount_path) + "index.html" * path.endswith("/")
        if path.startswith("/livereload/"):
            return stock(environ, start_response)
        body: bytes | None
        if since := parse_qs(environ.get("QUERY_STRING", "")).get(SINCE):
            body, kind = json.dumps(preview.news(file, since[0])).encode(), "application/json"
        else:
            body = preview.answer(file) if path.startswith(server.mount_path) else None
            if body is None and file.endswith(".html"):  # the build under way may bring it
                getattr(stock(environ, _unheard), "close", int)()
                body = preview.answer(file)
            kind = _TYPES.get(file.rpartition(".")[2]) or mimetypes.guess_type(file)[0] or ""
        if body is not None:
            headers = {
                "Content-Type": kind or "application/octet-stream",
                "Content-Length": str(len(body)),
                "Cache-Control": "no-store",
            }
            start_response("200 OK", list(headers.items()))
            return [body]
        if file.endswith(".html"):
            return stock(environ, start_response)
        with preview.swapping:
            return steady.serve_request(environ, start_response)

    server.set_app(application)


def _ignore_bytecode(server: LiveReloadServer) -> None:
    """In the folders watched from now on. The checks write some as they import the chapters."""
    schedule = server.observer.schedule

    def schedule_filtered(handler: Any, *arguments: Any, **options: Any) -> Any:
        hear = handler.on_any_event
        handler.on_any_event = lambda event: "__pycache__" in event.src_path or hear(event)
        return schedule(handler, *arguments, **options)

    server.observer.schedule = schedule_filtered  # type: ignore[method-assign, assignment]


def _unheard(*_: Any) -> Any:
    """In place of `start_response`."""
