"""Runs a search index under Node."""

import json
import subprocess

from derivations.site.typeset.packages import program


def search(script, queries):
    """For each query, what the dialog would be given."""
    ask = f"console.log(JSON.stringify({json.dumps(list(queries))}.map((q) => dvSearch(q))))"
    answer = subprocess.check_output([program("node")], input=script + ask.encode())
    return dict(zip(queries, json.loads(answer), strict=True))


def urls(found):
    return [hit["url"] for hit in found["hits"]]
