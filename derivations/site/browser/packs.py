"""Many files as one download, which `static/unpack.js` takes apart.

A pack is gzip of its own, so its size is the same on a host that compresses nothing. Inside is a
line of JSON with each file's name and size, and then the files.
"""

import gzip
import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

SUFFIX = ".data"  # a host that saw `.gz` might undo the compression on the way


def packed(files: Mapping[str, bytes]) -> bytes:
    names = sorted(files)
    index = json.dumps([[name, len(files[name])] for name in names]).encode()
    return gzip.compress(b"".join([index, b"\n", *map(files.__getitem__, names)]), 6, mtime=0)


def pack_file(name: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Named after its content, so that a browser may keep it until the name changes."""
    content = packed(files)
    return {f"{name}-{sha256(content).hexdigest()[:12]}{SUFFIX}": content}


def files_in(folder: Path, pattern: str = "**/*") -> dict[str, bytes]:
    found = (file for file in folder.glob(pattern) if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}
