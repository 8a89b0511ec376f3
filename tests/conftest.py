import pytest
from hypothesis import HealthCheck, settings

# The same examples on every run, and no verdict that depends on the speed of the machine.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test is answered from the user's cache, or leaves anything in it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DERIVATIONS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
