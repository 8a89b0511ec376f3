"""What a copy of the project needs before it is published: a licence, and a sound workflow."""

import re
import tomllib

import yaml

from tests.browser.hosting import ROOT

# The first major version of each action that does not run on the retired Node 20.
ON_NODE_24 = {
    "checkout": 5,
    "setup-python": 6,
    "setup-node": 5,
    "upload-pages-artifact": 5,
    "deploy-pages": 5,
}


def steps():
    workflow = yaml.safe_load((ROOT / ".github/workflows/site.yml").read_text("utf-8"))
    return [step for job in workflow["jobs"].values() for step in job["steps"]]


def test_the_package_carries_its_licence():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["license"] == "MIT"
    [text] = [(ROOT / name).read_text("utf-8") for name in project["license-files"]]
    assert text.startswith("MIT License") and project["authors"][0]["name"] in text


def test_no_action_runs_on_a_retired_node():
    used = dict(re.split("@v", s["uses"].removeprefix("actions/")) for s in steps() if "uses" in s)
    assert used and all(int(version) >= ON_NODE_24[name] for name, version in used.items())


def test_the_workflow_sets_what_the_site_reads_from_its_environment():
    read = re.findall(r"!ENV \[(\w+)", (ROOT / "mkdocs.yml").read_text("utf-8"))
    [run] = [step for step in steps() if step.get("run") == ".ci/run"]
    assert read and set(read) <= set(run["env"])
    assert run["env"]["CHROMIUM"] == "google-chrome"
