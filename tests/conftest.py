import compileall
import gc

import pytest
from hypothesis import HealthCheck, settings

from derivations.gate.items import GateItem
from derivations.runtime.cache import default_folder

GATES_CACHE = str(default_folder())

# The same examples on every run, and no verdict that depends on the speed of the machine.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Under PYTHONDONTWRITEBYTECODE, each process that a test starts would compile the package."""
    compileall.compile_dir(config.rootpath / "derivations", quiet=2)


def pytest_collection_finish():
    """As in a worker: SymPy's many small objects would start the collector all the time."""
    gc.set_threshold(200_000)
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Only the book's steps are answered from the user's cache, or leave anything in it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DERIVATIONS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def gates_cache():
    """Where the book's steps, as pytest items, keep their results."""
    return GATES_CACHE


@pytest.hookimpl(tryfirst=True)  # before the report copies the properties
def pytest_runtest_makereport(item, call):
    """So that a JUnit file tells a shared fixture from the first test that waits for it."""
    if call.when == "setup" and call.duration > 1:
        item.user_properties.append(("setup", round(call.duration, 2)))


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    """With several processes, what shares a costly fixture stays in one of them."""
    # The book's steps come first: collecting has read their pages, which a build would read again.
    items.sort(key=lambda item: not isinstance(item, GateItem))
    for item in items:
        if item.get_closest_marker("ungrouped"):
            continue
        needs = ["site"] if isinstance(item, GateItem) else getattr(item, "fixturenames", [])
        shared = [name for name in ("site", "small_site") if name in needs]
        item.add_marker(pytest.mark.xdist_group([*shared, item.path.stem][0]))
