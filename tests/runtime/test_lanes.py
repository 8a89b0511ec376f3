from concurrent.futures import CancelledError

import pytest

from derivations.runtime.in_workers import InWorkers
from derivations.runtime.lanes import Lanes


def test_a_worker_keeps_to_a_page_and_helps_with_another_only_if_none_is_free():
    lanes = Lanes()
    for job in ("a1", "a2", "b1", "a3", "a4", "a5"):
        lanes.add(job[0], job)
    assert [lanes.take(worker) for worker in "xyxy"] == ["a1", "b1", "a2", "a3"]
    lanes.add("c", "c1")
    assert [lanes.take(worker) for worker in "yx"] == ["c1", "a4"]
    assert lanes.drain() == ["a5"]


def test_closing_leaves_nobody_waiting_for_a_job():
    with InWorkers(cache=False, jobs=1) as runner:
        jobs = [runner.submit(pow, 9, 9**9) for _ in range(3)]
    assert all(job.done() for job in jobs)
    with pytest.raises(CancelledError):
        jobs[-1].result()
